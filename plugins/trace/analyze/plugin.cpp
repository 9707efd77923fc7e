// The analyzers of application traces; see docs/traces.md.
#include "analyses.hpp"

#include <stallscope/internal/kernel_names.hpp>
#include <stallscope/plugin.hpp>

#include <fmt/core.h>

namespace stallscope::trace {
namespace {

Option step_option() { return {"step", "text", "The start of the name of the range that makes a step"}; }

/// Flaws of the recorder that would pass for the application's.
void warn_of_bad_records(Context& context, const Timeline& timeline) {
    // Calls after the last one with work may just have been queued when the recording ended.
    std::vector<std::pair<double, double>> queued(timeline.ranks.size()); // from that call until the GPU's end
    for (const Lane& lane : timeline.lanes) {
        auto& [from, until] = queued[static_cast<std::size_t>(lane.rank)];
        until = std::max(until, lane.end);
        for (const Id id : lane.work) {
            from = timeline[id].parent == none ? from : std::max(from, timeline[timeline[id].parent].start);
        }
    }
    std::size_t launches = 0;
    std::size_t lost = 0;
    for (const Id id : timeline.host) {
        const Span& span = timeline[id];
        const bool is_outermost =
            span.kind == Kind::call && (span.parent == none || timeline[span.parent].kind != Kind::call);
        if (is_outermost && contains_any(timeline.name(id), {"LaunchKernel", "GraphLaunch"})) {
            ++launches;
            const auto [from, until] = queued[static_cast<std::size_t>(span.rank)];
            lost += span.work == none && (span.start < from || span.start > until) ? 1 : 0;
        }
    }
    if (lost >= 10 && 5 * lost > launches) {
        context.warn({}, fmt::format("{} of {} launch calls have no GPU work. Unless they were captured into a graph "
                                     "or the trace was trimmed, "
                                     "the profiler lost records, and the GPU looks idler than it was",
                                     lost, launches));
    }
    constexpr std::size_t many = 100;
    for (const Lane& lane : timeline.lanes) {
        for (std::size_t at = 0; at + many < lane.work.size(); ++at) {
            const Span& work = timeline[lane.work[at]];
            const auto lies_inside = [&](Id id) {
                return timeline[id].track == work.track && timeline[id].end < work.end &&
                       timeline[id].parent != work.parent;
            };
            const auto later = std::span(lane.work).subspan(at + 1, many);
            if (work.kind == Kind::kernel && std::all_of(later.begin(), later.end(), lies_inside)) {
                context.warn({}, "a launch of " + bare_name(timeline.name(lane.work[at])) +
                                     " outlasts the next 100 of its stream, so its recorded end is probably wrong");
                return;
            }
        }
    }
}

/// Adds `parent`, and puts all ranks on one clock. This ends the timeline's hold on the table.
void update_spans(Context& context, const Timeline& timeline) {
    Rows columns("spans", {id_field("parent")});
    for (const Span& span : timeline.spans) {
        columns.add(span.parent == none ? absent : std::optional(span.parent));
    }
    if (std::any_of(timeline.ranks.begin(), timeline.ranks.end(),
                    [](const Rank& rank) { return rank.clock_offset != 0; })) {
        ColumnBuilder& start = columns.column({"start_ns", Type::int64, "ns", "measured"});
        for (const Span& span : timeline.spans) {
            start.push(span.start);
        }
    }
    context.set_columns(columns);
}

void show_timeline(Context& context) {
    const auto overlay = [](const char* table, const char* label) {
        return Json::object()
            .set("table", table)
            .set("start", "start_ns")
            .set("duration", "duration_ns")
            .set("label", label)
            .set("group", "process_rank");
    };
    context.show(View("timeline", "timeline", "spans", "Timeline")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 20)
                     .set("track", "track")
                     .set("start", "start_ns")
                     .set("duration", "duration_ns")
                     .set("category", "kind")
                     .set("label", "name")
                     .set("group", "process_rank")
                     .set("titles", Json::object().set("process_rank", "rank"))
                     .list("columns", {"detail", "bytes"})
                     .set("gaps", overlay("gaps", "cause").set("detail", "detail"))
                     .set("steps", overlay("steps", "name")));
}

class TimelineAnalyzer : public Analyzer {
public:
    static Spec spec() {
        return {.name = "timeline",
                .help =
                    "Splits an application trace's time by GPU, step and operator, and prices each cause by a replay",
                .options = {step_option()},
                .needs = {"spans"},
                .makes = {"activity", "overview", "steps", "ranks", "gaps", "operators", "ranges", "commands",
                          "replays", "suspects"}};
    }

    void analyze(Context& context) override {
        if (!context.table("spans")) {
            if (context.table("totals")) {
                write_summary_suspects(context);
            }
            return;
        }
        const std::string_view step = context.option("step").text();
        const Timeline timeline(context, 0, context.table("spans").rows(), step);
        if (!step.empty() && !timeline.has_steps()) {
            throw InputError("--step",
                             "no range whose name starts with \"" + std::string(step) + "\" launches GPU work");
        }
        write_activity(context, timeline);
        write_steps(context, timeline);
        write_ranges(context, timeline);
        const Blame blame = write_gaps(context, timeline);
        if (!timeline.lanes.empty()) {
            warn_of_bad_records(context, timeline);
            write_operators(context, timeline);
            write_commands(context, timeline);
            write_suspects(context, timeline, blame, write_ranks(context, timeline));
        }
        show_timeline(context);
        update_spans(context, timeline);
    }
};

class JoinAnalyzer : public Analyzer {
public:
    static Spec spec() {
        return {.name = "trace-join",
                .help = "Matches a trace with kernel profiles, and ranks all fixes by what they save of the step",
                .options = {step_option()},
                .makes = {"fixes"},
                .after_merge = true};
    }

    void analyze(Context& context) override {
        show_overview(context);
        write_fixes(context);
    }
};

} // namespace
} // namespace stallscope::trace

STALLSCOPE_PLUGINS(stallscope::trace::TimelineAnalyzer, stallscope::trace::JoinAnalyzer)
