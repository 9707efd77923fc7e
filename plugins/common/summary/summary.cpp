// Looks across launches and inputs: which kernels take the time, which fixes would save most of it, which input lags.
#include <stallscope/kernels.hpp>
#include <stallscope/launch_rows.hpp>
#include <stallscope/plugin.hpp>

#include <map>

namespace stallscope::summary {
namespace {

/// Launches that add up. There is one such run, unless the column `run` tells several apart.
struct Run {
    std::vector<KernelGroup> kernels;
    double total = 0;
};

struct Launches {
    explicit Launches(const Context& context)
        : table(context.table("launches")), number(table["launch"]), cost(launch_cost(table)),
          invocations(table["invocations"]), rows(table), run_of(table.rows()) {
        for (const RowGroup& group : group_rows(rows_in_focus({}, table, {}), table["run"])) {
            for (const std::size_t row : group.rows) {
                run_of[row] = runs.size();
            }
            Run& run = runs.emplace_back(Run{group_kernels(table, group.rows)});
            for (const KernelGroup& kernel : run.kernels) {
                run.total += kernel.costs.empty() ? 0 : kernel.total;
            }
        }
        are_alternatives = context.option("alternatives").flag() && cost.name() == "cycles";
        add_up = table.rows() > 1 && !are_alternatives;
    }

    /// A row may be the average of several launches.
    double total_of(std::size_t row) const {
        return cost.number(row) * (invocations.has(row) ? invocations.number(row) : 1);
    }
    Field cost_field(std::string name) const {
        return {std::move(name), Type::real, std::string(cost.unit()), "derived"};
    }

    /// Says whose the last of `out` is, where there are several runs. `row` is a launch of that run.
    void name_run(Rows& out, std::size_t row) const {
        if (runs.size() > 1) {
            out.put(out[0].size() - 1, {"run", Type::int64, "id"}, table["run"].integer(row));
            out.put(out[0].size() - 1, {"input", Type::text}, table["input"].text(row));
        }
    }
    std::vector<std::string> with_run(std::vector<std::string> columns) const {
        if (runs.size() > 1) {
            columns.insert(columns.begin(), table["input"].dictionary_size() >= runs.size() ? "input" : "run");
        }
        return columns;
    }

    Table table;
    Column number;
    Column cost;
    Column invocations;
    LaunchRows rows;
    std::vector<Run> runs;
    std::vector<std::size_t> run_of; ///< by row
    bool are_alternatives = false;
    bool add_up = false; ///< there are several, and they are parts of one run
};

void rank_kernels(Context& context, const Launches& launches) {
    const Table findings = context.table("findings");
    const Table gains = context.table("gains");
    const LaunchRows finding_rows(findings);
    const LaunchRows gain_rows(gains);
    Rows rows("kernels", {{"kernel", Type::text},
                          {"launches", Type::int64},
                          launches.cost_field("total"),
                          {"share", Type::real, "share", "derived"},
                          launches.cost_field("median"),
                          launches.cost_field("min"),
                          launches.cost_field("max"),
                          {"launch", Type::int64},
                          {"cause", Type::text},
                          {"speedup", Type::real, "x", "derived"}});
    const Column cause = findings["cause"];
    const Column rank = findings["rank"];
    const auto first_finding = [&](std::optional<std::int64_t> launch) {
        const RowList own = finding_rows.all(launch.value_or(-1));
        const auto found = std::ranges::find_if(own, [&](std::size_t row) { return rank.integer(row) == 1; });
        return found != own.end() ? *found : findings.rows();
    };
    const auto copy = [&](const Table& from, std::size_t row, std::initializer_list<const char*> names) {
        for (const char* name : names) {
            rows.put(rows[0].size() - 1, {name, Type::real, "x", "derived"}, from[name].number(row));
        }
    };
    for (const Run& run : launches.runs) {
        for (const KernelGroup& kernel : run.kernels) {
            const std::size_t shown = launches.are_alternatives ? kernel.rows.front() : kernel.representative;
            const auto launch = launches.number.integer(shown);
            const std::size_t finding = first_finding(launch);
            rows.add(kernel.name, kernel.launches, kernel.total, kernel.total / run.total, kernel.median,
                     quantile(kernel.costs, 0), quantile(kernel.costs, 1), launch,
                     cause.has(finding) ? std::optional(cause.text(finding)) : absent,
                     findings["speedup"].number(finding));
            copy(findings, finding, {"speedup_low", "speedup_high"});
            copy(gains, gain_rows.find(launch).value_or(gains.rows()),
                 {"all_fixes", "all_fixes_low", "all_fixes_high"});
            launches.name_run(rows, shown);
        }
    }
    context.append(rows);
    if (launches.are_alternatives) { // their totals mean nothing
        return;
    }
    context.show(
        View("table", "kernels", "kernels", "Kernels by total time")
            .set("headline", launches.add_up)
            .set("order", 5)
            .set("limit", 10)
            .set("columns", launches.with_run({"kernel", "launches", "total", "share", "median", "cause", "speedup"}))
            .set("ranges", Json::object().set("speedup", Json::list({"speedup_low", "speedup_high"})))
            .set("titles", Json::object().set("cause", "first finding").set("speedup", "gain")));
}

struct Saving {
    std::size_t launches = 0;
    double saved = 0;
    double most = 0;
    std::size_t best_row = 0;   ///< the finding that saves `most`
    std::size_t launch_row = 0; ///< and its launch
};

/// A launch of cost t that becomes s times faster saves t (1 - 1/s). Run by run, the greatest saving first.
std::vector<Saving> savings_of(const Table& findings, const Launches& launches) {
    const Column launch = findings["launch"];
    const Column speedup = findings["speedup"];
    const Column cause = findings["cause"];
    const Column kernel = findings["kernel"];
    std::map<std::tuple<std::size_t, std::int32_t, std::int32_t>, Saving> by_kernel_and_cause;
    for (std::size_t row = 0; row < findings.rows(); ++row) {
        const auto found = launches.rows.find(launch.integer(row));
        const double saved = found ? launches.total_of(*found) * (1 - (1 / speedup.number(row))) : 0;
        if (saved > 0) {
            Saving& saving = by_kernel_and_cause[{launches.run_of[*found], kernel.code(row), cause.code(row)}];
            ++saving.launches;
            saving.saved += saved;
            if (saved > saving.most) {
                saving.most = saved;
                saving.best_row = row;
                saving.launch_row = *found;
            }
        }
    }
    std::vector<Saving> ranked;
    ranked.reserve(by_kernel_and_cause.size());
    for (const auto& [key, saving] : by_kernel_and_cause) {
        ranked.push_back(saving);
    }
    std::ranges::sort(ranked, {}, [&](const Saving& saving) {
        return std::tuple(launches.run_of[saving.launch_row], -saving.saved, saving.best_row);
    });
    return ranked;
}

void rank_savings(Context& context, const Launches& launches) {
    const Table findings = context.table("findings");
    const Column file = findings["file"];
    Rows rows("savings", {{"rank", Type::int32},
                          {"kernel", Type::text},
                          {"cause", Type::text},
                          {"launches", Type::int64},
                          launches.cost_field("saved"),
                          {"share", Type::real, "share", "derived"},
                          {"launch", Type::int64},
                          {"line", Type::int32},
                          {"file", Type::text}});
    std::vector<std::size_t> ranks(launches.runs.size());
    for (const Saving& saving : savings_of(findings, launches)) {
        const std::size_t row = saving.best_row;
        const std::size_t run = launches.run_of[saving.launch_row];
        rows.add(++ranks[run], findings["kernel"].text(row), findings["cause"].text(row), saving.launches, saving.saved,
                 saving.saved / launches.runs[run].total, findings["launch"].integer(row),
                 findings["line"].integer(row), file.has(row) ? std::optional(file.text(row)) : absent);
        launches.name_run(rows, saving.launch_row);
    }
    context.append(rows);
    context.show(View("table", "savings", "savings", "What each fix would save of the whole run")
                     .set("headline", launches.runs.front().kernels.size() > 1 && !context.table("fixes"))
                     .set("order", 8)
                     .set("limit", 5)
                     .set("columns", launches.with_run({"saved", "share", "cause", "kernel", "line"}))
                     .set("titles", Json::object().set("share", "of the run")));
}

/// The total cost of some launches in each of their inputs.
std::vector<std::pair<double, std::string>> cost_by_input(const Launches& launches, const RowList& rows) {
    std::vector<std::pair<double, std::string>> totals;
    for (const RowGroup& input : group_rows(rows, launches.table["input"])) {
        double total = absent_number;
        for (const std::size_t row : input.rows) {
            total = launches.cost.has(row) ? std::fmax(total, 0) + launches.total_of(row) : total;
        }
        if (!std::isnan(total)) {
            totals.emplace_back(total, input.name);
        }
    }
    return totals;
}

void compare_inputs(Context& context, const Launches& launches) {
    Rows inputs("inputs", {{"input", Type::text}, launches.cost_field("total")});
    for (const auto& [total, name] : cost_by_input(launches, rows_in_focus({}, launches.table, {}))) {
        inputs.add(name, total);
    }
    if (inputs.size() < 2) {
        return;
    }
    Rows spread("input_spread", {{"kernel", Type::text},
                                 {"inputs", Type::int64},
                                 launches.cost_field("min"),
                                 launches.cost_field("median"),
                                 launches.cost_field("max"),
                                 {"imbalance", Type::real, "x", "derived"},
                                 {"fastest", Type::text},
                                 {"slowest", Type::text}});
    for (const KernelGroup& kernel : group_kernels(launches.table)) {
        auto totals = cost_by_input(launches, kernel.rows);
        std::sort(totals.begin(), totals.end());
        std::vector<double> sorted(totals.size());
        std::transform(totals.begin(), totals.end(), sorted.begin(), [](const auto& total) { return total.first; });
        if (totals.size() > 1) {
            const double middle = quantile(sorted, 0.5);
            spread.add(kernel.name, totals.size(), sorted.front(), middle, sorted.back(), sorted.back() / middle,
                       totals.front().second, totals.back().second);
        }
    }
    context.append(inputs);
    context.append(spread);
    context.show(View("table", "input-spread", "input_spread", "Each kernel's total, across the inputs")
                     .set("section", "Inputs")
                     .set("headline", inputs.size() > 2)
                     .set("order", 9)
                     .set("limit", 5)
                     .list("columns", {"kernel", "inputs", "min", "median", "max", "imbalance", "slowest"})
                     .set("titles", Json::object().set("imbalance", "max/median")));
    context.show(View("bars", "inputs", "inputs", "Total of each input")
                     .set("section", "Inputs")
                     .set("order", 200)
                     .set("sort", "-total")
                     .set("label", "input")
                     .list("values", {"total"}));
}

class Summary : public Analyzer {
public:
    static Spec spec() {
        return {
            .name = "summary",
            .help = "Ranks kernels by time and fixes by what they save, and compares inputs; runs after every merge",
            .options = {{"alternatives", "bool",
                         "Launches that have only cycles are alternatives, not parts of one run: do not add them up",
                         false}},
            .makes = {"kernels", "savings", "inputs", "input_spread"},
            .after_merge = true};
    }

    void analyze(Context& context) override {
        const Launches launches(context);
        if (launches.table.rows() == 0 || context.table("kernels")) {
            return;
        }
        rank_kernels(context, launches);
        if (launches.add_up) {
            rank_savings(context, launches);
            compare_inputs(context, launches);
        }
    }
};

} // namespace
} // namespace stallscope::summary

STALLSCOPE_PLUGINS(stallscope::summary::Summary)
