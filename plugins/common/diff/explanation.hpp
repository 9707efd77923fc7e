// Why a kernel's time changed: the findings that went or came, and the figures that moved most.
#pragma once

#include "figures.hpp"

namespace stallscope::diff {

struct FindingChange {
    std::string_view status; ///< went, came or stayed
    std::string cause;
    std::string place;
    double base_speedup = absent_number;
    double new_speedup = absent_number;
};

std::vector<FindingChange> compare_findings(const std::vector<Finding>& base, const std::vector<Finding>& next);

/// The shares of the tree that moved most, then other shares, then counts.
std::vector<FigureChange> movers_of(const std::vector<FigureChange>& changes);

std::string label_of(const FigureChange& figure);

/// `1.20 ms → 1.44 ms`
std::string arrow(const Change& change, std::string_view unit);

} // namespace stallscope::diff
