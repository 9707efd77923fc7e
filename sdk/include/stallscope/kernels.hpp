// Launches grouped by kernel, as every report ranks them.
#pragma once

#include <stallscope/statistics.hpp>
#include <stallscope/view_data.hpp>

namespace stallscope {

/// What a launch costs: its `duration_ns`, or its `cycles` where no launch has a time.
inline Column launch_cost(const Table& launches) {
    const Column duration = launches["duration_ns"];
    for (std::size_t row = 0; row < duration.size(); ++row) {
        if (duration.has(row)) {
            return duration;
        }
    }
    return launches["cycles"] ? launches["cycles"] : duration;
}

struct KernelGroup {
    std::string name;
    RowList rows;                   ///< in `launches`
    double launches = 0;            ///< more than the rows, where a row is the average of several `invocations`
    std::vector<double> costs;      ///< those that are known, ascending
    double total = absent_number;   ///< over all launches
    std::size_t representative = 0; ///< the row of the launch that reports show
    double median = absent_number;
};

namespace detail {

/// That of the median launch (the lower of two), unless far longer launches take most of the time.
inline double representative_cost(std::vector<Weighted> costs) {
    constexpr double far_longer = 4;
    const double by_launches = weighted_middle(costs).first;
    for (Weighted& cost : costs) {
        cost.weight *= cost.value;
    }
    const double by_time = weighted_middle(std::move(costs)).first;
    return by_time > far_longer * by_launches ? by_time : by_launches;
}

} // namespace detail

/// Of those rows of `launches`. The costliest first; ties keep the order of their first launches.
inline std::vector<KernelGroup> group_kernels(const Table& launches, const RowList& rows) {
    const Column cost = launch_cost(launches);
    const Column invocations = launches["invocations"];
    std::vector<KernelGroup> kernels;
    for (RowGroup& group : group_rows(rows, launches["kernel"])) {
        KernelGroup kernel{std::move(group.name), std::move(group.rows), 0, {}};
        std::vector<Weighted> weighted;
        for (const std::size_t row : kernel.rows) {
            const double times = invocations.has(row) ? invocations.number(row) : 1;
            kernel.launches += times;
            if (cost.has(row)) {
                kernel.total = (kernel.costs.empty() ? 0 : kernel.total) + (times * cost.number(row));
                kernel.costs.push_back(cost.number(row));
                weighted.push_back({cost.number(row), times});
            }
        }
        kernel.costs = sorted_present(std::move(kernel.costs));
        kernel.median = weighted_median(weighted);
        const double typical = detail::representative_cost(std::move(weighted));
        const auto found = std::find_if(kernel.rows.begin(), kernel.rows.end(),
                                        [&](std::size_t row) { return cost.number(row) == typical; });
        kernel.representative = found != kernel.rows.end() ? *found : kernel.rows.front();
        kernels.push_back(std::move(kernel));
    }
    std::stable_sort(kernels.begin(), kernels.end(), [](const KernelGroup& a, const KernelGroup& b) {
        return a.total > b.total || (!std::isnan(a.total) && std::isnan(b.total));
    });
    return kernels;
}

inline std::vector<KernelGroup> group_kernels(const Table& launches) {
    return group_kernels(launches, rows_in_focus({}, launches, {}));
}

} // namespace stallscope
