// The token layouts and operation codes of gfx10 to gfx12.
#pragma once

#include "trace.hpp"

#include <array>
#include <initializer_list>
#include <string_view>

namespace stallscope::sqtt::rdna {

enum class Token : std::uint8_t {
    unknown,
    ignored,
    instruction,
    valu,
    immediate,
    immediates,
    ready,
    program_counter,
    wave_start,
    long_wave_start,
    wave_end,
    short_time,
    long_time,
    misc,
    register_write
};

struct Layout {
    Token token = Token::unknown;
    std::uint8_t bits = 4;
    std::uint8_t delta_low = 0; ///< where the time since the last token is
    std::uint8_t delta_bits = 0;
};

/// By a token's low 8 bits.
using Layouts = std::array<Layout, 256>;

inline Layouts layouts_of(int gfx) {
    Layouts all{};
    const auto define = [&](std::string_view low_bits, Token token, int bits, int delta_low, int delta_bits) {
        std::size_t pattern = 0;
        for (const char bit : low_bits) {
            pattern = (pattern * 2) + (bit == '1' ? 1 : 0);
        }
        for (; pattern < all.size(); pattern += std::size_t{1} << low_bits.size()) {
            all[pattern] = {token, static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(delta_low),
                            static_cast<std::uint8_t>(delta_bits)};
        }
    };
    const bool gfx12 = gfx == 12;
    define("010", Token::instruction, 20, gfx12 ? 3 : 4, 3);
    define("011", Token::valu, 12, 3, 3);
    define("1101", Token::immediate, 12, 4, 3);
    define("00100", Token::immediates, 24, 5, 3);
    define("10100", Token::ready, 24, 5, 3);
    define("0100001", Token::program_counter, gfx12 ? 72 : 64, 8, 3);
    define("01100", Token::wave_start, 32, 5, 2);
    define("11100", Token::long_wave_start, gfx12 ? 40 : 48, 5, 2);
    define("10101", Token::wave_end, 20, 5, 3);
    define("1000", Token::short_time, 8, 4, 4);
    define("0000001", Token::long_time, gfx == 11 ? 48 : 64, 0, 0);
    define("1001", Token::register_write, 64, 4, 3);
    define("1010001", Token::misc, 24, 7, 9);
    define("0000", Token::ignored, 4, 0, 0);                      // padding
    define("0010001", Token::ignored, 64, 0, 0);                  // header
    define("1110", Token::ignored, 8, 4, 2);                      // execution notice
    define("1111", Token::ignored, 8, 4, 2);                      // execution notice
    define("00101", Token::ignored, gfx12 ? 24 : 20, 5, 3);       // allocation
    define("1110001", Token::ignored, 64, 7, 3);                  // register's first value
    define("01100001", Token::ignored, 24, 8, 3);                 // event
    define("11100001", Token::ignored, 32, 8, 3);                 // event
    define("0110001", Token::ignored, gfx == 10 ? 64 : 48, 7, 2); // utilisation
    if (gfx12) {
        define("0000110", Token::ignored, 56, 7, 3); // shader data
        define("1000110", Token::ignored, 32, 7, 3);
        define("1100110", Token::ignored, 24, 7, 3);
        define("010110", Token::ignored, 48, 6, 3); // lane counts
    } else {
        define("00110", Token::ignored, 52, 5, 3); // shader data
        define("10110", Token::ignored, 28, 5, 3);
    }
    return all;
}

constexpr std::size_t op_indirect_jump = 5;
constexpr std::size_t op_trap = 6;
constexpr std::size_t op_trap_return = 117;

struct Operation {
    Category category = Category::none;
    std::uint8_t cycles = 1;
    bool foreign = false; ///< another SIMD's memory traffic
};

using Operations = std::array<Operation, 256>;

inline Operations operations_of(int gfx) {
    Operations all{};
    const auto each = [&](Category category, std::initializer_list<std::size_t> ops) {
        for (const std::size_t op : ops) {
            all[op] = {category};
        }
    };
    const auto timed = [&](Category category, std::size_t op, std::initializer_list<std::uint8_t> lengths) {
        for (const std::uint8_t length : lengths) {
            all[op++] = {category, length};
        }
    };
    const auto range = [&](Operation operation, std::size_t first, std::size_t last) {
        for (std::size_t op = first; op <= last; ++op) {
            all[op] = operation;
        }
    };
    each(Category::salu, {0, op_indirect_jump, 7, 114});
    each(Category::smem, {1, 2});
    each(Category::jump, {3});
    each(Category::next, {4});
    each(Category::context, {op_trap});
    each(Category::message, {9});
    timed(Category::valu, 10, {1, 4, 1, 2, 4, 1, 1, 1, 1}); // 15 is double precision, whose length depends on the chip
    timed(Category::valu, 115, {1, 2});
    each(Category::immed, {19});
    timed(Category::vmem, 33, {1, 2, 1, 2, 3, 4, 5, 6});
    timed(Category::flat, gfx == 10 ? 30 : 28, {2, 3, 4, 5, 6});
    timed(Category::lds, 41, {1, 1, 2, 3, 4, 5});
    each(Category::lds, {110, 111});
    timed(Category::vmem, 47, {1, 2, 1, 2, 3, 4, 5, 6});
    range({Category::vmem}, 55, 78);
    range({Category::bvh}, 103, 106);
    constexpr Operation foreign{Category::none, 0, true};
    range(foreign, 79, 102);
    range(foreign, 119, 120);
    if (gfx == 12) {
        each(Category::message, {122, 138});
        each(Category::salu, {135, 136, 137});
        timed(Category::valu, 140, {8, 16, 32, 64});
        each(Category::valu, {146, 147, 153});
        each(Category::smem, {150, 151});
        timed(Category::salu, 152, {3});
        timed(Category::salu, 155, {2, 5});
        range(foreign, 188, 221);
        range({Category::vmem}, 222, 255);
    }
    return all;
}

} // namespace stallscope::sqtt::rdna
