// Tells trace files by their first bytes, and a folder of ranks from a folder of unrelated runs.
#include "formats.hpp"
#include "loose_json.hpp"

#include <stallscope/folder.hpp>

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

bool differ_only_in_digits(const std::vector<std::string>& paths) {
    std::set<std::string> patterns;
    for (std::string path : paths) {
        std::erase_if(path, is_digit);
        patterns.insert(std::move(path));
    }
    return patterns.size() == 1;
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

bool is_nsys_export(std::string_view head) {
    return head.starts_with("SQLite format 3") && contains(head, "StringIds");
}
bool is_nsys_report(std::string_view head) { return head.starts_with("NVIDIA Tegra Profiler Report "); }

std::vector<std::string> kineto_rank_files(const std::string& folder, bool related_only) {
    std::vector<std::string> files;
    std::set<std::int64_t> ranks;
    for (std::string& path : folder_entries(folder).files) {
        const std::string head = head_of(path);
        if (is_kineto(head) || without_compression_suffix(path).ends_with(".pt.trace.json") ||
            (path.ends_with(".json.zst") && contains(base_name(path), "rank"))) {
            ranks.insert(stated_rank(head));
            files.push_back(std::move(path));
        }
    }
    const bool have_own_ranks = !ranks.contains(unknown) && ranks.size() == files.size();
    const bool related = have_own_ranks || all_named(files, "rank") ||
                         (!ranks.contains(unknown) && ranks.size() > 1 && all_named(files, ".pt.trace.json")) ||
                         (all_named(files, ".pt.trace.json") && differ_only_in_digits(files));
    return related || !related_only ? files : std::vector<std::string>();
}

std::vector<std::string> nsys_rank_files(const std::string& folder, bool related_only) {
    std::map<std::string, std::string> by_stem; // a report and its export are one rank
    for (const std::string& path : folder_entries(folder).files) {
        const std::string head = head_of(path);
        const std::string stem = std::filesystem::path(without_compression_suffix(path)).stem();
        if (is_nsys_export(head) || path.ends_with(".sqlite.zst")) {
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
    // nsys numbers successive runs report1, report2 and so on.
    const bool related =
        files.size() == 1 || (differ_only_in_digits(files) && !std::all_of(files.begin(), files.end(), [](auto& path) {
                                  const std::string_view name = base_name(path);
                                  return name.starts_with("report") && name.size() > 6 && is_digit(name[6]);
                              }));
    return related || !related_only ? files : std::vector<std::string>();
}

} // namespace stallscope::trace
