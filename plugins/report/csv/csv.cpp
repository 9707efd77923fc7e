// launch,node,parent,label,value,unit,basis
// 0,no_issue,,No instruction issued,0.9449,share,derived
#include <stallscope/display.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/output.hpp>
#include <stallscope/plugin.hpp>

#include <unistd.h>

namespace stallscope::csv {
namespace {

/// A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text.
bool looks_like_formula(std::string_view text) {
    const bool is_flag = text.size() > 1 && text.front() == '-' && !is_digit(text[1]) &&
                         text.find_first_of("(|!") == std::string_view::npos;
    return text.size() > 1 && contains("=+-@\t\r", text.substr(0, 1)) && !is_flag && !parse_number(text);
}

std::string encoded(std::string_view text, bool guard_formulas) {
    const std::string cell = (guard_formulas && looks_like_formula(text) ? "'" : "") + std::string(text);
    const bool plain = cell.find_first_of(",\"\n\r") == std::string::npos && trim(cell).size() == cell.size();
    return plain ? cell : '"' + replace_all(cell, "\"", "\"\"") + '"';
}

class CsvReporter : public Reporter {
public:
    static Spec spec() {
        return {.name = "csv",
                .help = "One table as CSV, or each table as NAME.csv in a folder",
                .options = {{"tables", "text[]",
                             "the tables to write; by default --tables, else the main one or, in a folder, all"},
                            {"guard_formulas", "bool", "put ' before text that a spreadsheet would run as a formula",
                             true}},
                .suffixes = {".csv", "/"}};
    }

    void report(Context& context, const std::string& path) override {
        guard_formulas_ = context.option("guard_formulas").flag();
        std::vector<std::string> names =
            (context.option("tables") ? context.option("tables") : context.setting("tables")).strings();
        if (path.ends_with('/')) {
            for (const Table& table : context.tables()) {
                if (names.empty() || std::find(names.begin(), names.end(), table.name()) != names.end()) {
                    write(context, table, path + std::string(table.name()) + ".csv");
                }
            }
            return;
        }
        const std::string main = context.description()["main_table"].string();
        if (names.size() > 1 && context.setting("reporters").size() > 1 &&
            std::find(names.begin(), names.end(), main) != names.end()) {
            names.clear(); // the list is meant for the run's other reports
        }
        if (names.empty()) {
            names = {main};
        }
        if (names.size() > 1) {
            throw InputError("a CSV file holds one table; for several, name a folder that ends in /");
        }
        if (!context.table(names.front())) {
            throw InputError("there is no table \"" + names.front() + "\" to write");
        }
        write(context, context.table(names.front()), path);
    }

private:
    void write(Context& context, const Table& table, const std::string& path) const {
        const bool on_terminal = path == "-" && ::isatty(STDOUT_FILENO) != 0;
        const auto cell = [&](std::string_view text) {
            return on_terminal ? encoded(printable(text), false) : encoded(text, guard_formulas_);
        };
        const std::vector<Column> columns = table.columns();
        std::vector<std::string> header;
        std::vector<std::vector<std::string>> words(columns.size());
        for (std::size_t at = 0; at < columns.size(); ++at) {
            header.push_back(cell(columns[at].name()));
            for (std::int32_t code = 0; std::cmp_less(code, columns[at].dictionary_size()); ++code) {
                words[at].push_back(cell(columns[at].word(code)));
            }
        }
        Output output(context, path);
        output.write(join(header, ",") + "\n");
        const auto format = [&](std::string& out, std::size_t first, std::size_t last) {
            for (std::size_t row = first; row < last; ++row) {
                for (std::size_t at = 0; at < columns.size(); ++at) {
                    if (!columns[at].is_text()) {
                        columns[at].append_to(out, row);
                    } else if (const std::int32_t code = columns[at].code(row); code != absent_code) {
                        out += words[at][static_cast<std::size_t>(code)];
                    }
                    out += at + 1 < columns.size() ? ',' : '\n';
                }
            }
        };
        constexpr std::size_t cells_per_block = 30000;
        output.write_parallel(context, table.rows(), 1 + (cells_per_block / (columns.size() + 1)), format);
    }

    bool guard_formulas_ = true;
};

} // namespace
} // namespace stallscope::csv

STALLSCOPE_PLUGINS(stallscope::csv::CsvReporter)
