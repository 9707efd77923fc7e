// Tells trace files by their first bytes, and a folder of ranks from a folder of unrelated runs.
#include "formats.hpp"
#include "loose_json.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/internal/database.hpp>

#include <set>
#include <zlib.h>

namespace stallscope::trace {
namespace {

/// A reader is shown no bytes of a folder, and has no context yet to open files with. zlib reads plain files too.
std::string head_of(const std::string& path) {
    constexpr unsigned head_bytes = 1U << 16U;
    std::string head(head_bytes, '\0');
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    head.resize(file ? static_cast<std::size_t>(std::max(0, gzread(file.get(), head.data(), head_bytes))) : 0);
    return head;
}

std::int64_t stated_rank(std::string_view head) {
    for (const std::string_view key : {"\"distributedInfo\"", "\"rank\"", ":"}) {
        const std::size_t at = head.find(key);
        if (at == std::string_view::npos) {
            return unknown;
        }
        head.remove_prefix(at + key.size());
    }
    return whole_number(trim(head));
}

/// When a plain SQLite export's recording began.
std::int64_t session_start(const std::string& path) {
    std::int64_t start = unknown;
    try {
        Database(path, path).each("TARGET_INFO_SESSION_START_TIME", "utcEpochNs", [&](const DatabaseRow& row) {
            start = row[0];
        });
    } catch (const InputError&) {
        return unknown;
    }
    return start;
}

/// Whether a plain SQLite file has the table.
bool has_table(const std::string& path, std::string_view table) {
    bool found = false;
    try {
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
            Database(path, path).each("sqlite_master", "name", [&](const DatabaseRow& row) {
                found |= row.text(0) == table;
            });
        }
    } catch (const InputError&) {
        return false;
    }
    return found;
}

/// Ranks are launched together. One run after another is further apart, as nsys takes seconds to write each.
bool began_together(const std::vector<std::string>& paths) {
    constexpr std::int64_t apart = 5'000'000'000;
    std::set<std::int64_t> starts;
    for (const std::string& path : paths) {
        starts.insert(session_start(path));
    }
    return *starts.begin() > 0 && *starts.rbegin() - *starts.begin() < apart;
}

std::string stem_of(const std::string& path) {
    return std::filesystem::path(without_compression_suffix(path)).replace_extension();
}

/// zlib cannot look into a zstd file, so its name must do.
bool is_kineto_file(const std::string& path, std::string_view head) {
    return is_kineto(head) || without_compression_suffix(path).ends_with(".pt.trace.json") ||
           (path.ends_with(".json.zst") && contains(base_name(path), "rank"));
}

bool is_export_file(const std::string& path, std::string_view head) {
    return is_nsys_export(path, head) || path.ends_with(".sqlite.zst");
}

bool all_named(const std::vector<std::string>& paths, std::string_view part) {
    return std::all_of(paths.begin(), paths.end(),
                       [&](auto& path) { return contains(to_lower(base_name(path)), part); });
}

} // namespace

bool is_kineto(std::string_view head) {
    head = trim(head);
    if (head.starts_with('[')) {
        return contains(head, "\"ph\"") && contains_any(head, {"\"CPU functions\"", "\"cpu_op\"", "\"kernel\""});
    }
    return head.starts_with('{') && contains_any(head, {"\"traceEvents\"", "\"deviceProperties\""});
}

bool is_nsys_export(const std::string& path, std::string_view head) {
    // The list of tables moves behind their rows once it outgrows the first page.
    return head.starts_with("SQLite format 3") && (contains(head, "StringIds") || has_table(path, "StringIds"));
}
bool is_nsys_report(std::string_view head) { return head.starts_with("NVIDIA Tegra Profiler Report "); }

OtherTraces other_traces(const std::string& folder, const std::vector<std::string>& own) {
    FolderEntries entries = folder_entries(folder);
    for (const std::string& inner : entries.folders) {
        std::ranges::move(folder_entries(inner).files, std::back_inserter(entries.files));
    }
    OtherTraces others;
    for (const std::string& path : entries.files) {
        if (std::ranges::find(own, path) != own.end()) {
            continue;
        }
        const std::string head = head_of(path);
        const auto is_its_export = [&](const std::string& rank) {
            return stem_of(rank) == stem_of(path) && is_export_file(rank, head_of(rank));
        };
        const bool is_nsys = is_export_file(path, head) || is_nsys_report(head);
        if (is_kineto_file(path, head) || (is_nsys && std::ranges::none_of(own, is_its_export))) {
            others.timelines.push_back(path);
        } else if (holds_summaries(head)) {
            others.summaries.push_back(path);
        }
    }
    return others;
}

std::vector<std::string> kineto_rank_files(const std::string& folder, bool related_only) {
    std::vector<std::string> files;
    std::set<std::int64_t> ranks;
    for (std::string& path : folder_entries(folder).files) {
        const std::string head = head_of(path);
        if (is_kineto_file(path, head)) {
            ranks.insert(stated_rank(head));
            files.push_back(std::move(path));
        }
    }
    const bool have_own_ranks = !ranks.contains(unknown) && ranks.size() == files.size();
    // A schedule that repeats writes several files for each rank.
    const bool repeats = !ranks.contains(unknown) && ranks.size() > 1 && all_named(files, ".pt.trace.json");
    const bool related = files.size() > 1 && (have_own_ranks || repeats || all_named(files, "rank"));
    return !related_only || (related && other_traces(folder, files).timelines.empty()) ? files
                                                                                       : std::vector<std::string>();
}

std::vector<std::string> nsys_rank_files(const std::string& folder, bool related_only) {
    std::map<std::string, std::string> by_stem; // a report and its export are one rank
    for (const std::string& path : folder_entries(folder).files) {
        const std::string head = head_of(path);
        const std::string stem = stem_of(path);
        if (is_export_file(path, head)) {
            by_stem[stem] = path;
        } else if (is_nsys_report(head)) {
            by_stem.try_emplace(stem, path);
        }
    }
    std::vector<std::string> files;
    files.reserve(by_stem.size());
    for (auto& [stem, path] : by_stem) {
        files.push_back(std::move(path));
    }
    std::stable_sort(files.begin(), files.end(), [](auto& a, auto& b) { return a.size() < b.size(); }); // 9 before 10
    const bool related = files.size() > 1 && (all_named(files, "rank") || began_together(files));
    return !related_only || (related && other_traces(folder, files).timelines.empty()) ? files
                                                                                       : std::vector<std::string>();
}

} // namespace stallscope::trace
