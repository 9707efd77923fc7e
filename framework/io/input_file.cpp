#include "io/input_file.hpp"

#include "io/decode.hpp"
#include "io/descriptor.hpp"
#include "io/session.hpp"

#include <stallscope/context.hpp>

#include <fcntl.h>
#include <sys/stat.h>

namespace stallscope::host {
namespace {

class FileSource : public Source {
public:
    FileSource(std::string path, std::function<void(double)> on_progress)
        : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)),
          on_progress_(std::move(on_progress)) {
        struct stat status{};
        if (!file_ || ::fstat(file_.number(), &status) != 0) {
            throw system_failure(path_, "open");
        }
        size_ = static_cast<std::size_t>(status.st_size);
    }

    std::size_t size() const { return size_; }

protected:
    std::size_t read_some(char* buffer, std::size_t capacity) override {
        check_cancelled();
        const ssize_t count = ::read(file_.number(), buffer, capacity);
        if (count < 0) {
            throw system_failure(path_, "read");
        }
        done_ += static_cast<std::size_t>(count);
        if (on_progress_ && size_ != 0) {
            on_progress_(static_cast<double>(done_) / static_cast<double>(size_));
        }
        return static_cast<std::size_t>(count);
    }

private:
    std::string path_;
    Descriptor file_;
    std::function<void(double)> on_progress_;
    std::size_t size_ = 0;
    std::size_t done_ = 0;
};

} // namespace

InputFile::InputFile(std::string path, InputOptions options) : path_(std::move(path)) {
    auto file = std::make_unique<FileSource>(path_, std::move(options.on_progress));
    file_size_ = file->size();
    source_ = std::move(file);
    if (!options.on_damage) {
        options.on_damage = [path = path_](const std::string& reason) { throw InputError(path, reason); };
    }
    // Twice, for a compressed report that was compressed again to be sent.
    for (int layer = 0; layer < 2 && is_packed(*source_); ++layer) {
        source_ = unpacked(std::move(source_), path_, layer == 0 ? file_size_ : 0, options.on_damage);
    }
    if (options.text) {
        source_ = decoded(std::move(source_), path_);
    }
}

// What lies on the disk is no surprise to its user, so the limit concerns only what that grows to.
std::string_view InputFile::rest() { return rest("document-bytes", 2 * file_size_); }

std::string_view InputFile::rest(std::string_view limit_name, std::size_t always_allowed) {
    const std::size_t most = std::max(limit(limit_name), always_allowed);
    for (std::size_t wanted = std::min(file_size_, most) + 1;;
         wanted = std::min(rest_.size(), most + 1 - rest_.size())) {
        const std::size_t before = rest_.size();
        rest_.resize(before + wanted);
        rest_.resize(before + read(rest_.data() + before, wanted));
        if (rest_.size() < before + wanted) {
            return rest_;
        }
        if (rest_.size() > most) {
            throw InputError(path_, "its size is " + past_limit(limit_name));
        }
    }
}

} // namespace stallscope::host
