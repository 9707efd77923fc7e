// Holds the views that plugins attach against the schema and the tables. Both checks throw a `std::logic_error`.
#pragma once

#include "data/dataset.hpp"

namespace stallscope::host {

/// Its kind, its keys, and what they hold.
void check_view_keys(const Node& view);

/// The tables and columns that it names, once its plugin has run. One that is missing passes, because a counter may not
/// have been collected, unless it looks like a slip of one that is there. `declared` are the tables in the `Spec`.
void check_view_names(const Node& view, const Dataset& dataset, const std::vector<std::string>& declared);

} // namespace stallscope::host
