// Which launches and inputs have their own views in the page. The others have only their rows in the run's views.
#pragma once

#include "slice.hpp"

namespace stallscope::html {

struct Details {
    std::vector<std::string> kept; ///< the most telling first
    std::size_t omitted = 0;
};

/// Keeps the parts of at most `most` launches or inputs, by `scope`, and stops adding more past `most_cells`.
Details keep_details(const Context& context, std::vector<SlicedView>& views, std::string_view scope, std::size_t most,
                     std::size_t most_cells);

} // namespace stallscope::html
