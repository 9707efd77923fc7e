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

} // namespace stallscope
