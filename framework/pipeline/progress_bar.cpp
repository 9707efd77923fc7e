#include "pipeline/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <numeric>

namespace stallscope::host {

ProgressBar::~ProgressBar() {
    if (drawn_) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void ProgressBar::update(std::size_t input, double share_done) {
    if (!visible_) {
        return;
    }
    const std::lock_guard lock(mutex_);
    shares_[input] = share_done > 0 ? std::min(share_done, 1.0) : 0;
    if (Clock::now() < next_draw_) {
        return;
    }
    next_draw_ = Clock::now() + std::chrono::milliseconds(80);
    drawn_ = true;
    constexpr std::size_t width = 30;
    const double done = std::accumulate(shares_.begin(), shares_.end(), 0.0) / static_cast<double>(shares_.size());
    const std::string bar(static_cast<std::size_t>(done * width), '#');
    std::fputs(fmt::format("\ranalysing [{:<{}}] {:3.0f}%", bar, width, 100 * done).c_str(), stderr);
}

} // namespace stallscope::host
