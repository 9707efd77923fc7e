#pragma once

#include "plugins/plugin_info.hpp"

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace stallscope::host {

/// Who put a folder on the plugin path. Earlier ones win.
enum class Origin : std::uint8_t { command_line, pipeline, environment, bundled };

/// The plugin path: libraries, pipelines and configuration files. It opens as few libraries as it can.
/// Threads may share it once no more folders are being added.
class Registry {
public:
    /// Starts with STALLSCOPE_PLUGIN_PATH and the bundled folders.
    explicit Registry(const std::vector<std::string>& users_folders = {});

    void add_folder(const std::string& folder, Origin origin);

    /// Null if there is none.
    const PluginInfo* find(std::string_view name, std::optional<Kind> kind = {});
    /// Sorted by name.
    std::vector<const PluginInfo*> all(std::optional<Kind> kind = {});
    std::vector<std::string> names(std::optional<Kind> kind = {});
    /// The reporter for an output's name, or null.
    const PluginInfo* reporter_for(std::string_view path);

    std::vector<std::string> configs(std::string_view folder) const;
    /// Their paths by name. Passing over a file shows the one that it hides.
    std::map<std::string, std::string> pipelines(const std::set<std::string>& passed_over = {}) const;

private:
    struct Library {
        std::string path;
        Origin origin;
        std::optional<Kind> folder_kind;
        bool loaded = false;
        std::vector<PluginInfo> plugins{};
    };

    void load(Library& library);
    std::vector<const PluginInfo*> loaded(std::optional<Kind> kind) const;

    std::recursive_mutex mutex_;
    std::list<Library> libraries_;
    std::multimap<Origin, std::string> folders_;
};

} // namespace stallscope::host
