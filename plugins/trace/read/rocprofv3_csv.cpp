// rocprofv3's CSV files, and what its three formats have in common.
#include "formats.hpp"
#include "loose_json.hpp"

#include <stallscope/folder.hpp>

namespace stallscope::trace {
namespace {

constexpr std::array<std::string_view, 9> file_endings{
    "kernel_trace.csv",     "memory_copy_trace.csv", "hip_api_trace.csv", "hip_trace.csv", "hsa_api_trace.csv",
    "marker_api_trace.csv", "rccl_api_trace.csv",    "rccl_trace.csv",    "agent_info.csv"};

/// What the files of one process have in common. Nothing for another file.
std::optional<std::string> prefix_of(const std::string& path) {
    const std::string name = to_lower(without_compression_suffix(path));
    for (const std::string_view ending : file_endings) {
        if (name.ends_with(ending)) {
            return path.substr(0, name.size() - ending.size());
        }
    }
    return std::nullopt;
}

bool is_agent_header(const CsvRow& row) { return row.has("Logical_Node_Id") && row.has("Agent_Type"); }

class TraceFile {
public:
    TraceFile(Context& context, const std::string& path, Recording& recording)
        : csv_(context, path, is_header, "Start_Timestamp and End_Timestamp"), recording_(&recording) {}

    void read() {
        const CsvRow& header = csv_.header();
        while (csv_.next(row_)) {
            if (row_.open_quote || (row_.unterminated && (row_.size() < header.size() || is_shortened()))) {
                recording_->cut_off = true;
            } else if (is_agent_header(header)) {
                if (cell("Agent_Type") == "GPU") {
                    recording_->devices[number("Logical_Node_Id")] = {std::string(cell("Product_Name")),
                                                                      std::string(cell("Name"))};
                }
            } else if (!is_header(row_)) { // files joined with cat repeat it
                add_event();
            }
        }
    }

private:
    static bool is_header(const CsvRow& row) {
        return (row.has("Start_Timestamp") && row.has("End_Timestamp")) || is_agent_header(row);
    }
    bool is_shortened() { return cell("End_Timestamp").size() < cell("Start_Timestamp").size(); }

    std::size_t column(std::string_view name) {
        const auto [found, is_new] = columns_.try_emplace(name);
        return found->second = is_new ? csv_.find(name) : found->second;
    }
    std::string_view cell(std::string_view name) { return row_[column(name)]; }
    std::int64_t number(std::string_view name) { return csv_.integer(row_, column(name)).value_or(unknown); }
    std::int64_t agent(std::string_view name) { return whole_number(cell(name).substr(cell(name).rfind(' ') + 1)); }

    void add_event() {
        Event event{.correlation = number("Correlation_Id")};
        event.set_times(number("Start_Timestamp"), number("End_Timestamp"));
        if (column("Function") != CsvReader::missing) {
            event.track = recording_->track("thread", number("Thread_Id"));
            add_rocprofv3_region(*recording_, event, cell("Domain"), cell("Function"));
            return;
        }
        event.track = rocprofv3_track(*recording_, number("Stream_Id"), number("Queue_Id"));
        if (column("Direction") != CsvReader::missing) {
            add_rocprofv3_copy(*recording_, event, cell("Direction"), agent("Source_Agent_Id"),
                               agent("Destination_Agent_Id"));
        } else if (column("Agent_Id") != CsvReader::missing &&
                   agent("Agent_Id") == unknown) { // such as a row of totals
            ++recording_->damaged;
        } else if (column("Kernel_Name") != CsvReader::missing) {
            event.kind = Kind::kernel;
            event.name = recording_->word(cell("Kernel_Name"));
            event.set_gpu(agent("Agent_Id"));
            event.detail = recording_->launch_shape(
                {number("Grid_Size_X"), number("Grid_Size_Y"), number("Grid_Size_Z")},
                {number("Workgroup_Size_X"), number("Workgroup_Size_Y"), number("Workgroup_Size_Z")}, true);
            recording_->add(event);
        }
    }

    CsvReader csv_;
    CsvRow row_;
    Recording* recording_;
    std::unordered_map<std::string_view, std::size_t> columns_;
};

/// rocprofv3 writes into a subfolder named after the host.
std::vector<std::string> files_two_deep(const std::string& folder) {
    FolderEntries entries = folder_entries(folder);
    for (const std::string& inner : entries.folders) {
        const std::vector<std::string> files = folder_entries(inner).files;
        entries.files.insert(entries.files.end(), files.begin(), files.end());
    }
    return entries.files;
}

} // namespace

bool is_rocprofv3_trace_header(const CsvRow& row) {
    return row.has("Start_Timestamp") && row.has("Correlation_Id") &&
           (row.has("Function") || row.has("Direction") || (row.has("Kind") && row.has("Kernel_Name")));
}

Word rocprofv3_track(Recording& recording, std::int64_t stream, std::int64_t queue) {
    recording.is_rocm = true;
    return stream > 0 || queue == unknown ? recording.track("stream", stream) : recording.track("queue", queue);
}

void add_rocprofv3_region(Recording& recording, Event event, std::string_view domain, std::string_view name) {
    const std::string lower = to_lower(domain);
    if (lower.starts_with("marker")) {
        event.correlation = unknown;
        if (event.duration != 0) {
            recording.add_range(event, name);
        }
        return;
    }
    event.kind = lower.starts_with("hip") || lower.starts_with("hsa") ? Kind::call : Kind::op;
    event.name = recording.word(name);
    recording.add(event);
}

void add_rocprofv3_copy(Recording& recording, Event event, std::string_view name, std::int64_t from, std::int64_t to) {
    const std::string lower = to_lower(name);
    const bool is_inward = contains(lower, "host_to_device") || (name.empty() && !recording.devices.contains(from));
    const std::string_view other = contains(lower, "device_to_host") ? to_host : on_device;
    event.kind = Kind::copy;
    event.name = recording.word(name);
    event.detail = recording.word(is_inward ? to_device : other);
    event.set_gpu(is_inward ? to : from);
    if (!contains(lower, "host_to_host")) {
        recording.add(event);
    }
}

std::vector<std::string> rocprofv3_trace_files(const std::string& folder) {
    std::vector<std::string> files = files_two_deep(folder);
    std::erase_if(files, [](const std::string& path) { return !prefix_of(path); });
    return files;
}

std::vector<Recording> read_rocprofv3_csv(Context& context, const std::string& path) {
    const bool is_folder = std::filesystem::is_directory(path);
    std::map<std::string, std::size_t> processes;
    std::deque<Recording> recordings;
    for (const std::string& file : is_folder ? rocprofv3_trace_files(path) : std::vector{path}) {
        const auto [process, is_new] = processes.try_emplace(prefix_of(file).value_or(""), recordings.size());
        Recording& recording = is_new ? recordings.emplace_back() : recordings[process->second];
        recording.path = path;
        recording.why_no_work = is_folder
                                    ? "record it with `rocprofv3 --runtime-trace`"
                                    : "rocprofv3 writes kernels to a file of their own, so analyse the whole folder";
        TraceFile(context, file, recording).read();
    }
    return {std::move_iterator(recordings.begin()), std::move_iterator(recordings.end())};
}

std::vector<Recording> read_rocprofv3(Context& context, const std::string& path) {
    std::vector<std::string> files{path};
    if (std::filesystem::is_directory(path)) {
        if (!rocprofv3_trace_files(path).empty()) {
            return read_rocprofv3_csv(context, path);
        }
        for (const std::string_view ending : {"results.db", "results.json"}) { // a run may be saved both ways
            files = files_two_deep(path);
            std::erase_if(files, [&](const std::string& file) {
                // Only the first rocprof writes a results.csv. Its database and JSON have other layouts.
                return !without_compression_suffix(file).ends_with(ending) ||
                       std::filesystem::exists(std::filesystem::path(file).replace_extension(".csv"));
            });
            if (!files.empty()) {
                break;
            }
        }
    }
    std::vector<Recording> recordings;
    for (const std::string& file : files) {
        std::string head;
        Input(context, file, Input::bytes).append_to(head, 200);
        if (head.starts_with("SQLite format 3")) {
            recordings.push_back(read_rocpd(context, file));
        } else if (contains(head, "\"rocprofiler-sdk-tool\"")) {
            recordings.push_back(read_rocprofv3_json(context, file));
        } else {
            return read_rocprofv3_csv(context, file);
        }
    }
    return recordings;
}

} // namespace stallscope::trace
