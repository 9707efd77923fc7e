// What `diff` and `trend` share: their options, and how they report a verdict and gates.
#pragma once

#include "gate.hpp"

#include <stallscope/context.hpp>
#include <stallscope/spec.hpp>

namespace stallscope::diff {

struct Options {
    static std::vector<Option> declared();
    explicit Options(const Context& context);

    std::vector<Gate> gates;
    std::vector<std::string> renames;
    bool allows_removal;
};

struct GateResult {
    const Gate* gate;
    std::vector<Failure> failures;
};

struct Outcome {
    std::vector<GateResult> gates;
    std::vector<std::string> obstacles; ///< why no gate can pass

    /// Says why a run cannot be judged, if it cannot.
    void check(const Run& run, std::string_view called);
    /// Words for a run that `lacks_work`.
    static std::string lost_work(double lost, std::string_view called);

    /// Fills and shows `gates` and `verdict`, and sets the exit status. `sentence` says what `figures` mean.
    void report(Context& context, const std::string& figures, const std::string& sentence, std::string_view tone,
                const std::vector<std::string>& remarks) const;
};

/// `regression`, `higher`, `noise` and so on.
std::string_view verdict_of(const Change& change, bool is_time);

/// `+8.0%`, or `2.70×` from twice up.
std::string signed_change(double ratio);
/// `+8.0% (+6.1% to +9.9%)`
std::string with_interval(const Change& change);
/// A kernel's name, short enough for a sentence.
std::string short_name(const std::string& kernel);

inline Field ratio_field(std::string name) { return {std::move(name), Type::real, "x", "derived"}; }
inline std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? absent : std::optional(text);
}

} // namespace stallscope::diff
