// Tables that write each metric once for all architectures; docs/amd-panels.md describes them.
#pragma once

#include "yaml.hpp"

namespace stallscope::amd_split {

inline constexpr std::array<std::string_view, 6> architectures{"gfx908", "gfx90a", "gfx940",
                                                               "gfx941", "gfx942", "gfx950"};

/// The `metric_table` that rocprof-compute's format has in place of a table with a `layout`. Adds the text `about`
/// each of its metrics to `descriptions`.
Yaml spell_out(const Node& unified, const Node& table, std::string_view architecture, Yaml& descriptions);

} // namespace stallscope::amd_split
