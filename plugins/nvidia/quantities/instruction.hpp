// What a SASS instruction does and waits for, without a disassembler.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace stallscope::nvidia {

/// In the words of the table `code`; empty where unknown.
struct Instruction {
    std::string_view name{};
    std::string_view kind{};
    std::string_view space{};
    unsigned sets = 0;     ///< a mask of scoreboards
    unsigned waits_on = 0; ///< likewise
};

/// From the 128-bit encoding, which Volta to Blackwell share.
Instruction decode(std::uint64_t low, std::uint64_t high);

/// From a disassembly such as "@P0 LDG.E R2, [R4]".
Instruction parse(std::string_view text);

} // namespace stallscope::nvidia
