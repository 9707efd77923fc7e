#include "data/stored_table.hpp"

#include <stallscope/node.hpp>

#include <boost/locale/encoding_utf.hpp>

namespace stallscope::host {
namespace {

Field field_of(const Column& column) {
    if (column.type() < Type::int8 || column.type() > Type::text) {
        throw std::logic_error("column \"" + std::string(column.name()) + "\" has an unknown type");
    }
    return {valid_utf8(column.name()), column.type(), valid_utf8(column.unit()), valid_utf8(column.basis())};
}

template <class Cell> void append_same_type(ColumnBuilder& to, const Column& from) {
    const std::span<const Cell> cells = from.cells<Cell>();
    to.cells<Cell>().insert(to.cells<Cell>().end(), cells.begin(), cells.end());
}

void append_text(ColumnBuilder& to, const Column& from) {
    std::vector<std::int32_t> translated(from.dictionary_size(), absent_code);
    std::vector<std::int32_t>& codes = to.cells<std::int32_t>();
    const std::size_t start = codes.size();
    append_same_type<std::int32_t>(to, from);
    for (std::int32_t& code : std::span(codes).subspan(start)) {
        if (code < 0) {
            code = absent_code;
            continue;
        }
        std::int32_t& own = translated.at(static_cast<std::size_t>(code));
        if (own == absent_code) {
            own = to.code_of(valid_utf8(from.word(code)));
        }
        code = own;
    }
}

void append_cells(ColumnBuilder& to, const Column& from) {
    if (to.field().type != from.type()) {
        for (std::size_t row = 0; row < from.size(); ++row) {
            to.push(from, row);
        }
        return;
    }
    switch (from.type()) {
    case Type::int8: append_same_type<std::int8_t>(to, from); break;
    case Type::int32: append_same_type<std::int32_t>(to, from); break;
    case Type::int64: append_same_type<std::int64_t>(to, from); break;
    case Type::real: append_same_type<double>(to, from); break;
    case Type::text: append_text(to, from); break;
    }
}

bool has_any(const Column& column) {
    for (std::size_t row = 0; row < column.size(); ++row) {
        if (column.has(row)) {
            return true;
        }
    }
    return false;
}

/// Makes a column able to take the cells of `incoming`. A column with no value has no say in the type.
void widen(std::unique_ptr<ColumnBuilder>& column, const Column& incoming) {
    const Field& own = column->field();
    const bool gains_unit = own.unit.empty() && !incoming.unit().empty();
    const bool gains_basis = own.basis.empty() && !incoming.basis().empty();
    if (own.type == incoming.type() && !gains_unit && !gains_basis) {
        return;
    }
    const Field other = field_of(incoming);
    Field united{own.name, own.type, gains_unit ? other.unit : own.unit, gains_basis ? other.basis : own.basis};
    if (has_any(incoming)) {
        united.type = has_any(column->view()) ? std::max(own.type, other.type) : other.type;
    }
    if (united.type != own.type || gains_unit || gains_basis) {
        auto wider = std::make_unique<ColumnBuilder>(united);
        append_cells(*wider, column->view());
        column = std::move(wider);
    }
}

template <class Cell> void compact(std::vector<Cell>& cells, std::span<const std::uint8_t> keep) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (keep[row] != 0) {
            cells[kept++] = cells[row];
        }
    }
    cells.resize(kept);
}

} // namespace

std::string valid_utf8(std::string_view text) {
    if (std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; })) {
        return std::string(text);
    }
    return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

void StoredTable::rename(std::string name) {
    name_ = std::move(name);
    view_is_current_ = false;
}

std::unique_ptr<ColumnBuilder>& StoredTable::slot(const Field& field) {
    view_is_current_ = false;
    const auto [found, added] = positions_.try_emplace(field.name, columns_.size());
    if (added) {
        columns_.push_back(std::make_unique<ColumnBuilder>(field));
    }
    return columns_[found->second];
}

ColumnBuilder& StoredTable::column(const Field& field) {
    ColumnBuilder& builder = *slot(field);
    builder.resize(rows_);
    return builder;
}

void StoredTable::append(const Table& rows) {
    if (rows.handle() == &view_) {
        throw std::logic_error("table \"" + name_ + "\" cannot be appended to itself");
    }
    if (meta_.empty() && rows.meta() != "{}") {
        meta_ = parse_json(rows.meta(), "table " + name_).root().json().text();
    }
    for (const Column& incoming : rows.columns()) {
        const auto known = positions_.find(incoming.name());
        auto& own = known != positions_.end() ? columns_[known->second] : slot(field_of(incoming));
        widen(own, incoming);
        own->resize(rows_);
        append_cells(*own, incoming);
    }
    rows_ += rows.rows();
    view_is_current_ = false;
}

void StoredTable::set_columns(const Table& columns) {
    if (columns.rows() > rows_) {
        throw std::logic_error("new columns are longer than table \"" + name_ + "\"");
    }
    for (const Column& incoming : columns.columns()) {
        auto replacement = std::make_unique<ColumnBuilder>(field_of(incoming));
        append_cells(*replacement, incoming);
        slot(replacement->field()).swap(replacement);
    }
}

void StoredTable::keep(std::span<const std::uint8_t> keep) {
    if (keep.size() != rows_) {
        throw std::logic_error("the rows to keep do not match table \"" + name_ + "\"");
    }
    for (const auto& builder : columns_) {
        builder->resize(rows_);
        compact(builder->cells<std::int8_t>(), keep);
        compact(builder->cells<std::int32_t>(), keep);
        compact(builder->cells<std::int64_t>(), keep);
        compact(builder->cells<double>(), keep);
    }
    rows_ -= static_cast<std::size_t>(std::count(keep.begin(), keep.end(), 0));
    view_is_current_ = false;
}

std::vector<std::string> StoredTable::keys() const {
    std::vector<std::string> names = meta_.empty() ? std::vector<std::string>() : parse_json(meta_)["keys"].strings();
    std::erase(names, "launch");
    names.emplace_back("launch");
    std::erase_if(names, [&](const std::string& name) {
        const auto found = positions_.find(name);
        return found == positions_.end() || columns_[found->second]->field().type == Type::text;
    });
    return names;
}

Table StoredTable::view() {
    if (!view_is_current_) {
        handles_.clear();
        for (const auto& builder : columns_) {
            builder->resize(rows_);
            handles_.push_back(builder->view().handle());
        }
        const auto count = static_cast<std::uint32_t>(handles_.size());
        view_ = {sizeof(ss_table), count, detail::to_c(name_), detail::to_c(meta_), rows_, handles_.data()};
        view_is_current_ = true;
    }
    return Table(&view_);
}

} // namespace stallscope::host
