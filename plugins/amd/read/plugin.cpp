// The readers of AMD's profilers. Each fills `launches`, `counters` and `system`; see docs/amd.md.
#include "counter_csv.hpp"
#include "rocprofv3.hpp"
#include "workload.hpp"

#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>
#include <stallscope/unread.hpp>

namespace stallscope::amd {
namespace {

/// Only a text that names a kernel's column, or one of `others`, is worth splitting into cells.
bool has_header(std::string_view text, std::array<std::string_view, 2> others, const CsvHeaderTest& is_header) {
    const std::string lower = to_lower(text);
    return (contains(lower, "kernel_name") || contains(lower, "kernelname") || contains(lower, others[0]) ||
            contains(lower, others[1])) &&
           has_csv_header(text, is_header);
}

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
        if (capture.dispatches().empty() && capture.machines() == 0) {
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
            // Workloads side by side are the nodes of one run only where the user says so, by naming this reader.
            const std::vector<std::string> found = find_workloads(std::string(probe.path));
            if (found.empty()) {
                return Match::unknown;
            }
            return found.front() == probe.path ? Match::certain : Match::plausible;
        }
        const auto is_header = [](const CsvRow& row) {
            return is_sysinfo_header(row) || (is_dispatch_header(row) && !is_rocprofv3_header(row));
        };
        return has_header(probe.text, {"gpu_arch", "gpu_soc"}, is_header) ? Match::likely : Match::unknown;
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
        add_one(capture, read_named_csv(capture.context(), path, capture.names()), path);
    }
};

class Rocprofv3Reader : public CaptureReader {
public:
    using CaptureReader::CaptureReader;

    static Spec spec() {
        return reader_spec(
            "rocprofv3",
            "Counters, kernel traces and PC samples of rocprofv3: a CSV file, or the output folder of any rocprof");
    }

    static Match recognise(const Probe& probe) {
        if (probe.is_folder) {
            const Holds holds = recordings_in(std::string(probe.path));
            if (holds == Holds::nothing) {
                return Match::unknown;
            }
            return holds == Holds::one_run ? Match::likely : Match::plausible;
        }
        const auto is_header = [](const CsvRow& row) {
            return is_sample_header(row) || is_agent_header(row) ||
                   (is_dispatch_header(row) && is_rocprofv3_header(row));
        };
        return has_header(probe.text, {"sample_timestamp", "agent_type"}, is_header) ? Match::certain : Match::unknown;
    }

private:
    void fill(Capture& capture, const std::string& path) override {
        if (is_folder(path)) {
            add_recordings(capture, read_recordings(capture, find_recordings(path)), path);
        } else {
            add_one(capture, read_named_csv(capture.context(), path, capture.names()), path);
        }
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
        if (contains(probe.bytes, "rocpd_op") && contains(probe.bytes, "rocpd_api")) {
            return unread("this is a trace of rocmProfileData (.rpd). Record the run with rocprofv3 --runtime-trace");
        }
        if (contains(probe.bytes, "rocpd_")) {
            return Match::certain;
        }
        if (contains(probe.bytes, "compute_workload") && contains(probe.bytes, "compute_kernel")) {
            return unread("this is rocprof-compute's analysis database, which has results and no counters. Give the "
                          "workload folder that it was made from");
        }
        if (contains(probe.bytes, "KernelName") && contains(probe.bytes, "BeginNs")) {
            return unread(
                "this is a database of the first rocprof. Give the CSV file of the same name, or their folder");
        }
        return Match::plausible;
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
        return reader_spec("rocprofv3-json", "Counters, dispatches and PC samples in rocprofv3's results.json");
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
