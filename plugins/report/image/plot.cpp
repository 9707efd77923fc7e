#include "plot.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <numbers>

namespace stallscope::image {
namespace {

constexpr double label_height = 13;
constexpr double title_room = 20;
constexpr double longest_slanted_label = 130;
constexpr TextStyle tick_style{.size = 10, .color = muted};

/// A tick shows its value over `divisor`, then `suffix`; the axis's title names `unit`.
struct Scale {
    double divisor = 1;
    std::string suffix;
    std::string unit;
};

Scale scale_for(double magnitude, const std::string& unit) {
    const auto step_of = [&](const std::vector<std::string>& steps) {
        const double step =
            std::clamp(std::floor(std::log10(magnitude) / 3), 0.0, static_cast<double>(steps.size() - 1));
        return std::pair(std::pow(1000, step), steps[static_cast<std::size_t>(step)]);
    };
    if (unit == "share" || unit == "%") {
        return {unit == "share" ? 0.01 : 1, "%", ""};
    }
    if (unit == "x") {
        return {1, "\u00d7", ""};
    }
    if (unit == "ns") {
        const auto [divisor, name] = step_of({"ns", "\u00b5s", "ms", "s"});
        return {divisor, "", name};
    }
    const auto [divisor, prefix] = step_of({"", "k", "M", "G", "T", "P"});
    if (unit == "byte" || unit.starts_with("byte/")) {
        return {divisor, "", prefix + "B" + unit.substr(4)};
    }
    if (unit == "hz" || unit == "op/s") {
        return {divisor, "", prefix + (unit == "hz" ? "Hz" : unit)};
    }
    return magnitude < 1e4 ? Scale{1, "", unit} : Scale{divisor, prefix, unit};
}

/// The title with its unit, unless it says that already, as "cycle" does for cycles.
std::string titled(const std::string& title, const std::string& unit) {
    const std::string lower = to_lower(title);
    const bool said = lower == unit || lower + "s" == unit || lower == unit + "s" || lower.ends_with("(" + unit + ")");
    if (said || unit.empty() || unit == "id" || unit == "address") {
        return title;
    }
    return title.empty() ? unit : title + " (" + unit + ")";
}

/// 1, 2 or 5 times a power of ten, and no less than `least`.
double round_step(double least) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * decade >= least * (1 - 1e-9)) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

std::string tick_label(double value, double step, const Scale& scale) {
    if (scale.unit == "id" || scale.unit == "address") {
        return format_value(value, scale.unit);
    }
    const double shown = value / scale.divisor;
    const double decimals = std::max(0.0, std::ceil(-std::log10(step / scale.divisor) - 1e-9));
    if (value == 0) {
        return scale.suffix == "%" ? "0%" : "0";
    }
    const bool too_long = decimals > 12 || std::abs(shown) >= 1e9;
    return (too_long ? fmt::format("{:.4g}", shown) : format_fixed(shown, static_cast<int>(decimals))) + scale.suffix;
}

/// An axis needs a length, also for one value or none.
Range with_length(Range range) {
    if (range.empty()) {
        return {0, 1};
    }
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    if (size < 1e-290) {
        return {0, 1};
    }
    return range.high - range.low > size * 1e-14 ? range : Range{range.low - (size / 10), range.high + (size / 10)};
}

/// Every how many ticks a label has room.
std::size_t label_stride(const Axis& axis, double length, double room) {
    const auto labels =
        std::count_if(axis.ticks.begin(), axis.ticks.end(), [](const Tick& tick) { return !tick.label.empty(); });
    return static_cast<std::size_t>(
        std::max(1.0, std::ceil(room * static_cast<double>(labels) / std::max(length, 1.0))));
}

double widest_label(Canvas& canvas, const Axis& axis) {
    constexpr std::size_t most_measured = 200;
    double widest = 0;
    for (std::size_t at = 0; at < axis.ticks.size(); at += 1 + (axis.ticks.size() / most_measured)) {
        widest = std::max(widest, canvas.text_width(axis.ticks[at].label, tick_style));
    }
    return widest;
}

} // namespace

double Axis::share(double value) const {
    const double position = kind == Kind::logarithmic
                                ? (std::log(value) - std::log(range.low)) / (std::log(range.high) - std::log(range.low))
                                : (value - range.low) / (range.high - range.low);
    return position > 0 ? std::min(position, 1.0) : 0;
}

Axis linear_axis(Range range, const AxisLabel& label, Ends ends, double most_ticks, bool whole) {
    range = with_length(range);
    const double step = std::max(round_step((range.high - range.low) / most_ticks), whole ? 1.0 : 0.0);
    if (ends == Ends::rounded) {
        range = {std::floor((range.low / step) + 1e-9) * step, std::ceil((range.high / step) - 1e-9) * step};
    }
    const Scale scale = scale_for(std::max(std::abs(range.low), std::abs(range.high)), label.unit);
    Axis axis{Axis::Kind::linear, range, {}, titled(label.title, scale.unit)};
    const double first = std::ceil((range.low / step) - 1e-9);
    for (int count = 0; count <= most_ticks + 2 && (first + count) * step <= range.high + (step * 1e-6); ++count) {
        const double value = (first + count) * step;
        axis.ticks.push_back({value, tick_label(value, step, scale)});
    }
    return axis;
}

Axis log_axis(Range range, const AxisLabel& label) {
    constexpr int most_decades_with_minor_ticks = 8;
    range = range.empty() ? Range{1, 10} : range;
    const int first = static_cast<int>(std::floor(std::log10(std::max(range.low, 1e-300))));
    const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(range.high))));
    Axis axis{Axis::Kind::logarithmic, {std::pow(10, first), std::pow(10, last)}, {}, {}};
    const Scale scale = scale_for(std::sqrt(axis.range.low) * std::sqrt(axis.range.high), label.unit);
    axis.title = titled(label.title, scale.unit);
    for (int decade = first; decade <= last; ++decade) {
        const double value = std::pow(10, decade);
        axis.ticks.push_back(
            {value, tick_label(value, value, scale.unit == label.unit ? scale_for(value, label.unit) : scale)});
        for (int factor = 2; factor < 10 && decade < last && last - first <= most_decades_with_minor_ticks; ++factor) {
            axis.ticks.push_back({factor * value, ""});
        }
    }
    return axis;
}

Axis category_axis(const std::vector<std::string>& names, std::string title) {
    const auto count = static_cast<double>(std::max<std::size_t>(names.size(), 1));
    Axis axis{Axis::Kind::categories, {-0.5, count - 0.5}, {}, std::move(title), false};
    for (const std::string& name : names) {
        axis.ticks.push_back({static_cast<double>(axis.ticks.size()), name.empty() ? "-" : name});
    }
    return axis;
}

Plot::Plot(Canvas& canvas, const Box& outer, Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {
    constexpr double least_label_room = 36; // so that most panels of a figure line up
    const double x_label = widest_label(canvas, x_);
    const double y_label =
        std::clamp(widest_label(canvas, y_), least_label_room, std::max(least_label_room, 0.42 * outer.width));
    double left = y_label + 8 + (y_.title.empty() ? 0 : title_room);
    const double right = x_.kind == Axis::Kind::categories ? 8 : 22;
    slanted_ = x_.kind == Axis::Kind::categories && label_stride(x_, outer.width - left - right, x_label + 6) > 1;
    const double slant = slanted_ ? std::min(x_label, longest_slanted_label) / std::numbers::sqrt2 : 0;
    left = std::max(left, slant);
    const double below = slant + label_height + 8 + (x_.title.empty() ? 0 : title_room);
    area_ = {outer.x + left, outer.y + 6, outer.width - left - right, std::max(outer.height - 6 - below, 10.0)};
    draw_y_axis(canvas, outer);
    draw_x_axis(canvas, outer, x_label);
}

void Plot::draw_x_axis(Canvas& canvas, const Box& outer, double label_width) const {
    const std::size_t stride = label_stride(x_, area_.width, slanted_ ? label_height : label_width + 2);
    TextStyle style = tick_style;
    style.align = slanted_ ? 1 : 0.5;
    style.angle = slanted_ ? -std::numbers::pi / 4 : 0;
    style.max_width = slanted_ ? longest_slanted_label : 0;
    std::size_t labels = 0;
    for (const Tick& tick : x_.ticks) {
        const double at = x(tick.at);
        if (x_.grid) {
            canvas.stroke({{at, area_.y}, {at, area_.bottom()}}, grid_grey, tick.label.empty() ? 0.4 : 1);
        }
        if (!tick.label.empty() && labels++ % stride == 0) {
            canvas.stroke({{at, area_.bottom()}, {at, area_.bottom() + 3}}, axis_grey);
            canvas.text({at, area_.bottom() + (slanted_ ? 8 : 12)}, tick.label, style);
        }
    }
    canvas.stroke({{area_.x, area_.y}, {area_.x, area_.bottom()}, {area_.right(), area_.bottom()}}, axis_grey);
    canvas.text({area_.centre().x, outer.bottom() - 10}, x_.title, {.align = 0.5, .max_width = area_.width});
}

void Plot::draw_y_axis(Canvas& canvas, const Box& outer) const {
    const std::size_t stride = label_stride(y_, area_.height, label_height - 1);
    TextStyle style = tick_style;
    style.align = 1;
    style.color = y_.kind == Axis::Kind::categories ? ink : muted;
    style.max_width = area_.x - outer.x - 7 - (y_.title.empty() ? 0 : title_room);
    std::size_t labels = 0;
    for (const Tick& tick : y_.ticks) {
        const double at = y(tick.at);
        if (y_.grid) {
            canvas.stroke({{area_.x, at}, {area_.right(), at}}, grid_grey, tick.label.empty() ? 0.4 : 1);
        }
        if (!tick.label.empty() && labels++ % stride == 0) {
            canvas.text({area_.x - 6, at}, tick.label, style);
        }
    }
    canvas.text({outer.x + 7, area_.centre().y}, y_.title,
                {.align = 0.5, .angle = -std::numbers::pi / 2, .max_width = outer.height});
}

} // namespace stallscope::image
