#include "names.hpp"

#include <stallscope/display.hpp>

#include <cctype>
#include <unordered_set>

namespace stallscope::report {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Without a function's `void` and its namespaces.
std::string unqualified(std::string_view name) {
    constexpr std::string_view no_result = "void ";
    name.remove_prefix(name.starts_with(no_result) && contains(name, "::") ? no_result.size() : 0);
    const std::string text = replace_all(name, "(anonymous namespace)::", "");
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.compare(at, 2, "::") != 0 || plain.empty() || !is_in_word(plain.back())) {
            plain += text[at];
            continue;
        }
        while (!plain.empty() && is_in_word(plain.back())) {
            plain.pop_back();
        }
        ++at;
    }
    return plain;
}

bool is_path(std::string_view name) {
    return contains(name, "/") && name.find_first_of(" <(") == std::string_view::npos;
}

/// A path keeps its end, which tells it from its neighbours.
std::string end_of(std::string_view path, std::size_t width) {
    return "…" + std::string(path.substr(first_characters(path, character_count(path) - width + 1).size()));
}

std::size_t shared_start(std::string_view a, std::string_view b) {
    return static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
}

/// The start of the name, and the stretch around byte `telling`.
std::string cut_around(std::string_view name, std::size_t telling, std::size_t width) {
    if (character_count(name) <= width || character_count(name.substr(0, telling)) + 1 < width) {
        return shortened(name, width);
    }
    const std::size_t head = (width / 2) - 1;
    const std::size_t tail = width - head - 1;
    telling = std::min(telling, name.size() - 1);
    std::size_t from = telling;
    while (is_in_word(name[from - 1]) && telling - from < tail / 2) {
        --from;
    }
    from = std::min(from, name.size() - tail);
    while (from < name.size() && !starts_character(name[from])) {
        ++from;
    }
    return std::string(first_characters(name, head)) + "…" + shortened(name.substr(from), tail);
}

} // namespace

TextMap<std::string> short_names(std::vector<std::string> names, std::size_t width) {
    constexpr std::size_t least_width_to_tell = 12;
    std::unordered_set<std::string> taken;
    std::vector<std::pair<std::string, std::string>> long_ones; // without qualifiers, and whole
    for (std::string& name : names) {
        if (character_count(name) <= width) {
            taken.insert(std::move(name));
        } else {
            std::string plain = unqualified(name);
            long_ones.emplace_back(std::move(plain), std::move(name));
        }
    }
    std::sort(long_ones.begin(), long_ones.end());
    long_ones.erase(std::unique(long_ones.begin(), long_ones.end()), long_ones.end());
    TextMap<std::string> result;
    TextMap<std::size_t> repeats;
    for (std::size_t at = 0; at < long_ones.size(); ++at) {
        const auto& [plain, whole] = long_ones[at];
        if (width < least_width_to_tell) {
            result.emplace(whole, shortened(plain, width));
            continue;
        }
        const std::size_t telling =
            std::max(at > 0 ? shared_start(plain, long_ones[at - 1].first) : 0,
                     at + 1 < long_ones.size() ? shared_start(plain, long_ones[at + 1].first) : 0);
        const std::string wanted = is_path(whole) ? end_of(whole, width) : cut_around(plain, telling, width);
        std::string label = wanted;
        while (!taken.insert(label).second) {
            const std::string number = " #" + std::to_string(++repeats[wanted] + 1);
            label = shortened(wanted, width - number.size()) + number;
        }
        result.emplace(whole, std::move(label));
    }
    return result;
}

} // namespace stallscope::report
