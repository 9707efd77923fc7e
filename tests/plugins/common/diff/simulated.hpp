// Constructed runs with seeded noise.
#pragma once

#include "plugins/common/diff/history.hpp"

#include <stallscope/statistics.hpp>

#include <numbers>
#include <random>

namespace stallscope::test {

/// The same numbers with every standard library, which its distributions do not give.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : bits_(seed) {}

    double uniform() { return (static_cast<double>(bits_() >> 11U) + 0.5) / 0x1p53; }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }
    /// Launches that scatter around `time` by the share `noise`.
    diff::Readings launches(std::size_t count, double time, double noise = 0.03, std::size_t input = 0) {
        diff::Readings all(count);
        for (diff::Reading& launch : all) {
            launch = {time * std::exp(noise * normal()), input};
        }
        return all;
    }
    /// Makes each launch that many times as long, with that chance.
    diff::Readings with_strays(diff::Readings all, double chance, double times) {
        for (diff::Reading& launch : all) {
            launch.time *= uniform() < chance ? times : 1;
        }
        return all;
    }

private:
    std::mt19937_64 bits_;
};

/// Kernels "k0", "k1" and so on, of one shape each.
inline diff::Run run_of(std::vector<diff::Readings> kernels) {
    diff::Run run{"run"};
    for (diff::Readings& launches : kernels) {
        const std::size_t number = run.kernels.size();
        run.kernels.push_back({"k" + std::to_string(number), {{"", std::move(launches)}}, "", absent_number, number});
    }
    return run;
}

/// The row that a profiler's summary would give.
inline diff::Readings summary_of(const diff::Readings& launches) {
    diff::Reading summary{0, 0, static_cast<double>(launches.size())};
    for (const diff::Reading& launch : launches) {
        summary.time += launch.time / summary.count;
        summary.min = std::fmin(summary.min, launch.time);
        summary.max = std::fmax(summary.max, launch.time);
    }
    return {summary};
}

} // namespace stallscope::test
