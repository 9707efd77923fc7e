#include "engine/engine.hpp"

#include "engine/call.hpp"
#include "engine/comparison.hpp"
#include "engine/labels.hpp"
#include "pipeline/folders.hpp"
#include "plugins/services.hpp"

#include <filesystem>

namespace stallscope::host {
namespace {

Analysis analyse_all(Call& call, JobMaker maker, const std::vector<std::string>& inputs, const Request& request) {
    const std::vector<Job> jobs = maker.jobs(inputs);
    call.prepare(jobs, maker);
    Progress progress(jobs.size(), request.on_progress);
    return analyse(jobs, call.run, progress);
}

} // namespace

Engine::Engine(std::vector<std::string> plugin_path, Limits limits)
    : plugin_path_(std::move(plugin_path)), limits_(std::move(limits)) {
    services();
}

template <class Work> Result Engine::call(std::string_view command, const Request& request, const Work& work) const {
    check_labels(request.labels);
    auto own = std::make_unique<Call>(plugin_path_, limits_, command, request);
    const Session::Scope scope(&own->run.session);
    try {
        own->analysis = work(*own);
    } catch (const Error&) {
        check_cancelled(); // which loses its type on the way through a plugin
        throw;
    }
    if (own->analysis.has_results) {
        add_labels(own->analysis.dataset, request.labels);
    }
    return Result(std::move(own));
}

Result Engine::analyze(const Request& request) const {
    return call("analyze", request,
                [&](Call& own) { return analyse_all(own, JobMaker(own.settings, own.run), request.inputs, request); });
}

Result Engine::run(const Request& request) const {
    return call(may_be_a_name(request.pipeline) ? request.pipeline : "run", request, [&](Call& own) {
        const Pipeline pipeline(request.pipeline, own.registry);
        Arguments arguments = own.settings.arguments_for(pipeline);
        own.settings.refuse_untaken();
        const std::vector<std::string> inputs = assign_positionals(pipeline, request.inputs, arguments);
        Plan plan = make_plan(pipeline, arguments, Mode::run, own.run);
        own.pipelines_reports = plan.reports;
        own.plain_output = pipeline["plain_output"];
        return analyse_all(own, JobMaker(std::move(plan), own.run), inputs, request);
    });
}

Result Engine::diff(const Request& request) const {
    if (request.inputs.size() != 2) {
        throw InputError("diff takes two inputs: stallscope diff BASE NEW [--fail-on GATE]...");
    }
    return call("diff", request, [&](Call& own) { return compare_runs(own, request, Comparison::diff); });
}

Result Engine::trend(const Request& request) const {
    return call("trend", request, [&](Call& own) { return compare_runs(own, request, Comparison::trend); });
}

FoundInputs Engine::find_inputs(const Request& request) const {
    std::vector<std::string> paths;
    std::vector<std::string> remarks;
    call("analyze", request, [&](Call& own) {
        for (const std::string& path : request.inputs) {
            std::error_code ignored;
            const std::size_t before = paths.size();
            if (std::filesystem::is_directory(path, ignored)) {
                const Readers readers = own.registry.all(Kind::reader);
                FolderContents contents = inputs_in(path, ask_readers(path, readers, Effort::full), readers, own.run);
                for (auto& input : contents.inputs) {
                    paths.push_back(std::move(input.path));
                }
                for (const Diagnostic& remark : contents.remarks) {
                    remarks.push_back((remark.place.empty() ? path : remark.place) + ": " + remark.message);
                }
            }
            if (paths.size() == before) {
                paths.push_back(path);
            }
        }
        return Analysis();
    });
    return {std::move(paths), std::move(remarks)};
}

std::vector<Diagnostic> Engine::check(const Request& request) const {
    std::vector<Diagnostic> remarks;
    call("check", request, [&](Call& own) {
        if (std::error_code ignored; std::filesystem::is_regular_file(request.pipeline, ignored) &&
                                     !looks_like_pipeline(load_yaml(request.pipeline))) {
            make_plan(stage_pipeline(own.registry, "rules"), {{"rules", {request.pipeline}}}, Mode::run, own.run);
        } else {
            const Pipeline pipeline(request.pipeline, own.registry);
            const Arguments arguments = own.settings.arguments_for(pipeline);
            own.settings.refuse_untaken();
            make_plan(pipeline, arguments, Mode::check, own.run);
        }
        remarks = own.run.remarks_on_steps.all();
        return Analysis();
    });
    return remarks;
}

} // namespace stallscope::host
