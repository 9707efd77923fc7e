// What the addresses of a block's threads cost: sectors, passes through the banks, and repeated loads.
#pragma once

#include "facts.hpp"
#include "value.hpp"

namespace stallscope::sass {

/// A bit for each thread that takes part, warp by warp.
using Lanes = std::array<Word, most_block_threads / warp_threads>;

/// Of one execution by an average warp. NaN is unknown.
struct AccessCost {
    Pattern pattern = Pattern::unknown;
    bool is_misaligned = false;
    double stride = NAN;
    double transactions = NAN;
    double needed = NAN;
};

/// `address` lacks the instruction's constant offset.
AccessCost cost_of(const Instruction& instruction, Space space, const Value& address, const Lanes& lanes);

/// The global memory that a block touches.
class Footprint {
public:
    /// Returns the work that it took.
    std::size_t add(Index position, const Instruction& instruction, const Value& address, const Lanes& lanes);
    /// Sets `reuse` and `sector_use`.
    void report(std::vector<Facts>& facts) const;

private:
    struct Sector {
        Word key = 0;   ///< 0 is free
        Word used = 0;  ///< a bit for each byte
        Word asked = 0; ///< bytes, with repeats
    };
    std::size_t place_of(Word key) const;
    void touch(const Sector& sector);

    std::vector<Sector> table_;
    std::size_t filled_ = 0;
    std::vector<std::pair<Index, Word>> samples_; ///< an instruction, and the key of a sector that it touched
};

} // namespace stallscope::sass
