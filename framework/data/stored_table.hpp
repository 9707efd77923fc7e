#pragma once

#include <stallscope/rows.hpp>

namespace stallscope::host {

/// A table that the host owns and lends to plugins.
class StoredTable {
public:
    explicit StoredTable(std::string name) : name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    void rename(std::string name);
    std::size_t rows() const { return rows_; }

    /// Unites columns by name, and widens a column's type where the two differ.
    void append(const Table& rows);
    void set_columns(const Table& columns);
    void keep(std::span<const std::uint8_t> keep);

    /// For changing cells in place. The column is created, with absent cells, if it is new.
    ColumnBuilder& column(const Field& field);
    /// `launch`, and the columns that the table declares as keys.
    std::vector<std::string> keys() const;

    /// Valid until the next change.
    Table view();

private:
    std::unique_ptr<ColumnBuilder>& slot(const Field& field);

    std::string name_;
    std::string meta_;
    std::size_t rows_ = 0;
    std::vector<std::unique_ptr<ColumnBuilder>> columns_;
    TextMap<std::size_t> positions_;
    std::vector<const ss_column*> handles_;
    ss_table view_{};
    bool view_is_current_ = false;
};

/// Without any bytes that are not UTF-8, so that every report is valid text.
std::string valid_utf8(std::string_view text);

} // namespace stallscope::host
