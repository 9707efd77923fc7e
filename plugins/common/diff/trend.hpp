// `stallscope trend`.
#pragma once

#include "history.hpp"
#include "outcome.hpp"

namespace stallscope::diff {

/// A shift that is worth telling.
struct Event {
    const Lineage* lineage;
    const Track* track;
    const Shift* shift;
    std::string finding{}; ///< that came or went with it
    std::string counter{}; ///< that moved most with it
    std::string why{};

    std::size_t run() const { return track->runs[shift->first]; }
    /// From the level before it to the newest: what is left of it, and of what followed.
    Change standing() const { return Change::exact(shift->change.before, track->course.levels.back()); }
};

struct Trend {
    std::vector<Run> runs;
    History history{};
    std::vector<Event> events{}; ///< the weightiest first
};

void find_trend(Context& context, const Options& options);

/// `shifts`, `reasons`, `history`, `verdict` and `gates`.
void report_trend(Context& context, const Trend& trend, const Outcome& outcome, const TimeNames& names);

} // namespace stallscope::diff
