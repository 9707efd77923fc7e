// Numbers as people and their locales write them.
#pragma once

#include <stallscope/text.hpp>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace stallscope {

/// The decimal mark. The other of the two marks, spaces of any kind and apostrophes group digits.
enum class Decimal : char { point = '.', comma = ',' };

/// Whether a cell says "no value": empty, `-`, `n/a`, `no data`, `nan` and the like.
inline bool means_absent(std::string_view cell) {
    constexpr std::array<std::string_view, 10> spellings{"",        "-",   "n/a",  "#n/a", "na",
                                                         "no data", "nan", "-nan", "null", "none"};
    cell = trim(cell);
    return std::any_of(spellings.begin(), spellings.end(),
                       [&](std::string_view spelling) { return equal_ignoring_case(cell, spelling); });
}

namespace detail {

/// The length of the group separator that `text` starts with, or 0.
inline std::size_t group_separator(std::string_view text, Decimal decimal) {
    if (text.front() == (decimal == Decimal::point ? ',' : '.') || text.front() == ' ' || text.front() == '\'') {
        return 1;
    }
    // No-break, narrow no-break and thin spaces, the typographic apostrophe, and Latin-1's no-break space.
    for (const std::string_view separator : {"\u00a0", "\u202f", "\u2009", "\u2019", "\xa0"}) {
        if (text.starts_with(separator)) {
            return separator.size();
        }
    }
    return 0;
}

/// Rewrites a number in C's notation, or gives nothing if its digits are not grouped as any locale does.
inline std::optional<std::string> plain_number(std::string_view text, Decimal decimal) {
    std::string plain;
    if (text.starts_with('-') || text.starts_with("\u2212")) {
        plain = "-";
        text.remove_prefix(text.front() == '-' ? 1 : 3);
    } else if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    const bool leading_zero = text.starts_with('0');
    std::size_t group = 0;
    bool grouped = false;
    while (!text.empty()) {
        if (is_digit(text.front())) {
            plain += text.front();
            text.remove_prefix(1);
            ++group;
        } else if (const std::size_t length = group_separator(text, decimal); length != 0) {
            if (leading_zero || group > 3 || group < (grouped ? 2U : 1U)) { // India groups by two
                return std::nullopt;
            }
            text.remove_prefix(length);
            grouped = true;
            group = 0;
        } else {
            break;
        }
    }
    if ((grouped && group != 3) || text.starts_with('-')) {
        return std::nullopt;
    }
    if (text.starts_with(static_cast<char>(decimal))) {
        plain += '.';
        text.remove_prefix(1);
    }
    return plain.append(text);
}

inline std::optional<double> read_plain(const std::string& plain) {
    double value = 0;
#ifdef __cpp_lib_to_chars
    const auto [stop, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    const bool whole = error == std::errc() && stop == plain.data() + plain.size();
#else // libc++ before 20
    char* stop = nullptr;
    value = std::strtod(plain.c_str(), &stop);
    const bool whole = !plain.empty() && stop == plain.data() + plain.size();
#endif
    return whole && value == value ? std::optional(value) : std::nullopt; // NOLINT(misc-redundant-expression): NaN
}

/// Most cells are a few digits with marks between them. One exact operation then gives the correctly rounded value.
inline bool read_short(std::string_view text, Decimal decimal, int power, double& value) {
    static constexpr std::array<double, 23> powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char* at = text.data();
    const char* const end = at + text.size();
    std::uint64_t digits = 0;
    const auto take_digits = [&] {
        const char* const start = at;
        for (; at != end && is_digit(*at); ++at) {
            digits = (digits * 10) + static_cast<unsigned>(*at - '0');
        }
        return static_cast<int>(at - start);
    };
    int count = take_digits();
    if (count == 0) {
        return false;
    }
    if (count <= 3 && text.front() != '0') {
        for (const char group = decimal == Decimal::point ? ',' : '.'; at != end && *at == group; count += 3) {
            if (++at; take_digits() != 3) {
                return false;
            }
        }
    }
    if (at != end && *at == static_cast<char>(decimal)) {
        ++at;
        const int decimals = take_digits();
        count += decimals;
        power -= decimals;
    }
    if (at != end || count > 19 || digits >> 53U != 0 || power < -22 || power > 22) {
        return false;
    }
    const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
    value =
        power < 0 ? exact / powers[static_cast<std::size_t>(-power)] : exact * powers[static_cast<std::size_t>(power)];
    return true;
}

inline std::optional<double> read_any(std::string_view text, Decimal decimal, int power) {
    const auto plain = plain_number(trim(text), decimal);
    const auto value = plain ? read_plain(*plain) : std::nullopt;
    if (!value || power == 0) {
        return value;
    }
    const std::string shift = "e" + std::to_string(power);
    const auto shifted = read_plain(*plain + shift);
    return shifted ? *shifted : *value * read_plain("1" + shift).value_or(1);
}

} // namespace detail

/// The number times 10^`power`, rounded once. Nothing if the text is no number, NaN included.
inline std::optional<double> parse_number(std::string_view text, Decimal decimal = Decimal::point, int power = 0) {
    double value = 0;
    return detail::read_short(text, decimal, power, value) ? value : detail::read_any(text, decimal, power);
}

/// A whole number with all its 64 bits: `12`, `1,234`, `12.0`, `1.2e1` or `0x0c`.
inline std::optional<std::int64_t> parse_integer(std::string_view text, Decimal decimal = Decimal::point) {
    const auto exact = [](std::string_view digits, int base) -> std::optional<std::int64_t> {
        std::int64_t value = 0;
        const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
        return error == std::errc() && stop == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
    };
    text = trim(text);
    if (const auto value = text.starts_with("0x") ? exact(text.substr(2), 16) : exact(text, 10)) {
        return value;
    }
    const std::string plain = detail::plain_number(text, decimal).value_or("");
    if (const auto value = exact(plain, 10)) {
        return value;
    }
    const double real = detail::read_plain(plain).value_or(0.5);
    const bool whole = real > -9e18 && real < 9e18 && static_cast<double>(static_cast<std::int64_t>(real)) == real;
    return whole ? std::optional(static_cast<std::int64_t>(real)) : std::nullopt;
}

/// Works out a file's decimal mark from its numeric cells. Decide once per file, never per cell.
class DecimalGuess {
public:
    void observe(std::string_view cell) {
        if (std::none_of(cell.begin(), cell.end(), [](char c) { return c == '.' || c == ','; })) {
            return;
        }
        const bool point = parse_number(cell, Decimal::point).has_value();
        const bool comma = parse_number(cell, Decimal::comma).has_value();
        if (point != comma) {
            ++(point ? points_ : commas_);
        } else if (point && ambiguous_.empty()) {
            ambiguous_ = cell;
        }
    }

    /// Nothing until a cell has settled it.
    std::optional<Decimal> decided() const {
        if (points_ == commas_) {
            return std::nullopt;
        }
        return points_ > commas_ ? Decimal::point : Decimal::comma;
    }
    /// The first cell that reads both ways, such as `1,234`, or empty.
    const std::string& ambiguous() const { return ambiguous_; }

private:
    std::size_t points_ = 0;
    std::size_t commas_ = 0;
    std::string ambiguous_;
};

} // namespace stallscope
