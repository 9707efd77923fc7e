// Derive from Reader, Analyzer or Reporter, give the class a `static Spec spec()`, and export it with
// STALLSCOPE_PLUGINS. A constructor that takes a `Context&` can reject bad options before any input is opened.
#pragma once

#include <stallscope/context.hpp>
#include <stallscope/spec.hpp>

namespace stallscope {

enum class Match : std::uint8_t {
    unknown = SS_UNKNOWN,
    plausible = SS_PLAUSIBLE,
    likely = SS_LIKELY,
    certain = SS_CERTAIN,
    unread = SS_UNREAD ///< see unread.hpp
};

/// What a reader is shown of an input. Judge by content: users rename files and pipe them in.
struct Probe {
    std::string_view path;
    bool is_folder = false;
    std::string_view bytes; ///< the start of the file, unpacked
    std::string_view text;  ///< the same as UTF-8 with "\n" line ends
};

class Plugin {
public:
    Plugin() = default;
    Plugin(const Plugin&) = delete;
    Plugin(Plugin&&) = delete;
    Plugin& operator=(const Plugin&) = delete;
    Plugin& operator=(Plugin&&) = delete;
    virtual ~Plugin() = default;
};

/// Turns one file or folder into tables.
class Reader : public Plugin {
public:
    /// Hide this with your own for `stallscope analyze` to find the reader.
    static Match recognise(const Probe& /*probe*/) { return Match::unknown; }
    virtual void read(Context& context, const std::string& path) = 0;
};

/// Makes tables and views from tables.
class Analyzer : public Plugin {
public:
    /// Gets each batch of the tables in `Spec::streams`, before `analyze`: from several threads at once, in any order.
    virtual void consume(Context& /*context*/, const Batch& /*batch*/) {}
    virtual void analyze(Context& context) = 0;
};

/// Draws views or writes tables. `path` is for an `Output`; "-" is standard output.
class Reporter : public Plugin {
public:
    virtual void report(Context& context, const std::string& path) = 0;
};

namespace detail {

/// Presents a plugin class as the C functions of an `ss_plugin`.
template <class Class> class Export {
public:
    static const ss_plugin* plugin() {
        static const std::string spec = Class::spec().json().text();
        static const ss_plugin exported{sizeof(ss_plugin), kind(), to_c(spec), recognise, create,
                                        consume,           run,    destroy};
        return &exported;
    }

private:
    static constexpr bool is_reader = std::is_base_of_v<Reader, Class>;
    static constexpr bool is_analyzer = std::is_base_of_v<Analyzer, Class>;

    struct Instance {
        explicit Instance(ss_context* handle) : context(handle), object(construct(context)) {}
        Context context;
        Class object;
    };

    static constexpr std::uint32_t kind() {
        if (is_reader) {
            return SS_READER;
        }
        return is_analyzer ? SS_ANALYZER : SS_REPORTER;
    }

    static Class construct(Context& context) {
        if constexpr (std::is_constructible_v<Class, Context&>) {
            return Class(context);
        } else {
            return Class();
        }
    }

    static std::int32_t recognise([[maybe_unused]] const ss_probe* probe) {
        Match match = Match::unknown;
        if constexpr (is_reader) {
            const ss_status status = guarded([&] {
                match = Class::recognise(
                    Probe{from_c(probe->path), probe->is_folder != 0, from_c(probe->bytes), from_c(probe->text)});
            });
            if (status != SS_OK) {
                return SS_FAILED;
            }
        }
        return static_cast<std::int32_t>(match);
    }

    static ss_status create(ss_context* handle, void** instance) {
        return guarded([&] { *instance = std::make_unique<Instance>(handle).release(); });
    }

    static ss_status consume(void* instance, ss_context* /*handle*/, std::uint64_t index, const ss_table* const* tables,
                             std::uint32_t count) {
        [[maybe_unused]] auto& self = *static_cast<Instance*>(instance);
        [[maybe_unused]] const Batch batch{index, {tables, count}};
        return guarded([&] {
            if constexpr (is_analyzer) {
                static_cast<Analyzer&>(self.object).consume(self.context, batch);
            }
        });
    }

    static ss_status run(void* instance, ss_context* /*handle*/, [[maybe_unused]] ss_text path) {
        auto& self = *static_cast<Instance*>(instance);
        return guarded([&] {
            if constexpr (is_reader) {
                static_cast<Reader&>(self.object).read(self.context, std::string(from_c(path)));
            } else if constexpr (is_analyzer) {
                static_cast<Analyzer&>(self.object).analyze(self.context);
            } else {
                static_cast<Reporter&>(self.object).report(self.context, std::string(from_c(path)));
            }
        });
    }

    static void destroy(void* instance) { delete static_cast<Instance*>(instance); }
};

template <class... Classes> const ss_library* export_library(const ss_host* services) noexcept {
    host = services;
    const ss_library* result = nullptr;
    guarded([&] {
        static const std::array<const ss_plugin*, sizeof...(Classes)> plugins{Export<Classes>::plugin()...};
        static const ss_library library{sizeof(ss_library), SS_ABI_VERSION, sizeof...(Classes), plugins.data()};
        result = &library;
    });
    return result;
}

} // namespace detail
} // namespace stallscope

/// Exports plugin classes from the library. Use it once, outside any namespace.
#define STALLSCOPE_PLUGINS(...)                                                                                        \
    extern "C" const ss_library* stallscope_library(const ss_host* host) {                                             \
        return ::stallscope::detail::export_library<__VA_ARGS__>(host);                                                \
    }
