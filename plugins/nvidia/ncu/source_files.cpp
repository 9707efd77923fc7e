#include "code.hpp"

#include <stallscope/input.hpp>
#include <stallscope/internal/source_roots.hpp>

#include <fnmatch.h>

#include <filesystem>

namespace stallscope::ncu {
namespace {

template <class Lines> auto line_at_or_after(Lines& lines, std::int32_t number) {
    return std::partition_point(lines.begin(), lines.end(), [&](const auto& line) { return line.first < number; });
}

} // namespace

void check_source_roots(Context& context) {
    for (const std::string& root : context.option("source_root").strings()) {
        if (std::error_code ignored; !std::filesystem::is_directory(root, ignored)) {
            throw InputError(root, "--source-root: no such folder");
        }
    }
}

void SourceFiles::look_beside(const std::string& input) {
    own_folder_ = (std::filesystem::path(".") / input).parent_path().lexically_normal().string();
}

std::int32_t SourceFiles::id(std::string_view path) {
    if (const auto found = ids_.find(path); found != ids_.end()) {
        return found->second;
    }
    const std::string normal = std::filesystem::path(replace_all(path, "\\", "/")).lexically_normal().string();
    const auto [found, added] = ids_.try_emplace(normal, static_cast<std::int32_t>(files_.size()));
    const std::int32_t file = found->second;
    if (added) {
        const auto patterns = context_->config("nvidia", "system-headers.yaml").strings();
        const auto matches = [&](const std::string& pattern) {
            return fnmatch(pattern.c_str(), normal.c_str(), 0) == 0;
        };
        files_.push_back({normal, std::any_of(patterns.begin(), patterns.end(), matches)});
    }
    ids_.emplace(path, file);
    return file;
}

void SourceFiles::set_content(std::int32_t file, std::string_view content) {
    File& entry = at(file);
    if (entry.is_whole || content.empty()) {
        return;
    }
    entry.is_whole = true;
    entry.lines.clear();
    content.remove_prefix(content.starts_with("\xef\xbb\xbf") ? 3 : 0);
    content.remove_suffix(content.ends_with('\n') ? 1 : 0);
    for (std::string_view line : split(content, '\n')) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        entry.lines.emplace_back(static_cast<std::int32_t>(entry.lines.size() + 1), line);
    }
}

void SourceFiles::set_line(SourceLine where, std::string_view text) {
    auto& lines = at(where.file).lines;
    if (const auto next = line_at_or_after(lines, where.line); next == lines.end() || next->first != where.line) {
        lines.emplace(next, where.line, text);
    }
}

void SourceFiles::search_roots(std::int32_t file) {
    auto roots = context_->option("source_root").strings();
    const auto has_ending = [&](std::string_view ending) { return path(file).ends_with(ending); };
    if (!own_folder_.empty() &&
        std::ranges::any_of(std::array{".cu", ".cuh", ".h", ".hpp", ".cpp", ".cc"}, has_ending)) {
        roots.push_back(own_folder_);
    }
    if (const std::string found = find_under_roots(roots, path(file)); !found.empty()) {
        set_content(file, read_file(*context_, found));
    }
}

std::optional<std::string_view> SourceFiles::text(SourceLine where) {
    File& file = at(where.file);
    if (!std::exchange(file.is_used, true) && !file.is_whole) {
        search_roots(where.file);
    }
    const auto found = line_at_or_after(file.lines, where.line);
    if (found == file.lines.end() || found->first != where.line) {
        if (file.is_whole && found == file.lines.end()) {
            context_->warn(file.path, "has fewer lines than the code that was profiled; is it another version?");
        }
        return std::nullopt;
    }
    return found->second;
}

std::vector<std::string> SourceFiles::publish() {
    Rows source("source",
                {{"input", Type::text}, {"file", Type::text}, {"line", Type::int32, "id"}, {"text", Type::text}});
    std::vector<std::string> missing;
    for (const File& file : files_) {
        if (!file.is_used) {
            continue;
        }
        for (const auto& [number, text] : file.lines) {
            source.add(absent, file.path, number, text);
        }
        if (file.lines.empty() && !file.is_system) {
            missing.emplace_back(base_name(file.path));
        }
    }
    if (source.size() != 0) {
        context_->append(source);
    }
    return missing;
}

} // namespace stallscope::ncu
