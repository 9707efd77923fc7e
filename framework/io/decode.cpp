#include "io/decode.hpp"

#include "io/descriptor.hpp"

#include <cstdint>
#include <cstring>
#include <iconv.h>

namespace stallscope::host {
namespace {

class Utf16 : public Source {
public:
    Utf16(std::unique_ptr<Source> source, std::string path)
        : source_(std::move(source)), path_(std::move(path)), converter_(iconv_open("UTF-8", "UTF-16")) {
        if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
            throw system_failure(path_, "decode UTF-16");
        }
    }
    ~Utf16() override { iconv_close(converter_); }

protected:
    std::size_t read_some(char* buffer, std::size_t capacity) override {
        if (taken_ == text_.size()) {
            convert_block();
        }
        const std::size_t size = text_.copy(buffer, capacity, taken_);
        taken_ += size;
        return size;
    }

private:
    void convert_block() {
        constexpr std::size_t block_bytes = std::size_t{1} << 16U;
        const std::size_t carried = raw_.size(); // half a character
        raw_.resize(block_bytes);
        raw_.resize(carried + source_->read(raw_.data() + carried, block_bytes - carried));
        text_.resize(2 * block_bytes);
        char* in = raw_.data();
        char* out = text_.data();
        std::size_t in_left = raw_.size();
        std::size_t out_left = text_.size();
        if (iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX && errno != EINVAL) {
            throw system_failure(path_, "decode UTF-16");
        }
        raw_.erase(0, raw_.size() - in_left);
        text_.resize(text_.size() - out_left);
        taken_ = 0;
    }

    std::unique_ptr<Source> source_;
    std::string path_;
    iconv_t converter_;
    std::string raw_;
    std::string text_;
    std::size_t taken_ = 0;
};

class LineEnds : public Source {
public:
    explicit LineEnds(std::unique_ptr<Source> source) : source_(std::move(source)) {}

protected:
    std::size_t read_some(char* buffer, std::size_t capacity) override {
        for (;;) {
            const std::size_t size = source_->read(buffer, capacity);
            if (size == 0 || (!after_return_ && std::memchr(buffer, '\r', size) == nullptr)) {
                return size;
            }
            if (const std::size_t kept = rewrite(buffer, size); kept != 0) {
                return kept;
            }
        }
    }

private:
    /// Any run of "\r", with the "\n" after it, is one line end.
    std::size_t rewrite(char* buffer, std::size_t size) {
        std::size_t kept = 0;
        for (const char byte : std::string_view(buffer, size)) {
            if (!after_return_ || (byte != '\n' && byte != '\r')) {
                buffer[kept++] = byte == '\r' ? '\n' : byte;
            }
            after_return_ = byte == '\r';
        }
        return kept;
    }

    std::unique_ptr<Source> source_;
    bool after_return_ = false;
};

} // namespace

std::unique_ptr<Source> decoded(std::unique_ptr<Source> source, const std::string& path) {
    if (const std::string_view mark = source->peek(2); mark == "\xff\xfe" || mark == "\xfe\xff") {
        source = std::make_unique<Utf16>(std::move(source), path);
    } else if (std::string utf8_mark = "\xef\xbb\xbf"; source->peek(utf8_mark.size()) == utf8_mark) {
        source->read(utf8_mark.data(), utf8_mark.size());
    }
    return std::make_unique<LineEnds>(std::move(source));
}

} // namespace stallscope::host
