// The kinds `heatmap` and `timeline`.
#include "bins.hpp"
#include "chart.hpp"

#include <numbers>

namespace stallscope::image {
namespace {

constexpr std::size_t most_columns = 700;
constexpr std::size_t most_lanes = 400;
constexpr double axis_room = 50;

struct Mean {
    double sum = 0;
    double count = 0;

    double value() const { return count > 0 ? sum / count : absent_number; }
};

void draw_color_bar(Canvas& canvas, const Box& bar, const Axis& scale) {
    constexpr int steps = 64;
    std::vector<Tile> tiles;
    tiles.reserve(steps);
    for (int step = 0; step < steps; ++step) {
        const double height = bar.height / steps;
        tiles.push_back({{bar.x, bar.y + (step * height), bar.width, height}, heat_color(1 - ((step + 0.5) / steps))});
    }
    canvas.mosaic(bar, tiles);
    double widest = 0;
    for (const Tick& tick : scale.ticks) {
        const double y = bar.bottom() - (scale.share(tick.at) * bar.height);
        const TextStyle style{.size = 10, .color = muted, .max_width = 50};
        canvas.stroke({{bar.right(), y}, {bar.right() + 3, y}}, axis_grey);
        canvas.text({bar.right() + 6, y}, tick.label, style);
        widest = std::max(widest, canvas.text_width(tick.label, style));
    }
    canvas.text({bar.right() + widest + 17, bar.centre().y}, scale.title,
                {.align = 0.5, .angle = -std::numbers::pi / 2, .max_width = bar.height + 40});
}

struct Span {
    double track = 0;
    Range time;
    Color color;
    std::size_t row = 0;
};

/// Spans thinner than a point compete for it. The one at its centre wins, so each category gets its share of the ink.
std::vector<Tile> span_tiles(const Plot& plot, const std::vector<Span>& spans, std::size_t tracks) {
    const Box& area = plot.area();
    const std::size_t lanes = std::clamp<std::size_t>(tracks, 1, most_lanes);
    const std::size_t columns = static_cast<std::size_t>(area.width) + 1;
    const double lane_height = area.height / static_cast<double>(lanes);
    const double inset = lane_height > 5 ? 0.1 * lane_height : 0;
    std::vector<bool> inked(lanes * columns);
    std::vector<Tile> tiles;
    std::vector<Tile> fillers;
    for (const Span& span : spans) {
        const std::size_t lane = static_cast<std::size_t>(span.track) * lanes / tracks;
        const double left = plot.x(span.time.low) - area.x;
        const double right = plot.x(span.time.high) - area.x;
        Box box{area.x + left, area.y + (static_cast<double>(lane) * lane_height) + inset, right - left,
                lane_height - (2 * inset)};
        if (box.width >= 1) {
            tiles.push_back({box, span.color});
            continue;
        }
        const double centre = std::ceil(left - 0.5) + 0.5;
        const bool wins = centre < right;
        const double column = std::floor(wins ? centre : left);
        auto cell = inked[(lane * columns) + static_cast<std::size_t>(column)];
        if (wins || !cell) {
            (wins ? tiles : fillers).push_back({{area.x + column, box.y, 1, box.height}, span.color});
            cell = true;
        }
    }
    tiles.insert(tiles.begin(), fillers.begin(), fillers.end());
    return tiles;
}

void label_spans(Canvas& canvas, const Plot& plot, const std::vector<Span>& spans, const Column& label) {
    constexpr double least_width = 36;
    if (plot.y(0.5) - plot.y(-0.5) < 14) {
        return;
    }
    for (const Span& span : spans) {
        const double width = plot.x(span.time.high) - plot.x(span.time.low);
        const bool pale = span.color.red + (2 * span.color.green) > 1.9;
        const TextStyle style{.size = 9, .color = pale ? ink : white, .max_width = width - 6};
        // A label that is cut to a few letters is only clutter.
        if (width >= least_width &&
            (width >= 3 * least_width || canvas.text_width(label.string(span.row), {.size = 9}) <= style.max_width)) {
            canvas.text({plot.x(span.time.low) + 3, plot.y(span.track)}, label.string(span.row), style);
        }
    }
}

/// Tracks are names, even when they are numbers; those come in ascending order.
std::vector<RowGroup> tracks_of(const Slice& slice) {
    const Column track = slice.scene.required("track");
    std::vector<RowGroup> tracks = group_rows(slice.rows, track);
    if (!track.is_text()) {
        const auto number = [&](const RowGroup& group) {
            return std::fmin(track.number(group.rows.front()), INFINITY);
        };
        std::stable_sort(tracks.begin(), tracks.end(),
                         [&](const auto& a, const auto& b) { return number(a) < number(b); });
    }
    return tracks;
}

} // namespace

Panel heatmap_panel(const Slice& slice, Chart& chart) {
    const Column x = slice.scene.required("x");
    const Column y = slice.scene.required("y");
    const Bins across(x, slice.rows, most_columns / 2);
    const Bins up(y, slice.rows, most_lanes / 2);
    if (across.merges() || up.merges()) {
        chart.note("Thinned: each cell is the mean of neighbouring ones.");
    }
    std::vector<Mean> cells(across.size() * up.size());
    for (const std::size_t row : slice.rows) {
        const double value = slice.values.front().number(row);
        const auto column = across.bin(row);
        if (const auto lane = up.bin(row); column && lane && is_drawable(value)) {
            Mean& cell = cells[(*lane * across.size()) + *column];
            cell = {cell.sum + value, cell.count + 1};
        }
    }
    Range range{0, 0};
    for (const Mean& cell : cells) {
        range.add(cell.value());
    }
    const Axis scale = linear_axis(range, slice.value_label("value_title"), Ends::rounded, 7);
    const Axis x_axis = across.axis(slice.label(x, "x_title"));
    const Axis y_axis = up.axis(slice.label(y, "y_title"));
    const double height = std::clamp(18 * static_cast<double>(up.size()), 110.0, y.is_text() ? 640.0 : 380.0);
    return {full_width, height + axis_room + (x.is_text() ? 40 : 0), [=](Canvas& canvas, const Box& box) {
                const Plot plot(canvas, {box.x, box.y, box.width - 70, box.height}, x_axis, y_axis);
                std::vector<Tile> tiles;
                for (std::size_t at = 0; at < cells.size(); ++at) {
                    const Range wide = across.extent(at % across.size());
                    const Range tall = up.extent(at / across.size());
                    if (is_drawable(cells[at].value())) {
                        tiles.push_back({Box::between(plot.at(wide.low, tall.low), plot.at(wide.high, tall.high)),
                                         heat_color(scale.share(cells[at].value()))});
                    }
                }
                canvas.mosaic(plot.area(), tiles);
                draw_color_bar(canvas, {plot.area().right() + 12, plot.area().y, 12, plot.area().height}, scale);
            }};
}

Panel timeline_panel(const Slice& slice, Chart& chart) {
    const Column start = slice.scene.required("start");
    const Column end = slice.values.front();
    const Column category = slice.scene.column("category");
    std::vector<std::string> names;
    std::vector<Span> spans;
    Range time;
    for (const RowGroup& track : tracks_of(slice)) {
        for (const std::size_t row : track.rows) {
            if (is_drawable(start.number(row)) && is_drawable(end.number(row)) &&
                start.number(row) <= end.number(row)) {
                spans.push_back({static_cast<double>(names.size()),
                                 {start.number(row), end.number(row)},
                                 chart.color_of(category.string(row)),
                                 row});
                time.add(start.number(row));
                time.add(end.number(row));
            }
        }
        names.push_back(track.name);
    }
    const auto is_thin = [&](const Span& span) {
        return (span.time.high - span.time.low) * most_columns < time.high - time.low;
    };
    if (names.size() > most_lanes || std::any_of(spans.begin(), spans.end(), is_thin)) {
        chart.note("Thinned: where spans are too small to tell apart, one stands for its neighbours.");
    }
    const AxisLabel time_label{slice.scene.view["x_title"].string("time"), std::string(start.unit())};
    const Axis x = linear_axis(time, time_label, Ends::exact, 10, start.type() != Type::real);
    const Axis y = category_axis(names, slice.label(slice.scene.required("track"), "y_title").title);
    const double height = std::clamp(22 * static_cast<double>(names.size()), 60.0, 640.0);
    return {full_width, height + axis_room,
            [x, y, spans = std::move(spans), label = slice.scene.column("label")](Canvas& canvas, const Box& box) {
                const Plot plot(canvas, box, x, y);
                canvas.mosaic(plot.area(), span_tiles(plot, spans, y.ticks.size()));
                label_spans(canvas, plot, spans, label);
            }};
}

} // namespace stallscope::image
