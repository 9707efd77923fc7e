// The rows and columns of a table that one view needs.
#pragma once

#include "shared/spans.hpp"

#include <map>

namespace stallscope::html {

/// The rows of one launch, kernel or input, or all rows of a view of the whole run.
struct Part {
    std::string key;
    RowList rows;
    std::size_t total = 0;               ///< before thinning
    std::vector<report::Track> tracks{}; ///< of a timeline: `rows` has one for each of their spans
};

struct Slice {
    std::string scope; ///< "launch", "kernel", "input", or "run" where one part serves every choice
    std::vector<Column> columns;
    std::vector<Part> parts;
};

struct SlicedView {
    Node view;
    Table table;
    Slice rows;
    std::map<std::string, Slice> sides; ///< of the tables that keys such as `marks` name, by that key
};

SlicedView slice_view(const Context& context, const Node& view);

/// Those rows of those columns that the table has.
Slice slice_columns(const Table& table, const RowList& rows, std::initializer_list<std::string_view> names);

/// No part keeps much more than `most` rows, and all charts together keep about `most_in_charts`.
void thin(Context& context, std::vector<SlicedView>& views, std::size_t most, std::size_t most_in_charts);

} // namespace stallscope::html
