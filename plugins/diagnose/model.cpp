#include "model.hpp"

#include <algorithm>
#include <cmath>

namespace stallscope::diagnose {
namespace {

double fourth_power(double x) { return x * x * x * x; }
double fourth_root(double x) { return std::sqrt(std::sqrt(std::max(x, 0.0))); }

Bounds throughput_bound(const Launch& launch, const std::vector<double>& work, double crowding) {
    Bounds bounds;
    for (std::size_t at = 0; at < launch.limits.size(); ++at) {
        const Limit& limit = launch.limits[at];
        // A resource that is busier than its usual reach has shown what it can do.
        const double needed =
            std::min(limit.busy * (limit.device_wide ? 1 : launch.crowding) / limit.reach, 1 - launch.overhead);
        const double time =
            needed * (work.empty() ? 1 : work[at]) * (limit.device_wide ? 1 : crowding / launch.crowding);
        if (time > bounds.throughput) {
            bounds.throughput = time;
            bounds.limit = at;
        }
    }
    return bounds;
}

Bounds combined(Bounds bounds, double overhead) {
    bounds.time = overhead + fourth_root(fourth_power(bounds.throughput) + fourth_power(bounds.latency));
    return bounds;
}

} // namespace

Bounds bounds_now(const Launch& launch) {
    const double body = 1 - launch.overhead;
    Bounds now = throughput_bound(launch, {}, launch.crowding);
    now.latency =
        std::max(fourth_root(fourth_power(body) - fourth_power(now.throughput)), std::min(launch.least_latency, body));
    return combined(now, launch.overhead);
}

Bounds bounds_after(const Launch& launch, const Bounds& now, const Fix& fix) {
    Bounds after = throughput_bound(launch, fix.work, fix.crowding);
    after.throughput = std::max(after.throughput, fix.least_time);
    after.latency = std::max(now.latency * fix.lifetime / fix.warps * fix.crowding / launch.crowding,
                             std::min(fix.least_latency, 1 - launch.overhead));
    return combined(after, launch.overhead);
}

double ceiling(const Launch& launch, const Fix& fix) {
    double busiest = 0;
    for (std::size_t at = 0; at < launch.limits.size(); ++at) {
        busiest = std::max(busiest, fix.work[at] < 1 ? 0 : launch.limits[at].busy);
    }
    return 1 / busiest;
}

Fix together(Fix first, const Fix& second) {
    const auto least = [](double a, double b) { return std::fmin(a, b); };
    std::ranges::transform(first.work, second.work, first.work.begin(), least);
    std::ranges::transform(first.waits, second.waits, first.waits.begin(), least);
    first.lifetime = std::min(first.lifetime, second.lifetime);
    first.warps = std::max(first.warps, second.warps);
    first.crowding = std::min(first.crowding, second.crowding);
    first.least_latency = std::min(first.least_latency, second.least_latency);
    first.least_time = std::max(first.least_time, second.least_time);
    return first;
}

} // namespace stallscope::diagnose
