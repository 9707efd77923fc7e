// Plugins that do what a JSON file tells them, so that a test can make any mistake; and one that appends many rows.
#include <stallscope/input.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/typed.hpp>

#include <atomic>

using namespace stallscope;

namespace {

/// `{"append" or "set" or "emit": TABLE, "columns": {"NAME [UNIT]": [CELLS]}, "own": [NAMES]}` or `{"show": VIEW}`.
void perform(Context& context, const Node& step) {
    if (step["show"]) {
        detail::check(detail::host->add_view(context.handle(), detail::to_c(step["show"].json().text())));
        return;
    }
    Rows rows(step.at(0).string());
    if (step["own"]) {
        rows.describe("own", step["own"].json());
    }
    for (const Node column : step["columns"]) {
        const auto heading = words(column.key());
        const bool is_text = column.at(0).is_string();
        ColumnBuilder& cells = rows.column({std::string(heading[0]), is_text ? Type::text : Type::real,
                                            std::string(heading.size() > 1 ? heading[1] : "")});
        for (const Node cell : column) {
            is_text ? cells.push(cell.text()) : cells.push(cell.number());
        }
    }
    if (step["emit"]) {
        context.emit(0, {rows.view()});
    } else if (step["set"]) {
        context.set_columns(rows);
    } else {
        context.append(std::move(rows));
    }
}

class Script : public Reader {
public:
    static Spec spec() {
        return {.name = "script", .help = "Follows a script", .makes = {"launches", "events", "finding"}};
    }
    void read(Context& context, const std::string& path) override {
        const Document script = load_json(context, path);
        for (const Node step : script.root()) {
            perform(context, step);
        }
    }
};

class Tally : public Analyzer {
public:
    static Spec spec() { return {.name = "tally", .help = "Counts events", .makes = {"tally"}, .streams = {"events"}}; }
    void consume(Context& /*context*/, const Batch& batch) override { events_ += batch["events"].rows(); }
    void analyze(Context& context) override {
        Rows tally("tally", {{"events", Type::int64}});
        tally.add(events_.load());
        context.append(tally);
        context.show(ViewOf<"table">("source", "tally", "Tally").list<"columns">({"events"}));
    }

private:
    std::atomic<std::size_t> events_ = 0;
};

/// For tests/bench/tables.sh. A row has 20 bytes.
class Flood : public Reader {
public:
    static Spec spec() {
        return {.name = "flood",
                .help = "Appends made-up rows",
                .options = {{"rows", "integer", "how many", 0}, {"at_once", "integer", "how many in each call", 1}},
                .makes = {"launches", "events"}};
    }
    void read(Context& context, const std::string& /*path*/) override {
        SharedRows<"launches", "launch", "kernel"> launches;
        launches.add(0, "k");
        context.append(launches);
        const std::int64_t at_once = std::max<std::int64_t>(1, context.option("at_once").integer());
        for (std::int64_t left = context.option("rows").integer(); left > 0; left -= at_once) {
            Rows events("events", {{"launch", Type::int64}, {"value"}, {"name", Type::text}});
            for (std::int64_t row = 0; row < std::min(left, at_once); ++row) {
                events.add(0, row, row % 2 == 0 ? "even" : "odd");
            }
            context.append(std::move(events));
        }
    }
};

} // namespace

STALLSCOPE_PLUGINS(Script, Tally, Flood)
