#pragma once

#include <stallscope/node.hpp>

namespace stallscope::host {

enum class Kind : std::uint8_t { reader = SS_READER, analyzer = SS_ANALYZER, reporter = SS_REPORTER };

std::string_view name_of(Kind kind);

/// A loaded plugin and what it declares.
struct PluginInfo {
    /// Throws an `InputError` that names the library if the declaration is unsound.
    PluginInfo(const ss_plugin& plugin, const std::string& library_path);

    const ss_plugin* functions;
    std::string library;
    Document spec;
    std::string name;
    Kind kind;

    std::string_view help() const { return spec["help"].text(); }
    Node options() const { return spec["options"]; }
    /// A null node if it declares no such option.
    Node option(std::string_view option_name) const;
    std::vector<std::string> option_names() const;
    bool streams(std::string_view table) const;
    bool after_merge() const { return spec["after_merge"].flag(); }
};

} // namespace stallscope::host
