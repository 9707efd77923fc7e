#include "pipeline/jobs.hpp"

#include "pipeline/recognise.hpp"

#include <fmt/core.h>

namespace stallscope::host {
namespace {

void give_inputs(std::vector<ReadStep>& reads, const std::vector<std::string>& inputs) {
    bool taken = inputs.empty();
    for (ReadStep& read : reads) {
        if (read.wants_paths || (reads.size() == 1 && !inputs.empty())) {
            read.paths = inputs;
            taken = true;
        }
    }
    if (!taken) {
        throw InputError(inputs.front(), "no read step takes inputs from the command line; leave out one's \"path\"");
    }
}

/// A job, still without its input, for what a reader recognises.
Job job_for(const PluginInfo& reader, const std::function<Arguments(const Pipeline&)>& arguments_for, Run& run) {
    Job job{.input = {}, .plan = std::make_shared<Plan>(), .readers = {default_step(reader)}};
    const std::string name = reader.spec["pipeline"].string();
    if (name.empty()) {
        return job;
    }
    const auto pipelines = run.registry->pipelines();
    if (!pipelines.contains(name)) {
        throw InputError(
            reader.library,
            fmt::format("its pipeline {}.yaml is not on the plugin path; put it beside the library", name));
    }
    const Pipeline pipeline(pipelines.at(name));
    job.plan = std::make_shared<Plan>(make_plan(pipeline, arguments_for(pipeline), Mode::analyze, run));
    for (const ReadStep& read : job.plan->reads) {
        for (const Step& step : read.readers) {
            if (step.plugin == &reader) {
                job.readers = {step};
                return job;
            }
        }
    }
    return job;
}

} // namespace

std::vector<Job> jobs_of_plan(Plan plan, const std::vector<std::string>& inputs, ScratchFolder& copies) {
    give_inputs(plan.reads, inputs);
    const auto shared = std::make_shared<const Plan>(std::move(plan));
    if (shared->reads.empty()) {
        return {Job{.input = {}, .plan = shared}};
    }
    std::vector<std::string> paths;
    std::vector<Job> jobs;
    for (const ReadStep& read : shared->reads) {
        paths.insert(paths.end(), read.paths.begin(), read.paths.end());
        jobs.resize(paths.size(), Job{.input = {}, .plan = shared, .readers = read.readers});
    }
    if (paths.empty()) {
        throw InputError("no input was given; see --help");
    }
    for (InputName& input : name_inputs(paths, copies)) {
        jobs[input.index].input = input;
    }
    return jobs;
}

std::vector<Job> jobs_by_content(const std::vector<std::string>& inputs,
                                 const std::function<Arguments(const Pipeline&)>& arguments_for, Run& run) {
    const std::vector<const PluginInfo*> readers = run.registry->all(Kind::reader);
    const std::vector<InputName> names = name_inputs(inputs, run.copies);
    std::vector<Job> jobs(names.size());
    std::vector<const PluginInfo*> chosen(names.size());
    run.pool.for_each(names.size(), [&](std::size_t index) {
        try {
            chosen[index] = readers[recognise(names[index], readers)];
        } catch (const Error& error) {
            jobs[index].failure = error;
        }
    });
    std::map<const PluginInfo*, Job> patterns;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (const PluginInfo* reader = chosen[index]) {
            if (!patterns.contains(reader)) {
                patterns.emplace(reader, job_for(*reader, arguments_for, run));
            }
            jobs[index] = patterns.at(reader);
        }
        jobs[index].input = names[index];
    }
    return jobs;
}

} // namespace stallscope::host
