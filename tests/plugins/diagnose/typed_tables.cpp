// A reader of tables typed in YAML, as `NAME: [[column, ...], [cell, ...], ...]`, that stands for any profiler.
#include <stallscope/plugin.hpp>

using namespace stallscope;

namespace {

class TypedTables : public Reader {
public:
    static Spec spec() { return {.name = "typed-tables", .help = "Tables typed in YAML", .makes = {"*"}}; }

    void read(Context& context, const std::string& path) override {
        for (const Node table : load_yaml(path)) {
            Rows rows{std::string(table.key())};
            for (std::size_t at = 0; at < table.at(0).size(); ++at) {
                add_column(rows, table, at);
            }
            context.append(rows);
        }
    }

private:
    static void add_column(Rows& rows, const Node& table, std::size_t at) {
        Type type = Type::int64;
        for (std::size_t row = 1; row < table.size(); ++row) {
            const Node cell = table.at(row).at(at);
            type = std::max(type, cell.is_string() ? Type::text : contains(cell.text(), ".") ? Type::real : type);
        }
        ColumnBuilder& column = rows.column({table.at(0).at(at).string(), type});
        for (std::size_t row = 1; row < table.size(); ++row) {
            const Node cell = table.at(row).at(at);
            cell.is_string() ? column.push(cell.text()) : cell ? column.push(cell.number()) : column.push(absent);
        }
    }
};

} // namespace

STALLSCOPE_PLUGINS(TypedTables)
