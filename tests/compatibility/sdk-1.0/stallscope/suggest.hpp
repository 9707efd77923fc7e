// "Did you mean …?" for mistyped names.
#pragma once

#include <stallscope/text.hpp>

#include <numeric>
#include <utility>

namespace stallscope {

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(b[j]) ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
        }
    }
    return row.back();
}

/// The tail of an error message: `; did you mean "derive"? (available: derive, filter)`. A long list is left out.
inline std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
    constexpr std::size_t longest_compared = 200;
    constexpr std::size_t most_listed = 40;
    typed = typed.substr(0, longest_compared);
    std::string tail;
    std::size_t best = std::max<std::size_t>(2, typed.size() / 2) + 1;
    for (const std::string& name : known) {
        if (const std::size_t distance = edit_distance(typed, name); distance < best) {
            best = distance;
            tail = "; did you mean \"" + name + "\"?";
        }
    }
    if (!known.empty() && known.size() <= most_listed) {
        tail += " (available: " + join(known, ", ") + ")";
    }
    return tail;
}

} // namespace stallscope
