// A chart is a heading, one legend and a panel for each slice of the view's rows.
#pragma once

#include "plot.hpp"
#include "scene.hpp"

#include <functional>

namespace stallscope::image {

/// What the panels of a chart share.
class Chart {
public:
    /// The colour of a name, which joins the legend. The empty name is a lone series, and has no entry.
    Color color_of(const std::string& name);
    /// A line under the chart, such as one that says what was thinned.
    void note(const std::string& text);

    const std::vector<std::string>& legend() const { return legend_; }
    const std::vector<std::string>& notes() const { return notes_; }

private:
    std::vector<std::string> legend_;
    TextMap<std::size_t> positions_;
    std::vector<std::string> notes_;
};

struct Series {
    Color color;
    Column values;
    RowList rows;
};

/// The rows of one value of `split`, and those of the view's `values` that share a unit.
struct Slice {
    const Scene& scene;
    std::string title;
    RowList rows;
    std::vector<Column> values;
    std::string unit;
    bool alone = true;

    /// One for each of `values` and each value of the view's `series`.
    std::vector<Series> series(Chart& chart) const;
    /// `title_key` is the view's `x_title` or `y_title`.
    AxisLabel label(const Column& column, std::string_view title_key) const;
    AxisLabel value_label(std::string_view title_key) const;
};

struct Panel {
    double width = 0;
    double height = 0;
    std::function<void(Canvas&, const Box&)> draw;
};

inline constexpr double full_width = 820;

Panel bars_panel(const Slice& slice, Chart& chart);
Panel stacked_panel(const Slice& slice, Chart& chart);
Panel lines_panel(const Slice& slice, Chart& chart);
Panel scatter_panel(const Slice& slice, Chart& chart);
Panel roofline_panel(const Slice& slice, Chart& chart);
Panel heatmap_panel(const Slice& slice, Chart& chart);
Panel timeline_panel(const Slice& slice, Chart& chart);

/// The bytes of the file.
std::string draw_chart(const Scene& scene, const Format& format);

} // namespace stallscope::image
