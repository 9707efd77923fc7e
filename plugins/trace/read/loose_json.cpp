#include "loose_json.hpp"

#include <cstring>

namespace stallscope::trace {
namespace {

std::string_view between(const char* first, const char* last) {
    return {first, static_cast<std::size_t>(last - first)};
}

bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

bool is_event_key(std::string_view key) {
    return key == "pid" || key == "tid" || key == "ts" || key == "dur" || key == "ph" || key == "cat" || key == "args";
}

} // namespace

bool LooseJson::refill(const char* keep_from) {
    constexpr std::size_t block_bytes = std::size_t{1} << 17U;
    const auto used = static_cast<std::size_t>(keep_from - buffer_.data());
    bytes_before_ += used;
    buffer_.erase(0, used);
    if (buffer_.size() > limit("line-bytes")) {
        throw InputError(input_.path(), "the length of the value at byte " + std::to_string(bytes_before_) + " is " +
                                            past_limit("line-bytes"));
    }
    cut_off_ = cut_off_ || input_.append_to(buffer_, std::max(block_bytes, buffer_.size())) == 0;
    end_ = buffer_.data() + buffer_.size();
    at_ = cut_off_ ? end_ : buffer_.data();
    return !cut_off_;
}

void LooseJson::require_sound() const {
    if (damaged_ && !cut_off_) { // without a quotation, since the text may be a secret
        throw InputError(input_.path(),
                         "bad JSON at byte " +
                             std::to_string(bytes_before_ + static_cast<std::size_t>(at_ - buffer_.data())));
    }
}

bool LooseJson::open(char bracket) {
    if (peek() != bracket) {
        value();
        return false;
    }
    ++at_;
    return true;
}

bool LooseJson::enter(char bracket) {
    bool entered = false;
    hold([&] { entered = open(bracket); });
    return entered && !cut_off_;
}

const char* LooseJson::past_space(const char* from) {
    while (is_space(*from)) {
        ++from;
    }
    starved_ |= from == end_;
    return from;
}

/// Whether `, "key":` comes next, with a key of an event if `of_event`.
bool LooseJson::starts_member(const char* from, bool of_event) {
    const char* const comma = past_space(from);
    from = *comma == ',' ? past_space(comma + 1) : comma;
    if (*comma != ',' || *from != '"') {
        return false;
    }
    const char* const key = ++from;
    while (is_letter(*from) || *from == ' ' || *from == '_') {
        ++from;
    }
    starved_ |= from == end_;
    return from != key && is_letter(*key) && *from == '"' && *past_space(from + 1) == ':' &&
           (!of_event || is_event_key(between(key, from)));
}

/// Free text that has had a bare quote may be JSON itself, so only the event's next key or its end closes it.
bool LooseJson::ends_string(const char* quote, bool is_free, bool& had_bare_quote) {
    const char* slashes = quote;
    while (slashes[-1] == '\\') { // the opening quote stops this
        --slashes;
    }
    if ((quote - slashes) % 2 != 0) { // escaped, unless it ends a Windows folder's name
        return starts_member(quote + 1, had_bare_quote);
    }
    const char* const next = past_space(quote + 1);
    if (!is_free) {
        return *next == ',' || *next == ':' || *next == '}' || *next == ']';
    }
    const bool is_strict = std::exchange(had_bare_quote, true);
    if (*next == '}') {
        const char* const after = past_space(next + 1);
        return *after == ']' || (*after == ',' && (!is_strict || *past_space(after + 1) != '"'));
    }
    return starts_member(next, is_strict);
}

std::string_view LooseJson::string(bool is_free) {
    const char* const first = at_ + 1;
    bool had_bare_quote = false;
    for (const char* quote = first; !starved_; ++quote) {
        quote = static_cast<const char*>(std::memchr(quote, '"', static_cast<std::size_t>(end_ - quote)));
        if (quote == nullptr) {
            break;
        }
        if (ends_string(quote, is_free, had_bare_quote)) {
            at_ = quote + 1;
            return between(first, quote);
        }
    }
    starved_ = true;
    at_ = end_;
    return {};
}

std::string_view LooseJson::key_and_colon() {
    if (*at_ != '"') {
        damaged_ = true;
        return {};
    }
    const char* last = at_ + 1;
    while (*last != '"' && *last != '\\' && last != end_) {
        ++last;
    }
    if (*last == '"' && last[1] == ':') {
        return between(std::exchange(at_, last + 2) + 1, last);
    }
    const std::string_view key = string(false);
    damaged_ |= peek() != ':';
    at_ += damaged_ ? 0 : 1;
    return key;
}

std::string_view LooseJson::free_text() { return peek() == '"' ? string(true) : value(); }

std::string_view LooseJson::value() {
    const char opener = peek();
    const char* const first = at_;
    if (opener == '"') {
        return string(false);
    }
    if (opener != '[' && opener != '{') {
        while (*at_ != ',' && *at_ != '}' && *at_ != ']' && *at_ != '\n' && at_ != end_) {
            ++at_;
        }
        starved_ |= at_ == end_;
        return trim(between(first, at_));
    }
    for (std::size_t depth = 0; !starved_;) {
        at_ += std::strcspn(at_, "\"[]{}");
        if (*at_ == '"') {
            string(false);
        } else if (at_ == end_) {
            starved_ = true;
        } else if (const char c = *at_++; c == '[' || c == '{') {
            ++depth;
        } else if (c != '\0' && --depth == 0) {
            break;
        }
    }
    return between(first, at_);
}

std::string_view LooseJson::member(std::string_view name) {
    std::string_view found;
    members([&](std::string_view key) {
        const std::string_view text = value();
        found = key == name ? text : found;
    });
    return found;
}

void LooseJson::stream_past() {
    std::size_t depth = 0;
    do {
        char token = 0;
        hold([&] {
            token = peek();
            if (depth == 0 && token != '[' && token != '{') {
                token = 0;
                value();
            } else if (token == '"') {
                string(false);
            } else if (!starved_) {
                at_ += std::max<std::size_t>(1, std::strcspn(at_, "\"[]{}"));
            }
        });
        depth += token == '[' || token == '{' ? 1 : 0;
        depth -= token == ']' || token == '}' ? 1 : 0;
    } while (depth != 0 && !cut_off_);
}

void LooseJson::find_next_event() {
    constexpr std::string_view own_line = "\n  {";
    constexpr std::string_view compact = "{\"ph\"";
    for (at_ += at_ == end_ ? 0 : 1; !cut_off_; refill(at_)) {
        for (; between(at_, end_).size() >= compact.size(); ++at_) {
            if (between(at_, end_).starts_with(own_line) || between(at_, end_).starts_with(compact)) {
                return;
            }
        }
    }
}

std::string unescaped(std::string_view written) {
    if (!contains(written, "\\")) {
        return std::string(written);
    }
    try {
        return parse_json("[\"" + std::string(written) + "\"]").root().at(0).string();
    } catch (const InputError&) {
        return std::string(written);
    }
}

std::int64_t whole_number(std::string_view text) {
    std::int64_t number = unknown;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::int64_t microseconds_as_ns(std::string_view text) {
    constexpr std::int64_t most = farthest_time / 1000;
    const char* const end = text.data() + text.size();
    std::int64_t whole = unknown;
    const char* at = std::from_chars(text.data(), end, whole).ptr;
    std::int64_t tenths = 0; // of a nanosecond
    if (at != end && *at == '.') {
        ++at;
        for (std::int64_t place = 1000; at != end && is_digit(*at); place /= 10, ++at) {
            tenths += (*at - '0') * place;
        }
    }
    if (at != end) { // an exponent
        double number = absent_number;
        std::from_chars(text.data(), end, number);
        return std::abs(number) < static_cast<double>(most) ? std::llround(number * 1000) : unknown;
    }
    if (whole <= -most || whole >= most) {
        return unknown;
    }
    return (whole * 1000) + ((text.starts_with('-') ? -1 : 1) * ((tenths + 5) / 10));
}

} // namespace stallscope::trace
