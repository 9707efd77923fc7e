// The analyzers that run users' own expressions over a table: `derive` adds columns, and `filter` drops rows.
#include <stallscope/expression.hpp>
#include <stallscope/launch_rows.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>

#include <deque>

namespace stallscope::derive {
namespace {

Expression compile(std::string_view source, const std::string& label) {
    try {
        return Expression(source);
    } catch (const InputError& error) {
        throw InputError(label + ": " + error.what());
    }
}

/// The names that an expression over one table may use: its columns, then those of each row's launch.
class Names {
public:
    Names(const Context& context, std::string_view table)
        : table_(context.table(table)), per_launch_{context.table("launches"), context.table("counters")} {}

    std::size_t rows() const { return table_.rows(); }
    /// Hides any earlier column of that name.
    void define(const Column& column) { defined_.insert_or_assign(std::string(column.name()), column); }

    Value evaluate(const Expression& expression, const std::string& label) {
        try {
            return expression.evaluate(rows(), [&](std::string_view name) { return Operand(find(name)); });
        } catch (const InputError& error) {
            throw InputError(label + ": " + error.what());
        }
    }

    std::string explain_missing(std::string_view name) const {
        std::vector<std::string> known = table_.column_names();
        const auto offer = [&](const std::string& other) {
            if (std::find(known.begin(), known.end(), other) == known.end()) {
                known.push_back(other);
            }
        };
        for (const Table& other : per_launch_) {
            const auto names = table_["launch"] ? other.column_names() : std::vector<std::string>();
            std::for_each(names.begin(), names.end(), offer);
        }
        return "table \"" + std::string(table_.name()) + "\" has no column \"" + std::string(name) + "\"" +
               suggestion(name, known);
    }

private:
    Column find(std::string_view name) {
        if (const auto found = defined_.find(name); found != defined_.end()) {
            return found->second;
        }
        if (const Column own = table_[name]; own || !table_["launch"]) {
            return own;
        }
        for (const Table& other : per_launch_) {
            if (other[name]) {
                return join_by_launch(other, other[name]);
            }
        }
        return {};
    }

    Column join_by_launch(const Table& other, const Column& source) {
        const LaunchRows theirs(other);
        const Column launch = table_["launch"];
        ColumnBuilder& joined = joined_.emplace_back(Field{std::string(source.name()), source.type()});
        for (std::size_t row = 0; row < rows(); ++row) {
            const auto found = theirs.find(launch.integer(row));
            found ? joined.push(source, *found) : joined.push(absent);
        }
        define(joined.view());
        return joined.view();
    }

    Table table_;
    std::array<Table, 2> per_launch_;
    TextMap<Column> defined_;
    std::deque<ColumnBuilder> joined_;
};

class Derive : public Analyzer {
public:
    static Spec spec() {
        return {.name = "derive",
                .help = "Adds columns to a table, each computed by an expression",
                .options = {{"table", "text", "the table to add to", "counters"},
                            {.name = "columns",
                             .type = "map",
                             .help = "name: expression, or name: {value: expression, unit: text}",
                             .required = true}},
                .needs = {"${table}"}};
    }

    explicit Derive(Context& context) : table_(context.option("table").string()) {
        for (const Node column : context.option("columns")) {
            formulas_.push_back(read_formula(column));
        }
        if (formulas_.empty()) {
            throw InputError("columns: expected at least one name and its expression");
        }
    }

    void analyze(Context& context) override {
        if (!context.table(table_)) {
            context.warn({}, "nothing is derived: this input gave no table \"" + table_ + "\"");
            return;
        }
        Names names(context, table_);
        Rows added(table_);
        for (const Formula& formula : formulas_) {
            const std::string label = "column \"" + formula.name + "\"";
            const Value value = names.evaluate(formula.expression, label);
            if (!value.missing().empty()) {
                context.warn({}, label + " is left empty: " + names.explain_missing(value.missing()));
            }
            ColumnBuilder& column = added.column({formula.name, value.column().type(), formula.unit, "derived"});
            for (std::size_t row = 0; row < names.rows(); ++row) {
                column.push(value.column(), value.is_scalar() ? 0 : row);
            }
            names.define(column.view());
        }
        context.show(view(context.table(table_)));
        context.set_columns(added);
    }

private:
    struct Formula {
        std::string name;
        Expression expression;
        std::string unit;
    };

    static Formula read_formula(const Node& column) {
        const std::string label = "column \"" + std::string(column.key()) + "\"";
        if (column.key().empty() || column.key() == "launch") {
            throw InputError(label + ": choose another name; it may not be empty, and \"launch\" links the tables");
        }
        for (const Node member : column) {
            if (member.key() != "value" && member.key() != "unit") {
                throw InputError(label + ": expected an expression, or {value: expression, unit: text}");
            }
        }
        const Node source = column.is_map() ? column["value"] : column;
        return {std::string(column.key()), compile(source.text(), label), column["unit"].string()};
    }

    /// The new columns, after those that say which row is which.
    View view(const Table& table) const {
        std::vector<std::string> columns;
        for (const char* const key : {"launch", "kernel", "cpu", "region", "name", "node", "metric", "file", "line"}) {
            const auto derived = [&](const Formula& formula) { return formula.name == key; };
            if (table[key] && std::none_of(formulas_.begin(), formulas_.end(), derived)) {
                columns.emplace_back(key);
            }
        }
        for (const Formula& formula : formulas_) {
            columns.push_back(formula.name);
        }
        return View("table", "derive-" + table_ + "-" + formulas_.front().name, table_, "Derived from " + table_)
            .set("columns", columns)
            .set("limit", 10)
            .headline();
    }

    std::string table_;
    std::vector<Formula> formulas_;
};

class Filter : public Analyzer {
public:
    static Spec spec() {
        return {
            .name = "filter",
            .help = "Keeps the rows of a table for which an expression holds",
            .options = {{"table", "text", "a dropped row of launches takes that launch from every table", "launches"},
                        {.name = "where", .type = "text", .help = "the condition", .required = true}},
            .needs = {"${table}"}};
    }

    explicit Filter(Context& context)
        : table_(context.option("table").string()), where_(compile(context.option("where").text(), "where")) {}

    void analyze(Context& context) override {
        if (!context.table(table_)) {
            context.warn({}, "nothing is filtered: this input gave no table \"" + table_ + "\"");
            return;
        }
        Names names(context, table_);
        const Value value = names.evaluate(where_, "where");
        if (!value.missing().empty()) {
            throw InputError("where: " + names.explain_missing(value.missing()));
        }
        if (value.column().is_text()) {
            throw InputError("where: expected a condition, such as kernel == \"name\", not a text");
        }
        std::vector<std::uint8_t> keep(names.rows());
        for (std::size_t row = 0; row < keep.size(); ++row) {
            keep[row] = value.holds(row) ? 1 : 0;
        }
        if (!keep.empty() && std::find(keep.begin(), keep.end(), 1) == keep.end()) {
            context.warn({}, "the filter keeps no row of table \"" + table_ + "\"");
        }
        context.keep_rows(table_, keep);
    }

private:
    std::string table_;
    Expression where_;
};

} // namespace
} // namespace stallscope::derive

STALLSCOPE_PLUGINS(stallscope::derive::Derive, stallscope::derive::Filter)
