// How many trips a loop makes, from the way that its test moves over the first few.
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

/// What is learnt about a loop, over all the times that it is entered.
struct LoopRecord {
    LoopExit exit;
    bool is_open = false; ///< its trips are a guess
    bool ends_on_data = false;
    Word first_gap = 0; ///< how far it was from its end after one trip, if a parameter sets that
    double heaviest_entry = 0;
    double trips = NAN; ///< of that entry
};

struct TripsLeft {
    double mean = 0; ///< over the warps
    Word most = 0;
    double fullness = 1; ///< the share of a warp's threads that are still there, in the average trip
};

/// Watches one passage through a loop.
class TripCounter {
public:
    TripCounter(const Program& program, const Machine& machine, Threads& threads, Index loop, LoopRecord& record,
                Registers at_entry);

    /// Takes what jumped back at the end of a trip. Returns the trips left, or nothing if another must be made.
    std::optional<TripsLeft> after_trip(const Flow& again);
    /// Takes each register that moved evenly over the last two trips that many trips further.
    void skip(Registers& registers, Word trips) const;

private:
    struct Trip {
        Registers registers; ///< at its end
        Value gap;           ///< the difference of the test's two sides
    };

    std::size_t count() const { return made_.size() - 1; }
    const Value& gap(std::size_t trips_ago = 0) const { return made_[count() - trips_ago].gap; }
    TripsLeft until(double trips) const { return {std::max(0.0, trips - static_cast<double>(count()))}; }
    bool moves_evenly() const;
    TripsLeft guess();
    TripsLeft after_end();
    std::optional<TripsLeft> extrapolate(const Lanes& lanes) const;
    std::optional<TripsLeft> forecast(const Lanes& lanes);

    const Program& program_;
    const Machine& machine_;
    Threads& threads_;
    bool is_innermost_;
    LoopRecord& record_;
    std::size_t work_before_;
    std::vector<Trip> made_;
};

} // namespace stallscope::sass
