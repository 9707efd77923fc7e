// Compares two samples of like launches.
#pragma once

#include "sample.hpp"

namespace stallscope::diff {

/// How much a launch's time varies in these two runs, for kernels with too few launches to tell by themselves.
struct Noise {
    double scatter = square(0.01);     ///< as in `Level`
    double freedom = 0;                ///< 0: nothing measured it
    double of_singles = absent_number; ///< the scatter that the kernels launched once show among themselves
    double singles = 0;
    bool is_none = false; ///< a simulator's times
};

struct SamplePair {
    const Sample* base;
    const Sample* next;
};

Noise noise_of(const std::vector<SamplePair>& pairs);

/// Of one launch.
struct Contrast {
    Estimate mean;
    Measure median;
};

/// Both samples have times.
Contrast contrast(const Sample& base, const Sample& next, const Noise& noise);

/// The time of a launch that only one run has, as both the `before` and the `after`.
Estimate lone_estimate(const Sample& sample, const Noise& noise);

} // namespace stallscope::diff
