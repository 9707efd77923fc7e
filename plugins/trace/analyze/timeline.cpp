#include "timeline.hpp"

#include <tuple>

namespace stallscope::trace {
namespace {

/// Works something out once for each distinct text of a column.
template <class Value, class Compute> auto for_each_word(const Column& column, const Compute& compute) {
    std::vector<Value> values{compute("")};
    for (std::size_t code = 0; code < column.dictionary_size(); ++code) {
        values.push_back(compute(column.word(static_cast<std::int32_t>(code))));
    }
    return [column, values](std::size_t row) -> Value { return values.begin()[column.code(row) + 1]; };
}

Kind kind_named(std::string_view name) {
    const auto* const found = std::find(kind_names.begin(), kind_names.end(), name);
    return found == kind_names.end() ? Kind::range : static_cast<Kind>(found - kind_names.begin());
}

Role role_of_call(std::string_view name) {
    if (contains(name, "Synchronize")) {
        return Role::sync;
    }
    if (contains(name, "StreamWaitEvent")) {
        return Role::stream_wait;
    }
    if (contains_any(name, {"Malloc", "Free", "Alloc", "MemCreate", "MemMap", "MemUnmap", "MemRelease", "MemSetAccess",
                            "HostRegister", "HostUnregister"})) {
        return Role::allocation;
    }
    return contains(name, "Memcpy") && !contains(name, "Async") ? Role::blocking_copy : Role::other;
}

void load(Timeline& timeline, const Table& table, std::size_t last) {
    const Column rank = table["process_rank"];
    const Column gpu = table["gpu"];
    const Column track = table["track"];
    const Column start = table["start_ns"];
    const Column duration = table["duration_ns"];
    const auto kind = for_each_word<Kind>(table["kind"], kind_named);
    std::map<std::int64_t, std::int32_t> ranks;
    std::map<std::pair<std::int64_t, std::int64_t>, Lane> lanes;
    timeline.spans.reserve(last - timeline.first_row);
    for (std::size_t row = timeline.first_row; row < last; ++row) {
        const std::int64_t number = rank.integer(row).value_or(0);
        const auto [known, is_new] = ranks.try_emplace(number, static_cast<std::int32_t>(ranks.size()));
        if (is_new) {
            timeline.ranks.push_back({number});
        }
        const Span span{start.number(row), start.number(row) + duration.number(row), known->second, track.code(row)};
        if (!std::isfinite(span.end) || span.end < span.start) {
            throw InputError("row " + std::to_string(row) + " of \"spans\" has no sound start_ns and duration_ns");
        }
        const auto id = static_cast<Id>(timeline.spans.size());
        timeline.spans.emplace_back(span).kind = kind(row);
        if (is_work(kind(row))) {
            const std::int64_t device = gpu.integer(row).value_or(0);
            lanes.try_emplace({number, device}, Lane{span.rank, device}).first->second.work.push_back(id);
        } else {
            timeline.host.push_back(id);
        }
    }
    for (auto& [key, lane] : lanes) {
        std::stable_sort(lane.work.begin(), lane.work.end(),
                         [&](Id a, Id b) { return timeline[a].start < timeline[b].start; });
        timeline.lanes.push_back(std::move(lane));
    }
}

void inherit(Span& span, const Span& parent) {
    span.op = parent.op;
    span.frame = parent.frame;
    span.range = parent.kind == Kind::range ? span.parent : parent.range;
}

void nest(Timeline& timeline) {
    std::stable_sort(timeline.host.begin(), timeline.host.end(), [&](Id first, Id second) {
        const Span& a = timeline[first];
        const Span& b = timeline[second];
        return std::tie(a.rank, a.track, a.start, b.end, a.kind) < std::tie(b.rank, b.track, b.start, a.end, b.kind);
    });
    const auto is_own = for_each_word<bool>(timeline.names, is_users_frame);
    const auto encloses = [](const Span& outer, const Span& inner) { // older traces round to microseconds
        return outer.rank == inner.rank && outer.track == inner.track && inner.end <= outer.end + microsecond &&
               (inner.start < outer.end || (inner.end == outer.end && outer.kind != Kind::call));
    };
    Id open = none;
    for (const Id id : timeline.host) {
        Span& span = timeline[id];
        while (open != none && !encloses(timeline[open], span)) {
            open = timeline[open].parent;
        }
        span.parent = std::exchange(open, id);
        if (span.parent != none) {
            inherit(span, timeline[span.parent]);
        }
        span.op = span.kind == Kind::op ? id : span.op;
        if ((span.kind == Kind::frame && is_own(timeline.row(id))) || timeline.sources.has(timeline.row(id))) {
            span.frame = id;
        }
    }
}

/// A runtime call and the driver's calls inside it count as one.
void link_work(Timeline& timeline, const Column& correlation) {
    std::vector<std::unordered_map<std::int64_t, Id>> calls(timeline.ranks.size());
    const auto role = for_each_word<Role>(timeline.names, role_of_call);
    Id outermost = none;
    for (const Id id : timeline.host) {
        Span& span = timeline[id];
        if (span.kind != Kind::call) {
            continue;
        }
        if (span.parent == none || timeline[span.parent].kind != Kind::call) {
            outermost = id;
            span.role = role(timeline.row(id));
        }
        timeline.ranks[static_cast<std::size_t>(span.rank)].has_calls = true;
        if (const auto key = correlation.integer(timeline.row(id))) {
            calls[static_cast<std::size_t>(span.rank)].try_emplace(*key, outermost);
        }
    }
    for (const Lane& lane : timeline.lanes) {
        const auto& own = calls[static_cast<std::size_t>(lane.rank)];
        for (const Id id : lane.work) {
            const auto key = correlation.integer(timeline.row(id));
            if (const auto found = key ? own.find(*key) : own.end(); found != own.end()) {
                Span& call = timeline[timeline[id].parent = found->second];
                inherit(timeline[id], call);
                call.work = call.work == none ? id : call.work;
                call.role = call.role == Role::other ? Role::launch : call.role;
            }
        }
    }
}

void classify_copy(Timeline& timeline, Id id) {
    constexpr double staged_at_once = 65536; // bytes that CUDA copies to the device without waiting
    constexpr double long_call = 50 * microsecond;
    Span& copy = timeline[id];
    const std::string_view detail = timeline.detail(id);
    const bool pageable = detail.ends_with(pageable_mark);
    if (detail.ends_with(fault_mark)) {
        copy.role = Role::migration;
    } else if (pageable && timeline.bytes.number(timeline.row(id)) > staged_at_once) {
        copy.role = Role::pageable;
    }
    if (copy.parent == none) {
        return;
    }
    Span& call = timeline[copy.parent];
    const bool outlasts = call.end >= copy.end;
    if (call.role == Role::launch && contains(timeline.name(copy.parent), "Memcpy") && detail != on_device &&
        (copy.role == Role::pageable ||
         (outlasts && (call.duration() > long_call || (pageable && detail.starts_with(to_host)))))) {
        call.role = Role::blocking_copy;
    } else if (call.role == Role::blocking_copy && call.end < copy.start && copy.role != Role::pageable) {
        call.role = Role::launch;
    }
}

void cover_lane(Timeline& timeline, Lane& lane) {
    lane.start = lane.end = timeline[lane.work.front()].start;
    for (const Id id : lane.work) {
        const Span& work = timeline[id];
        lane.end = std::max(lane.end, work.end);
        lane.busy.add(work.start, work.end);
        if (is_copy(work.kind)) {
            classify_copy(timeline, id);
            continue;
        }
        lane.compute_or_communication.add(work.start, work.end);
        if (work.kind != Kind::collective) {
            lane.compute.add(work.start, work.end);
        }
    }
}

void mark_loaders(Timeline& timeline, const std::vector<std::string>& parts) {
    const auto names_loader = for_each_word<bool>(timeline.names, [&](std::string_view name) {
        const std::string lower = to_lower(name.substr(0, 300));
        if (contains(lower, ".py(")) {
            return contains(lower, "dataloader.py(") && lower.ends_with(": __next__");
        }
        return std::any_of(parts.begin(), parts.end(), [&](const std::string& part) { return contains(lower, part); });
    });
    // A thread that only prefetches holds nobody up.
    std::map<std::pair<std::int32_t, std::int32_t>, bool> launches;
    for (const Id id : timeline.host) {
        if (const Span& span = timeline[id]; span.work != none && !is_copy(timeline[span.work].kind)) {
            launches[{span.rank, span.track}] = true;
        }
    }
    for (const Id id : timeline.host) {
        Span& span = timeline[id];
        if (span.kind != Kind::call && names_loader(timeline.row(id)) && launches.contains({span.rank, span.track})) {
            span.role = Role::loader;
        }
    }
}

void cover_ranks(Timeline& timeline) {
    std::vector<Id> marked;
    for (Id id = 0; std::cmp_less(id, timeline.spans.size()); ++id) {
        if (const Role role = timeline[id].role;
            role == Role::loader || role == Role::allocation || role == Role::migration) {
            marked.push_back(id);
        }
    }
    std::sort(marked.begin(), marked.end(), [&](Id a, Id b) { return timeline[a].start < timeline[b].start; });
    for (const Id id : marked) {
        const Span& span = timeline[id];
        Rank& rank = timeline.ranks[static_cast<std::size_t>(span.rank)];
        Coverage& faults = timeline.detail(id).starts_with(to_host) ? rank.faults_to_host : rank.faults_to_device;
        Coverage& host = span.role == Role::loader ? rank.loading : rank.allocating;
        (span.role == Role::migration ? faults : host).add(span.start, span.end);
    }
}

void count_measured_steps(Timeline& timeline) {
    constexpr double barely = 0.05;
    std::vector<double> busiest(timeline.ranks.size());
    for (const Lane& lane : timeline.lanes) {
        double& most = busiest[static_cast<std::size_t>(lane.rank)];
        most = std::max(most, lane.busy.total());
    }
    const bool has_steps = timeline.has_steps();
    for (Lane& lane : timeline.lanes) {
        lane.counts = lane.busy.total() >= barely * busiest[static_cast<std::size_t>(lane.rank)] &&
                      lane.steps.empty() != has_steps;
    }
    if (std::none_of(timeline.lanes.begin(), timeline.lanes.end(), [](const Lane& lane) { return lane.counts; })) {
        for (Lane& lane : timeline.lanes) {
            lane.counts = !lane.steps.empty();
        }
    }
    timeline.measured_steps = 1;
    timeline.measured_steps =
        timeline.per_step([](const Lane& /*lane*/, double /*start*/, double /*end*/) { return 1.0; });
}

} // namespace

bool Lane::is_measured(double time) const {
    const auto step =
        std::partition_point(steps.begin(), steps.end(), [&](const Step& one) { return one.end <= time; });
    return counts && (steps.empty() || (step != steps.end() && step->steady && step->start <= time));
}

Timeline::Timeline(Context& context, std::size_t first, std::size_t last, std::string_view step_name)
    : first_row(first) {
    const Table table = context.table("spans");
    names = table["name"];
    details = table["detail"];
    sources = table["source"];
    bytes = table["bytes"];
    is_cut_off = parse_json(table.meta())["cut_off"].flag();
    load(*this, table, last);
    match_collectives(*this);
    nest(*this);
    link_work(*this, table["correlation"]);
    for (Lane& lane : lanes) {
        cover_lane(*this, lane);
    }
    mark_loaders(*this, context.config("trace", "causes.yaml")["loader_ranges"].strings());
    cover_ranks(*this);
    find_steps(*this, step_name);
    count_measured_steps(*this);
}

std::string_view Timeline::site(Id id) const {
    const Span& span = (*this)[id];
    if (span.frame != none) {
        return sources.has(row(span.frame)) ? sources.text(row(span.frame)) : name(span.frame);
    }
    const std::vector<Id>& steps = rank_of(span).steps;
    const bool is_step =
        span.range != none && std::binary_search(steps.begin(), steps.end(), span.range, [&](Id a, Id b) {
            return std::pair((*this)[a].start, a) < std::pair((*this)[b].start, b);
        });
    return name(span.range != none && !is_step ? span.range : span.op);
}

} // namespace stallscope::trace
