// Units as profilers spell them, reduced to base units: ns, byte, and per second.
#pragma once

#include <stallscope/text.hpp>

#include <array>
#include <utility>

namespace stallscope {

struct Unit {
    std::string base; ///< such as "ns", "byte", "byte/s" or "hz"
    int power = 0;    ///< a value times 10^power is in `base`; `parse_number` takes it
};

namespace detail {

inline Unit simple_unit(std::string_view text) {
    using Prefix = std::pair<std::string_view, int>;
    constexpr std::array<Prefix, 6> fractions{
        {{"n", -9}, {"u", -6}, {"\u00b5", -6}, {"\u03bc", -6}, {"m", -3}, {"", 0}}};
    constexpr std::array<Prefix, 6> multiples{{{"", 0}, {"k", 3}, {"m", 6}, {"g", 9}, {"t", 12}, {"p", 15}}};
    const std::string lower = to_lower(trim(text));
    const auto after = [&](std::string_view prefix) {
        return lower.starts_with(prefix) ? std::string_view(lower).substr(prefix.size()) : std::string_view();
    };
    for (const auto& [prefix, power] : fractions) {
        if (const auto rest = after(prefix); rest == "s" || rest == "sec" || rest == "second" || rest == "seconds") {
            return {"s", power};
        }
    }
    for (const auto& [prefix, power] : multiples) {
        if (const auto rest = after(prefix); rest == "byte" || rest == "bytes" || rest == "b" || rest == "hz") {
            return {rest == "hz" ? "hz" : "byte", power};
        }
    }
    return {std::string(trim(text)), 0};
}

} // namespace detail

/// `usecond` and `us` give {"ns", 3}; `Gbyte/second` gives {"byte/s", 9}; `cycle/nsecond` and `Ghz` give {"hz", 9}.
/// Prefixes are powers of 1000. An unknown unit stays as it is.
inline Unit parse_unit(std::string_view text) {
    const std::size_t slash = text.find('/');
    Unit unit = detail::simple_unit(text.substr(0, slash));
    if (unit.base == "s") {
        unit = {"ns", unit.power + 9};
    }
    if (slash == std::string_view::npos) {
        return unit;
    }
    const Unit per = detail::simple_unit(text.substr(slash + 1));
    const std::string base = unit.base + "/" + per.base;
    return {base == "cycle/s" ? "hz" : base, unit.power - per.power};
}

} // namespace stallscope
