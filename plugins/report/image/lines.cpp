// The kind `lines`.
#include "bins.hpp"
#include "chart.hpp"
#include "labels.hpp"
#include "shared/figures.hpp"
#include "shared/thinning.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::image {
namespace {

struct Line {
    Color color;
    std::vector<Point> points; ///< in the table's units; a y that is absent breaks the line
    std::vector<std::pair<double, Range>> band{};
    bool dotted = false;
};

/// From the view's `band`: where each point's true value probably lies.
void draw_band(Canvas& canvas, const Plot& plot, const Line& line) {
    const double width = std::clamp(0.4 * plot.area().width / static_cast<double>(line.points.size() + 1), 1.0, 7.0);
    std::vector<Box> boxes;
    boxes.reserve(line.band.size());
    for (const auto& [x, ends] : line.band) {
        boxes.push_back(
            Box::between({plot.x(x) - (width / 2), plot.y(ends.low)}, {plot.x(x) + (width / 2), plot.y(ends.high)}));
    }
    canvas.fill(boxes, line.color.with_alpha(0.25));
}

void draw_line(Canvas& canvas, const Plot& plot, const Line& line) {
    constexpr std::size_t most_with_dots = 40;
    const bool sparse = line.dotted || line.points.size() <= most_with_dots;
    std::vector<Point> path;
    const auto flush = [&] {
        canvas.stroke(path, line.color, line.points.size() > 400 ? 0.8 : 1.6);
        if (sparse || path.size() == 1) {
            canvas.dots(path, sparse && path.size() < 200 ? 2.5 : 1, line.color);
        }
        path.clear();
    };
    for (const Point& point : line.points) {
        std::isnan(point.y) ? flush() : path.push_back(plot.at(point.x, point.y));
    }
    flush();
}

/// Where the marks' table has the column that the view is split by, each chart has its own.
std::vector<Labelled> marks_of(const Slice& slice, const Range& x, Chart& chart) {
    const Scene& scene = slice.scene;
    constexpr std::size_t most_marks = 100;
    const Node marks = scene.view["marks"];
    const Table table = scene.context->table(marks["table"].text());
    const Column at = table[marks["x"].text()];
    const Column label = table[marks["label"].text()];
    const Column chart_name = table[scene.view["split"].text()];
    const double earliest = x.low - (0.1 * (x.high - x.low)); // what a first sample covers starts before it
    std::vector<Labelled> found;
    for (const std::size_t row : rows_in_focus(scene.view, table, scene.focus)) {
        if (at.number(row) >= earliest && at.number(row) <= x.high &&
            (!chart_name || chart_name.string(row) == slice.title)) {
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

/// The part of a path that is `back` places from its end.
std::string_view path_part(std::string_view path, std::size_t back) {
    const std::vector<std::string_view> parts = split(path, '/');
    return back < parts.size() ? parts[parts.size() - 1 - back] : "";
}

/// Writes the view's `x_labels` in place of the numbers: of paths, the last part that is not the same in all.
void name_ticks(Axis& axis, const Slice& slice) {
    constexpr std::size_t longest = 14;
    const Column x = slice.scene.column("x");
    const Column label = slice.scene.column("x_labels");
    if (!label || slice.rows.empty()) {
        return;
    }
    const std::string_view sample = label.text(slice.rows.front());
    std::size_t telling = 0;
    for (std::size_t back = split(sample, '/').size(); back-- > 0;) {
        const auto differs = [&](std::size_t row) {
            return path_part(label.text(row), back) != path_part(sample, back);
        };
        telling = std::any_of(slice.rows.begin(), slice.rows.end(), differs) ? back : telling;
    }
    for (Tick& tick : axis.ticks) {
        const auto found = std::find_if(slice.rows.begin(), slice.rows.end(),
                                        [&](std::size_t row) { return x.number(row) == tick.at; });
        const bool has_name = found != slice.rows.end() && !tick.label.empty();
        tick.label = has_name ? shortened(path_part(label.text(*found), telling), longest) : "";
    }
}

} // namespace

Panel lines_panel(const Slice& slice, Chart& chart) {
    constexpr std::size_t most_points = 1500;
    const Node& view = slice.scene.view;
    const Column x = slice.scene.required("x");
    const Column low = slice.scene.table[view["band"]["low"].text()];
    const Column high = slice.scene.table[view["band"]["high"].text()];
    const Bins names(x, x.is_text() ? slice.rows : RowList(), 1);
    std::vector<Line> lines;
    Range across;
    Range up;
    up.add(view["max"].number());
    for (const Series& series : slice.series(chart)) {
        Line& line = lines.emplace_back(Line{series.color, {}, {}, view["points"].flag()});
        const RowList rows = report::thinned(view, slice.scene.table, series.rows, most_points);
        if (rows.size() < series.rows.size()) {
            chart.note(fmt::format("Thinned: {}.", report::what_thinning_keeps(view)));
        }
        for (const std::size_t row : rows) {
            const double value = series.values.number(row);
            if (!is_drawable(names.position(row))) {
                continue;
            }
            line.points.push_back({names.position(row), is_drawable(value) ? value : absent_number});
            across.add(line.points.back().x);
            up.add(value);
            if (is_drawable(low.number(row)) && is_drawable(high.number(row))) {
                line.band.emplace_back(names.position(row), Range{low.number(row), high.number(row)});
                up.add(low.number(row));
                up.add(high.number(row));
            }
        }
        std::stable_sort(line.points.begin(), line.points.end(), [](Point a, Point b) { return a.x < b.x; });
    }
    up.add(report::axis_floor(view, up.low, up.high));
    const std::vector<Labelled> marks = marks_of(slice, across, chart);
    for (const Labelled& mark : marks) {
        across.add(mark.at.x);
    }
    const AxisLabel x_label = slice.label(x, "x_title");
    Axis x_axis =
        x.is_text() ? names.axis(x_label) : linear_axis(across, x_label, Ends::exact, 10, x.type() != Type::real);
    name_ticks(x_axis, slice);
    const Axis y_axis = linear_axis(up, slice.value_label("y_title"), Ends::rounded, slice.alone ? 7 : 5);
    return {full_width, slice.alone ? 380.0 : 220.0, [=](Canvas& canvas, const Box& box) {
                const double label_room = marks.empty() ? 0 : 10;
                const Plot plot(canvas, {box.x, box.y + label_room, box.width, box.height - label_room}, x_axis,
                                y_axis);
                draw_marks(canvas, plot, marks);
                for (const Line& line : lines) {
                    draw_band(canvas, plot, line);
                    draw_line(canvas, plot, line);
                }
            }};
}

} // namespace stallscope::image
