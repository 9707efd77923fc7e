#include "pipeline/pipeline.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <filesystem>

#include <ranges>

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

std::vector<std::string> top_level_keys() {
    return {"help",       "extends", "params",      "read",         "analyze",   "report",
            "main_table", "keep",    "plugin_path", "plain_output", "in_folders"};
}

void check_shape(const Node& root, const std::string& path) {
    if (!root.is_map()) {
        throw InputError(path, "not a pipeline: expected YAML with the keys read, analyze and report");
    }
    check_keys(root, top_level_keys(), "key of a pipeline");
    check_keys(root["plain_output"], {"use", "suffix"}, "key of plain_output");
    if (!among({"always", "alone"}, root["in_folders"].text("always"))) {
        root["in_folders"].fail("expected always or alone");
    }
    for (const char* stage : {"read", "analyze", "report"}) {
        check_steps(root[stage]);
    }
}

std::vector<Node>::iterator step_using(std::vector<Node>& steps, const Node& plugin) {
    std::vector<std::string> names;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
        if (names.emplace_back(join((*step)["use"].strings(), ", ")) == plugin.text()) {
            return step;
        }
    }
    plugin.fail("no earlier step uses \"" + plugin.string() + "\"" + suggestion(plugin.text(), names));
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

Pipeline::Pipeline(const std::string& reference, const Registry& registry) {
    load_layers(reference, registry);
    read_params();
    steps("analyze"); // which checks each `before`
}

void Pipeline::load_layers(std::string reference, const Registry& registry) {
    constexpr std::size_t most_layers = 32;
    std::set<std::string> loaded;
    for (Node extends;;) {
        const bool may_be_name = may_be_a_name(reference);
        const auto known = may_be_name ? registry.pipelines(loaded) : std::map<std::string, std::string>();
        const bool named = known.contains(reference);
        const std::string path = named ? known.at(reference) : path_from(extends.file(), reference);
        if (std::error_code ignored; (extends || may_be_name) && !std::filesystem::exists(path, ignored)) {
            std::vector<std::string> names;
            std::ranges::transform(known, std::back_inserter(names), [](auto& entry) { return entry.first; });
            throw InputError(extends.place(),
                             "no pipeline or file \"" + reference + "\"" + suggestion(reference, names));
        }
        if (layers_.size() == most_layers || !loaded.insert(path).second) {
            layers_.front().root["extends"].fail("these pipelines extend each other in a circle");
        }
        const Node root = load_yaml(path);
        check_shape(root, path);
        layers_.push_back({root, named});
        extends = root["extends"];
        if (!extends) {
            return;
        }
        reference = extends.string();
    }
}

void Pipeline::read_params() {
    for (const auto& layer : std::views::reverse(layers_)) {
        for (const Node declared : layer.root["params"]) {
            const auto inherited = std::ranges::find(params_, declared.key(), &Param::name);
            (inherited != params_.end() ? *inherited : params_.emplace_back()) = read_param(declared);
        }
        check_keys(layer.root["params"], param_names(), "param");
    }
    for (Param& param : params_) {
        for (const Node step : (*this)["read"]) {
            param.names_inputs |= step["path"].is_string() && step["path"].text() == "${" + param.name + "}";
        }
    }
    const auto first_input = std::ranges::find_if(params_, &Param::names_inputs);
    if (first_input != params_.end() && std::ranges::none_of(params_, &Param::positional)) {
        first_input->positional = true;
    }
}

Node Pipeline::operator[](std::string_view key) const {
    const std::vector<Node> values = every(key);
    return values.empty() ? Node() : values.front();
}

std::vector<Node> Pipeline::every(std::string_view key) const {
    std::vector<Node> values;
    for (const Layer& layer : layers_) {
        if (const Node value = layer.root[key]) {
            values.push_back(value);
        }
    }
    return values;
}

std::vector<Node> Pipeline::steps(std::string_view stage) const {
    std::vector<Node> all;
    if (stage != "analyze") {
        for (const Node step : (*this)[stage]) {
            all.push_back(step);
        }
        return all;
    }
    for (const auto& layer : std::views::reverse(layers_)) {
        for (const Node step : layer.root[stage]) {
            all.insert(step["before"] && layer.root["extends"] ? step_using(all, step["before"]) : all.end(), step);
        }
    }
    return all;
}

bool Pipeline::is_named(const Node& node) const {
    return std::ranges::any_of(layers_,
                               [&](const Layer& layer) { return layer.named && layer.root.file() == node.file(); });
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

bool may_be_a_name(std::string_view reference) {
    return !contains(reference, "/") && !reference.ends_with(".yaml") && !reference.ends_with(".yml");
}

bool looks_like_pipeline(const Node& root) {
    return !root.is_map() ||
           std::ranges::any_of(top_level_keys(), [&](auto& key) { return key != "help" && root[key]; });
}

std::string path_from(std::string_view file, const std::string& written) {
    return written.empty() || written == "-" ? written : (std::filesystem::path(file).parent_path() / written).string();
}

} // namespace stallscope::host
