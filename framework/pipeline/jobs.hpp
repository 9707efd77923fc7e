// Decides what to do with each input.
#pragma once

#include "pipeline/arguments.hpp"
#include "pipeline/recognise.hpp"
#include "pipeline/runner.hpp"

namespace stallscope::host {

/// Turns paths into jobs, a folder into one for each input in it. Each pipeline is planned once.
class JobMaker {
public:
    /// For `analyze` and `diff`: each input gets the pipeline that its reader names.
    JobMaker(Settings& settings, Run& run) : settings_(&settings), run_(&run) {}
    /// For a pipeline that the user named.
    JobMaker(Plan plan, Run& run) : plan_(std::move(plan)), run_(&run) {}

    /// With a plan, `paths` are those on the command line that no param took.
    std::vector<Job> jobs(const std::vector<std::string>& paths);

    /// The files and folders that the jobs so far were made from, as they were named.
    const std::vector<std::string>& given() const { return given_; }

private:
    struct Found;

    void add_jobs(std::vector<Job>& jobs, const std::vector<std::string>& paths, const ReadStep* read);
    std::vector<Found> find(const std::string& name, const std::string& path, const Readers& readers) const;
    const Job& pattern(const PluginInfo& reader, const ReadStep* read);
    Job own_pattern(const PluginInfo& reader);

    Settings* settings_ = nullptr;
    std::optional<Plan> plan_;
    Run* run_;
    std::map<std::pair<const PluginInfo*, const ReadStep*>, Job> patterns_; ///< jobs without their inputs
    std::vector<std::string> given_;
};

} // namespace stallscope::host
