#pragma once

#include <algorithm>
#include <vector>

namespace stallscope::trace {

/// A union of intervals that tells how much of any other interval it covers.
class Coverage {
public:
    /// In the order of their starts.
    void add(double start, double end) {
        if (!parts_.empty() && start <= parts_.back().end) {
            parts_.back().end = std::max(parts_.back().end, end);
        } else {
            parts_.push_back({start, end, total()});
        }
    }
    double total() const { return parts_.empty() ? 0 : parts_.back().before + parts_.back().end - parts_.back().start; }
    double within(double start, double end) const { return parts_.empty() ? 0 : until(end) - until(start); }
    /// How many separate intervals begin there.
    double count_within(double start, double end) const { return static_cast<double>(after(end) - after(start)); }

private:
    struct Part {
        double start;
        double end;
        double before; ///< the length of all earlier parts
    };

    std::vector<Part>::const_iterator after(double time) const {
        return std::partition_point(parts_.begin(), parts_.end(), [&](const Part& part) { return part.start < time; });
    }
    double until(double time) const {
        const auto next = after(time);
        return next == parts_.begin() ? 0 : next[-1].before + std::min(time, next[-1].end) - next[-1].start;
    }

    std::vector<Part> parts_;
};

} // namespace stallscope::trace
