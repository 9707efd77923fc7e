// YAML that can be rearranged, and written as PyYAML writes it, which is what rocprof-compute's hashes are taken over.
#pragma once

#include <stallscope/node.hpp>

namespace stallscope::amd_split {

struct Yaml {
    enum class Kind : std::uint8_t { text, literal, list, map }; ///< a literal is a number, a boolean or null

    Kind kind = Kind::map;
    std::string text{};
    std::string key{}; ///< in its parent map
    std::vector<Yaml> children{};

    static Yaml of(std::string_view text) { return {Kind::text, std::string(text)}; }
    static Yaml of(const Node& node);
    static Yaml list() { return {Kind::list}; }
    /// A map with one member.
    static Yaml wrap(std::string_view key, Yaml value);

    /// Adds a member to a map.
    void set(std::string_view name, Yaml value);
    /// Null if the map has no such member.
    const Yaml* find(std::string_view name) const;
};

/// Block style, ASCII only, folded at 80 columns.
std::string write_yaml(const Yaml& map);

} // namespace stallscope::amd_split
