#pragma once

#include "standard_output.hpp"

namespace stallscope::gpgpusim {

/// Makes `printed_counters`, and from those each kernel's own `counters` and `unit_counters`, by the rules in
/// configs/gpgpusim/counters.yaml.
void add_counters(Context& context, const StandardOutput& output);

} // namespace stallscope::gpgpusim
