// Counts what the threads of a block execute, and what their accesses cost.
#pragma once

#include "trips.hpp"

namespace stallscope::sass {

class Tally {
public:
    Tally(const Program& program, Threads& threads, std::vector<Facts>& facts)
        : program_(program), threads_(threads), facts_(facts), heaviest_(facts.size()) {}

    /// One execution of the instruction that the machine has fetched.
    void add(Index position, const Value& guard_value, const Flow& flow, Machine& machine);
    std::size_t size() const { return visits_.size(); }
    /// Counts the executions from `first` on that many times more, with this share of their threads.
    void repeat(std::size_t first, double more, double fullness);

    bool has_seen(Index position) const { return heaviest_[position] > 0; }
    bool has_stored() const { return has_stored_; }
    /// Writes the counts into the facts.
    void report(double block_warps) const;

private:
    struct Visit {
        Index position = 0;
        double scale = 0;
        double runs = 0;
        double threads = 0;
        double warps = 0;
        double transactions = 0; ///< summed over the warps
        double needed = 0;
    };
    struct KnownCost {
        std::array<Word, 3> kind{};
        Value address;
        Lanes lanes{};
        AccessCost cost;
    };
    struct Guard {
        std::shared_ptr<const Crowd> of;
        Value value;
        std::shared_ptr<const Crowd> passing;
    };

    const Crowd* passing(const Flow& flow, const Value& guard_value);
    AccessCost cost_of_access(const Instruction& instruction, Space space, const Value& address, const Lanes& lanes);

    const Program& program_;
    Threads& threads_;
    std::vector<Facts>& facts_;
    std::vector<Visit> visits_;
    std::vector<double> heaviest_; ///< the visit of each instruction that its pattern comes from
    Footprint footprint_;
    Guard last_guard_;
    std::array<KnownCost, 16> known_costs_;
    std::size_t next_known_ = 0;
    bool has_stored_ = false;
};

} // namespace stallscope::sass
