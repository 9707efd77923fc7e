#include "io/scratch_folder.hpp"

#include "io/descriptor.hpp"

#include <stallscope/context.hpp>

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>

namespace stallscope::host {
namespace {

Descriptor create(const std::string& path) {
    Descriptor file(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file) {
        throw system_failure(path, "write");
    }
    return file;
}

} // namespace

ScratchFolder::~ScratchFolder() {
    if (!folder_.empty()) {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }
}

std::string ScratchFolder::new_path(std::string_view name) {
    const std::lock_guard lock(mutex_);
    if (folder_.empty()) {
        std::error_code error;
        std::string pattern = std::filesystem::temp_directory_path(error) / "stallscope-XXXXXX";
        if (error || ::mkdtemp(pattern.data()) == nullptr) {
            throw system_failure("TMPDIR", "make a temporary folder", error ? error.value() : errno);
        }
        folder_ = pattern;
    }
    const std::string own_folder = folder_ + "/" + std::to_string(serial_++);
    ::mkdir(own_folder.c_str(), S_IRWXU); // a failure shows when the file is created
    return own_folder + "/" + std::string(base_name(name));
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) {
    std::string path = new_path(name);
    if (!create(path).write(bytes)) {
        throw system_failure(path, "write");
    }
    return path;
}

std::string ScratchFolder::spool(const std::string& pipe) {
    if (copies_.contains(pipe)) {
        return copies_.at(pipe);
    }
    const Descriptor source(pipe == "-" ? ::dup(STDIN_FILENO) : ::open(pipe.c_str(), O_RDONLY | O_CLOEXEC));
    std::string path = new_path("stdin");
    const Descriptor copy = create(path);
    std::string block(std::size_t{1} << 16U, '\0');
    for (std::size_t total = 0; total <= limit("unpacked-bytes");) {
        const ssize_t count = ::read(source.number(), block.data(), block.size());
        if (count < 0 || !copy.write({block.data(), static_cast<std::size_t>(count)})) {
            throw system_failure(pipe, "copy it to a temporary file");
        }
        if (count == 0) {
            return copies_[pipe] = path;
        }
        total += static_cast<std::size_t>(count);
    }
    throw InputError(pipe, "its size is " + past_limit("unpacked-bytes"));
}

bool is_pipe(const std::string& path) {
    std::error_code ignored;
    return path == "-" || path == "/dev/stdin" || std::filesystem::is_fifo(path, ignored);
}

} // namespace stallscope::host
