// For each kernel that matters, the command that profiles a typical launch of it.
#include "analyses.hpp"

#include <stallscope/display.hpp>
#include <stallscope/internal/kernel_names.hpp>

#include <fmt/core.h>

namespace stallscope::trace {
namespace {

constexpr std::size_t most_commands = 10;
constexpr double least_share = 0.02;

bool is_plain(char c) { return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z'); }

std::string shell_word(const std::string& text) {
    return std::all_of(text.begin(), text.end(), is_plain) && !text.empty()
               ? text
               : "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string literal_pattern(std::string_view text) {
    std::string pattern;
    for (const char c : text) {
        pattern.append(is_plain(c) ? "" : "\\") += c;
    }
    return pattern;
}

struct Kernel {
    double total = 0;
    std::vector<std::pair<Id, const Lane*>> launches;
};

/// The launch in the middle of the kernel's time, in a steady step of the first GPU that runs it.
std::pair<Id, const Lane*> typical_launch(const Timeline& timeline, Kernel kernel) {
    const Lane* const lane = kernel.launches.front().second;
    std::erase_if(kernel.launches, [&](const auto& launch) { return launch.second != lane; });
    std::stable_sort(kernel.launches.begin(), kernel.launches.end(),
                     [&](auto& a, auto& b) { return timeline[a.first].duration() < timeline[b.first].duration(); });
    double excess = 0;
    for (const auto& launch : kernel.launches) {
        excess += timeline[launch.first].duration();
    }
    for (const auto& launch : kernel.launches) {
        if (excess -= 2 * timeline[launch.first].duration(); excess <= 0) {
            return launch;
        }
    }
    return kernel.launches.back();
}

/// How many launches that the profiler takes for the same kernel come before this one since the process began.
/// PyTorch records from a later step, so there the steps before it are taken to be like its own.
template <class Same>
std::int64_t launches_before(const Timeline& timeline, const Lane& lane, Id launch, const Same& same) {
    const auto count = [&](auto first, auto last) { return std::count_if(first, last, same); };
    for (const Step& step : lane.steps) {
        const auto own = std::find(step.work.begin(), step.work.end(), launch);
        if (own != step.work.end() && timeline.name(step.range).starts_with("ProfilerStep#")) {
            return (step.number * count(step.work.begin(), step.work.end())) + count(step.work.begin(), own);
        }
    }
    return count(lane.work.begin(), std::find(lane.work.begin(), lane.work.end(), launch));
}

} // namespace

void write_commands(Context& context, const Timeline& timeline) {
    const bool is_rocm = parse_json(context.table("spans").meta())["platform"].text() == "rocm";
    const auto code = [&](Id id) { return timeline.names.code(timeline.row(id)); };
    std::map<std::int32_t, Kernel> by_name;
    std::unordered_map<std::int32_t, std::string> bare;
    for (const Lane& lane : timeline.lanes) {
        for (const Id id : lane.work) {
            if (timeline[id].kind == Kind::kernel && !bare.contains(code(id))) {
                bare[code(id)] = bare_name(timeline.name(id));
            }
            if (timeline[id].kind == Kind::kernel && lane.is_measured(timeline[id].start)) {
                Kernel& kernel = by_name[code(id)];
                kernel.total += timeline[id].duration();
                kernel.launches.emplace_back(id, &lane);
            }
        }
    }
    std::vector<const Kernel*> ranked;
    ranked.reserve(by_name.size());
    for (const auto& [name, kernel] : by_name) {
        ranked.push_back(&kernel);
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](auto* a, auto* b) { return a->total > b->total; });
    Rows rows("commands", {text_field("input"),
                           {"rank", Type::int32},
                           text_field("kernel"),
                           {"share", Type::real, "share", "derived"},
                           time_field("duration_ns"),
                           text_field("grid"),
                           text_field("block"),
                           text_field("command"),
                           text_field("advice")});
    for (const Kernel* kernel : ranked) {
        const double share = kernel->total / timeline.measured_steps / timeline.step_time();
        if (rows.size() == most_commands || (rows.size() != 0 && share < least_share)) {
            break;
        }
        const auto [launch, lane] = typical_launch(timeline, *kernel);
        const std::string& name = bare[code(launch)];
        // ncu counts all instances of a template together, and rocprof-compute each by itself.
        const std::int64_t before = launches_before(timeline, *lane, launch, [&, own = code(launch)](Id id) {
            return timeline[id].kind == Kind::kernel && (is_rocm ? code(id) == own : bare[code(id)] == name);
        });
        const std::string command =
            is_rocm ? fmt::format("rocprof-compute profile -n kernel{} -k {} -d {} -- APP", rows.size() + 1,
                                  shell_word(literal_pattern(name)), before)
                    : fmt::format(
                          "ncu --set full --import-source yes -k {} --launch-skip {} --launch-count 1 -o kernel{} APP",
                          shell_word(name), before, rows.size() + 1);
        const auto [grid, block] = grid_and_block(timeline.detail(launch));
        rows.add(absent, rows.size() + 1, timeline.name(launch), share, timeline[launch].duration(), unless_empty(grid),
                 unless_empty(block), command,
                 fmt::format("{}  # profiles a kernel with {} of the time", command, format_value(share, "share")));
    }
    context.append(rows);
    context.show(
        View("text", "command", "commands", "Profile the first kernel, then analyse the trace and the profile together")
            .per_input()
            .headline()
            .set("order", 15)
            .set("text", "advice")
            .set("code", true)
            .set("where", Json::object().set("rank", 1)));
    context.show(
        View("text", "commands", "commands", "Commands that profile a typical launch of each kernel that matters")
            .per_input()
            .set("section", "Operators")
            .set("order", 32)
            .set("text", "advice")
            .set("code", true)
            .set("note", "APP is your command. Launches are counted from the start of the process: exactly if the "
                         "trace covers the whole run, else by its steps."));
}

} // namespace stallscope::trace
