#include "plugins/library.hpp"

#include "plugins/services.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <dlfcn.h>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>

namespace stallscope::host {
namespace {

constexpr const char* entry_name = "stallscope_library";

const ss_library* start(const std::string& path, const std::string& absolute_path) {
    // Never unloaded: a library's thread-local objects may outlive any scope of ours.
    void* const library = ::dlopen(absolute_path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        throw InputError(path, "cannot load this as a plugin: " + replace_all(::dlerror(), absolute_path + ": ", ""));
    }
    auto* const entry = reinterpret_cast<decltype(&stallscope_library)>(::dlsym(library, entry_name));
    if (entry == nullptr) {
        throw InputError(path, fmt::format("not a stallscope plugin: it does not export {}", entry_name));
    }
    const ss_library* exported = entry(&services());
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
    static std::map<std::string, const ss_library*> by_path;
    const std::lock_guard lock(mutex);
    const std::string absolute_path = std::filesystem::absolute(path);
    const ss_library*& exported = by_path[absolute_path];
    if (exported == nullptr) {
        exported = start(path, absolute_path);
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
