// A view's cells as people read them. The page's drawing.ts has the same rules, and a browser test compares the two.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::report {

/// The least speedup of a findings view that is worth doing. A smaller one is within the model's error.
double least_worthwhile(const Node& view);

/// `1.20× to 1.70×`; empty unless both ends are known and read differently.
std::string range_text(double low, double high, std::string_view unit);

/// Where a line's axis starts at the latest: at 0, unless the view says not `from_zero`. It then still spans a tenth of
/// the greatest value, so that noise does not look like change.
double axis_floor(const Node& view, double least, double greatest);

/// With its unit, its range if the view's `ranges` gives one, and `≈` before it if it is assumed.
std::string cell_text(const Node& view, const Table& table, const Column& column, std::size_t row);

} // namespace stallscope::report
