// The words in which tables.hpp, views.hpp and causes.hpp declare what all plugins share.
#pragma once

#include <stallscope/table.hpp>

#include <array>
#include <span>
#include <string_view>

namespace stallscope::schema {

enum class Role : std::uint8_t {
    further, ///< a plugin's own column may have had the name before, so any type and unit pass
    core,    ///< the host refuses another unit, text for a number, or a number for text
    defining ///< core, and no table of this kind is without it
};

struct ColumnInfo {
    std::string_view name;
    Type type;
    std::string_view unit;
    std::string_view meaning; ///< Markdown; empty where the name says it
    Role role = Role::further;

    constexpr ColumnInfo core() const { return {name, type, unit, meaning, Role::core}; }
    constexpr ColumnInfo defining() const { return {name, type, unit, meaning, Role::defining}; }
};

constexpr ColumnInfo text(std::string_view name, std::string_view meaning = {}) {
    return {name, Type::text, {}, meaning};
}
constexpr ColumnInfo flag(std::string_view name, std::string_view meaning = {}) {
    return {name, Type::int8, {}, meaning};
}
constexpr ColumnInfo whole(std::string_view name, std::string_view unit = {}, std::string_view meaning = {}) {
    return {name, Type::int64, unit, meaning};
}
constexpr ColumnInfo real(std::string_view name, std::string_view unit = {}, std::string_view meaning = {}) {
    return {name, Type::real, unit, meaning};
}

struct TableInfo {
    std::string_view name;
    std::string_view row; ///< completes "one row per"
    std::span<const ColumnInfo> columns;
    std::string_view others{}; ///< what its other columns are, if the data names them
    std::string_view key{};    ///< a column to renumber when inputs merge, as `launch` always is; builders ask for it
    bool labelled = false;     ///< the host adds `launch`, `input` and `kernel`
    int main = 0;              ///< from 1: its turn to be the main table of a pipeline that names none
};

/// What a key of a view holds.
enum class Holds : std::uint8_t {
    column,    ///< a column's name
    columns,   ///< a list of those
    order,     ///< a column's name, with "-" before it to descend
    by_column, ///< a map whose keys are columns; `members` is the type of its values, as TypeScript writes it
    members,   ///< a map of the keys in `members`, which name columns; of another table if one of them is "table"
    table,     ///< a table's name
    choice,    ///< one of `members`
    text,
    number,
    flag
};

struct KeyInfo {
    std::string_view name;
    Holds holds = Holds::column;
    std::string_view meaning{};
    std::string_view members{}; ///< separated by spaces; "?" follows an optional one
    bool required = false;
};

constexpr KeyInfo needed(KeyInfo key) {
    key.required = true;
    return key;
}

struct KindInfo {
    std::string_view name;
    std::string_view row; ///< completes "a row is"
    std::span<const KeyInfo> keys{};
    std::string_view remark{};
};

struct CauseInfo {
    std::string_view name;
    std::string_view meaning;
};

/// The entry of that name, or null.
template <class Entries>
constexpr const typename Entries::value_type* find(const Entries& entries, std::string_view name) {
    for (const auto& entry : entries) {
        if (entry.name == name) {
            return &entry;
        }
    }
    return nullptr;
}

} // namespace stallscope::schema
