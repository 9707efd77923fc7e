// Which launches, kernels and inputs have their own views in the page. The others have only rows in the run's views.
#pragma once

#include "slice.hpp"

namespace stallscope::html {

struct Details {
    std::vector<std::string> kept; ///< the most telling first
    std::size_t omitted = 0;
};

/// At most `most` launches, kernels or inputs, by `scope`; no more are added past `most_cells`.
Details choose_details(const Context& context, const std::vector<SlicedView>& views, std::string_view scope,
                       std::size_t most, std::size_t most_cells);

/// Drops the parts of that scope that are not kept.
void keep_details(std::vector<SlicedView>& views, std::string_view scope, const Details& details);

} // namespace stallscope::html
