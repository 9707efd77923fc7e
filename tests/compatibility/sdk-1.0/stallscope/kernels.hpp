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
    std::size_t representative = 0; ///< the row of the first launch with the median cost (the lower of two)
};

/// The costliest first; ties keep the order of their first launches.
inline std::vector<KernelGroup> group_kernels(const Table& launches) {
    const Column cost = launch_cost(launches);
    const Column invocations = launches["invocations"];
    std::vector<KernelGroup> kernels;
    for (RowGroup& group : group_rows(rows_in_focus({}, launches, {}), launches["kernel"])) {
        KernelGroup kernel{std::move(group.name), std::move(group.rows), 0, {}};
        for (const std::size_t row : kernel.rows) {
            const double times = invocations.has(row) ? invocations.number(row) : 1;
            kernel.launches += times;
            if (cost.has(row)) {
                kernel.total = (kernel.costs.empty() ? 0 : kernel.total) + (times * cost.number(row));
                kernel.costs.push_back(cost.number(row));
            }
        }
        kernel.costs = sorted_present(std::move(kernel.costs));
        kernel.representative = kernel.rows.front();
        if (!kernel.costs.empty()) {
            const double middle = kernel.costs[(kernel.costs.size() - 1) / 2];
            kernel.representative = *std::find_if(kernel.rows.begin(), kernel.rows.end(),
                                                  [&](std::size_t row) { return cost.number(row) == middle; });
        }
        kernels.push_back(std::move(kernel));
    }
    std::stable_sort(kernels.begin(), kernels.end(), [](const KernelGroup& a, const KernelGroup& b) {
        return a.total > b.total || (!std::isnan(a.total) && std::isnan(b.total));
    });
    return kernels;
}

} // namespace stallscope
