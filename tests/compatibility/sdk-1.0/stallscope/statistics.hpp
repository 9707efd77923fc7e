#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace stallscope {

/// The values that are present, in ascending order.
inline std::vector<double> sorted_present(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::sort(values.begin(), values.end());
    return values;
}

/// Interpolates between sorted values; NaN if there are none. `share` is 0 to 1.
inline double quantile(const std::vector<double>& sorted, double share) {
    if (sorted.empty()) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const double position = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const double part = position - static_cast<double>(below);
    return part == 0 ? sorted[below] : sorted[below] + (part * (sorted[below + 1] - sorted[below]));
}

inline double median(std::vector<double> values) { return quantile(sorted_present(std::move(values)), 0.5); }

struct Weighted {
    double value;
    double weight;
};

/// The values on either side of half the weight; they are the same one unless it falls just between two. NaN if empty.
inline std::pair<double, double> weighted_middle(std::vector<Weighted> values) {
    std::erase_if(values, [](const Weighted& one) { return std::isnan(one.value) || !(one.weight > 0); });
    std::sort(values.begin(), values.end(), [](const Weighted& a, const Weighted& b) { return a.value < b.value; });
    double excess = 0; // of the weight above over that below
    for (const Weighted& one : values) {
        excess += one.weight;
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (excess -= 2 * values[at].weight; excess <= 0 || at + 1 == values.size()) {
            return {values[at].value, values[excess == 0 && at + 1 < values.size() ? at + 1 : at].value};
        }
    }
    return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
}

inline double weighted_median(std::vector<Weighted> values) {
    const auto [lower, upper] = weighted_middle(std::move(values));
    return lower == upper ? lower : lower + ((upper - lower) / 2);
}

} // namespace stallscope
