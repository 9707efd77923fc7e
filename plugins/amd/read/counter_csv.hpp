// The CSV files that list dispatches, from rocprof 1 to rocprofv3: wide, a row per counter, or a kernel trace.
#pragma once

#include "pass.hpp"

#include <stallscope/csv.hpp>

namespace stallscope::amd {

bool is_dispatch_header(const CsvRow& header);
/// Whether rocprofv3 wrote it, rather than rocprof-compute.
bool is_rocprofv3_header(const CsvRow& header);
/// Whether it has a row per dispatch and counter.
bool is_long_form(const CsvRow& header);

/// Takes the rows read so far, and leaves the pass empty.
using PassSink = std::function<void(Pass&)>;

/// Reads the rows below such a header. Those of a wide file go to `sink` as they come, so that they are never
/// in memory twice; the pass returned holds the rest.
Pass read_dispatches(Context& context, CsvReader& csv, KernelNames& names, const PassSink& sink = {});

CsvReader open_dispatches(Context& context, const std::string& path);
Pass read_pass(Context& context, const std::string& path, KernelNames& names);

/// Copies a single pass's `level_sum` to `LEVEL_ACCUM`. The level is its one level counter, or is in its file's name.
void name_level(Pass& pass, std::string_view path);

/// False for a row of dashes, for a Markdown fence and, with a warning, for a last row that breaks off. Other wrong
/// lengths are errors.
bool is_whole_row(Context& context, const CsvReader& csv, const CsvRow& row);

} // namespace stallscope::amd
