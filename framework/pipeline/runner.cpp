#include "pipeline/runner.hpp"

#include "pipeline/borrowed_steps.hpp"
#include "pipeline/recognise.hpp"

#include <fmt/core.h>

namespace stallscope::host {
namespace {

void finish_step(Workspace& workspace) {
    for (auto& [key, batch] : std::exchange(workspace.kept_batches, {})) {
        workspace.dataset.append(batch.view());
    }
    workspace.dataset.label(workspace.input.name);
}

/// Whether saved results are only being shown again, in which case nothing of them may change.
bool only_reopens(const Job& job, const Run& run) {
    return job.input.count == 1 && run.selection.keeps_all() && job.plan->analyzers.empty() &&
           job.plan->after_merge.empty();
}

/// Notes what a later merge, perhaps of saved results, needs to know of how the input was analysed.
void describe(const Job& job, Dataset& dataset) {
    Description& description = dataset.description;
    const PluginInfo* reader = job.reader.plugin;
    if (reader != nullptr && !reader->spec["pipeline"].text().empty()) {
        description.kinds = {reader->spec["pipeline"].string()};
    }
    if (!job.plan->main_table.empty()) {
        description.main_table = job.plan->main_table;
    }
    std::vector<std::string> made_later;
    for (const Step& step : job.plan->after_merge) {
        description.add_summary_step({step.plugin->name, step.options});
        for (std::string& table : step.plugin->spec["makes"].strings()) {
            made_later.push_back(std::move(table));
        }
    }
    if (std::find(made_later.begin(), made_later.end(), description.main_table) == made_later.end()) {
        dataset.choose_main_table();
    }
}

void analyse_input(const Job& job, Workspace& workspace) {
    // All exist before the reader starts, because its batches go to them at once.
    std::list<Instance> instances;
    if (job.reader.plugin != nullptr) {
        instances.emplace_back(job.reader, workspace);
    }
    for (const Step& step : job.plan->analyzers) {
        instances.emplace_back(step, workspace);
    }
    for (Instance& instance : instances) {
        workspace.instances.push_back(&instance);
    }
    workspace.tables_to_keep = job.plan->keep;
    Dataset& dataset = workspace.dataset;
    for (Instance& instance : instances) {
        const bool reads = instance.step().plugin->kind == Kind::reader;
        if (dataset.restored && instance.step().plugin->name == diagnosis_plugin) {
            instance.diagnose(Severity::note, {}, "saved results keep their findings, and are not diagnosed again");
            continue;
        }
        instance.run(reads ? job.input.path : "");
        if (reads && dataset.restored) {
            if (only_reopens(job, *workspace.run)) {
                return;
            }
            dataset.drop_summary();
            if (job.input.count > 1 && dataset.diagnostics.has_errors()) { // a merge must not hide a failed part
                workspace.run->record(SS_BAD_INPUT);
            }
        } else {
            finish_step(workspace);
        }
        if (reads) {
            workspace.run->selection.apply(dataset);
        }
    }
    dataset.restored = false;
    describe(job, dataset);
}

/// What all the readers make of an input that the pipeline's own could not read.
Recognition second_opinion(const Job& job, Run& run) {
    try {
        return ask_readers(job.input.path, run.registry->all(Kind::reader), Effort::brief);
    } catch (const InputError&) {
        return {};
    }
}

/// A failed input leaves only its diagnostics.
Analysis attempt(const Job& job, Run& run, Progress& progress) {
    Workspace workspace{.run = &run, .input = job.input};
    Progress::Part part(progress);
    workspace.on_progress = [&](double share) { part.update(share); };
    for (const Diagnostic& remark : job.remarks) {
        workspace.dataset.diagnostics.add(remark);
    }
    std::optional<Error> failure = job.failure;
    try {
        if (!failure) {
            analyse_input(job, workspace);
            workspace.dataset.count_keys();
        }
    } catch (const Error& error) {
        failure = error;
    } catch (const std::bad_alloc&) {
        failure = InputError("not enough memory for this input");
    }
    check_cancelled();
    part.update(1);
    if (!failure) {
        return {std::move(workspace.dataset), true};
    }
    run.record(failure->status());
    Analysis failed;
    failed.dataset.diagnostics = std::move(workspace.dataset.diagnostics);
    const Recognition other =
        job.assumed && failure->status() == SS_BAD_INPUT ? second_opinion(job, run) : Recognition();
    if (!other.unread.empty()) {
        failure = InputError(other.unread);
    }
    const std::string place = failure->place().empty() ? job.input.name : job.input.named(failure->place());
    failed.dataset.diagnostics.add({Severity::error, job.input.name, place, failure->what()});
    if (other.unread.empty() && other.reader != nullptr && other.reader != job.reader.plugin) {
        failed.dataset.diagnostics.add(
            {Severity::warning, job.input.name, {}, "this is input of another kind; give it to stallscope analyze"});
    }
    return failed;
}

/// Merges inputs in order as soon as each can be, so that few datasets exist at a time.
class Merger {
public:
    void add(std::size_t index, Analysis analysis) {
        const std::lock_guard lock(mutex_);
        waiting_.emplace(index, std::move(analysis));
        for (; !waiting_.empty() && waiting_.begin()->first == next_; ++next_) {
            Analysis ready = std::move(waiting_.extract(waiting_.begin()).mapped());
            merged_.has_results |= ready.has_results;
            if (next_ == 0) {
                merged_.dataset = std::move(ready.dataset);
            } else {
                merged_.dataset.merge(std::move(ready.dataset));
            }
        }
    }
    Analysis take() { return std::move(merged_); }

private:
    std::mutex mutex_;
    std::map<std::size_t, Analysis> waiting_;
    std::size_t next_ = 0;
    Analysis merged_;
};

void summarise(Dataset& dataset, Run& run) {
    Description& description = dataset.description;
    std::vector<Step> steps;
    for (const auto& [name, options] : description.summary_steps) {
        const PluginInfo& plugin = require_plugin(*run.registry, name, Kind::analyzer, "saved results");
        if (!plugin.after_merge()) { // a saved file must not start just any plugin
            throw InputError("saved results", fmt::format("\"{}\" does not run after the merge", name));
        }
        steps.push_back({&plugin, options, {}});
    }
    for (Step& step : make_plan(stage_pipeline(*run.registry, "summary"), {}, Mode::run, run).after_merge) {
        if (std::none_of(steps.begin(), steps.end(), [&](const Step& own) { return own.plugin == step.plugin; })) {
            steps.push_back(std::move(step));
        }
    }
    const std::size_t own_tables = dataset.tables().size();
    const std::size_t own_views = description.views.size();
    run_steps(steps, dataset, run);
    for (const auto& table : std::span(dataset.tables()).subspan(own_tables)) {
        description.summary_tables.push_back(table->name());
    }
    for (const auto& view : std::span(description.views).subspan(own_views)) {
        description.summary_views.push_back(view.name);
    }
    dataset.choose_main_table();
}

/// Lends the dataset to a workspace, and takes it back even if the work fails.
template <class Work> void in_workspace(Dataset& dataset, Run& run, const Work& work) {
    Workspace workspace{.run = &run, .dataset = std::move(dataset)};
    try {
        work(workspace);
    } catch (...) {
        dataset = std::move(workspace.dataset);
        throw;
    }
    dataset = std::move(workspace.dataset);
}

} // namespace

Analysis analyse(const std::vector<Job>& jobs, Run& run, Progress& progress) {
    Merger merger;
    run.pool.for_each(jobs.size(), [&](std::size_t index) { merger.add(index, attempt(jobs[index], run, progress)); });
    Analysis analysis = merger.take();
    Dataset& dataset = analysis.dataset;
    if (analysis.has_results && !run.selection.keeps_all() && dataset.view("launches").rows() == 0) {
        dataset.diagnostics.add({Severity::error, {}, run.selection.flags(), "no launch matches"});
        run.record(SS_BAD_INPUT);
        analysis.has_results = false;
    }
    if (analysis.has_results && !dataset.restored) {
        summarise(dataset, run);
    }
    return analysis;
}

void run_steps(const std::vector<Step>& steps, Dataset& dataset, Run& run) {
    in_workspace(dataset, run, [&](Workspace& workspace) {
        for (const Step& step : steps) {
            Instance(step, workspace).run();
            finish_step(workspace);
        }
    });
}

void report(const std::vector<ReportStep>& reports, Dataset& dataset, Run& run) {
    in_workspace(dataset, run, [&](Workspace& workspace) {
        for (const ReportStep& each : reports) {
            Instance(each.step, workspace).run(each.path);
        }
    });
}

} // namespace stallscope::host
