#include "io/output_file.hpp"

#include "io/descriptor.hpp"

#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <fmt/core.h>

#include <atomic>
#include <fcntl.h>
#include <filesystem>

namespace stallscope::host {
namespace {

namespace fs = std::filesystem;
namespace io = boost::iostreams;

constexpr mode_t read_write_for_all = 0666;

/// Keeps the first failure for later, because a filter chain swallows exceptions as it closes.
struct Sink : io::sink {
    const Descriptor* file;
    int* failure;

    std::streamsize write(const char* bytes, std::streamsize count) const {
        if (*failure == 0 && !file->write({bytes, static_cast<std::size_t>(count)})) {
            *failure = errno;
        }
        return count;
    }
};

fs::path hidden_sibling(const fs::path& target) {
    static std::atomic<int> serial = 0;
    return target.parent_path() / fmt::format(".stallscope-{}-{}.part", ::getpid(), serial++);
}

Descriptor open_nameless(const fs::path& folder) {
    return Descriptor(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, read_write_for_all));
}

Descriptor open_new(const fs::path& path) {
    return Descriptor(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, read_write_for_all));
}

} // namespace

struct OutputFile::State {
    std::string name;
    fs::path target;  ///< empty if written straight away
    fs::path partial; ///< its name before `publish`, if it has one yet
    Descriptor file;
    int failure = 0;
    io::filtering_ostreambuf compressor;

    Sink sink() { return {{}, &file, &failure}; }

    void open_unseen() {
        std::error_code error;
        target = fs::weakly_canonical(fs::absolute(name), error);
        if (!error) {
            fs::create_directories(target.parent_path(), error);
        }
        if (error) {
            throw system_failure(name, "write", error.value());
        }
        file = open_nameless(target.parent_path());
        if (!file) { // network file systems have no nameless files
            partial = hidden_sibling(target);
            file = open_new(partial);
        }
    }

    void check() const {
        if (failure != 0 && failure != EPIPE) { // a reader that has seen enough is no error
            throw system_failure(name, "write", failure);
        }
    }
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.name = path == "-" ? "standard output" : path;
    std::error_code ignored;
    if (path == "-" || path == "/dev/stdout") {
        state.file = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    } else if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
        state.file = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
        state.open_unseen();
    }
    if (!state.file) {
        throw system_failure(state.name, "write");
    }
    if (path.ends_with(".gz")) {
        state.compressor.push(io::gzip_compressor());
    } else if (path.ends_with(".zst")) {
        state.compressor.push(io::zstd_compressor());
    }
    if (!state.compressor.empty()) {
        state.compressor.push(state.sink());
    }
}

OutputFile::~OutputFile() {
    if (!state_->partial.empty()) {
        ::unlink(state_->partial.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    const auto count = static_cast<std::streamsize>(bytes.size());
    state_->compressor.empty() ? state_->sink().write(bytes.data(), count)
                               : state_->compressor.sputn(bytes.data(), count);
    state_->check();
}

void OutputFile::finish() {
    State& state = *state_;
    state.compressor.reset();
    state.check();
    if (state.target.empty()) {
        return;
    }
    if (state.partial.empty()) {
        state.partial = hidden_sibling(state.target);
        const std::string nameless = fmt::format("/proc/self/fd/{}", state.file.number());
        if (::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, state.partial.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            throw system_failure(state.name, "write");
        }
    } else if (::fsync(state.file.number()) != 0) { // where a network file system reports a full disk
        throw system_failure(state.name, "write");
    }
    std::error_code no_earlier_file;
    if (const fs::file_status earlier = fs::status(state.target, no_earlier_file); !no_earlier_file) {
        fs::permissions(state.partial, earlier.permissions(), no_earlier_file);
    }
}

void OutputFile::publish() {
    if (!state_->target.empty() && ::rename(state_->partial.c_str(), state_->target.c_str()) != 0) {
        throw system_failure(state_->name, "write");
    }
    state_->partial.clear();
}

OutputFile& Outputs::open(const std::string& path, bool regenerated) {
    const std::lock_guard lock(mutex_);
    if (!regenerated) {
        paths_.push_back(path);
    }
    return *files_.emplace_back(std::make_unique<OutputFile>(path));
}

void Outputs::discard() {
    files_.clear();
    paths_.clear();
}

void Outputs::publish() {
    paths_.clear();
    for (const auto& file : files_) {
        file->finish();
    }
    for (const auto& file : std::exchange(files_, {})) {
        file->publish();
    }
}

void check_writable(const std::string& path) {
    if (path == "-" || path == "/dev/stdout") {
        return;
    }
    std::error_code error;
    fs::path nearest = fs::weakly_canonical(fs::absolute(path), error);
    if (error) {
        throw system_failure(path, "write", error.value());
    }
    const fs::file_status status = fs::status(path, error);
    if (fs::exists(status) && (::access(path.c_str(), W_OK) != 0 || fs::is_directory(status) != path.ends_with('/'))) {
        throw system_failure(path, "write", fs::is_directory(status) && !path.ends_with('/') ? EISDIR : errno);
    }
    if (fs::is_other(status)) {
        return;
    }
    if (fs::is_regular_file(status)) {
        nearest = nearest.parent_path();
    }
    while (!fs::exists(nearest, error) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    // Permissions do not show a read-only or virtual file system, least of all to root.
    if (!open_nameless(nearest)) {
        const fs::path trial = hidden_sibling(nearest / "");
        if (!open_new(trial)) {
            throw system_failure(path, "write");
        }
        ::unlink(trial.c_str());
    }
}

} // namespace stallscope::host
