// The median of a figure over a kernel's launches, and how far they differ by chance.
#pragma once

#include "side.hpp"

#include <stallscope/view_data.hpp>

namespace stallscope::diff {

/// The rows of one kernel in one table.
struct Repeats {
    RowList rows;
    std::vector<double> weights;     ///< how many launches each row stands for
    std::vector<std::size_t> shapes; ///< equal for rows whose launches have the same grid and block
};

/// Sets the figure's median, low and high. Returns false if no row has a value.
bool summarise(Figure& figure, const Column& column, const Repeats& repeats);

} // namespace stallscope::diff
