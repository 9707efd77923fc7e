// The checks that every plugin should pass: it may refuse what it is given, but not crash, hang or fault.
#pragma once

#include "plugins/workspace.hpp"

namespace stallscope::host {

struct CheckResult {
    std::string name;
    std::string failure; ///< empty if it passed
};

/// Each check runs in a process of its own. `run` must have one job.
std::vector<CheckResult> check_lifecycle(const PluginInfo& plugin, Run& run);

} // namespace stallscope::host
