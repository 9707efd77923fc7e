#include "engine/call.hpp"

#include "io/locations.hpp"

#include <filesystem>

namespace stallscope::host {
namespace {

ReportStep report_to(std::string path, Registry& registry, const Node& plain_output) {
    std::error_code ignored;
    if (!path.ends_with('/') && std::filesystem::is_directory(path, ignored)) {
        path += '/';
    }
    if (const PluginInfo* reporter = registry.reporter_for(path)) {
        return {default_step(*reporter), path};
    }
    if (plain_output) {
        const Node use = plain_output.required("use");
        return {default_step(require_plugin(registry, use.text(), Kind::reporter, use.place())),
                path + plain_output["suffix"].string()};
    }
    std::vector<std::string> suffixes;
    for (const PluginInfo* reporter : registry.all(Kind::reporter)) {
        for (std::string& suffix : reporter->spec["suffixes"].strings()) {
            suffixes.push_back(std::move(suffix));
        }
    }
    throw InputError(path, "no reporter writes such a file; end the name in one of " + join(suffixes, " "));
}

const PluginInfo& reporter_of_format(const std::string& format, Registry& registry) {
    const PluginInfo* by_suffix = registry.reporter_for("report." + format);
    return by_suffix != nullptr ? *by_suffix : require_plugin(registry, format, Kind::reporter, "--format");
}

std::vector<ReportStep> steps_for(const Reports& asked, Registry& registry, const Node& plain_output) {
    const std::string format = asked.format.empty() ? "txt" : to_lower(asked.format);
    std::vector<ReportStep> steps;
    bool format_used = asked.format.empty();
    for (const std::string& path : asked.paths) {
        if (path == "-" || (!asked.format.empty() && registry.reporter_for(path) == nullptr)) {
            steps.push_back({default_step(reporter_of_format(format, registry)), path});
            format_used = true;
        } else {
            steps.push_back(report_to(path, registry, plain_output));
        }
    }
    if (!format_used) {
        steps.push_back({default_step(reporter_of_format(format, registry)), "-"});
    }
    return steps;
}

void show(const Reports& asked, const std::vector<ReportStep>& steps, Json& settings) {
    Json names = Json::list();
    for (const ReportStep& report : steps) {
        names.push(report.step.plugin->name);
    }
    const Document earlier = parse_json(settings.text());
    settings = Json::object();
    settings.set("view", asked.views)
        .set("tables", asked.tables)
        .set("all", asked.all)
        .set("width", asked.width)
        .set("color", asked.color)
        .set("reporters", names)
        .set("format", asked.format.empty() ? Json() : Json(to_lower(asked.format)));
    // A result may be written again and again, and a key that is there twice would keep its first value.
    const Document shown = parse_json(settings.text());
    std::set<std::string_view> keys;
    for (const Node member : shown.root()) {
        keys.insert(member.key());
    }
    for (const Node member : earlier.root()) {
        if (!keys.contains(member.key())) {
            settings.set(member.key(), member.json());
        }
    }
}

std::size_t threads_for(std::size_t jobs) {
    constexpr std::size_t most = 256;
    return jobs == 0 ? available_processors() : std::min(jobs, most);
}

/// The tables that the run is likely to have, before it has any.
std::set<std::string> declared_tables_of(const std::vector<Job>& jobs, const Plan& stage) {
    std::set<std::string> names{"diagnostics"};
    const auto add = [&](const std::vector<Step>& steps) {
        for (const Step& step : steps) {
            std::ranges::move(declared_tables(step, "makes"), std::inserter(names, names.end()));
        }
    };
    add(stage.after_merge);
    std::set<const Plan*> seen{nullptr};
    for (const Job& job : jobs) {
        if (stage.after_merge.empty() && seen.insert(job.plan.get()).second && job.reader.plugin != nullptr) {
            add({job.reader});
            add(job.plan->analyzers);
            add(job.plan->after_merge);
        }
    }
    return names;
}

} // namespace

Call::Call(const std::vector<std::string>& plugin_path, const Limits& limits, std::string_view command,
           const Request& request)
    : registry(plugin_path), run(registry, threads_for(request.jobs), limits, request.stop), settings(request.settings),
      guard(run), requested(request.reports) {
    run.selection = Selection(request.kernel, request.launches);
    run.settings.set("command", command)
        .set("version", version())
        .set("kernel", request.kernel.empty() ? Json() : Json(request.kernel))
        .set("launch", request.launches);
    show(requested.value_or(Reports()), {}, run.settings);
}

void Call::choose_reports(const Reports& asked) {
    reports = steps_for(asked, registry, plain_output);
    if (reports.empty()) {
        std::ranges::remove_copy_if(pipelines_reports, std::back_inserter(reports), &ReportStep::always);
    }
    if (reports.empty()) {
        reports.push_back({default_step(require_plugin(registry, "text", Kind::reporter, {})), "-"});
    }
    std::ranges::copy_if(pipelines_reports, std::back_inserter(reports), &ReportStep::always);
    show(asked, reports, run.settings);
}

void Call::prepare(const std::vector<Job>& jobs, const JobMaker& maker, const Plan& stage) {
    if (std::ranges::none_of(jobs, [](const Job& job) { return job.failure.has_value(); })) {
        settings.refuse_untaken();
    }
    for (const std::string& path : maker.given()) {
        guard.protect(path);
    }
    std::set<const Plan*> plans{nullptr};
    for (const Job& job : jobs) {
        guard.protect(job.input.path);
        if (!job.assumed && stage.after_merge.empty() && plans.insert(job.plan.get()).second) {
            std::ranges::copy_if(job.plan->reports, std::back_inserter(pipelines_reports), [&](const ReportStep& step) {
                return std::ranges::count(pipelines_reports, step.path, &ReportStep::path) == 0;
            });
        }
    }
    if (requested) {
        choose_reports(*requested);
        const std::vector<std::string>& tables = requested->tables;
        guard.check_reports(reports, tables.empty() ? declared_tables_of(jobs, stage)
                                                    : std::set<std::string>(tables.begin(), tables.end()));
    }
}

} // namespace stallscope::host
