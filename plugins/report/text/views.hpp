// Turns each kind of view into the shapes of a page.
#pragma once

#include "page.hpp"

#include <stallscope/view_data.hpp>

namespace stallscope::text {

/// How much of a view to show.
enum class Depth : std::uint8_t {
    glance, ///< one of several kernels
    screen, ///< the answer, on one screen
    whole   ///< asked for by name, or with --all
};

/// A view with the rows that it shows.
struct Drawing {
    Node view;
    Table table;
    RowList rows;
    Depth depth;

    /// The column that a key of the view names.
    Column column(std::string_view key) const { return table[view[key].text()]; }
    /// A cell with its unit, as people read it.
    std::string cell(const Column& column, std::size_t row) const;
    /// How many rows to show: short of the whole, the view's own limit or else the one for this depth.
    std::size_t limit(std::size_t at_a_glance, std::size_t on_screen) const;
};

/// Under its title, once for each value of its `split`.
void draw_view(const Drawing& drawing, const std::string& title_end, Page& page);
void draw(const Drawing& drawing, Page& page);
void draw_findings(const Drawing& drawing, Page& page);

/// The kinds `bars`, `stacked`, `lines` and `heatmap`, in block characters. False for any other.
bool draw_chart(const Drawing& drawing, Page& page);

/// The parts of a split `lines` view, one to a row and each on its own scale.
void draw_split_lines(const Drawing& drawing, Page& page);

/// With a remark if it holds fewer than `total_rows`.
void show_grid(const Grid& grid, std::size_t total_rows, Page& page);

/// `share` of a bar that is `width` characters long.
std::string bar(double share, std::size_t width);

} // namespace stallscope::text
