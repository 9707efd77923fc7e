#include "slice.hpp"

#include <numeric>

namespace stallscope::html {
namespace {

RowList every_row(const Table& table) {
    RowList rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

/// The view's rows in every launch and input: `where` and `sort` apply, `scope` does not.
RowList rows_in_any_focus(const Node& view, const Table& table) {
    const Document unscoped =
        parse_json(Json::object().set("where", view["where"].json()).set("sort", view["sort"].json()).text());
    return view_rows(unscoped.root(), table, {});
}

bool mentions(const Node& node, std::string_view name) {
    for (const Node child : node) {
        if (mentions(child, name)) {
            return true;
        }
    }
    return node.is_string() && node.text() == name;
}

std::vector<Column> columns_shown(const Node& view, const Table& table) {
    const std::string_view kind = view["kind"].text();
    std::vector<Column> columns = table.columns();
    if (kind == "findings" || kind == "tree" || (kind == "table" && !view["columns"])) {
        return columns;
    }
    std::erase_if(columns, [&](const Column& column) {
        const std::string_view name = column.name();
        const bool leads_elsewhere =
            kind == "table" && (name == "launch" || name == "input" || name == "file" || name == "line");
        return !leads_elsewhere && name != "basis" && !mentions(view, name);
    });
    return columns;
}

Slice divide(const Node& view, const Table& table, const RowList& rows, std::vector<Column> columns) {
    const std::string scope = view["scope"].string("run");
    const Column key = scope == "run" ? Column() : table[scope];
    Slice slice{key ? scope : "run", std::move(columns), {}};
    for (RowGroup& group : group_rows(rows, key)) {
        const std::size_t total = group.rows.size();
        slice.parts.push_back({std::move(group.name), std::move(group.rows), total});
    }
    return slice;
}

std::string_view side_table(const Node& view) {
    return view["ceilings"].text(view["marks"]["table"].text(view["links"]["table"].text()));
}

void append_cell(std::string& out, const Column& column, std::size_t row) {
    constexpr double exact_integers = 9007199254740992.0;
    const double value = column.number(row);
    if (std::isinf(value)) {
        out += value > 0 ? "1e999" : "-1e999"; // JavaScript reads these as the infinities
    } else if (column.type() == Type::int64 && std::abs(value) >= exact_integers) {
        append_json_string(out, column.string(row));
    } else {
        append_json_number(out, value);
    }
}

Json to_json(const Column& column, const std::vector<Part>& parts) {
    std::string cells;
    Json words = Json::list();
    std::unordered_map<std::int32_t, std::size_t> positions;
    for (const Part& part : parts) {
        for (const std::size_t row : part.rows) {
            cells += cells.empty() ? "" : ",";
            if (!column.is_text() || !column.has(row)) {
                append_cell(cells, column, row);
                continue;
            }
            const auto [found, added] = positions.try_emplace(column.code(row), positions.size());
            if (added) {
                words.push(column.text(row));
            }
            append_number(cells, found->second);
        }
    }
    return Json::object()
        .set("name", column.name())
        .set("unit", column.unit())
        .set("basis", column.basis())
        .set("whole", column.type() != Type::real)
        .set("words", column.is_text() ? words : Json())
        .set("cells", Json::raw("[" + cells + "]"));
}

} // namespace

SlicedView slice_view(const Context& context, const Node& view) {
    const Table table = context.table(view["table"].text());
    const Table side = context.table(side_table(view));
    return {view, table, divide(view, table, rows_in_any_focus(view, table), columns_shown(view, table)),
            divide(view, side, every_row(side), side.columns())};
}

Slice slice_columns(const Table& table, std::initializer_list<std::string_view> names) {
    std::vector<Column> columns;
    for (const std::string_view name : names) {
        if (const Column column = table[name]) {
            columns.push_back(column);
        }
    }
    return divide({}, table, every_row(table), std::move(columns));
}

Json to_json(const Slice& slice) {
    Json parts = Json::list();
    for (const Part& part : slice.parts) {
        parts.push(Json::object().set("key", part.key).set("count", part.rows.size()).set("total", part.total));
    }
    Json columns = Json::list();
    for (const Column& column : slice.columns) {
        columns.push(to_json(column, slice.parts));
    }
    return Json::object().set("scope", slice.scope).set("parts", parts).set("columns", columns);
}

} // namespace stallscope::html
