// Finds where a figure that is measured in run after run changed for good.
#pragma once

#include "estimate.hpp"

namespace stallscope::diff {

struct Series {
    std::vector<double> values;
    double error = 0;              ///< of one value, relative, as the launches within the runs show it
    bool is_error_assumed = false; ///< they show none
    bool is_exact = false;         ///< a count, or simulated
};

struct Shift {
    bool is_creep = false;
    std::size_t first = 0;       ///< the first value with the change
    std::size_t last = 0;        ///< where a creep ends, or up to where a step's level holds
    Change change;               ///< of the level
    bool is_unconfirmed = false; ///< only the newest value has it, and earlier ones strayed as far and came back
};

struct Course {
    std::vector<double> levels; ///< the values without their noise
    std::vector<Shift> shifts;
};

/// `risk` is the chance of finding any shift in a steady series. Time is linear in the number of values.
Course follow(const Series& series, double risk);

} // namespace stallscope::diff
