#include "plugins/library.hpp"

#include "plugins/services.hpp"

#include <boost/dll/shared_library.hpp>
#include <fmt/core.h>

#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <span>

namespace stallscope::host {
namespace {

constexpr const char* entry_name = "stallscope_library";

const boost::dll::shared_library& open(const std::string& path) {
    // Never unloaded: a library's thread-local objects may outlive any scope of ours.
    static auto& libraries = *new std::list<boost::dll::shared_library>;
    using namespace boost::dll::load_mode;
    try {
        return libraries.emplace_back(boost::filesystem::absolute(path), rtld_now | rtld_local);
    } catch (const std::exception& error) {
        // Boost wraps the loader's own words in its own.
        std::string_view reason = error.what();
        if (const std::size_t start = reason.find(".so: "); start != std::string_view::npos) {
            reason = reason.substr(0, reason.rfind("): ")).substr(start + std::strlen(".so: "));
        }
        throw InputError(path, fmt::format("cannot load this as a plugin: {}", reason));
    }
}

const ss_library* start(const std::string& path) {
    const boost::dll::shared_library& library = open(path);
    if (!library.has(entry_name)) {
        throw InputError(path, fmt::format("not a stallscope plugin: it does not export {}", entry_name));
    }
    const ss_library* exported = library.get<decltype(stallscope_library)>(entry_name)(&services());
    if (exported == nullptr) {
        throw Error(SS_FAULT, path, "the plugin library failed to start");
    }
    if (exported->abi_version > SS_ABI_VERSION) {
        throw InputError(path,
                         fmt::format("built for plugin ABI {}, newer than this stallscope's {}; upgrade stallscope",
                                     exported->abi_version, SS_ABI_VERSION));
    }
    return exported;
}

/// A library is started once, however many engines use it.
const ss_library* started(const std::string& path) {
    static std::mutex mutex;
    static std::map<boost::filesystem::path, const ss_library*> by_path;
    const std::lock_guard lock(mutex);
    const ss_library*& exported = by_path[boost::filesystem::absolute(path)];
    if (exported == nullptr) {
        exported = start(path);
    }
    return exported;
}

} // namespace

std::vector<PluginInfo> load_library(const std::string& path) {
    const ss_library* exported = started(path);
    std::vector<PluginInfo> plugins;
    for (const ss_plugin* plugin : std::span(exported->plugins, exported->plugin_count)) {
        plugins.emplace_back(*plugin, path);
    }
    return plugins;
}

} // namespace stallscope::host
