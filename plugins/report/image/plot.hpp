// Axes with ticks and units, and the area between two of them.
#pragma once

#include "canvas.hpp"

#include <limits>

namespace stallscope::image {

/// False for what is absent, infinite, or so large that a difference could overflow.
inline bool is_drawable(double value) { return std::abs(value) < 1e300; }

struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double value) {
        if (is_drawable(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    bool empty() const { return low > high; }
};

struct Tick {
    double at = 0;
    std::string label; ///< empty for a minor tick
};

struct Axis {
    enum class Kind : std::uint8_t { linear, logarithmic, categories };

    Kind kind = Kind::linear;
    Range range;
    std::vector<Tick> ticks;
    std::string title;
    bool grid = true;

    /// 0 at the low end and 1 at the high end.
    double share(double value) const;
};

struct AxisLabel {
    std::string title;
    std::string unit;
};

enum class Ends : std::uint8_t { rounded, exact };

/// With `whole`, ticks fall only on whole numbers.
Axis linear_axis(Range range, const AxisLabel& label, Ends ends, double most_ticks = 7, bool whole = false);
Axis log_axis(Range range, const AxisLabel& label);
/// Name number `n` stands at `n`.
Axis category_axis(const std::vector<std::string>& names, std::string title);

/// Draws two axes into a box, and maps values to points in what is left of it.
class Plot {
public:
    Plot(Canvas& canvas, const Box& outer, Axis x, Axis y);

    const Box& area() const { return area_; }
    double x(double value) const { return area_.x + (x_.share(value) * area_.width); }
    /// Categories run downwards.
    double y(double value) const {
        const double share = y_.share(value);
        return area_.y + ((y_.kind == Axis::Kind::categories ? share : 1 - share) * area_.height);
    }
    Point at(double x_value, double y_value) const { return {x(x_value), y(y_value)}; }

private:
    void draw_x_axis(Canvas& canvas, const Box& outer, double label_width) const;
    void draw_y_axis(Canvas& canvas, const Box& outer) const;

    Axis x_;
    Axis y_;
    Box area_;
    bool slanted_ = false;
};

} // namespace stallscope::image
