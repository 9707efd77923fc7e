// The times of one kernel's launches of one shape, in one run.
#pragma once

#include "estimate.hpp"

namespace stallscope::diff {

/// A row of `launches`: one launch, or a summary of `count`.
struct Reading {
    double time = absent_number; ///< a summary's mean
    std::size_t input = 0;
    double count = 1;
    double min = absent_number;
    double max = absent_number;
    double deviation = absent_number;
};

using Readings = std::vector<Reading>; ///< in the order of launch

/// The mean of some launches.
struct Level {
    double mean = absent_number;
    double scatter = 0; ///< one launch's variance, relative to the mean squared
    double count = 0;
    double freedom = 0;             ///< of `scatter`; 0 if nothing measured it
    std::vector<double> by_input{}; ///< the mean in each input, if there are several
};

struct Sample {
    Sample() = default;
    explicit Sample(const Readings& readings);

    bool is_timed() const { return !std::isnan(all.mean); }

    double launches = 0;
    double total = 0; ///< as measured, with warm-up
    Level all;        ///< without warm-up
    Level usual;      ///< also without strays: the rare launches that take far longer than the rest
    double median = absent_number;
    double median_variance = 0; ///< relative; from the launches around the median
    double min = absent_number;
    double inertia = 0;        ///< the correlation of each launch with the one before, as clocks drift
    std::vector<double> times; ///< in order, with the mean in place of warm-up. Empty for a summary
    double strays = 0;         ///< how many; of a summary, the fewest that explain its mean
    double stray_factor = 1;   ///< by which they raise the mean
    bool has_tail = false;     ///< a summary whose maximum is far above the rest
};

/// How far the mean of `count` values that follow each other with this correlation is less sure than that of
/// independent ones, as a factor on its variance.
double drift_factor(double inertia, double count);
double lag_correlation(const std::vector<double>& values);

/// The mean distance from the middle of `count` normal values to the least, in standard deviations.
double expected_extreme(double count);

} // namespace stallscope::diff
