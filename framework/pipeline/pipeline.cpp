#include "pipeline/pipeline.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

bool among(const std::vector<std::string>& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

void check_default(const Param& param, const Node& fallback) {
    for (const std::string& text : fallback.strings()) {
        try {
            typed_value(text, param.type, param.choices);
        } catch (const InputError& error) {
            fallback.fail(error.what());
        }
    }
}

Param read_param(const Node& node) {
    check_keys(node,
               {"help", "type", "default", "default_in_analyze", "choices", "required", "flags", "positional", "repeat",
                "many", "grouped", "only_with"},
               "key of a param");
    Param param{.name = std::string(node.key()),
                .help = node["help"].string(),
                .type = node["type"].string(node["default"].is_bool() ? "bool" : "text"),
                .flags = node["flags"].strings(),
                .choices = node["choices"].strings(),
                .required = node["required"].flag(),
                .positional = node["positional"].flag(),
                .repeat = node["repeat"].flag(),
                .many = node["many"].flag(),
                .grouped = node["grouped"].flag(),
                .declaration = node};
    if (const std::vector<std::string> types{"text", "path", "bool", "integer", "number"}; !among(types, param.type)) {
        node["type"].fail("no type named \"" + param.type + "\"" + suggestion(param.type, types));
    }
    if (!node["flags"]) {
        param.flags = {"--" + replace_all(param.name, "_", "-")};
    }
    for (const std::string& flag : param.flags) {
        if (flag.size() < 2 || !flag.starts_with('-') || flag == "--" || contains(flag, "=")) {
            node["flags"].fail("\"" + flag + "\" is no flag; write -x, -word or --word");
        }
    }
    check_default(param, node["default"]);
    check_default(param, node["default_in_analyze"]);
    return param;
}

void check_steps(const Node& steps) {
    if (steps && !steps.is_list()) {
        steps.fail("expected a list of steps, each starting with \"- \"");
    }
    for (const Node step : steps) {
        if (!step.is_map() || !step["use"]) {
            step.fail(fmt::format("a step of \"{}\" needs the key \"use\", as in {{use: NAME}}", steps.key()));
        }
    }
}

} // namespace

Json typed_value(std::string_view text, std::string_view type, const std::vector<std::string>& choices) {
    if (!choices.empty()) {
        const auto chosen = std::find_if(choices.begin(), choices.end(),
                                         [&](const std::string& choice) { return equal_ignoring_case(choice, text); });
        if (chosen == choices.end()) {
            throw InputError(fmt::format("\"{}\" is not a choice{}", text, suggestion(text, choices)));
        }
        text = among(choices, text) ? text : *chosen;
    }
    const auto required = [&](const auto& value, std::string_view expected) {
        if (!value) {
            throw InputError(fmt::format("expected {}, not \"{}\"", expected, text));
        }
        return Json(*value);
    };
    if (type == "bool") {
        const bool yes = among({"true", "yes", "on", "1"}, to_lower(text));
        const bool known = yes || among({"false", "no", "off", "0"}, to_lower(text));
        return required(known ? std::optional(yes) : std::nullopt, "true or false");
    }
    if (type == "integer") {
        return required(parse_integer(text), "a whole number");
    }
    return type == "number" ? required(parse_number(text), "a number with a decimal point") : Json(text);
}

Pipeline::Pipeline(std::string path) : path_(std::move(path)), root_(load_yaml(path_)) {
    if (!root_.is_map()) {
        throw InputError(path_, "not a pipeline: expected YAML with the keys read, analyze and report");
    }
    check_keys(root_,
               {"help", "params", "read", "analyze", "report", "main_table", "keep", "plugin_path", "plain_output"},
               "key of a pipeline");
    check_keys(root_["plain_output"], {"use", "suffix"}, "key of plain_output");
    for (const char* stage : {"read", "analyze", "report"}) {
        check_steps(root_[stage]);
    }
    for (const Node declared : root_["params"]) {
        params_.push_back(read_param(declared));
    }
    check_keys(root_["params"], param_names(), "param");
    for (Param& param : params_) {
        for (const Node step : root_["read"]) {
            param.names_inputs |= step["path"].is_string() && step["path"].text() == "${" + param.name + "}";
        }
    }
    const auto first_input =
        std::find_if(params_.begin(), params_.end(), [](auto& param) { return param.names_inputs; });
    if (first_input != params_.end() &&
        std::none_of(params_.begin(), params_.end(), [](auto& param) { return param.positional; })) {
        first_input->positional = true;
    }
}

const Param* Pipeline::param(std::string_view name) const {
    const auto found = std::find_if(params_.begin(), params_.end(), [&](auto& param) { return param.name == name; });
    return found == params_.end() ? nullptr : &*found;
}

std::vector<std::string> Pipeline::param_names() const {
    std::vector<std::string> names;
    names.reserve(params_.size());
    for (const Param& param : params_) {
        names.push_back(param.name);
    }
    return names;
}

std::string Pipeline::resolve(const std::string& written) const {
    return written.empty() || written == "-" ? written
                                             : (std::filesystem::path(path_).parent_path() / written).string();
}

} // namespace stallscope::host
