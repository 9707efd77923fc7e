// The readers of application traces. Each fills `spans` and `launches`; see docs/traces.md.
#include "formats.hpp"

#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>

#include <filesystem>

namespace stallscope::trace {
namespace {

Spec reader_spec(std::string name, std::string help) {
    return {.name = std::move(name),
            .help = std::move(help),
            .makes = {"spans", "launches", "totals"},
            .pipeline = "trace"};
}

void read_ranks(Context& context, const std::string& path, decltype(kineto_rank_files)* list,
                decltype(read_kineto)* read) {
    const std::vector<std::string> files = std::filesystem::is_directory(path) ? list(path, false) : std::vector{path};
    if (files.empty()) {
        throw InputError(path, "found no trace in this folder");
    }
    const auto [timelines, summaries] = other_traces(path, files);
    for (const std::vector<std::string>* unread : {&timelines, &summaries}) {
        if (!unread->empty()) {
            context.note(path, "no rank of this run, and not read unless named as an input: " +
                                   shortened(join(*unread, ", "), 400));
        }
    }
    std::vector<Recording> recordings(files.size());
    context.parallel_for(files.size(), [&](std::size_t at) { recordings[at] = read(context, files[at]); });
    write_tables(context, std::move(recordings));
}

class KinetoReader : public Reader {
public:
    static Spec spec() { return reader_spec("kineto", "Traces of the PyTorch profiler: a file, or a folder of ranks"); }
    static Match recognise(const Probe& probe) {
        const bool fits =
            probe.is_folder ? !kineto_rank_files(std::string(probe.path), true).empty() : is_kineto(probe.text);
        return fits ? Match::likely : Match::unknown;
    }
    void read(Context& context, const std::string& path) override {
        read_ranks(context, path, kineto_rank_files, read_kineto);
    }
};

class NsysReader : public Reader {
public:
    static Spec spec() {
        return reader_spec("nsys", "SQLite exports and reports of Nsight Systems: a file, or a folder of ranks");
    }
    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return nsys_rank_files(std::string(probe.path), true).empty() ? Match::unknown : Match::likely;
        }
        const bool fits = is_nsys_export(std::string(probe.path), probe.bytes) || is_nsys_report(probe.bytes);
        return fits ? Match::certain : Match::unknown;
    }
    void read(Context& context, const std::string& path) override {
        read_ranks(context, path, nsys_rank_files, read_nsys);
    }
};

class SummaryReader : public Reader {
public:
    static Spec spec() { return reader_spec("trace-stats", "Reports of `nsys stats`, and rocprofv3's statistics"); }
    static Match recognise(const Probe& probe) { return holds_summaries(probe.text) ? Match::likely : Match::unknown; }
    void read(Context& context, const std::string& path) override { read_summaries(context, path); }
};

/// AMD's readers know files with dispatches better, and `rocprofv3-spans` then adds their timeline.
class Rocprofv3TraceReader : public Reader {
public:
    static Spec spec() {
        return reader_spec("rocprofv3-trace", "Calls, copies, markers and kernels of rocprofv3: CSV, rocpd or JSON");
    }
    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return rocprofv3_trace_files(std::string(probe.path)).empty() ? Match::unknown : Match::plausible;
        }
        if ((probe.bytes.starts_with("SQLite format 3") && contains(probe.bytes, "rocpd_")) ||
            contains(probe.text.substr(0, 200), "\"rocprofiler-sdk-tool\"")) {
            return Match::likely;
        }
        const bool fits =
            contains(to_lower(probe.text), "start_timestamp") && has_csv_header(probe.text, is_rocprofv3_trace_header);
        return fits ? Match::likely : Match::unknown;
    }
    void read(Context& context, const std::string& path) override {
        std::vector<Recording> recordings = read_rocprofv3(context, path);
        if (recordings.empty()) {
            throw InputError(path, "found no trace in this folder");
        }
        write_tables(context, std::move(recordings));
    }
};

} // namespace
} // namespace stallscope::trace

STALLSCOPE_PLUGINS(stallscope::trace::KinetoReader, stallscope::trace::NsysReader, stallscope::trace::SummaryReader,
                   stallscope::trace::Rocprofv3TraceReader)
