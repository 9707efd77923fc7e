#include "engine/output_guard.hpp"

#include "io/table_folder.hpp"
#include "pipeline/recognise.hpp"

#include <stallscope/folder.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace stallscope::host {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, const std::string& report, std::string_view why) {
    const std::string subject = path == report ? "this" : fmt::format("its {}", base_name(path));
    throw InputError(report, fmt::format("{} is {}; choose another name for the output", subject, why));
}

void list_files(const std::string& folder, const std::string& input, std::map<FileId, std::string>& found) {
    if (const auto id = FileId::of(folder); !id || !found.emplace(*id, input).second) {
        return;
    }
    const FolderEntries entries = folder_entries(folder);
    for (const std::string& file : entries.files) {
        if (const auto id = FileId::of(file)) {
            found.emplace(*id, input);
        }
    }
    for (const std::string& inner : entries.folders) {
        list_files(inner, input, found);
    }
}

} // namespace

void OutputGuard::protect(const std::string& path) {
    if (const auto id = FileId::of(path)) {
        inputs_.insert(*id);
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            folders_.emplace(*id, fs::absolute(path).lexically_normal());
        }
    }
}

bool OutputGuard::is_input(const std::string& path) const {
    const auto id = path != "-" ? FileId::of(path) : std::nullopt;
    return id && (inputs_.contains(*id) || (run_->session.has_read(path) && !replaceable_.contains(*id)));
}

const std::map<FileId, std::string>& OutputGuard::inside_folders() {
    if (!inside_) {
        inside_.emplace();
        for (const auto& [id, folder] : folders_) {
            list_files(folder, folder, *inside_);
        }
    }
    return *inside_;
}

/// Profilers write no pages or pictures, and saved results are known by their content.
bool OutputGuard::is_earlier_report(const std::string& path) const {
    std::error_code ignored;
    const std::string name = to_lower(without_compression_suffix(fs::canonical(path, ignored).string()));
    if (std::ranges::any_of(std::array{".html", ".md", ".svg", ".png", ".dot"},
                            [&](const char* suffix) { return name.ends_with(suffix); })) {
        return true;
    }
    const PluginInfo* saved = run_->registry->find("saved", Kind::reader);
    return saved != nullptr && ask_readers(path, {saved}, Effort::brief).match == SS_CERTAIN;
}

void OutputGuard::check_file(const std::string& path, const std::string& report, bool is_earlier_output) {
    const auto id = path != "-" ? FileId::of(path) : std::nullopt;
    if (!id) {
        return;
    }
    const auto holder = inside_folders().find(*id);
    if (holder != inside_folders().end() && (is_earlier_output || is_earlier_report(path))) {
        replaceable_.insert(*id);
    }
    if (is_input(path) ||
        std::ranges::any_of(run_->option_paths, [&](const std::string& option) { return FileId::of(option) == id; })) {
        refuse(path, report, "also an input");
    }
    if (holder != inside_folders().end() && !replaceable_.contains(*id)) {
        refuse(path, report, "a file of the input folder " + holder->second);
    }
}

void OutputGuard::check_folder(const std::string& folder, const std::set<std::string>& tables) {
    if (is_input(folder)) {
        refuse(folder, folder, "also an input, whose files the tables could replace");
    }
    const TableFolder earlier(folder);
    for (const std::string& table : tables) {
        const std::string name = table + ".csv";
        if (std::error_code ignored; fs::exists(folder + name, ignored)) {
            check_file(folder + name, folder, !folders_.empty() && earlier.owns(name));
            check_writable(folder + name);
        }
    }
}

void OutputGuard::check_reports(const std::vector<ReportStep>& reports, const std::set<std::string>& tables) {
    for (const ReportStep& report : reports) {
        if (report.path.ends_with('/')) {
            check_folder(report.path, tables);
        } else {
            check_file(report.path, report.path, false);
        }
        check_writable(report.path);
    }
}

std::vector<Diagnostic> OutputGuard::publish(const std::vector<ReportStep>& reports) {
    const std::vector<std::string> paths = run_->outputs.paths();
    for (const std::string& path : paths) {
        if (is_input(path)) {
            refuse(path, path, "also an input");
        }
    }
    run_->outputs.publish();
    std::vector<Diagnostic> remarks;
    for (const ReportStep& report : reports) {
        const std::string& folder = report.path;
        std::set<std::string> written;
        std::set<std::string> tables;
        for (const std::string& path : paths) {
            if (folder.ends_with('/') && path.starts_with(folder)) {
                const std::string name = path.substr(folder.size());
                written.insert(name);
                if (!contains(name, "/") && std::ranges::count(reports, path, &ReportStep::path) == 0) {
                    tables.insert(name);
                }
            }
        }
        if (tables.empty()) {
            continue;
        }
        const TableFolder earlier(folder);
        for (const std::string& name : earlier.names()) {
            std::error_code ignored;
            const std::string path = folder + name;
            if (!written.contains(name) && fs::exists(path, ignored) &&
                (is_input(path) || !earlier.owns(name) || !fs::remove(path, ignored))) {
                remarks.push_back({Severity::warning,
                                   {},
                                   path,
                                   "an earlier run wrote this, and it has been changed or read since, so it stays; "
                                   "it does not belong with the new tables"});
            }
        }
        earlier.record(tables);
    }
    return remarks;
}

} // namespace stallscope::host
