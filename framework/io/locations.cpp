#include "io/locations.hpp"

#include <filesystem>

namespace stallscope::host {
namespace {

std::filesystem::path& prefix() {
    static auto folder = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
    return folder;
}

} // namespace

void locate_installation(const std::string& folder) { prefix() = std::filesystem::canonical(folder); }

std::string_view version() { return STALLSCOPE_VERSION; }
std::string bundled_plugin_folder() { return prefix() / STALLSCOPE_PLUGIN_DIR; }
std::string bundled_config_folder() { return prefix() / STALLSCOPE_DATA_DIR / "configs"; }
std::string parsed_config_folder() { return prefix() / STALLSCOPE_DATA_DIR / "parsed"; }

} // namespace stallscope::host
