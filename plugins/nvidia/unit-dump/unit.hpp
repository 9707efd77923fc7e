// One hardware unit of a dump: `<unit>.json.gz` and `<unit>_instances.json.gz`.
#pragma once

#include <stallscope/context.hpp>

#include <map>

namespace stallscope::unit_dump {

using Counters = std::map<std::string, double>;

/// How a counter differs between a unit's instances.
struct Spread {
    std::size_t instances = 0;
    double sum = 0;
    double min = 0;
    double max = 0;
    std::string min_instance;
    std::string max_instance;

    void add(std::string_view instance, double value);
    double mean() const { return sum / static_cast<double>(instances); }
    /// The range as a share of the mean.
    double relative_range() const { return max == min ? 0 : (max - min) / std::abs(mean()); }
};

struct Unit {
    std::string name;
    double instances = absent_number;
    double sol_percent = absent_number;
    Counters counters;
    std::map<std::string, Spread> spreads;
};

void read_totals(Context& context, const std::string& path, Unit& unit);
void read_instances(Context& context, const std::string& path, Unit& unit);

} // namespace stallscope::unit_dump
