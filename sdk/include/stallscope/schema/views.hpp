// The kinds of view and their keys. The host's checks, the typed builders, the page's types and docs/views.md all
// follow from this: after a change, run `./dev schema`.
#pragma once

#include <stallscope/schema/terms.hpp>

namespace stallscope::schema {
namespace keys {

inline constexpr auto common = std::to_array<KeyInfo>({
    needed(
        {"name", Holds::text, "what `--view NAME` picks. Where another plugin or input has taken it, `-2` is added"}),
    needed({"kind", Holds::text}),
    needed({"table", Holds::table}),
    needed({"title", Holds::text}),
    {"scope", Holds::choice,
     "`run` (default): all rows. `launch`, `kernel` or `input`: the rows whose column of that name is the one being "
     "shown",
     "run launch kernel input"},
    {"section", Holds::text, "a heading that groups views, such as `Memory`"},
    {"note", Holds::text, "a sentence shown with the view"},
    {"missing", Holds::text, "a sentence shown in its place where the launch has no rows"},
    {"headline", Holds::flag,
     "part of the terminal's one-screen answer, and of Markdown. `--all` shows the other views too"},
    {"order", Holds::number, "views are shown in ascending order, 100 by default; findings are 10"},
    {"where", Holds::by_column,
     "`{column: value or [values]}` keeps those rows; `null` keeps the rows where the cell is absent", "unknown"},
    {"sort", Holds::order, "with `-` before it for descending order"},
    {"limit", Holds::number,
     "how many rows pictures and the one-screen answer show. The page, `--view` and `--all` show the rest"},
    {"titles", Holds::by_column, "`{column: heading}`", "string"},
    {"split", Holds::column, "one table or chart for each of its values"},
    {"unit", Holds::column, "gives each row's unit, where rows differ"},
    {"x_title", Holds::text, "of a chart's axis"},
    {"y_title", Holds::text, "likewise"},
    {"x_group", Holds::text, "`lines`, `stacked`, `heatmap` and `timeline` views with the same one zoom together"},
    {"plugin", Holds::text, "the host sets it to the plugin that attached the view"},
});

inline constexpr auto table = std::to_array<KeyInfo>({
    {"columns", Holds::columns, "all by default"},
    {"bars", Holds::columns, "those to draw bars behind"},
    {"decimals", Holds::number, "figures are then not rescaled"},
    {"ranges", Holds::by_column, "`{column: [low, high]}` prints a range beside the figure", "string[]"},
    {"pivot", Holds::members, "makes a column for each value of `column`, and a row for each combination of `columns`",
     "column value"},
});

inline constexpr auto text = std::to_array<KeyInfo>({
    needed({"text"}),
    {"tone", Holds::column, "makes it a verdict, shown large; `regression` or `improvement` colours it"},
    {"code", Holds::flag, "the rows are commands to copy, which are never wrapped"},
});

inline constexpr auto findings = std::to_array<KeyInfo>({
    {"worthwhile", Holds::number, "the least speedup worth doing; 1.1 by default"},
});

inline constexpr auto bars = std::to_array<KeyInfo>({
    needed({"label"}),
    needed({"values", Holds::columns}),
    {"series"},
    {"max", Holds::number},
});

inline constexpr auto stacked = std::to_array<KeyInfo>({
    needed({"x", Holds::column, "numbers or text"}),
    needed({"values", Holds::columns}),
    {"series"},
});

inline constexpr auto lines = std::to_array<KeyInfo>({
    needed({"x"}),
    needed({"values", Holds::columns}),
    {"series"},
    {"x_labels", Holds::column, "names each `x`"},
    {"band", Holds::members, "shades each point from one to the other", "low high"},
    {"points", Holds::flag, "marks each one"},
    {"from_zero", Holds::flag, "false fits the axis to the data"},
    {"marks", Holds::members, "draws vertical lines, from that table's rows in scope", "table x label?"},
});

inline constexpr auto heatmap = std::to_array<KeyInfo>({
    needed({"x"}),
    needed({"y"}),
    needed({"value"}),
});

inline constexpr auto scatter = std::to_array<KeyInfo>({
    needed({"x"}),
    needed({"y"}),
    {"label"},
    {"series"},
    {"log_x", Holds::flag},
    {"log_y", Holds::flag},
});

inline constexpr auto roofline = std::to_array<KeyInfo>({
    needed({"x", Holds::column, "operations per byte"}),
    needed({"y", Holds::column, "operations per second"}),
    {"label"},
    {"series"},
    needed({"ceilings", Holds::table,
            "with `label`, `kind` (`bandwidth` in bytes or `compute` in operations, per second) and `value`, filtered "
            "by the same scope"}),
});

inline constexpr auto timeline = std::to_array<KeyInfo>({
    needed({"track"}),
    needed({"start"}),
    {"end"},
    {"duration", Holds::column, "in place of `end`"},
    needed({"category"}),
    {"label"},
    {"group", Holds::column, "such as the process; groups share one time axis"},
    {"columns", Holds::columns, "shown for a span"},
    {"gaps", Holds::members, "shaded over the tracks", "table start end? duration? label? group? detail?"},
    {"steps", Holds::members, "drawn above them, and offered to zoom to", "table start end? duration? label? group?"},
    {"export", Holds::members, "finer spans for a trace viewer", "table label? category? columns?"},
});

inline constexpr auto listing = std::to_array<KeyInfo>({
    needed({"text"}),
    needed({"heat"}),
    {"file"},
    {"line"},
    {"address"},
    {"columns", Holds::columns, "figures beside each line"},
    {"id"},
    {"links", Holds::members, "joins lines by their `id`, such as a wait and its loads", "table from to value?"},
});

inline constexpr auto flow = std::to_array<KeyInfo>({
    needed({"from"}),
    needed({"to"}),
    {"label"},
    {"value"},
    {"busy", Holds::column, "a share that colours it"},
});

} // namespace keys

inline constexpr auto kinds = std::to_array<KindInfo>({
    {"table", "a row", keys::table},
    {"text", "a sentence", keys::text},
    {"findings", "a cause", keys::findings, "It reads the columns of the table `findings`"},
    {"bars", "a bar", keys::bars},
    {"stacked", "a bar", keys::stacked},
    {"lines", "a point", keys::lines},
    {"heatmap", "a cell", keys::heatmap, "Each axis is numbers or text"},
    {"scatter", "a point", keys::scatter},
    {"roofline", "a point", keys::roofline},
    {"tree", "a node", {}, "It reads the columns of the table `tree`. Parents come before their children"},
    {"timeline", "a span", keys::timeline},
    {"listing", "a line of code", keys::listing},
    {"flow", "an arrow between boxes", keys::flow, "A row with no `to` is a figure inside the box `from`"},
});

/// Null if views of that kind have no such key.
constexpr const KeyInfo* find_key(const KindInfo& kind, std::string_view name) {
    const KeyInfo* own = find(kind.keys, name);
    return own != nullptr ? own : find(keys::common, name);
}

} // namespace stallscope::schema
