#include "repeats.hpp"

#include <stallscope/launch_rows.hpp>
#include <stallscope/statistics.hpp>

#include <array>
#include <map>

namespace stallscope::diagnose {

std::vector<double> median_of_repeats(const Table& launches, const Table& quantities, const Column& figure) {
    struct Repeats {
        std::optional<std::size_t> first;
        std::vector<double> later{};
    };
    const std::array alike{launches["kernel"], launches["grid"], launches["block"], launches["process"],
                           launches["gpu_id"]};
    const Column launch = launches["launch"];
    const LaunchRows rows(quantities);
    std::map<std::array<std::int64_t, alike.size()>, Repeats> groups;
    for (std::size_t at = 0; at < launches.rows(); ++at) {
        std::array<std::int64_t, alike.size()> key{};
        std::ranges::transform(alike, key.begin(),
                               [&](const Column& own) { return own.integer(at).value_or(own.code(at)); });
        const auto row = rows.find(launch.integer(at));
        if (const auto [group, is_first] = groups.try_emplace(key, Repeats{row}); !is_first && row) {
            group->second.later.push_back(figure.number(*row));
        }
    }
    std::vector<double> medians(quantities.rows(), absent_number);
    for (auto& [key, group] : groups) {
        if (group.first) {
            medians[*group.first] = median(std::move(group.later));
        }
    }
    return medians;
}

} // namespace stallscope::diagnose
