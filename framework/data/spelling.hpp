// Telling a misspelt name from one of a plugin's own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stallscope::host {

inline bool lists(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

/// How ready to take one name for a slip of another.
enum class Suspicion : std::uint8_t {
    low, ///< letter case, two letters swapped, one more or less, or one other in a long name; a plural is no slip
    high ///< also a plural, one other letter in a short name, and two slips in a long one
};

/// Names that differ in a digit, such as `l1_hits` and `l2_hits`, are never slips of each other.
bool is_slip(std::string_view typed, std::string_view known, Suspicion suspicion);

/// The first of `known` that `typed` is a slip of, or empty.
std::string meant_name(std::string_view typed, const std::vector<std::string>& known, Suspicion suspicion);

} // namespace stallscope::host
