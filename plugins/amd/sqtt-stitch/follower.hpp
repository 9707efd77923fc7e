// Decides, wait by wait, which instructions get its cycles.
#pragma once

#include "counters.hpp"

namespace stallscope::stitch {

/// A wait and one instruction that it retired.
struct Link {
    Position wait = nowhere;
    Counter counter = km;
    std::uint64_t count = 0;
    std::uint64_t cycles = 0;
    std::uint64_t head_start = 0; ///< summed cycles from the instruction's issue to the start of the wait
};

struct WaitSums {
    std::vector<std::vector<Link>> links; ///< by the line waited for, which few waits retire
    std::vector<std::uint64_t> seen;      ///< by wait: its cycles in the waves that are there

    void resize(const Program& program) {
        links.resize(static_cast<std::size_t>(program.size()));
        seen.resize(links.size());
    }
    Link& link(Position line, Position wait, Counter counter) {
        std::vector<Link>& own = links[static_cast<std::size_t>(line)];
        for (Link& link : own) {
            if (link.wait == wait && link.counter == counter) {
                return link;
            }
        }
        return own.emplace_back(Link{wait, counter});
    }
};

/// The columns of `retirements` that differ from row to row.
struct Retirements {
    std::vector<std::int32_t> event, wait, instruction;
};

/// Follows one wave's operations from issue to wait.
class Follower {
public:
    Follower(const Program& program, const std::vector<Effect>& effects) : program_(&program), effects_(&effects) {}

    void execute(Position line, std::int64_t time, std::int32_t stall, std::int32_t duration, WaitSums& sums,
                 Retirements& log) {
        const Effect& effect = (*effects_)[static_cast<std::size_t>(line)];
        if (effect.waits) {
            wait(effect, {line, time}, duration, sums, log);
        } else {
            scoreboard_.issue(effect, {line, time + stall});
        }
    }

private:
    void wait(const Effect& effect, Operation wait, std::int32_t duration, WaitSums& sums, Retirements& log) {
        retired_.clear();
        std::array<std::size_t, counter_count + 1> starts{};
        std::size_t slowest = 0;
        double least_overdue = INFINITY;
        for (std::size_t counter = 0; counter < counter_count; ++counter) {
            if (effect.limits[counter] != Effect::no_limit) {
                scoreboard_.retire(static_cast<Counter>(counter), effect.limits[counter], retired_);
            }
            starts[counter + 1] = retired_.size();
            for (std::size_t at = starts[counter]; at < retired_.size(); ++at) {
                if (const double overdue = overdue_at(retired_[at], wait.issued + duration); overdue < least_overdue) {
                    least_overdue = overdue;
                    slowest = counter;
                }
            }
        }
        sums.seen[static_cast<std::size_t>(wait.line)] += static_cast<std::uint64_t>(duration);
        for (std::size_t counter = 0; counter < counter_count && !retired_.empty(); ++counter) {
            const std::size_t count = starts[counter + 1] - starts[counter];
            auto left = static_cast<std::uint32_t>(counter == slowest ? duration : 0);
            for (std::size_t at = 0; at < count; ++at) {
                const Operation& operation = retired_[starts[counter] + at];
                const std::uint32_t share = left / static_cast<std::uint32_t>(count - at);
                left -= share;
                Link& link = sums.link(operation.line, wait.line, static_cast<Counter>(counter));
                ++link.count;
                link.cycles += share;
                link.head_start +=
                    static_cast<std::uint64_t>(std::max<std::int64_t>(wait.issued - operation.issued, 0));
                log.event.push_back(static_cast<std::int32_t>(events_));
                log.wait.push_back(wait.line);
                log.instruction.push_back(operation.line);
            }
            events_ += count != 0 ? 1 : 0;
        }
    }

    /// How many of its usual latencies the operation would have taken, had it been the one that ended the wait.
    /// The trace does not say which of several counters reached its limit last; the least overdue is the likeliest.
    double overdue_at(const Operation& operation, std::int64_t end) const {
        constexpr double lds_cycles = 64;
        constexpr double scalar_cycles = 200;
        constexpr double vector_cycles = 500;
        const Class type = (*program_)[operation.line].type;
        const double otherwise = type == Class::smem ? scalar_cycles : lds_cycles;
        const bool vector = type == Class::vmem || type == Class::flat || type == Class::bvh;
        return static_cast<double>(end - operation.issued) / (vector ? vector_cycles : otherwise);
    }

    const Program* program_;
    const std::vector<Effect>* effects_;
    Scoreboard scoreboard_;
    std::vector<Operation> retired_;
    std::uint32_t events_ = 0;
};

} // namespace stallscope::stitch
