// Finding the rows of a launch.
#pragma once

#include <stallscope/table.hpp>

#include <algorithm>
#include <numeric>

namespace stallscope {

/// Finds the rows of each launch in a table, by its column `launch`. Valid as long as the table.
/// It needs no memory where the rows are in the order of their launches, as they nearly always are.
class LaunchRows {
public:
    explicit LaunchRows(const Table& table) : launch_(table["launch"]) {
        std::size_t in_order = 1;
        while (in_order < launch_.size() && number(in_order - 1) <= number(in_order)) {
            ++in_order;
        }
        if (in_order < launch_.size()) {
            order_.resize(launch_.size());
            std::iota(order_.begin(), order_.end(), 0);
            std::ranges::stable_sort(order_, {}, [&](std::size_t row) { return number(row); });
        }
    }

    /// The launch's first row. Nothing for an absent launch.
    std::optional<std::size_t> find(std::optional<std::int64_t> launch) const {
        const std::size_t at = launch ? lower_bound(*launch) : launch_.size();
        return at < launch_.size() && launch_.integer(row_at(at)) == launch ? std::optional(row_at(at)) : std::nullopt;
    }

    /// All its rows, in the table's order.
    std::vector<std::size_t> all(std::int64_t launch) const {
        std::vector<std::size_t> rows;
        for (std::size_t at = lower_bound(launch); at < launch_.size() && number(row_at(at)) == launch; ++at) {
            rows.push_back(row_at(at));
        }
        return rows;
    }

private:
    std::int64_t number(std::size_t row) const { return launch_.integer(row).value_or(absent_cell<std::int64_t>); }
    std::size_t row_at(std::size_t position) const { return order_.empty() ? position : order_[position]; }

    std::size_t lower_bound(std::int64_t launch) const {
        const auto usual = static_cast<std::size_t>(launch); // where `launches` has it, unless some were dropped
        if (usual < launch_.size() && number(row_at(usual)) == launch &&
            (usual == 0 || number(row_at(usual - 1)) < launch)) {
            return usual;
        }
        std::size_t low = 0;
        for (std::size_t high = launch_.size(); low < high;) {
            const std::size_t middle = std::midpoint(low, high);
            number(row_at(middle)) < launch ? low = middle + 1 : high = middle;
        }
        return low;
    }

    Column launch_;
    std::vector<std::size_t> order_; ///< empty if the rows are in order
};

} // namespace stallscope
