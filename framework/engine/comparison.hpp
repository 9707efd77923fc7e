// The host's side of `diff` and `trend`: each run is analysed alone, and a stage then sees them all.
//
// The stage gets each run's tables, `diagnostics` among them, as base/NAME and new/NAME or as 0/NAME, 1/NAME and so on,
// and the table `runs` (run, input, errors). Only what it makes is kept.
#pragma once

#include "engine/call.hpp"

namespace stallscope::host {

enum class Comparison : std::uint8_t { diff, trend };

Analysis compare_runs(Call& call, const Request& request, Comparison comparison);

} // namespace stallscope::host
