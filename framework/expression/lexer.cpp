#include "expression/lexer.hpp"

#include <stallscope/display.hpp>
#include <stallscope/error.hpp>

#include <array>

namespace stallscope::host::expression {
namespace {

bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_word(char c) { return starts_word(c) || is_digit(c) || c == '.'; }

/// For the operators of other languages.
std::string_view advice_for(char symbol) {
    switch (symbol) {
    case '=': return "; write == to compare";
    case '&': return "; write \"and\"";
    case '|': return "; write \"or\"";
    case '!': return "; write \"not\"";
    case '^': return "; write ** for a power";
    case '?': return "; write \"a if condition else b\"";
    default: return "; put an unusual name between back-quotes";
    }
}

} // namespace

Token Lexer::take() {
    skip_spaces();
    Token token{Token::Kind::symbol, {}, offset_};
    const char first = at(offset_);
    if (offset_ == source_.size()) {
        token.kind = Token::Kind::end;
    } else if (is_digit(first) || (first == '.' && is_digit(at(offset_ + 1)))) {
        token.kind = Token::Kind::number;
        token.text = scan_number();
    } else if (starts_word(first) || (first == '$' && starts_word(at(offset_ + 1)))) {
        token.kind = Token::Kind::word;
        token.text = scan_word();
    } else if (first == '"' || first == '\'' || first == '`') {
        token.kind = first == '`' ? Token::Kind::quoted_name : Token::Kind::text;
        token.text = scan_quoted();
    } else {
        token.text = scan_symbol();
    }
    return std::exchange(next_, std::move(token));
}

bool Lexer::accept(std::string_view spelling) {
    if (!next_.is(spelling)) {
        return false;
    }
    take();
    return true;
}

void Lexer::fail(std::size_t offset, const std::string& message) const {
    constexpr std::size_t context = 30;
    std::size_t start = offset > context ? offset - context : 0;
    while (start > 0 && !starts_character(source_[start])) {
        --start;
    }
    const std::string excerpt = (start > 0 ? "\u2026" : "") + shortened(source_.substr(start), 2 * context);
    throw InputError("at character " + std::to_string(character_count(source_.substr(0, offset)) + 1) + " of \"" +
                     printable(excerpt) + "\": " + message);
}

void Lexer::skip_spaces() {
    for (char next = at(offset_); next == ' ' || next == '\t' || next == '\r' || next == '\n';) {
        next = at(++offset_);
    }
}

// Takes letters too, so that `12ms` is one bad number and not a number and a name.
std::string Lexer::scan_number() {
    const std::size_t start = offset_;
    while (continues_word(at(offset_))) {
        const bool signed_exponent = to_lower(at(offset_)) == 'e' && (at(offset_ + 1) == '+' || at(offset_ + 1) == '-');
        offset_ += signed_exponent ? 2 : 1;
    }
    return std::string(source_.substr(start, offset_ - start));
}

std::string Lexer::scan_word() {
    const std::size_t start = offset_++;
    while (continues_word(at(offset_))) {
        ++offset_;
    }
    std::string word(source_.substr(start, offset_ - start));
    if (at(offset_) != '[') {
        return word;
    }
    const std::size_t close = source_.find(']', offset_);
    const std::string_view index = trim(source_.substr(offset_ + 1, close - offset_ - 1));
    if (close == std::string_view::npos || index.empty() || !std::all_of(index.begin(), index.end(), is_digit)) {
        fail(offset_, "expected a whole number between [ and ]");
    }
    offset_ = close + 1;
    return word.append("[").append(index).append("]");
}

std::string Lexer::scan_quoted() {
    const std::size_t start = offset_;
    const char quote = source_[offset_++];
    std::string text;
    for (; offset_ < source_.size() && source_[offset_] != quote; ++offset_) {
        if (source_[offset_] == '\\' && (at(offset_ + 1) == quote || at(offset_ + 1) == '\\')) {
            ++offset_;
        }
        text += source_[offset_];
    }
    if (offset_++ == source_.size()) {
        fail(start, "this quote is never closed");
    }
    if (quote == '`' && text.empty()) {
        fail(start, "a name cannot be empty");
    }
    return text;
}

std::string Lexer::scan_symbol() {
    const std::string_view rest = source_.substr(offset_);
    static constexpr auto symbols = std::to_array<std::string_view>(
        {"(", ")", ",", "+", "-", "**", "*", "//", "/", "!=", "==", "<=", ">=", "<", ">", "%"});
    for (const std::string_view symbol : symbols) {
        if (rest.front() == symbol.front() && rest.starts_with(symbol)) {
            offset_ += symbol.size();
            return std::string(symbol);
        }
    }
    fail(offset_,
         "unexpected \"" + printable(first_characters(rest, 1)) + "\"" + std::string(advice_for(rest.front())));
}

} // namespace stallscope::host::expression
