// Builds rows inside the plugin, to hand to the host in one call.
#pragma once

#include <stallscope/table.hpp>
#include <stallscope/text.hpp>

#include <memory>
#include <utility>

namespace stallscope {

inline constexpr std::nullopt_t absent = std::nullopt;

struct Field {
    std::string name;
    Type type = Type::real;
    std::string unit{};  ///< "ns", "byte", "share" (0 to 1), "%" and so on; see docs/views.md
    std::string basis{}; ///< "measured", "derived" or "assumed"
};

class ColumnBuilder {
public:
    explicit ColumnBuilder(Field field) : field_(std::move(field)) {}
    ColumnBuilder(const ColumnBuilder&) = delete; // the dictionary points into the map of codes
    ColumnBuilder& operator=(const ColumnBuilder&) = delete;
    ColumnBuilder(ColumnBuilder&&) = default;
    ColumnBuilder& operator=(ColumnBuilder&&) = default;
    ~ColumnBuilder() = default;

    const Field& field() const { return field_; }
    std::size_t size() const { return int8_.size() + int32_.size() + int64_.size() + real_.size(); }

    /// NaN is absent, as is a number that the column's type cannot hold.
    template <class Number>
        requires std::is_arithmetic_v<Number>
    void push(Number number) {
        if (field_.type == Type::real) {
            real_.push_back(static_cast<double>(number));
        } else if constexpr (std::is_floating_point_v<Number>) {
            push_integer(std::abs(number) < 9e18 ? static_cast<std::int64_t>(number) : absent_cell<std::int64_t>);
        } else {
            push_integer(static_cast<std::int64_t>(number));
        }
    }
    void push(std::string_view text) { int32_.push_back(code_of(text)); }
    void push(std::nullopt_t /*absent*/) { resize(size() + 1); }
    template <class Value> void push(const std::optional<Value>& value) { value ? push(*value) : push(absent); }

    /// Copies a cell of another column.
    void push(const Column& from, std::size_t row) {
        if (!from.has(row)) {
            push(absent);
        } else if (field_.type == Type::text) {
            from.is_text() ? push(from.text(row)) : push(from.string(row));
        } else {
            field_.type == Type::real ? push(from.number(row)) : push(from.integer(row));
        }
    }

    /// The code of a text, to push into `cells<int32_t>()` many times without hashing it again.
    std::int32_t code_of(std::string_view text) {
        if (field_.type != Type::text) {
            throw std::logic_error("column \"" + field_.name + "\" takes numbers, not text");
        }
        auto found = codes_.find(text);
        if (found == codes_.end()) {
            found = codes_.emplace(text, static_cast<std::int32_t>(dictionary_.size())).first;
            dictionary_.push_back(detail::to_c(found->first));
        }
        return found->second;
    }

    /// The cells themselves, for bulk work. `Cell` must be the column's type, or `int32_t` for the codes of text.
    template <class Cell> std::vector<Cell>& cells() {
        if constexpr (std::is_same_v<Cell, std::int8_t>) {
            return int8_;
        } else if constexpr (std::is_same_v<Cell, std::int32_t>) {
            return int32_;
        } else if constexpr (std::is_same_v<Cell, std::int64_t>) {
            return int64_;
        } else {
            return real_;
        }
    }

    /// New cells are absent.
    void resize(std::size_t rows) {
        switch (field_.type) {
        case Type::int8: int8_.resize(rows, absent_cell<std::int8_t>); break;
        case Type::int32: int32_.resize(rows, absent_cell<std::int32_t>); break;
        case Type::int64: int64_.resize(rows, absent_cell<std::int64_t>); break;
        case Type::real: real_.resize(rows, absent_number); break;
        case Type::text: int32_.resize(rows, absent_code); break;
        }
    }

    /// Valid until the next change.
    Column view() {
        view_ = {sizeof(ss_column),
                 static_cast<std::uint32_t>(field_.type),
                 detail::to_c(field_.name),
                 detail::to_c(field_.unit),
                 detail::to_c(field_.basis),
                 size(),
                 data(),
                 dictionary_.data(),
                 dictionary_.size()};
        return Column(&view_);
    }

private:
    template <class Cell> static Cell narrowed(std::int64_t number) {
        return std::in_range<Cell>(number) ? static_cast<Cell>(number) : absent_cell<Cell>;
    }
    void push_integer(std::int64_t number) {
        switch (field_.type) {
        case Type::int8: int8_.push_back(narrowed<std::int8_t>(number)); break;
        case Type::int32: int32_.push_back(narrowed<std::int32_t>(number)); break;
        case Type::int64: int64_.push_back(number); break;
        default: throw std::logic_error("column \"" + field_.name + "\" takes text, not numbers");
        }
    }
    const void* data() const {
        switch (field_.type) {
        case Type::int8: return int8_.data();
        case Type::int64: return int64_.data();
        case Type::real: return real_.data();
        default: return int32_.data();
        }
    }

    Field field_;
    std::vector<std::int8_t> int8_;
    std::vector<std::int32_t> int32_;
    std::vector<std::int64_t> int64_;
    std::vector<double> real_;
    TextMap<std::int32_t> codes_;
    std::vector<ss_text> dictionary_;
    ss_column view_{};
};

/// Rows for one table. Fill it row by row with `add`, or column by column.
///
///     Rows launches("launches", {{"launch", Type::int64}, {"kernel", Type::text}, {"duration_ns", Type::real, "ns"}});
///     launches.add(0, "saxpy", 1200.0);
///     context.append(launches);
class Rows {
public:
    explicit Rows(std::string table, const std::vector<Field>& fields = {}) : name_(std::move(table)) {
        for (const Field& field : fields) {
            column(field);
        }
    }

    /// One value for each of the first columns: a number, text, `absent` or an optional.
    template <class... Values> void add(const Values&... values) {
        if (sizeof...(values) > columns_.size()) {
            throw std::logic_error("more values than table \"" + name_ + "\" has columns");
        }
        std::size_t position = 0;
        (columns_[position++]->push(values), ...);
        while (position < columns_.size()) {
            columns_[position++]->push(absent);
        }
    }

    /// The column of that name, which is created empty if it is new. The reference lasts as long as the rows.
    ColumnBuilder& column(const Field& field) {
        const auto [found, added] = positions_.try_emplace(field.name, columns_.size());
        if (added) {
            columns_.push_back(std::make_unique<ColumnBuilder>(field));
        }
        return *columns_[found->second];
    }
    ColumnBuilder& operator[](std::size_t position) { return *columns_[position]; }
    std::size_t column_count() const { return columns_.size(); }

    /// Puts a value in row `row` of a column that ends before that row: for sparse or ragged data.
    template <class Value> void put(std::size_t row, const Field& field, const Value& value) {
        ColumnBuilder& builder = column(field);
        builder.resize(row);
        builder.push(value);
    }

    /// The length of the longest column.
    std::size_t size() const {
        std::size_t rows = 0;
        for (const auto& builder : columns_) {
            rows = std::max(rows, builder->size());
        }
        return rows;
    }

    /// Drops the cells and keeps the columns.
    void clear() {
        for (const auto& builder : columns_) {
            builder->resize(0);
        }
    }

    /// Says more about the table; see docs/plugins.md.
    Rows& describe(std::string_view key, const Json& value) {
        meta_.set(key, value);
        return *this;
    }

    /// Valid until the next change.
    Table view() {
        handles_.clear();
        for (const auto& builder : columns_) {
            handles_.push_back(builder->view().handle());
        }
        view_ = {sizeof(ss_table),
                 static_cast<std::uint32_t>(handles_.size()),
                 detail::to_c(name_),
                 detail::to_c(meta_.text()),
                 size(),
                 handles_.data()};
        return Table(&view_);
    }

private:
    std::string name_;
    Json meta_ = Json::object();
    std::vector<std::unique_ptr<ColumnBuilder>> columns_;
    TextMap<std::size_t> positions_;
    std::vector<const ss_column*> handles_;
    ss_table view_{};
};

} // namespace stallscope
