// The pictures that go with the findings.
#pragma once

#include "facts.hpp"

namespace stallscope::diagnose {

struct Charts {
    Rows resources; ///< how busy each is
    Rows roofline;  ///< from the quantities `flops_KIND` and `peak_flops_KIND`
    Rows ceilings;
};

/// Reads only the quantities and the resources, so another thread may apply the rules meanwhile.
Charts charts_of(const Facts& facts);

void add_charts(Context& context, Charts charts);

} // namespace stallscope::diagnose
