#include "data/stored_table.hpp"

#include <stallscope/node.hpp>

namespace stallscope::host {
namespace {

Field field_of(const Column& column) {
    if (column.type() < Type::int8 || column.type() > Type::text) {
        throw std::logic_error("column \"" + std::string(column.name()) + "\" has an unknown type");
    }
    return {valid_utf8(column.name()), column.type(), valid_utf8(column.unit()), valid_utf8(column.basis())};
}

bool has_any(const Column& column) {
    for (std::size_t row = 0; row < column.size(); ++row) {
        if (column.has(row)) {
            return true;
        }
    }
    return false;
}

} // namespace

void StoredTable::rename(std::string name) {
    name_ = std::move(name);
    view_is_current_ = false;
}

std::size_t StoredTable::position_of(Field field) {
    view_is_current_ = false;
    auto column = std::make_unique<StoredColumn>(std::move(field));
    const auto [found, added] = positions_.try_emplace(column->field().name, columns_.size());
    if (added) {
        columns_.push_back(std::move(column));
    }
    return found->second;
}

void StoredTable::replace(std::size_t position, std::unique_ptr<StoredColumn> column) {
    positions_.erase(column->field().name);
    positions_.emplace(column->field().name, position);
    columns_[position] = std::move(column);
}

/// Makes a column able to take the cells of `incoming`. A column with no value has no say in the type.
void StoredTable::widen(std::size_t position, const Column& incoming) {
    StoredColumn& column = *columns_[position];
    column.describe(incoming);
    if (column.field().type == incoming.type()) {
        return;
    }
    Field united = column.field();
    if (const Type other = field_of(incoming).type; has_any(incoming)) {
        united.type = has_any(column.view()) ? std::max(united.type, other) : other;
    }
    if (united.type != column.field().type) {
        auto wider = std::make_unique<StoredColumn>(united);
        wider->append(column.view());
        replace(position, std::move(wider));
    }
}

bool StoredTable::has_at(std::size_t position, std::string_view name) const {
    return position < columns_.size() && columns_[position]->field().name == name;
}

StoredColumn& StoredTable::column(const Field& field) {
    StoredColumn& stored = *columns_[position_of(field)];
    stored.pad(rows_);
    return stored;
}

const Field* StoredTable::field(std::string_view name, std::size_t likely_position) const {
    if (has_at(likely_position, name)) {
        return &columns_[likely_position]->field();
    }
    const auto found = positions_.find(name);
    return found == positions_.end() ? nullptr : &columns_[found->second]->field();
}

void StoredTable::append(const Table& rows, const std::shared_ptr<void>& owner) {
    if (rows.handle() == &view_) {
        throw std::logic_error("table \"" + name_ + "\" cannot be appended to itself");
    }
    if (meta_.empty() && rows.meta() != "{}") {
        const Document meta = parse_json(rows.meta(), "table " + name_);
        meta_ = meta.root().json().text();
        declared_keys_ = meta["keys"].strings();
    }
    view_is_current_ = labelled = false;
    if (columns_.empty()) {
        positions_.reserve(rows.handle()->column_count);
    }
    std::size_t next = 0;
    for (const Column& incoming : rows.columns()) {
        if (incoming.size() > rows.rows()) {
            throw std::logic_error("column \"" + std::string(incoming.name()) + "\" is longer than its table");
        }
        const std::size_t position = has_at(next, incoming.name()) ? next : position_of(field_of(incoming));
        next = position + 1;
        const auto& own = columns_[position];
        if (own->size() > rows_) { // two names that differ only in bytes that are not UTF-8
            continue;
        }
        widen(position, incoming);
        own->pad(rows_);
        own->append(incoming, owner);
    }
    rows_ += rows.rows();
}

void StoredTable::set_columns(const Table& columns) {
    if (columns.rows() > rows_) {
        throw std::logic_error("new columns are longer than table \"" + name_ + "\"");
    }
    labelled = false;
    for (const Column& incoming : columns.columns()) {
        auto replacement = std::make_unique<StoredColumn>(field_of(incoming));
        replacement->append(incoming);
        const std::size_t position = position_of(replacement->field());
        replace(position, std::move(replacement));
    }
}

void StoredTable::keep(std::span<const std::uint8_t> keep) {
    if (keep.size() != rows_) {
        throw std::logic_error("the rows to keep do not match table \"" + name_ + "\"");
    }
    const auto dropped = static_cast<std::size_t>(std::count(keep.begin(), keep.end(), 0));
    if (dropped == 0) {
        return;
    }
    for (const auto& stored : columns_) {
        stored->keep(keep);
    }
    rows_ -= dropped;
    view_is_current_ = false;
}

std::vector<std::string> StoredTable::keys() const {
    std::vector<std::string> names = declared_keys_;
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
        for (const auto& stored : columns_) {
            stored->pad(rows_);
            handles_.push_back(stored->view().handle());
        }
        const auto count = static_cast<std::uint32_t>(handles_.size());
        view_ = {sizeof(ss_table), count, detail::to_c(name_), detail::to_c(meta_), rows_, handles_.data()};
        view_is_current_ = true;
    }
    return Table(&view_);
}

} // namespace stallscope::host
