// What the build knows: the version, and where the bundled files lie relative to the program.
#pragma once

#include <string>

namespace stallscope::host {

/// For a program that does not lie in the installation's bin/. Call it before any engine exists.
void locate_installation(const std::string& folder);

std::string_view version();
std::string bundled_plugin_folder();
std::string bundled_config_folder();
std::string parsed_config_folder();

} // namespace stallscope::host
