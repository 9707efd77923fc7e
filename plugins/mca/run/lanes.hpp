#pragma once

#include "report.hpp"

namespace stallscope::mca {

/// How many elements the region's widest vector instruction handles; 1 for scalar code. A scalable vector counts as
/// the 128 bits that it has at least.
int lanes_of(const Region& region);

} // namespace stallscope::mca
