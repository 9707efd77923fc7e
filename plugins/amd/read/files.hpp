// Which files of a folder belong together, as the profilers lay them out.
#pragma once

#include <stallscope/folder.hpp>

#include <map>

namespace stallscope::amd {

/// The files and folders in a folder, as paths in natural order: pmc_2 comes before pmc_10.
struct Listing {
    explicit Listing(const std::string& folder);

    /// The file of that name, plain or compressed, or empty.
    std::string find(std::string_view name) const;

    std::vector<std::string> files;
    std::vector<std::string> folders;
};

bool is_folder(const std::string& path);
std::string folder_of(const std::string& path);

/// Whether the folder is one that rocprof-compute or Omniperf wrote.
bool is_workload(const Listing& listing);
/// The folder itself if it is a workload; otherwise the workloads just below it, one for each node or chip.
std::vector<std::string> find_workloads(const std::string& folder);

enum class FileKind : std::uint8_t { counters, trace, agents, rocminfo, stochastic, host_trap, database, json };

/// What one process left behind in one pass of rocprof, rocprofv2 or rocprofv3. The names share a prefix.
struct RecordingFiles : std::map<FileKind, std::string> {
    /// The path, or empty.
    std::string of(FileKind kind) const { return contains(kind) ? at(kind) : ""; }
    const std::string& place() const { return begin()->second; }
};

/// Those in the folder, and up to `depth` folders below it.
std::vector<RecordingFiles> find_recordings(const std::string& folder, int depth = 3);
/// The other files of a file's recording.
RecordingFiles find_companions(const std::string& path);

enum class Holds : std::uint8_t { nothing, several_runs, one_run };
/// One run has its files in the folder itself, or its passes in folders below.
Holds recordings_in(const std::string& folder);

} // namespace stallscope::amd
