// Limits on input, far above real use. They are set once, from the command line, before any thread starts.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace stallscope::host {

struct Limit {
    std::string_view name;
    std::uint64_t value;
    std::string_view help;
};

std::span<const Limit> limits();
/// 0 for an unknown name.
std::uint64_t limit_named(std::string_view name);
/// Takes `NAME=NUMBER`, where the number may end in K, M or G for a power of 1024.
void set_limit(std::string_view assignment);

} // namespace stallscope::host
