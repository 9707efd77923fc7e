#include "plugins/plugin_info.hpp"

#include <algorithm>
#include <cstddef>

namespace stallscope::host {
namespace {

const ss_plugin* sound(const ss_plugin& plugin, const std::string& library) {
    constexpr std::size_t first_size = offsetof(ss_plugin, destroy) + sizeof(ss_plugin::destroy);
    if (plugin.struct_size < first_size || plugin.kind < SS_READER || plugin.kind > SS_REPORTER ||
        plugin.run == nullptr) {
        throw InputError(library, "a plugin's struct_size, kind or run function is wrong");
    }
    return &plugin;
}

} // namespace

std::string_view name_of(Kind kind) {
    constexpr std::array<std::string_view, 3> names{"reader", "analyzer", "reporter"};
    return names.at(static_cast<std::size_t>(kind) - SS_READER);
}

PluginInfo::PluginInfo(const ss_plugin& plugin, const std::string& library_path)
    : functions(sound(plugin, library_path)), library(library_path),
      spec(parse_json(detail::from_c(plugin.spec), library_path)), name(spec.root().required("name").string()),
      kind(static_cast<Kind>(plugin.kind)) {
    for (const Node declared : options()) {
        declared.required("name").text();
        declared.required("type").text();
    }
    if (spec["streams"].size() != 0 && plugin.consume == nullptr) {
        throw InputError(library, "plugin \"" + name + "\" streams tables but has no consume function");
    }
}

Node PluginInfo::option(std::string_view option_name) const {
    for (const Node declared : options()) {
        if (declared["name"].text() == option_name) {
            return declared;
        }
    }
    return {};
}

std::vector<std::string> PluginInfo::option_names() const {
    std::vector<std::string> names;
    for (const Node declared : options()) {
        names.push_back(declared["name"].string());
    }
    return names;
}

bool PluginInfo::streams(std::string_view table) const {
    const std::vector<std::string> tables = spec["streams"].strings();
    return std::find(tables.begin(), tables.end(), table) != tables.end();
}

} // namespace stallscope::host
