// Figures and users' text as people should read them, the same in every report.
#pragma once

#include <stallscope/text.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace stallscope {

/// With that many decimals, and commas between thousands.
inline std::string format_fixed(double value, int decimals) {
    std::array<char, 400> digits{};
    std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                                  std::chars_format::fixed, std::clamp(decimals, 0, 30))
                                        .ptr);
    const std::size_t first = text.starts_with('-') ? 1 : 0;
    for (std::size_t at = std::min(text.find('.'), text.size()); at > first + 3;) {
        text.insert(at -= 3, 1, ',');
    }
    return text;
}

/// Whole numbers in full; others to two decimals, or three digits if they are small.
inline std::string format_number(double value) {
    const double size = std::abs(value);
    if (size != 0 && (size < 0.1 || size >= 1e15)) {
        std::array<char, 32> digits{};
        return {digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::general, 3).ptr};
    }
    return format_fixed(value, value == std::trunc(value) || size >= 1e4 ? 0 : 2);
}

/// `13.32 ms`, `45.56%`, `1.42×`, `3.20 GB/s`; `-` if absent. docs/views.md lists the units that it knows.
inline std::string format_value(double value, std::string_view unit) {
    if (std::isnan(value)) {
        return "-";
    }
    if (std::isinf(value)) {
        return value > 0 ? "inf" : "-inf";
    }
    const auto scaled = [&](std::initializer_list<std::string_view> steps, std::string_view tail) {
        const auto* step = steps.begin();
        for (; std::abs(value) >= 1000 && step + 1 != steps.end(); ++step) {
            value /= 1000;
        }
        return format_number(value) + " " + std::string(*step).append(tail);
    };
    if (unit == "share" || unit == "%") {
        return format_fixed(unit == "share" ? 100 * value : value, 2) + "%";
    }
    if (unit == "x") {
        return format_fixed(value, 2) + "\u00d7";
    }
    if (unit == "ns") {
        return scaled({"ns", "\u00b5s", "ms", "s"}, "");
    }
    if (unit.starts_with("byte") && (unit.size() == 4 || unit[4] == '/')) {
        return scaled({"B", "kB", "MB", "GB", "TB"}, unit.substr(4));
    }
    if (unit == "hz" || unit == "op/s") {
        return scaled({"", "k", "M", "G", "T", "P"}, unit == "hz" ? "Hz" : "op/s");
    }
    if (unit == "id") {
        return replace_all(format_number(value), ",", "");
    }
    if (unit == "address" && value >= 0 && value < 9e18) {
        std::array<char, 20> digits{};
        return "0x" +
               std::string(
                   digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<long long>(value), 16).ptr);
    }
    if (unit == "cycle" && value != 1) {
        unit = "cycles";
    }
    return unit.empty() ? format_number(value) : format_number(value) + " " + std::string(unit);
}

/// Spells out control characters, as `\n` or `\x1b`, so that text cannot steer a terminal or break a line.
inline std::string printable(std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        const bool c1_control =
            byte == 0xc2 && at + 1 < text.size() && (static_cast<unsigned char>(text[at + 1]) & 0xe0U) == 0x80;
        if (c1_control) {
            byte = static_cast<unsigned char>(text[++at]);
        }
        if (byte == '\n') {
            shown += "\\n";
        } else if (byte == '\t') {
            shown += ' ';
        } else if (c1_control || byte < 0x20 || byte == 0x7f) {
            shown += {'\\', 'x', hex[byte >> 4U], hex[byte & 15U]};
        } else {
            shown += text[at];
        }
    }
    return shown;
}

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; }

inline std::size_t character_count(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

/// The first `count` characters.
inline std::string_view first_characters(std::string_view text, std::size_t count) {
    const auto* const end = std::find_if(text.data(), text.data() + text.size(),
                                         [&](char byte) { return starts_character(byte) && count-- == 0; });
    return {text.data(), static_cast<std::size_t>(end - text.data())};
}

/// At most `width` characters, the last an ellipsis if some were cut.
inline std::string shortened(std::string_view text, std::size_t width) {
    if (character_count(text) <= width) {
        return std::string(text);
    }
    return width == 0 ? "" : std::string(first_characters(text, width - 1)) + "\u2026";
}

/// Lines of at most `width` characters, broken between words where possible.
inline std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (text = trim(text); !text.empty();) {
        std::string_view line = first_characters(text, std::max<std::size_t>(width, 1));
        if (const std::size_t space = text.rfind(' ', line.size());
            line.size() < text.size() && space != std::string_view::npos) {
            line = text.substr(0, space);
        }
        lines.emplace_back(trim(line));
        text = trim(text.substr(line.size()));
    }
    return lines;
}

} // namespace stallscope
