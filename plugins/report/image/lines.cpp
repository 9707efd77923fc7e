// The kind `lines`.
#include "bins.hpp"
#include "chart.hpp"
#include "labels.hpp"

#include <fmt/core.h>

namespace stallscope::image {
namespace {

struct Line {
    Color color;
    std::vector<Point> points; ///< in the table's units; a y that is absent breaks the line
};

/// Keeps the least and the greatest point of each of `columns` stretches, so that no spike is lost.
std::vector<Point> thinned(const std::vector<Point>& points, const Range& x, double columns) {
    const auto column = [&](const Point& point) { return std::floor((point.x - x.low) / (x.high - x.low) * columns); };
    std::vector<Point> kept;
    for (auto first = points.begin(); first != points.end();) {
        auto least = first;
        auto greatest = first;
        auto next = first + 1;
        for (; next != points.end() && !(column(*next) > column(*first)); ++next) {
            least = next->y < least->y || std::isnan(least->y) ? next : least;
            greatest = next->y > greatest->y || std::isnan(greatest->y) ? next : greatest;
        }
        kept.push_back(*std::min(least, greatest));
        kept.push_back(*std::max(least, greatest));
        first = next;
    }
    return kept;
}

void draw_line(Canvas& canvas, const Plot& plot, const Line& line) {
    constexpr std::size_t most_with_dots = 40;
    const bool sparse = line.points.size() <= most_with_dots;
    std::vector<Point> path;
    const auto flush = [&] {
        canvas.stroke(path, line.color, line.points.size() > 400 ? 0.8 : 1.6);
        if (sparse || path.size() == 1) {
            canvas.dots(path, sparse ? 2.5 : 1, line.color);
        }
        path.clear();
    };
    for (const Point& point : line.points) {
        std::isnan(point.y) ? flush() : path.push_back(plot.at(point.x, point.y));
    }
    flush();
}

std::vector<Labelled> marks_of(const Scene& scene, const Range& x, Chart& chart) {
    constexpr std::size_t most_marks = 100;
    const Node marks = scene.view["marks"];
    const Table table = scene.context->table(marks["table"].text());
    const Column at = table[marks["x"].text()];
    const Column label = table[marks["label"].text()];
    const double earliest = x.low - (0.1 * (x.high - x.low)); // what a first sample covers starts before it
    std::vector<Labelled> found;
    for (const std::size_t row : rows_in_focus(scene.view, table, scene.focus)) {
        if (at.number(row) >= earliest && at.number(row) <= x.high) {
            found.push_back({{at.number(row), 0}, label.string(row)});
        }
    }
    if (found.size() > most_marks) {
        chart.note(fmt::format("{} marks are too many to draw.", found.size()));
        found.clear();
    }
    return found;
}

void draw_marks(Canvas& canvas, const Plot& plot, const std::vector<Labelled>& marks) {
    LabelPlacer placer(canvas, plot.area());
    for (const Labelled& mark : marks) {
        const Point top{plot.x(mark.at.x), plot.area().y - 12};
        canvas.stroke({top, {top.x, plot.area().bottom()}}, axis_grey, 0.8, true);
        // A label must not run on over the next mark's stretch.
        const double end = &mark == &marks.back() ? plot.area().right() : plot.x((&mark + 1)->at.x);
        constexpr double least_room = 20;
        if (const double room = end - top.x - 8; room >= least_room) {
            const bool fits = canvas.text_width(mark.text, {.size = 9}) <= room;
            const std::string text(mark.text.substr(0, fits ? std::string::npos : mark.text.find('(', 1)));
            placer.try_at({top.x + 4, top.y + 4}, text, {.size = 9, .color = muted, .max_width = room});
        }
    }
}

} // namespace

Panel lines_panel(const Slice& slice, Chart& chart) {
    constexpr std::size_t most_points = 1500;
    const Column x = slice.scene.required("x");
    const Bins names(x, x.is_text() ? slice.rows : RowList(), 1);
    std::vector<Line> lines;
    Range across;
    Range up;
    up.add(slice.scene.view["max"].number());
    for (const Series& series : slice.series(chart)) {
        Line& line = lines.emplace_back(Line{series.color, {}});
        for (const std::size_t row : series.rows) {
            const double value = series.values.number(row);
            if (is_drawable(names.position(row))) {
                line.points.push_back({names.position(row), is_drawable(value) ? value : absent_number});
                across.add(line.points.back().x);
                up.add(value);
            }
        }
        std::stable_sort(line.points.begin(), line.points.end(), [](Point a, Point b) { return a.x < b.x; });
    }
    for (Line& line : lines) {
        if (line.points.size() > most_points) {
            line.points = thinned(line.points, across, most_points / 2.0);
            chart.note("Thinned: each stretch of a line keeps its least and its greatest value.");
        }
    }
    up.add(0);
    const std::vector<Labelled> marks = marks_of(slice.scene, across, chart);
    for (const Labelled& mark : marks) {
        across.add(mark.at.x);
    }
    const AxisLabel x_label = slice.label(x, "x_title");
    const Axis x_axis =
        x.is_text() ? names.axis(x_label) : linear_axis(across, x_label, Ends::exact, 10, x.type() != Type::real);
    const Axis y_axis = linear_axis(up, slice.value_label("y_title"), Ends::rounded, slice.alone ? 7 : 5);
    return {full_width, slice.alone ? 380.0 : 220.0, [=](Canvas& canvas, const Box& box) {
                const double label_room = marks.empty() ? 0 : 10;
                const Plot plot(canvas, {box.x, box.y + label_room, box.width, box.height - label_room}, x_axis,
                                y_axis);
                draw_marks(canvas, plot, marks);
                for (const Line& line : lines) {
                    draw_line(canvas, plot, line);
                }
            }};
}

} // namespace stallscope::image
