// The kinds `bars` and `stacked`. A few bars lie down, with their names and values beside them; many stand up.
#include "bins.hpp"
#include "chart.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::image {
namespace {

constexpr std::size_t most_lying_bars = 48;
constexpr std::size_t most_bar_labels = 200;
constexpr TextStyle value_style{.size = 10};

struct Bar {
    Range place; ///< along the axis of names
    double from = 0;
    double to = 0;
    std::string text;
};

struct BarSet {
    Color color;
    std::vector<Bar> bars;
};

struct Bars {
    std::vector<BarSet> sets;
    Axis places;
    Axis values;
    bool lying = false;
};

Axis value_axis(const Slice& slice, const Bars& bars) {
    const double max = slice.scene.view["max"].number();
    Range range{0, 0};
    range.add(max);
    for (const BarSet& set : bars.sets) {
        for (const Bar& bar : set.bars) {
            range.add(bar.to);
        }
    }
    // A view cannot know whether its bars will lie or stand, so a lone x_title is taken to name the values.
    const bool x_names_values = slice.scene.kind() == "bars" && !slice.scene.view["y_title"];
    return linear_axis(range, slice.value_label(x_names_values ? "x_title" : "y_title"),
                       range.high == max ? Ends::exact : Ends::rounded, slice.alone ? 7 : 5);
}

void draw_bars(Canvas& canvas, Box box, const Bars& bars) {
    double text_room = 0;
    for (const BarSet& set : bars.sets) {
        for (const Bar& bar : set.bars) {
            text_room = std::max(text_room, bar.text.empty() ? 0 : canvas.text_width(bar.text, value_style) - 16);
        }
    }
    box.width -= std::min(text_room, box.width / 4);
    const Plot plot(canvas, box, bars.lying ? bars.values : bars.places, bars.lying ? bars.places : bars.values);
    const auto at = [&](double place, double value) {
        return bars.lying ? plot.at(value, place) : plot.at(place, value);
    };
    for (const BarSet& set : bars.sets) {
        std::vector<Box> shapes;
        for (const Bar& bar : set.bars) {
            shapes.push_back(Box::between(at(bar.place.low, bar.from), at(bar.place.high, bar.to)));
            canvas.text({shapes.back().right() + 4, shapes.back().centre().y}, bar.text, value_style);
        }
        canvas.fill(shapes, set.color);
    }
}

Panel panel_for(const Slice& slice, Bars bars, double width, double lying_height) {
    constexpr double axis_room = 32;
    bars.values = value_axis(slice, bars);
    const double standing_height = slice.alone ? 420 : 260;
    const double height =
        bars.lying ? lying_height + axis_room + (bars.values.title.empty() ? 0 : 20) : standing_height;
    return {width, height, [bars = std::move(bars)](Canvas& canvas, const Box& box) { draw_bars(canvas, box, bars); }};
}

/// The slot of each row. Rows of different series share one by their label; within a series a label may repeat.
std::unordered_map<std::size_t, std::size_t> assign_slots(const Slice& slice, std::vector<std::string>& names) {
    const Column label = slice.scene.required("label");
    const Column series = slice.scene.column("series");
    std::map<std::pair<std::string, std::string>, std::size_t> repeats;
    std::map<std::pair<std::string, std::size_t>, std::size_t> slots;
    std::unordered_map<std::size_t, std::size_t> slot_of_row;
    for (const std::size_t row : slice.rows) {
        const std::string name = label.string(row);
        const auto [slot, added] = slots.try_emplace({name, repeats[{name, series.string(row)}]++}, names.size());
        if (added) {
            names.push_back(name);
        }
        slot_of_row[row] = slot->second;
    }
    return slot_of_row;
}

/// Where each series has a label to itself, its bar need not leave room for the others.
bool series_share_slots(const Slice& slice, std::size_t slots) {
    return slice.values.size() > 1 || slice.rows.size() > slots;
}

} // namespace

Panel bars_panel(const Slice& slice, Chart& chart) {
    constexpr double group_width = 0.76;
    std::vector<std::string> names;
    const auto slot_of_row = assign_slots(slice, names);
    const std::vector<Series> all = slice.series(chart);
    const std::size_t lanes = series_share_slots(slice, names.size()) ? all.size() : 1;
    if (names.size() > most_bar_labels) {
        chart.note(fmt::format("The first {} of {} labels.", most_bar_labels, names.size()));
        names.resize(most_bar_labels);
    }
    Bars bars{
        .sets = {}, .places = category_axis(names, ""), .values = {}, .lying = names.size() * lanes <= most_lying_bars};
    const double lane_width = group_width / static_cast<double>(lanes);
    for (const Series& series : all) {
        const double offset = (static_cast<double>(bars.sets.size() % lanes) * lane_width) - (group_width / 2);
        BarSet& set = bars.sets.emplace_back(BarSet{series.color, {}});
        for (const std::size_t row : series.rows) {
            const double value = series.values.number(row);
            const double start = static_cast<double>(slot_of_row.at(row)) + offset;
            if (slot_of_row.at(row) < names.size() && !std::isnan(value)) {
                set.bars.push_back({{start, start + lane_width},
                                    0,
                                    is_drawable(value) ? value : 0,
                                    bars.lying ? format_value(value, slice.unit) : ""});
            }
        }
    }
    const auto slots = static_cast<double>(names.size());
    const double lying_width = slice.alone ? 680 : 420;
    const double standing_width =
        std::clamp(slots * std::max(14.0, 2.6 * static_cast<double>(lanes)), full_width, 1500.0);
    const double width = bars.lying ? lying_width : standing_width;
    return panel_for(slice, std::move(bars), width, slots * (lanes == 1 ? 19 : 16 * static_cast<double>(lanes)));
}

Panel stacked_panel(const Slice& slice, Chart& chart) {
    constexpr std::size_t most_bins = 380;
    constexpr std::size_t most_bars_with_gaps = 80;
    const Column x = slice.scene.required("x");
    const Bins bins(x, slice.rows, most_bins);
    if (bins.merges()) {
        chart.note("Thinned: each bar is the mean of neighbouring ones.");
    }
    Bars bars{.sets = {},
              .places = bins.axis(slice.label(x, "x_title")),
              .values = {},
              .lying = x.is_text() && bins.size() <= most_lying_bars};
    std::vector<Range> stacks(bins.size(), Range{0, 0});
    for (const Series& series : slice.series(chart)) {
        std::vector<double> sums(bins.size());
        for (const std::size_t row : series.rows) {
            if (const auto bin = bins.bin(row); bin && is_drawable(series.values.number(row))) {
                sums[*bin] += series.values.number(row);
            }
        }
        BarSet& set = bars.sets.emplace_back(BarSet{series.color, {}});
        for (std::size_t bin = 0; bin < bins.size(); ++bin) {
            const double value = sums[bin] / static_cast<double>(bins.values_in(bin));
            const Range place = bins.extent(bin);
            const double inset = bins.size() <= most_bars_with_gaps ? 0.12 * (place.high - place.low) : 0;
            double& end = value < 0 ? stacks[bin].low : stacks[bin].high;
            if (value != 0) {
                set.bars.push_back({{place.low + inset, place.high - inset}, end, end + value, ""});
                end += value;
            }
        }
    }
    return panel_for(slice, std::move(bars), full_width, 26 * static_cast<double>(bins.size()));
}

} // namespace stallscope::image
