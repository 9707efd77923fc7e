#pragma once

#include <algorithm>
#include <functional>
#include <mutex>

namespace stallscope::host {

/// Gets the share of the work that is done, from any thread but from one at a time.
using ProgressHook = std::function<void(double share_done)>;

/// Adds up the progress of equal parts. It never goes back.
class Progress {
public:
    Progress(std::size_t parts, ProgressHook hook) : parts_(static_cast<double>(parts)), hook_(std::move(hook)) {}

    class Part {
    public:
        explicit Part(Progress& whole) : whole_(&whole) {}

        void update(double share_done) {
            if (!whole_->hook_) {
                return;
            }
            const std::lock_guard lock(whole_->mutex_);
            if (const double share = std::min(share_done, 1.0); share > done_) {
                whole_->done_ += share - done_;
                done_ = share;
                whole_->hook_(std::min(whole_->done_ / whole_->parts_, 1.0));
            }
        }

    private:
        Progress* whole_;
        double done_ = 0;
    };

private:
    double parts_;
    ProgressHook hook_;
    std::mutex mutex_;
    double done_ = 0;
};

} // namespace stallscope::host
