#include "spread.hpp"

#include <stallscope/statistics.hpp>

#include <map>

namespace stallscope::diff {
namespace {

void drop_outliers(std::vector<double>& sorted) {
    constexpr std::size_t enough_for_quartiles = 5;
    double lower = quantile(sorted, 0.25);
    double upper = quantile(sorted, 0.75);
    double reach = 3 * (upper - lower); // Tukey's outer fences
    if (sorted.size() < enough_for_quartiles) {
        // One stray launch would stretch the quartiles of so few, but not their median deviation.
        lower = upper = quantile(sorted, 0.5);
        std::vector<double> deviations(sorted.size());
        std::ranges::transform(sorted, deviations.begin(), [&](double value) { return std::abs(value - lower); });
        reach = std::max(10 * median(std::move(deviations)), std::abs(lower) / 4);
    }
    std::erase_if(sorted, [&](double value) { return value < lower - reach || value > upper + reach; });
}

} // namespace

bool summarise(Figure& figure, const Column& column, const Repeats& repeats) {
    std::vector<Weighted> all;
    std::map<std::size_t, std::vector<double>> by_shape;
    for (std::size_t at = 0; at < repeats.rows.size(); ++at) {
        if (const double value = column.number(repeats.rows[at]); !std::isnan(value)) {
            all.push_back({value, repeats.weights[at]});
            by_shape[repeats.shapes[at]].push_back(value);
        }
    }
    figure.median = figure.low = figure.high = weighted_median(std::move(all));
    std::vector<double> alike;
    for (auto& [shape, values] : by_shape) {
        // Launches of other shapes do other work, so each shape is scaled to the common median.
        const double own = median(values);
        for (const double value : values) {
            alike.push_back(by_shape.size() == 1 ? value : figure.median * (value == own ? 1 : value / own));
        }
    }
    alike = sorted_present(std::move(alike));
    drop_outliers(alike);
    if (!alike.empty()) {
        figure.low = alike.front();
        figure.high = alike.back();
    }
    return !std::isnan(figure.median);
}

} // namespace stallscope::diff
