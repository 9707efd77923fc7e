// Divides an axis of text or numbers into a bounded number of slots, for bars and cells.
#pragma once

#include "plot.hpp"

#include <stallscope/statistics.hpp>
#include <stallscope/view_data.hpp>

namespace stallscope::image {

/// Text keeps the order in which it first appears. Where there are more than `most` values, neighbours share a bin.
class Bins {
public:
    Bins(const Column& column, const RowList& rows, std::size_t most) : column_(column) {
        column.is_text() ? find_names(rows) : find_numbers(rows);
        per_bin_ = std::max<std::size_t>(1, (values_.size() + most - 1) / most);
    }

    std::size_t size() const { return (values_.size() + per_bin_ - 1) / per_bin_; }
    bool merges() const { return per_bin_ > 1; }
    /// How many of the axis's values a bin holds.
    std::size_t values_in(std::size_t bin) const { return last(bin) + 1 - (bin * per_bin_); }

    /// A row's place on the axis; absent if it has none.
    double position(std::size_t row) const {
        return column_.is_text() && column_.has(row) ? position_of_code_[static_cast<std::size_t>(column_.code(row))]
                                                     : column_.number(row);
    }

    std::optional<std::size_t> bin(std::size_t row) const {
        const double at = position(row);
        if (!is_drawable(at)) {
            return std::nullopt;
        }
        return static_cast<std::size_t>(std::lower_bound(values_.begin(), values_.end(), at) - values_.begin()) /
               per_bin_;
    }

    /// A bin reaches half a usual step to each side, so that a missing sample shows as a gap.
    Range extent(std::size_t bin) const {
        const auto reach = [&](std::size_t from, std::size_t to) {
            const double distance = to < values_.size() ? std::abs(values_[to] - values_[from]) : step_;
            return (distance < 1.9 * step_ ? distance : step_) / 2;
        };
        const std::size_t first = bin * per_bin_;
        return {values_[first] - reach(first, first - 1), values_[last(bin)] + reach(last(bin), last(bin) + 1)};
    }

    Axis axis(const AxisLabel& label) const {
        if (column_.is_text()) {
            return category_axis(names_, label.title);
        }
        const Range range = values_.empty() ? Range{} : Range{extent(0).low, extent(size() - 1).high};
        const bool whole = std::all_of(values_.begin(), values_.end(), [](double at) { return at == std::trunc(at); });
        Axis axis = linear_axis(range, label, Ends::exact, 10, whole);
        axis.grid = false;
        return axis;
    }

private:
    std::size_t last(std::size_t bin) const { return std::min(values_.size(), (bin + 1) * per_bin_) - 1; }

    void find_names(const RowList& rows) {
        position_of_code_.assign(column_.dictionary_size(), absent_number);
        for (const std::size_t row : rows) {
            if (column_.has(row) && std::isnan(position(row))) {
                values_.push_back(static_cast<double>(names_.size()));
                position_of_code_[static_cast<std::size_t>(column_.code(row))] = values_.back();
                names_.emplace_back(column_.text(row));
            }
        }
    }

    void find_numbers(const RowList& rows) {
        for (const std::size_t row : rows) {
            if (const double at = column_.number(row); is_drawable(at) && (values_.empty() || at != values_.back())) {
                values_.push_back(at);
            }
        }
        std::sort(values_.begin(), values_.end());
        values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
        std::vector<double> steps;
        for (std::size_t at = 1; at < values_.size(); ++at) {
            steps.push_back(values_[at] - values_[at - 1]);
        }
        step_ = steps.empty() ? 1 : median(std::move(steps));
    }

    Column column_;
    std::vector<double> values_; ///< distinct and ascending
    std::vector<std::string> names_;
    std::vector<double> position_of_code_;
    double step_ = 1;
    std::size_t per_bin_ = 1;
};

} // namespace stallscope::image
