// For reporters: which rows a view shows.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope {

using RowList = std::vector<std::size_t>;

/// The launch, kernel or input that a report is showing. Views of the whole run ignore it.
struct Focus {
    std::optional<std::int64_t> launch;
    std::optional<std::string> input;
    std::optional<std::string> kernel{};
};

/// The rows of `table` that belong to the focus. A table without the scope's column is shown whole.
inline RowList rows_in_focus(const Node& view, const Table& table, const Focus& focus) {
    const std::string_view scope = view["scope"].text("run");
    const Column key = scope == "run" ? Column() : table[scope];
    const Column input = table["input"];
    const auto belongs = [&](std::size_t row) {
        if (scope == "kernel") { // another input's kernel of that name is another run's
            return key.text(row) == focus.kernel && (!input.has(row) || input.text(row) == focus.input);
        }
        return scope == "launch" ? key.integer(row) == focus.launch : key.text(row) == focus.input;
    };
    RowList rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (!key || belongs(row)) {
            rows.push_back(row);
        }
    }
    return rows;
}

/// Orders rows by a column, descending if its name has a "-" before it. Absent cells go last.
inline void sort_rows(RowList& rows, const Table& table, std::string_view order) {
    const bool descending = order.starts_with('-');
    const Column key = table[order.substr(descending ? 1 : 0)];
    std::stable_sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) {
        if (!key.has(a) || !key.has(b)) {
            return key.has(a) && !key.has(b);
        }
        if (descending) {
            std::swap(a, b);
        }
        return key.is_text() ? key.text(a) < key.text(b) : key.number(a) < key.number(b);
    });
}

/// Those of the rows that pass the view's `where`, in the order of its `sort`.
inline RowList arranged_rows(const Node& view, const Table& table, RowList rows) {
    for (const Node condition : view["where"]) {
        const Column column = table[condition.key()];
        const std::vector<std::string> allowed = condition.strings();
        std::erase_if(rows, [&](std::size_t row) {
            return condition ? std::find(allowed.begin(), allowed.end(), column.string(row)) == allowed.end()
                             : column.has(row);
        });
    }
    if (view["sort"]) {
        sort_rows(rows, table, view["sort"].text());
    }
    return rows;
}

/// The rows that a view shows: those in focus, arranged.
inline RowList view_rows(const Node& view, const Table& table, const Focus& focus) {
    return arranged_rows(view, table, rows_in_focus(view, table, focus));
}

struct RowGroup {
    std::string name;
    RowList rows;
};

/// Groups rows by a column's value, in order of first appearance. With no such column there is one nameless group.
inline std::vector<RowGroup> group_rows(const RowList& rows, const Column& by) {
    std::vector<RowGroup> groups;
    TextMap<std::size_t> positions;
    for (const std::size_t row : rows) {
        const auto [found, added] = positions.try_emplace(by.string(row), groups.size());
        if (added) {
            groups.push_back({found->first, {}});
        }
        groups[found->second].rows.push_back(row);
    }
    return groups;
}

/// A column's heading: the view's own, or else its name.
inline std::string column_title(const Node& view, std::string_view column) {
    return view["titles"][column].string(column);
}

/// The launch that stands for each kernel, the kernel with the most time first.
inline std::vector<Focus> representative_launches(const Context& context) {
    const Table launches = context.table("launches");
    const Column launch_of = launches["launch"];
    const Column input_of = launches["input"];
    const Column kernel_of = launches["kernel"];
    std::unordered_map<std::int64_t, std::size_t> rows;
    for (std::size_t row = 0; row < launches.rows(); ++row) {
        rows.emplace(launch_of.integer(row).value_or(-1), row);
    }
    const Column chosen = context.table("kernels")["launch"];
    std::vector<Focus> foci;
    for (std::size_t row = 0; row < chosen.size(); ++row) {
        if (const auto found = rows.find(chosen.integer(row).value_or(-1)); found != rows.end()) {
            foci.push_back({found->first, input_of.string(found->second), kernel_of.string(found->second)});
        }
    }
    return foci;
}

} // namespace stallscope
