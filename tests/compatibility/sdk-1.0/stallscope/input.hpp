// Reading files. The host unpacks gzip and zstd, decodes text, enforces the limits and shows progress.
#pragma once

#include <stallscope/context.hpp>

namespace stallscope {

class Input {
public:
    /// UTF-8 with "\n" line ends, whatever the file has.
    static constexpr std::uint32_t text = SS_OPEN_TEXT;
    static constexpr std::uint32_t bytes = 0;
    /// Add this to take what is sound of a compressed file that breaks off; the host warns.
    static constexpr std::uint32_t allow_cut = SS_OPEN_ALLOW_CUT;

    Input(Context& context, std::string path, std::uint32_t flags = text)
        : path_(std::move(path)),
          handle_(detail::check(detail::host->open_input(context.handle(), detail::to_c(path_), flags))) {}

    /// Returns less than `capacity` only at the end.
    std::size_t read(char* buffer, std::size_t capacity) {
        std::uint64_t size = 0;
        detail::check(detail::host->read_input(handle_.get(), buffer, capacity, &size));
        return size;
    }

    /// Appends up to `count` bytes, and returns how many.
    std::size_t append_to(std::string& buffer, std::size_t count) {
        const std::size_t before = buffer.size();
        buffer.resize(before + count);
        buffer.resize(before + read(buffer.data() + before, count));
        return buffer.size() - before;
    }

    /// All that is left, valid as long as this input.
    std::string_view rest() {
        ss_text all{};
        detail::check(detail::host->read_rest(handle_.get(), &all));
        return detail::from_c(all);
    }

    const std::string& path() const { return path_; }
    std::string place(std::size_t line) const { return path_ + ":" + std::to_string(line); }

private:
    std::string path_;
    detail::Owned<ss_input> handle_;
};

inline std::string read_file(Context& context, const std::string& path, std::uint32_t flags = Input::text) {
    return std::string(Input(context, path, flags).rest());
}

inline Document load_json(Context& context, const std::string& path) {
    return parse_json(Input(context, path).rest(), path);
}

/// Streams a text file by lines, or by blocks of whole lines.
class LineReader {
public:
    LineReader(Context& context, std::string path, std::uint32_t flags = Input::text)
        : input_(context, std::move(path), flags | Input::text) {}

    /// The next line without its end, valid until the next call.
    bool next(std::string_view& line) {
        std::size_t end = buffer_.find('\n', start_);
        while (end == std::string::npos && refill()) {
            end = buffer_.find('\n', searched_);
        }
        if (start_ == buffer_.size()) {
            return false;
        }
        unterminated_ = end == std::string::npos;
        line = std::string_view(buffer_).substr(start_, end - start_);
        start_ = unterminated_ ? buffer_.size() : end + 1;
        ++line_;
        return true;
    }

    /// Appends whole lines, about `bytes` of them, with their ends. False if there are none left.
    bool append_lines(std::string& block, std::size_t bytes) {
        const std::size_t before = block.size();
        block.append(buffer_, start_);
        buffer_.clear();
        start_ = 0;
        std::size_t end = std::string::npos;
        while (end == std::string::npos && input_.append_to(block, bytes) == bytes) {
            end = std::string_view(block).substr(before).rfind('\n');
            check_length(end == std::string::npos ? block.size() - before : 0);
        }
        if (end != std::string::npos) {
            buffer_.assign(block, before + end + 1);
            block.resize(before + end + 1);
        }
        const std::string_view added = std::string_view(block).substr(before);
        for (std::size_t at = added.find('\n'); at != std::string_view::npos; at = added.find('\n', at + 1)) {
            ++line_;
        }
        return !added.empty();
    }

    /// The number of the line read last, from 1.
    std::size_t line() const { return line_; }
    std::string place() const { return input_.place(line_); }
    const Input& input() const { return input_; }
    /// Whether the line read last had no end, as when a file is cut off.
    bool unterminated() const { return unterminated_; }

private:
    bool refill() {
        constexpr std::size_t block_bytes = std::size_t{1} << 17U;
        buffer_.erase(0, std::exchange(start_, 0));
        searched_ = buffer_.size();
        check_length(searched_);
        return input_.append_to(buffer_, block_bytes) != 0;
    }
    void check_length(std::size_t bytes) const {
        if (bytes > longest_) {
            throw InputError(input_.place(line_ + 1), "this line's length is " + past_limit("line-bytes"));
        }
    }

    Input input_;
    std::string buffer_;
    std::size_t start_ = 0;
    std::size_t searched_ = 0;
    std::size_t line_ = 0;
    std::size_t longest_ = limit("line-bytes");
    bool unterminated_ = false;
};

} // namespace stallscope
