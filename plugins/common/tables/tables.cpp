// Reads CSV files as the tables of their names, to try an analyzer or a rule on figures typed by hand.
#include <stallscope/csv.hpp>
#include <stallscope/folder.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/schema/tables.hpp>

namespace stallscope::tables {
namespace {

CsvReader open(Context& context, const std::string& path) {
    return {context, path, [](const CsvRow& row) { return row.size() > 1; }, "two columns or more"};
}

/// A shared column has the schema's type and unit. Any other holds numbers, unless a cell is none.
std::vector<Field> fields_of(Context& context, const std::string& path, std::string_view table) {
    CsvReader csv = open(context, path);
    std::vector<Field> fields;
    for (const std::string_view name : csv.header().cells) {
        if (name.empty() || std::ranges::find(fields, name, &Field::name) != fields.end()) {
            throw InputError(csv.place(csv.header()), "each column needs a name of its own");
        }
        fields.push_back({std::string(name)});
    }
    for (CsvRow row; csv.next(row);) {
        for (std::size_t column = 0; column < fields.size(); ++column) {
            if (!means_absent(row[column]) && !parse_number(row[column], csv.decimal())) {
                fields[column].type = Type::text;
            }
        }
    }
    const schema::TableInfo* shared = schema::find(schema::tables, table);
    for (Field& field : fields) {
        if (const schema::ColumnInfo* info = shared != nullptr ? schema::find(shared->columns, field.name) : nullptr) {
            field = {field.name, info->type, std::string(info->unit)};
        } else if (field.name == "launch") {
            field.type = Type::int64;
        }
    }
    return fields;
}

void read_table(Context& context, const std::string& path) {
    const std::string name = std::filesystem::path(without_compression_suffix(path)).stem();
    Rows rows(name, fields_of(context, path, name));
    CsvReader csv = open(context, path);
    for (CsvRow row; csv.next(row);) {
        for (std::size_t column = 0; column < rows.column_count(); ++column) {
            ColumnBuilder& cells = rows[column];
            switch (cells.field().type) {
            case Type::text: row[column].empty() ? cells.push(absent) : cells.push(row[column]); break;
            case Type::real: cells.push(csv.number(row, column)); break;
            default: cells.push(csv.integer(row, column));
            }
        }
    }
    try {
        context.append(std::move(rows));
    } catch (const Error& error) { // here a misspelt name is the file's
        throw InputError(path, error.what());
    }
}

class TablesReader : public Reader {
public:
    static Spec spec() {
        return {
            .name = "tables", .help = "A folder with a TABLE.csv for each table, to test analyzers on", .makes = {"*"}};
    }

    void read(Context& context, const std::string& path) override {
        std::vector<std::string> files = folder_entries(path).files;
        std::erase_if(files,
                      [](const std::string& file) { return !without_compression_suffix(file).ends_with(".csv"); });
        if (files.empty()) {
            throw InputError(path, "expected a folder with a CSV file for each table, such as launches.csv");
        }
        for (const std::string& file : files) {
            read_table(context, file);
        }
    }
};

} // namespace
} // namespace stallscope::tables

STALLSCOPE_PLUGINS(stallscope::tables::TablesReader)
