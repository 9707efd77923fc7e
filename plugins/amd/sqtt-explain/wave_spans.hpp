#pragma once

#include <stallscope/context.hpp>

namespace stallscope::explain {

/// Makes `wave_spans`: each wave on its slot's track, and inside it its instructions if `records` was kept, or else its
/// states. Returns the key `export` of a timeline that points there.
Json add_wave_spans(Context& context);

} // namespace stallscope::explain
