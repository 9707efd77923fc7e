#pragma once

#include "log.hpp"
#include "ptx.hpp"
#include "standard_output.hpp"

namespace stallscope::gpgpusim {

/// Makes `variables`, `variable_rows`, `series`, `segments` and `cflog`. `ptx` may be null.
void add_log_tables(Context& context, const Log& log, const StandardOutput& output, const Ptx* ptx);

/// Fills the first row of `counters` with what the log says of the whole run.
void put_log_totals(Rows& counters, const Log& log);

} // namespace stallscope::gpgpusim
