#pragma once

#include "run.hpp"

namespace stallscope::diff {

/// A kernel in both runs, or one that was added or removed.
struct Pair {
    const Kernel* base = nullptr;
    const Kernel* next = nullptr;

    bool is_matched() const { return base != nullptr && next != nullptr; }
    const std::string& name() const { return next != nullptr ? next->name : base->name; }
};

using Kernels = std::vector<const Kernel*>;

Kernels kernels_of(const Run& run);

struct Renames {
    std::vector<std::string> assignments{}; ///< OLD=NEW
    bool must_apply = true;                 ///< else one that fits no kernels is passed over
};

/// A pair for each of `next`, in its order, then the removed kernels. docs/comparing.md gives the rules.
std::vector<Pair> match_kernels(Kernels base, const Kernels& next, const Renames& renames = {});

} // namespace stallscope::diff
