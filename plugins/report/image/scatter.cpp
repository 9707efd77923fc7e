// The kinds `scatter` and `roofline`.
#include "chart.hpp"
#include "labels.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::image {
namespace {

struct PointSet {
    Color color;
    std::vector<Point> points; ///< in the table's units
};

struct Cloud {
    std::vector<PointSet> sets;
    std::vector<Labelled> labels;
    Range x;
    Range y;
    std::size_t size = 0;
};

constexpr std::size_t most_distinct_points = 2000;

Cloud cloud_of(const Slice& slice, bool log_x, bool log_y, Chart& chart) {
    constexpr std::size_t most_labels = 40;
    const Column x = slice.scene.required("x");
    const Column label = slice.scene.column("label");
    Cloud cloud;
    std::size_t off_axis = 0;
    for (const Series& series : slice.series(chart)) {
        PointSet& set = cloud.sets.emplace_back(PointSet{series.color, {}});
        for (const std::size_t row : series.rows) {
            const Point point{x.number(row), series.values.number(row)};
            if (!is_drawable(point.x) || !is_drawable(point.y) || (log_x && point.x <= 0) || (log_y && point.y <= 0)) {
                off_axis += x.has(row) && series.values.has(row) ? 1 : 0;
                continue;
            }
            set.points.push_back(point);
            cloud.x.add(point.x);
            cloud.y.add(point.y);
            if (label.has(row) && cloud.labels.size() < most_labels) {
                cloud.labels.push_back({point, label.string(row)});
            }
        }
        cloud.size += set.points.size();
    }
    if (off_axis != 0) {
        chart.note(
            fmt::format("Not drawn: {} point(s) that are infinite, or not above 0 on a logarithmic axis.", off_axis));
    }
    if (cloud.size > most_distinct_points) {
        chart.note("Thinned: points that would cover each other are drawn once.");
    }
    return cloud;
}

/// How many later series cover a point. It is drawn that much larger, and so shows as a ring.
double sets_over(Point centre, const PointSet& own, const Cloud& cloud, const Plot& plot) {
    const auto covers = [&](const Point& other) {
        return std::hypot(plot.x(other.x) - centre.x, plot.y(other.y) - centre.y) < 2;
    };
    return static_cast<double>(
        std::count_if(&own + 1, cloud.sets.data() + cloud.sets.size(), [&](const PointSet& later) {
            return std::any_of(later.points.begin(), later.points.end(), covers);
        }));
}

void draw_cloud(Canvas& canvas, const Plot& plot, const Cloud& cloud, LabelPlacer& placer) {
    constexpr std::size_t most_with_rings = 200;
    const bool dense = cloud.size > most_distinct_points;
    const double radius = std::clamp(30 / std::sqrt(static_cast<double>(cloud.size + 1)), 1.6, 4.5);
    std::set<std::pair<long, long>> covered;
    for (const PointSet& set : cloud.sets) {
        std::vector<Point> centres;
        for (const Point& point : set.points) {
            const Point centre = plot.at(point.x, point.y);
            if (const double hidden = cloud.size <= most_with_rings ? sets_over(centre, set, cloud, plot) : 0;
                hidden > 0) {
                canvas.dots({centre}, radius + (1.6 * std::min(hidden, 3.0)), set.color);
            }
            if (!dense || covered.emplace(std::lround(centre.x / 2), std::lround(centre.y / 2)).second) {
                centres.push_back(centre);
            }
        }
        canvas.dots(centres, radius, set.color.with_alpha(0.85));
    }
    for (const Labelled& label : cloud.labels) {
        placer.avoid(plot.at(label.at.x, label.at.y));
    }
    std::set<std::tuple<long, long, std::string>> written; // several series may label one spot alike
    for (const Labelled& label : cloud.labels) {
        const Point at = plot.at(label.at.x, label.at.y);
        if (written.emplace(std::lround(at.x / 8), std::lround(at.y / 8), label.text).second) {
            placer.beside(at, label.text);
        }
    }
}

struct Ceiling {
    std::string text;
    double value = 0;
    bool assumed = false;
};

struct Roof {
    std::vector<Ceiling> bandwidths; ///< both in descending order
    std::vector<Ceiling> computes;
};

Roof roof_of(const Scene& scene, Chart& chart) {
    constexpr std::size_t most_ceilings = 12;
    const Table table = scene.context->table(scene.view["ceilings"].text());
    RowList rows = rows_in_focus(scene.view, table, scene.focus);
    sort_rows(rows, table, "-value");
    const Column value = table["value"];
    Roof roof;
    for (const std::size_t row : rows) {
        const bool bandwidth = table["kind"].text(row) == "bandwidth";
        const bool assumed = (table["basis"] ? table["basis"].text(row) : value.basis()) == "assumed";
        const std::string text = fmt::format("{} {}{}", table["label"].text(row), assumed ? "\u2248" : "",
                                             format_value(value.number(row), bandwidth ? "byte/s" : "op/s"));
        std::vector<Ceiling>& ceilings = bandwidth ? roof.bandwidths : roof.computes;
        const bool repeated = !ceilings.empty() && ceilings.back().text == text;
        if (value.number(row) > 0 && is_drawable(value.number(row)) && !repeated && ceilings.size() < most_ceilings) {
            ceilings.push_back({text, value.number(row), assumed});
            if (assumed) {
                chart.note("Dashed ceilings are assumed from a device file.");
            }
        }
    }
    return roof;
}

void draw_roof(Canvas& canvas, const Plot& plot, const Roof& roof, const Range& x, const Range& y,
               LabelPlacer& placer) {
    const double peak = roof.computes.empty() ? y.high : roof.computes.front().value;
    double label_start = 0;
    double previous = INFINITY;
    for (const Ceiling& ceiling : roof.bandwidths) {
        const double from = std::max(x.low, y.low / ceiling.value);
        const double to = std::min(x.high, peak / ceiling.value);
        const Point start = plot.at(from, from * ceiling.value);
        const Point end = plot.at(to, to * ceiling.value);
        canvas.stroke({start, end}, muted, 1.5, ceiling.assumed);
        const double angle = std::atan2(end.y - start.y, end.x - start.x);
        label_start = previous < 1.9 * ceiling.value ? label_start + 150 : 14; // clear of a close neighbour's label
        previous = ceiling.value;
        canvas.text({start.x + (label_start * std::cos(angle)) + (9 * std::sin(angle)),
                     start.y + (label_start * std::sin(angle)) - (9 * std::cos(angle))},
                    ceiling.text, {.size = 10, .color = muted, .angle = angle, .max_width = 220});
    }
    for (const Ceiling& ceiling : roof.computes) {
        const double from = roof.bandwidths.empty() ? x.low : ceiling.value / roof.bandwidths.front().value;
        const Point start = plot.at(from, ceiling.value);
        canvas.stroke({start, {plot.area().right(), start.y}}, muted, 1.5, ceiling.assumed);
        const TextStyle style{.size = 10, .color = muted, .align = 1, .max_width = 220};
        Point at{plot.area().right() - 4, start.y - 8};
        while (at.x > plot.area().x && !placer.try_at(at, ceiling.text, style)) {
            at.x -= 20;
        }
    }
}

} // namespace

Panel scatter_panel(const Slice& slice, Chart& chart) {
    const bool log_x = slice.scene.view["log_x"].flag();
    const bool log_y = slice.scene.view["log_y"].flag();
    const Cloud cloud = cloud_of(slice, log_x, log_y, chart);
    const AxisLabel x_label = slice.label(slice.scene.required("x"), "x_title");
    const AxisLabel y_label = slice.value_label("y_title");
    const Axis x = log_x ? log_axis(cloud.x, x_label) : linear_axis(cloud.x, x_label, Ends::rounded);
    const Axis y = log_y ? log_axis(cloud.y, y_label) : linear_axis(cloud.y, y_label, Ends::rounded);
    return {slice.alone ? 680.0 : 420.0, slice.alone ? 440.0 : 300.0, [=](Canvas& canvas, const Box& box) {
                const Plot plot(canvas, box, x, y);
                LabelPlacer placer(canvas, plot.area());
                draw_cloud(canvas, plot, cloud, placer);
            }};
}

Panel roofline_panel(const Slice& slice, Chart& chart) {
    Cloud cloud = cloud_of(slice, true, true, chart);
    const Roof roof = roof_of(slice.scene, chart);
    for (const Ceiling& compute : roof.computes) {
        cloud.y.add(compute.value);
        for (const Ceiling& bandwidth : roof.bandwidths) {
            cloud.x.add(compute.value / bandwidth.value / 3);
            cloud.x.add(compute.value / bandwidth.value * 3);
        }
    }
    const AxisLabel x_label{slice.scene.view["x_title"].string("operations per byte"), ""};
    const Axis x = log_axis({cloud.x.low / 1.3, cloud.x.high * 1.3}, x_label);
    if (!roof.bandwidths.empty()) {
        cloud.y.add(roof.bandwidths.back().value * x.range.low * 3);
    }
    const Axis y =
        log_axis({cloud.y.low / 1.3, cloud.y.high * 1.6}, {slice.scene.view["y_title"].string("throughput"), "op/s"});
    return {720, 460, [=](Canvas& canvas, const Box& box) {
                const Plot plot(canvas, box, x, y);
                LabelPlacer placer(canvas, plot.area());
                draw_roof(canvas, plot, roof, x.range, y.range, placer);
                draw_cloud(canvas, plot, cloud, placer);
            }};
}

} // namespace stallscope::image
