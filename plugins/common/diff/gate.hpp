#pragma once

#include "timing.hpp"

namespace stallscope::diff {

/// What the figures of time are called, in nanoseconds or in cycles.
struct TimeNames {
    explicit TimeNames(const std::string& cost);

    std::string mean;
    std::string median;
    std::string total;
    std::string unit;

    bool has(std::string_view figure) const { return figure == mean || figure == median || figure == total; }
};

/// `NAME > NUMBER` or `NAME < NUMBER` on the change from base to new, relative if the number ends in `%`.
class Gate {
public:
    explicit Gate(std::string_view text);

    const std::string& text() const { return text_; }
    const std::string& figure() const { return figure_; }
    bool is_upper_limit() const { return above_; }

    /// Noise counts as no change. Where nothing measured the noise, the change is taken as it is.
    bool trips(const Change& change) const;

private:
    std::string text_;
    std::string figure_;
    bool above_ = true;
    bool inclusive_ = false;
    bool relative_ = false;
    double threshold_ = 0;
};

/// A change that trips a gate.
struct Failure {
    std::optional<std::string> kernel; ///< none for the whole run
    std::string figure;
    Change change;
    std::string unit;
    std::string shape{};
    std::string since{}; ///< in a trend, the first run with the change
};

/// For a gate on one of `names`, on `step_ns` or on `launches`.
std::vector<Failure> time_failures(const Gate& gate, const Timing& timing, const TimeNames& names);

/// Of one kernel, or of the whole run if it is null. Per iteration, where the runs state how many they had.
Change launch_count(const Timing& timing, const KernelTiming* kernel);

} // namespace stallscope::diff
