#include "analyzers.hpp"

#include <map>
#include <set>

namespace stallscope::amd {
namespace {

/// The same id can be another metric on another architecture, so runs are matched by name.
using CellKey = std::tuple<std::int64_t, std::string_view, std::string_view>;

struct Run {
    std::string_view input;
    std::vector<std::size_t> order{};
    std::map<CellKey, std::size_t> rows{};
};

class Metrics {
public:
    explicit Metrics(const Table& table) : table_(table) {}

    CellKey key(std::size_t row) const {
        return {table_id_.integer(row).value_or(0), metric_.text(row), column_.text(row)};
    }

    /// The whole-run rows of each input.
    std::vector<Run> runs() const {
        const Column input = table_["input"];
        const Column kernel = table_["kernel"];
        std::vector<Run> runs;
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (runs.empty() || runs.back().input != input.text(row)) {
                runs.push_back({input.text(row)});
            }
            if (!kernel.has(row)) {
                runs.back().order.push_back(row);
                runs.back().rows.emplace(key(row), row);
            }
        }
        return runs;
    }

    void add_change(Rows& rows, std::string_view input, std::size_t base_row, std::size_t row) const {
        const double base = value_.number(base_row);
        const double now = value_.number(row);
        if (std::isnan(base) && std::isnan(now)) {
            return;
        }
        const double relative = base == 0 ? absent_number : (now - base) / std::abs(base);
        const std::string_view unit = column_.text(row).starts_with("Pct of") ? "%" : unit_.text(row);
        rows.add(input, table_id_.integer(row), title_.text(row), id_.text(base_row), metric_.text(row),
                 column_.text(row), base, now, now == base ? 0 : 100 * relative,
                 unit.empty() ? absent : std::optional(unit));
    }

private:
    Table table_;
    Column table_id_ = table_["table_id"];
    Column title_ = table_["table_title"];
    Column id_ = table_["metric_id"];
    Column metric_ = table_["metric"];
    Column column_ = table_["column"];
    Column value_ = table_["value"];
    Column unit_ = table_["unit"];
};

void show(Context& context, const Table& comparison, std::string_view baseline) {
    const bool has_blocks = context.option("blocks").size() != 0;
    constexpr int most_rows = 1000; // what was asked for is printed whole
    const Column id = comparison["table_id"];
    std::set<std::int64_t> shown;
    for (std::size_t row = 0; row < comparison.rows(); ++row) {
        const std::int64_t table = id.integer(row).value_or(0);
        if (!shown.insert(table).second) {
            continue;
        }
        // Unless blocks are asked for, the first table's first column is the answer: the speed of light.
        const bool is_overview = !has_blocks && row == 0;
        Json where = Json::object().set("table_id", table);
        if (is_overview) {
            where.set("column", comparison["column"].text(row));
        }
        const std::string number = std::to_string(table / 100).append(".").append(std::to_string(table % 100));
        context.show(
            View("table", "compared-" + number, "comparison",
                 number + " " + comparison["table_title"].string(row) + ", against " + std::string(baseline))
                .per_input()
                .set("headline", has_blocks || is_overview)
                .set("section", "Comparison")
                .set("note",
                     is_overview
                         ? Json("All selected dispatches together. `stallscope diff` compares kernel by kernel.")
                         : Json())
                .set("order", 160)
                .set("limit", most_rows)
                .set("where", where)
                .set("decimals", context.option("decimal").integer())
                .list("columns", {"metric_id", "metric", "column", "base", "new", "change", "unit"})
                .set("titles", Json::object().set("metric_id", "id").set("change", "change, %")));
    }
}

/// The inputs are alternatives, which the summary must not add up.
void mark_runs(Context& context) {
    const Column input = context.table("launches")["input"];
    Rows runs("launches", {{"run", Type::int64, "id"}});
    std::size_t run = 0;
    for (std::size_t row = 0; row < input.size(); ++row) {
        run += row > 0 && input.code(row) != input.code(row - 1) ? 1 : 0;
        runs.add(run);
    }
    if (run > 0) {
        context.set_columns(runs);
    }
}

} // namespace

Spec Compare::spec() {
    return {.name = "amd-compare",
            .help = "Sets the panels of later inputs against those of the first",
            .options = {{"blocks", "text[]", "The blocks that were asked for; all their tables are printed"},
                        {"decimal", "integer", "Decimals printed", 2}},
            .needs = {"metrics"},
            .makes = {"comparison"},
            .after_merge = true};
}

void Compare::analyze(Context& context) {
    mark_runs(context);
    const Metrics metrics(context.table("metrics"));
    const std::vector<Run> runs = metrics.runs();
    if (runs.size() < 2) {
        return;
    }
    Rows rows("comparison", {{"input", Type::text},
                             {"table_id", Type::int64, "id"},
                             {"table_title", Type::text},
                             {"metric_id", Type::text},
                             {"metric", Type::text},
                             {"column", Type::text},
                             {"base"},
                             {"new"},
                             {"change", Type::real, "%"},
                             {"unit", Type::text}});
    std::vector<std::size_t> shared = runs.front().order;
    std::erase_if(shared, [&](std::size_t row) {
        return !std::all_of(runs.begin(), runs.end(),
                            [&](const Run& run) { return run.rows.contains(metrics.key(row)); });
    });
    for (auto run = runs.begin() + 1; run != runs.end(); ++run) {
        for (const std::size_t base_row : shared) {
            metrics.add_change(rows, run->input, base_row, run->rows.at(metrics.key(base_row)));
        }
    }
    context.append(rows);
    show(context, rows.view(), runs.front().input);
}

} // namespace stallscope::amd
