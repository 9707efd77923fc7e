// The rows and columns of a table that one view needs, and how the page receives them.
#pragma once

#include <stallscope/view_data.hpp>

namespace stallscope::html {

/// The rows of one launch or input, or all rows of a view of the whole run.
struct Part {
    std::string key;
    RowList rows;
    std::size_t total = 0; ///< before thinning
};

struct Slice {
    std::string scope; ///< "launch", "input", or "run" where one part serves every choice
    std::vector<Column> columns;
    std::vector<Part> parts;
};

struct SlicedView {
    Node view;
    Table table;
    Slice rows;
    Slice side; ///< of the table that `marks`, `ceilings` or `links` names
};

SlicedView slice_view(const Context& context, const Node& view);

/// Every row of those columns that the table has.
Slice slice_columns(const Table& table, std::initializer_list<std::string_view> names);

/// Column by column, with text as positions in a list of words. page/src/data/report.ts has the types.
Json to_json(const Slice& slice);

} // namespace stallscope::html
