// The pictures that go with the findings.
#pragma once

#include "facts.hpp"

namespace stallscope::diagnose {

/// Makes `resources`: how busy each resource is.
void add_resources(Context& context, const Facts& facts);

/// Makes `roofline` and `ceilings` from the quantities `flops_KIND` and `peak_flops_KIND`.
void add_roofline(Context& context, const Table& quantities);

} // namespace stallscope::diagnose
