// Writes the schema into the manual and the page's types: `write_schema [--check] ROOT`.
// It replaces what lies between a line that holds "schema: PART" and the next that holds "end of schema".
#include <stallscope/schema/causes.hpp>
#include <stallscope/schema/tables.hpp>
#include <stallscope/schema/views.hpp>
#include <stallscope/text.hpp>

#include <fstream>
#include <iostream>
#include <sstream>

namespace stallscope::schema {
namespace {

std::string code(std::string_view name) { return "`" + std::string(name) + "`"; }
std::string quote(std::string_view name) { return '"' + std::string(name) + '"'; }
std::string row(std::initializer_list<std::string_view> cells) { return "| " + join(cells, " | ") + " |\n"; }

std::string with_remarks(const std::string& name, std::vector<std::string> remarks) {
    std::erase(remarks, "");
    return remarks.empty() ? name : name + " (" + join(remarks, "; ") + ")";
}

std::string tables_part() {
    std::string out = "| table | one row per | columns |\n|---|---|---|\n";
    for (const TableInfo& table : tables) {
        std::vector<std::string> listed;
        for (const ColumnInfo& column : table.columns) {
            listed.push_back(with_remarks(code(column.name), {std::string(column.meaning)}));
        }
        if (!table.others.empty()) {
            listed.push_back("then " + std::string(table.others));
        }
        out += row({code(table.name), table.row, join(listed, ", ")});
    }
    return out;
}

std::string causes_part() {
    std::string out = "| cause | meaning |\n|---|---|\n";
    for (const CauseInfo& cause : causes) {
        out += row({code(cause.name), cause.meaning});
    }
    return out;
}

std::string holds_text(const KeyInfo& key) {
    switch (key.holds) {
    case Holds::column:
    case Holds::order: return "a column";
    case Holds::columns: return "a list of columns";
    case Holds::by_column: return "a map";
    case Holds::members: return code("{" + join(words(key.members), ", ") + "}");
    case Holds::table: return "a table";
    case Holds::number: return "a number";
    case Holds::flag: return "true or false";
    default: return "text";
    }
}

std::string keys_part() {
    std::string out = "| key | holds | meaning |\n|---|---|---|\n";
    for (const KeyInfo& key : keys::common) {
        out += row({code(key.name), holds_text(key), key.meaning});
    }
    return out;
}

std::string kinds_part() {
    std::string out = "| kind | a row is | needs | may have | |\n|---|---|---|---|---|\n";
    for (const KindInfo& kind : kinds) {
        std::vector<std::string> required;
        std::vector<std::string> optional;
        for (const KeyInfo& key : kind.keys) {
            (key.required ? required : optional)
                .push_back(with_remarks(code(key.name),
                                        {key.holds == Holds::column ? "" : holds_text(key), std::string(key.meaning)}));
        }
        out += row({code(kind.name), kind.row, join(required, ", "), join(optional, ", "), kind.remark});
    }
    return out;
}

std::string typescript_of(const KeyInfo& key) {
    std::vector<std::string> members;
    for (const std::string_view member : words(key.members)) {
        members.push_back(key.holds == Holds::choice
                              ? quote(member)
                              : std::string(member) + (member.starts_with("columns") ? ": string[]" : ": string"));
    }
    switch (key.holds) {
    case Holds::columns: return "string[]";
    case Holds::by_column: return "Record<string, " + std::string(key.members) + ">";
    case Holds::members: return "{\n        " + join(members, ";\n        ") + ";\n    }";
    case Holds::choice: return join(members, " | ");
    case Holds::number: return "number";
    case Holds::flag: return "boolean";
    default: return "string";
    }
}

std::string types_part() {
    std::string out = "export type Kind =";
    for (const KindInfo& kind : kinds) {
        out += "\n    | " + quote(kind.name);
    }
    out += ";\n\nexport interface ViewKeys {\n";
    TextMap<bool> written;
    const auto write = [&](const KeyInfo& key, bool always) {
        if (written.emplace(key.name, true).second) {
            out += "    " + std::string(key.name) + (always ? ": " : "?: ") +
                   (key.name == "kind" ? "Kind" : typescript_of(key)) + ";\n";
        }
    };
    for (const KeyInfo& key : keys::common) {
        write(key, key.required);
    }
    for (const KindInfo& kind : kinds) {
        for (const KeyInfo& key : kind.keys) {
            write(key, false);
        }
    }
    return out + "}\n";
}

/// Whether the file was as it should be, or has been made so.
bool refresh(const std::string& path, std::string_view part, const std::string& content, bool only_check) {
    std::ostringstream read;
    read << std::ifstream(path).rdbuf();
    std::string text = read.str();
    const std::size_t start = text.find('\n', text.find("schema: " + std::string(part)));
    const std::size_t end = text.find("end of schema", start);
    if (end == std::string::npos) {
        std::cerr << path << ": the marks of \"schema: " << part << "\" are missing\n";
        return false;
    }
    const std::size_t length = text.rfind('\n', end) - start;
    const std::string spaced = "\n" + content + "\n";
    if (text.compare(start + 1, length, spaced) == 0) {
        return true;
    }
    if (only_check) {
        std::cerr << path << ": " << part
                  << " differ from sdk/include/stallscope/schema; change them there, and run ./dev schema\n";
        return false;
    }
    return static_cast<bool>(std::ofstream(path) << text.replace(start + 1, length, spaced));
}

} // namespace
} // namespace stallscope::schema

int main(int count, char** arguments) try {
    using namespace stallscope::schema;
    const bool only_check = count == 3 && std::string_view(arguments[1]) == "--check";
    if (count != 2 && !only_check) {
        std::cerr << "usage: write_schema [--check] ROOT\n";
        return 2;
    }
    const std::string root = std::string(arguments[count - 1]) + "/";
    const std::array done{
        refresh(root + "docs/tables.md", "tables", tables_part(), only_check),
        refresh(root + "docs/tables.md", "causes", causes_part(), only_check),
        refresh(root + "docs/views.md", "keys", keys_part(), only_check),
        refresh(root + "docs/views.md", "kinds", kinds_part(), only_check),
        refresh(root + "plugins/report/html/page/src/data/schema.ts", "types", types_part(), only_check)};
    return std::ranges::count(done, false) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
