// How many more trips a loop makes, from the way that its test moved between two of them.
#pragma once

#include "flow.hpp"

namespace stallscope::sass {

/// The way out of a loop that counts its trips.
struct LoopExit {
    LoopExit(const Program& program, Index loop);

    Index to = none;    ///< a block; `none` if the loop never ends
    Index test = none;  ///< an integer comparison, if one decides
    bool spins = false; ///< it waits for another thread or retries an atomic, which mostly takes one trip
};

struct TripsLeft {
    double mean = 0; ///< over the warps
    Word most = 0;
    double fullness = 1; ///< the share of a warp's threads that are still there, in the average trip
};

/// `before` and `now` are the differences of the test's two sides. Nothing if they do not near each other.
std::optional<TripsLeft> trips_left(const Instruction& test, const Value& before, const Value& now, const Lanes& lanes);

/// Takes each register that moved evenly over the last two trips that many trips further.
void skip_trips(Registers& now, const Registers& before, const Registers& earlier, Word trips, Threads& threads);

} // namespace stallscope::sass
