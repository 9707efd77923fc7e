// What each wave slot did over time, and how many waves were resident, at the resolution of a picture.
#pragma once

#include "streams.hpp"
#include "time_bins.hpp"

namespace stallscope::stitch {

class Timelines {
public:
    explicit Timelines(const Program& program);

    /// `since` is when the wave's last record ended, or when it began.
    void add(const Records& records, std::int64_t since);
    /// Rows of `wave_events`.
    void add(const Table& events, std::size_t first, std::size_t last);
    /// Appends to `wave_states`, `state_counts` and `occupancy`.
    void write(Context& context, std::int64_t launch);

private:
    enum State : std::uint8_t { executing, stalled, memory_wait, barrier, other_wait, idle, state_count };
    enum Arrival : std::uint8_t { change, change_times_time };

    struct Track {
        std::mutex mutex;
        TimeBins<state_count> cycles;
    };
    using Slot = std::array<std::int64_t, 3>; ///< se, simd, slot

    void write_states(Context& context, std::int64_t launch);
    void write_occupancy(Context& context, std::int64_t launch);

    std::vector<State> waiting_; ///< by line, after one for no line: the state of a wave whose token there is a wait
    std::vector<State> idling_;  ///< likewise: its state between that line and the next
    std::mutex mutex_;
    std::map<Slot, Track> tracks_;
    std::map<std::int64_t, TimeBins<2>> arrivals_; ///< by shader engine
};

} // namespace stallscope::stitch
