#pragma once

#include <stallscope/node.hpp>
#include <stallscope/rows.hpp>
#include <stallscope/view.hpp>

#include <cstddef>

namespace stallscope {

/// A plugin's handle on the run: its options, the dataset, diagnostics and threads. Any thread may use it.
class Context {
public:
    explicit Context(ss_context* handle)
        : handle_(handle), options_(parse_json(detail::from_c(detail::host->options(handle)))),
          settings_(parse_json(detail::from_c(detail::host->settings(handle)))) {}

    /// Checked against the plugin's `Spec`, with its default filled in. Null if there is neither.
    Node option(std::string_view name) const { return options_[name]; }
    /// A fact about the run, such as "input", "jobs" or "view"; see docs/plugins.md.
    Node setting(std::string_view name) const { return settings_[name]; }

    /// The files in a folder of the configuration path, such as "devices", sorted by name.
    std::vector<std::string> configs(std::string_view folder) const {
        return Document(detail::check(detail::host->list_configs(handle_, detail::to_c(folder)))).root().strings();
    }
    /// One YAML file of the configuration path, such as `config("devices", "h100.yaml")`.
    Node config(std::string_view folder, std::string_view name) const {
        for (const std::string& path : configs(folder)) {
            if (base_name(path) == name) {
                return load_yaml(path);
            }
        }
        throw InputError("no configuration file " + std::string(folder) + "/" + std::string(name));
    }

    Table table(std::string_view name) const { return Table(detail::host->table(handle_, detail::to_c(name))); }
    std::vector<Table> tables() const {
        std::vector<Table> all;
        while (const ss_table* next = detail::host->table_at(handle_, all.size())) {
            all.emplace_back(next);
        }
        return all;
    }

    /// Copies rows to the end of their table. Tables and columns borrowed from that table become invalid.
    void append(Rows& rows) { append(rows.view()); }
    void append(const Table& rows) { detail::check(detail::host->append_rows(handle_, rows.handle())); }
    /// Hands the rows over, so that a large table is not copied.
    void append(Rows&& rows) {
        if (detail::host->struct_size <= offsetof(ss_host, give_rows)) {
            append(rows);
            return;
        }
        auto* given = new Rows(std::move(rows));
        const auto done = [](void* owner) { delete static_cast<Rows*>(owner); };
        detail::check(detail::host->give_rows(handle_, given->view().handle(), done, given));
    }
    /// Adds or replaces columns of an existing table.
    void set_columns(Rows& columns) { detail::check(detail::host->set_columns(handle_, columns.view().handle())); }
    void keep_rows(std::string_view table, std::span<const std::uint8_t> keep) {
        detail::check(detail::host->keep_rows(handle_, detail::to_c(table), keep.data(), keep.size()));
    }
    /// Lends a batch to the later analyzers that stream the first of its tables. They run now, on this thread.
    void emit(std::uint64_t index, std::initializer_list<Table> batch) {
        std::vector<const ss_table*> handles;
        for (const Table& table : batch) {
            handles.push_back(table.handle());
        }
        detail::check(detail::host->emit(handle_, index, handles.data(), static_cast<std::uint32_t>(handles.size())));
    }
    /// Whether --launch and --kernel keep a launch. A reader may skip the details of one that they do not.
    bool selected(std::size_t launch, std::string_view kernel) const {
        return detail::host->selected(handle_, launch, detail::to_c(kernel)) != 0;
    }

    void show(const View& view) { detail::check(detail::host->add_view(handle_, detail::to_c(view.json().text()))); }
    /// `views`, `main_table` and what else is saved with the tables.
    Document description() const { return parse_json(detail::from_c(detail::host->description(handle_))); }

    void note(std::string_view place, std::string_view message) { diagnose(SS_NOTE, place, message); }
    void warn(std::string_view place, std::string_view message) { diagnose(SS_WARNING, place, message); }
    /// The run goes on, and ends with status 2. To give up on the input, throw an `InputError`.
    void error(std::string_view place, std::string_view message) { diagnose(SS_ERROR, place, message); }
    /// Reading an `Input` reports progress by itself.
    void progress(double share_done) { detail::host->progress(handle_, share_done); }
    void trip_gate(std::string_view message) { detail::host->trip_gate(handle_, detail::to_c(message)); }

    /// Calls `task(0)` to `task(count - 1)` on the host's threads, and rethrows the first failure by index.
    template <class Task> void parallel_for(std::size_t count, Task task) {
        const auto call = [](void* user, std::uint64_t index) {
            return detail::guarded([&] { (*static_cast<Task*>(user))(static_cast<std::size_t>(index)); });
        };
        detail::check(detail::host->parallel_for(handle_, count, call, &task));
    }

    ss_context* handle() const { return handle_; }

private:
    void diagnose(std::uint32_t severity, std::string_view place, std::string_view message) {
        detail::host->diagnose(handle_, severity, detail::to_c(place), detail::to_c(message));
    }

    ss_context* handle_;
    Document options_;
    Document settings_;
};

/// A limit on input that users can raise with `--limit`, such as "line-bytes" or "nesting".
inline std::size_t limit(std::string_view name) { return detail::host->limit(detail::to_c(name)); }

/// The end of a message that refuses input past a limit.
inline std::string past_limit(std::string_view name) {
    return "past the limit of " + std::to_string(limit(name)) + "; raise it with --limit " + std::string(name) + "=N";
}

} // namespace stallscope
