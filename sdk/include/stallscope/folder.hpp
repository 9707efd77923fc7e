#pragma once

#include <stallscope/text.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stallscope {

/// The name without a final .gz or .zst.
inline std::string_view without_compression_suffix(std::string_view path) {
    return path.ends_with(".gz") || path.ends_with(".zst") ? path.substr(0, path.rfind('.')) : path;
}

/// A file's name in lower case, without its folder and without .gz or .zst.
inline std::string plain_name(std::string_view path) {
    const std::string name = to_lower(base_name(path));
    return std::string(without_compression_suffix(name));
}

/// The paths in a folder, sorted, so that no result depends on the file system's order.
struct FolderEntries {
    std::vector<std::string> files;
    std::vector<std::string> folders;
};

/// Leaves out hidden names, such as the `._NAME` that macOS adds to archives. A folder that cannot be read is empty.
inline FolderEntries folder_entries(const std::filesystem::path& folder) {
    FolderEntries entries;
    std::error_code failure;
    for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
        std::error_code ignored;
        if (at->path().filename().string().starts_with('.')) {
            continue;
        }
        if (at->is_directory(ignored)) {
            entries.folders.push_back(at->path());
        } else if (at->is_regular_file(ignored)) {
            entries.files.push_back(at->path());
        }
    }
    std::sort(entries.files.begin(), entries.files.end());
    std::sort(entries.folders.begin(), entries.folders.end());
    return entries;
}

} // namespace stallscope
