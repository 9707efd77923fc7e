#pragma once

#include <chrono>
#include <mutex>
#include <vector>

namespace stallscope::host {

/// A bar on standard error. It appears only once the work has taken a while, and leaves no trace.
class ProgressBar {
public:
    ProgressBar(std::size_t inputs, bool visible) : shares_(inputs), visible_(visible) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ProgressBar(ProgressBar&&) = delete;
    ProgressBar& operator=(ProgressBar&&) = delete;
    ~ProgressBar();

    void update(std::size_t input, double share_done);

private:
    using Clock = std::chrono::steady_clock;

    std::mutex mutex_;
    std::vector<double> shares_;
    bool visible_;
    bool drawn_ = false;
    Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(300);
};

} // namespace stallscope::host
