#include "cli/analysis_commands.hpp"

#include "cli/common_flags.hpp"
#include "cli/help.hpp"
#include "cli/messages.hpp"
#include "cli/progress_bar.hpp"
#include "engine/engine.hpp"

#include <stallscope/display.hpp>

#include <unistd.h>

namespace stallscope::host {
namespace {

using Method = Result (Engine::*)(const Request&) const;

std::vector<Flag> joined(std::vector<Flag> first, const std::vector<Flag>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Engine engine_of(const CommandLine& line) { return Engine(line.values("--plugin-path"), limits_of(line)); }

/// Calls the engine on the words after the first `skipped`, writes its reports, and returns the exit status.
int carry_out(Method method, const CommandLine& line, std::size_t skipped, const std::string& pipeline = {}) {
    const bool quiet = line.has("--quiet");
    Request request = request_of(line);
    request.pipeline = pipeline;
    request.inputs.assign(line.positionals.begin() + static_cast<long>(skipped), line.positionals.end());
    Result result = [&] {
        ProgressBar bar;
        if (!quiet && ::isatty(STDERR_FILENO) != 0) {
            request.on_progress = [&](double share_done) { bar.update(share_done); };
        }
        return (engine_of(line).*method)(request);
    }();
    print_diagnostics(result.diagnostics(), quiet);
    if (result.has_results()) {
        print_diagnostics(result.write(), quiet);
    }
    for (const std::string& gate : result.tripped_gates()) {
        print_message("gate failed", {}, gate);
    }
    return result.status();
}

/// For commands that pick pipelines by their inputs, and so accept the flags of any.
CommandLine split_with_any_flags(const Words& words, std::vector<Flag> flags, const Registry& registry) {
    CommandLine line = split_command_line(words, flags);
    if (!line.unknown.empty()) {
        for (const auto& [name, path] : registry.pipelines()) {
            flags = joined(std::move(flags), flags_of(Pipeline(name, registry)));
        }
        line = split_command_line(words, flags);
        line.refuse_unknown(flags);
    }
    pass_on_hidden_flags(line);
    return line;
}

/// `command_words` of the positional words name the pipeline.
int run_pipeline(const Words& words, Registry& registry, const std::string& reference, std::size_t command_words) {
    const Pipeline pipeline(reference, registry);
    const std::vector<Flag> flags = joined(flags_of(pipeline), common_flags());
    CommandLine line = split_command_line(words, flags);
    command_words = std::min(command_words, line.positionals.size());
    if (line.has("--help")) {
        print(pipeline_help(join(std::span(line.positionals).first(command_words), " "), pipeline));
        return 0;
    }
    line.refuse_unknown(flags);
    pass_on_hidden_flags(line);
    return carry_out(&Engine::run, line, command_words, reference);
}

int compare(Method method, std::string_view command, const Words& words, Registry& registry) {
    std::vector<Flag> flags = joined(common_flags(), comparison_flags(registry, command));
    const CommandLine first = split_command_line(words, flags);
    const std::string operand = first.positionals.size() > 1 ? first.positionals[1] : "";
    const bool leads = operand.ends_with(".yaml") || operand.ends_with(".yml");
    std::string pipeline = leads ? operand : "";
    if (first.has("--pipeline")) {
        pipeline = first.values("--pipeline").back();
    }
    if (!pipeline.empty()) {
        flags = joined(std::move(flags), flags_of(Pipeline(pipeline, registry)));
    }
    return carry_out(method, split_with_any_flags(words, flags, registry), leads ? 2 : 1, pipeline);
}

} // namespace

int analyze_command(const Words& words, Registry& registry) {
    const CommandLine line = split_with_any_flags(words, common_flags(), registry);
    if (line.positionals.size() < 2) {
        throw InputError("no input was given: stallscope analyze INPUT... [-o PATH]...");
    }
    return carry_out(&Engine::analyze, line, 1);
}

int diff_command(const Words& words, Registry& registry) { return compare(&Engine::diff, "diff", words, registry); }

int trend_command(const Words& words, Registry& registry) { return compare(&Engine::trend, "trend", words, registry); }

int run_command(const Words& words, Registry& registry) {
    const CommandLine line = split_command_line(words, common_flags());
    if (line.positionals.size() < 2) {
        throw InputError("no pipeline was given: stallscope run PIPELINE.yaml [INPUT]...");
    }
    return run_pipeline(words, registry, line.positionals[1], 2);
}

int pipeline_command(const Words& words, Registry& registry, const std::string& name) {
    return run_pipeline(words, registry, name, 1);
}

int check_command(const Words& words, Registry& /*registry*/) {
    const CommandLine line = split_command_line(words, common_flags());
    line.refuse_unknown(common_flags());
    if (line.positionals.size() < 2) {
        throw InputError("no pipeline or rule file was given: stallscope check FILE.yaml");
    }
    Request request = request_of(line);
    for (const std::string& path : std::span(line.positionals).subspan(1)) {
        request.pipeline = path;
        const std::vector<Diagnostic> remarks = engine_of(line).check(request);
        if (!line.has("--quiet")) {
            for (const Diagnostic& remark : remarks) {
                print_message(name_of(remark.severity), remark.place, remark.message);
            }
            print(printable(path) + (remarks.empty() ? ": ok\n" : ": ok, but see above\n"));
        }
    }
    return 0;
}

} // namespace stallscope::host
