#include "data/spelling.hpp"

#include <stallscope/suggest.hpp>

namespace stallscope::host {

bool is_slip(std::string_view typed, std::string_view known, Suspicion suspicion) {
    const std::size_t length = known.size();
    if (typed == known || typed.size() > length + 2 || length > typed.size() + 2) {
        return false;
    }
    const auto same = [](char a, char b) { return to_lower(a) == to_lower(b); };
    while (!typed.empty() && !known.empty() && same(typed.front(), known.front())) {
        typed.remove_prefix(1);
        known.remove_prefix(1);
    }
    const bool is_plural = typed.size() + known.size() == 1 && (typed == "s" || known == "s");
    while (!typed.empty() && !known.empty() && same(typed.back(), known.back())) {
        typed.remove_suffix(1);
        known.remove_suffix(1);
    }
    if (typed.empty() && known.empty()) {
        return true;
    }
    if (length < 4 || std::ranges::any_of(typed, is_digit) || std::ranges::any_of(known, is_digit)) {
        return false;
    }
    const bool high = suspicion == Suspicion::high;
    if (typed.size() + known.size() == 1) {
        return high || !is_plural;
    }
    if (typed.size() == 1 && known.size() == 1) {
        return length >= (high ? 5U : 6U);
    }
    const bool swapped = typed.size() == 2 && known.size() == 2 && same(typed[0], known[1]) && same(typed[1], known[0]);
    return swapped || (high && length >= 10 && edit_distance(typed, known) == 2);
}

std::string meant_name(std::string_view typed, const std::vector<std::string>& known, Suspicion suspicion) {
    const auto found =
        std::ranges::find_if(known, [&](const std::string& name) { return is_slip(typed, name, suspicion); });
    return found == known.end() ? std::string() : *found;
}

} // namespace stallscope::host
