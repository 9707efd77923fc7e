// Borrowed tables and columns. To make them, see rows.hpp.
#pragma once

#include <stallscope/boundary.hpp>
#include <stallscope/json.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace stallscope {

enum class Type : std::uint8_t { int8 = SS_INT8, int32 = SS_INT32, int64 = SS_INT64, real = SS_DOUBLE, text = SS_TEXT };

/// What an absent cell of a numeric column holds.
template <class Cell>
inline constexpr Cell absent_cell =
    std::is_floating_point_v<Cell> ? std::numeric_limits<Cell>::quiet_NaN() : std::numeric_limits<Cell>::min();
inline constexpr double absent_number = absent_cell<double>;
inline constexpr std::int32_t absent_code = -1;

template <class Cell> constexpr bool is_absent(Cell cell) {
    if constexpr (std::is_floating_point_v<Cell>) {
        return std::isnan(cell);
    } else {
        return cell == absent_cell<Cell>;
    }
}

/// A column that does not exist is false, and all its cells are absent. So is any row past the end.
class Column {
public:
    Column() = default;
    explicit Column(const ss_column* column) : column_(column) {}

    explicit operator bool() const { return column_ != &no_column; }
    std::string_view name() const { return detail::from_c(column_->name); }
    std::string_view unit() const { return detail::from_c(column_->unit); }
    std::string_view basis() const { return detail::from_c(column_->basis); }
    Type type() const { return static_cast<Type>(column_->type); }
    bool is_text() const { return type() == Type::text; }
    std::size_t size() const { return column_->rows; }

    bool has(std::size_t row) const { return is_text() ? code(row) != absent_code : !std::isnan(number(row)); }

    /// NaN if absent or text.
    double number(std::size_t row) const {
        if (type() == Type::real) {
            return row < size() ? cell<double>(row) : absent_number;
        }
        const auto whole = integer(row);
        return whole ? static_cast<double>(*whole) : absent_number;
    }

    std::optional<std::int64_t> integer(std::size_t row) const {
        if (row >= size()) {
            return std::nullopt;
        }
        switch (type()) {
        case Type::int8: return whole_cell<std::int8_t>(row);
        case Type::int32: return whole_cell<std::int32_t>(row);
        case Type::int64: return whole_cell<std::int64_t>(row);
        case Type::real: return std::abs(cell<double>(row)) < 9e18 ? whole_cell<double>(row) : std::nullopt;
        default: return std::nullopt;
        }
    }

    /// Empty if absent or a number.
    std::string_view text(std::size_t row) const {
        const std::int32_t position = code(row);
        return position == absent_code ? std::string_view() : word(position);
    }

    /// Any cell at full precision; nothing if absent.
    void append_to(std::string& out, std::size_t row) const {
        if (is_text()) {
            out += text(row);
        } else if (type() == Type::real && has(row)) {
            append_number(out, number(row));
        } else if (const auto whole = integer(row)) {
            append_number(out, *whole);
        }
    }
    std::string string(std::size_t row) const {
        std::string out;
        append_to(out, row);
        return out;
    }

    /// Rows with equal text have equal codes, from 0 to `dictionary_size() - 1`.
    std::int32_t code(std::size_t row) const {
        return is_text() && row < size() ? cell<std::int32_t>(row) : absent_code;
    }
    std::size_t dictionary_size() const { return column_->dictionary_size; }
    std::string_view word(std::int32_t code) const { return detail::from_c(column_->dictionary[code]); }

    /// All cells, for hot loops. `Cell` must be the column's type, or `int32_t` for the codes of text.
    template <class Cell> std::span<const Cell> cells() const {
        const bool fits = std::is_floating_point_v<Cell> == (type() == Type::real) && sizeof(Cell) == cell_size(type());
        if (!fits && size() != 0) {
            throw InputError("column \"" + std::string(name()) + "\" has an unexpected type");
        }
        return {static_cast<const Cell*>(column_->cells), size()};
    }

    static constexpr std::size_t cell_size(Type type) {
        if (type == Type::int8) {
            return 1;
        }
        return type == Type::int32 || type == Type::text ? 4 : 8;
    }
    const ss_column* handle() const { return column_; }

private:
    template <class Cell> Cell cell(std::size_t row) const { return static_cast<const Cell*>(column_->cells)[row]; }
    template <class Cell> std::optional<std::int64_t> whole_cell(std::size_t row) const {
        return is_absent(cell<Cell>(row)) ? std::nullopt : std::optional(static_cast<std::int64_t>(cell<Cell>(row)));
    }

    static constexpr ss_column no_column{sizeof(ss_column), SS_DOUBLE, {}, {}, {}, 0, nullptr, nullptr, 0};
    const ss_column* column_ = &no_column;
};

/// A table that does not exist is false, and has no rows. Valid until that table changes.
class Table {
public:
    Table() = default;
    explicit Table(const ss_table* table) : table_(table != nullptr ? table : &no_table) {}

    explicit operator bool() const { return table_ != &no_table; }
    std::string_view name() const { return detail::from_c(table_->name); }
    std::size_t rows() const { return table_->rows; }
    /// A JSON object.
    std::string_view meta() const { return table_->meta.size != 0 ? detail::from_c(table_->meta) : "{}"; }

    /// A linear search: look a column up once, outside the loop over rows.
    Column operator[](std::string_view name) const {
        for (const ss_column* column : handles()) {
            if (detail::from_c(column->name) == name) {
                return Column(column);
            }
        }
        return {};
    }
    std::vector<Column> columns() const { return std::vector<Column>(handles().begin(), handles().end()); }
    std::vector<std::string> column_names() const {
        std::vector<std::string> names;
        for (const ss_column* column : handles()) {
            names.emplace_back(detail::from_c(column->name));
        }
        return names;
    }
    const ss_table* handle() const { return table_; }

private:
    std::span<const ss_column* const> handles() const { return {table_->columns, table_->column_count}; }

    static constexpr ss_table no_table{sizeof(ss_table), 0, {}, {}, 0, nullptr};
    const ss_table* table_ = &no_table;
};

/// Tables that are lent together, such as a wave's tokens and a row that describes the wave.
struct Batch {
    std::uint64_t index = 0;
    std::span<const ss_table* const> tables;

    Table operator[](std::string_view name) const {
        for (const ss_table* table : tables) {
            if (detail::from_c(table->name) == name) {
                return Table(table);
            }
        }
        return {};
    }
};

} // namespace stallscope
