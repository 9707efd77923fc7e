#include "cli/plugins_command.hpp"

#include "cli/common_flags.hpp"
#include "cli/help.hpp"
#include "cli/messages.hpp"
#include "engine/call.hpp"
#include "plugins/library.hpp"
#include "plugins/lifecycle.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

std::string list_plugins(Registry& registry) {
    std::vector<std::string> sections;
    for (const Kind kind : {Kind::reader, Kind::analyzer, Kind::reporter}) {
        Entries entries;
        for (const PluginInfo* plugin : registry.all(kind)) {
            entries.emplace_back(plugin->name, plugin->help());
        }
        sections.push_back(fmt::format("{}s:\n{}", name_of(kind), definitions(entries)));
    }
    return join(sections, "\n");
}

std::string describe_option(const Node& option) {
    std::string text = option["help"].string();
    if (option["choices"].size() != 0) {
        text += " (" + join(option["choices"].strings(), ", ") + ")";
    }
    if (option["default"]) {
        text += " [default: " + option["default"].json().text() + "]";
    }
    return text + (option["required"].flag() ? " [required]" : "");
}

std::string describe_plugin(const PluginInfo& plugin) {
    Entries facts{{"library", plugin.library}};
    for (const char* key : {"needs", "streams", "makes", "pipeline", "suffixes"}) {
        if (std::string listed = join(plugin.spec[key].strings(), ", "); !listed.empty()) {
            facts.emplace_back(key, std::move(listed));
        }
    }
    if (plugin.after_merge()) {
        facts.emplace_back("runs", "once, after the inputs are merged");
    }
    Entries options;
    for (const Node option : plugin.options()) {
        options.emplace_back(option["name"].string() + ": " + option["type"].string(), describe_option(option));
    }
    return fmt::format("{} ({}): {}\n\n{}{}", printable(plugin.name), name_of(plugin.kind), printable(plugin.help()),
                       definitions(facts), options.empty() ? "" : "\noptions:\n" + definitions(options));
}

int check_library(const std::string& path, Run& run) {
    std::size_t passed = 0;
    std::size_t failed = 0;
    for (const PluginInfo& plugin : load_library(path)) {
        for (const auto& [name, failure] : check_lifecycle(plugin, run)) {
            ++(failure.empty() ? passed : failed);
            print(printable(fmt::format("{}  {}: {}{}{}", failure.empty() ? "ok  " : "FAIL", plugin.name, name,
                                        failure.empty() ? "" : ": ", failure)) +
                  "\n");
        }
    }
    print(fmt::format("{} passed, {} failed\n", passed, failed));
    return failed == 0 ? SS_OK : SS_FAULT;
}

} // namespace

int plugins_command(const Words& words, Registry& registry) {
    std::vector<Flag> flags = common_flags();
    flags.push_back({{"--check"}, "LIBRARY", {}});
    const CommandLine line = split_command_line(words, flags);
    line.refuse_unknown(flags);
    if (line.has("--check")) {
        Request request = request_of(line);
        request.jobs = 1; // each check is a forked process, which would not inherit other threads
        Call call(line.values("--plugin-path"), limits_of(line), "plugins", request);
        int status = SS_OK;
        for (const std::string& library : line.values("--check")) {
            status = std::max(status, check_library(library, call.run));
        }
        return status;
    }
    if (line.positionals.size() < 2) {
        print(list_plugins(registry));
    }
    for (const std::string& name : std::span(line.positionals).subspan(1)) {
        const PluginInfo* plugin = registry.find(name);
        if (plugin == nullptr) {
            throw InputError("no plugin named \"" + name + "\"" + suggestion(name, registry.names()));
        }
        print(describe_plugin(*plugin));
    }
    return SS_OK;
}

} // namespace stallscope::host
