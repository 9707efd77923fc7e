#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace stallscope::host {

ProgressBar::~ProgressBar() {
    if (drawn_) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void ProgressBar::update(double share_done) {
    if (Clock::now() < next_draw_) {
        return;
    }
    next_draw_ = Clock::now() + std::chrono::milliseconds(80);
    drawn_ = true;
    constexpr std::size_t width = 30;
    const std::string bar(static_cast<std::size_t>(share_done * width), '#');
    std::fputs(fmt::format("\ranalysing [{:<{}}] {:3.0f}%", bar, width, 100 * share_done).c_str(), stderr);
}

} // namespace stallscope::host
