// What the program itself prints.
#pragma once

#include "data/diagnostics.hpp"

namespace stallscope::host {

/// To standard output.
void print(std::string_view text);

/// To standard error: `stallscope: error: report.csv:12: …`.
void print_message(std::string_view label, std::string_view place, std::string_view message);

/// Errors and, unless quiet, the first warnings. Notes belong to the reports.
void print_diagnostics(std::vector<Diagnostic> diagnostics, bool quiet);

} // namespace stallscope::host
