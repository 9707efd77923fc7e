#include "cli/help.hpp"

#include "cli/common_flags.hpp"
#include "io/locations.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

constexpr std::string_view purpose = "why a GPU or CPU kernel is slow, on which line, and what fixing it would gain";
constexpr std::string_view exit_statuses =
    "0 done, 1 a --fail-on gate tripped, 2 bad usage or input, 3 a fault in the program or a plugin";

CommandHelp describe(const std::string& name, const Pipeline& pipeline) {
    std::vector<std::string> operands;
    for (const Param& param : pipeline.params()) {
        if (param.positional) {
            std::string operand = param.name;
            std::transform(operand.begin(), operand.end(), operand.begin(),
                           [](unsigned char c) { return std::toupper(c); });
            operands.push_back(operand + (param.is_list() ? "..." : ""));
        }
    }
    return {name, operands.empty() ? "INPUT..." : join(operands, " "), std::string(pipeline.help()), flags_of(pipeline),
            true};
}

std::string flag_list(const std::vector<Flag>& flags) {
    std::vector<std::pair<std::string, std::string>> entries;
    entries.reserve(flags.size());
    for (const Flag& flag : flags) {
        entries.emplace_back(flag.synopsis(), flag.help);
    }
    return definitions(entries);
}

/// Those that the command's own flags do not hide.
std::vector<Flag> common_flags_of(const CommandHelp& command) {
    std::vector<Flag> flags = command.has_common_flags ? common_flags() : std::vector<Flag>();
    for (const Flag& own : command.flags) {
        std::erase_if(flags, [&](const Flag& common) { return own.is(common.spellings.back()); });
    }
    return flags;
}

std::string roff(std::string_view text) {
    return "\\&" + replace_all(replace_all(printable(text), "\\", "\\e"), "-", "\\-");
}

std::string roff_flags(const std::vector<Flag>& flags) {
    std::string page;
    for (const Flag& flag : flags) {
        page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(flag.synopsis()), roff(flag.help));
    }
    return page;
}

std::string shell_quoted(const std::vector<std::string>& words) {
    std::vector<std::string> plain; // `compgen -W` would expand anything else
    std::copy_if(words.begin(), words.end(), std::back_inserter(plain), [](const std::string& word) {
        return std::all_of(word.begin(), word.end(),
                           [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; });
    });
    return "'" + join(plain, " ") + "'";
}

} // namespace

std::string definitions(const std::vector<std::pair<std::string, std::string>>& entries) {
    constexpr std::size_t widest_term = 30;
    constexpr std::size_t page_width = 100;
    std::size_t width = 0;
    for (const auto& [term, meaning] : entries) {
        width = std::max(width, term.size() <= widest_term ? term.size() : 0);
    }
    std::string text;
    for (const auto& [term, meaning] : entries) {
        const std::string indent = "\n" + std::string(width + 4, ' ');
        text += fmt::format("  {:<{}}{}{}\n", printable(term), width, term.size() > width ? indent : "  ",
                            join(wrapped(printable(trim(meaning)), page_width - width - 4), indent));
    }
    return text;
}

std::vector<CommandHelp> all_commands(const Registry& registry) {
    std::vector<CommandHelp> commands{
        {"analyze",
         "INPUT...",
         "Recognise each file or folder (- is standard input) and explain it. Also takes the flags of the command for "
         "that kind of input",
         {},
         true},
        {"diff", "BASE NEW", "Compare two inputs of one kind, or saved results", comparison_flags(registry, "diff"),
         true},
        {"trend", "RUN...", "Find the lasting steps and the slow creep in runs or saved results, oldest first",
         comparison_flags(registry, "trend"), true},
        {"run", "PIPELINE.yaml [INPUT]...", "Run a pipeline file", {}, true},
        {"check", "FILE.yaml...", "Validate pipeline files or rule files without opening any input"},
        {"plugins",
         "[NAME]",
         "List the plugins, or show one's options and tables",
         {{{"--check"}, "LIBRARY", "put a plugin library through the lifecycle checks"}}},
        {"limits", "", "List the limits on input that --limit changes"},
        {"manual", "", "Print the manual page"},
        {"completion", "", "Print the completion script for bash"},
    };
    for (const auto& [name, path] : registry.pipelines()) {
        try {
            commands.push_back(describe(name, Pipeline(name, registry)));
        } catch (const InputError& error) {
            commands.push_back({name, "", fmt::format("(broken: {}: {})", error.place(), error.what())});
        }
    }
    return commands;
}

std::string general_help(const Registry& registry) {
    std::vector<std::pair<std::string, std::string>> entries;
    for (const CommandHelp& command : all_commands(registry)) {
        entries.emplace_back(command.name + " " + command.operands, command.help);
    }
    return fmt::format("stallscope: {}\n\nusage: stallscope COMMAND [FLAG]...\n\ncommands:\n{}\nflags:\n{}\n"
                       "`stallscope COMMAND --help` shows a command's own flags.\nexit status: {}\n",
                       purpose, definitions(entries), flag_list(common_flags()), exit_statuses);
}

std::string command_help(const CommandHelp& command) {
    std::string text = fmt::format("usage: stallscope {} {} [FLAG]...\n\n{}\n", printable(command.name),
                                   command.operands, join(wrapped(printable(trim(command.help)), 100), "\n"));
    if (!command.flags.empty()) {
        text += "\nflags:\n" + flag_list(command.flags);
    }
    return text + (command.has_common_flags ? "\ncommon flags:\n" + flag_list(common_flags_of(command)) : "");
}

std::string pipeline_help(const std::string& command, const Pipeline& pipeline) {
    return command_help(describe(command, pipeline));
}

std::string manual_page(const Registry& registry) {
    std::string page = fmt::format(".TH STALLSCOPE 1 \"\" \"stallscope {}\"\n.SH NAME\nstallscope \\- {}\n"
                                   ".SH SYNOPSIS\n.B stallscope\n.I COMMAND\n[\\fIFLAG\\fR]...\n.SH COMMANDS\n",
                                   version(), purpose);
    for (const CommandHelp& command : all_commands(registry)) {
        page += fmt::format(".SS {}\n{}\n{}", roff(command.name + " " + command.operands), roff(command.help),
                            roff_flags(command.flags));
    }
    return page + fmt::format(".SH COMMON FLAGS\n{}.SH ENVIRONMENT\n"
                              ".TP\n.B STALLSCOPE_PLUGIN_PATH\nMore plugin folders, separated by colons.\n"
                              ".TP\n.BR NO_COLOR \", \" COLUMNS\nTurn off colour; set the width of the report.\n"
                              ".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe manual in share/doc/stallscope.\n",
                              roff_flags(common_flags()), roff(exit_statuses));
}

std::string bash_completion(const Registry& registry) {
    std::vector<std::string> names;
    std::string cases;
    for (const CommandHelp& command : all_commands(registry)) {
        names.push_back(command.name);
        std::vector<std::string> spellings;
        for (const std::vector<Flag>& flags : {command.flags, common_flags_of(command)}) {
            for (const Flag& flag : flags) {
                spellings.insert(spellings.end(), flag.spellings.begin(), flag.spellings.end());
                if (!flag.choices.empty()) {
                    cases += fmt::format("    {}) choices={} ;;\n", shell_quoted({command.name, flag.spellings.back()}),
                                         shell_quoted(flag.choices));
                }
            }
        }
        cases += fmt::format("    {}' '*) flags={} ;;\n", shell_quoted({command.name}), shell_quoted(spellings));
    }
    return fmt::format(R"script(# bash completion for stallscope
_stallscope() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} flags='--help --version' choices=''
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
    ((COMP_CWORD == 1)) && choices={}
    [[ $word == -* ]] && choices=$flags
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _stallscope stallscope
)script",
                       cases, shell_quoted(names));
}

} // namespace stallscope::host
