#include "plugins/instance.hpp"

#include "data/table_checks.hpp"
#include "data/view_checks.hpp"
#include "plugins/services.hpp"

#include <fmt/core.h>

namespace stallscope::host {
namespace {

/// While a thread runs a parallel task, its diagnostics wait here, so that their order does not depend on timing.
thread_local std::vector<Diagnostic>* deferred = nullptr;

class Deferral {
public:
    explicit Deferral(std::vector<Diagnostic>& list) : outer_(std::exchange(deferred, &list)) {}
    Deferral(const Deferral&) = delete;
    Deferral& operator=(const Deferral&) = delete;
    Deferral(Deferral&&) = delete;
    Deferral& operator=(Deferral&&) = delete;
    ~Deferral() { deferred = outer_; }

private:
    std::vector<Diagnostic>* outer_;
};

std::string settings_of(const Workspace& workspace) {
    Json settings = workspace.run->settings;
    if (const InputName& input = workspace.input; !input.name.empty()) {
        settings.set("input", input.name)
            .set("input_path", input.path)
            .set("input_index", input.index)
            .set("input_count", input.count);
    }
    return settings.set("jobs", workspace.run->pool.jobs()).text();
}

} // namespace

template <class Call> void Instance::call(const Call& function, std::string_view default_place) {
    check_cancelled();
    forget_last_error();
    const ss_status status = function();
    if (status == SS_OK) {
        return;
    }
    const Failure& failure = last_error();
    const InputName& input = workspace_->input;
    std::string place = failure.place.empty() ? std::string(default_place) : input.named(failure.place);
    const std::string message = failure.message.empty() ? "it gave no reason" : input.named(failure.message);
    if (status == SS_BAD_INPUT) {
        throw InputError(std::move(place), message);
    }
    constexpr std::string_view blame = "fault in plugin";
    const bool blamed = message.starts_with(blame); // it came from a consumer of this plugin's batch
    throw Error(SS_FAULT, std::move(place),
                blamed ? message : fmt::format("{} \"{}\": {}", blame, step_.plugin->name, message));
}

Instance::Instance(const Step& step, Workspace& workspace)
    : step_(step), workspace_(&workspace), settings_(settings_of(workspace)),
      declared_tables_(step.plugin->spec["makes"].strings()) {
    if (step_.plugin->kind == Kind::reader && !workspace.run->selection.keeps_all()) {
        filter_.emplace(workspace.run->selection,
                        [this](std::uint64_t index, BatchFilter::Tables tables) { deliver(index, tables); });
    }
    if (const auto create = step_.plugin->functions->create) {
        call([&] { return create(this, &object_); }, step_.place);
    }
}

Instance::~Instance() {
    if (const auto destroy = step_.plugin->functions->destroy) {
        destroy(object_);
    }
}

void Instance::run(std::string_view path) {
    consume_whole_tables();
    const bool writes_file = step_.plugin->kind == Kind::reporter && path != "-";
    call([&] { return step_.plugin->functions->run(object_, this, detail::to_c(path)); },
         writes_file ? path : workspace_->input.name);
    if (filter_) {
        filter_->learn(workspace_->dataset.view("launches"), 0);
        filter_->release(true);
    }
    call([&] { return detail::guarded([&] { check_views(); }); }, workspace_->input.name);
}

bool Instance::is_checked() const { return step_.plugin->name != "saved"; }

void Instance::append(const Table& rows, const std::shared_ptr<void>& owner) {
    std::unique_lock lock(workspace_->mutex);
    Dataset& dataset = workspace_->dataset;
    const StoredTable* stored = dataset.find(rows.name());
    const std::size_t rows_before = stored != nullptr ? stored->rows() : 0;
    if (is_checked()) {
        check_rows(rows, stored, declared_tables_);
    }
    dataset.append(rows, owner);
    if (filter_ && rows.name() == "launches") {
        filter_->learn(dataset.view("launches"), rows_before);
        lock.unlock();
        filter_->release(false);
    } else if (const std::string doubt = rows.name() == "findings" && is_checked() ? doubtful_cause(rows) : "";
               !doubt.empty()) {
        lock.unlock();
        diagnose(Severity::warning, {}, doubt);
    }
}

void Instance::set_columns(const Table& columns) {
    const std::lock_guard lock(workspace_->mutex);
    if (const StoredTable* stored = workspace_->dataset.find(columns.name())) {
        check_new_columns(columns, *stored);
    }
    workspace_->dataset.set_columns(columns);
}

void Instance::add_view(std::string_view json) {
    Document view = parse_json(json);
    check_view_keys(view.root());
    const std::lock_guard lock(workspace_->mutex);
    workspace_->dataset.description.add_view(view.root(), step_.plugin->name);
    views_.push_back(std::move(view));
}

void Instance::check_views() {
    for (const Document& view : std::exchange(views_, {})) {
        check_view_names(view.root(), workspace_->dataset, declared_tables_);
    }
}

bool Instance::selected(std::int64_t launch, std::string_view kernel) {
    const bool kept = workspace_->run->selection.keeps(launch, kernel);
    if (filter_) {
        filter_->learn(launch, kept);
    }
    return kept;
}

void Instance::consume(std::uint64_t index, std::span<const ss_table* const> tables) {
    const auto count = static_cast<std::uint32_t>(tables.size());
    call([&] { return step_.plugin->functions->consume(object_, this, index, tables.data(), count); },
         workspace_->input.name);
}

void Instance::consume_whole_tables() {
    for (const std::string& name : step_.plugin->spec["streams"].strings()) {
        if (const Table whole = workspace_->dataset.view(name); whole && !workspace_->streamed.contains(name)) {
            std::vector<const ss_table*> batch{whole.handle()};
            for (const auto& other : workspace_->dataset.tables()) {
                if (other->name() != name) {
                    batch.push_back(other->view().handle());
                }
            }
            consume(0, batch);
        }
    }
}

void Instance::emit(std::uint64_t index, std::span<const ss_table* const> tables) {
    if (tables.empty()) {
        throw std::logic_error("a batch needs a table");
    }
    for (const ss_table* handle : tables) {
        const std::lock_guard lock(workspace_->mutex);
        if (workspace_->streamed.emplace(Table(handle).name()).second) {
            check_rows(Table(handle), nullptr, declared_tables_);
        }
    }
    filter_ ? filter_->take(index, tables) : deliver(index, tables);
}

void Instance::deliver(std::uint64_t index, std::span<const ss_table* const> tables) {
    const std::vector<std::string>& keep = workspace_->tables_to_keep;
    for (const ss_table* handle : tables) {
        const Table table(handle);
        const std::string name(table.name());
        if (std::find(keep.begin(), keep.end(), name) != keep.end()) {
            const std::lock_guard lock(workspace_->mutex);
            workspace_->kept_batches.try_emplace({name, index}, name).first->second.append(table);
        }
    }
    const std::vector<Instance*>& all = workspace_->instances;
    for (auto later = std::find(all.begin(), all.end(), this); later != all.end(); ++later) {
        if (*later != this && (*later)->step_.plugin->streams(Table(tables.front()).name())) {
            (*later)->consume(index, tables);
        }
    }
}

void Instance::diagnose(Severity severity, std::string_view place, std::string_view message) {
    const InputName& input = workspace_->input;
    record({severity, input.name, input.named(place), input.named(message)});
}

void Instance::record(Diagnostic diagnostic) {
    if (deferred != nullptr) {
        deferred->push_back(std::move(diagnostic));
        return;
    }
    if (diagnostic.severity == Severity::error) {
        workspace_->run->record(SS_BAD_INPUT);
    }
    const std::lock_guard lock(workspace_->mutex);
    workspace_->dataset.diagnostics.add(std::move(diagnostic));
}

void Instance::parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::mutex mutex;
    std::map<std::size_t, std::vector<Diagnostic>> by_index;
    workspace_->run->pool.for_each(count, [&](std::size_t index) {
        std::vector<Diagnostic> own;
        const Deferral deferral(own);
        task(index);
        if (!own.empty()) {
            const std::lock_guard lock(mutex);
            by_index.emplace(index, std::move(own));
        }
    });
    for (auto& [index, diagnostics] : by_index) {
        for (Diagnostic& diagnostic : diagnostics) {
            record(std::move(diagnostic));
        }
    }
}

std::string_view Instance::description() {
    const std::lock_guard lock(workspace_->mutex);
    return description_ = workspace_->dataset.description.json();
}

std::string_view Instance::scratch_file(std::string_view name, std::string_view bytes) {
    std::string path = scratch_.write(name, bytes);
    const std::lock_guard lock(workspace_->mutex);
    return scratch_paths_.emplace_back(std::move(path));
}

} // namespace stallscope::host
