#include "steps.hpp"

#include <stallscope/internal/column_index.hpp>
#include <stallscope/internal/formulas.hpp>
#include <stallscope/internal/made_once.hpp>

#include <set>

namespace stallscope::nvidia {
namespace {

constexpr std::string_view tensor_prefix = "sm__ops_path_tensor_";
constexpr std::string_view tensor_rate_suffix = ".sum.per_cycle_elapsed";

/// Counters with the two decimals that exports print, so that a report and its raw page give the same findings.
class PrintedCounters {
public:
    explicit PrintedCounters(const Table& counters) : columns_(counters) {}

    Operand find(std::string_view name) {
        const Column exact = columns_[name];
        if (!exact) {
            return {};
        }
        ColumnBuilder& printed = copies_.try_emplace(exact.handle(), Field{std::string(name)}).first->second;
        std::vector<double>& cells = printed.cells<double>();
        cells.reserve(exact.size());
        for (std::size_t row = cells.size(); row < exact.size(); ++row) {
            cells.push_back(std::rint(100 * exact.number(row)) / 100);
        }
        return printed.view();
    }

private:
    ColumnIndex columns_;
    std::unordered_map<const ss_column*, ColumnBuilder> copies_;
};

/// One way through the tensor pipe, such as "op_hgmma_src_bf16_dst_fp32_sparsity_off".
struct TensorPath {
    std::string input; ///< "bf16"
    bool is_dense = true;
    Column rate;
    Column peak;
};

std::vector<TensorPath> tensor_paths(const Table& counters) {
    std::vector<TensorPath> paths;
    for (const Column& rate : counters.columns()) {
        std::string_view name = rate.name();
        if (name.starts_with(tensor_prefix) && name.ends_with(tensor_rate_suffix) && contains(name, "src_")) {
            name.remove_suffix(tensor_rate_suffix.size());
            std::string_view input = name.substr(name.find("src_") + 4);
            input = input.substr(0, std::min(input.find("_dst_"), input.find("_sparsity_")));
            paths.push_back({std::string(input), !name.ends_with("_sparsity_on"), rate,
                             counters[std::string(name) + ".sum.peak_sustained"]});
        }
    }
    return paths;
}

/// The paths differ on every chip and overlap. Each input type gets the one that is nearest its peak or, if none is
/// used, its highest dense peak.
void add_tensor_arithmetic(Rows& quantities, const std::vector<TensorPath>& paths, FormulaScope& scope,
                           std::size_t rows) {
    const Operand cycles = scope.find("cycles");
    const Operand clock = scope.find("clock");
    for (const TensorPath& path : paths) {
        ColumnBuilder& done = quantities.column({"flops_tensor_" + path.input, Type::real, "op", "derived"});
        ColumnBuilder& peak = quantities.column({"peak_flops_tensor_" + path.input, Type::real, "op/s", "derived"});
        done.resize(rows);
        peak.resize(rows);
        for (std::size_t row = 0; row < rows; ++row) {
            double& best_done = done.cells<double>()[row];
            double& best_peak = peak.cells<double>()[row];
            const double own_done = path.rate.number(row) * FormulaScope::number(cycles, row);
            const double own_peak = path.peak.number(row) * FormulaScope::number(clock, row);
            if (own_done > 0 &&
                (!(best_done > 0) || std::isnan(best_peak) || own_done / own_peak > best_done / best_peak)) {
                best_done = own_done;
                best_peak = own_peak;
            } else if (!(best_done > 0)) {
                best_done = std::fmax(best_done, own_done);
                best_peak = path.is_dense ? std::fmax(best_peak, own_peak) : best_peak;
            }
        }
    }
}

/// The share of its own peak at which the busiest path runs.
ColumnBuilder busiest_path(const Table& counters, const std::vector<TensorPath>& paths) {
    ColumnBuilder shares(Field{"tensor_path_share"});
    shares.resize(counters.rows());
    const auto include = [&](auto share_at) {
        for (std::size_t row = 0; row < counters.rows(); ++row) {
            shares.cells<double>()[row] = std::fmax(shares.cells<double>()[row], share_at(row));
        }
    };
    for (const TensorPath& path : paths) {
        include([&](std::size_t row) { return path.rate.number(row) / path.peak.number(row); });
    }
    for (const Column& percent : counters.columns()) {
        if (percent.name().starts_with(tensor_prefix) && percent.name().ends_with(".pct_of_peak_sustained_elapsed") &&
            (contains(percent.name(), ".sum.") || contains(percent.name(), ".avg."))) {
            include([&](std::size_t row) { return percent.number(row) / 100; });
        }
    }
    return shares;
}

void add_quantity(Rows& quantities, const Field& field, FormulaScope& scope, std::size_t rows) {
    const Operand operand = scope.find(field.name);
    const Operand witness = field.name.starts_with("stall_") ? scope.find("main_stalls") : operand;
    std::vector<double> cells(rows);
    bool any = false;
    for (std::size_t row = 0; row < rows; ++row) {
        const double value =
            std::isnan(FormulaScope::number(witness, row)) ? absent_number : FormulaScope::number(operand, row);
        cells[row] = std::isfinite(value) ? value : absent_number;
        any = any || std::isfinite(value);
    }
    if (any) {
        quantities.column(field).cells<double>() = std::move(cells);
    }
}

void note_missing_counters(Context& context, const Node& config, FormulaScope& scope, std::size_t rows) {
    const auto for_any_launch = [&](const Formula& formula, auto test) {
        const Value value = scope.evaluate(formula);
        std::size_t row = 0;
        while (row < rows && !test(value.number(row))) {
            ++row;
        }
        return row < rows;
    };
    const bool lacks_dram = for_any_launch(Formula(config["lacks_dram"]), [](double holds) { return holds > 0; });
    if (lacks_dram) {
        context.warn({},
                     "this GPU has no DRAM counters, as on Orin, Thor, GB10 and shared MIG instances. DRAM may be the "
                     "next limit, so no gain is promised. Compare the bytes that the kernel must move with the "
                     "memory's bandwidth");
    }
    std::vector<std::string> blind;
    std::set<std::string> sections;
    for (const Node needed : config["needed"]) {
        if (for_any_launch(Formula(needed, needed.key()), [](double figure) { return std::isnan(figure); })) {
            blind.push_back(needed.at(0).string());
            sections.insert("--section " + needed.at(1).string());
        }
    }
    if (!blind.empty()) {
        context.note({}, "too few counters to measure " + join(blind, ", ") + ". Collect them with `ncu " +
                             (lacks_dram ? join(sections, " ") : "--set full") +
                             " --import-source yes -o report PROGRAM`, and give that report or its `ncu -i "
                             "report.ncu-rep --csv --page raw`");
    }
}

TextMap<Formula> formulas_of(const Node& config) {
    TextMap<Formula> formulas;
    for (const Node term : config["terms"]) {
        formulas.emplace(term.key(), Formula(term));
    }
    for (const Node unit : config["quantities"]) {
        for (const Node quantity : unit) {
            formulas.emplace(quantity.key(), Formula(quantity));
        }
    }
    return formulas;
}

} // namespace

void add_quantities(Context& context) {
    const Table counters = context.table("counters");
    const std::size_t rows = counters.rows();
    const Node config = context.config("nvidia", "quantities.yaml");
    const auto formulas = made_once({config}, [&] { return formulas_of(config); });
    const std::vector<TensorPath> paths = tensor_paths(counters);
    PrintedCounters printed(counters);
    ColumnBuilder path_share = busiest_path(counters, paths);
    FormulaScope scope(*formulas, rows, [&](std::string_view name) {
        if (name == path_share.field().name) {
            return Operand(path_share.view());
        }
        return name == "has_tensor_counters" ? Operand(paths.empty() ? 0.0 : 1.0) : printed.find(name);
    });

    Rows quantities("quantities", {{"launch", Type::int64}});
    const Column launch = counters["launch"];
    for (std::size_t row = 0; row < rows; ++row) {
        quantities[0].push(launch.integer(row));
    }
    for (const Node unit : config["quantities"]) {
        for (const Node quantity : unit) {
            const std::string name(quantity.key());
            const bool assumed = name.ends_with("_assumed") || name == "tensor_advantage";
            add_quantity(quantities, {name, Type::real, std::string(unit.key()), assumed ? "assumed" : "derived"},
                         scope, rows);
        }
    }
    add_tensor_arithmetic(quantities, paths, scope, rows);
    note_missing_counters(context, config, scope, rows);
    context.append(std::move(quantities));
}

} // namespace stallscope::nvidia
