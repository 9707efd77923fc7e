#include "files.hpp"

#include "counter_csv.hpp"

#include <zlib.h>

#include <cstring>
#include <set>

namespace stallscope::amd {
namespace {

/// The start of a plain or gzipped file. Recognition has no `Input`.
std::string peek(const std::string& path) {
    constexpr unsigned bytes = 1U << 16U;
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::string start(bytes, '\0');
    start.resize(file ? static_cast<std::size_t>(std::max(0, gzread(file.get(), start.data(), bytes))) : 0);
    return start;
}

struct Ending {
    std::string_view text;
    FileKind kind;
    /// Many programs write such a name, so the file must also hold this.
    std::string_view mark{};
};

constexpr std::array<Ending, 13> endings{{{"counter_collection.csv", FileKind::counters},
                                          {"counter_collection_trace.csv", FileKind::counters},
                                          {"kernel_trace.csv", FileKind::trace},
                                          {"agent_info.csv", FileKind::agents},
                                          {".sysinfo.txt", FileKind::rocminfo},
                                          {"pc_sampling_stochastic.csv", FileKind::stochastic},
                                          {"pc_sampling_host_trap.csv", FileKind::host_trap},
                                          {"results.db", FileKind::database, "rocpd_"},
                                          {"results.json", FileKind::json, "rocprofiler-sdk-tool"},
                                          {".db", FileKind::database, "rocpd_"},
                                          {".rocpd", FileKind::database, "rocpd_"},
                                          {".json", FileKind::json, "rocprofiler-sdk-tool"},
                                          {".csv", FileKind::counters, "a header"}}};

const Ending* ending_of(const std::string& name) {
    const auto* const found =
        std::ranges::find_if(endings, [&](const Ending& one) { return name.ends_with(one.text); });
    return found == endings.end() ? nullptr : found;
}

bool bears_mark(const std::string& path, const Ending& ending) {
    if (ending.mark.empty() || (path.ends_with(".zst") && ending.text.starts_with("results"))) {
        return true;
    }
    const std::string start = peek(path);
    if (ending.text != ".csv") {
        return contains(start, ending.mark);
    }
    constexpr std::size_t header_within = 4096;
    return has_csv_header(std::string_view(start).substr(0, header_within), is_dispatch_header);
}

std::string prefix_of(const std::string& name, const Ending& ending) {
    return name.substr(0, name.size() - ending.text.size());
}

std::vector<RecordingFiles> recordings_of(const Listing& listing) {
    std::vector<RecordingFiles> found;
    TextMap<std::size_t> positions;
    for (const std::string& path : listing.files) {
        const std::string name = plain_name(path);
        if (const Ending* ending = ending_of(name); ending != nullptr && bears_mark(path, *ending)) {
            const std::size_t position = positions.try_emplace(prefix_of(name, *ending), found.size()).first->second;
            found.resize(positions.size());
            found[position].emplace(ending->kind, path);
        }
    }
    return found;
}

/// What tells one pass's file from another's: its first counter, or the header that names them all.
std::string counters_of(const RecordingFiles& files) {
    CsvChunk start(peek(files.of(FileKind::counters)), {});
    CsvRow header;
    CsvRow first;
    if (!start.next(header) || !start.next(first)) {
        return {};
    }
    return header.has("Counter_Name") ? std::string(first[header.find("Counter_Name")]) : join(header.cells, ",");
}

bool holds_workload(const std::string& folder, int depth) {
    const Listing listing(folder);
    const auto below = [&](const std::string& path) { return holds_workload(path, depth - 1); };
    return is_workload(listing) || (depth > 0 && std::ranges::any_of(listing.folders, below));
}

} // namespace

Listing::Listing(const std::string& folder) {
    FolderEntries entries = folder_entries(folder);
    files = std::move(entries.files);
    folders = std::move(entries.folders);
    const auto natural = [](const std::string& a, const std::string& b) {
        return strverscmp(a.c_str(), b.c_str()) < 0;
    };
    std::sort(files.begin(), files.end(), natural);
    std::sort(folders.begin(), folders.end(), natural);
    // A file that lies beside its own compressed copy counts once.
    const auto same = [](const std::string& a, const std::string& b) { return plain_name(a) == plain_name(b); };
    files.erase(std::unique(files.begin(), files.end(), same), files.end());
}

std::string Listing::find(std::string_view name) const {
    const auto found =
        std::find_if(files.begin(), files.end(), [&](const std::string& path) { return plain_name(path) == name; });
    return found == files.end() ? "" : *found;
}

bool is_folder(const std::string& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

std::string folder_of(const std::string& path) {
    const std::string parent = std::filesystem::path(path).parent_path().string();
    return parent.empty() ? "." : parent;
}

bool is_workload(const Listing& listing) {
    return std::ranges::any_of(listing.files, [](const std::string& path) {
        const std::string name = plain_name(path);
        return name == "sysinfo.csv" ||
               (name.ends_with(".csv") && (name.starts_with("pmc_perf") || name.starts_with("results_pmc_perf")));
    });
}

std::vector<std::string> find_workloads(const std::string& folder) {
    const Listing listing(folder);
    if (is_workload(listing)) {
        return {folder};
    }
    std::vector<std::string> below = listing.folders;
    std::erase_if(below, [](const std::string& path) { return !is_workload(Listing(path)); });
    return below;
}

std::vector<RecordingFiles> find_recordings(const std::string& folder, int depth) {
    const Listing listing(folder);
    std::vector<RecordingFiles> found = recordings_of(listing);
    for (std::size_t at = 0; depth > 0 && at < listing.folders.size(); ++at) {
        std::ranges::move(find_recordings(listing.folders[at], depth - 1), std::back_inserter(found));
    }
    return found;
}

RecordingFiles find_companions(const std::string& path) {
    const std::string name = plain_name(path);
    const Ending* ending = ending_of(name);
    RecordingFiles beside;
    for (const std::string& other : ending != nullptr ? Listing(folder_of(path)).files : std::vector<std::string>()) {
        const std::string other_name = plain_name(other);
        const Ending* own = ending_of(other_name);
        if (own != nullptr && other_name != name && prefix_of(other_name, *own) == prefix_of(name, *ending)) {
            beside.emplace(own->kind, other);
        }
    }
    return beside;
}

Holds recordings_in(const std::string& folder) {
    constexpr int depth = 3;
    if (holds_workload(folder, depth)) {
        return Holds::nothing;
    }
    const Listing listing(folder);
    const bool has_own = !recordings_of(listing).empty();
    std::size_t below = 0;
    std::size_t named_as_passes = 0;
    std::set<std::string> counter_sets;
    for (const std::string& path : listing.folders) {
        if (const std::vector<RecordingFiles> found = find_recordings(path, depth - 1); !found.empty()) {
            const std::string name = plain_name(path);
            ++below;
            named_as_passes += name.starts_with("pmc_") || name.starts_with("pass_") ? 1 : 0;
            counter_sets.insert(counters_of(found.front()));
        }
    }
    counter_sets.erase("");
    if (!has_own && below == 0) {
        return Holds::nothing;
    }
    const bool are_passes = named_as_passes == below || (!has_own && below > 1 && counter_sets.size() == below);
    return are_passes ? Holds::one_run : Holds::several_runs;
}

} // namespace stallscope::amd
