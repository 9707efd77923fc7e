#include "counters.hpp"

#include <stallscope/expression.hpp>

#include <fnmatch.h>
#include <set>

namespace stallscope::gpgpusim {
namespace {

constexpr double wrap = 4294967296.0; // the simulator keeps many totals in 32 bits

bool matches(const Node& patterns, const std::string& name) {
    for (const Node pattern : patterns) {
        if (fnmatch(pattern.string().c_str(), name.c_str(), 0) == 0) {
            return true;
        }
    }
    return false;
}

/// How much a total grew. Negative if it went down for another reason than wrapping around.
double growth(double before, double now) {
    const auto as_unsigned = [](double total) { return total < 0 ? total + wrap : total; };
    before = as_unsigned(before);
    now = as_unsigned(now);
    return now < before && before < wrap && before - now > wrap / 2 ? now + wrap - before : now - before;
}

struct Treatment {
    bool kept = false;
    std::string group; ///< of the totals that restart together; empty for a figure that is the kernel's own
};

Treatment treatment_of(const FigureName& figure, const Node& rules, bool per_stream) {
    const std::string name = figure.qualified();
    if (figure.unit.empty() ? rules["rates"][name] : rules["unit_rates"][figure.name]) {
        return {};
    }
    if (matches(rules["totals"], name)) {
        return {true, name};
    }
    for (const Node group : rules["total_groups"]) {
        if (matches(group, name)) {
            return {true, join(group.strings(), ", ")};
        }
    }
    if (!per_stream && matches(rules["stream_totals"], name)) {
        return {true, join(rules["stream_totals"].strings(), ", ")};
    }
    return {matches(rules["own"], name), ""};
}

/// Calls `visit(launch, figure, growth)` for every figure printed.
template <class Visit> void each_figure(const StandardOutput& output, Visit visit) {
    std::vector<double> before(output.names.size());
    double cycles_before = 0;
    for (std::size_t launch = 0; launch < output.blocks.size(); ++launch) {
        const Block& block = output.blocks[launch];
        const double cycles = output.figure(block, "gpu_tot_sim_cycle");
        const bool restarts =
            cycles <= std::exchange(cycles_before, cycles) && cycles == output.figure(block, "gpu_sim_cycle");
        if (restarts || (launch != 0 && block.run != output.blocks[launch - 1].run)) {
            before.assign(before.size(), 0); // the file holds several runs
        }
        for (const Figure& figure : block.figures) {
            visit(launch, figure, growth(std::exchange(before[figure.name], figure.value), figure.value));
        }
    }
}

std::vector<Treatment> treatments_of(Context& context, const StandardOutput& output, const Node& rules) {
    const bool per_stream = !is_absent(output.figure(output.blocks.front(), "kernel_stream_id"));
    std::vector<Treatment> treatments;
    treatments.reserve(output.names.size());
    for (const FigureName& name : output.names) {
        treatments.push_back(treatment_of(name, rules, per_stream));
    }
    std::set<std::string> restarting;
    each_figure(output, [&](std::size_t launch, const Figure& figure, double grown) {
        const std::string& group = treatments[figure.name].group;
        if (grown < 0 && !group.empty() && restarting.insert(group).second) {
            context.note(output.blocks[launch].place,
                         output.names[figure.name].qualified() +
                             " goes down here, so it and its like are taken as printed per kernel");
        }
    });
    for (Treatment& treatment : treatments) {
        if (restarting.contains(treatment.group)) {
            treatment.group.clear();
        }
    }
    return treatments;
}

Field field_of(const std::string& name) {
    if (name == "L2_BW") {
        return {name, Type::real, "GB/s", "measured"};
    }
    return {name, Type::real, name == "gpu_occupancy" ? "%" : "", "measured"};
}

void add_to_cell(Rows& rows, std::size_t row, const std::string& name, double value) {
    std::vector<double>& cells = rows.column(field_of(name)).cells<double>();
    cells.resize(std::max(cells.size(), row + 1), absent_number);
    cells[row] = (is_absent(cells[row]) ? 0 : cells[row]) + value;
}

void add_rates(Rows& rows, const Node& rates) {
    for (const Node rate : rates) {
        const Value value = Expression(rate.text()).evaluate(rows.view());
        if (!value.missing().empty()) {
            continue;
        }
        const std::size_t count = rows.size();
        ColumnBuilder& column = rows.column({std::string(rate.key()), Type::real, "", "derived"});
        for (std::size_t row = 0; row < count; ++row) {
            column.push(std::isfinite(value.number(row)) ? value.number(row) : absent_number);
        }
    }
}

void warn_of_overlap(Context& context, const StandardOutput& output, const Table& counters) {
    const Column own = counters["gpu_sim_insn"];
    const Column all = counters["gpu_tot_sim_insn"];
    for (std::size_t launch = 0; launch < output.blocks.size(); ++launch) {
        if (all.number(launch) > own.number(launch)) {
            context.warn(output.blocks[launch].place,
                         "kernels ran side by side: figures that come from running totals cover all that happened "
                         "since the previous block, and give no findings");
            return;
        }
    }
}

} // namespace

void add_counters(Context& context, const StandardOutput& output) {
    const Node rules = context.config("gpgpusim", "counters.yaml");
    const std::vector<Treatment> treatments = treatments_of(context, output, rules);
    Rows printed("printed_counters", {{"launch", Type::int64}});
    Rows counters("counters", {{"launch", Type::int64}});
    Rows units("unit_counters", {{"launch", Type::int64}, {"unit", Type::text}, {"index", Type::int64, "id"}});
    for (std::size_t launch = 0; launch < output.blocks.size(); ++launch) {
        printed.add(launch);
        counters.add(launch);
    }
    std::tuple<std::size_t, std::string_view, std::int64_t> current_unit;
    each_figure(output, [&](std::size_t launch, const Figure& figure, double grown) {
        const FigureName& name = output.names[figure.name];
        const Treatment& treatment = treatments[figure.name];
        const double own = treatment.group.empty() ? figure.value : grown;
        if (name.unit.empty()) {
            add_to_cell(printed, launch, name.name, figure.value);
        }
        if (treatment.kept && (name.unit.empty() || (name.unit == "DRAM" && output.blocks[launch].complete))) {
            add_to_cell(counters, launch, name.qualified(), own);
        }
        if (treatment.kept && !name.unit.empty() && name.name != "unit" && name.name != "index") {
            if (const decltype(current_unit) unit{launch, name.unit, name.index}; unit != current_unit) {
                units.add(launch, name.unit, name.index);
                current_unit = unit;
            }
            add_to_cell(units, units[0].size() - 1, name.name, own);
        }
    });
    add_rates(counters, rules["rates"]);
    add_rates(units, rules["unit_rates"]);
    warn_of_overlap(context, output, counters.view());
    for (Rows* rows : {&counters, &printed, &units}) {
        context.append(*rows);
    }
}

} // namespace stallscope::gpgpusim
