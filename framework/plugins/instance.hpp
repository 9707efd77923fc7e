#pragma once

#include "data/batch_filter.hpp"
#include "io/scratch_folder.hpp"
#include "plugins/workspace.hpp"

#include <deque>

/// The host's side of a plugin's `ss_context*`.
struct ss_context {}; // NOLINT(readability-identifier-naming): declared by the C boundary

namespace stallscope::host {

/// A plugin with its options, as a pipeline configures it.
struct Step {
    const PluginInfo* plugin = nullptr;
    std::string options = "{}";
    std::string place; ///< in the pipeline file
};

/// A plugin created in a workspace. It turns the plugin's failures into exceptions.
class Instance : public ss_context {
public:
    Instance(const Step& step, Workspace& workspace);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    Instance(Instance&&) = delete;
    Instance& operator=(Instance&&) = delete;
    ~Instance();

    /// An analyzer first gets, as one batch, each table that it streams but that was made whole.
    void run(std::string_view path = {});

    const Step& step() const { return step_; }
    Workspace& workspace() const { return *workspace_; }
    const std::string& settings() const { return settings_; }

    // What the plugin asks of the host.
    /// With an `owner`, which keeps the cells alive, the dataset may keep them in place of a copy.
    void append(const Table& rows, const std::shared_ptr<void>& owner = {});
    void set_columns(const Table& columns);
    void add_view(std::string_view json);
    bool selected(std::int64_t launch, std::string_view kernel);
    void emit(std::uint64_t index, std::span<const ss_table* const> tables);
    void diagnose(Severity severity, std::string_view place, std::string_view message);
    void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);
    std::string_view description();
    std::string_view scratch_file(std::string_view name, std::string_view bytes);

private:
    void consume(std::uint64_t index, std::span<const ss_table* const> tables);
    void consume_whole_tables();
    void deliver(std::uint64_t index, std::span<const ss_table* const> tables);
    void check_views();
    /// Saved results are taken as they are, whichever release and plugins made them.
    bool is_checked() const;
    void record(Diagnostic diagnostic);
    template <class Call> void call(const Call& function, std::string_view default_place);

    Step step_;
    Workspace* workspace_;
    std::string settings_;
    std::string description_;
    std::vector<std::string> declared_tables_;
    std::vector<Document> views_;       ///< that it has attached
    std::optional<BatchFilter> filter_; ///< of a reader, under --kernel or --launch
    ScratchFolder scratch_;
    std::deque<std::string> scratch_paths_;
    void* object_ = nullptr;
};

} // namespace stallscope::host
