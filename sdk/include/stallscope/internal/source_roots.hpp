// Finds here the source files that a profile names by their paths on another machine.
#pragma once

#include <stallscope/text.hpp>

#include <filesystem>
#include <span>

namespace stallscope {

/// The longest ending of `path` that is a file under one of the roots, which it never leaves. Empty if there is none.
inline std::string find_under_roots(const std::vector<std::string>& roots, std::string_view path) {
    const auto parts = split(path, '/');
    for (auto first = parts.begin(); first != parts.end(); ++first) {
        for (const std::string& root : roots) {
            std::string candidate = root + "/" + join(std::span(first, parts.end()), "/");
            std::error_code ignored;
            if (std::find(first, parts.end(), "..") == parts.end() &&
                std::filesystem::is_regular_file(candidate, ignored)) {
                return std::filesystem::file_size(candidate, ignored) != 0 ? candidate : "";
            }
        }
    }
    return {};
}

} // namespace stallscope
