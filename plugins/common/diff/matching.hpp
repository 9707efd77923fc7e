#pragma once

#include "side.hpp"

namespace stallscope::diff {

/// A figure on both sides; either may lack it.
struct Change {
    const Figure* base = nullptr;
    const Figure* next = nullptr;

    const Figure& figure() const { return next != nullptr ? *next : *base; }
    bool is_complete() const { return base != nullptr && next != nullptr; }
    double before() const { return base != nullptr ? base->median : absent_number; }
    double after() const { return next != nullptr ? next->median : absent_number; }
    double ratio() const { return before() == after() ? 1 : after() / before(); }
    /// Whether either side's median lies within the other's own launches. So does a figure that did not change.
    bool is_within_spread() const;
};

/// A kernel on both sides, or one that was added or removed.
struct Pair {
    const Kernel* base = nullptr;
    const Kernel* next = nullptr;
    std::vector<Change> changes{};
    /// The cost of each grid and block that both sides launch, if either launches several.
    std::vector<std::pair<std::string_view, Change>> shapes{};

    bool is_matched() const { return base != nullptr && next != nullptr; }
    const std::string& name() const { return next != nullptr ? next->name : base->name; }
    /// Null if neither side has such a figure.
    const Change* change(std::string_view figure) const;
};

/// Pairs kernels by `renames` (OLD=NEW), then by name, then by name without parameters and template arguments.
/// A lone kernel on each side is a pair whatever its name. The pairs point into the sides.
std::vector<Pair> match_kernels(const Side& base, const Side& next, const std::vector<std::string>& renames);

Pair pair_of(const Kernel* base, const Kernel* next);

} // namespace stallscope::diff
