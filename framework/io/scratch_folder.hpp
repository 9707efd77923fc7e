#pragma once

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

    /// Each returns the path of a new file whose name ends in `name`.
    std::string write(std::string_view name, std::string_view bytes);
    /// Copies a pipe, or "-" for standard input, so that it can be read more than once.
    std::string spool(const std::string& pipe);

private:
    std::string new_path(std::string_view name);

    std::mutex mutex_;
    std::string folder_;
    int serial_ = 0;
};

} // namespace stallscope::host
