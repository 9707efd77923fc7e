// The readers of AMD's profilers. Each fills `launches`, `counters` and `system`; see docs/amd.md.
#include "counter_csv.hpp"
#include "do_without.hpp"
#include "rocprofv3.hpp"
#include "workload.hpp"

#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope::amd {
namespace {

Spec reader_spec(std::string name, std::string help) {
    return {.name = std::move(name),
            .help = std::move(help),
            .options = {{"specs_correction", "text[]", "Figures of the machine to override, as name:value,..."},
                        {"nodes", "text[]", "The node folders to read; all by default"}},
            .makes = {"launches", "counters", "system", "pass_counters", "pc_samples"},
            .pipeline = "amd"};
}

/// Fills a capture, and rejects a bad --specs-correction before any input is opened.
class CaptureReader : public Reader {
public:
    explicit CaptureReader(Context& context) { Machine::corrections(context); }

    void read(Context& context, const std::string& path) final {
        Capture capture(context);
        fill(capture, path);
        if (capture.dispatches().empty() && capture.machine().text("gpu_arch").empty()) {
            throw InputError(path, "found no dispatch and no sample in it");
        }
        if (capture.dispatches().empty()) {
            context.warn(path, "it describes the machine, but holds no dispatch");
        }
        capture.finish();
    }

protected:
    virtual void fill(Capture& capture, const std::string& path) = 0;

    static void add_one(Capture& capture, Recording recording, const std::string& path) {
        std::vector<Recording> recordings;
        recordings.push_back(std::move(recording));
        add_recordings(capture, std::move(recordings), path);
    }
};

class WorkloadReader : public CaptureReader {
public:
    using CaptureReader::CaptureReader;

    static Spec spec() { return reader_spec("amd-counters", "Workload folders of rocprof-compute and Omniperf"); }

    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return find_workloads(std::string(probe.path)).empty() ? Match::unknown : Match::certain;
        }
        const auto is_header = [](const CsvRow& row) {
            return is_sysinfo_header(row) || (is_dispatch_header(row) && !is_rocprofv3_header(row));
        };
        return has_csv_header(probe.text, is_header) ? Match::likely : Match::unknown;
    }

private:
    void fill(Capture& capture, const std::string& path) override {
        is_folder(path) ? read_nodes(capture, path) : read_one_file(capture, path);
    }

    static void read_nodes(Capture& capture, const std::string& path) {
        const std::vector<std::string> folders = find_workloads(path);
        if (folders.empty()) {
            throw InputError(path, "not a workload folder: found no sysinfo.csv or pmc_perf.csv");
        }
        std::vector<std::string> known;
        known.reserve(folders.size());
        for (const std::string& folder : folders) {
            known.emplace_back(base_name(folder));
        }
        const std::vector<std::string> asked = capture.context().option("nodes").strings();
        for (const std::string& node : asked.empty() ? known : asked) {
            const auto found = std::find(known.begin(), known.end(), node);
            if (found == known.end()) {
                throw InputError(path, "--nodes: no node folder named \"" + node + "\"" + suggestion(node, known));
            }
            const std::string& folder = folders[static_cast<std::size_t>(found - known.begin())];
            if (folder != path) {
                capture.begin_node(node);
            }
            read_workload(capture, folder);
        }
    }

    static void read_one_file(Capture& capture, const std::string& path) {
        const std::string folder = folder_of(path);
        if (path != "-" && !Listing(folder).find("sysinfo.csv").empty()) {
            read_workload(capture, folder, plain_name(path) == "sysinfo.csv" ? "" : path);
            return;
        }
        CsvReader csv = open_dispatches(capture.context(), path);
        Pass pass = read_dispatches(capture.context(), csv, capture.names());
        capture.add(pass);
    }
};

class Rocprofv3Reader : public CaptureReader {
public:
    using CaptureReader::CaptureReader;

    static Spec spec() {
        return reader_spec("rocprofv3",
                           "Counters, kernel traces and PC samples of rocprofv3: a CSV file, or its output folder");
    }

    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            return find_recordings(std::string(probe.path)).empty() ? Match::unknown : Match::plausible;
        }
        const auto is_header = [](const CsvRow& row) {
            return is_sample_header(row) || is_agent_header(row) ||
                   (is_dispatch_header(row) && is_rocprofv3_header(row));
        };
        return has_csv_header(probe.text, is_header) ? Match::certain : Match::unknown;
    }

private:
    void fill(Capture& capture, const std::string& path) override {
        if (!is_folder(path)) {
            add_one(capture, read_rocprofv3_csv(capture.context(), path, capture.names()), path);
            return;
        }
        std::vector<Recording> recordings;
        const std::vector<RecordingFiles> found = find_recordings(path);
        for (const RecordingFiles& files : found) {
            const auto read = [&] { recordings.push_back(read_recording(capture.context(), files, capture.names())); };
            const bool is_last_hope = recordings.empty() && &files == &found.back();
            is_last_hope ? read() : do_without(capture.context(), files.front(), read);
        }
        add_recordings(capture, std::move(recordings), path);
    }
};

class RocpdReader : public CaptureReader {
public:
    using CaptureReader::CaptureReader;

    static Spec spec() { return reader_spec("rocpd", "Counters and kernel traces in a rocpd SQLite database"); }

    static Match recognise(const Probe& probe) {
        if (!probe.bytes.starts_with("SQLite format 3")) {
            return Match::unknown;
        }
        return contains(probe.bytes, "rocpd_") ? Match::certain : Match::plausible;
    }

private:
    void fill(Capture& capture, const std::string& path) override {
        add_one(capture, read_rocpd(capture.context(), path, capture.names()), path);
    }
};

class JsonReader : public CaptureReader {
public:
    using CaptureReader::CaptureReader;

    static Spec spec() {
        return reader_spec("rocprofv3-json", "PC samples and dispatches in rocprofv3's results.json");
    }

    static Match recognise(const Probe& probe) {
        constexpr std::size_t first_key_within = 200;
        const bool named = contains(probe.text.substr(0, first_key_within), "\"rocprofiler-sdk-tool\"");
        return named ? Match::certain : Match::unknown;
    }

private:
    void fill(Capture& capture, const std::string& path) override {
        add_one(capture, read_results_json(capture.context(), path, capture.names()), path);
    }
};

/// Lets the panels be listed with no capture at hand.
class ArchitectureReader : public Reader {
public:
    static Spec spec() {
        return {.name = "amd-architecture",
                .help = "Takes an architecture's name, such as gfx942, in place of a capture",
                .makes = {"system"}};
    }

    void read(Context& context, const std::string& path) override {
        Rows rows("system", {{"name", Type::text}, {"value", Type::text}, {"input", Type::text}});
        rows.add("gpu_arch", to_lower(base_name(path)));
        context.append(rows);
    }
};

} // namespace
} // namespace stallscope::amd

STALLSCOPE_PLUGINS(stallscope::amd::WorkloadReader, stallscope::amd::Rocprofv3Reader, stallscope::amd::RocpdReader,
                   stallscope::amd::JsonReader, stallscope::amd::ArchitectureReader)
