#pragma once

#include "data/stored_column.hpp"

namespace stallscope::host {

/// A table that the host owns and lends to plugins.
class StoredTable {
public:
    explicit StoredTable(std::string name) : name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    void rename(std::string name);
    std::size_t rows() const { return rows_; }

    /// Unites columns by name, and widens a column's type where the two differ. With an `owner`, which keeps the
    /// cells alive, it may keep them in place of a copy.
    void append(const Table& rows, const std::shared_ptr<void>& owner = {});
    void set_columns(const Table& columns);
    void keep(std::span<const std::uint8_t> keep);

    /// For changing cells in place. The column is created, with absent cells, if it is new.
    StoredColumn& column(const Field& field);
    /// Null if there is none.
    const Field* field(std::string_view name, std::size_t likely_position = 0) const;
    /// `launch`, and the columns that the table declares as keys.
    std::vector<std::string> keys() const;

    /// Valid until the next change.
    Table view();

    /// Whether the host has filled `input` and `kernel` since the table last changed.
    bool labelled = false;

private:
    /// Of the column of that name, which is added if it is new.
    std::size_t position_of(Field field);
    void replace(std::size_t position, std::unique_ptr<StoredColumn> column);
    void widen(std::size_t position, const Column& incoming);
    bool has_at(std::size_t position, std::string_view name) const;

    std::string name_;
    std::string meta_;
    std::vector<std::string> declared_keys_;
    std::size_t rows_ = 0;
    std::vector<std::unique_ptr<StoredColumn>> columns_;
    std::unordered_map<std::string_view, std::size_t> positions_; ///< by the columns' own copies of their names
    std::vector<const ss_column*> handles_;
    ss_table view_{};
    bool view_is_current_ = false;
};

} // namespace stallscope::host
