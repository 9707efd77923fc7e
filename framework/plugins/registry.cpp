#include "plugins/registry.hpp"

#include "io/locations.hpp"
#include "plugins/library.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/text.hpp>

#include <filesystem>

namespace stallscope::host {
namespace {

namespace fs = std::filesystem;

const PluginInfo* by_suffix(const std::vector<const PluginInfo*>& reporters, std::string_view name) {
    const PluginInfo* best = nullptr;
    std::size_t longest = 0;
    for (const PluginInfo* reporter : reporters) {
        for (const std::string& suffix : reporter->spec["suffixes"].strings()) {
            if (name.ends_with(suffix) && suffix.size() > longest) {
                best = reporter;
                longest = suffix.size();
            }
        }
    }
    return best;
}

} // namespace

Registry::Registry(const std::vector<std::string>& users_folders) {
    const char* variable = std::getenv("STALLSCOPE_PLUGIN_PATH");
    for (const std::string_view folder : split(variable != nullptr ? variable : "", ':')) {
        if (!folder.empty()) { // which elsewhere would mean the working directory
            add_folder(std::string(folder), Origin::environment);
        }
    }
    add_folder(bundled_plugin_folder(), Origin::bundled);
    folders_.emplace(Origin::bundled, bundled_config_folder());
    for (const std::string& folder : users_folders) {
        add_folder(folder, Origin::command_line);
    }
}

void Registry::add_folder(const std::string& folder, Origin origin) {
    std::error_code ignored;
    if (origin < Origin::environment && !fs::is_directory(folder, ignored)) {
        throw InputError(folder, "the plugin path names this, but it is not a folder");
    }
    if (std::any_of(folders_.begin(), folders_.end(), [&](const auto& known) { return known.second == folder; })) {
        return;
    }
    folders_.emplace(origin, folder);
    const auto later = std::find_if(libraries_.begin(), libraries_.end(), [&](auto& it) { return it.origin > origin; });
    for (const auto kind :
         std::initializer_list<std::optional<Kind>>{{}, Kind::reader, Kind::analyzer, Kind::reporter}) {
        for (const fs::path file :
             folder_entries(fs::path(folder) / (kind ? std::string(name_of(*kind)) + "s" : "")).files) {
            if (file.extension() == ".so") {
                Library& library = *libraries_.insert(later, {file, origin, kind});
                if (!kind) {
                    load(library);
                }
            }
        }
    }
}

void Registry::load(Library& library) {
    if (!library.loaded) {
        library.plugins = load_library(library.path);
        library.loaded = true;
    }
}

std::vector<const PluginInfo*> Registry::loaded(std::optional<Kind> kind) const {
    std::vector<const PluginInfo*> found;
    for (const Library& library : libraries_) {
        for (const PluginInfo& plugin : library.plugins) {
            const auto hides = [&](auto* earlier) {
                return earlier->name == plugin.name && earlier->kind == plugin.kind;
            };
            if ((!kind || plugin.kind == kind) && std::none_of(found.begin(), found.end(), hides)) {
                found.push_back(&plugin);
            }
        }
    }
    return found;
}

const PluginInfo* Registry::find(std::string_view name, std::optional<Kind> kind) {
    const std::lock_guard lock(mutex_);
    enum class Search : std::uint8_t { by_file_name, by_kind, everywhere };
    for (const Search search : {Search::by_file_name, Search::by_kind, Search::everywhere}) {
        for (Library& library : libraries_) {
            if (search == Search::everywhere || (search == Search::by_kind && library.folder_kind == kind) ||
                base_name(library.path) == std::string(name) + ".so") {
                load(library);
            }
        }
        for (const PluginInfo* plugin : loaded(kind)) {
            if (plugin->name == name) {
                return plugin;
            }
        }
    }
    return nullptr;
}

std::vector<const PluginInfo*> Registry::all(std::optional<Kind> kind) {
    const std::lock_guard lock(mutex_);
    for (Library& library : libraries_) {
        // Any library may hold an analyzer or reporter, but one that holds a reader lies among the readers.
        if (kind != Kind::reader || library.folder_kind == kind) {
            load(library);
        }
    }
    std::vector<const PluginInfo*> found = loaded(kind);
    std::stable_sort(found.begin(), found.end(), [](auto* a, auto* b) { return a->name < b->name; });
    return found;
}

std::vector<std::string> Registry::names(std::optional<Kind> kind) {
    std::vector<std::string> found;
    for (const PluginInfo* plugin : all(kind)) {
        found.push_back(plugin->name);
    }
    return found;
}

const PluginInfo* Registry::reporter_for(std::string_view path) {
    const std::lock_guard lock(mutex_);
    const std::string name = to_lower(without_compression_suffix(path));
    // Most reporters are named after their suffix, and that spares opening the heavy ones.
    const std::string_view file = base_name(name);
    if (std::count(file.begin(), file.end(), '.') == 1) {
        const std::string library_name = std::string(file.substr(file.find('.') + 1)) + ".so";
        for (Library& library : libraries_) {
            if (base_name(library.path) == library_name) {
                load(library);
            }
        }
        if (const PluginInfo* reporter = by_suffix(loaded(Kind::reporter), name)) {
            return reporter;
        }
    }
    all(Kind::reporter);
    return by_suffix(loaded(Kind::reporter), name);
}

std::vector<std::string> Registry::configs(std::string_view folder) const {
    std::map<std::string, std::string> by_name;
    for (const auto& [origin, root] : folders_) {
        // A bundled vendor keeps its share of a folder such as `devices` in its own.
        std::vector<std::string> owners =
            origin == Origin::bundled ? folder_entries(root).folders : std::vector<std::string>();
        owners.insert(owners.begin(), root);
        for (const fs::path owner : owners) {
            for (const fs::path file : folder_entries(owner / folder).files) {
                by_name.emplace(file.filename(), file);
            }
        }
    }
    std::vector<std::string> paths;
    paths.reserve(by_name.size());
    for (const auto& [name, path] : by_name) {
        paths.push_back(path);
    }
    return paths;
}

std::map<std::string, std::string> Registry::pipelines(const std::set<std::string>& passed_over) const {
    std::map<std::string, std::string> by_name;
    for (const auto& [origin, root] : folders_) {
        for (const char* folder : {"pipelines", ""}) {
            for (const fs::path file : folder_entries(fs::path(root) / folder).files) {
                if ((file.extension() == ".yaml" || file.extension() == ".yml") && !passed_over.contains(file)) {
                    by_name.emplace(file.stem(), file);
                }
            }
        }
    }
    return by_name;
}

} // namespace stallscope::host
