// {"schema": 1,
// "columns": {"launches": [{"name": "launch", "type": "int64", "unit": "", "basis": ""}, …], …},
// "main_table": …, "views": […], "summary": {…}, "meta": {…},
// "tables": {"launches": [
// {"launch": 0, …}, …
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::json {
namespace {

constexpr int schema = 1;

Json declared_columns(const Table& table) {
    constexpr std::array<std::string_view, 6> type_names{"", "int8", "int32", "int64", "double", "text"};
    Json columns = Json::list();
    for (const Column& column : table.columns()) {
        Json declared = Json::object();
        declared.set("name", column.name()).set("type", type_names.at(static_cast<std::size_t>(column.type())));
        if (!column.unit().empty()) {
            declared.set("unit", column.unit());
        }
        if (!column.basis().empty()) {
            declared.set("basis", column.basis());
        }
        columns.push(declared);
    }
    return columns;
}

/// All but the rows. It comes first, so that a reader knows the types before it meets the cells.
std::string head(const Context& context, const std::vector<Table>& tables) {
    Json columns = Json::object();
    Json meta = Json::object();
    for (const Table& table : tables) {
        columns.set(table.name(), declared_columns(table));
        if (table.meta() != "{}") {
            meta.set(table.name(), Json::raw(table.meta()));
        }
    }
    std::string text =
        "{\"schema\":" + std::to_string(schema) + ",\n\"columns\":" + columns.text() + ",\n\"meta\":" + meta.text();
    const Document description = context.description();
    for (const Node member : description.root()) {
        text += ",\n" + Json(member.key()).text() + ":" + member.json().text();
    }
    return text;
}

void write_rows(Context& context, const Table& table, Output& output) {
    const std::vector<Column> columns = table.columns();
    std::vector<std::string> keys;
    std::vector<std::vector<std::string>> words(columns.size());
    for (std::size_t at = 0; at < columns.size(); ++at) {
        keys.push_back((at == 0 ? "" : ",") + Json(columns[at].name()).text() + ":");
        for (std::int32_t code = 0; std::cmp_less(code, columns[at].dictionary_size()); ++code) {
            words[at].push_back(Json(columns[at].word(code)).text());
        }
    }
    const auto format = [&](std::string& out, std::size_t first, std::size_t last) {
        for (std::size_t row = first; row < last; ++row) {
            out += row == 0 ? "\n{" : ",\n{";
            for (std::size_t at = 0; at < columns.size(); ++at) {
                const Column& column = columns[at];
                out += keys[at];
                if (column.type() == Type::real) {
                    append_json_number(out, column.number(row));
                } else if (!column.has(row)) {
                    out += "null";
                } else if (column.is_text()) {
                    out += words[at][static_cast<std::size_t>(column.code(row))];
                } else {
                    column.append_to(out, row);
                }
            }
            out += '}';
        }
    };
    constexpr std::size_t cells_per_block = 15000;
    output.write_parallel(context, table.rows(), 1 + (cells_per_block / (columns.size() + 1)), format);
}

class JsonReporter : public Reporter {
public:
    static Spec spec() {
        return {.name = "json",
                .help = "All tables, units and views as JSON, which stallscope reads back",
                .options = {{"tables", "text[]", "the tables to write; by default --tables, else all"}},
                .suffixes = {".json"}};
    }

    void report(Context& context, const std::string& path) override {
        const auto names = (context.option("tables") ? context.option("tables") : context.setting("tables")).strings();
        std::vector<Table> tables = context.tables();
        std::erase_if(tables, [&](const Table& table) {
            return !names.empty() && std::find(names.begin(), names.end(), table.name()) == names.end();
        });
        Output output(context, path);
        output.write(head(context, tables) + ",\n\"tables\":{");
        for (const char* before = "\n"; const Table& table : tables) {
            output.write(std::exchange(before, ",\n") + Json(table.name()).text() + ":[");
            write_rows(context, table, output);
            output.write("]");
        }
        output.write("}}\n");
    }
};

} // namespace
} // namespace stallscope::json

STALLSCOPE_PLUGINS(stallscope::json::JsonReporter)
