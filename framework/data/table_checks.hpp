// Holds what plugins append against the schema. Tables and columns of their own pass, unless they look like slips.
#pragma once

#include "data/stored_table.hpp"

namespace stallscope::host {

/// Throws a `std::logic_error`, a fault of the plugin. `stored` is the table so far, or null; `declared` are the tables
/// in the plugin's `Spec`.
void check_rows(const Table& rows, const StoredTable* stored, const std::vector<std::string>& declared);
/// The same for columns that are added to `stored`, or replace some of its own.
void check_new_columns(const Table& columns, const StoredTable& stored);

/// Says which column of `rows` has another unit than it has in `stored`; empty if none has.
std::string unit_clash(const Table& rows, const StoredTable& stored);

/// Says which of the causes in `findings` is nearly a shared one; empty if none is.
std::string doubtful_cause(const Table& findings);

} // namespace stallscope::host
