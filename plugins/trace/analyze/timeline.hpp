// The spans of one run, linked: each to what encloses it, GPU work to its call and its step, collectives across ranks.
#pragma once

#include "../vocabulary.hpp"
#include "coverage.hpp"

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::trace {

using Id = std::int32_t; ///< a position in `Timeline::spans`
inline constexpr Id none = -1;
inline constexpr double microsecond = 1000;
/// A kernel below this costs about as much to launch and drain as to run.
inline constexpr double short_kernel = 10 * microsecond;

/// What a span means for the host and the GPU waiting for each other.
enum class Role : std::uint8_t {
    other,
    launch,        ///< a call that queues work and returns
    sync,          ///< a call that waits for the GPU
    blocking_copy, ///< a call that waits for its own copy
    allocation,
    stream_wait, ///< a call that makes one stream wait for another
    loader,      ///< a range or frame that fetches a batch
    pageable,    ///< a copy through pageable memory, large enough for its bandwidth to matter
    migration    ///< a copy that serves a page fault
};

struct Span {
    double start = 0;
    double end = 0;
    std::int32_t rank = 0; ///< a position in `Timeline::ranks`
    std::int32_t track = 0;
    Id parent = none; ///< the enclosing span on its thread, or the call that launched this work
    Id op = none;     ///< the innermost operator that encloses it or its call
    Id range = none;  ///< likewise, not counting itself
    Id frame = none;  ///< likewise, the user's innermost function
    Id work = none;   ///< of a call: the first work that it launched
    Kind kind = Kind::call;
    Role role = Role::other;

    double duration() const { return end - start; }
};

/// A step as one GPU sees it: from the end of the step before until both the host and the GPU are through.
struct Step {
    Id range = none;
    std::int64_t number = 0;
    double start = 0;
    double end = 0;
    std::vector<Id> work{};
    bool resumes = false; ///< nothing was recorded just before it
    bool steady = true;
};

/// One GPU of one process.
struct Lane {
    std::int32_t rank = 0;
    std::int64_t gpu = 0;
    std::vector<Id> work{}; ///< by start
    std::vector<Step> steps{};
    Coverage compute{}, compute_or_communication{}, busy{};
    double start = 0;
    double end = 0;
    bool counts = true; ///< false for a GPU that its process barely touched

    /// Whether a time lies in a steady step, or there are no steps.
    bool is_measured(double time) const;
};

struct Rank {
    std::int64_t number = 0;
    double clock_offset = 0; ///< that was taken off its times
    std::vector<Id> steps{};
    Coverage loading{}, allocating{}, faults_to_host{}, faults_to_device{};
    bool has_calls = false;
};

struct Timeline {
    /// Takes the rows `first` to `last - 1` of `spans`. `step_name` starts the names of the ranges that are steps.
    Timeline(Context& context, std::size_t first, std::size_t last, std::string_view step_name);

    const Span& operator[](Id id) const { return spans[static_cast<std::size_t>(id)]; }
    Span& operator[](Id id) { return spans[static_cast<std::size_t>(id)]; }
    const Rank& rank_of(const Span& span) const { return ranks[static_cast<std::size_t>(span.rank)]; }
    const Rank& rank_of(const Lane& lane) const { return ranks[static_cast<std::size_t>(lane.rank)]; }
    std::size_t row(Id id) const { return first_row + static_cast<std::size_t>(id); }
    std::string_view name(Id id) const { return id == none ? "" : names.text(row(id)); }
    std::string_view detail(Id id) const { return id == none ? "" : details.text(row(id)); }
    /// The user's function, else the range, else the operator round a span or its call. Empty if there is none.
    std::string_view site(Id id) const;

    /// The sum of `figure(lane, start, end)` over the steady steps, as a mean for one step of one GPU. Without steps,
    /// a GPU's span is its one step.
    template <class Figure> double per_step(const Figure& figure) const {
        double sum = 0;
        for (const Lane& lane : lanes) {
            for (const Step& step : lane.steps) {
                sum += lane.counts && step.steady ? figure(lane, step.start, step.end) : 0;
            }
            sum += lane.counts && lane.steps.empty() ? figure(lane, lane.start, lane.end) : 0;
        }
        return sum / measured_steps;
    }
    double step_time() const {
        return per_step([](const Lane& /*lane*/, double start, double end) { return end - start; });
    }
    bool has_steps() const {
        return std::any_of(lanes.begin(), lanes.end(), [](const Lane& lane) { return !lane.steps.empty(); });
    }

    std::size_t first_row;
    Column names, details, sources, bytes;
    std::vector<Span> spans;
    std::vector<Id> host; ///< by thread, each span after those that enclose it
    std::vector<Rank> ranks;
    std::vector<Lane> lanes;
    std::vector<std::vector<Id>> collectives; ///< the kernels of each, one on each GPU that takes part
    double measured_steps = 0;
    bool is_cut_off = false;
};

/// Fills `collectives`, and moves each rank's spans onto the clock of the first.
void match_collectives(Timeline& timeline);
void find_steps(Timeline& timeline, std::string_view step_name);

} // namespace stallscope::trace
