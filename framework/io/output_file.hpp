#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace stallscope::host {

/// A file being written. Until `publish` nothing of it shows, even if the program is killed.
/// Standard output ("-"), pipes and devices are written straight away.
class OutputFile {
public:
    explicit OutputFile(const std::string& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    OutputFile(OutputFile&&) = delete;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    /// All that can fail for want of space.
    void finish();
    void publish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The files of one run, which appear together or not at all.
class Outputs {
public:
    /// `regenerated` is for a file that its maker reads only to see whether it is up to date.
    OutputFile& open(const std::string& path, bool regenerated = false);
    /// Those of the open files, but for the regenerated ones.
    const std::vector<std::string>& paths() const { return paths_; }
    void discard();
    void publish();

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<OutputFile>> files_;
    std::vector<std::string> paths_;
};

/// An `InputError` if the file, or the folder that ends in "/", could not be written. It leaves no trace.
void check_writable(const std::string& path);

} // namespace stallscope::host
