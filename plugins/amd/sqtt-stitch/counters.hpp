// The hardware's counters of outstanding operations: which instructions raise them, and what a wait retires.
#pragma once

#include "program.hpp"

namespace stallscope::stitch {

/// In the order in which a wait takes them. Before gfx12 several share one counter: see `effects_of`.
enum Counter : std::uint8_t { km, store, load, ds, sample, ray, exports, counter_count };

struct Effect {
    static constexpr std::uint8_t no_limit = 0xFF;

    std::uint8_t raises = 0; ///< a bit for each counter
    std::uint8_t times = 1;
    bool unordered = false; ///< it may finish before earlier operations
    bool waits = false;
    std::array<std::uint8_t, counter_count> limits{no_limit, no_limit, no_limit, no_limit,
                                                   no_limit, no_limit, no_limit};

    bool matters() const { return raises != 0 || waits; }
};

/// One for each line.
std::vector<Effect> effects_of(const Program& program);

/// A counter's name on that generation, such as "vmcnt".
std::string_view counter_name(Counter counter, int gfx);

struct Operation {
    Position line = nowhere;
    std::int64_t issued = 0;
};

/// One wave's operations in flight.
class Scoreboard {
public:
    void issue(const Effect& effect, Operation operation);
    /// Appends the operations that are certainly done once at most `limit` are outstanding.
    void retire(Counter counter, std::size_t limit, std::vector<Operation>& retired);

private:
    std::array<std::vector<Operation>, counter_count> queues_;
    std::vector<std::pair<std::uint8_t, Operation>> flat_; ///< with the two counters that each raises
    std::uint8_t unordered_ = 0;
};

} // namespace stallscope::stitch
