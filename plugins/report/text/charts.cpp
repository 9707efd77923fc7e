// IPC    ▁▂▅▇▇▆▃▁▁▄▇█▇▅▂   0 to 412
#include "shared/figures.hpp"
#include "views.hpp"

#include <stallscope/display.hpp>

namespace stallscope::text {
namespace {

constexpr std::size_t chart_width = 40;

struct Series {
    std::string group;
    std::string name;
    Column values;
    RowList rows;
};

std::vector<Series> series_of(const Drawing& drawing) {
    const bool is_heatmap = drawing.view["kind"].text() == "heatmap";
    const std::vector<std::string> names = drawing.view[is_heatmap ? "value" : "values"].strings();
    std::vector<Series> all;
    for (const RowGroup& group : group_rows(drawing.rows, drawing.column(is_heatmap ? "y" : "series"))) {
        for (const std::string& name : names) {
            const std::string title = column_title(drawing.view, name);
            const std::string both = names.size() > 1 ? group.name + ": " + title : group.name;
            all.push_back({group.name, group.name.empty() ? title : both, drawing.table[name], group.rows});
        }
    }
    return all;
}

struct Range {
    double least = absent_number;
    double most = absent_number;

    void include(const Column& values, const RowList& rows) {
        for (const std::size_t row : rows) {
            if (const double value = values.number(row); std::isfinite(value)) {
                least = std::fmin(least, value);
                most = std::fmax(most, value);
            }
        }
    }
};

/// A character for each stretch of the series: as high as its greatest value, or as the mean of a stack's layer.
std::string sparkline(const Series& series, Range scale, bool by_mean) {
    constexpr std::array<std::string_view, 8> heights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> peaks(std::min(chart_width, series.rows.size()), absent_number);
    std::vector<double> counts(peaks.size());
    for (std::size_t at = 0; at < series.rows.size(); ++at) {
        const std::size_t stretch = at * peaks.size() / series.rows.size();
        double& peak = peaks[stretch];
        if (const double value = series.values.number(series.rows[at]); std::isfinite(value)) {
            const double count = ++counts[stretch];
            peak = by_mean && count > 1 ? peak + ((value - peak) / count) : std::fmax(peak, value);
        }
    }
    const double full = scale.most - scale.least;
    std::string line;
    for (const double peak : peaks) {
        const double share = peak > scale.least && std::isnormal(full) ? std::min((peak - scale.least) / full, 1.0) : 0;
        line +=
            std::isnan(peak) ? " " : heights.at(static_cast<std::size_t>(std::lround(share * (heights.size() - 1))));
    }
    return line;
}

/// The series of each of `charts` share a scale.
void draw_sparklines(const Drawing& drawing, const std::vector<std::vector<Series>>& charts, Page& page) {
    Grid grid{{{.title = "", .is_kernel = true}, {"", true}, {"least", true}, {"most", true}}, {}};
    std::size_t count = 0;
    for (const std::vector<Series>& chart : charts) {
        Range overall;
        for (const Series& series : chart) {
            overall.include(series.values, series.rows);
        }
        const Range scale{report::axis_floor(drawing.view, overall.least, overall.most), overall.most};
        for (const Series& series : chart) {
            if (++count > drawing.limit(4, 12)) {
                continue;
            }
            Range own;
            own.include(series.values, series.rows);
            const std::string_view unit =
                series.values.unit().empty() ? drawing.column("unit").text(series.rows.front()) : series.values.unit();
            grid.rows.push_back({series.name, sparkline(series, scale, drawing.view["kind"].text() == "stacked"),
                                 format_value(own.least, unit), format_value(own.most, unit)});
        }
    }
    show_grid(grid, count, page);
}

/// A row for each stack, with its layers as columns.
void draw_stacks(const Drawing& drawing, Page& page) {
    const std::vector<Series> layers = series_of(drawing);
    Grid grid{{{}}, {}};
    for (const Series& layer : layers) {
        grid.columns.push_back({layer.name, true});
    }
    for (const std::size_t row : std::span(drawing.rows).first(std::min(drawing.rows.size(), drawing.limit(4, 8)))) {
        grid.rows.push_back({drawing.column("x").string(row)});
        for (const Series& layer : layers) {
            grid.rows.back().push_back(drawing.cell(layer.values, row));
        }
    }
    show_grid(grid, drawing.rows.size(), page);
}

void draw_bars(const Drawing& drawing, const Column& label, Page& page) {
    const std::vector<Series> all = series_of(drawing);
    std::vector<std::pair<std::size_t, const Series*>> bars;
    Range range;
    for (const Series& series : all) {
        range.include(series.values, series.rows);
    }
    for (const RowGroup& group : group_rows(drawing.rows, label)) {
        for (const std::size_t row : group.rows) {
            for (const Series& series : all) {
                if (series.values.has(row) &&
                    (!drawing.column("series") || drawing.column("series").string(row) == series.group)) {
                    bars.emplace_back(row, &series);
                }
            }
        }
    }
    const double full = drawing.view["max"].number(range.most);
    Grid grid{{{}, {"", true}, {}}, {}};
    for (const auto& [row, series] : std::span(bars).first(std::min(bars.size(), drawing.limit(4, 8)))) {
        grid.rows.push_back({label.string(row) + (all.size() > 1 ? " · " + series->name : ""),
                             drawing.cell(series->values, row),
                             bar(series->values.number(row) / full, chart_width / 2)});
    }
    show_grid(grid, bars.size(), page);
}

} // namespace

std::string bar(double share, std::size_t width) {
    constexpr std::array<std::string_view, 8> eighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const auto length =
        static_cast<std::size_t>(share > 0 ? std::round(std::min(share, 1.0) * 8 * static_cast<double>(width)) : 0);
    std::string drawn;
    for (std::size_t whole = 0; whole < length / 8; ++whole) {
        drawn += "█";
    }
    return drawn.append(eighths.at(length % 8));
}

void draw_split_lines(const Drawing& drawing, Page& page) {
    std::vector<std::vector<Series>> charts;
    for (RowGroup& part : group_rows(drawing.rows, drawing.column("split"))) {
        std::vector<Series>& chart =
            charts.emplace_back(series_of({drawing.view, drawing.table, std::move(part.rows), drawing.depth}));
        for (Series& series : chart) {
            if (!part.name.empty()) {
                series.name = chart.size() > 1 ? part.name + ": " + series.name : part.name;
            }
        }
    }
    draw_sparklines(drawing, charts, page);
}

bool draw_chart(const Drawing& drawing, Page& page) {
    const std::string_view kind = drawing.view["kind"].text();
    const bool is_named_stack = kind == "stacked" && drawing.column("x").is_text();
    if (is_named_stack && !drawing.column("series") && drawing.view["values"].size() > 1) {
        draw_stacks(drawing, page);
    } else if (kind == "bars" || is_named_stack) {
        draw_bars(drawing, drawing.column(kind == "bars" ? "label" : "x"), page);
    } else if (kind == "lines" || kind == "stacked" || kind == "heatmap") {
        draw_sparklines(drawing, {series_of(drawing)}, page);
    } else {
        return false;
    }
    return true;
}

} // namespace stallscope::text
