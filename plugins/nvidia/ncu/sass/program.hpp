// A kernel's instructions with their structure: blocks, loops and routines.
#pragma once

#include "instruction.hpp"
#include "kernel.hpp"

#include <limits>

namespace stallscope::sass {

using Index = std::uint32_t;
inline constexpr Index none = std::numeric_limits<Index>::max();

/// Instructions that run one after the other.
struct Block {
    Index first = 0;
    Index end = 0;
    Index next = none;        ///< if its last instruction does not jump
    std::vector<Index> jumps; ///< one, or the cases of a switch. An exit or a return jumps to `Program::sink`
    std::vector<Index> predecessors;
    Index callee = none;  ///< the routine that its last instruction calls
    Index routine = none; ///< `none` if nothing leads here
    Index loop = none;    ///< the innermost
    Index rank = none;    ///< in an order that has each block before those that it leads to, loops aside

    Index last() const { return end - 1; }
    template <class Visit> void each_successor(const Visit& visit) const {
        for (const Index jump : jumps) {
            visit(jump);
        }
        if (next != none) {
            visit(next);
        }
    }
};

struct Loop {
    Index header = 0;
    Index parent = none;
    unsigned depth = 1;
    bool is_innermost = true;
    std::vector<Index> members; ///< its own blocks and the headers of the loops directly inside, by rank
    std::vector<Index> blocks;  ///< those of inner loops too, by rank
    Index size = 0;             ///< in instructions
};

struct Routine {
    Index entry = 0;
    std::string_view name;      ///< without the prefixes that make it unique
    bool is_slow_path = false;  ///< for operands that ordinary data does not have
    bool is_compilers = false;  ///< and so has no source line of its own
    std::vector<Index> members; ///< as a loop's
    std::vector<Index> callers; ///< blocks
};

struct Program {
    /// Throws `DamagedCode`.
    explicit Program(const Kernel& kernel);

    std::vector<Instruction> instructions;
    std::vector<Block> blocks;
    std::vector<Loop> loops;       ///< inner before outer
    std::vector<Routine> routines; ///< the kernel first
    std::vector<Index> block_of;
    Index sink = 0; ///< an empty block after all others
    /// For each source, the nearest instruction above that writes it.
    std::vector<std::array<Index, source_count>> producers;

    Index loop_of(Index instruction) const { return blocks[block_of[instruction]].loop; }
    bool is_inside(Index block, Index loop) const;
};

} // namespace stallscope::sass
