#include "data/dataset.hpp"

#include "data/table_checks.hpp"

#include <stallscope/launch_rows.hpp>
#include <stallscope/schema/tables.hpp>
#include <stallscope/suggest.hpp>

#include <numeric>

namespace stallscope::host {
namespace {

bool lacks_text(const Column& column) {
    if (!column.is_text()) {
        return false;
    }
    const auto codes = column.cells<std::int32_t>();
    return std::find(codes.begin(), codes.end(), absent_code) != codes.end();
}

void fill_input(StoredTable& table, std::string_view input) {
    StoredColumn& column = table.column({"input", Type::text});
    std::ranges::replace(column.codes(), absent_code, column.code_of(input));
}

/// Fills a text column from the launches' column of the same name.
void fill_from_launches(StoredTable& table, const Column& source, const LaunchRows& launches) {
    const Column launch = table.view()["launch"];
    StoredColumn& column = table.column({std::string(source.name()), Type::text});
    const std::span<std::int32_t> codes = column.codes();
    std::vector<std::int32_t> translated(source.dictionary_size(), absent_code);
    for (std::size_t row = 0; row < codes.size(); ++row) {
        const auto found = codes[row] == absent_code ? launches.find(launch.integer(row)) : std::nullopt;
        if (const std::int32_t code = found ? source.code(*found) : absent_code; code >= 0) {
            std::int32_t& own = translated[static_cast<std::size_t>(code)];
            if (own == absent_code) {
                own = column.code_of(source.word(code));
            }
            codes[row] = own;
        }
    }
}

void shift_key(StoredTable& table, const std::string& key, std::int64_t offset) {
    const Column old = table.view()[key];
    Rows shifted(table.name(), {{key, std::max(old.type(), Type::int64), std::string(old.unit())}});
    for (std::size_t row = 0; row < old.size(); ++row) {
        const auto number = old.integer(row);
        shifted[0].push(number ? std::optional(*number + offset) : absent);
    }
    table.set_columns(shifted.view());
}

} // namespace

StoredTable* Dataset::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
}

StoredTable& Dataset::add(std::unique_ptr<StoredTable> table) {
    by_name_.emplace(table->name(), table.get());
    return *tables_.emplace_back(std::move(table));
}

Table Dataset::view(std::string_view name) const {
    StoredTable* found = find(name);
    return found != nullptr ? found->view() : Table();
}

StoredTable& Dataset::table(std::string_view name) {
    if (StoredTable* found = find(name)) {
        return *found;
    }
    // A name becomes a file's name in a folder of CSV tables.
    if (name.empty() || name.starts_with('.') ||
        name.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos) {
        throw InputError("\"" + std::string(name) + "\" cannot be the name of a table");
    }
    StoredTable& added = add(std::make_unique<StoredTable>(std::string(name)));
    if (name == "launches") {
        for (const schema::ColumnInfo& column : schema::columns::launches) {
            if (column.role != schema::Role::further && column.name != "cycles") { // which few profilers count
                added.column({std::string(column.name), column.type, std::string(column.unit)});
            }
        }
    }
    return added;
}

void Dataset::append(const Table& rows, const std::shared_ptr<void>& owner) { table(rows.name()).append(rows, owner); }

StoredTable& Dataset::existing(std::string_view name) const {
    StoredTable* found = find(name);
    if (found == nullptr) {
        std::vector<std::string> names;
        names.reserve(tables_.size());
        for (const auto& known : tables_) {
            names.push_back(known->name());
        }
        throw std::logic_error("there is no table \"" + std::string(name) + "\" to change" + suggestion(name, names));
    }
    return *found;
}

void Dataset::set_columns(const Table& columns) { existing(columns.name()).set_columns(columns); }

void Dataset::drop(std::string_view table) {
    if (const auto found = by_name_.find(table); found != by_name_.end()) {
        const StoredTable* dropped = found->second;
        by_name_.erase(found);
        std::erase_if(tables_, [&](const auto& candidate) { return candidate.get() == dropped; });
    }
}

void Dataset::drop_if(const std::function<bool(const std::string&)>& is_dropped) {
    std::erase_if(by_name_, [&](const auto& entry) { return is_dropped(entry.first); });
    std::erase_if(tables_, [&](const auto& candidate) { return !by_name_.contains(candidate->name()); });
}

void Dataset::adopt(Dataset& other, std::string_view prefix) {
    other.by_name_.clear();
    for (auto& table : std::exchange(other.tables_, {})) {
        table->rename(std::string(prefix) + table->name());
        add(std::move(table));
    }
}

void Dataset::keep_rows(std::string_view table, std::span<const std::uint8_t> keep) {
    StoredTable* filtered = &existing(table);
    count_keys();
    filtered->keep(keep);
    if (table != "launches") {
        return;
    }
    const LaunchRows kept(filtered->view());
    for (const auto& other : tables_) {
        if (const Column launch = other->view()["launch"]; launch && other.get() != filtered) {
            std::vector<std::uint8_t> mask(other->rows());
            for (std::size_t row = 0; row < mask.size(); ++row) {
                const auto number = launch.integer(row);
                mask[row] = !number || kept.find(number) ? 1 : 0;
            }
            other->keep(mask);
        }
    }
}

void Dataset::label(std::string_view input) {
    StoredTable* launches = find("launches");
    if (launches != nullptr && launches->rows() != 0 && !launches->view()["launch"].has(0)) {
        Rows numbers("launches", {{"launch", Type::int64}});
        numbers[0].resize(launches->rows());
        std::iota(numbers[0].cells<std::int64_t>().begin(), numbers[0].cells<std::int64_t>().end(), 0);
        launches->set_columns(numbers.view());
    }
    const bool launches_changed = launches != nullptr && !launches->labelled;
    std::vector<StoredTable*> changed;
    for (const auto& table : tables_) {
        if (std::exchange(table->labelled, true) && !launches_changed) {
            continue;
        }
        if (const auto* shared = schema::find(schema::tables, table->name()); shared != nullptr && shared->labelled) {
            table->column({"launch", Type::int64});
            table->column({"input", Type::text});
            table->column({"kernel", Type::text});
        }
        if (!input.empty() && table->field("input") != nullptr && lacks_text(table->view()["input"])) {
            fill_input(*table, input);
        }
        if (table.get() != launches && table->field("launch") != nullptr) {
            changed.push_back(table.get());
        }
    }
    const Table all = view("launches");
    std::optional<LaunchRows> rows;
    for (StoredTable* table : changed) {
        for (const char* name : {"input", "kernel"}) {
            if (table->field(name) != nullptr && all[name].is_text() && lacks_text(table->view()[name])) {
                fill_from_launches(*table, all[name], rows ? *rows : rows.emplace(all));
            }
        }
    }
}

void Dataset::count_keys() {
    constexpr std::int64_t greatest_key = std::int64_t{1} << 40U;
    for (const auto& table : tables_) {
        for (const std::string& key : table->keys()) {
            const Column column = table->view()[key];
            std::int64_t& end = key_ends_[key];
            for (std::size_t row = 0; row < column.size(); ++row) {
                const std::int64_t number = column.integer(row).value_or(-1);
                if (number > greatest_key) {
                    throw InputError(table->name() + ": " + key + " " + std::to_string(number) + " is too large");
                }
                end = std::max(end, number + 1);
            }
        }
    }
}

std::set<std::string> Dataset::input_names() const {
    const Column input = view("launches")["input"];
    std::set<std::string> names;
    for (std::size_t code = 0; code < input.dictionary_size(); ++code) {
        names.emplace(input.word(static_cast<std::int32_t>(code)));
    }
    return names;
}

void Dataset::rename_input(const std::string& from, const std::string& to) {
    for (const auto& table : tables_) {
        if (const Column old = table->view()["input"]; old.is_text()) {
            Rows renamed(table->name(), {{"input", Type::text}});
            for (std::size_t row = 0; row < old.size(); ++row) {
                old.text(row) == from ? renamed[0].push(to) : renamed[0].push(old, row);
            }
            table->set_columns(renamed.view());
        }
    }
    diagnostics.rename_input(from, to);
}

void Dataset::claim_input_names(Dataset& other) {
    if (taken_names_.empty()) {
        taken_names_ = input_names();
    }
    const std::set<std::string> incoming = other.input_names();
    for (const std::string& name : incoming) {
        std::string fresh = name;
        for (int use = 2; taken_names_.contains(fresh) || (fresh != name && incoming.contains(fresh)); ++use) {
            fresh = name + " (" + std::to_string(use) + ")";
        }
        if (fresh != name) {
            other.rename_input(name, fresh);
        }
        taken_names_.insert(std::move(fresh));
    }
}

void Dataset::merge(Dataset other) {
    for (const auto& incoming : other.tables_) {
        const StoredTable* own = find(incoming->name());
        if (const std::string clash = own != nullptr ? unit_clash(incoming->view(), *own) : ""; !clash.empty()) {
            throw InputError(join(other.input_names(), ", "), "cannot be merged with the inputs before it: " + clash);
        }
    }
    claim_input_names(other);
    for (auto& incoming : other.tables_) {
        for (const std::string& key : incoming->keys()) {
            if (key_ends_[key] != 0) {
                shift_key(*incoming, key, key_ends_[key]);
            }
        }
        if (StoredTable* own = find(incoming->name())) {
            own->append(incoming->view());
            incoming.reset();
        } else {
            add(std::move(incoming));
        }
    }
    for (const auto& [key, end] : other.key_ends_) {
        key_ends_[key] += end;
    }
    description.unite(other.description);
    diagnostics.add_all(other.diagnostics);
}

void Dataset::restore(const Node& saved) {
    restored = true;
    description = Description::from_json(saved);
    diagnostics.add_saved(view("diagnostics"));
    drop("diagnostics");
}

void Dataset::choose_main_table() {
    std::string& main = description.main_table;
    if (find(main) != nullptr || tables_.empty()) {
        return;
    }
    const schema::TableInfo* best = nullptr;
    for (const schema::TableInfo& shared : schema::tables) {
        if (shared.main != 0 && find(shared.name) != nullptr && (best == nullptr || shared.main < best->main)) {
            best = &shared;
        }
    }
    main = best != nullptr ? best->name : tables_.front()->name();
}

void Dataset::drop_summary() {
    for (const std::string& name : std::exchange(description.summary_tables, {})) {
        drop(name);
    }
    for (const std::string& name : std::exchange(description.summary_views, {})) {
        std::erase_if(description.views, [&](const auto& view) { return view.name == name; });
    }
    diagnostics.drop_those_of_no_input();
}

} // namespace stallscope::host
