// IPC    ▁▂▅▇▇▆▃▁▁▄▇█▇▅▂   0 to 412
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

/// A character for each stretch of the series, as high as its greatest value.
std::string sparkline(const Series& series, double full) {
    constexpr std::array<std::string_view, 8> heights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> peaks(std::min(chart_width, series.rows.size()), absent_number);
    for (std::size_t at = 0; at < series.rows.size(); ++at) {
        double& peak = peaks[at * peaks.size() / series.rows.size()];
        peak = std::fmax(peak, series.values.number(series.rows[at]));
    }
    std::string line;
    for (const double peak : peaks) {
        const double share = peak > 0 && full > 0 ? std::min(peak / full, 1.0) : 0;
        line +=
            std::isnan(peak) ? " " : heights.at(static_cast<std::size_t>(std::lround(share * (heights.size() - 1))));
    }
    return line;
}

void draw_sparklines(const Drawing& drawing, Page& page) {
    const std::vector<Series> all = series_of(drawing);
    Range overall;
    for (const Series& series : all) {
        overall.include(series.values, series.rows);
    }
    Grid grid{{{}, {"", true}, {"least", true}, {"most", true}}, {}};
    for (const Series& series : std::span(all).first(std::min(all.size(), drawing.limit(4, 12)))) {
        Range own;
        own.include(series.values, series.rows);
        grid.rows.push_back({series.name, sparkline(series, overall.most),
                             format_value(own.least, series.values.unit()),
                             format_value(own.most, series.values.unit())});
    }
    show_grid(grid, all.size(), page);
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

bool draw_chart(const Drawing& drawing, Page& page) {
    const std::string_view kind = drawing.view["kind"].text();
    if (kind == "bars" || (kind == "stacked" && drawing.column("x").is_text())) {
        draw_bars(drawing, drawing.column(kind == "bars" ? "label" : "x"), page);
    } else if (kind == "lines" || kind == "stacked" || kind == "heatmap") {
        draw_sparklines(drawing, page);
    } else {
        return false;
    }
    return true;
}

} // namespace stallscope::text
