#pragma once

#include "pipeline/pipeline.hpp"

namespace stallscope::host {

/// How a pipeline was started.
enum class Mode : std::uint8_t {
    check,    ///< params may lack values
    run,      ///< by the user
    compared, ///< by the user, for each run of a comparison
    analyze   ///< by a reader, for one input
};

/// A pipeline's params with their values: fills in `${name}`.
class Bindings {
public:
    Bindings(const Pipeline& pipeline, Arguments arguments, Mode mode);

    /// A scalar or a list, as texts. Empty if it is only a param that has no value.
    std::vector<std::string> texts(const Node& node) const;
    /// The same, with relative paths that the file wrote made to start at the file.
    std::vector<std::string> paths(const Node& node) const;
    /// Any value, with params filled in at every depth.
    Json json(const Node& node) const;
    /// Whether a text somewhere in the node has, inside it, a param with no value.
    bool has_gaps(const Node& node) const;
    /// Whether a step's `if` and `unless` let it run.
    bool enables(const Node& step) const;

private:
    struct Expanded {
        std::vector<std::string> texts;
        std::string_view file{}; ///< at which a relative path starts; empty for the working directory
        bool has_gap = false;
    };

    Expanded value_of(std::string_view name, const Node& where) const;
    Expanded expand(const Node& scalar) const;
    bool holds(const Node& condition) const;

    const Pipeline* pipeline_;
    Arguments arguments_;
    Mode mode_;
};

} // namespace stallscope::host
