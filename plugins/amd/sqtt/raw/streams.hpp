#pragma once

#include "captures.hpp"
#include "feed.hpp"

namespace stallscope::sqtt {

/// Decodes the `.att` files of one dispatch, with the listing that the options name or that lies beside them.
LaunchFacts read_streams(Feed& feed, const Capture& capture);

} // namespace stallscope::sqtt
