// All the data of a page, cut down until it fits.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::html {

struct Limits {
    std::size_t details = 0; ///< launches, kernels and inputs with views of their own
    std::size_t rows = 0;    ///< of one view
    std::size_t bytes = 0;
};

/// JSON with no "<" in it, so that no text can end the script element that holds it.
std::string page_contents(Context& context, Limits limits);

} // namespace stallscope::html
