#pragma once

#include <map>
#include <mutex>
#include <string>

namespace stallscope::host {

/// A private temporary folder, made on first use and removed with this object.
class ScratchFolder {
public:
    ScratchFolder() = default;
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ScratchFolder(ScratchFolder&&) = delete;
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    /// Each returns the path of a new file of that name.
    std::string write(std::string_view name, std::string_view bytes);
    /// Copies a pipe, or "-" for standard input, so that it can be read more than once. Not for several threads.
    std::string spool(const std::string& pipe);

private:
    std::string new_path(std::string_view name);

    std::mutex mutex_;
    std::string folder_;
    int serial_ = 0;
    std::map<std::string, std::string> copies_; ///< by pipe
};

bool is_pipe(const std::string& path);

} // namespace stallscope::host
