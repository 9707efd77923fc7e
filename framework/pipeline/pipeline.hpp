// A pipeline file, checked for its shape. plan.hpp checks it against the plugins.
#pragma once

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

class Pipeline {
public:
    explicit Pipeline(std::string path);

    const std::string& path() const { return path_; }
    std::string_view help() const { return root_["help"].text(); }
    const std::vector<Param>& params() const { return params_; }
    /// Null if there is none.
    const Param* param(std::string_view name) const;
    std::vector<std::string> param_names() const;
    Node operator[](std::string_view key) const { return root_[key]; }

    /// A path written in the file, as seen from the working directory.
    std::string resolve(const std::string& written) const;

private:
    std::string path_;
    Node root_;
    std::vector<Param> params_;
};

/// `text` as JSON of the type "bool", "integer", "number", "text" or "path"; an `InputError` if it is not one.
Json typed_value(std::string_view text, std::string_view type, const std::vector<std::string>& choices);

} // namespace stallscope::host
