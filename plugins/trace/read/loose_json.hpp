// Streams JSON as profilers really write it: with bare words and blanks for values, stray commas, and strings whose
// quotes, backslashes and control bytes are not escaped. No JSON library reads that. Valid JSON is read exactly.
#pragma once

#include "recording.hpp"

#include <stallscope/input.hpp>

namespace stallscope::trace {

class LooseJson {
public:
    LooseJson(Context& context, const std::string& path) : input_(context, path, Input::text | Input::allow_cut) {}

    // For containers of any size. Each `visit` must consume one value.
    template <class Visit> void stream_members(const Visit& visit) {
        for (bool more = enter('{'); more && !cut_off_;) {
            std::string key;
            hold([&] { key = (more = before_member()) ? key_and_colon() : ""; });
            require_sound();
            if (more && !cut_off_) {
                visit(key);
            }
        }
    }
    template <class Visit> void stream_items(const Visit& visit) {
        for (bool more = enter('['); more && !cut_off_;) {
            hold([&] { more = before_item(); });
            if (more && !cut_off_) {
                visit();
            }
        }
    }
    void stream_past();
    /// Goes on to the next "{" that starts an event. For use after `hold` found damage.
    void find_next_event();

    /// Runs `parse` with one whole value in memory, again if need be. False if the value is damaged or cut off.
    /// The texts that `parse` took last until the next call of this or of a `stream_` function.
    template <class Parse> bool hold(const Parse& parse) {
        for (;;) {
            const char* const start = at_;
            starved_ = damaged_ = false;
            parse();
            if (!starved_) {
                at_ = damaged_ ? start : at_;
                return !damaged_;
            }
            if (!refill(start)) {
                return false;
            }
        }
    }
    bool cut_off() const { return cut_off_; }

    // Inside `hold`.
    template <class Visit> void members(const Visit& visit) {
        for (bool more = open('{'); more && before_member();) {
            visit(key_and_colon());
        }
    }
    template <class Visit> void items(const Visit& visit) {
        for (bool more = open('['); more && before_item();) {
            visit();
        }
    }
    /// A scalar as written, without its quotes; a container with its brackets.
    std::string_view value();
    /// A string that may hold unescaped quotes anywhere.
    std::string_view free_text();
    /// The member of that name, as `value` gives it.
    std::string_view member(std::string_view name);
    /// The next character that is not white space.
    char peek() {
        while (*at_ == ' ' || *at_ == '\n' || *at_ == '\t') {
            ++at_;
        }
        starved_ |= at_ == end_;
        return *at_;
    }

private:
    bool open(char bracket);
    bool enter(char bracket);
    bool before(char closer) {
        while (peek() == ',') {
            ++at_;
        }
        const bool closes = *at_ == closer;
        at_ += closes ? 1 : 0;
        return !closes && !starved_ && !damaged_;
    }
    bool before_member() { return before('}'); }
    bool before_item() { return before(']') && !(damaged_ = *at_ == '}'); }
    std::string_view key_and_colon();
    std::string_view string(bool is_free);
    bool ends_string(const char* quote, bool is_free, bool& had_bare_quote);
    const char* past_space(const char* from);
    bool starts_member(const char* from, bool of_event);
    bool refill(const char* keep_from);
    void require_sound() const;

    Input input_;
    std::string buffer_;
    const char* at_ = buffer_.c_str(); // the loops rely on the NUL at `end_`
    const char* end_ = at_;
    std::size_t bytes_before_ = 0;
    bool starved_ = false;
    bool damaged_ = false;
    bool cut_off_ = false;
};

/// The text of a string as written. One with an impossible escape, such as a Windows path, was never escaped.
std::string unescaped(std::string_view written);
/// `unknown` unless the text starts with a whole number.
std::int64_t whole_number(std::string_view text);
/// Exact, which a double is not for a time since 1970.
std::int64_t microseconds_as_ns(std::string_view text);

} // namespace stallscope::trace
