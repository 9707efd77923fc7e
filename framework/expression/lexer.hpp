#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stallscope::host::expression {

struct Token {
    enum class Kind : std::uint8_t { end, number, text, word, quoted_name, symbol };

    Kind kind = Kind::end;
    std::string text; ///< without its quotes
    std::size_t offset = 0;

    /// Whether it is this operator or keyword.
    bool is(std::string_view spelling) const {
        return (kind == Kind::symbol || kind == Kind::word) && text == spelling;
    }
};

class Lexer {
public:
    explicit Lexer(std::string_view source) : source_(source) { take(); }

    const Token& peek() const { return next_; }
    Token take();
    /// Takes the next token if it is this operator or keyword.
    bool accept(std::string_view spelling);

    /// Throws an `InputError` that gives the position and the text around it.
    [[noreturn]] void fail(std::size_t offset, const std::string& message) const;

private:
    char at(std::size_t offset) const { return offset < source_.size() ? source_[offset] : '\0'; }
    void skip_spaces();
    std::string scan_number();
    std::string scan_word();
    std::string scan_quoted();
    std::string scan_symbol();

    std::string_view source_;
    std::size_t offset_ = 0;
    Token next_;
};

} // namespace stallscope::host::expression
