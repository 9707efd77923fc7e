// Gives each idle gap and each piece of exposed work a cause, and a place in the user's code.
#include "analyses.hpp"

namespace stallscope::trace {
namespace {

/// Shorter gaps count, but are not marked on the timeline.
constexpr double visible_gap = 10 * microsecond;

/// The spans of one role in a rank, to find the one that a gap lies in.
class ByEnd {
public:
    ByEnd(const Timeline& timeline, std::initializer_list<Role> roles) : timeline_(&timeline), ids_(timeline.ranks.size()) {
        for (const Id id : timeline.host) {
            if (std::find(roles.begin(), roles.end(), timeline[id].role) != roles.end()) {
                ids_[static_cast<std::size_t>(timeline[id].rank)].push_back(id);
            }
        }
        for (std::vector<Id>& ids : ids_) {
            std::stable_sort(ids.begin(), ids.end(), [&](Id a, Id b) { return timeline[a].end < timeline[b].end; });
        }
    }

    /// The longest that ends within a time.
    Id ending_in(std::int32_t rank, double start, double end) const {
        const std::vector<Id>& ids = ids_[static_cast<std::size_t>(rank)];
        Id longest = none;
        for (auto at = std::partition_point(ids.begin(), ids.end(), [&](Id id) { return (*timeline_)[id].end < start; });
             at != ids.end() && (*timeline_)[*at].end <= end; ++at) {
            longest = longest == none || (*timeline_)[*at].duration() > (*timeline_)[longest].duration() ? *at : longest;
        }
        return longest;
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
        for (const Id id : lane.work) {
            const Span& work = timeline_[id];
            if (work.start > busy_until) {
                add_gap(lane, busy_until, last, id);
            }
            if (lane.is_measured(work.start)) {
                add_work(lane, id);
            }
            last = work.end >= busy_until ? id : last;
            busy_until = std::max(busy_until, work.end);
        }
    }

    Blame blame;
    Rows gaps{"gaps", {text_field("input"), id_field("process_rank"), id_field("gpu"), time_field("start_ns"), time_field("duration_ns"), text_field("cause"), text_field("detail")}};

private:
    /// The cause, and the span that shows it. Nothing if the work was queued in time.
    std::optional<std::pair<Cause, Id>> explain(double start, Id before, Id after) const {
        const Span& next = timeline_[after];
        const Rank& rank = timeline_.rank_of(next);
        const double half = (next.start - start) / 2;
        const auto or_next = [&](Id id) { return id == none ? after : id; };
        if (next.role == Role::migration || (before != none && timeline_[before].role == Role::migration)) {
            return std::pair(Cause::faults, after);
        }
        if (next.parent == none) {
            return 2 * half > visible_gap ? std::optional(std::pair(Cause::host, after)) : std::nullopt;
        }
        if (timeline_[next.parent].end <= start) {
            return std::nullopt;
        }
        if (rank.loading.within(start, next.start) >= half) {
            return std::pair(Cause::input, or_next(loaders_.ending_in(next.rank, start, next.start)));
        }
        if (rank.allocating.within(start, next.start) >= half) {
            return std::pair(Cause::allocator, or_next(allocations_.ending_in(next.rank, start, next.start)));
        }
        const Id wait = waits_.ending_in(next.rank, start, next.start);
        // A wait that found the GPU long idle did not drain it.
        return wait != none && timeline_[wait].start <= start + visible_gap ? std::pair(Cause::sync, wait) : std::pair(Cause::host, next.parent);
    }

    void add_gap(const Lane& lane, double start, Id before, Id after) {
        const double length = timeline_[after].start - start;
        const auto explained = explain(start, before, after);
        if (!explained) {
            return;
        }
        const auto [cause, guilty] = *explained;
        const bool names_itself = timeline_[guilty].role == Role::loader && timeline_[guilty].frame == none;
        const std::string_view site = names_itself ? timeline_.name(guilty) : timeline_.site(guilty);
        if (lane.is_measured(start + (length / 2))) {
            blame[cause].add(length, site, timeline_.name(guilty));
        }
        if (length >= visible_gap) {
            gaps.add(absent, timeline_.rank_of(lane).number, lane.gpu, start, length, cause_names[static_cast<std::size_t>(cause)],
                     unless_empty(site.empty() && !is_work(timeline_[guilty].kind) ? timeline_.name(guilty) : site));
        }
    }

    void add_work(const Lane& lane, Id id) {
        const Span& work = timeline_[id];
        const auto add = [&](Cause cause, const Coverage& cover) {
            blame[cause].add(work.duration() - cover.within(work.start, work.end), timeline_.site(id), timeline_.name(id));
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
