// The kinds `heatmap` and `timeline`.
#include "bins.hpp"
#include "chart.hpp"
#include "shared/spans.hpp"

#include <numbers>

namespace stallscope::image {
namespace {

constexpr std::size_t most_columns = 700;
constexpr std::size_t most_lanes = 400;
constexpr double axis_room = 50;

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

/// The view's `gaps`, on a lane of their own above the tracks of their group.
std::vector<Span> gaps_of(const Scene& scene, const std::string& group, double lane, Chart& chart) {
    const Node keys = scene.view["gaps"];
    const Table table = scene.context->table(keys["table"].text());
    const report::Times times(keys, table);
    const Column of = table[keys["group"].text()];
    const Column label = table[keys["label"].text()];
    std::vector<Span> gaps;
    for (const std::size_t row : rows_in_focus(scene.view, table, scene.focus)) {
        if (times.is_span(row) && (!of || of.string(row) == group)) {
            gaps.push_back({lane, {times.start(row), times.end(row)}, chart.color_of(label.string(row)), SIZE_MAX});
        }
    }
    return gaps;
}

} // namespace

Panel heatmap_panel(const Slice& slice, Chart& chart) {
    const Column x = slice.scene.required("x");
    const Column y = slice.scene.required("y");
    const Bins across(x, slice.rows, most_columns / 2);
    const Bins up(y, slice.rows, most_lanes / 2);
    if (across.merges() || up.merges()) {
        chart.note("Thinned: each cell is the highest of neighbouring ones.");
    }
    std::vector<double> cells(across.size() * up.size(), absent_number);
    for (const std::size_t row : slice.rows) {
        const double value = slice.values.front().number(row);
        const auto column = across.bin(row);
        if (const auto lane = up.bin(row); column && lane && is_drawable(value)) {
            double& cell = cells[(*lane * across.size()) + *column];
            cell = std::fmax(cell, value);
        }
    }
    Range range{0, 0};
    for (const double cell : cells) {
        range.add(cell);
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
                    if (is_drawable(cells[at])) {
                        tiles.push_back({Box::between(plot.at(wide.low, tall.low), plot.at(wide.high, tall.high)),
                                         heat_color(scale.share(cells[at]))});
                    }
                }
                canvas.mosaic(plot.area(), tiles);
                draw_color_bar(canvas, {plot.area().right() + 12, plot.area().y, 12, plot.area().height}, scale);
            }};
}

Panel timeline_panel(const Slice& slice, Chart& chart) {
    const Column start = slice.scene.required("start");
    const Column category = slice.scene.column("category");
    const Column group = slice.scene.column("group");
    const std::vector<report::Track> tracks = report::tracks_of(slice.scene.view, slice.scene.table, slice.rows);
    const bool has_groups = !tracks.empty() && tracks.front().group != tracks.back().group;
    const std::string group_title = group.is_text() ? "" : column_title(slice.scene.view, group.name()) + " ";
    std::vector<std::string> names;
    std::vector<Span> spans;
    Range time;
    for (const report::Track& track : tracks) {
        const std::string prefix = has_groups ? group_title + track.group + " · " : "";
        if (&track == tracks.data() || track.group != (&track - 1)->group) {
            const std::vector<Span> gaps = gaps_of(slice.scene, track.group, static_cast<double>(names.size()), chart);
            spans.insert(spans.end(), gaps.begin(), gaps.end());
            names.resize(names.size() + (gaps.empty() ? 0 : 1), prefix + "blamed gaps");
        }
        for (const report::Span& span : track.spans) { // one inside another is drawn over it, and has no label
            spans.push_back({static_cast<double>(names.size()),
                             {span.start, span.end},
                             chart.color_of(category.string(span.row)),
                             span.level == 0 ? span.row : SIZE_MAX});
        }
        names.push_back(prefix + track.name);
    }
    for (const Span& span : spans) {
        time.add(span.time.low);
        time.add(span.time.high);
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
    const auto lanes = static_cast<double>(names.size());
    const double height = std::clamp(22 * lanes, 60.0, std::clamp(15 * lanes, 640.0, 1200.0));
    return {full_width, height + axis_room,
            [x, y, spans = std::move(spans), label = slice.scene.column("label")](Canvas& canvas, const Box& box) {
                const Plot plot(canvas, box, x, y);
                canvas.mosaic(plot.area(), span_tiles(plot, spans, y.ticks.size()));
                label_spans(canvas, plot, spans, label);
            }};
}

} // namespace stallscope::image
