#include "pipeline/bindings.hpp"

#include <stallscope/suggest.hpp>

namespace stallscope::host {
namespace {

/// A list's items, or anything else as a list of one.
std::vector<Node> items_of(const Node& node) {
    std::vector<Node> items(node.is_list() ? node.size() : 1, node);
    for (std::size_t position = 0; node.is_list() && position < node.size(); ++position) {
        items[position] = node.at(position);
    }
    return items;
}

} // namespace

Bindings::Bindings(const Pipeline& pipeline, Arguments arguments, Mode mode)
    : pipeline_(&pipeline), arguments_(std::move(arguments)), mode_(mode) {
    for (const Param& param : pipeline.params()) {
        const bool excused = mode == Mode::check || (mode > Mode::run && (param.names_inputs || param.positional));
        if (param.required && !excused && value_of(param.name, {}).texts.empty()) {
            const std::string name = param.positional || param.flags.empty() ? param.name : param.flags.back();
            throw InputError(name + " is required" + (param.help.empty() ? "" : ": " + param.help));
        }
        const Node partners = param.declaration["only_with"];
        if (partners && arguments_.contains(param.name) && !holds(partners)) {
            const std::string flags = replace_all(join(partners.strings(), " or --"), "_", "-");
            throw InputError("--" + replace_all(param.name, "_", "-") + " has no effect without --" + flags);
        }
    }
}

Bindings::Expanded Bindings::value_of(std::string_view name, const Node& where) const {
    const Param* param = pipeline_->param(name);
    if (param == nullptr) {
        where.fail("no param named \"" + std::string(name) + "\"" + suggestion(name, pipeline_->param_names()));
    }
    if (const auto given = arguments_.find(param->name); given != arguments_.end()) {
        return {given->second};
    }
    const Node in_analyze = mode_ > Mode::run ? param->declaration["default_in_analyze"] : Node();
    return {(in_analyze ? in_analyze : param->declaration["default"]).strings(),
            pipeline_->is_named(param->declaration) ? "" : param->declaration.file()};
}

Bindings::Expanded Bindings::expand(const Node& scalar) const {
    if (!scalar) {
        return {};
    }
    std::string_view rest = scalar.text();
    std::string text;
    std::string_view file = scalar.file();
    bool has_gap = false;
    for (std::size_t start = 0; (start = rest.find("${")) != std::string_view::npos;) {
        const std::size_t end = rest.find('}', start);
        if (end == std::string_view::npos) {
            scalar.fail("${ is never closed");
        }
        Expanded value = value_of(rest.substr(start + 2, end - start - 2), scalar);
        if (end - start + 1 == scalar.text().size()) {
            return value;
        }
        if (text.empty() && start == 0) {
            file = value.file;
        }
        has_gap |= value.texts.empty();
        text.append(rest.substr(0, start)).append(join(value.texts, " "));
        rest.remove_prefix(end + 1);
    }
    return {{text.append(rest)}, file, has_gap};
}

std::vector<std::string> Bindings::texts(const Node& node) const {
    std::vector<std::string> all;
    for (const Node item : items_of(node)) {
        for (std::string& text : expand(item).texts) {
            all.push_back(std::move(text));
        }
    }
    return all;
}

std::vector<std::string> Bindings::paths(const Node& node) const {
    std::vector<std::string> all;
    for (const Node item : items_of(node)) {
        const Expanded value = expand(item);
        for (const std::string& path : value.texts) {
            all.push_back(path_from(value.file, path));
        }
    }
    return all;
}

Json Bindings::json(const Node& node) const {
    if (node.is_string()) {
        const std::vector<std::string> values = texts(node);
        if (values.size() > 1) {
            return values;
        }
        return values.empty() ? Json() : Json(values.front());
    }
    if (!node.is_list() && !node.is_map()) {
        return node.json();
    }
    Json all = node.is_map() ? Json::object() : Json::list();
    for (const Node child : node) {
        node.is_map() ? all.set(child.key(), json(child)) : all.push(json(child));
    }
    return all;
}

bool Bindings::has_gaps(const Node& node) const {
    bool found = node.is_string() && expand(node).has_gap;
    for (const Node child : node) {
        found |= has_gaps(child);
    }
    return found;
}

bool Bindings::holds(const Node& condition) const {
    bool any = false;
    for (const Node item : items_of(condition)) {
        const bool bare_name = item.is_string() && !contains(item.text(), "${");
        for (const std::string& text : (bare_name ? value_of(item.text(), item) : expand(item)).texts) {
            const std::string value = to_lower(text);
            any |= !value.empty() && value != "false" && value != "no" && value != "off";
        }
    }
    return any;
}

bool Bindings::enables(const Node& step) const {
    const bool forbidden = holds(step["unless"]);
    return (!step["if"] || holds(step["if"])) && !forbidden;
}

} // namespace stallscope::host
