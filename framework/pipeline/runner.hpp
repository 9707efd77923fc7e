#pragma once

#include "pipeline/plan.hpp"
#include "pipeline/progress.hpp"

namespace stallscope::host {

/// One input and what to do with it.
struct Job {
    InputName input;
    std::shared_ptr<const Plan> plan{};
    Step reader{};                     ///< without a plugin if the pipeline reads nothing
    bool assumed = false;              ///< the user's pipeline, and not the content alone, chose the reader
    std::vector<Diagnostic> remarks{}; ///< from finding and recognising it
    std::optional<Error> failure{};    ///< set if it went wrong before it could start
};

struct Analysis {
    Dataset dataset;
    bool has_results = false; ///< false if every input failed; the diagnostics then say why
};

/// Reads and analyses the inputs in parallel, merges them in order, and makes the summary.
Analysis analyse(const std::vector<Job>& jobs, Run& run, Progress& progress);

/// Runs analyzers, after the merge, on the whole dataset.
void run_steps(const std::vector<Step>& steps, Dataset& dataset, Run& run);

/// Runs the reporters, whose files appear when the run's outputs are published.
void report(const std::vector<ReportStep>& reports, Dataset& dataset, Run& run);

} // namespace stallscope::host
