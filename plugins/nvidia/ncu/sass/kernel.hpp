// What the analysis is given: a kernel's machine code, and the shape of its launch.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace stallscope::sass {

inline constexpr std::size_t warp_threads = 32;
inline constexpr std::size_t most_block_threads = 1024;

struct Kernel {
    /// A function that the compiler appended to the kernel, such as a division's slow path.
    struct Routine {
        std::uint64_t offset = 0;
        std::string_view name;
    };
    struct Parameter {
        std::uint32_t offset = 0; ///< in constant bank 0
        std::uint32_t bytes = 0;
    };

    std::string_view machine_code;
    unsigned arch = 0; ///< 86 for sm_86
    bool is_debug_build = false;
    std::vector<Routine> routines;
    std::vector<Parameter> parameters;
};

struct Shape {
    std::array<std::uint32_t, 3> block{};
    /// The index of the block to study: off the grid's edge, where there is room. It is 0 only along an axis of one
    /// block. The grid matters no further, so that launches of many sizes share an analysis.
    std::array<std::uint32_t, 3> index{1, 1, 1};

    std::size_t threads() const { return std::size_t{block[0]} * block[1] * block[2]; }
    auto operator<=>(const Shape&) const = default;
};

/// The bytes are not code that a compiler could have made.
struct DamagedCode : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace stallscope::sass
