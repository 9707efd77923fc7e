#include "views.hpp"

#include "shared/figures.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::text {
namespace {

constexpr std::size_t bar_width = 12;

std::span<const std::size_t> first(const RowList& rows, std::size_t count) {
    return std::span(rows).first(std::min(count, rows.size()));
}

double greatest(const Column& column, const RowList& rows) {
    double most = 0;
    for (const std::size_t row : rows) {
        most = std::fmax(most, column.number(row));
    }
    return most;
}

/// Those of the named columns that have anything to show.
std::vector<Column> filled_columns(const Drawing& drawing, const std::vector<std::string>& names) {
    std::vector<Column> columns;
    for (const std::string& name : names) {
        const Column column = drawing.table[name];
        if (std::any_of(drawing.rows.begin(), drawing.rows.end(), [&](std::size_t row) { return column.has(row); })) {
            columns.push_back(column);
        }
    }
    return columns;
}

Grid grid_of(const Drawing& drawing, const std::vector<Column>& columns, std::span<const std::size_t> rows) {
    const std::vector<std::string> with_bars = drawing.view["bars"].strings();
    Grid grid{{}, std::vector<std::vector<std::string>>(rows.size())};
    for (const Column& column : columns) {
        const bool has_bar = std::find(with_bars.begin(), with_bars.end(), column.name()) != with_bars.end();
        const double full = column.unit() == "share" ? 1 : greatest(column, drawing.rows);
        grid.columns.push_back({column_title(drawing.view, column.name()), !column.is_text()});
        grid.columns.back().is_kernel = column.name() == "kernel";
        grid.columns.resize(grid.columns.size() + (has_bar ? 1 : 0), {.title = "", .is_bar = true});
        for (std::size_t at = 0; at < rows.size(); ++at) {
            grid.rows[at].push_back(drawing.cell(column, rows[at]));
            if (has_bar) {
                grid.rows[at].push_back(bar(column.number(rows[at]) / full, bar_width));
            }
        }
    }
    return grid;
}

void draw_table(const Drawing& drawing, const std::vector<std::string>& names, Page& page) {
    show_grid(grid_of(drawing, filled_columns(drawing, names), first(drawing.rows, drawing.limit(5, 12))),
              drawing.rows.size(), page);
}

std::vector<std::string> column_names(const Drawing& drawing) {
    return drawing.view["columns"] ? drawing.view["columns"].strings() : drawing.table.column_names();
}

void draw_pivot(const Drawing& drawing, Page& page) {
    const Column heading = drawing.table[drawing.view["pivot"]["column"].text()];
    const Column value = drawing.table[drawing.view["pivot"]["value"].text()];
    std::vector<std::string> names = column_names(drawing);
    std::erase_if(names, [&](const std::string& name) { return name == heading.name() || name == value.name(); });
    const std::vector<Column> keys = filled_columns(drawing, names);
    TextMap<std::size_t> line_of_key;
    std::unordered_map<std::size_t, std::size_t> line_of_row;
    RowList leaders;
    for (const std::size_t row : drawing.rows) {
        std::string key;
        for (const Column& column : keys) {
            key += column.string(row) + '\0';
        }
        const auto [found, added] = line_of_key.try_emplace(key, leaders.size());
        leaders.resize(leaders.size() + (added ? 1 : 0), row);
        line_of_row[row] = found->second;
    }
    Grid grid = grid_of(drawing, keys, first(leaders, drawing.limit(5, 24)));
    for (const RowGroup& group : group_rows(drawing.rows, heading)) {
        grid.columns.push_back({column_title(drawing.view, group.name), !value.is_text()});
        for (auto& line : grid.rows) {
            line.emplace_back("-");
        }
        for (const std::size_t row : group.rows) {
            if (line_of_row[row] < grid.rows.size()) {
                grid.rows[line_of_row[row]].back() = drawing.cell(value, row);
            }
        }
    }
    show_grid(grid, leaders.size(), page);
}

void draw_statements(const Drawing& drawing, Page& page) {
    for (const std::size_t row : first(drawing.rows, drawing.limit(3, 12))) {
        const std::string text = drawing.column("text").string(row);
        if (const Column tone = drawing.column("tone"); drawing.view["tone"]) {
            const Tone other = tone.text(row) == "improvement" ? Tone::good : Tone::neutral;
            page.statement(text, tone.text(row) == "regression" ? Tone::bad : other);
        } else {
            drawing.view["code"].flag() ? page.command(text) : page.bullet(text);
        }
    }
}

/// The hottest lines, in the order of the code.
void draw_listing(const Drawing& drawing, Page& page) {
    const Column heat = drawing.column("heat");
    RowList rows = drawing.rows;
    if (const std::size_t most = drawing.limit(3, 8); rows.size() > most) {
        std::erase_if(rows, [&](std::size_t row) { return !(heat.number(row) > 0); });
        sort_rows(rows, drawing.table, "-" + std::string(heat.name()));
        rows.resize(std::min(most, rows.size()));
        std::sort(rows.begin(), rows.end());
    }
    std::vector<std::string> names = drawing.view["columns"].strings();
    std::erase(names, heat.name());
    names.insert(names.begin(), {drawing.view["address"].string(), std::string(heat.name())});
    Grid grid = grid_of(drawing, filled_columns(drawing, names), rows);
    const Column file = drawing.column("file");
    const Column line = drawing.column("line");
    grid.columns.insert(grid.columns.end(), {{}, {"line"}, {.title = "", .code = true}});
    const double full = greatest(heat, rows);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const std::string place =
            std::string(base_name(file.text(rows[at]))) + (file.has(rows[at]) ? ":" : "") + line.string(rows[at]);
        grid.rows[at].insert(grid.rows[at].end(),
                             {bar(heat.number(rows[at]) / full, bar_width / 2), line.has(rows[at]) ? place : "",
                              std::string(trim(drawing.column("text").text(rows[at])))});
    }
    page.grid(grid);
}

class TreeWalk {
public:
    explicit TreeWalk(const Drawing& drawing) : drawing_(&drawing) {
        const Column node = drawing.table["node"];
        const Column parent = drawing.table["parent"];
        TextMap<std::pair<std::size_t, std::size_t>> row_and_depth;
        for (const std::size_t row : drawing.rows) {
            const auto found = parent.has(row) ? row_and_depth.find(parent.string(row)) : row_and_depth.end();
            const std::size_t depth = found == row_and_depth.end() ? 0 : found->second.second + 1;
            if (depth < limit("nesting")) {
                children_[depth == 0 ? root : found->second.first].push_back(row);
                row_and_depth.emplace(node.string(row), std::pair(row, depth));
            }
        }
    }

    /// The first level, then two more of each branch in turn, as they fit. Siblings are shown together or not at all.
    std::vector<TreeLine> lines(std::size_t most) {
        RowList branches;
        for (const std::size_t top : reveal(root, SIZE_MAX)) {
            for (const std::size_t branch : reveal(top, SIZE_MAX)) {
                branches.push_back(branch);
            }
        }
        for (const std::size_t branch : branches) {
            RowList level{branch};
            for (std::size_t depth = 0; !level.empty() && (depth < 2 || drawing_->depth == Depth::whole); ++depth) {
                for (const std::size_t parent : std::exchange(level, {})) {
                    const RowList revealed = reveal(parent, most);
                    level.insert(level.end(), revealed.begin(), revealed.end());
                }
            }
        }
        std::vector<TreeLine> all;
        walk(root, {}, all);
        return all;
    }

private:
    static constexpr std::size_t root = SIZE_MAX;

    RowList reveal(std::size_t parent, std::size_t most) {
        const Column role = drawing_->table["role"];
        RowList rows = children_[parent];
        std::erase_if(rows,
                      [&](std::size_t row) { return drawing_->depth != Depth::whole && role.text(row) == "advice"; });
        rows.resize(shown_.size() + rows.size() <= most ? rows.size() : 0);
        shown_.insert(rows.begin(), rows.end());
        return rows;
    }

    void walk(std::size_t parent, std::vector<bool> more_follow, std::vector<TreeLine>& all) {
        const Table& table = drawing_->table;
        RowList rows = children_[parent];
        std::erase_if(rows, [&](std::size_t row) { return !shown_.contains(row); });
        more_follow.resize(more_follow.size() + (parent == root ? 0 : 1));
        for (const std::size_t row : rows) {
            if (parent != root) {
                more_follow.back() = row != rows.back();
            }
            const double value = table["value"].number(row);
            const char* mark = table["basis"].text(row) == "assumed" ? " (assumed)" : "";
            const bool detailed = drawing_->depth != Depth::glance || parent == root;
            all.push_back({more_follow, std::isnan(value) ? "" : format_value(value, table["unit"].text(row)),
                           table["label"].string(row) + (std::isnan(value) ? "" : mark),
                           detailed ? table["detail"].string(row) : "", table["role"].text(row) == "advice",
                           drawing_->depth != Depth::whole && parent != root});
            walk(row, more_follow, all);
        }
    }

    const Drawing* drawing_;
    std::unordered_map<std::size_t, RowList> children_;
    std::set<std::size_t> shown_;
};

/// The columns that a view with no text form names, for a plain table.
std::vector<std::string> named_columns(const Node& view) {
    std::vector<std::string> names;
    for (const char* key : {"label", "series", "from", "to", "group", "track", "category", "start", "end", "duration",
                            "x", "y", "value", "busy"}) {
        names.push_back(view[key].string());
    }
    return names;
}

} // namespace

std::string Drawing::cell(const Column& column, std::size_t row) const {
    return report::cell_text(view, table, column, row);
}

std::size_t Drawing::limit(std::size_t at_a_glance, std::size_t on_screen) const {
    constexpr std::size_t most_in_text = 2000;
    if (depth == Depth::whole) {
        return most_in_text;
    }
    return static_cast<std::size_t>(
        view["limit"].integer(static_cast<std::int64_t>(depth == Depth::glance ? at_a_glance : on_screen)));
}

void show_grid(const Grid& grid, std::size_t total_rows, Page& page) {
    page.grid(grid);
    if (total_rows > grid.rows.size()) {
        page.remark(fmt::format("… and {} more", format_number(static_cast<double>(total_rows - grid.rows.size()))));
    }
}

void draw_view(const Drawing& drawing, const std::string& title_end, Page& page) {
    const std::string_view kind = drawing.view["kind"].text();
    const std::string title = drawing.view["title"].string();
    const Column by = drawing.column("split");
    if (kind == "lines" && by) {
        page.heading(title + title_end);
        draw_split_lines(drawing, page);
        return;
    }
    for (RowGroup& part : group_rows(drawing.rows, by)) {
        const std::string number = by.is_text() ? "" : column_title(drawing.view, by.name()) + " ";
        if (!drawing.view["tone"]) { // a verdict speaks for itself
            page.heading(title + (part.name.empty() ? "" : ": " + number + part.name) + title_end);
        }
        draw({drawing.view, drawing.table, std::move(part.rows), drawing.depth}, page);
    }
}

void draw(const Drawing& drawing, Page& page) {
    const std::string_view kind = drawing.view["kind"].text();
    if (kind == "findings") {
        draw_findings(drawing, page);
    } else if (kind == "text") {
        draw_statements(drawing, page);
    } else if (kind == "tree") {
        page.tree(TreeWalk(drawing).lines(drawing.limit(0, 18)));
    } else if (kind == "listing") {
        draw_listing(drawing, page);
    } else if (drawing.view["pivot"]) {
        draw_pivot(drawing, page);
    } else if (kind == "table") {
        draw_table(drawing, column_names(drawing), page);
    } else if (!draw_chart(drawing, page)) {
        draw_table(drawing, named_columns(drawing.view), page);
    }
}

} // namespace stallscope::text
