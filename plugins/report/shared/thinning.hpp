// Drops rows from views that are too large to show, in the way that keeps most of each kind's picture.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::report {

/// Whether the view's rows are samples along an axis, of which some can stand for all.
bool is_chart(const Node& view);

/// Not many more than `most` of the rows, in their order. For timelines, see spans.hpp.
RowList thinned(const Node& view, const Table& table, RowList rows, std::size_t most);

/// Which rows that leaves, such as "the hottest lines".
std::string_view what_thinning_keeps(const Node& view);

} // namespace stallscope::report
