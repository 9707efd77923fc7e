// Where the time goes: on each GPU, in each step, and between the ranks.
#include "analyses.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <numeric>
#include <set>

namespace stallscope::trace {
namespace {

struct Split {
    Split(const Lane& lane, double start, double end)
        : busy(lane.busy.within(start, end)), idle(end - start - busy), compute(lane.compute.within(start, end)),
          communication(lane.compute_or_communication.within(start, end) - compute),
          copies(busy - compute - communication) {}

    double busy, idle, compute, communication, copies;
};

std::ptrdiff_t count_kernels(const Timeline& timeline, const std::vector<Id>& work) {
    return std::count_if(work.begin(), work.end(), [&](Id id) { return is_launch(timeline[id].kind); });
}

Json split_titles() {
    return Json::object()
        .set("process_rank", "rank")
        .set("span_ns", "span")
        .set("duration_ns", "time")
        .set("step_ns", "step")
        .set("compute_ns", "compute")
        .set("exposed_comm_ns", "exposed comm.")
        .set("exposed_copy_ns", "exposed copies")
        .set("idle_ns", "idle")
        .set("host_ns", "on the host")
        .set("wait_ns", "waiting")
        .set("transfer_ns", "transfer")
        .set("clock_offset_ns", "clock offset")
        .set("last", "came last")
        .set("start_ns", "start");
}

Json split_columns() { return Json::list({"compute_ns", "exposed_comm_ns", "exposed_copy_ns", "idle_ns"}); }

/// One row for the terminal, however many steps and GPUs there are.
void write_overview(Context& context, const Timeline& timeline) {
    const auto share = [&](double Split::* part) {
        return timeline.per_step([&](const Lane& lane, double start, double end) {
            return Split(lane, start, end).*part;
        }) / timeline.step_time();
    };
    std::set<std::int64_t> steady;
    std::set<std::int64_t> unsteady;
    for (const Lane& lane : timeline.lanes) {
        for (std::size_t at = 0; at < lane.steps.size(); ++at) {
            (lane.steps[at].steady ? steady : unsteady).insert(static_cast<std::int64_t>(at));
        }
    }
    std::string measured = steady.empty() ? "the GPU's span" : fmt::format("mean of {} steps", steady.size());
    measured = steady.size() == 1 ? "one step" : measured;
    measured += unsteady.empty() ? "" : fmt::format(", {} set apart", unsteady.size());
    const auto share_field = [](const char* name) { return Field{name, Type::real, "share", "derived"}; };
    Rows rows("overview", {text_field("input"),
                           text_field("measured"),
                           {"gpus", Type::int32},
                           time_field("duration_ns"),
                           share_field("compute"),
                           share_field("exposed_comm"),
                           share_field("exposed_copy"),
                           share_field("idle")});
    rows.add(absent, measured, timeline.lanes.size(), timeline.step_time(), share(&Split::compute),
             share(&Split::communication), share(&Split::copies), share(&Split::idle));
    context.append(rows);
}

/// The shortest span that covers half of a time, else the one that covers most of it.
Id host_activity(const Timeline& timeline, std::int32_t rank, double start, double end) {
    const std::vector<Id>& steps = timeline.ranks[static_cast<std::size_t>(rank)].steps;
    const std::set<Id> is_step(steps.begin(), steps.end());
    Id best = none;
    std::pair<double, double> most{0, 0};
    for (const Id id : timeline.host) {
        const Span& span = timeline[id];
        const std::pair fit(std::min(std::min(end, span.end) - std::max(start, span.start), (end - start) / 2),
                            -span.duration());
        if (span.rank == rank && fit > most && !is_step.contains(id) &&
            (span.kind != Kind::frame || span.frame == id)) {
            best = id;
            most = fit;
        }
    }
    return best;
}

void describe_delay(const Timeline& timeline, const Lane& lane, double start, double end, Straggler& straggler) {
    const Split split(lane, start, end);
    const std::string length = format_value(end - start, "ns");
    if (2 * split.busy > end - start) {
        straggler.doing =
            fmt::format("its GPU was still {} for {} of {}", split.compute >= split.copies ? "computing" : "copying",
                        format_value(split.busy, "ns"), length);
        const auto next = std::partition_point(lane.work.begin(), lane.work.end(),
                                               [&](Id id) { return timeline[id].start < (start + end) / 2; });
        straggler.site = next == lane.work.begin() ? "" : timeline.site(next[-1]);
        return;
    }
    straggler.doing = fmt::format("its GPU idled for {} of {}", format_value(split.idle, "ns"), length);
    if (!lane.steps.empty() && lane.steps.front().start > (start + end) / 2) {
        straggler.doing += ", mostly because its host had not begun the step";
    }
    if (const Id id = host_activity(timeline, lane.rank, start, end); id != none) {
        straggler.site = timeline.name(id);
    }
}

struct Meetings {
    double waiting = 0;
    double transfer = 0;
    double delay_caused = 0;
    std::size_t last = 0;
    std::pair<double, double> worst{0, 0}; ///< from the median rank's arrival to its own
};

/// A rank waits in a collective until the last one comes. The rest of its stay is transfer.
std::vector<Meetings> meet(const Timeline& timeline) {
    std::unordered_map<Id, std::size_t> lane_of;
    for (std::size_t lane = 0; lane < timeline.lanes.size(); ++lane) {
        for (const Id id : timeline.lanes[lane].work) {
            if (timeline[id].kind == Kind::collective) {
                lane_of[id] = lane;
            }
        }
    }
    std::vector<Meetings> lanes(timeline.lanes.size());
    for (std::vector<Id> kernels : timeline.collectives) {
        std::sort(kernels.begin(), kernels.end(),
                  [&](Id a, Id b) { return std::pair(timeline[a].start, a) < std::pair(timeline[b].start, b); });
        const double latest = timeline[kernels.back()].start;
        if (!timeline.lanes[lane_of[kernels.back()]].is_measured(latest)) {
            continue;
        }
        for (const Id id : kernels) {
            const double waiting = std::min(latest, timeline[id].end) - timeline[id].start;
            lanes[lane_of[id]].waiting += waiting;
            lanes[lane_of[id]].transfer += timeline[id].duration() - waiting;
        }
        Meetings& late = lanes[lane_of[kernels.back()]];
        const double usual = timeline[kernels[(kernels.size() - 1) / 2]].start;
        ++late.last;
        late.delay_caused += latest - usual;
        late.worst = latest - usual > late.worst.second - late.worst.first ? std::pair(usual, latest) : late.worst;
    }
    return lanes;
}

} // namespace

void write_activity(Context& context, const Timeline& timeline) {
    Rows rows("activity", {text_field("input"),
                           id_field("process_rank"),
                           id_field("gpu"),
                           {"kernels", Type::int64},
                           time_field("span_ns"),
                           time_field("busy_ns"),
                           time_field("idle_ns"),
                           time_field("compute_ns"),
                           time_field("exposed_comm_ns"),
                           time_field("exposed_copy_ns")});
    for (const Lane& lane : timeline.lanes) {
        const Split split(lane, lane.start, lane.end);
        rows.add(absent, timeline.rank_of(lane).number, lane.gpu, count_kernels(timeline, lane.work),
                 lane.end - lane.start, split.busy, split.idle, split.compute, split.communication, split.copies);
    }
    context.append(rows);
    if (!timeline.lanes.empty()) {
        write_overview(context, timeline);
        context.show(View("table", "activity", "activity", "Each GPU over the whole trace")
                         .per_input()
                         .set("section", "Timeline")
                         .set("order", 24)
                         .list("columns", {"process_rank", "gpu", "kernels", "span_ns", "compute_ns", "exposed_comm_ns",
                                           "exposed_copy_ns", "idle_ns"})
                         .set("titles", split_titles()));
    }
}

void write_steps(Context& context, const Timeline& timeline) {
    Rows rows("steps", {text_field("input"),
                        id_field("process_rank"),
                        id_field("gpu"),
                        id_field("step"),
                        text_field("name"),
                        text_field("lane"),
                        {"steady", Type::int8},
                        time_field("start_ns"),
                        time_field("duration_ns"),
                        time_field("host_ns"),
                        {"kernels", Type::int64},
                        time_field("compute_ns"),
                        time_field("exposed_comm_ns"),
                        time_field("exposed_copy_ns"),
                        time_field("idle_ns")});
    for (const Lane& lane : timeline.lanes) {
        const std::int64_t rank = timeline.rank_of(lane).number;
        for (const Step& step : lane.counts ? std::span(lane.steps) : std::span<const Step>()) {
            const Split split(lane, step.start, step.end);
            rows.add(absent, rank, lane.gpu, step.number,
                     fmt::format("step {}{}", step.number, step.steady ? "" : " (set apart)"),
                     fmt::format("rank {} GPU {}", rank, lane.gpu), step.steady, step.start, step.end - step.start,
                     timeline[step.range].duration(), count_kernels(timeline, step.work), split.compute,
                     split.communication, split.copies, split.idle);
        }
    }
    context.append(rows);
    context.show(View("stacked", "step-chart", "steps", "Each step")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 21)
                     .set("x", "name")
                     .set("values", split_columns())
                     .set("split", "lane")
                     .set("titles", split_titles()));
    context.show(View("table", "steps", "steps", "Steps")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 23)
                     .list("columns", {"name", "process_rank", "gpu", "duration_ns", "host_ns", "compute_ns",
                                       "exposed_comm_ns", "exposed_copy_ns", "idle_ns"})
                     .set("titles", split_titles()));
}

Straggler write_ranks(Context& context, const Timeline& timeline) {
    Straggler straggler;
    if (timeline.lanes.size() < 2) {
        return straggler;
    }
    const std::vector<Meetings> meetings = meet(timeline);
    Rows rows("ranks", {text_field("input"),
                        id_field("process_rank"),
                        id_field("gpu"),
                        text_field("lane"),
                        time_field("step_ns"),
                        time_field("compute_ns"),
                        time_field("exposed_comm_ns"),
                        time_field("exposed_copy_ns"),
                        time_field("idle_ns"),
                        time_field("wait_ns"),
                        time_field("transfer_ns"),
                        {"last", Type::int64},
                        time_field("clock_offset_ns")});
    std::size_t latest = 0;
    for (std::size_t at = 0; at < meetings.size(); ++at) {
        const Lane& lane = timeline.lanes[at];
        std::vector<Split> splits;
        for (const Step& step : lane.steps) {
            if (step.steady) {
                splits.emplace_back(lane, step.start, step.end);
            }
        }
        if (splits.empty()) {
            splits.emplace_back(lane, lane.start, lane.end);
        }
        const auto count = static_cast<double>(splits.size());
        const auto mean = [&](double Split::* part) {
            return std::accumulate(splits.begin(), splits.end(), 0.0,
                                   [&](double sum, const Split& one) { return sum + one.*part; }) /
                   count;
        };
        const double known = timeline.collectives.empty() ? absent_number : 1;
        const Rank& rank = timeline.rank_of(lane);
        rows.add(absent, rank.number, lane.gpu, fmt::format("rank {} GPU {}", rank.number, lane.gpu),
                 mean(&Split::busy) + mean(&Split::idle), mean(&Split::compute), mean(&Split::communication),
                 mean(&Split::copies), mean(&Split::idle), known * meetings[at].waiting / count,
                 known * meetings[at].transfer / count, known * static_cast<double>(meetings[at].last),
                 known * rank.clock_offset);
        straggler.waiting += meetings[at].waiting;
        straggler.transfer += meetings[at].transfer;
        latest = meetings[at].delay_caused > meetings[latest].delay_caused ? at : latest;
    }
    context.append(rows);
    context.show(View("stacked", "rank-chart", "ranks", "The ranks side by side")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 22)
                     .set("x", "lane")
                     .set("values", split_columns())
                     .set("titles", split_titles()));
    context.show(View("table", "ranks", "ranks", "Each rank's steady step, and its time in collectives")
                     .per_input()
                     .set("section", "Timeline")
                     .set("order", 22)
                     .list("columns", {"process_rank", "gpu", "step_ns", "compute_ns", "idle_ns", "wait_ns",
                                       "transfer_ns", "last", "clock_offset_ns"})
                     .set("titles", split_titles()));
    if (meetings[latest].delay_caused > 0) {
        straggler.rank = timeline.lanes[latest].rank;
        straggler.last = meetings[latest].last;
        describe_delay(timeline, timeline.lanes[latest], meetings[latest].worst.first, meetings[latest].worst.second,
                       straggler);
    }
    return straggler;
}

void show_overview(Context& context) {
    const std::size_t rows = context.table("overview").rows();
    if (rows == 0) {
        return;
    }
    Json columns = Json::list({"measured", "gpus", "duration_ns", "compute", "exposed_comm", "exposed_copy", "idle"});
    context.show(View("table", "overview", "overview", "Where the time goes")
                     .headline()
                     .set("order", 2)
                     .set("limit", 8)
                     .set("columns", rows > 1 ? columns.push("input") : columns)
                     .set("titles", split_titles()
                                        .set("gpus", "GPUs")
                                        .set("exposed_comm", "exposed comm.")
                                        .set("exposed_copy", "exposed copies")));
}

} // namespace stallscope::trace
