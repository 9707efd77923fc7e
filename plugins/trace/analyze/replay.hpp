// A run as a graph of moments, each held back by those that it depends on. The dependency that came last keeps its
// recorded delay, and the others only their least one, so a change runs into whichever limit is next.
#pragma once

#include "timeline.hpp"

namespace stallscope::trace {

enum class Cause : std::uint8_t {
    host,
    input,
    sync,
    pageable,
    copy,
    faults,
    allocator,
    communication,
    straggler,
    small
};
inline constexpr std::array<std::string_view, 10> cause_names{
    "host-bound",   "input-wait",   "host-sync", "pageable-copy",
    "exposed-copy", "page-faults",  "allocator", "exposed-communication",
    "straggler",    "small-kernels"};

struct Change {
    std::optional<Cause> cause{};
    double strength = 0;                           ///< the share of the cause's time that goes
    double arrival = 1;                            ///< a collective starts when this quantile of its ranks has come
    std::int32_t left_out = none;                  ///< a rank whose own steps are not measured
    std::vector<std::pair<Id, double>> speedups{}; ///< of single kernels
};

class Replay {
public:
    explicit Replay(const Timeline& timeline);

    /// The mean steady step, or the mean span, after a change.
    double step_time(const Change& change = {}) const;
    bool involves(Cause cause) const { return (causes_ & bit(cause)) != 0; }

private:
    friend class GraphBuilder;
    using Moment = std::int32_t;
    using Causes = std::uint16_t;
    static constexpr Causes bit(Cause cause) { return static_cast<Causes>(1U << static_cast<unsigned>(cause)); }

    enum class Link : std::uint8_t {
        delay,       ///< a fix shortens it
        wait,        ///< a fix lets the host go on without it
        arrival,     ///< a rank comes to a collective
        last_arrival ///< the last such edge of that collective
    };
    struct Edge {
        Moment from;
        Moment to;
        double delay;
        Id kernel; ///< whose running time this is
        Causes causes;
        Link link;
    };
    struct Ends {
        Moment start = none;
        Moment end = none;
    };

    std::vector<double> run(const Change& change) const;
    double lane_time(const Lane& lane, const std::vector<double>& times) const;
    const Ends& ends(Id id) const { return ends_[static_cast<std::size_t>(id)]; }

    const Timeline* timeline_;
    std::vector<double> earliest_; ///< of each moment: warm-up stays as recorded, and nothing moves into it
    std::vector<Edge> edges_;      ///< in the order of `to`
    std::vector<Ends> ends_;
    Causes causes_ = 0;
};

} // namespace stallscope::trace
