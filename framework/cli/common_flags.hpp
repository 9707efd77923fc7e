// The flags that every analysing command has, and what they set up.
#pragma once

#include "cli/flags.hpp"
#include "pipeline/plan.hpp"

namespace stallscope::host {

std::vector<Flag> common_flags();

/// A pipeline's numeric flag may hide a common one. Values that are no numbers then go to the common one.
void pass_on_hidden_flags(CommandLine& line);

std::size_t jobs_of(const CommandLine& line);

/// Sets the run's selection and settings.
void configure_run(Run& run, const CommandLine& line, std::string_view command);

/// What -o and --format ask for; else `planned`; else the terminal. Also tells the run's settings.
std::vector<ReportStep> choose_reports(Run& run, const CommandLine& line, std::vector<ReportStep> planned,
                                       const Node& plain_output);

} // namespace stallscope::host
