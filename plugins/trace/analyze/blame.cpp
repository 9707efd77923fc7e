// Gives each idle gap and each piece of exposed work a cause, and a place in the user's code.
#include "analyses.hpp"

namespace stallscope::trace {
namespace {

/// Shorter gaps count, but are not marked on the timeline.
constexpr double visible_gap = 10 * microsecond;

/// The spans of one role in a rank, to find the one that a gap lies in.
class ByEnd {
public:
    ByEnd(const Timeline& timeline, std::initializer_list<Role> roles)
        : timeline_(&timeline), ids_(timeline.ranks.size()) {
        for (const Id id : timeline.host) {
            if (std::find(roles.begin(), roles.end(), timeline[id].role) != roles.end()) {
                ids_[static_cast<std::size_t>(timeline[id].rank)].push_back(id);
            }
        }
        for (std::vector<Id>& ids : ids_) {
            std::stable_sort(ids.begin(), ids.end(), [&](Id a, Id b) { return timeline[a].end < timeline[b].end; });
        }
    }

    /// Those that end after `start` and by `end`.
    std::span<const Id> ending_in(std::int32_t rank, double start, double end) const {
        const std::vector<Id>& ids = ids_[static_cast<std::size_t>(rank)];
        const auto after = [&](double time) {
            return std::partition_point(ids.begin(), ids.end(), [&](Id id) { return (*timeline_)[id].end <= time; });
        };
        return {after(std::min(start, end)), after(end)};
    }
    Id longest_ending_in(std::int32_t rank, double start, double end, Id otherwise) const {
        const std::span<const Id> ids = ending_in(rank, start, end);
        const auto is_shorter = [&](Id a, Id b) { return (*timeline_)[a].duration() < (*timeline_)[b].duration(); };
        return ids.empty() ? otherwise : *std::max_element(ids.begin(), ids.end(), is_shorter);
    }

private:
    const Timeline* timeline_;
    std::vector<std::vector<Id>> ids_;
};

class Judge {
public:
    explicit Judge(const Timeline& timeline)
        : timeline_(timeline), waits_(timeline, {Role::sync, Role::blocking_copy}), loaders_(timeline, {Role::loader}),
          allocations_(timeline, {Role::allocation}) {}

    void add_lane(const Lane& lane) {
        double busy_until = lane.steps.empty() ? lane.start : std::min(lane.start, lane.steps.front().start);
        Id last = none;
        lead_ = {};
        const auto steady =
            std::find_if(lane.steps.begin(), lane.steps.end(), [](const Step& step) { return step.steady; });
        const double steady_from = steady == lane.steps.end() ? lane.start : steady->start;
        for (const Id id : lane.work) {
            const Span& work = timeline_[id];
            // A gap is cut where the steady steps begin, so that no warm-up counts.
            if (busy_until < steady_from && steady_from < work.start) {
                add_gap(lane, std::exchange(busy_until, steady_from), steady_from, last, id);
            }
            if (work.start > busy_until) {
                add_gap(lane, busy_until, work.start, last, id);
            }
            if (lane.is_measured(work.start)) {
                add_work(lane, id);
            }
            last = work.end >= busy_until ? id : last;
            busy_until = std::max(busy_until, work.end);
        }
        if (lane.is_measured(busy_until) && !lane.steps.empty()) { // the host is not through with the last step
            blame[Cause::host].add(lane.steps.back().end - busy_until, {}, {});
        }
    }

    Blame blame;
    Rows gaps{"gaps",
              {text_field("input"), id_field("process_rank"), id_field("gpu"), time_field("start_ns"),
               time_field("duration_ns"), text_field("cause"), text_field("detail")}};

private:
    struct Part {
        Cause cause;
        double time;
        Id guilty;
    };
    /// How far ahead of the GPU the host would be, had it not waited for it.
    struct Lead {
        double time = 0;
        double counted_until = -HUGE_VAL;
        Id wait = none;
    };

    void count_waits(const Lane& lane, double until) {
        for (const Id id : waits_.ending_in(lane.rank, std::exchange(lead_.counted_until, until), until)) {
            const Span& wait = timeline_[id];
            if (wait.end > lane.start && (wait.work == none || timeline_[wait.work].role != Role::pageable)) {
                lead_.wait = lead_.time <= wait.duration() ? id : lead_.wait;
                lead_.time = lane.is_measured(wait.end) ? lead_.time + wait.duration() : wait.duration();
            }
        }
    }

    /// Nothing if the work was queued in time.
    std::vector<Part> explain(const Lane& lane, double start, double end, Id before, Id after) {
        const Span& next = timeline_[after];
        const Rank& rank = timeline_.rank_of(next);
        const double length = end - start;
        if (next.role == Role::migration || (before != none && timeline_[before].role == Role::migration)) {
            return {{Cause::faults, length, after}};
        }
        if (next.parent == none ? length <= visible_gap : timeline_[next.parent].end + visible_gap <= start) {
            return {};
        }
        count_waits(lane, end);
        const double loading = rank.loading.within(start, end);
        const double allocating = std::min(rank.allocating.within(start, end), length - loading);
        const double waited = std::min(lead_.time, length - loading - allocating);
        lead_.time -= waited;
        return {{Cause::input, loading, loaders_.longest_ending_in(next.rank, start, end, after)},
                {Cause::allocator, allocating, allocations_.longest_ending_in(next.rank, start, end, after)},
                {Cause::sync, waited, lead_.wait},
                {Cause::host, length - loading - allocating - waited, next.parent == none ? after : next.parent}};
    }

    std::string_view site_of(Id id) const {
        return timeline_[id].role == Role::loader && timeline_[id].frame == none ? timeline_.name(id)
                                                                                 : timeline_.site(id);
    }

    void add_gap(const Lane& lane, double start, double end, Id before, Id after) {
        const double length = end - start;
        const std::vector<Part> parts = explain(lane, start, end, before, after);
        for (const Part& part : parts) {
            if (part.time > 0 && lane.is_measured(start + (length / 2))) {
                blame[part.cause].add(part.time, site_of(part.guilty), timeline_.name(part.guilty));
            }
        }
        if (length >= visible_gap && !parts.empty()) {
            const Part& main =
                *std::max_element(parts.begin(), parts.end(), [](auto& a, auto& b) { return a.time < b.time; });
            const std::string_view site = site_of(main.guilty);
            gaps.add(absent, timeline_.rank_of(lane).number, lane.gpu, start, length,
                     cause_names[static_cast<std::size_t>(main.cause)],
                     unless_empty(site.empty() && !is_work(timeline_[main.guilty].kind) ? timeline_.name(main.guilty)
                                                                                        : site));
        }
    }

    void add_work(const Lane& lane, Id id) {
        const Span& work = timeline_[id];
        const auto add = [&](Cause cause, const Coverage& cover) {
            blame[cause].add(work.duration() - cover.within(work.start, work.end), timeline_.site(id),
                             timeline_.name(id));
        };
        blame.launches += work.kind == Kind::kernel ? 1 : 0;
        if (work.kind == Kind::collective) {
            add(Cause::communication, lane.compute);
        } else if (is_copy(work.kind) && work.role != Role::migration) {
            add(work.role == Role::pageable ? Cause::pageable : Cause::copy, lane.compute_or_communication);
        } else if (work.kind == Kind::kernel && work.duration() < short_kernel) {
            add(Cause::small, {});
        }
    }

    const Timeline& timeline_;
    ByEnd waits_;
    ByEnd loaders_;
    ByEnd allocations_;
    Lead lead_;
};

} // namespace

void Tally::add(double duration, std::string_view site, std::string_view name) {
    time += duration;
    ++count;
    sites[site] += duration;
    names[name] += duration;
}

Blame write_gaps(Context& context, const Timeline& timeline) {
    Judge judge(timeline);
    for (const Lane& lane : timeline.lanes) {
        judge.add_lane(lane);
    }
    context.append(judge.gaps);
    return std::move(judge.blame);
}

} // namespace stallscope::trace
