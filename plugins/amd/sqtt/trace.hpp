// The words that every part of the reader shares.
#pragma once

#include <cstdint>
#include <optional>

namespace stallscope::sqtt {

/// What kind of instruction issued, numbered as in rocprofv3's files and in the `tokens` table.
enum class Category : std::int8_t { none, smem, salu, vmem, flat, lds, valu, jump, next, immed, context, message, bvh };

struct Record {
    std::int64_t time = 0; ///< of the first attempt to issue
    std::int32_t stall = 0;
    std::int32_t duration = 0; ///< includes the stall
    Category category = Category::none;
    bool jumps = false; ///< the wave goes on at a logged address

    std::int64_t end() const { return time + duration; }
};

/// A place in the code, as a listing names it.
struct Location {
    std::optional<std::int64_t> code_object;
    std::int64_t address = 0;

    auto operator<=>(const Location&) const = default;
};

/// A wave's start or end on any compute unit.
struct WaveEvent {
    std::int64_t time = 0;
    int cu = 0;
    int simd = 0;
    int slot = 0;
    bool starts = false;
};

} // namespace stallscope::sqtt
