// The commands that run pipelines. Each gets the whole command line and returns the exit status.
#pragma once

#include "plugins/registry.hpp"

namespace stallscope::host {

using Words = std::vector<std::string>;

int analyze_command(const Words& words, Registry& registry);
int diff_command(const Words& words, Registry& registry);
int trend_command(const Words& words, Registry& registry);
int run_command(const Words& words, Registry& registry);
int check_command(const Words& words, Registry& registry);
int pipeline_command(const Words& words, Registry& registry, const std::string& name);

} // namespace stallscope::host
