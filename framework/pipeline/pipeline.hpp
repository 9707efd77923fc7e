// A pipeline file, checked for its shape. plan.hpp checks it against the plugins.
#pragma once

#include "plugins/registry.hpp"

#include <stallscope/keys.hpp>

#include <map>

namespace stallscope::host {

struct Param {
    std::string name;
    std::string help;
    std::string type;
    std::vector<std::string> flags;
    std::vector<std::string> choices;
    bool required = false;
    bool positional = false;
    bool repeat = false;
    bool many = false;
    bool grouped = false;
    bool names_inputs = false; ///< it is a read step's `path`
    Node declaration;

    bool is_list() const { return repeat || many || names_inputs; }
};

/// The values that a user gave, as typed, by param.
using Arguments = std::map<std::string, std::vector<std::string>>;

/// A file together with those that it extends.
class Pipeline {
public:
    /// `reference` is a file's path, or the name of a pipeline on the plugin path.
    Pipeline(const std::string& reference, const Registry& registry);

    std::string path() const { return std::string(layers_.front().root.file()); }
    std::string_view help() const { return (*this)["help"].text(); }
    const std::vector<Param>& params() const { return params_; }
    /// Null if there is none.
    const Param* param(std::string_view name) const;
    std::vector<std::string> param_names() const;
    /// The value in the nearest file that has the key.
    Node operator[](std::string_view key) const;
    /// The values in all the files, the nearest first.
    std::vector<Node> every(std::string_view key) const;
    /// Those of "read", "analyze" or "report", in order.
    std::vector<Node> steps(std::string_view stage) const;

    /// Whether the node's file was called by its name, so that its user need not know where it lies.
    bool is_named(const Node& node) const;

private:
    struct Layer {
        Node root;
        bool named;
    };

    void load_layers(std::string reference, const Registry& registry);
    void read_params();

    std::vector<Layer> layers_; ///< the file, then the one that it extends, and so on
    std::vector<Param> params_;
};

/// Whether a reference to a pipeline could be a name, and not only a file's path.
bool may_be_a_name(std::string_view reference);

/// Whether a document has any key that only a pipeline has.
bool looks_like_pipeline(const Node& root);

/// A path written in a file, as seen from the working directory.
std::string path_from(std::string_view file, const std::string& written);

/// `text` as JSON of the type "bool", "integer", "number", "text" or "path"; an `InputError` if it is not one.
Json typed_value(std::string_view text, std::string_view type, const std::vector<std::string>& choices);

} // namespace stallscope::host
