#include "cli/common_flags.hpp"

#include "io/locations.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

#include <filesystem>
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
        {{"-j", "--jobs"}, "N", "threads to use [default: one for each processor]"},
        {{"--plugin-path"}, "DIR", "look there too for plugins, pipelines and configuration. Repeatable"},
        {{"--limit"}, "NAME=N", "change a limit on input; `stallscope limits` lists them"},
        {{"-q", "--quiet"}, "", "print only errors to standard error"},
        {{"-h", "--help"}, "", "show this help"},
        {{"--version"}, "", "show the version"},
    };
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

std::size_t jobs_of(const CommandLine& line) {
    constexpr std::int64_t most = 256;
    if (!line.has("--jobs")) {
        return available_processors();
    }
    return static_cast<std::size_t>(std::min(number_from(1, "--jobs", line.values("--jobs").back()), most));
}

void configure_run(Run& run, const CommandLine& line, std::string_view command) {
    std::vector<std::int64_t> launches;
    for (const std::string& text : listed(line, "--launch")) {
        launches.push_back(number_from(0, "--launch", text));
    }
    const std::string kernel = join(line.values("--kernel"), "|");
    run.selection = Selection(kernel, launches);
    run.settings.set("command", command)
        .set("version", version())
        .set("kernel", kernel.empty() ? Json() : Json(kernel))
        .set("launch", launches)
        .set("view", listed(line, "--view"))
        .set("tables", listed(line, "--tables"))
        .set("all", line.has("--all"))
        .set("width", terminal_width())
        .set("color", terminal_has_color());
}

std::vector<ReportStep> choose_reports(Run& run, const CommandLine& line, std::vector<ReportStep> planned,
                                       const Node& plain_output) {
    Registry& registry = *run.registry;
    const std::vector<std::string> formats = line.values("--format");
    const std::string format = formats.empty() ? "txt" : to_lower(formats.back());
    std::vector<ReportStep> reports;
    bool format_used = false;
    for (const std::string& path : line.values("--output")) {
        if (path == "-" || (!formats.empty() && registry.reporter_for(path) == nullptr)) {
            reports.push_back({default_step(reporter_of_format(format, registry)), path});
            format_used = true;
        } else {
            reports.push_back(report_to(path, registry, plain_output));
        }
    }
    if (!formats.empty() && !format_used) {
        reports.push_back({default_step(reporter_of_format(format, registry)), "-"});
    }
    if (reports.empty()) {
        reports = std::move(planned);
    }
    if (reports.empty()) {
        reports.push_back({default_step(require_plugin(registry, "text", Kind::reporter, {})), "-"});
    }
    Json names = Json::list();
    for (const ReportStep& report : reports) {
        names.push(report.step.plugin->name);
    }
    run.settings.set("reporters", names).set("format", formats.empty() ? Json() : Json(format));
    return reports;
}

} // namespace stallscope::host
