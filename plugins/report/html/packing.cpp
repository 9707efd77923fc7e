#include "packing.hpp"

#include "shared/names.hpp"
#include "shared/thinning.hpp"

#include <unordered_set>

namespace stallscope::html {
namespace {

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

/// Adds the words of the columns that name things: kernels, and what a view labels or is split by.
void add_names(const Slice& slice, const Node& view, std::vector<std::string>& names) {
    for (const Column& column : slice.columns) {
        const auto is_key = [&](const char* key) { return view[key].is_string() && view[key].text() == column.name(); };
        if (column.name() != "kernel" && !is_key("label") && !is_key("series") && !is_key("split")) {
            continue;
        }
        std::unordered_set<std::int32_t> seen{absent_code};
        for (const Part& part : slice.parts) {
            for (const std::size_t row : part.rows) {
                if (seen.insert(column.code(row)).second) {
                    names.emplace_back(column.text(row));
                }
            }
        }
    }
}

/// Each row's level in its track, and `[row, count, start, end, busy]` for those that stand for several spans.
Json layout_of(const Slice& slice) {
    Json levels = Json::list();
    Json merged = Json::list();
    std::size_t position = 0;
    for (const Part& part : slice.parts) {
        for (const report::Track& track : part.tracks) {
            for (const report::Span& span : track.spans) {
                levels.push(span.level);
                if (span.count > 1) {
                    merged.push(Json::list({position, span.count, span.start, span.end, span.busy}));
                }
                ++position;
            }
        }
    }
    return Json::object().set("levels", levels).set("merged", merged);
}

} // namespace

Packer::Packer(const std::vector<SlicedView>& views, const Slice& launches) {
    constexpr std::size_t width = 52;
    std::vector<std::string> names;
    add_names(launches, {}, names);
    for (const SlicedView& sliced : views) {
        add_names(sliced.rows, sliced.view, names);
    }
    short_names_ = report::short_names(std::move(names), width);
}

Json Packer::pack(const Column& column, const std::vector<Part>& parts) const {
    std::string cells;
    Json words = Json::list();
    Json brief = Json::object();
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
                if (const auto name = short_names_.find(column.text(row)); name != short_names_.end()) {
                    brief.set(std::to_string(found->second), name->second);
                }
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
        .set("brief", brief)
        .set("cells", Json::raw("[" + cells + "]"));
}

Json Packer::pack(const Slice& slice) const {
    Json parts = Json::list();
    for (const Part& part : slice.parts) {
        parts.push(Json::object().set("key", part.key).set("count", part.rows.size()).set("total", part.total));
    }
    Json columns = Json::list();
    for (const Column& column : slice.columns) {
        columns.push(pack(column, slice.parts));
    }
    return Json::object().set("scope", slice.scope).set("parts", parts).set("columns", columns);
}

Json Packer::pack(const SlicedView& sliced) const {
    Json sides = Json::object();
    for (const auto& [key, side] : sliced.sides) {
        sides.set(key, pack(side));
    }
    return Json::object()
        .set("spec", sliced.view.json())
        .set("kept", report::what_thinning_keeps(sliced.view))
        .set("rows", pack(sliced.rows))
        .set("layout", layout_of(sliced.rows))
        .set("sides", sides);
}

} // namespace stallscope::html
