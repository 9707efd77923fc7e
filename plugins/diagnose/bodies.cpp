#include "bodies.hpp"

#include <stallscope/launch_rows.hpp>

#include <map>
#include <numeric>

namespace stallscope::diagnose {
namespace {

using Key = std::optional<std::int64_t>;
using RowsByKey = std::unordered_map<Key, std::vector<std::size_t>>;

RowsByKey rows_by(const Column& key) {
    RowsByKey groups;
    std::vector<std::size_t>* rows = nullptr;
    for (std::size_t row = 0; row < key.size(); ++row) {
        if (rows == nullptr || key.integer(row) != key.integer(row - 1)) {
            rows = &groups[key.integer(row)];
        }
        rows->push_back(row);
    }
    groups.erase(std::nullopt);
    return groups;
}

std::span<const std::size_t> rows_at(const RowsByKey& groups, Key key) {
    const auto found = groups.find(key);
    return found != groups.end() ? std::span<const std::size_t>(found->second) : std::span<const std::size_t>();
}

/// Inferred counts are no more exact than this, and launches that agree so far are analysed once.
double three_digits(double value) {
    if (!(value > 0) || std::isinf(value)) {
        return absent_number;
    }
    const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(value)) - 2));
    return std::round(value / unit) * unit;
}

class Joiner {
public:
    explicit Joiner(const Bodies& bodies)
        : code_rows_(rows_by(bodies.code["code"])), measured_rows_(bodies.instructions),
          dependency_rows_(bodies.dependencies), code_key_(bodies.code[bodies.key]),
          measured_key_(bodies.instructions[bodies.key]), dependencies_(bodies.dependencies) {}

    bool has_code(Key code) const { return code_rows_.contains(code); }
    bool is_measured(Key launch) const { return measured_rows_.find(launch).has_value(); }

    void join(Body& body) {
        for (const std::size_t row : rows_at(code_rows_, body.code)) {
            body.sites.push_back({row, no_row});
        }
        if (!body.is_measured) {
            return;
        }
        const Positions& in_code = positions_in(body.code);
        Positions others;
        for (const std::size_t row : measured_rows_.all(*body.launch)) {
            const Key key = measured_key_.integer(row);
            if (const auto found = in_code.find(key); found != in_code.end()) {
                body.sites[found->second].measured = row;
            } else {
                others.emplace(key, body.sites.size());
                body.sites.push_back({no_row, row});
            }
        }
        others.erase(std::nullopt);
        const auto position = [&](Key key) {
            const Positions& among = in_code.contains(key) ? in_code : others;
            return among.contains(key) ? among.at(key) : no_row;
        };
        for (const std::size_t row : dependency_rows_.all(*body.launch)) {
            const Dependency one{position(waiter_.integer(row)), position(producer_.integer(row)), kind_.text(row),
                                 weight_.number(row)};
            if (one.waiter != no_row && one.producer != no_row && one.weight > 0) {
                body.dependencies.push_back(one);
            }
        }
    }

private:
    using Positions = std::unordered_map<Key, std::size_t>;

    const Positions& positions_in(Key code) {
        const auto [found, added] = positions_.try_emplace(code);
        if (added) {
            std::size_t position = 0;
            for (const std::size_t row : rows_at(code_rows_, code)) {
                found->second.emplace(code_key_.integer(row), position++);
            }
            found->second.erase(std::nullopt);
        }
        return found->second;
    }

    RowsByKey code_rows_;
    LaunchRows measured_rows_;
    LaunchRows dependency_rows_;
    Column code_key_;
    Column measured_key_;
    Table dependencies_;
    Column waiter_ = dependencies_["waiter"];
    Column producer_ = dependencies_["producer"];
    Column kind_ = dependencies_["kind"];
    Column weight_ = dependencies_["weight"];
    std::unordered_map<Key, Positions> positions_;
};

/// The factor on each unknown trip count at which `runs`, summed by how many such loops are round them, give `total`.
double trip_factor(const std::vector<double>& runs_by_loops, double total) {
    double low = 1.0 / 16;
    double high = 1e9;
    for (int step = 0; step < 48; ++step) {
        const double middle = std::sqrt(low * high);
        const double sum = std::accumulate(runs_by_loops.rbegin(), runs_by_loops.rend(), 0.0,
                                           [&](double deeper, double runs) { return (deeper * middle) + runs; });
        (sum > total ? high : low) = middle;
    }
    return low;
}

} // namespace

std::vector<Column> stall_columns(const Table& table) {
    std::vector<Column> columns = table.columns();
    std::erase_if(columns, [](const Column& column) { return !column.name().starts_with(stall_prefix); });
    return columns;
}

Bodies::Bodies(const Context& context, const Table& quantities)
    : code(context.table("code")), instructions(context.table("instructions")),
      dependencies(context.table("dependencies")), of_row(quantities.rows(), no_row) {
    if (code.rows() + instructions.rows() == 0) {
        return;
    }
    const LaunchRows launches(context.table("launches"));
    const Column launch_code = context.table("launches")["code"];
    const std::array columns{quantities["launch"], quantities["blocks"], quantities["block_threads"],
                             quantities["warp_threads"], quantities["instructions"]};
    const auto& [own_launch, blocks, block_threads, warp_threads, total] = columns;
    Joiner joiner(*this);
    std::map<std::tuple<Key, double, double>, std::size_t> shared;
    for (std::size_t row = 0; row < of_row.size(); ++row) {
        const Key launch = own_launch.integer(row);
        Body body{row, launch, launch_code.integer(launches.find(launch).value_or(no_row)), joiner.is_measured(launch)};
        if (!body.is_measured && !joiner.has_code(body.code)) {
            continue;
        }
        body.warp_threads = warp_threads.number(row);
        body.warps = three_digits(blocks.number(row) * std::ceil(block_threads.number(row) / body.warp_threads));
        body.instructions = three_digits(total.number(row));
        const std::tuple likeness(body.code, std::fmax(body.warps, 0), std::fmax(body.instructions, 0));
        of_row[row] = body.is_measured ? all.size() : shared.try_emplace(likeness, all.size()).first->second;
        if (of_row[row] == all.size()) {
            joiner.join(all.emplace_back(std::move(body)));
        }
    }
}

std::vector<double> fitted_executions(const Bodies& bodies, const Body& body) {
    constexpr std::int64_t deepest = 8;
    const Column runs = bodies.code["runs"];
    const Column open_loops = bodies.code["open_loops"];
    const Column depth = bodies.code["depth"];
    const auto loops = [&](Site site) {
        const std::int64_t count = open_loops.integer(site.code).value_or(depth.integer(site.code).value_or(0));
        return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, deepest));
    };
    std::vector<double> runs_by_loops(deepest + 1);
    for (const Site site : body.sites) {
        runs_by_loops[loops(site)] += std::fmax(runs.number(site.code), 0);
    }
    const double per_warp = body.instructions / body.warps;
    const double trips = std::isnan(per_warp) ? 1 : trip_factor(runs_by_loops, per_warp);
    std::vector<double> executions;
    double sum = 0;
    for (const Site site : body.sites) {
        executions.push_back(runs.number(site.code) * std::pow(trips, loops(site)));
        sum += std::fmax(executions.back(), 0);
    }
    const double scale = body.instructions > 0 && sum > 0 ? body.instructions / sum : std::fmax(body.warps, 1);
    for (double& count : executions) {
        count *= scale;
    }
    return executions;
}

} // namespace stallscope::diagnose
