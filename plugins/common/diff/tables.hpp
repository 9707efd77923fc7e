// The tables and views of a comparison.
#pragma once

#include "matching.hpp"

namespace stallscope::diff {

struct Comparison {
    const Side* base;
    const Side* next;
    std::vector<Pair> pairs;
    Pair whole_run;
};

/// `changes`: every figure of every kernel.
void add_changes(Context& context, const Comparison& comparison);

/// `movers`, `finding_changes` and `change_tree`: why each kernel's time changed.
void add_explanation(Context& context, const Comparison& comparison);

} // namespace stallscope::diff
