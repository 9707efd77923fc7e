// Finds the steps, gives each its GPU work, and sets warm-up apart.
#include "timeline.hpp"

#include <stallscope/statistics.hpp>

namespace stallscope::trace {
namespace {

constexpr std::string_view profiler_step = "ProfilerStep#";

/// How surely a range's name means a step: 0 if it does not.
int step_likeness(std::string_view name, std::string_view asked) {
    if (!asked.empty()) {
        return name.starts_with(asked) ? 1 : 0;
    }
    std::string letters = to_lower(name.substr(0, 40));
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    constexpr std::array<std::string_view, 7> names{"batch",     "step",         "iter",        "iteration",
                                                    "trainstep", "trainingstep", "profilerstep"};
    const auto* const found = std::find(names.begin(), names.end(), letters);
    return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

void choose_ranges(Timeline& timeline, std::string_view asked) {
    std::map<int, std::vector<Id>> candidates;
    for (const Id id : timeline.host) {
        if (const int likeness = timeline[id].kind == Kind::range ? step_likeness(timeline.name(id), asked) : 0) {
            candidates[likeness].push_back(id);
        }
    }
    if (candidates.empty()) {
        return;
    }
    std::vector<Id>& ranges = candidates.rbegin()->second;
    std::stable_sort(ranges.begin(), ranges.end(), [&](Id a, Id b) { return timeline[a].start < timeline[b].start; });
    for (const Id id : ranges) {
        std::vector<Id>& steps = timeline.ranks[static_cast<std::size_t>(timeline[id].rank)].steps;
        if (steps.empty() || (timeline[id].start > timeline[steps.back()].start &&
                              timeline[id].start + microsecond >= timeline[steps.back()].end)) {
            steps.push_back(id);
        }
    }
}

std::int64_t number_in(std::string_view name, std::size_t position) {
    const std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
    auto number = static_cast<std::int32_t>(position);
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

void gather_work(const Timeline& timeline, Lane& lane) {
    const std::vector<Id>& ranges = timeline.rank_of(lane).steps;
    for (const Id range : ranges) {
        lane.steps.push_back({range, number_in(timeline.name(range), lane.steps.size())});
    }
    for (const Id id : lane.work) {
        const Id call = timeline.rank_of(lane).has_calls ? timeline[id].parent : id;
        if (call == none) {
            continue;
        }
        const auto next = std::partition_point(lane.steps.begin(), lane.steps.end(), [&](const Step& step) {
            return timeline[step.range].start <= timeline[call].start;
        });
        if (next != lane.steps.begin() && timeline[call].start <= timeline[next[-1].range].end) {
            next[-1].work.push_back(id);
        }
    }
    std::erase_if(lane.steps, [](const Step& step) { return step.work.empty(); });
    if (timeline.is_cut_off && !lane.steps.empty()) { // the rest of its work is lost, which would look like idle time
        lane.steps.pop_back();
    }
}

void set_bounds(const Timeline& timeline, Lane& lane) {
    double previous_end = -HUGE_VAL;
    double previous_host_end = -HUGE_VAL;
    auto earlier = lane.work.begin();
    for (Step& step : lane.steps) {
        const Span& host = timeline[step.range];
        // The profiler's steps touch, unless its schedule paused. A user's ranges may leave out part of the loop.
        const double longest_pause = host.duration() * (timeline.name(step.range).starts_with(profiler_step) ? 1 : 10);
        step.resumes = host.start - std::exchange(previous_host_end, host.end) > longest_pause;
        step.start = previous_end;
        if (step.resumes) { // the GPU may still be at work that was launched before the recording
            const double first_own = timeline[step.work.front()].start;
            for (step.start = std::max(step.start, host.start);
                 earlier != lane.work.end() && timeline[*earlier].start < first_own; ++earlier) {
                step.start = std::max(step.start, std::min(timeline[*earlier].end, first_own));
            }
        }
        step.end = std::max(step.start, host.end);
        for (const Id id : step.work) {
            step.end = std::max(step.end, timeline[id].end);
        }
        previous_end = step.end;
    }
}

/// Warm-up is the first steps that are far slower than the later half. A stub at either end lacks most of its work.
void mark_unsteady(std::vector<Step>& steps) {
    std::vector<double> sizes;
    sizes.reserve(steps.size());
    for (const Step& step : steps) {
        sizes.push_back(static_cast<double>(step.work.size()));
    }
    const double usual_size = median(sizes);
    std::span<Step> rest = steps;
    if (rest.size() > 1 && 2 * sizes.back() < usual_size) {
        rest.back().steady = false;
        rest = rest.first(rest.size() - 1);
    }
    std::vector<double> later;
    for (const Step& step : rest.subspan(rest.size() / 2)) {
        later.push_back(step.end - step.start);
    }
    const double too_slow = median(later) * (rest.size() > 2 ? 1.5 : 2);
    for (std::size_t at = 0; at < rest.size() / 2; ++at) {
        if (rest[at].end - rest[at].start <= too_slow && (at != 0 || 2 * sizes[0] >= usual_size)) {
            break;
        }
        rest[at].steady = false;
    }
}

} // namespace

void find_steps(Timeline& timeline, std::string_view step_name) {
    choose_ranges(timeline, step_name);
    std::size_t in_steps = 0;
    std::size_t launched = 0;
    for (Lane& lane : timeline.lanes) {
        gather_work(timeline, lane);
        set_bounds(timeline, lane);
        mark_unsteady(lane.steps);
        for (const Step& step : lane.steps) {
            in_steps += step.work.size();
        }
        launched += static_cast<std::size_t>(
            std::count_if(lane.work.begin(), lane.work.end(), [&](Id id) { return timeline[id].parent != none; }));
    }
    // A range called "step" may be the optimiser's alone.
    if (step_name.empty() && 2 * in_steps < launched) {
        for (Lane& lane : timeline.lanes) {
            if (!lane.steps.empty() && !timeline.name(lane.steps.front().range).starts_with(profiler_step)) {
                lane.steps.clear();
            }
        }
    }
}

} // namespace stallscope::trace
