#include "cli/analysis_commands.hpp"

#include "cli/common_flags.hpp"
#include "cli/help.hpp"
#include "cli/messages.hpp"
#include "pipeline/jobs.hpp"
#include "pipeline/recognise.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>

#include <filesystem>
#include <unistd.h>

namespace stallscope::host {
namespace {

constexpr int gate_tripped = 1;

std::vector<Flag> joined(std::vector<Flag> first, const std::vector<Flag>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// One command's run, from its parsed command line to its exit status.
class Invocation {
public:
    Invocation(CommandLine line, Registry& registry, std::string_view command)
        : line_(std::move(line)), run_(registry, jobs_of(line_)) {
        configure_run(run_, line_, command);
    }

    Run& run() { return run_; }

    void choose(std::vector<ReportStep> planned = {}, const Node& plain_output = {}) {
        reports_ = choose_reports(run_, line_, std::move(planned), plain_output);
    }

    /// Also checks that each pipeline flag that was given belongs to `stage` or to an input's pipeline.
    std::vector<Job> jobs_by_content(const Words& inputs, const std::vector<Flag>& stage = {}) {
        std::vector<Flag> taken = stage;
        auto jobs = host::jobs_by_content(
            inputs,
            [&](const Pipeline& pipeline) {
                taken = joined(std::move(taken), flags_of(pipeline));
                return arguments_for(pipeline, line_);
            },
            run_);
        const bool all_known =
            std::none_of(jobs.begin(), jobs.end(), [](auto& job) { return job.failure.has_value(); });
        for (const Occurrence& given : line_.occurrences) {
            const auto takes = [&](const Flag& flag) { return flag.is(given.spelling); };
            if (all_known && !given.flag.common && std::none_of(taken.begin(), taken.end(), takes)) {
                throw InputError(given.spelling, "this flag does not apply to this kind of input");
            }
        }
        return jobs;
    }

    Analysis analyse(const std::vector<Job>& jobs) {
        for (const ReportStep& report : reports_) {
            for (const Job& job : jobs) {
                std::error_code ignored;
                if (std::filesystem::is_regular_file(report.path, ignored) &&
                    std::filesystem::equivalent(report.path, job.input.path, ignored)) {
                    throw InputError(report.path, "this is also an input; choose another name for the output");
                }
            }
        }
        return host::analyse(jobs, run_, !quiet() && ::isatty(STDERR_FILENO) != 0);
    }

    int finish(Analysis analysis) {
        Diagnostics& diagnostics = analysis.dataset.diagnostics;
        print_diagnostics(diagnostics, quiet());
        if (analysis.has_results) {
            check_tables(analysis.dataset);
            report(reports_, analysis.dataset, run_);
            run_.outputs.publish();
            print_diagnostics(diagnostics, quiet());
        }
        for (const std::string& gate : run_.tripped_gates) {
            print_message("gate failed", {}, gate);
        }
        if (run_.status != SS_OK) {
            return run_.status;
        }
        return run_.tripped_gates.empty() ? 0 : gate_tripped;
    }

private:
    bool quiet() const { return line_.has("--quiet"); }

    void check_tables(const Dataset& dataset) const {
        std::vector<std::string> names{"diagnostics"};
        for (const auto& table : dataset.tables()) {
            names.push_back(table->name());
        }
        for (const std::string& name : parse_json(run_.settings.text())["tables"].strings()) {
            if (std::find(names.begin(), names.end(), name) == names.end()) {
                throw InputError("--tables", "there is no table \"" + name + "\"" + suggestion(name, names));
            }
        }
    }

    CommandLine line_;
    Run run_;
    std::vector<ReportStep> reports_;
};

/// For commands that pick pipelines by their inputs, and so accept the flags of any.
CommandLine split_with_any_flags(const Words& words, std::vector<Flag> flags, const Registry& registry) {
    CommandLine line = split_command_line(words, flags);
    if (!line.unknown.empty()) {
        for (const auto& [name, path] : registry.pipelines()) {
            flags = joined(std::move(flags), flags_of(Pipeline(path)));
        }
        line = split_command_line(words, flags);
        line.refuse_unknown(flags);
    }
    return line;
}

/// Whether a reader that the job does not list knows its input best.
bool belongs_elsewhere(const Job& job, Registry& registry) {
    try {
        const std::vector<const PluginInfo*> readers = registry.all(Kind::reader);
        const PluginInfo* best = readers[recognise(job.input, readers)];
        return std::none_of(job.readers.begin(), job.readers.end(), [&](auto& step) { return step.plugin == best; });
    } catch (const InputError&) {
        return false;
    }
}

int run_pipeline(const Words& words, Registry& registry, const Pipeline& pipeline, Mode mode) {
    const std::vector<Flag> flags = joined(flags_of(pipeline), common_flags());
    CommandLine line = split_command_line(words, flags);
    const auto inputs_start =
        line.positionals.begin() + std::min<long>(mode == Mode::run ? 2 : 1, std::ssize(line.positionals));
    const Words command(line.positionals.begin(), inputs_start);
    if (line.has("--help")) {
        print(pipeline_help(join(command, " "), pipeline));
        return 0;
    }
    line.refuse_unknown(flags);
    pass_on_hidden_flags(line);
    Arguments arguments = arguments_for(pipeline, line);
    const Words inputs = assign_positionals(pipeline, {inputs_start, line.positionals.end()}, arguments);

    Invocation invocation(line, registry, command.empty() ? "" : command.front());
    Plan plan = make_plan(pipeline, arguments, mode, invocation.run());
    invocation.choose(plan.reports, pipeline["plain_output"]);
    const std::vector<Job> jobs = jobs_of_plan(std::move(plan), inputs, invocation.run().copies);
    Analysis analysis = invocation.analyse(jobs);
    if (!analysis.has_results && belongs_elsewhere(jobs.front(), registry)) {
        analysis.dataset.diagnostics.add({Severity::warning,
                                          jobs.front().input.name,
                                          {},
                                          "this is input of another kind; give it to stallscope analyze"});
    }
    return invocation.finish(std::move(analysis));
}

} // namespace

int analyze_command(const Words& words, Registry& registry) {
    const CommandLine line = split_with_any_flags(words, common_flags(), registry);
    if (line.positionals.size() < 2) {
        throw InputError("no input was given: stallscope analyze INPUT... [-o PATH]...");
    }
    Invocation invocation(line, registry, "analyze");
    invocation.choose();
    return invocation.finish(
        invocation.analyse(invocation.jobs_by_content({line.positionals.begin() + 1, line.positionals.end()})));
}

int diff_command(const Words& words, Registry& registry) {
    const Pipeline stage = stage_pipeline(registry, "diff");
    const CommandLine line = split_with_any_flags(words, joined(common_flags(), flags_of(stage)), registry);
    if (line.positionals.size() != 3) {
        throw InputError("diff takes two inputs: stallscope diff BASE NEW [--fail-on GATE]...");
    }
    Invocation invocation(line, registry, "diff");
    CommandLine own = line;
    std::erase_if(own.occurrences, [](const Occurrence& given) { return given.flag.is("--set"); });
    const Plan plan = make_plan(stage, arguments_for(stage, own), Mode::subcommand, invocation.run());
    invocation.choose();

    Analysis both{{}, true};
    const std::vector<Job> jobs =
        invocation.jobs_by_content({line.positionals[1], line.positionals[2]}, flags_of(stage));
    std::set<std::string> kinds;
    for (Job job : jobs) {
        const std::string prefix = job.input.index == 0 ? "base/" : "new/";
        job.input.index = 0;
        job.input.count = 1;
        Analysis side = invocation.analyse({job});
        if (const std::vector<std::string>& kind = side.dataset.description.kinds; kind.size() == 1) {
            kinds.insert(kind.front());
        }
        both.has_results &= side.has_results;
        both.dataset.adopt(side.dataset, prefix);
        both.dataset.diagnostics.add_all(side.dataset.diagnostics);
    }
    if (kinds.size() > 1) {
        throw InputError("diff compares two inputs of one kind, not " + join(kinds, " with "));
    }
    if (both.has_results) {
        const std::size_t sides = both.dataset.tables().size();
        run_steps(plan.after_merge, both.dataset, invocation.run());
        for (std::size_t dropped = 0; dropped < sides; ++dropped) {
            both.dataset.drop(std::string(both.dataset.tables().front()->name()));
        }
        both.dataset.description.main_table = plan.main_table;
    }
    return invocation.finish(std::move(both));
}

int run_command(const Words& words, Registry& registry) {
    const CommandLine line = split_command_line(words, common_flags());
    if (line.positionals.size() < 2) {
        throw InputError("no pipeline was given: stallscope run PIPELINE.yaml [INPUT]...");
    }
    return run_pipeline(words, registry, Pipeline(line.positionals[1]), Mode::run);
}

int pipeline_command(const Words& words, Registry& registry, const std::string& path) {
    return run_pipeline(words, registry, Pipeline(path), Mode::subcommand);
}

int check_command(const Words& words, Registry& registry) {
    const CommandLine line = split_command_line(words, common_flags());
    line.refuse_unknown(common_flags());
    if (line.positionals.size() < 2) {
        throw InputError("no pipeline was given: stallscope check PIPELINE.yaml");
    }
    Invocation invocation(line, registry, "check");
    for (const std::string& path : std::span(line.positionals).subspan(1)) {
        const Pipeline pipeline(path);
        make_plan(pipeline, arguments_for(pipeline, line), Mode::check, invocation.run());
        if (!line.has("--quiet")) {
            print(printable(path) + ": ok\n");
        }
    }
    return 0;
}

} // namespace stallscope::host
