// How long a launch takes once a fix is made. All times are shares of its present duration.
//
//     time = overhead + (throughput^4 + latency^4)^(1/4)
//
// The sum of powers is a maximum with a rounded corner: near two limits at once, a kernel reaches neither.
#pragma once

#include <cstddef>
#include <vector>

namespace stallscope::diagnose {

struct Limit {
    double busy = 0;
    double reach = 1;
    bool device_wide = false;
};

struct Launch {
    std::vector<Limit> limits;
    double overhead = 0;      ///< starting and draining, which no fix shortens
    double crowding = 1;      ///< how much longer the busiest multiprocessor works than the average one
    double least_latency = 0; ///< what its warps would need with no queue anywhere
};

struct Fix {
    std::vector<double> work;  ///< what remains of each limit's work
    std::vector<double> waits; ///< and of each kind of wait; NaN where the fix does not say
    double lifetime = 1;       ///< what remains of a warp's lifetime
    double warps = 1;          ///< resident warps, as a multiple of now
    double crowding = 1;
    double least_latency = 0;
    double least_time = 0; ///< the work that the fix adds
};

struct Bounds {
    double throughput = 0;
    std::size_t limit = 0; ///< the one that sets `throughput`
    double latency = 0;
    double time = 0;
};

/// The throughput bound is measured; the latency bound is what it leaves unexplained.
Bounds bounds_now(const Launch& launch);
Bounds bounds_after(const Launch& launch, const Bounds& now, const Fix& fix);

/// The gain at which a resource that the fix does not relieve would be busy all the time.
double ceiling(const Launch& launch, const Fix& fix);

/// Both fixes at once. Where both relieve the same thing they may remove the same part of it, so the larger relief
/// counts.
Fix together(Fix first, const Fix& second);

} // namespace stallscope::diagnose
