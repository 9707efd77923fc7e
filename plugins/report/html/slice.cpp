#include "slice.hpp"

#include "shared/thinning.hpp"
#include "shared/views.hpp"

namespace stallscope::html {
namespace {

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
        const bool parts_runs = name == "input" && report::scope_of(view) == "kernel";
        return !leads_elsewhere && !parts_runs && name != "basis" && !mentions(view, name);
    });
    return columns;
}

Slice divide(const Node& view, const Table& table, RowList rows, std::vector<Column> columns) {
    const std::string scope(report::scope_of(view));
    const Column key = scope == "run" ? Column() : table[scope];
    Slice slice{key ? scope : "run", std::move(columns), {}};
    std::erase_if(rows, [&](std::size_t row) { return key && !key.has(row); });
    for (RowGroup& group : group_rows(rows, key)) {
        const std::size_t total = group.rows.size();
        slice.parts.push_back({std::move(group.name), std::move(group.rows), total});
    }
    return slice;
}

/// The largest size at which parts, each cut to it, fit the budget together. Small parts leave more for large ones.
std::size_t fair_size(std::vector<std::size_t> sizes, std::size_t budget) {
    constexpr std::size_t still_a_picture = 500;
    std::sort(sizes.begin(), sizes.end());
    for (std::size_t at = 0; at < sizes.size(); ++at) {
        if (const std::size_t share = budget / (sizes.size() - at); sizes[at] > share) {
            return std::max(share, still_a_picture);
        }
        budget -= sizes[at];
    }
    return std::numeric_limits<std::size_t>::max();
}

void thin_timeline(const SlicedView& sliced, Part& part, std::size_t most) {
    if (part.tracks.empty()) {
        for (const RowGroup& chart : group_rows(part.rows, sliced.table[sliced.view["split"].text()])) {
            std::vector<report::Track> tracks = report::tracks_of(sliced.view, sliced.table, chart.rows);
            std::move(tracks.begin(), tracks.end(), std::back_inserter(part.tracks));
        }
        part.total = part.tracks.empty() ? part.total : report::span_count(part.tracks);
    }
    report::merge_brief_spans(part.tracks, most);
    part.rows.clear();
    for (const report::Track& track : part.tracks) {
        for (const report::Span& span : track.spans) {
            part.rows.push_back(span.row);
        }
    }
}

/// Of a timeline's gaps and steps the longest, and of any other side table the first.
void thin_side(const Context& context, const Node& keys, Part& part, std::size_t most) {
    if (part.rows.size() <= most) {
        return;
    }
    const report::Times times(keys, context.table(keys["table"].text()));
    const auto length = [&](std::size_t row) { return times.is_span(row) ? times.end(row) - times.start(row) : 0; };
    std::stable_sort(part.rows.begin(), part.rows.end(),
                     [&](std::size_t a, std::size_t b) { return length(a) > length(b); });
    part.rows.resize(most);
    std::sort(part.rows.begin(), part.rows.end());
}

} // namespace

SlicedView slice_view(const Context& context, const Node& view) {
    const Table table = context.table(view["table"].text());
    RowList rows = report::rows_shown(view, table, rows_in_focus({}, table, {}));
    SlicedView sliced{view, table, divide(view, table, std::move(rows), columns_shown(view, table)), {}};
    for (const char* key : {"ceilings", "marks", "links", "gaps", "steps"}) {
        if (const Node keys = view[key]) {
            const Table side = context.table(keys.is_map() ? keys["table"].text() : keys.text());
            sliced.sides.emplace(key, divide(view, side, rows_in_focus({}, side, {}),
                                             keys.is_map() ? columns_shown(view, side) : side.columns()));
        }
    }
    return sliced;
}

Slice slice_columns(const Table& table, const RowList& rows, std::initializer_list<std::string_view> names) {
    std::vector<Column> columns;
    for (const std::string_view name : names) {
        if (const Column column = table[name]) {
            columns.push_back(column);
        }
    }
    return divide({}, table, rows, std::move(columns));
}

void thin(Context& context, std::vector<SlicedView>& views, std::size_t most, std::size_t most_in_charts) {
    std::vector<std::size_t> chart_sizes;
    for (const SlicedView& sliced : views) {
        for (const Part& part : sliced.rows.parts) {
            chart_sizes.push_back(report::is_chart(sliced.view) ? std::min(part.rows.size(), most) : 0);
        }
    }
    const std::size_t most_in_chart = std::min(most, fair_size(chart_sizes, most_in_charts));
    context.parallel_for(views.size(), [&](std::size_t index) {
        SlicedView& sliced = views[index];
        const std::size_t size = report::is_chart(sliced.view) ? most_in_chart : most;
        for (Part& part : sliced.rows.parts) {
            if (sliced.view["kind"].text() == "timeline") {
                thin_timeline(sliced, part, size);
            } else {
                part.rows = report::thinned(sliced.view, sliced.table, std::move(part.rows), size);
            }
        }
        for (auto& [key, side] : sliced.sides) {
            for (Part& part : side.parts) {
                thin_side(context, sliced.view[key], part, most);
            }
        }
    });
}

} // namespace stallscope::html
