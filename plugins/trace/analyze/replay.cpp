#include "replay.hpp"

#include <queue>
#include <tuple>

namespace stallscope::trace {
namespace {

constexpr double queued_gap = microsecond;       ///< between two kernels that are both queued
constexpr double least_call = 5 * microsecond;   ///< a launch, and the way from it to the GPU
constexpr double late_gap = 10 * microsecond;    ///< a longer gap means that the next work was not queued
constexpr double slow_launch = 30 * microsecond; ///< the longest usual way from a call to the GPU
constexpr double restart = 50 * microsecond;     ///< host time that stays after a wait, since no graph spans one
constexpr double deep_queue = 1000 * microsecond;
constexpr double longest_fault = 500 * microsecond; ///< the driver's time to serve one batch of page faults

} // namespace

/// Sweeps through the starts and ends in order of time, so that an edge only ever leads from an earlier moment.
class GraphBuilder {
public:
    GraphBuilder(const Timeline& timeline, Replay& replay)
        : timeline_(timeline), replay_(replay), ranks_(timeline.ranks.size()) {
        replay.ends_.resize(timeline.spans.size());
        waits_before_.resize(timeline.spans.size());
        gather();
    }

    void build() {
        std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
            return std::tuple(a.start, a.lane != none, a.id, a.end) < std::tuple(b.start, b.lane != none, b.id, b.end);
        });
        replay_.earliest_.push_back(0); // the origin
        const auto ends_later = [](const Item* a, const Item* b) {
            return std::tuple(a->end, a->lane == none, a->id) > std::tuple(b->end, b->lane == none, b->id);
        };
        std::priority_queue<const Item*, std::vector<const Item*>, decltype(ends_later)> open(ends_later);
        const auto end_until = [&](double time) {
            for (; !open.empty() && open.top()->end <= time; open.pop()) {
                open.top()->lane == none ? end_call(*open.top()) : end_work(*open.top());
            }
        };
        for (const Item& item : items_) {
            end_until(item.start);
            item.lane == none ? start_call(item) : start_work(item);
            if (timeline_[item.id].kind != Kind::range) {
                open.push(&item);
            }
        }
        end_until(HUGE_VAL);
    }

private:
    using Moment = Replay::Moment;
    using Causes = Replay::Causes;
    using Link = Replay::Link;
    static constexpr auto bit = Replay::bit;

    /// A call, GPU work, or one bound of a step.
    struct Item {
        double start;
        double end;
        Id id;
        std::int32_t lane = none;
    };
    struct Mark {
        Moment moment = 0;
        double time = 0;
        std::int32_t track = none;
        explicit operator bool() const { return moment != 0; }
    };
    struct RankState {
        double steady_from = HUGE_VAL;
        Mark host{}; ///< the latest on any thread: Python's threads take turns
        Mark work{};
        std::map<std::int32_t, Mark> threads{};
        double restart_left = 0;
        std::int32_t waits = 0; ///< calls so far that order one stream after another, directly or through the host
    };
    struct LaneState {
        Mark last{};
        Mark last_elsewhere{}; ///< on another stream than `last`
        std::map<std::int32_t, Mark> streams{};
        std::map<std::int32_t, std::int32_t> waits_seen{}; ///< when each stream was last given work
    };
    struct Meeting {
        const std::vector<Id>* kernels;
        std::size_t arrived = 0;
        Mark complete{};
    };

    void gather() {
        for (const Id id : timeline_.host) {
            const Span& span = timeline_[id];
            if (span.kind == Kind::call && span.role != Role::other) {
                items_.push_back({span.start, span.end, id});
            }
        }
        for (const Rank& rank : timeline_.ranks) {
            for (const Id id : rank.steps) {
                items_.push_back({timeline_[id].start, timeline_[id].start, id});
                items_.push_back({timeline_[id].end, timeline_[id].end, id});
            }
        }
        for (const Lane& lane : timeline_.lanes) {
            gather_lane(lane);
        }
        for (const std::vector<Id>& kernels : timeline_.collectives) {
            for (const Id id : kernels) {
                meeting_of_[id] = meetings_.size();
            }
            meetings_.push_back({&kernels});
        }
    }

    void gather_lane(const Lane& lane) {
        const auto steady =
            std::find_if(lane.steps.begin(), lane.steps.end(), [](const Step& step) { return step.steady; });
        double& from = ranks_[static_cast<std::size_t>(lane.rank)].steady_from;
        from = lane.counts ? std::min(from, steady == lane.steps.end() ? lane.start : steady->start) : from;
        const Coverage& faults = timeline_.rank_of(lane).faults_to_device;
        std::map<std::int32_t, std::size_t> previous;
        for (const Id id : lane.work) {
            const Span& work = timeline_[id];
            if (work.role == Role::migration) {
                continue;
            }
            // A kernel may begin while the one before drains. It follows that one nonetheless.
            if (const auto before = previous.find(work.track);
                before != previous.end() && items_[before->second].end <= work.end) {
                items_[before->second].end = std::min(items_[before->second].end, work.start);
            }
            previous[work.track] = items_.size();
            items_.push_back({work.start, work.end, id, static_cast<std::int32_t>(lanes_.size())});
            if (faults.total() > 0 && faults.within(work.start, work.end) == 0) {
                double& least = unfaulted_.try_emplace(timeline_.name(id), HUGE_VAL).first->second;
                least = std::min(least, work.duration());
            }
        }
        lanes_.emplace_back();
    }

    RankState& rank_of(const Span& span) { return ranks_[static_cast<std::size_t>(span.rank)]; }
    Replay::Ends& ends(Id id) { return replay_.ends_[static_cast<std::size_t>(id)]; }
    Mark start_of(Id id) { return {ends(id).start, timeline_[id].start}; }

    Mark moment(const Span& span, double time) {
        replay_.earliest_.push_back(std::min(time, rank_of(span).steady_from));
        return {static_cast<Moment>(replay_.earliest_.size() - 1), time, span.track};
    }
    void edge(const Mark& from, const Mark& to, double delay, Causes causes = 0, Link link = Link::delay,
              Id kernel = none) {
        replay_.edges_.push_back({from.moment, to.moment, delay, kernel, causes, link});
        replay_.causes_ |= causes;
    }
    /// Moves `from` on by a stretch that has causes of its own.
    void advance(Mark& from, const Span& span, double delay, Causes causes) {
        if (delay > 0) {
            const Mark to = moment(span, from.time + delay);
            edge(std::exchange(from, to), to, delay, causes);
        }
    }
    Causes if_short(Id work) const {
        const bool is_short =
            work != none && timeline_[work].kind == Kind::kernel && timeline_[work].duration() < short_kernel;
        return is_short ? bit(Cause::small) : 0;
    }

    void start_call(const Item& item) {
        const Span& call = timeline_[item.id];
        const Rank& facts = timeline_.rank_of(call);
        RankState& rank = rank_of(call);
        Mark from = rank.host;
        if (from) {
            const double loading = facts.loading.within(from.time, item.start);
            const double faults = facts.faults_to_host.count_within(from.time, item.start);
            const double moving = facts.faults_to_host.within(from.time, item.start); // an explicit copy takes that too
            const double spare = item.start - from.time - loading - moving - (2 * least_call);
            advance(from, call, loading, bit(Cause::input));
            advance(from, call, std::min(spare, faults * longest_fault), bit(Cause::faults));
            const double restarting = std::min(rank.restart_left, item.start - from.time);
            advance(from, call, restarting, if_short(call.work));
            rank.restart_left -= restarting;
        }
        const Mark start = moment(call, item.start);
        edge(from, start, item.start - from.time, from ? bit(Cause::host) | if_short(call.work) : 0);
        Mark& own = rank.threads[call.track];
        if (own && own.moment != rank.host.moment) {
            edge(own, start, 0);
        }
        (ends(item.id).start == none ? ends(item.id).start : ends(item.id).end) = start.moment;
        if (call.kind == Kind::range) {
            rank.host = own = start;
        }
        rank.waits += call.role == Role::stream_wait || call.role == Role::sync ? 1 : 0;
        waits_before_[static_cast<std::size_t>(item.id)] = rank.waits;
    }

    /// Whose fix would let a call return at once. Nothing if it does not wait.
    Causes waits_for(const Span& call, Id id, bool waited) const {
        if (call.role == Role::blocking_copy) {
            return call.work != none && timeline_[call.work].role == Role::pageable ? bit(Cause::pageable)
                                                                                    : bit(Cause::sync);
        }
        if (call.role == Role::sync) { // an event that was long past holds nothing up
            return waited || !contains(timeline_.name(id), "Event") ? bit(Cause::sync) : 0;
        }
        return call.role == Role::allocation && waited && contains(timeline_.name(id), "Free") ? bit(Cause::allocator)
                                                                                               : 0;
    }

    void end_call(const Item& item) {
        const Span& call = timeline_[item.id];
        RankState& rank = rank_of(call);
        const Mark end = moment(call, item.end);
        const bool waited = rank.work && rank.work.time > call.start;
        const Causes waits = waits_for(call, item.id, waited);
        const bool queue_is_full = waited && call.role == Role::launch && call.duration() > slow_launch &&
                                   timeline_[call.work].start - call.end > deep_queue;
        const Causes launching = (rank.restart_left > call.duration() ? 0 : bit(Cause::host)) | if_short(call.work);
        const Causes own = call.role == Role::allocation ? bit(Cause::allocator) : launching;
        const bool is_held = waited && (waits != 0 || queue_is_full);
        edge(start_of(item.id), end, is_held ? std::min(call.duration(), least_call) : call.duration(),
             waits != 0 ? waits : own);
        if (rank.work && (waits != 0 || queue_is_full)) {
            edge(rank.work, end, waited ? item.end - rank.work.time : 0, waits, Link::wait);
        }
        rank.restart_left = waits != 0 ? restart : std::max(0.0, rank.restart_left - call.duration());
        ends(item.id).end = end.moment;
        rank.host = rank.threads[call.track] = end;
    }

    /// What work queues behind. Traces seldom say which event a stream waits for, so where it may have waited for one,
    /// that is the work that ended last on another stream.
    Mark queue_of(const Item& item, const Mark& issued) {
        const Span& work = timeline_[item.id];
        LaneState& lane = lanes_[static_cast<std::size_t>(item.lane)];
        const Mark before = lane.streams[work.track];
        const Mark elsewhere = lane.last.track != work.track ? lane.last : lane.last_elsewhere;
        const bool released = elsewhere.time > issued.time && (!issued || item.start - elsewhere.time < slow_launch);
        const std::int32_t waits = issued ? waits_before_[static_cast<std::size_t>(work.parent)] : 0;
        const bool may_wait =
            std::exchange(lane.waits_seen[work.track], waits) < waits || work.kind == Kind::collective;
        return elsewhere.time > before.time && (released || may_wait) ? elsewhere : before;
    }

    /// Ties work to its call, and tells whether that is what held it back.
    bool follow_call(const Span& work, const Mark& start, const Mark& issued, const Mark& queue) {
        const bool has_returned = ends(work.parent).end != none;
        const double gap = start.time - queue.time;
        const bool only_just = has_returned && queue.time - issued.time < slow_launch && gap > 3 * queued_gap;
        const bool still_issuing = !has_returned && gap > late_gap && timeline_[work.parent].role == Role::launch;
        const bool is_late = !queue || issued.time > queue.time || only_just || still_issuing;
        const double delay = start.time - issued.time;
        const Causes issuing = work.role == Role::pageable ? bit(Cause::pageable) : bit(Cause::host);
        edge(issued, start, is_late ? delay : std::min(delay, least_call), has_returned ? 0 : issuing);
        return is_late;
    }

    void start_work(const Item& item) {
        const Span& work = timeline_[item.id];
        const Mark start = moment(work, item.start);
        ends(item.id).start = start.moment;
        Mark issued; // stays empty if the clocks put the work before its call
        if (const Id call = work.parent; call != none && ends(call).start != none) {
            issued = ends(call).end != none ? Mark{ends(call).end, timeline_[call].end} : start_of(call);
        }
        const Mark queue = queue_of(item, issued);
        const double gap = item.start - queue.time;
        const bool is_late = issued && follow_call(work, start, issued, queue);
        const Causes unlaunched = !issued && gap > late_gap ? bit(Cause::host) : 0;
        edge(queue, start, is_late ? std::min(gap, queued_gap) : gap, queue ? unlaunched | if_short(item.id) : 0);
        const Mark before = lanes_[static_cast<std::size_t>(item.lane)].streams[work.track];
        if (before && before.moment != queue.moment) {
            edge(before, start, 0);
        }
        arrive(item.id, start);
    }

    void arrive(Id id, const Mark& start) {
        const auto found = timeline_[id].kind == Kind::collective ? meeting_of_.find(id) : meeting_of_.end();
        if (found == meeting_of_.end()) {
            return;
        }
        Meeting& meeting = meetings_[found->second];
        if (++meeting.arrived == meeting.kernels->size()) {
            meeting.complete = moment(timeline_[id], start.time);
            replay_.earliest_.back() = -HUGE_VAL;
            for (const Id kernel : *meeting.kernels) {
                edge(start_of(kernel), meeting.complete, 0, bit(Cause::straggler),
                     kernel == meeting.kernels->back() ? Link::last_arrival : Link::arrival);
            }
        }
    }

    Causes causes_of_work(Id id) const {
        const Span& work = timeline_[id];
        if (is_copy(work.kind)) {
            return work.role == Role::pageable ? bit(Cause::pageable) : bit(Cause::copy);
        }
        return work.kind == Kind::collective ? bit(Cause::communication) : if_short(id);
    }

    void end_work(const Item& item) {
        const Span& work = timeline_[item.id];
        Mark from = start_of(item.id);
        const Coverage& faults = timeline_.rank_of(work).faults_to_device;
        if (const double count = is_launch(work.kind) ? faults.count_within(work.start, item.end) : 0; count > 0) {
            const auto clean = unfaulted_.find(timeline_.name(item.id));
            const double needed = faults.within(work.start, item.end) + (clean == unfaulted_.end() ? 0 : clean->second);
            advance(from, work, std::min(item.end - work.start - needed, count * longest_fault), bit(Cause::faults));
        }
        if (const auto met = work.kind == Kind::collective ? meeting_of_.find(item.id) : meeting_of_.end();
            met != meeting_of_.end() && meetings_[met->second].complete) {
            from = meetings_[met->second].complete;
        }
        const Mark end = moment(work, item.end);
        edge(from, end, item.end - from.time, causes_of_work(item.id), Link::delay, item.id);
        ends(item.id).end = end.moment;
        LaneState& lane = lanes_[static_cast<std::size_t>(item.lane)];
        lane.last_elsewhere = lane.last.track != work.track ? lane.last : lane.last_elsewhere;
        rank_of(work).work = lane.last = lane.streams[work.track] = end;
    }

    const Timeline& timeline_;
    Replay& replay_;
    std::vector<Item> items_;
    std::vector<RankState> ranks_;
    std::vector<LaneState> lanes_;
    std::vector<std::int32_t> waits_before_; ///< each call
    std::vector<Meeting> meetings_;
    std::unordered_map<Id, std::size_t> meeting_of_;
    std::unordered_map<std::string_view, double> unfaulted_; ///< each kernel's shortest launch without a page fault
};

Replay::Replay(const Timeline& timeline) : timeline_(&timeline) { GraphBuilder(timeline, *this).build(); }

std::vector<double> Replay::run(const Change& change) const {
    std::vector<double> times = earliest_;
    std::vector<double> speedups(change.speedups.empty() ? 0 : ends_.size(), 1);
    for (const auto& [kernel, speedup] : change.speedups) {
        speedups[static_cast<std::size_t>(kernel)] = speedup;
    }
    const Causes removed = change.cause ? bit(*change.cause) : 0;
    std::vector<double> arrivals;
    for (const Edge& edge : edges_) {
        const double from = times[static_cast<std::size_t>(edge.from)];
        double& to = times[static_cast<std::size_t>(edge.to)];
        const double left = (edge.causes & removed) != 0 ? 1 - change.strength : 1;
        if (edge.link == Link::delay) {
            const double speedup = static_cast<std::size_t>(edge.kernel) < speedups.size()
                                       ? speedups[static_cast<std::size_t>(edge.kernel)]
                                       : 1;
            to = std::max(to, from + (edge.delay * left / speedup));
        } else if (edge.link == Link::wait) {
            to += left * std::max(0.0, from + edge.delay - to);
        } else if (arrivals.push_back(from); edge.link == Link::last_arrival) {
            std::sort(arrivals.begin(), arrivals.end());
            to = arrivals[static_cast<std::size_t>(change.arrival * static_cast<double>(arrivals.size() - 1))];
            arrivals.clear();
        }
    }
    return times;
}

double Replay::lane_time(const Lane& lane, const std::vector<double>& times) const {
    const auto time = [&](Moment moment) {
        return moment == none ? -HUGE_VAL : times[static_cast<std::size_t>(moment)];
    };
    const auto last_end = [&](const std::vector<Id>& work, double latest) {
        for (const Id id : work) {
            latest = std::max(latest, time(ends(id).end));
        }
        return latest;
    };
    if (lane.steps.empty()) {
        // Pages that the host faults in after the last kernel are in no queue. They stay as recorded.
        double queued_end = lane.start;
        for (const Id id : lane.work) {
            queued_end = ends(id).end == none ? queued_end : std::max(queued_end, (*timeline_)[id].end);
        }
        return last_end(lane.work, lane.start) - lane.start + (lane.end - queued_end);
    }
    std::vector<std::pair<double, double>> steady; // each step as recorded, and as replayed
    double end = -HUGE_VAL;
    for (const Step& step : lane.steps) {
        const double backlog = step.start - (*timeline_)[step.range].start;
        const double start = step.resumes ? std::max(end, time(ends(step.range).start) + backlog) : end;
        end = last_end(step.work, std::max(start, time(ends(step.range).end)));
        if (step.steady) {
            steady.emplace_back(step.end - step.start, end - start);
        }
    }
    double recorded = 0;
    double replayed = 0;
    for (const auto& [before, after] : steady) {
        recorded += before;
        replayed += after;
    }
    // A fix that lets steps overlap cannot help the first, which a long loop would not notice.
    const auto [before, after] = steady.front();
    return steady.size() < 2 ? replayed : std::fmin(replayed, recorded * (replayed - after) / (recorded - before));
}

double Replay::step_time(const Change& change) const {
    const std::vector<double> times = run(change);
    double total = 0;
    for (const Lane& lane : timeline_->lanes) {
        total += lane.counts && lane.rank != change.left_out ? lane_time(lane, times) : 0;
    }
    return total / timeline_->measured_steps;
}

} // namespace stallscope::trace
