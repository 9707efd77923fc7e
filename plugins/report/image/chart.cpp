#include "chart.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <map>

namespace stallscope::image {
namespace {

constexpr std::size_t most_panels = 24;
constexpr std::size_t most_series = 60;
constexpr double margin = 18;
constexpr double gap = 14;
constexpr double line_height = 17;
constexpr TextStyle note_style{.size = 10, .color = muted};

std::vector<Column> value_columns(const Scene& scene) {
    if (scene.kind() == "heatmap") {
        return {scene.required("value")};
    }
    if (scene.kind() == "scatter" || scene.kind() == "roofline") {
        return {scene.required("y")};
    }
    if (scene.kind() == "timeline") {
        return {scene.required("start")};
    }
    std::vector<Column> columns;
    for (const std::string& name : scene.view["values"].strings()) {
        if (scene.table[name]) { // an input may lack some of the counters that its view lists
            columns.push_back(scene.table[name]);
        }
    }
    if (columns.empty()) {
        throw InputError(fmt::format(R"(the view "{}" needs "values" to name columns of the table "{}")",
                                     scene.view["name"].text(), scene.table.name()));
    }
    return columns;
}

/// Figures of different units never share an axis.
void slice_by_unit(const Scene& scene, const RowGroup& group, const std::vector<Column>& values,
                   std::vector<Slice>& slices) {
    if (const Column unit = scene.column("unit")) {
        for (RowGroup& part : group_rows(group.rows, unit)) {
            slices.push_back({scene, group.name, std::move(part.rows), values, part.name});
        }
        return;
    }
    const auto first = std::ssize(slices);
    for (const Column& column : values) {
        const auto same = std::find_if(slices.begin() + first, slices.end(),
                                       [&](const Slice& slice) { return slice.unit == column.unit(); });
        if (same != slices.end()) {
            same->values.push_back(column);
        } else {
            slices.push_back({scene, group.name, group.rows, {column}, std::string(column.unit())});
        }
    }
}

std::vector<Slice> slices_of(const Scene& scene, Chart& chart) {
    const std::vector<Column> values = value_columns(scene);
    const auto limit = static_cast<std::size_t>(scene.view["limit"].integer(std::ssize(scene.rows)));
    std::vector<Slice> slices;
    for (RowGroup& group : group_rows(scene.rows, scene.column("split"))) {
        if (group.rows.size() > limit) {
            chart.note(fmt::format("Only the first {} rows are drawn.", limit));
            group.rows.resize(limit);
        }
        slice_by_unit(scene, group, values, slices);
    }
    if (slices.size() > most_panels) {
        chart.note(fmt::format("The first {} of {} charts.", most_panels, slices.size()));
    }
    while (slices.size() > most_panels) {
        slices.pop_back();
    }
    for (Slice& slice : slices) {
        slice.alone = slices.size() == 1;
    }
    for (const Column& column : values) {
        if (column.basis() == "assumed") {
            chart.note(column_title(scene.view, column.name()) + " is assumed from a device file.");
        }
    }
    return slices;
}

Panel panel_of(const Slice& slice, Chart& chart) {
    const std::map<std::string_view, Panel (*)(const Slice&, Chart&)> makers{
        {"bars", bars_panel},        {"stacked", stacked_panel},   {"lines", lines_panel},
        {"scatter", scatter_panel},  {"roofline", roofline_panel}, {"heatmap", heatmap_panel},
        {"timeline", timeline_panel}};
    return makers.at(slice.scene.kind())(slice, chart);
}

/// Places things from the top down. They are drawn later, because the canvas needs its size first.
class Page {
public:
    Page(Canvas& canvas, double width) : canvas_(canvas), width_(width) {}

    void add_text(const std::string& text, TextStyle style) {
        style.max_width = width_;
        const auto characters = static_cast<std::size_t>(width_ / (style.size * (style.bold ? 0.68 : 0.58)));
        for (const std::string& line : wrapped(shortened(text, 4 * characters), characters)) {
            const Point at{margin, top_ + (0.7 * style.size)};
            steps_.emplace_back([=, this] { canvas_.text(at, line, style); });
            top_ += 1.5 * style.size;
        }
    }

    void add_legend(const std::vector<std::string>& names) {
        constexpr double swatch = 10;
        constexpr TextStyle style{.size = 10, .max_width = 300};
        double left = 0;
        top_ += names.empty() ? 0 : 6;
        for (std::size_t number = 0; number < std::min(names.size(), most_series); ++number) {
            const double width = swatch + 5 + canvas_.text_width(names[number], style);
            if (left > 0 && left + width > width_) {
                left = 0;
                top_ += line_height;
            }
            const Box box{margin + left, top_ + 3, swatch, swatch};
            steps_.emplace_back([=, this, name = names[number]] {
                canvas_.fill({box}, series_color(number));
                canvas_.text({box.right() + 5, box.centre().y}, name, style);
            });
            left += width + gap;
        }
        top_ += names.empty() ? 0 : line_height;
    }

    void add_panels(const std::vector<Slice>& slices, const std::vector<Panel>& panels, std::size_t columns) {
        const double width = (width_ + gap) / static_cast<double>(columns);
        for (std::size_t first = 0; first < panels.size(); first += columns) {
            double tallest = 0;
            top_ += gap - 4;
            for (std::size_t at = first; at < std::min(first + columns, panels.size()); ++at) {
                const double heading = slices[at].title.empty() ? 0 : line_height;
                const Box box{margin + (static_cast<double>(at - first) * width), top_ + heading, width - gap,
                              panels[at].height};
                steps_.emplace_back([this, box, &slice = slices[at], &panel = panels[at]] {
                    canvas_.text({box.x, box.y - 8}, slice.title, {.size = 12, .max_width = box.width, .bold = true});
                    panel.draw(canvas_, box);
                });
                tallest = std::max(tallest, heading + box.height);
            }
            top_ += tallest + 4;
        }
    }

    void draw() {
        canvas_.begin(width_ + (2 * margin), top_ + margin - 6);
        for (const auto& step : steps_) {
            step();
        }
    }

private:
    Canvas& canvas_;
    double width_;
    double top_ = margin - 4;
    std::vector<std::function<void()>> steps_;
};

} // namespace

Color Chart::color_of(const std::string& name) {
    if (name.empty()) {
        return series_color(0);
    }
    const auto [found, added] = positions_.try_emplace(name, legend_.size());
    if (added) {
        legend_.push_back(name);
    }
    if (found->second == most_series) {
        note(fmt::format("The legend names the first {} series; colours repeat after that.", most_series));
    }
    return series_color(found->second);
}

void Chart::note(const std::string& text) {
    if (std::find(notes_.begin(), notes_.end(), text) == notes_.end()) {
        notes_.push_back(text);
    }
}

std::vector<Series> Slice::series(Chart& chart) const {
    const Column by = scene.column("series");
    std::vector<RowGroup> groups = by ? group_rows(rows, by) : std::vector<RowGroup>{{"", rows}};
    if (groups.size() > most_series) {
        chart.note(fmt::format("The first {} of {} series.", most_series, groups.size()));
        groups.resize(most_series);
    }
    std::vector<Series> all;
    for (const RowGroup& group : groups) {
        for (const Column& column : values) {
            std::vector<std::string> name{group.name, values.size() > 1 ? column_title(scene.view, column.name()) : ""};
            std::erase(name, "");
            all.push_back({chart.color_of(by && name.empty() ? "-" : join(name, ": ")), column, group.rows});
        }
    }
    return all;
}

AxisLabel Slice::label(const Column& column, std::string_view title_key) const {
    const std::string own = column.is_text() ? "" : column_title(scene.view, column.name());
    return {scene.view[title_key].string(own), std::string(column.unit())};
}

AxisLabel Slice::value_label(std::string_view title_key) const {
    // The legend names several columns, and "value" says nothing.
    const std::string own = values.size() == 1 ? column_title(scene.view, values.front().name()) : "";
    return {scene.view[title_key].string(own == "value" ? "" : own), unit};
}

std::string draw_chart(const Scene& scene, const Format& format) {
    Chart chart;
    const std::vector<Slice> slices = slices_of(scene, chart);
    std::vector<Panel> panels;
    double widest = 0;
    for (const Slice& slice : slices) {
        widest = std::max(widest, panels.emplace_back(panel_of(slice, chart)).width);
    }
    const std::size_t columns = widest < full_width * 0.6 ? std::min<std::size_t>(panels.size(), 2) : 1;

    Canvas canvas(format);
    Page page(canvas, (static_cast<double>(columns) * (widest + gap)) - gap);
    page.add_text(scene.doubt, {.color = alarm, .bold = true});
    page.add_text(scene.title, {.size = 16, .bold = true});
    page.add_text(scene.subtitle, {.color = muted});
    page.add_legend(chart.legend());
    page.add_panels(slices, panels, columns);
    page.add_text(scene.view["note"].string(), note_style);
    for (const std::string& note : chart.notes()) {
        page.add_text(note, note_style);
    }
    page.draw();
    return canvas.finish(scene.title);
}

} // namespace stallscope::image
