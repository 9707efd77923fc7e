// What each instruction and source line costs once its waits have moved to what they wait for.
#pragma once

#include "instruction_facts.hpp"

namespace stallscope::diagnose {

/// Adds `cost` and more to `instructions`, makes `lines` where the reader did not, and shows the source and the
/// instructions. It changes tables that `facts` has borrowed, so it is their last use.
void add_listings(Context& context, InstructionFacts& facts);

} // namespace stallscope::diagnose
