#pragma once

#include "plugins/plugin_info.hpp"

namespace stallscope::host {

/// Opens a shared library, which then stays loaded, and gives its plugins.
std::vector<PluginInfo> load_library(const std::string& path);

} // namespace stallscope::host
