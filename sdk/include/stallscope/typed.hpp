// Builders for the shared tables and for views, which the compiler checks against the schema.
//
//     SharedRows<"launches", "launch", "kernel", "duration_ns"> launches; // types and units are the schema's
//     launches.add(0, "saxpy", 1200.0);
//     context.show(ViewOf<"bars">("times", "launches",
//     "Times").set<"label">("kernel").list<"values">({"duration_ns"}));
#pragma once

#include <stallscope/rows.hpp>
#include <stallscope/schema/causes.hpp>
#include <stallscope/schema/tables.hpp>
#include <stallscope/schema/views.hpp>
#include <stallscope/view.hpp>

namespace stallscope {

/// A string literal as a template's argument.
template <std::size_t Size> struct Literal {
    consteval Literal(const char (&text)[Size]) { std::copy_n(text, Size, letters.begin()); }
    constexpr operator std::string_view() const { return {letters.data(), Size - 1}; }

    std::array<char, Size> letters{};
};

namespace detail {

/// Unlike a comparison of `find`'s result with null, this is a constant under every compiler's sanitizers.
template <class Entries> constexpr std::size_t position_of(const Entries& entries, std::string_view name) {
    std::size_t position = 0;
    while (position < entries.size() && entries[position].name != name) {
        ++position;
    }
    return position;
}
template <class Entries> constexpr bool declares(const Entries& entries, std::string_view name) {
    return position_of(entries, name) < entries.size();
}

template <Literal TableName, Literal ColumnName> consteval schema::ColumnInfo declared_column() {
    static_assert(declares(schema::tables, TableName), "there is no shared table of this name; see docs/tables.md");
    constexpr auto columns = schema::tables[position_of(schema::tables, TableName)].columns;
    static_assert(declares(columns, ColumnName), "the table has no shared column of this name; see docs/tables.md");
    return columns[position_of(columns, ColumnName)];
}

template <class Value> inline constexpr bool is_text = std::is_convertible_v<Value, std::string_view>;
template <class Value> inline constexpr bool is_text<std::optional<Value>> = is_text<Value>;

template <class Value> constexpr bool fits(Type type) {
    return std::is_same_v<Value, std::nullopt_t> || is_text<Value> == (type == Type::text);
}

} // namespace detail

/// A shared column's name, type and unit.
template <Literal TableName, Literal ColumnName> Field shared_field(std::string basis = {}) {
    constexpr schema::ColumnInfo column = detail::declared_column<TableName, ColumnName>();
    return {std::string(column.name), column.type, std::string(column.unit), std::move(basis)};
}

/// Reads a shared column: `shared_column<"launches", "kernel">(context)`.
template <Literal TableName, Literal ColumnName, class Tables> Column shared_column(const Tables& context) {
    return context.table(TableName)[detail::declared_column<TableName, ColumnName>().name];
}

/// Rows of a shared table, with those of its columns. `put` and `column` add columns of your own.
template <Literal TableName, Literal... ColumnNames> class SharedRows : public Rows {
public:
    SharedRows() : Rows(std::string(TableName), {shared_field<TableName, ColumnNames>()...}) {
        constexpr std::string_view key = schema::tables[detail::position_of(schema::tables, TableName)].key;
        if constexpr (((key == std::string_view(ColumnNames)) || ...)) {
            describe("keys", Json::list({key}));
        }
    }

    template <class... Values> void add(const Values&... values) {
        static_assert(sizeof...(Values) == sizeof...(ColumnNames), "give one value for each column");
        static_assert((detail::fits<Values>(detail::declared_column<TableName, ColumnNames>().type) && ...),
                      "text is given for a column of numbers, or a number for one of text");
        Rows::add(values...);
    }
};

/// A view whose kind and keys are checked.
template <Literal KindName> class ViewOf : public View {
public:
    static_assert(detail::declares(schema::kinds, KindName), "there is no such kind of view; see docs/views.md");

    ViewOf(std::string_view name, std::string_view table, std::string_view title)
        : View(KindName, name, table, title) {}

    template <Literal Key> ViewOf& set(const Json& value) {
        static_assert(detail::declares(schema::keys::common, Key) ||
                          detail::declares(schema::kinds[detail::position_of(schema::kinds, KindName)].keys, Key),
                      "views of this kind have no such key; see docs/views.md");
        View::set(Key, value);
        return *this;
    }
    template <Literal Key> ViewOf& list(std::initializer_list<Json> items) { return set<Key>(Json::list(items)); }

    ViewOf& per_launch() { return set<"scope">("launch"); }
    ViewOf& per_input() { return set<"scope">("input"); }
    ViewOf& headline() { return set<"headline">(true); }
};

/// A shared cause: `cause<"bank-conflicts">()`.
template <Literal Name> constexpr std::string_view cause() {
    static_assert(detail::declares(schema::causes, Name), "there is no shared cause of this name; see docs/tables.md");
    return Name;
}

} // namespace stallscope
