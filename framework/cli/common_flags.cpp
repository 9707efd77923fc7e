#include "cli/common_flags.hpp"

#include "pipeline/plan.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

#include <sys/ioctl.h>
#include <unistd.h>

namespace stallscope::host {
namespace {

/// The values of a flag that takes lists such as `a,b`.
std::vector<std::string> listed(const CommandLine& line, std::string_view flag) {
    std::vector<std::string> items;
    for (const std::string& value : line.values(flag)) {
        for (const std::string_view item : split(value, ',')) {
            items.emplace_back(trim(item));
        }
    }
    return items;
}

std::int64_t number_from(std::int64_t least, const std::string& flag, const std::string& text) {
    const auto number = parse_integer(text);
    if (!number || *number < least) {
        throw InputError(flag, fmt::format("expected a whole number from {}, not \"{}\"", least, text));
    }
    return *number;
}

Label assignment(const std::string& flag, const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw InputError(flag, "expected NAME=VALUE, not \"" + text + "\"");
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::int64_t terminal_width() {
    constexpr std::int64_t when_redirected = 100;
    winsize size{};
    const bool known = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
    return std::clamp<std::int64_t>(
        parse_integer(environment("COLUMNS")).value_or(known ? size.ws_col : when_redirected), 40, 1000);
}

bool terminal_has_color() {
    return ::isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

} // namespace

std::vector<Flag> common_flags() {
    return {
        {{"-o", "--output"},
         "PATH",
         "write a report; the name picks its kind: .html .json .md .txt .csv .dot .svg .png, or / for a CSV per table. "
         "Repeatable"},
        {{"--format"}, "NAME", "send that kind of report to standard output, such as json, csv or md"},
        {{"--kernel"}, "REGEX", "keep the launches whose kernel matches"},
        {{"--launch"}, "N", "keep this launch of each input, counted from 0. Repeatable"},
        {{"--view"}, "NAME", "show or draw this view. Repeatable"},
        {{"--all"}, "", "show every view and kernel, not just the answer"},
        {{"--tables"}, "A,B", "write only these tables to JSON or CSV"},
        {{"--set"}, "NAME=VALUE", "give a pipeline's param a value"},
        {{"--label"}, "NAME=VALUE", "add a column with this value to the tables, such as commit=abc123. Repeatable"},
        {{"-j", "--jobs"}, "N", "threads to use [default: one for each processor]"},
        {{"--plugin-path"}, "DIR", "look there too for plugins, pipelines and configuration. Repeatable"},
        {{"--limit"}, "NAME=N", "change a limit on input; `stallscope limits` lists them"},
        {{"-q", "--quiet"}, "", "print only errors to standard error"},
        {{"-h", "--help"}, "", "show this help"},
        {{"--version"}, "", "show the version"},
    };
}

std::vector<Flag> comparison_flags(const Registry& registry, std::string_view command) {
    std::vector<Flag> flags = flags_of(stage_pipeline(registry, command));
    flags.push_back({{"--pipeline"}, "FILE", "analyse each input with this pipeline, not the one that fits it"});
    return flags;
}

void pass_on_hidden_flags(CommandLine& line) {
    for (Occurrence& occurrence : line.occurrences) {
        if (occurrence.flag.numeric && !parse_number(occurrence.values.front())) {
            for (const Flag& common : common_flags()) {
                if (occurrence.flag.is(common.spellings.back())) {
                    occurrence.flag = common;
                }
            }
        }
    }
}

Limits limits_of(const CommandLine& line) {
    Limits limits;
    for (const std::string& assignment : line.values("--limit")) {
        limits.set(assignment);
    }
    return limits;
}

Request request_of(const CommandLine& line) {
    Request request{.kernel = join(line.values("--kernel"), "|")};
    for (const auto& [flag, spelling, values] : line.occurrences) {
        if (!flag.common) {
            request.settings.push_back({spelling, values, spelling});
        }
    }
    for (const std::string& text : line.values("--set")) {
        const auto [name, value] = assignment("--set", text);
        request.settings.push_back({name, {value}, "--set " + name});
    }
    for (const std::string& text : line.values("--label")) {
        request.labels.push_back(assignment("--label", text));
    }
    for (const std::string& text : listed(line, "--launch")) {
        request.launches.push_back(number_from(0, "--launch", text));
    }
    if (line.has("--jobs")) {
        request.jobs = static_cast<std::size_t>(number_from(1, "--jobs", line.values("--jobs").back()));
    }
    request.reports = {.paths = line.values("--output"),
                       .format = line.has("--format") ? line.values("--format").back() : "",
                       .views = listed(line, "--view"),
                       .tables = listed(line, "--tables"),
                       .all = line.has("--all"),
                       .width = terminal_width(),
                       .color = terminal_has_color()};
    return request;
}

} // namespace stallscope::host
