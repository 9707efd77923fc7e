// The steps that turn any vendor's facts about instructions into what the rules and the reports read.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope::diagnose {

/// Derives what a profiler left unsaid: a launch's stalls from those of its instructions, and `dependencies` from
/// its code.
void complete_evidence(Context& context);

} // namespace stallscope::diagnose
