// What the launch counts say of two captures: that one is longer, or that one stopped early.
#pragma once

#include "timing.hpp"

namespace stallscope::diff {

/// Sets the `scale` of the timing and of its kernels.
void find_scale(Timing& timing);

/// Sets `lost` and `lacks_work`, once the totals are known.
void find_lost_work(Timing& timing);

} // namespace stallscope::diff
