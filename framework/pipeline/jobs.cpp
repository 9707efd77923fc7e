#include "pipeline/jobs.hpp"

#include "pipeline/borrowed_steps.hpp"
#include "pipeline/folders.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

/// Gives each input its place, and a name of its own.
void number(std::vector<Job>& jobs) {
    std::map<std::string, int> uses;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        InputName& input = jobs[index].input;
        if (const int use = ++uses[input.name]; use > 1) {
            input.name += fmt::format(" ({})", use);
        }
        input.index = index;
        input.count = jobs.size();
        for (Diagnostic& remark : jobs[index].remarks) {
            remark.input = input.name;
        }
    }
}

} // namespace

struct JobMaker::Found {
    InputName input;
    const PluginInfo* reader = nullptr;
    std::vector<Diagnostic> remarks{};
    std::optional<Error> failure{};
};

std::vector<Job> JobMaker::jobs(const std::vector<std::string>& paths) {
    std::vector<Job> jobs;
    if (!plan_) {
        add_jobs(jobs, paths, nullptr);
    } else {
        const std::vector<ReadStep>& reads = plan_->reads;
        const auto takes = [&](const ReadStep& read) {
            return read.wants_paths || (reads.size() == 1 && !paths.empty());
        };
        if (!paths.empty() && std::ranges::none_of(reads, takes)) {
            throw InputError(paths.front(),
                             "no read step takes inputs from the command line; leave out one's \"path\"");
        }
        for (const ReadStep& read : reads) {
            add_jobs(jobs, takes(read) ? paths : read.paths, &read);
        }
        if (reads.empty()) {
            return {Job{.input = {}, .plan = std::make_shared<Plan>(*plan_)}};
        }
    }
    if (jobs.empty()) {
        throw InputError("no input was given; see --help");
    }
    number(jobs);
    return jobs;
}

void JobMaker::add_jobs(std::vector<Job>& jobs, const std::vector<std::string>& paths, const ReadStep* read) {
    Readers readers = read == nullptr ? run_->registry->all(Kind::reader) : Readers();
    for (std::size_t at = 0; read != nullptr && at < read->readers.size(); ++at) {
        readers.push_back(read->readers[at].plugin);
    }
    std::vector<std::string> readable;
    for (const std::string& path : paths) {
        given_.push_back(path);
        readable.push_back(is_pipe(path) ? run_->copies.spool(path) : path);
    }
    std::vector<std::vector<Found>> all(paths.size());
    run_->pool.for_each(paths.size(), [&](std::size_t at) {
        try {
            all[at] = find(paths[at], readable[at], readers);
        } catch (const Error& error) {
            check_cancelled();
            all[at] = {{.input = {.name = paths[at], .path = readable[at]}, .failure = error}};
        }
    });
    for (std::vector<Found>& in_one : all) {
        for (Found& found : in_one) {
            Job& job = jobs.emplace_back(found.reader != nullptr ? pattern(*found.reader, read) : Job());
            job.input = std::move(found.input);
            job.assumed = read != nullptr;
            job.remarks = std::move(found.remarks);
            job.failure = std::move(found.failure);
        }
    }
}

std::vector<JobMaker::Found> JobMaker::find(const std::string& name, const std::string& path,
                                            const Readers& readers) const {
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(path, ignored);
    Found whole{.input = {.name = name, .path = path, .copied = name != path}};
    // A lone reader is the user's choice. A stranger's may also read folders that it does not recognise.
    const bool chosen = plan_ && readers.size() == 1;
    if (chosen && (!is_folder || !is_bundled(*readers[0]) || readers[0]->spec["pipeline"].text().empty())) {
        whole.reader = readers[0];
        return {whole};
    }
    Recognition answer = ask_readers(path, readers, Effort::full);
    if (is_folder && plan_ && answer.reader != nullptr && readers.size() < run_->registry->all(Kind::reader).size()) {
        answer.match = SS_CERTAIN; // the user has said what kind of input this is
    }
    whole.reader = chosen ? readers[0] : answer.reader;
    for (std::size_t at = 0; whole.reader != nullptr && at < answer.faults.size(); ++at) {
        whole.remarks.push_back({Severity::warning, {}, {}, answer.faults[at].what()});
    }
    if (is_folder && answer.unread.empty()) {
        FolderContents contents = inputs_in(path, answer, readers, *run_);
        std::ranges::move(contents.remarks, std::back_inserter(whole.remarks));
        std::vector<Found> inside;
        inside.reserve(contents.inputs.size());
        for (const auto& [inner, reader] : contents.inputs) {
            inside.push_back({{.name = inner, .path = inner}, reader, std::exchange(whole.remarks, {})});
        }
        if (!inside.empty()) {
            return inside;
        }
    }
    if (whole.reader == nullptr) {
        whole.failure = answer.refusal(name, is_folder, readers);
    }
    return {whole};
}

const Job& JobMaker::pattern(const PluginInfo& reader, const ReadStep* read) {
    if (const auto known = patterns_.find({&reader, read}); known != patterns_.end()) {
        return known->second;
    }
    Job job;
    if (plan_ && read != nullptr) {
        job.reader = *std::ranges::find(read->readers, &reader, &Step::plugin);
        job.plan = std::make_shared<Plan>(with_borrowed_steps(*plan_, job.reader, *run_));
    } else {
        job = own_pattern(reader);
    }
    return patterns_[{&reader, read}] = std::move(job);
}

Job JobMaker::own_pattern(const PluginInfo& reader) {
    Job job{.input = {}, .plan = std::make_shared<Plan>(), .reader = default_step(reader)};
    const std::string name = reader.spec["pipeline"].string();
    if (name.empty()) {
        return job;
    }
    if (!run_->registry->pipelines().contains(name)) {
        throw InputError(
            reader.library,
            fmt::format("its pipeline {}.yaml is not on the plugin path; put it beside the library", name));
    }
    const Pipeline pipeline(name, *run_->registry);
    job.plan = std::make_shared<Plan>(make_plan(pipeline, settings_->arguments_for(pipeline), Mode::analyze, *run_));
    for (const ReadStep& read : job.plan->reads) {
        if (const auto step = std::ranges::find(read.readers, &reader, &Step::plugin); step != read.readers.end()) {
            job.reader = *step;
            break;
        }
    }
    return job;
}

} // namespace stallscope::host
