// An iteration takes at least the pressure on the busiest resource, its micro-ops over the dispatch width, and the
// latency of its slowest loop-carried chain. The greatest is the limit, and the next one bounds the gain.
#pragma once

#include "chains.hpp"

#include <string>

namespace stallscope::mca {

/// Figures are cycles per iteration.
struct Loop {
    double cycles = 0;
    double fill = 0; ///< the part of `cycles` that goes on filling the pipeline at the start
    double uops = 0;
    double width = 0;
    std::vector<Code> code;
    std::string_view unmodelled; ///< an instruction whose latency is only a stand-in
    std::vector<double> instruction_uops;
    std::vector<double> critical; ///< the latency of each instruction in llvm-mca's own critical sequence
    std::vector<std::string_view> busiest;
    double busiest_pressure = 0;
    double next_pressure = 0;
    std::vector<double> on_busiest; ///< for each instruction
    Chains chains;
    std::string_view full_queue; ///< the one that holds up dispatch most
    double queue_stalls = 0;

    double dispatch() const { return uops / width; }
};

struct Verdict {
    std::string cause;
    std::string limit;
    double speedup;
    std::string evidence;
    std::string advice;
    std::vector<double> cycles; ///< each instruction's part in the limit
};

Verdict verdict_of(const Loop& loop);

} // namespace stallscope::mca
