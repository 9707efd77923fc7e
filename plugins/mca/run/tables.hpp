#pragma once

#include "report.hpp"

namespace stallscope::mca {

/// Each region of each report becomes a launch. docs/llvm-mca.md lists the tables.
void add_tables(Context& context, const std::vector<Report>& reports, bool several_cpus, bool several_options);

} // namespace stallscope::mca
