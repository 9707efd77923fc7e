// Catching typos in configuration files.
#pragma once

#include <stallscope/node.hpp>
#include <stallscope/suggest.hpp>

namespace stallscope {

/// Refuses anything but a map or null, a key that is not in `known`, and a key twice.
/// `what` completes `"x" is no …`, such as "key of a rule".
inline void check_keys(const Node& map, const std::vector<std::string>& known, std::string_view what) {
    if (map && !map.is_map()) {
        map.fail("expected a map of keys and values");
    }
    std::vector<bool> seen(known.size());
    for (const Node entry : map) {
        const auto position =
            static_cast<std::size_t>(std::find(known.begin(), known.end(), entry.key()) - known.begin());
        if (position == known.size()) {
            throw InputError(entry.place(), "\"" + std::string(entry.key()) + "\" is no " + std::string(what) +
                                                suggestion(entry.key(), known));
        }
        if (seen[position]) {
            entry.fail("this key is there twice");
        }
        seen[position] = true;
    }
}

} // namespace stallscope
