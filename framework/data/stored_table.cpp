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

/// Makes a column able to take the cells of `incoming`. A column with no value has no say in the type.
void widen(std::unique_ptr<StoredColumn>& column, const Column& incoming) {
    column->describe(incoming);
    if (column->field().type == incoming.type()) {
        return;
    }
    Field united = column->field();
    if (const Type other = field_of(incoming).type; has_any(incoming)) {
        united.type = has_any(column->view()) ? std::max(united.type, other) : other;
    }
    if (united.type != column->field().type) {
        auto wider = std::make_unique<StoredColumn>(united);
        wider->append(column->view());
        column = std::move(wider);
    }
}

} // namespace

void StoredTable::rename(std::string name) {
    name_ = std::move(name);
    view_is_current_ = false;
}

std::unique_ptr<StoredColumn>& StoredTable::slot(const Field& field) {
    view_is_current_ = false;
    const auto [found, added] = positions_.try_emplace(field.name, columns_.size());
    if (added) {
        columns_.push_back(std::make_unique<StoredColumn>(field));
    }
    return columns_[found->second];
}

std::unique_ptr<StoredColumn>& StoredTable::slot_for(const Column& incoming, std::size_t likely_position) {
    if (likely_position < columns_.size() && columns_[likely_position]->field().name == incoming.name()) {
        return columns_[likely_position];
    }
    const auto known = positions_.find(incoming.name());
    return known != positions_.end() ? columns_[known->second] : slot(field_of(incoming));
}

StoredColumn& StoredTable::column(const Field& field) {
    StoredColumn& stored = *slot(field);
    stored.pad(rows_);
    return stored;
}

const Field* StoredTable::field(std::string_view name) const {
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
    std::size_t position = 0;
    for (const Column& incoming : rows.columns()) {
        if (incoming.size() > rows.rows()) {
            throw std::logic_error("column \"" + std::string(incoming.name()) + "\" is longer than its table");
        }
        auto& own = slot_for(incoming, position++);
        if (own->size() > rows_) { // two names that differ only in bytes that are not UTF-8
            continue;
        }
        widen(own, incoming);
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
        slot(replacement->field()).swap(replacement);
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
