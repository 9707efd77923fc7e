// Follows code positions through registers and scratch, for listings in which a logged address cannot be looked up.
#pragma once

#include "program.hpp"

#include <map>

namespace stallscope::stitch {

/// What an instruction does to the positions that a wave holds. Only the low register of a pair is followed.
struct Move {
    enum class Action : std::uint8_t { nothing, forget, set, copy, write_lane, read_lane, spill, reload, call, jump };

    Action action = Action::nothing;
    int to = 0;               ///< a register, or the scratch slot of a spill
    int from = 0;             ///< a register, or the scratch slot of a reload; 0 holds nothing
    int number = 1;           ///< the lane, or how many registers are written
    Position value = nowhere; ///< what `set` sets; where a direct `call` goes
};

/// One for each line.
std::vector<Move> moves_of(const Program& program);

class Registers {
public:
    /// Returns where the wave goes on: `following` unless it jumps, and `nowhere` if the target is not known.
    Position apply(const Move& move, Position following);

private:
    using Lanes = std::map<int, Position>; ///< a scalar register has lane 0

    Position read(int place, int lane) const;
    void copy(int to, int from);

    std::map<int, Lanes> held_;
    /// By slot and depth of call: the same base register and offset mean another slot in each frame.
    std::map<std::pair<int, std::size_t>, Lanes> frames_;
    std::vector<Position> returns_;
};

} // namespace stallscope::stitch
