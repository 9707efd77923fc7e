#pragma once

#include <chrono>

namespace stallscope::host {

/// A bar on standard error. It appears only once the work has taken a while, and leaves no trace.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ProgressBar(ProgressBar&&) = delete;
    ProgressBar& operator=(ProgressBar&&) = delete;
    ~ProgressBar();

    void update(double share_done);

private:
    using Clock = std::chrono::steady_clock;

    bool drawn_ = false;
    Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(300);
};

} // namespace stallscope::host
