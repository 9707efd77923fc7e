#include "cli/commands.hpp"

#include "cli/common_flags.hpp"
#include "cli/help.hpp"
#include "cli/messages.hpp"
#include "cli/plugins_command.hpp"
#include "io/locations.hpp"
#include "io/session.hpp"
#include "plugins/services.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <csignal>
#include <filesystem>

namespace stallscope::host {
namespace {

std::string limit_list() {
    std::vector<std::pair<std::string, std::string>> entries;
    for (const Limit& limit : Session::current()->limits().all()) {
        entries.emplace_back(fmt::format("{}={}", limit.name, limit.value), limit.help);
    }
    return definitions(entries);
}

[[noreturn]] void refuse_command(const std::string& command, const Registry& registry) {
    std::error_code ignored;
    if (std::filesystem::exists(command, ignored)) {
        throw InputError("a command must come first; try: stallscope analyze " + command);
    }
    std::vector<std::string> names;
    for (const CommandHelp& known : all_commands(registry)) {
        names.push_back(known.name);
    }
    throw InputError("no command named \"" + command + "\"" + suggestion(command, names));
}

/// The text of a command that only prints, if it is one.
std::optional<std::string> printed_answer(const CommandLine& line, const Registry& registry) {
    const std::string command = line.positionals.empty() ? "" : line.positionals.front();
    if (line.has("--version")) {
        return fmt::format("stallscope {}\n", version());
    }
    const bool runs_file = command == "run" && line.positionals.size() > 1; // whose own flags are wanted
    if (command == "help" || (line.has("--help") && !runs_file)) {
        const std::string topic = command == "help" ? line.positionals.back() : command;
        for (const CommandHelp& known : all_commands(registry)) {
            if (known.name == topic) {
                return command_help(known);
            }
        }
        return general_help(registry);
    }
    if (command == "limits") {
        return limit_list();
    }
    if (command == "manual") {
        return manual_page(registry);
    }
    return command == "completion" ? std::optional(bash_completion(registry)) : std::nullopt;
}

int dispatch(const Words& words) {
    // The command's own flags are not known yet, but these decide where to look for it.
    const CommandLine line = split_command_line(words, common_flags());
    Session session(limits_of(line)); // for reading the pipelines' flags
    const Session::Scope scope(&session);
    Registry registry(line.values("--plugin-path"));
    if (const auto answer = printed_answer(line, registry)) {
        print(*answer);
        return 0;
    }
    if (line.positionals.empty()) {
        line.refuse_unknown(common_flags());
        std::fputs(general_help(registry).c_str(), stderr);
        return SS_BAD_INPUT;
    }
    const std::string& command = line.positionals.front();
    const std::map<std::string, int (*)(const Words&, Registry&)> built_in{
        {"analyze", analyze_command}, {"diff", diff_command},   {"trend", trend_command},
        {"run", run_command},         {"check", check_command}, {"plugins", plugins_command}};
    if (const auto found = built_in.find(command); found != built_in.end()) {
        return found->second(words, registry);
    }
    if (registry.pipelines().contains(command)) {
        return pipeline_command(words, registry, command);
    }
    refuse_command(command, registry);
}

} // namespace

int run_command_line(const std::vector<std::string>& words) {
    // A closed pipe and a file-size limit then come as errors of `write`, which are handled there.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    services();
    int status = 0;
    if (const ss_status failure = detail::guarded([&] { status = dispatch(words); }); failure != SS_OK) {
        print_message("error", last_error().place, last_error().message);
        return failure;
    }
    return status;
}

} // namespace stallscope::host
