// One call of the engine: all that it owns, from the request until its result is dropped.
#pragma once

#include "engine/output_guard.hpp"
#include "engine/request.hpp"
#include "pipeline/jobs.hpp"

namespace stallscope::host {

struct Call {
    Call(const std::vector<std::string>& plugin_path, const Limits& limits, std::string_view command,
         const Request& request);

    /// Makes `reports` those asked for, or else the pipeline's, and tells the plugins.
    void choose_reports(const Reports& asked);
    /// The last step before the work: refuses what no pipeline took, and outputs that must not or cannot be written.
    void prepare(const std::vector<Job>& jobs, const JobMaker& maker, const Plan& stage = {});

    Registry registry;
    Run run;
    Settings settings;
    OutputGuard guard;
    std::optional<Reports> requested;
    std::vector<ReportStep> pipelines_reports;
    Node plain_output;
    std::vector<ReportStep> reports;
    Analysis analysis;
    std::mutex mutex; ///< for the result's readers and writers
};

} // namespace stallscope::host
