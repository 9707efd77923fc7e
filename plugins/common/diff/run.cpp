#include "run.hpp"

#include <stallscope/kernels.hpp>
#include <stallscope/trust.hpp>

#include <set>

namespace stallscope::diff {
namespace {

bool has_any(const Column& column) {
    for (std::size_t row = 0; row < column.size(); ++row) {
        if (column.has(row)) {
            return true;
        }
    }
    return false;
}

/// Numbers the processes of a run: its inputs, and the ranks that share one.
class Processes {
public:
    explicit Processes(const Table& table) : input_(table["input"]), rank_(table["process_rank"]) {}

    std::size_t of(std::size_t row) {
        return numbers_.try_emplace({input_.code(row), rank_.integer(row).value_or(0)}, numbers_.size()).first->second;
    }
    std::size_t count() const { return numbers_.size(); }

private:
    Column input_;
    Column rank_;
    std::map<std::pair<std::int32_t, std::int64_t>, std::size_t> numbers_;
};

void read_kernels(Run& run, const Table& launches, const std::string& cost_name) {
    const Column cost = launches[cost_name];
    const Column invocations = launches["invocations"];
    const Column grid = launches["grid"];
    const Column block = launches["block"];
    const Column unfinished = launches["unfinished"];
    const Column slot = launches["slot"];
    const Column width = launches["lanes"];
    const auto of_time = [&](const char* name) { return cost_name == "duration_ns" ? launches[name] : Column(); };
    const Column failed = launches["failed"];
    const Column min = of_time("min_ns");
    const Column max = of_time("max_ns");
    const Column deviation = of_time("stddev_ns");
    Processes processes(launches);
    for (KernelGroup& group : group_kernels(launches)) {
        const std::size_t shown = group.representative;
        Kernel kernel{std::move(group.name), {}, slot.string(shown), width.number(shown), group.rows.front(), shown};
        for (const std::size_t row : group.rows) {
            const double count = invocations.number(row);
            kernel.shapes[shape_name(grid, block, row)].push_back(
                {cost.number(row), processes.of(row), count >= 1 && std::isfinite(count) ? count : 1, min.number(row),
                 max.number(row), deviation.number(row)});
            run.is_unfinished |= unfinished.number(row) > 0;
            run.has_errors |= failed.number(row) > 0;
        }
        run.kernels.push_back(std::move(kernel));
    }
    run.repeats = static_cast<double>(std::max<std::size_t>(processes.count(), 1));
}

/// Ranks wait for each other, so a step is one measurement however many ranks took it.
void read_steps(Run& run, const Table& steps) {
    const Column number = steps["step"];
    const Column duration = steps["duration_ns"];
    const Column steady = steps["steady"];
    std::map<std::int64_t, Weighted> by_number;
    std::set<std::int64_t> numbers;
    for (std::size_t row = 0; row < steps.rows(); ++row) {
        const std::int64_t step = number.integer(row).value_or(static_cast<std::int64_t>(row));
        numbers.insert(step);
        if (steady.integer(row) != 0 && duration.has(row)) {
            by_number[step].value += duration.number(row);
            ++by_number[step].weight;
        }
    }
    for (const auto& [step, sum] : by_number) {
        run.steps.push_back({sum.value / sum.weight});
    }
    run.repeats *= static_cast<double>(std::max<std::size_t>(numbers.size(), 1));
}

bool is_cut_off(const Table& diagnostics) {
    const Column messages = diagnostics["message"];
    for (std::size_t row = 0; row < messages.size(); ++row) {
        const std::string_view message = messages.text(row);
        if (is_distrust(message) ? contains(message, "cut off") || contains(message, "breaks off")
                                 : contains(message, "is cut off")) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string shape_name(const Column& grid, const Column& block, std::size_t row) {
    std::string name;
    if (grid.has(row)) {
        grid.append_to(name.append("grid "), row);
    }
    if (block.has(row)) {
        block.append_to(name.append(name.empty() ? "block " : ", block "), row);
    }
    return name;
}

std::vector<RunTables> tables_of_runs(const Context& context, const std::vector<std::string>& prefixes) {
    const Table listed = context.table("runs");
    std::vector<RunTables> runs;
    TextMap<std::size_t> positions;
    for (const std::string& prefix : prefixes) {
        positions.emplace(prefix, runs.size());
        runs.push_back({listed["input"].string(runs.size()), listed["errors"].number(runs.size()) > 0});
    }
    for (const Table& table : context.tables()) {
        const std::size_t end = table.name().find('/') + 1;
        if (const auto found = positions.find(table.name().substr(0, end)); found != positions.end()) {
            runs[found->second].tables.emplace(table.name().substr(end), table);
        }
    }
    return runs;
}

std::string cost_of(const std::vector<RunTables>& runs) {
    const auto runs_with = [&](const char* name) {
        return std::ranges::count_if(runs, [&](const RunTables& run) { return has_any(run["launches"][name]); });
    };
    return runs_with("cycles") > runs_with("duration_ns") ? "cycles" : "duration_ns";
}

Run read_run(const RunTables& tables, const std::string& cost) {
    const Table launches = tables["launches"];
    Run run{tables.name};
    run.has_errors = tables.has_errors;
    run.is_exact = parse_json(launches.meta())["simulated"].flag();
    run.are_alternatives = static_cast<bool>(launches["slot"]);
    run.iterations = run.are_alternatives ? tables["counters"]["iterations"].number(0) : absent_number;
    run.is_unfinished = is_cut_off(tables["diagnostics"]);
    read_kernels(run, launches, cost);
    if (cost == "duration_ns") {
        read_steps(run, tables["steps"]);
        const Column spans = tables["activity"]["span_ns"];
        double longest = absent_number;
        for (std::size_t row = 0; row < spans.size(); ++row) {
            longest = std::fmax(longest, spans.number(row));
        }
        run.span.resize(longest > 0 ? 1 : 0, {longest});
    }
    return run;
}

} // namespace stallscope::diff
