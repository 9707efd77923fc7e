#include "run_files.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/input.hpp>

#include <ctime>
#include <filesystem>
#include <fstream>

namespace stallscope::gpgpusim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t head_bytes = std::size_t{1} << 16U;
constexpr std::size_t most_searched = std::size_t{1} << 22U;
constexpr std::string_view log_prefix = "gpgpusim_visualizer";

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

FileKind kind_of_name(std::string_view path) {
    if (base_name(path).starts_with(log_prefix)) {
        return FileKind::log;
    }
    return base_name(path).starts_with("gpgpu_inst_stats.txt") ? FileKind::statistics : FileKind::unknown;
}

/// Whatever cannot be read is left for the file's own parser to report.
FileKind kind_of_file(Context& context, const std::string& path) {
    FileKind kind = FileKind::unknown;
    try {
        Input input(context, path);
        std::string head;
        // A job script's own output can push the simulator's far down.
        while (kind == FileKind::unknown && head.size() < most_searched && head.find('\0') == std::string::npos &&
               input.append_to(head, std::max(head_bytes, head.size())) != 0) {
            kind = kind_of_text(head);
        }
    } catch (const InputError&) {
        return kind_of_name(path);
    }
    return kind != FileKind::unknown ? kind : kind_of_name(path);
}

/// From a name such as gpgpusim_visualizer__Thu-Oct-23-21-53-54-2025.log.gz; 0 from any other.
std::time_t time_in_name(std::string_view path) {
    const std::string name = replace_all(base_name(path), "-", " ");
    std::tm time{};
    return strptime(name.c_str(), "gpgpusim_visualizer__%a %b %d %H %M %S %Y", &time) != nullptr ? timegm(&time) : 0;
}

/// Each run adds a log to the folder, and overwrites the other files: so those belong to the latest.
std::string latest_of(Context& context, std::vector<std::string> paths) {
    if (paths.empty()) {
        return {};
    }
    // The length puts job app.o10 after app.o9.
    std::ranges::stable_sort(paths, {},
                             [](const std::string& path) { return std::pair(time_in_name(path), path.size()); });
    for (std::size_t at = 0; at + 1 < paths.size(); ++at) {
        context.warn(paths[at], "passed over for " + std::string(base_name(paths.back())) +
                                    " in the same folder; name it as an input to read it");
    }
    return paths.back();
}

RunFiles files_of_folder(Context& context, const std::string& folder) {
    std::unordered_map<FileKind, std::vector<std::string>> found;
    for (const std::string& path : folder_entries(folder).files) {
        found[kind_of_file(context, path)].push_back(path);
    }
    RunFiles files{folder, latest_of(context, found[FileKind::log]), latest_of(context, found[FileKind::statistics]),
                   latest_of(context, found[FileKind::standard_output])};
    if (files.log.empty() && files.statistics.empty() && files.standard_output.empty()) {
        throw InputError(folder, "this folder has no visualizer log, gpgpu_inst_stats.txt or standard output of "
                                 "the simulator");
    }
    return files;
}

/// Only these are opened because another file names them, so that no other file's text gets into a report.
bool is_code(const fs::path& path) {
    constexpr std::array<std::string_view, 12> endings{".ptx", ".cu", ".cuh", ".cl",  ".c",   ".cc",
                                                       ".cpp", ".h",  ".hh",  ".hpp", ".inl", ".inc"};
    return std::find(endings.begin(), endings.end(), path.extension().string()) != endings.end();
}

} // namespace

FileKind kind_of_text(std::string_view text) {
    text = text.substr(0, most_searched);
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto any_line_starts = [&](std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(lines, [&](std::string_view line) {
            return std::ranges::any_of(
                marks, [&](std::string_view mark) { return equal_ignoring_case(line.substr(0, mark.size()), mark); });
        });
    };
    const bool has_banner =
        text.find('*') != std::string_view::npos && contains(to_lower(text), "*** gpgpu-sim simulator version");
    if (has_banner || any_line_starts({"accel-sim [build", "gpu_sim_cycle ="})) {
        return FileKind::standard_output;
    }
    if (any_line_starts({"kernel line :", "kernel\tline\t:"})) {
        return FileKind::statistics;
    }
    if (any_line_starts({"globalcyclecount:", "cflog00:", "shdrctacount:", "dramnop:"})) {
        return FileKind::log;
    }
    return any_line_starts({".version "}) && any_line_starts({".target sm_"}) ? FileKind::ptx : FileKind::unknown;
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_run_folder(std::string_view folder) {
    constexpr std::size_t most_opened = 100;
    constexpr std::size_t banner_bytes = 8192;
    std::size_t opened = 0;
    for (const std::string& path : folder_entries(folder).files) {
        std::string head(banner_bytes, ' ');
        if (++opened <= most_opened) {
            std::ifstream(path).read(head.data(), banner_bytes);
        }
        if (kind_of_name(path) != FileKind::unknown || kind_of_text(head) == FileKind::standard_output) {
            return true;
        }
    }
    return false;
}

std::string RunFiles::locate(std::string_view recorded, const std::vector<std::string>& given) const {
    const std::string name(base_name(recorded));
    std::vector<fs::path> candidates;
    for (const std::string& path : given) {
        if (is_folder(path)) {
            candidates.push_back(fs::path(path) / fs::path(recorded).relative_path());
            candidates.push_back(fs::path(path) / name);
        } else if (base_name(path) == name || without_compression_suffix(base_name(path)) == name) {
            return path;
        }
    }
    const fs::path here(folder);
    candidates.insert(candidates.end(), {here / recorded, here / name, here / ".." / name});
    for (const fs::path& path : candidates) {
        for (const char* packed : {"", ".gz", ".zst"}) {
            if (is_code(path) && is_file(path.string() + packed)) {
                return path.string() + packed;
            }
        }
    }
    return {};
}

RunFiles find_run_files(Context& context, const std::string& path) {
    if (is_folder(path)) {
        return files_of_folder(context, path);
    }
    RunFiles files{fs::path(path).parent_path().string()};
    switch (kind_of_file(context, path)) {
    case FileKind::statistics: files.statistics = path; break;
    case FileKind::standard_output: files.standard_output = path; break;
    case FileKind::ptx:
        throw InputError(path, "PTX holds no figures; give the run's folder or its gpgpu_inst_stats.txt, and this "
                               "file with --ptx");
    default: files.log = path;
    }
    return files;
}

} // namespace stallscope::gpgpusim
