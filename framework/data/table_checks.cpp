#include "data/table_checks.hpp"

#include "data/spelling.hpp"

#include <stallscope/node.hpp>
#include <stallscope/schema/causes.hpp>
#include <stallscope/schema/tables.hpp>
#include <stallscope/units.hpp>

#include <fmt/core.h>

namespace stallscope::host {
namespace {

using schema::Role;

/// Units that measure different things clash only if `strictly`: where the data names the columns, each
/// profiler has its own way to count, say, a stall.
bool clashes(std::string_view a, std::string_view b, bool strictly) {
    if (a == b || a.empty() || b.empty()) {
        return false;
    }
    const auto measure = [](std::string_view text) {
        if (text == "%") {
            return Unit{"share", -2};
        }
        return parse_unit(text == "cycles" ? "cycle" : text);
    };
    const auto is_known = [](const Unit& unit) {
        return lists({"ns", "cycle", "byte", "byte/s", "hz", "share", "x"}, unit.base);
    };
    const Unit first = measure(a);
    const Unit second = measure(b);
    return first.base == second.base ? first.power != second.power : strictly && is_known(first) && is_known(second);
}

/// A table that the plugin declares is its own, unless it also has the columns of the shared one that it is named like.
void check_table_name(const Table& rows, const std::vector<std::string>& declared) {
    const bool is_declared = lists(declared, rows.name());
    std::string meant = is_declared ? "" : meant_name(rows.name(), declared, Suspicion::high);
    for (const schema::TableInfo& shared : schema::tables) {
        const auto is_there = [&](const schema::ColumnInfo& column) {
            return column.role != Role::defining || rows[column.name];
        };
        if (meant.empty() && is_slip(rows.name(), shared.name, Suspicion::high) &&
            std::ranges::all_of(shared.columns, is_there) && !lists(declared, shared.name)) {
            meant = shared.name;
        }
    }
    if (!meant.empty()) {
        throw std::logic_error(fmt::format(R"(there is no table "{}"; did you mean "{}"?)", rows.name(), meant));
    }
}

void check_declared_column(const Table& rows, const Column& column, const schema::ColumnInfo& info) {
    if (info.role == Role::further) {
        return;
    }
    if (clashes(column.unit(), info.unit, true)) {
        throw std::logic_error(fmt::format(R"(column "{}" of table "{}" is in "{}", not "{}")", info.name, rows.name(),
                                           info.unit, column.unit()));
    }
    for (std::size_t row = 0; column.is_text() != (info.type == Type::text) && row < column.size(); ++row) {
        if (column.has(row)) {
            throw std::logic_error(fmt::format(R"(column "{}" of table "{}" holds {})", info.name, rows.name(),
                                               column.is_text() ? "numbers, not text" : "text, not numbers"));
        }
    }
}

/// A column beside the one that it is named like is no slip of it.
void check_own_column(const Table& rows, std::string_view name, const schema::TableInfo& shared,
                      const StoredTable* beside) {
    for (const schema::ColumnInfo& info : shared.columns) {
        if (is_slip(name, info.name, info.role == Role::further ? Suspicion::low : Suspicion::high) &&
            !rows[info.name] && (shared.others.empty() || info.role == Role::defining) &&
            (beside == nullptr || beside->field(info.name) == nullptr) &&
            !lists(parse_json(rows.meta())["own"].strings(), name)) {
            throw std::logic_error(
                fmt::format(R"(table "{}" has no column "{}"; did you mean "{}"? If it is one of your own, )"
                            R"(say so with rows.describe("own", Json::list({{"{}"}})))",
                            shared.name, name, info.name, name));
        }
    }
}

void check_columns(const Table& rows, const schema::TableInfo& shared, const StoredTable* beside) {
    for (const Column& column : rows.columns()) {
        if (const schema::ColumnInfo* info = schema::find(shared.columns, column.name())) {
            check_declared_column(rows, column, *info);
        } else {
            check_own_column(rows, column.name(), shared, beside);
        }
    }
}

} // namespace

void check_rows(const Table& rows, const StoredTable* stored, const std::vector<std::string>& declared) {
    if (const schema::TableInfo* shared = schema::find(schema::tables, rows.name())) {
        check_columns(rows, *shared, nullptr);
    } else if (stored == nullptr) {
        check_table_name(rows, declared);
    }
    if (const std::string clash = stored != nullptr ? unit_clash(rows, *stored) : ""; !clash.empty()) {
        throw std::logic_error(clash);
    }
}

void check_new_columns(const Table& columns, const StoredTable& stored) {
    if (const schema::TableInfo* shared = schema::find(schema::tables, columns.name())) {
        check_columns(columns, *shared, &stored);
    }
}

std::string unit_clash(const Table& rows, const StoredTable& stored) {
    const schema::TableInfo* shared = schema::find(schema::tables, rows.name());
    const bool strictly = shared == nullptr || shared->others.empty();
    const std::vector<Column> columns = rows.columns();
    for (std::size_t position = 0; position < columns.size(); ++position) {
        const Column& column = columns[position];
        const Field* own = column.unit().empty() ? nullptr : stored.field(column.name(), position);
        if (own != nullptr && clashes(own->unit, column.unit(), strictly)) {
            return fmt::format(R"(column "{}" of table "{}" is in "{}", and cannot take rows in "{}")", own->name,
                               stored.name(), own->unit, column.unit());
        }
    }
    return {};
}

std::string doubtful_cause(const Table& findings) {
    const Column cause = findings["cause"];
    for (std::size_t code = 0; code < cause.dictionary_size(); ++code) {
        const std::string_view name = cause.word(static_cast<std::int32_t>(code));
        for (const schema::CauseInfo& shared : schema::causes) {
            if (is_slip(name, shared.name, Suspicion::high)) {
                return fmt::format(R"("{}" is no shared cause; did you mean "{}"?)", name, shared.name);
            }
        }
    }
    return {};
}

} // namespace stallscope::host
