#include "engine/comparison.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

/// One of the runs that are compared. A folder may hold several inputs, such as ranks.
struct Side {
    std::string name;
    std::vector<Job> jobs;
    Analysis analysis{};
};

JobMaker maker_for(Call& call, const Request& request) {
    if (request.pipeline.empty()) {
        return {call.settings, call.run};
    }
    const Pipeline pipeline(request.pipeline, call.registry);
    return {make_plan(pipeline, call.settings.arguments_for(pipeline), Mode::compared, call.run), call.run};
}

std::vector<Side> sides_of(const Request& request, JobMaker& maker) {
    std::vector<Side> sides;
    std::map<std::string, int> uses;
    for (const std::string& input : request.inputs) {
        const std::string name = sides.size() < request.run_names.size() ? request.run_names[sides.size()] : input;
        Side& side = sides.emplace_back(Side{name, maker.jobs({input})});
        if (const int use = ++uses[input]; use > 1 && side.jobs.size() == 1) {
            side.jobs.front().input.name += fmt::format(" ({})", use);
        }
    }
    if (sides.size() == 1) {
        const std::vector<Job> jobs = std::move(sides.front().jobs);
        sides.clear();
        for (Job job : jobs) {
            job.input.index = 0;
            job.input.count = 1;
            sides.push_back({job.input.name, {job}});
        }
    }
    return sides;
}

void check_one_kind(const std::vector<Side>& sides, Comparison comparison) {
    std::set<std::string> kinds;
    for (const Side& side : sides) {
        if (const std::vector<std::string>& kind = side.analysis.dataset.description.kinds; kind.size() == 1) {
            kinds.insert(kind.front());
        }
    }
    if (kinds.size() > 1) {
        throw InputError(fmt::format("{} of one kind, not {}",
                                     comparison == Comparison::diff ? "diff compares two inputs" : "trend follows runs",
                                     join(kinds, " with ")));
    }
}

Dataset side_by_side(std::vector<Side>& sides, Comparison comparison) {
    Dataset all;
    Rows runs("runs", {{"run", Type::int64}, {"input", Type::text}, {"errors", Type::int64}});
    for (std::size_t run = 0; run < sides.size(); ++run) {
        Dataset& own = sides[run].analysis.dataset;
        runs.add(run, sides[run].name,
                 static_cast<std::int64_t>(
                     std::ranges::count(own.diagnostics.all(), Severity::error, &Diagnostic::severity)));
        own.append(own.diagnostics.table().view());
        const std::string_view word = run == 0 ? "base" : "new";
        all.adopt(own, comparison == Comparison::diff ? fmt::format("{}/", word) : fmt::format("{}/", run));
        all.diagnostics.add_all(own.diagnostics);
    }
    all.append(runs.view());
    return all;
}

} // namespace

Analysis compare_runs(Call& call, const Request& request, Comparison comparison) {
    const Pipeline stage = stage_pipeline(call.registry, comparison == Comparison::diff ? "diff" : "trend");
    const Plan plan = make_plan(stage, call.settings.arguments_for(stage), Mode::run, call.run);
    JobMaker maker = maker_for(call, request);
    std::vector<Side> sides = sides_of(request, maker);
    std::vector<Job> jobs;
    for (const Side& side : sides) {
        jobs.insert(jobs.end(), side.jobs.begin(), side.jobs.end());
    }
    if (sides.size() < 2 && (jobs.empty() || !jobs.front().failure)) {
        std::error_code ignored;
        const bool is_folder = !jobs.empty() && std::filesystem::is_directory(jobs.front().input.path, ignored);
        throw InputError(fmt::format(
            "trend takes two or more runs, oldest first, or a folder of them: stallscope trend RUN...{}",
            is_folder ? " This folder reads as the parts of one run; if its files are runs, name each of them" : ""));
    }
    call.prepare(jobs, maker, plan);

    Progress progress(jobs.size(), request.on_progress);
    call.run.pool.for_each(
        sides.size(), [&](std::size_t run) { sides[run].analysis = analyse(sides[run].jobs, call.run, progress); });
    check_one_kind(sides, comparison);
    Analysis result;
    result.has_results = std::ranges::count_if(sides, [](const Side& side) { return side.analysis.has_results; }) >= 2;
    Dataset all = side_by_side(sides, comparison);
    if (result.has_results) {
        run_steps(plan.after_merge, all, call.run);
        all.drop_if([](const std::string& name) { return name == "runs" || contains(name, "/"); });
        result.dataset.adopt(all, "");
        result.dataset.description = std::move(all.description);
        result.dataset.description.main_table = plan.main_table;
    }
    result.dataset.diagnostics = std::move(all.diagnostics);
    return result;
}

} // namespace stallscope::host
