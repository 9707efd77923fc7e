// Nsight Systems: its SQLite export, and its own reports by way of `nsys export`.
#include "formats.hpp"

#include <stallscope/internal/database.hpp>

namespace stallscope::trace {
namespace {

constexpr unsigned id_bits = 24; ///< a global id holds the thread's, then the process's, then the machine's

std::string exported(Context& context, const std::string& path) {
    const std::string nsys = find_program("nsys");
    if (nsys.empty()) {
        const std::string stem = std::filesystem::path(path).stem();
        throw InputError(path,
                         fmt::format("only Nsight Systems reads its reports, and nsys is not on PATH. Run `nsys export "
                                     "--type sqlite -o {}.sqlite {}`, and analyse that file",
                                     stem, base_name(path)));
    }
    constexpr double seconds = 3600;
    std::string output = scratch_file(context, std::string(base_name(path)) + ".sqlite", {});
    const ProcessResult result = run_process({nsys, "export", "--type", "sqlite", "--force-overwrite", "true", "-o",
                                              output, std::filesystem::absolute(path)},
                                             {}, seconds);
    if (!result.succeeded()) {
        throw InputError(path, "nsys export failed: " + std::string(trim(result.errors).substr(0, 400)));
    }
    return output;
}

/// "cudaLaunchKernel_v7000" and "cudaMemcpy_ptds_v7000" without their endings.
std::string_view plain_call(std::string_view name) {
    return name.starts_with("cu") ? name.substr(0, name.find('_')) : name;
}

std::string copy_detail(std::int64_t kind, bool pageable, std::int64_t migration_cause) {
    const std::string_view inward = kind == 1 || kind == 3 || kind == 11 ? to_device : on_device;
    std::string detail(kind == 2 || kind == 4 || kind == 12 ? to_host : inward);
    constexpr std::int64_t users_prefetch = 1;
    if (kind >= 11 && kind <= 13) {
        return detail.append(migration_cause == users_prefetch ? "" : fault_mark);
    }
    return detail.append(pageable ? pageable_mark : "");
}

/// A message's first line, up to the first word that could be an argument, a path, a variable or a key.
std::string plain_words(std::string_view message) {
    constexpr std::size_t longest_word = 16;
    constexpr std::size_t longest = 300;
    std::vector<std::string_view> kept;
    for (const std::string_view word : words(message.substr(0, std::min(message.find('\n'), longest)))) {
        const auto has_only = [&](std::string_view allowed) {
            return to_lower(word).find_first_not_of(allowed) == std::string::npos;
        };
        const bool is_prose = has_only("abcdefghijklmnopqrstuvwxyz.,:?!()'") || has_only("0123456789.,:()");
        const bool is_error_code = word.starts_with("CUPTI_ERROR_") && has_only("abcdefghijklmnopqrstuvwxyz_.,");
        if (!is_error_code && (!is_prose || word.size() > longest_word)) {
            kept.emplace_back("…");
            break;
        }
        kept.push_back(word);
    }
    return join(kept, " ");
}

class NsysExport {
public:
    NsysExport(Context& context, const std::string& path) : database_(context, path) {}

    Recording read(const std::string& path) {
        recording_.path = path;
        database_.each("StringIds", "id value", [&](const DatabaseRow& row) { strings_.emplace(row[0], row.text(1)); });
        database_.each("TARGET_INFO_SESSION_START_TIME", "utcEpochNs",
                       [&](const DatabaseRow& row) { recording_.base_time = row[0]; });
        read_work();
        read_host();
        read_devices();
        database_.each("MPI_RANKS", "globalTid rank", [&](const DatabaseRow& row) {
            if (row[1] >= 0 && row[1] < INT32_MAX) {
                recording_.processes[process_of(row[0])] = static_cast<std::int32_t>(row[1]);
            }
        });
        explain_missing_work();
        recording_.cut_off = database_.damaged();
        return std::move(recording_);
    }

private:
    std::string_view string(std::int64_t id) const {
        const auto found = strings_.find(id);
        return found == strings_.end() ? std::string_view() : found->second;
    }
    static std::int32_t low_id(std::uint64_t bits) { return static_cast<std::int32_t>(bits & ((1U << id_bits) - 1)); }
    static std::int32_t process_of(std::int64_t global) {
        return low_id(static_cast<std::uint64_t>(global) >> id_bits);
    }

    /// `finish` gets the event with the six columns that all work has; its own columns start at 6.
    template <class Finish>
    void each_work(std::string_view table, Kind kind, std::string_view columns, const Finish& finish) {
        database_.each(fmt::format("CUPTI_ACTIVITY_KIND_{}", table),
                       fmt::format("start end deviceId streamId correlationId globalPid {}", columns),
                       [&](const DatabaseRow& row) {
                           Event event{.correlation = row[4] == 0 ? unknown : row[4],
                                       .process = process_of(row[5]),
                                       .track = recording_.track("stream", row[3]),
                                       .kind = kind};
                           event.set_times(row[0], row[1]);
                           event.set_gpu(row[2]);
                           finish(event, row);
                           recording_.add(event);
                       });
    }

    void read_work() {
        each_work("KERNEL", Kind::kernel, "demangledName shortName gridX gridY gridZ blockX blockY blockZ",
                  [&](Event& event, const DatabaseRow& row) {
                      event.name = recording_.word(string(row[string(row[6]).empty() ? 7 : 6]));
                      event.detail = recording_.launch_shape({row[8], row[9], row[10]}, {row[11], row[12], row[13]});
                  });
        each_work("MEMCPY", Kind::copy, "bytes copyKind srcKind dstKind migrationCause",
                  [&](Event& event, const DatabaseRow& row) {
                      const std::string detail = copy_detail(row[7], row[8] == 0 || row[9] == 0, row[10]);
                      event.bytes = row[6];
                      event.detail = recording_.word(detail);
                      event.name = recording_.word("copy " + detail);
                  });
        each_work("MEMSET", Kind::fill, "bytes", [&](Event& event, const DatabaseRow& row) {
            event.bytes = row[6];
            event.name = recording_.word("memset");
        });
        each_work("GRAPH_TRACE", Kind::graph, "graphId",
                  [&](Event& event, const DatabaseRow& row) { event.name = recording_.track("graph", row[6]); });
    }

    Event host_event(const DatabaseRow& row) {
        Event event{.process = process_of(row[2]),
                    .track = recording_.track("thread", low_id(static_cast<std::uint64_t>(row[2])))};
        event.set_times(row[0], row[1]);
        return event;
    }

    void read_host() {
        database_.each("CUPTI_ACTIVITY_KIND_RUNTIME", "start end globalTid correlationId nameId",
                       [&](const DatabaseRow& row) {
                           Event event = host_event(row);
                           event.correlation = row[3];
                           event.name = recording_.word(plain_call(string(row[4])));
                           recording_.add(event);
                       });
        database_.each("NVTX_EVENTS", "start end globalTid text textId", [&](const DatabaseRow& row) {
            if (row[1] != unknown) { // marks, names and ranges that never closed have no end
                recording_.add_range(host_event(row), row.text(3).empty() ? string(row[4]) : row.text(3));
            }
        });
    }

    void read_devices() {
        // `id` counts all adapters, in another order than CUDA does.
        database_.each("TARGET_INFO_GPU", "id cuDevice name computeMajor computeMinor", [&](const DatabaseRow& row) {
            if (row[3] > 0 && row[4] >= 0) {
                recording_.devices[row[row[1] == unknown ? 0 : 1]] = {std::string(row.text(2)),
                                                                      fmt::format("sm_{}{}", row[3], row[4])};
            }
        });
    }

    void explain_missing_work() {
        std::set<std::string> reasons;
        database_.each("DIAGNOSTIC_EVENT", "text", [&](const DatabaseRow& row) {
            const std::string_view text = row.text(0);
            const bool is_about_tracing = contains_any(text, {"CUDA", "CUPTI"}) &&
                                          contains_any(text, {"No CUDA", "not ", "Not ", "fail", "newer"});
            if (is_about_tracing && reasons.size() < 3) {
                reasons.emplace(plain_words(text));
            }
        });
        recording_.why_no_work = reasons.empty() ? "record it with `nsys profile -t cuda,nvtx`"
                                                 : "nsys says \"" + join(reasons, "\", \"") + "\"";
    }

    Database database_;
    Recording recording_;
    std::unordered_map<std::int64_t, std::string> strings_;
};

} // namespace

Recording read_nsys(Context& context, const std::string& path) {
    std::string head;
    Input(context, path, Input::bytes).append_to(head, 64);
    return NsysExport(context, is_nsys_report(head) ? exported(context, path) : path).read(path);
}

} // namespace stallscope::trace
