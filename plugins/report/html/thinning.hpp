// Drops rows from views that are too large to send, in the way that keeps most of each kind's picture.
#pragma once

#include "slice.hpp"

namespace stallscope::html {

/// No part keeps much more than `most` rows, and all charts together keep about `most_in_charts`.
void thin(Context& context, std::vector<SlicedView>& views, std::size_t most, std::size_t most_in_charts);

} // namespace stallscope::html
