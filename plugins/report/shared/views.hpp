// Which views a report has, which of their rows belong to each launch, and what must be said before any of them.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::report {

inline constexpr double default_order = 100;

inline std::string_view scope_of(const Node& view) { return view["scope"].text("run"); }

/// The attached views, with their defaults filled in. A launch's `findings` view gets a twin for the findings that have
/// no launch, whose key `part_of` names it.
Json views_of_report(const Context& context);

/// `arranged_rows`, with findings of the whole run first and by rank.
RowList rows_shown(const Node& view, const Table& table, RowList rows);

/// The rows that a view shows for each of the foci, found in one pass over its table.
std::vector<RowList> rows_by_focus(const Node& view, const Table& table, const std::vector<Focus>& foci);

/// The rows of `diagnostics` that put the figures in doubt: untrusted captures, then errors.
RowList doubts(const Table& diagnostics);

/// A diagnostic with its place, as one line.
std::string diagnostic_text(const Table& diagnostics, std::size_t row);

} // namespace stallscope::report
