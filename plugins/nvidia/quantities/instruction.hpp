// What a SASS instruction does and waits for, without a disassembler.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace stallscope::nvidia {

enum class Kind : std::uint8_t {
    other,
    multiply_add,
    fp64, ///< arithmetic, or a conversion to or from it
    special,
    global_load,
    global_store,
    local,
    shared,
    constant,
    atomic,
    barrier,
    fence,
    call,
    exit,
};

/// A warp has six scoreboards. An instruction of variable latency sets one, and its consumers wait on it.
inline constexpr unsigned scoreboard_count = 6;

struct Instruction {
    Kind kind = Kind::other;
    unsigned sets = 0;     ///< a mask of scoreboards
    unsigned waits_on = 0; ///< likewise
};

/// From the 128-bit encoding, which Volta to Blackwell share.
Instruction decode(std::uint64_t low, std::uint64_t high);

/// From a disassembly such as "@P0 LDG.E R2, [R4]".
Kind kind_of_text(std::string_view text);

} // namespace stallscope::nvidia
