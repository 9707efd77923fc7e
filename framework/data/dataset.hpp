#pragma once

#include "data/description.hpp"
#include "data/diagnostics.hpp"
#include "data/stored_table.hpp"

#include <map>
#include <set>

namespace stallscope::host {

/// The tables, views and diagnostics of one input, or of several merged.
class Dataset {
public:
    Description description;
    Diagnostics diagnostics;
    bool restored = false; ///< it was read from saved results

    const std::vector<std::unique_ptr<StoredTable>>& tables() const { return tables_; }
    /// Null if there is none.
    StoredTable* find(std::string_view name) const;
    /// A false table if there is none.
    Table view(std::string_view name) const;

    /// With an `owner`, which keeps the cells alive, it may keep them in place of a copy.
    void append(const Table& rows, const std::shared_ptr<void>& owner = {});
    void set_columns(const Table& columns);
    /// A dropped launch takes its rows in the other tables with it.
    void keep_rows(std::string_view table, std::span<const std::uint8_t> keep);
    void drop(std::string_view table);
    void drop_if(const std::function<bool(const std::string& name)>& is_dropped);
    /// Takes over another dataset's tables, with a prefix to their names.
    void adopt(Dataset& other, std::string_view prefix);

    /// Numbers the launches, and fills the absent cells of `input` and `kernel` columns.
    void label(std::string_view input);
    /// Notes how far each key runs. A dataset needs that before it is merged, or merged into.
    void count_keys();
    /// Appends another input's tables, with their keys renumbered to follow those here.
    /// An input whose name is taken, as when each rank saved its own "profile", gets a number after it.
    void merge(Dataset other);
    /// Declares the tables to be saved results with this description.
    void restore(const Node& saved);
    void drop_summary();
    /// If the description names none that exists.
    void choose_main_table();

private:
    StoredTable& add(std::unique_ptr<StoredTable> table);
    StoredTable& table(std::string_view name);
    StoredTable& existing(std::string_view name) const;
    std::set<std::string> input_names() const;
    void claim_input_names(Dataset& other);
    void rename_input(const std::string& from, const std::string& to);

    std::vector<std::unique_ptr<StoredTable>> tables_;
    TextMap<StoredTable*> by_name_;
    /// One past the greatest value that each key has had. Dropped rows count, so that a filter renumbers nothing.
    std::map<std::string, std::int64_t> key_ends_;
    std::set<std::string> taken_names_; ///< of the inputs merged so far
};

} // namespace stallscope::host
