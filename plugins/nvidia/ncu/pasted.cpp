#include "pasted.hpp"

#include <stallscope/numbers.hpp>
#include <stallscope/units.hpp>

#include <span>

namespace stallscope::ncu {
namespace {

/// Without the "2026-01-31T10:00:00.123Z " of a CI log.
std::string_view without_timestamp(std::string_view line) {
    constexpr std::size_t date = 10;
    if (line.size() <= date || line[date] != 'T' || line[4] != '-' || !is_digit(line[0])) {
        return line;
    }
    const std::size_t end = line.find_first_not_of("0123456789:.", date + 1);
    return end != std::string_view::npos && line[end] == 'Z' ? line.substr(std::min(end + 2, line.size())) : line;
}

bool is_figure(std::string_view word) {
    return word.find_first_not_of("0123456789.,'-\u202f") == std::string_view::npos ||
           (means_absent(word) && word != "None");
}

/// Labels are in title case, and units are not, but for their prefixes.
bool is_unit(std::string_view word, std::string_view first_word) {
    constexpr std::array<std::string_view, 9> counted{"%",      "cycle",  "inst",    "warp",    "block",
                                                      "thread", "sector", "request", "register"};
    const std::string base = parse_unit(word.substr(0, word.find('/'))).base;
    return base == "ns" || base == "byte" || base == "hz" || std::ranges::find(counted, base) != counted.end() ||
           (word == "SM" && first_word == "#") || contains(first_word, "__");
}

} // namespace

std::string_view as_printed(std::string_view line, std::string& buffer) {
    constexpr std::string_view no_break = "\u00a0";
    line = without_timestamp(line);
    while (line.starts_with('>')) {
        line.remove_prefix(line.starts_with("> ") ? 2 : 1);
    }
    if (!line.starts_with('"') && contains(line, no_break)) { // digits may be grouped by either kind of space
        return buffer = replace_all(line, no_break, " ");
    }
    return line;
}

std::string_view rank_tag(std::string_view line) {
    constexpr std::size_t longest = 32;
    const std::string_view start = line.substr(0, longest);
    const std::size_t end = start.find_first_not_of(start.starts_with('[') ? "[0123456789,]" : " 0123456789");
    if (end == std::string_view::npos || end == 0 || (!is_digit(start[end - 1]) && start[end - 1] != ']')) {
        return {};
    }
    for (const std::string_view mark : {": ", "<stdout>: ", "<stdout>:"}) {
        if (start.substr(end).starts_with(mark)) {
            return start.substr(0, end + mark.size());
        }
    }
    return start.substr(end) == ":" ? start : std::string_view();
}

std::optional<PlainRow> collapsed_row(std::string_view text, bool is_summary) {
    const std::vector<std::string_view> all = words(text);
    std::size_t figures = 0;
    while (figures + 1 < all.size() &&
           (is_figure(all[all.size() - figures - 1]) || all[all.size() - figures - 1] == "(!)")) {
        ++figures;
    }
    if (figures == 0 || (is_summary && figures != 3)) {
        return std::nullopt;
    }
    const auto values = std::span(all).last(figures);
    const auto named = std::span(all).first(all.size() - figures);
    const bool has_unit = named.size() > 1 && is_unit(named.back(), named.front());
    PlainRow row{join(named.first(named.size() - (has_unit ? 1 : 0)), " "), std::string(has_unit ? named.back() : ""),
                 join(is_summary ? values.last(1) : values, " ")};
    if (is_summary) {
        row.least = values[0];
        row.greatest = values[1];
    }
    return row;
}

} // namespace stallscope::ncu
