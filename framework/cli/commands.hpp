#pragma once

#include <string>
#include <vector>

namespace stallscope::host {

/// Runs the program on the words after its name, and returns the exit status.
int run_command_line(const std::vector<std::string>& words);

} // namespace stallscope::host
