#include "decoded/json_rows.hpp"

#include <stallscope/input.hpp>
#include <stallscope/json_stream.hpp>
#include <stallscope/numbers.hpp>

namespace stallscope::sqtt {
namespace {

class Handler {
public:
    explicit Handler(const JsonRows& rows) : rows_(&rows) {}

    void open(bool is_map) {
        lists_ += is_map && lists_ == 0 ? 0 : 1;
        size_ = 0;
    }
    void close() {
        if (lists_ == 2) {
            rows_->on_row(key_, {row_.data(), size_});
        }
        lists_ = std::max(lists_ - 1, 0);
    }
    void key(std::string_view text) { key_ = text; }
    void number(std::string_view digits) {
        std::int64_t value = 0;
        const char* const end = digits.data() + digits.size();
        if (const auto [stop, error] = std::from_chars(digits.data(), end, value); stop != end) {
            value = parse_integer(digits).value_or(-1);
        }
        lists_ == 0 ? rows_->on_number(key_, value) : push(value);
    }
    void string(std::string_view /*text*/) { push(-1); }
    void boolean(bool value) { push(value ? 1 : 0); }
    void null() { push(-1); }

private:
    void push(std::int64_t value) {
        if (size_ < row_.size()) {
            row_[size_++] = value;
        }
    }

    const JsonRows* rows_;
    std::string key_;
    int lists_ = 0; ///< the depth, counted from the outermost list
    std::array<std::int64_t, 8> row_{};
    std::size_t size_ = 0;
};

} // namespace

std::optional<std::string> JsonRows::read(Context& context, const std::string& path) const {
    constexpr std::size_t block_bytes = std::size_t{1} << 15U;
    Input input(context, path, Input::text | Input::allow_cut);
    Handler handler(*this);
    JsonStream stream(handler, path);
    try {
        for (std::string block; input.append_to(block, block_bytes) != 0; block.clear()) {
            stream.feed(block);
        }
        stream.finish();
    } catch (const InputError& error) {
        return error.what();
    }
    return std::nullopt;
}

} // namespace stallscope::sqtt
