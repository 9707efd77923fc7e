// Which members of a group the tree shows. Both rules leave the largest first, and drop those that are 0.
#pragma once

#include "quantities.hpp"

namespace stallscope::topdown {

inline double sum(const std::vector<Member>& members) {
    double total = 0;
    for (const Member& member : members) {
        total += member.value;
    }
    return total;
}

inline void keep_largest(std::vector<Member>& members, double count) {
    std::erase_if(members, [](const Member& member) { return !(member.value > 0); });
    std::sort(members.begin(), members.end(), [](const Member& a, const Member& b) {
        return a.value != b.value ? a.value > b.value : a.name < b.name;
    });
    if (count < static_cast<double>(members.size())) {
        members.resize(static_cast<std::size_t>(count));
    }
}

inline constexpr std::size_t fewest_pruned_to = 2;

/// Turns values into shares of their sum, and drops the smallest while those kept exceed `max_share`.
inline void rank_by_share(std::vector<Member>& members, double count, double max_share) {
    const double total = sum(members);
    keep_largest(members, count);
    while (max_share < 1 && members.size() > fewest_pruned_to && sum(members) > max_share * total) {
        members.pop_back();
    }
    for (Member& member : members) {
        member.value /= total;
    }
}

/// Turns percentages into shares, and drops the smallest while they are under `busy_percent`.
inline void rank_by_utilisation(std::vector<Member>& members, double count, double busy_percent) {
    keep_largest(members, count);
    while (members.size() > fewest_pruned_to && members.back().value < busy_percent) {
        members.pop_back();
    }
    for (Member& member : members) {
        member.value /= 100;
    }
}

} // namespace stallscope::topdown
