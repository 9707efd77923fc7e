// A plugin as a stranger might have written it for release 1.0. It calls every service of the host.
// It must keep compiling and working with today's SDK.
#include <stallscope/csv.hpp>
#include <stallscope/expression.hpp>
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/process.hpp>

using namespace stallscope;

namespace {

class Source : public Reader {
public:
    static Spec spec() {
        return {.name = "old-reader",
                .help = "Reads name,time",
                .options = {{"scale", "number", "multiplies times", 2}},
                .makes = {"launches", "ticks"}};
    }

    void read(Context& context, const std::string& path) override {
        CsvReader csv(context, path, [](const CsvRow& row) { return row.has("time"); }, "a time");
        Rows launches("launches", {{"kernel", Type::text}, {"duration_ns"}, {"bytes", Type::int32}});
        const std::size_t bytes = read_file(context, path).size();
        for (CsvRow row; csv.next(row);) {
            if (context.selected(launches.size(), row[0])) {
                launches.add(row[0], context.option("scale").number() * csv.number(row, 1), bytes);
            }
        }
        context.append(launches);
        context.parallel_for(3, [&](std::size_t index) {
            Rows ticks("ticks", {{"tick", Type::int8}});
            ticks.add(index);
            context.emit(index, {ticks.view()});
        });
        context.progress(1);
    }
};

class Analysis : public Analyzer {
public:
    static Spec spec() { return {.name = "old-analyzer", .help = "Squares times", .streams = {"ticks"}}; }

    void consume(Context& context, const Batch& batch) override {
        context.note({}, "tick " + batch["ticks"]["tick"].string(0));
    }

    void analyze(Context& context) override {
        const Table launches = context.table("launches");
        if (launches.rows() < 2) {
            return;
        }
        const Expression square("duration_ns ** 2");
        const Value squares = square.evaluate(launches);
        Rows added("launches", {{square.names().at(0) + "_squared"}});
        for (std::size_t row = 0; row < launches.rows(); ++row) {
            added.add(squares.number(row));
        }
        context.set_columns(added);
        std::vector<std::uint8_t> keep(context.table("launches").rows(), 1);
        keep[0] = 0;
        context.keep_rows("launches", keep);
        context.show(View("table", "old", "launches", "Launches"));
        context.warn({}, run_process({find_program("cat"), scratch_file(context, "words", "from a child")}).output);
        context.note({}, context.config("stages", "summary.yaml")["analyze"].at(0)["use"].text());
        context.trip_gate("an old gate");
    }
};

class Report : public Reporter {
public:
    static Spec spec() {
        return {.name = "old-reporter", .help = "Names the first table and view", .suffixes = {".old"}};
    }

    void report(Context& context, const std::string& path) override {
        const std::vector<Table> tables = context.tables();
        Output(context, path)
            .write(std::string(tables.empty() ? "" : tables[0].name()) + " " +
                   context.description()["views"].at(0)["name"].string());
    }
};

} // namespace

STALLSCOPE_PLUGINS(Source, Analysis, Report)
