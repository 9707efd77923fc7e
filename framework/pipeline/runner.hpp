#pragma once

#include "pipeline/plan.hpp"

namespace stallscope::host {

/// One input and what to do with it.
struct Job {
    InputName input;
    std::shared_ptr<const Plan> plan{};
    std::vector<Step> readers{};    ///< the candidates
    std::optional<Error> failure{}; ///< set if it went wrong before it could start
};

struct Analysis {
    Dataset dataset;
    bool has_results = false; ///< false if every input failed; the diagnostics then say why
};

/// Reads and analyses the inputs in parallel, merges them in order, and makes the summary.
Analysis analyse(const std::vector<Job>& jobs, Run& run, bool show_progress);

/// Runs analyzers, after the merge, on the whole dataset.
void run_steps(const std::vector<Step>& steps, Dataset& dataset, Run& run);

/// Moves the diagnostics into their table and runs the reporters, whose files appear when the run's outputs are
/// published.
void report(const std::vector<ReportStep>& reports, Dataset& dataset, Run& run);

/// A pipeline that the host runs for a purpose of its own, from `stages/` on the configuration path.
Pipeline stage_pipeline(const Registry& registry, std::string_view name);

} // namespace stallscope::host
