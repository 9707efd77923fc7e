// What the code alone says about each instruction. docs/machine-code.md defines the terms.
#pragma once

#include "program.hpp"

#include <cmath>

namespace stallscope::sass {

enum class Role : std::uint8_t { unknown, address, loop, test, data };
enum class Pattern : std::uint8_t { unknown, uniform, contiguous, strided, row, gather };
enum class Idiom : std::uint8_t {
    plain,
    integer_division,
    float_division,
    root,
    library_math,
    to_double,
    spill,
    indexed_array,
    staged_copy,
    prefetch,
    async_copy,
    retry_loop,
    rolled_loop,
    unoptimised,
};

/// NaN is unknown.
struct Facts {
    Role role = Role::unknown;
    Idiom idiom = Idiom::plain;
    Pattern pattern = Pattern::unknown;
    Space space = Space::none;
    bool steers = false; ///< an address or a test depends on its result
    bool is_invariant = false;
    bool is_serial = false;
    bool is_divergent = false;
    bool is_misaligned = false;
    unsigned open_loops = 0;
    double runs = 0;
    double trips = NAN;
    double active = NAN;
    double warp_share = NAN;
    double stride = NAN;
    double transactions = NAN;
    double needed = NAN;
    double reuse = NAN;
    double sector_use = NAN;
};

/// Sets `role`, `steers`, `is_invariant` and `is_serial`.
void find_roles(const Program& program, std::vector<Facts>& facts);
/// Sets `idiom` for the compiler's sequences of arithmetic.
void find_arithmetic_idioms(const Program& program, std::vector<Facts>& facts);
/// Runs one block of the launch on stand-in data, and sets the counts and what is known of each access.
void rehearse(const Program& program, const Kernel& kernel, const Shape& shape, std::vector<Facts>& facts);
/// Sets `idiom` for the ways of moving data and of looping, given the counts.
void find_structural_idioms(const Program& program, std::vector<Facts>& facts);

/// All of the above, in that order.
std::vector<Facts> analyse(const Program& program, const Kernel& kernel, const Shape& shape);

/// Empty for the first of each.
std::string_view name_of(Role role);
std::string_view name_of(Pattern pattern);
std::string_view name_of(Idiom idiom);

} // namespace stallscope::sass
