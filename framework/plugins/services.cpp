#include "plugins/services.hpp"

#include "documents/node_tree.hpp"
#include "expression/expression.hpp"
#include "io/child_process.hpp"
#include "io/input_file.hpp"
#include "io/session.hpp"
#include "plugins/instance.hpp"

// The opaque types of the C boundary.
// NOLINTBEGIN(readability-identifier-naming)
struct ss_input : stallscope::host::InputFile {
    using InputFile::InputFile;
};
struct ss_expression : stallscope::host::CompiledExpression {
    using CompiledExpression::CompiledExpression;
};
struct ss_output {
    stallscope::host::OutputFile* file;
};
// NOLINTEND(readability-identifier-naming)

namespace stallscope::host {
namespace {

using detail::from_c;
using detail::guarded;
using detail::to_c;

thread_local Failure last_failure;

/// Keeps what plugins own alive until they release it.
class Loans {
public:
    template <class Handle> Handle* lend(Handle* handle, std::shared_ptr<void> owner) {
        Shelf& shelf = shelf_of(handle);
        const std::lock_guard lock(shelf.mutex);
        shelf.owners.emplace(handle, std::move(owner));
        return handle;
    }
    template <class Object> Object* lend(const std::shared_ptr<Object>& object) { return lend(object.get(), object); }

    void release(const void* handle) {
        Shelf& shelf = shelf_of(handle);
        std::unique_lock lock(shelf.mutex);
        const auto destroyed_unlocked = shelf.owners.extract(handle);
        lock.unlock();
    }

private:
    struct Shelf {
        std::mutex mutex;
        std::unordered_map<const void*, std::shared_ptr<void>> owners;
    };

    /// Each thread allocates from regions of its own, so threads seldom meet at a shelf.
    Shelf& shelf_of(const void* handle) {
        constexpr unsigned region_bits = 16;
        return shelves_[(reinterpret_cast<std::uintptr_t>(handle) >> region_bits) % shelves_.size()];
    }

    std::array<Shelf, 61> shelves_;
};

Loans& loans() {
    static auto& all = *new Loans; // a plugin's static objects may release theirs at exit
    return all;
}

/// The pointer that `make` returns, or null with the failure recorded.
template <class Make> auto or_null(const Make& make) {
    decltype(make()) made = nullptr;
    guarded([&] { made = make(); });
    return made;
}

Instance& instance(ss_context* context) { return *static_cast<Instance*>(context); }
Workspace& workspace(ss_context* context) { return instance(context).workspace(); }

template <class Work> ss_status with_dataset(ss_context* context, const Work& work) {
    return guarded([&] {
        const std::lock_guard lock(workspace(context).mutex);
        work(workspace(context).dataset);
    });
}

/// Each input's instances compile the same rules again, so all share what was compiled first.
class CompiledExpressions {
public:
    std::shared_ptr<ss_expression> get(std::string_view source) {
        constexpr std::size_t most_kept = 20000;
        const std::size_t nesting = limit("nesting");
        std::unique_lock lock(mutex_);
        if (std::exchange(nesting_, nesting) != nesting || by_source_.size() >= most_kept) {
            by_source_.clear();
        } else if (const auto found = by_source_.find(source); found != by_source_.end()) {
            return std::make_shared<ss_expression>(found->second);
        }
        lock.unlock();
        auto compiled = std::make_shared<ss_expression>(source, nesting);
        lock.lock();
        if (nesting_ == nesting) {
            by_source_.emplace(source, *compiled);
        }
        return compiled;
    }

private:
    std::mutex mutex_;
    std::size_t nesting_ = 0;
    TextMap<ss_expression> by_source_;
};

struct LentValue {
    LentValue(const CompiledExpression& expression, const ss_scope& scope) : result(expression.evaluate(scope)) {}

    Evaluation result;
    ss_value value{sizeof(ss_value), result.scalar ? 1 : 0, to_c(result.missing), result.column.view().handle()};
};

const ss_node* lend_json(std::string_view text, std::string_view file) {
    const std::shared_ptr<NodeTree> tree = read_json(text, file);
    return loans().lend(tree->root(), tree);
}

std::string config_list(Workspace& asking, std::string_view folder) {
    Run& run = *asking.run;
    const std::lock_guard lock(run.mutex);
    std::string& list = run.config_lists[std::string(folder)];
    if (list.empty() || asking.input.name.empty()) { // while pipelines are planned, the path may still grow
        list = Json(run.registry->configs(folder)).text();
    }
    return list;
}

void offer_basics(ss_host& host) {
    host.last_error = [](ss_text* place, ss_text* message) {
        *place = to_c(last_failure.place);
        *message = to_c(last_failure.message);
        return last_failure.status;
    };
    host.fail = [](ss_status status, ss_text place, ss_text message) {
        last_failure = {status, std::string(from_c(place)), std::string(from_c(message))};
        return status;
    };
    host.release = [](const void* owned) { loans().release(owned); };
    host.options = [](ss_context* context) { return to_c(instance(context).step().options); };
    host.settings = [](ss_context* context) { return to_c(instance(context).settings()); };
    host.limit = [](ss_text name) { return limit_named(from_c(name)).value; };
}

void offer_tables(ss_host& host) {
    host.table = [](ss_context* context, ss_text name) {
        Table found;
        with_dataset(context, [&](Dataset& dataset) { found = dataset.view(from_c(name)); });
        return found ? found.handle() : nullptr;
    };
    host.table_at = [](ss_context* context, std::uint64_t position) {
        const ss_table* found = nullptr;
        with_dataset(context, [&](Dataset& dataset) {
            found = position < dataset.tables().size() ? dataset.tables()[position]->view().handle() : nullptr;
        });
        return found;
    };
    host.append_rows = [](ss_context* context, const ss_table* rows) {
        return guarded([&] { instance(context).append(Table(rows)); });
    };
    host.give_rows = [](ss_context* context, const ss_table* rows, void (*done)(void*), void* owner) {
        return guarded([&] { instance(context).append(Table(rows), std::shared_ptr<void>(owner, done)); });
    };
    host.set_columns = [](ss_context* context, const ss_table* columns) {
        return guarded([&] { instance(context).set_columns(Table(columns)); });
    };
    host.keep_rows = [](ss_context* context, ss_text table, const std::uint8_t* keep, std::uint64_t rows) {
        return with_dataset(context, [&](Dataset& dataset) { dataset.keep_rows(from_c(table), {keep, rows}); });
    };
    host.emit = [](ss_context* context, std::uint64_t index, const ss_table* const* tables, std::uint32_t count) {
        return guarded([&] { instance(context).emit(index, {tables, count}); });
    };
    host.selected = [](ss_context* context, std::uint64_t launch, ss_text kernel) {
        bool kept = true;
        guarded([&] { kept = instance(context).selected(static_cast<std::int64_t>(launch), from_c(kernel)); });
        return kept ? 1 : 0;
    };
}

void offer_views(ss_host& host) {
    host.add_view = [](ss_context* context, ss_text view) {
        return guarded([&] { instance(context).add_view(from_c(view)); });
    };
    host.description = [](ss_context* context) {
        ss_text text{};
        guarded([&] { text = to_c(instance(context).description()); });
        return text;
    };
    host.restore = [](ss_context* context, ss_text description) {
        return with_dataset(context,
                            [&](Dataset& dataset) { dataset.restore(parse_json(from_c(description)).root()); });
    };
}

void offer_control(ss_host& host) {
    host.diagnose = [](ss_context* context, std::uint32_t severity, ss_text place, ss_text message) {
        const auto known = static_cast<Severity>(std::min<std::uint32_t>(severity, SS_ERROR));
        guarded([&] { instance(context).diagnose(known, from_c(place), from_c(message)); });
    };
    host.progress = [](ss_context* context, double share_done) {
        if (workspace(context).on_progress) {
            guarded([&] { workspace(context).on_progress(share_done); });
        }
    };
    host.trip_gate = [](ss_context* context, ss_text message) {
        Run& run = *workspace(context).run;
        const std::lock_guard lock(run.mutex);
        run.tripped_gates.emplace_back(from_c(message));
    };
    host.parallel_for = [](ss_context* context, std::uint64_t count, ss_status (*task)(void*, std::uint64_t),
                           void* user) {
        return guarded(
            [&] { instance(context).parallel_for(count, [&](auto index) { detail::check(task(user, index)); }); });
    };
}

void offer_files(ss_host& host) {
    host.open_input = [](ss_context* context, ss_text path, std::uint32_t flags) {
        return or_null([&] {
            const std::string name(from_c(path));
            Session& session = workspace(context).run->session;
            const Session::Scope scope(&session); // the thread may be the plugin's own
            session.note_read(name);
            InputOptions options{.text = (flags & SS_OPEN_TEXT) != 0, .on_progress = workspace(context).on_progress};
            if ((flags & SS_OPEN_ALLOW_CUT) != 0) {
                options.on_damage = [context, name](const std::string& reason) {
                    instance(context).diagnose(Severity::warning, name, reason + "; what comes before that was read");
                };
            }
            return loans().lend(std::make_shared<ss_input>(name, std::move(options)));
        });
    };
    host.read_input = [](ss_input* input, char* buffer, std::uint64_t capacity, std::uint64_t* size) {
        return guarded([&] { *size = input->read(buffer, capacity); });
    };
    host.read_rest = [](ss_input* input, ss_text* rest) { return guarded([&] { *rest = to_c(input->rest()); }); };
    host.open_output = [](ss_context* context, ss_text path) {
        return or_null([&] {
            OutputFile& file = workspace(context).run->outputs.open(
                std::string(from_c(path)), instance(context).step().plugin->kind == Kind::reader);
            return loans().lend(std::make_shared<ss_output>(ss_output{&file}));
        });
    };
    host.write_output = [](ss_output* output, ss_text bytes) {
        return guarded([&] { output->file->write(from_c(bytes)); });
    };
}

void offer_documents(ss_host& host) {
    host.parse_json = [](ss_text text, ss_text file) {
        return or_null([&] { return lend_json(from_c(text), from_c(file)); });
    };
    host.load_yaml = [](ss_text path) { return or_null([&] { return cached_yaml(std::string(from_c(path))); }); };
    host.list_configs = [](ss_context* context, ss_text folder) {
        return or_null([&] { return lend_json(config_list(workspace(context), from_c(folder)), {}); });
    };
}

void offer_expressions(ss_host& host) {
    host.compile = [](ss_text source) -> const ss_expression* {
        static auto& compiled = *new CompiledExpressions; // freeing them at exit would only cost time
        return or_null([&] { return loans().lend(compiled.get(from_c(source))); });
    };
    host.expression_name = [](const ss_expression* expression, std::uint64_t position) {
        return position < expression->names().size() ? to_c(expression->names()[position]) : ss_text{};
    };
    host.evaluate = [](const ss_expression* expression, const ss_scope* scope) -> const ss_value* {
        return or_null([&] {
            check_cancelled();
            auto owner = std::make_shared<LentValue>(*expression, *scope);
            const ss_value* const value = &owner->value;
            return loans().lend(value, std::move(owner));
        });
    };
}

void offer_processes(ss_host& host) {
    host.find_program = [](ss_text name) {
        thread_local std::string path;
        path.clear();
        guarded([&] { path = locate_program(std::string(from_c(name))); });
        return to_c(path);
    };
    host.run_process = [](const ss_text* arguments, std::uint32_t count, ss_text input,
                          double seconds) -> const ss_process* {
        return or_null([&] {
            std::vector<std::string> words(count);
            std::transform(arguments, arguments + count, words.begin(), from_c);
            const auto owner = std::make_shared<std::pair<ProcessResult, ss_process>>(
                run_child(words, from_c(input), seconds), ss_process{});
            auto& [result, process] = *owner;
            process = {sizeof(ss_process), result.exit_status, result.timed_out ? 1 : 0, to_c(result.output),
                       to_c(result.errors)};
            return loans().lend(&process, owner);
        });
    };
    host.scratch_file = [](ss_context* context, ss_text name, ss_text bytes, ss_text* path) {
        return guarded([&] { *path = to_c(instance(context).scratch_file(from_c(name), from_c(bytes))); });
    };
}

} // namespace

const ss_host& services() {
    static const ss_host host = [] {
        ss_host made{};
        made.struct_size = sizeof made;
        made.abi_version = SS_ABI_VERSION;
        for (const auto offer : {offer_basics, offer_tables, offer_views, offer_control, offer_files, offer_documents,
                                 offer_expressions, offer_processes}) {
            offer(made);
        }
        detail::host = &host;
        return made;
    }();
    return host;
}

const Failure& last_error() { return last_failure; }
void forget_last_error() { last_failure = {}; }

} // namespace stallscope::host
