// Joins the per-line statistics with their PTX and CUDA files.
#pragma once

#include "launches.hpp"
#include "line_statistics.hpp"
#include "run_files.hpp"

namespace stallscope::gpgpusim {

/// Gives each module its PTX, where that is found and fits, and says so where not.
void attach_ptx(Context& context, const RunFiles& files, LineStatistics& statistics);

/// The sum of each column, for each kernel that ran. Lines outside any known kernel count under the empty name.
std::map<std::string, std::vector<double>> totals_by_kernel(const LineStatistics& statistics);

/// Makes `ptx_lines` and `source_lines`.
void add_line_tables(Context& context, const RunFiles& files, const LineStatistics& statistics,
                     const Launches& launches);

} // namespace stallscope::gpgpusim
