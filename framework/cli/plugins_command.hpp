#pragma once

#include "cli/analysis_commands.hpp"

namespace stallscope::host {

/// `stallscope plugins [NAME]` and `stallscope plugins --check LIBRARY`.
int plugins_command(const Words& words, Registry& registry);

} // namespace stallscope::host
