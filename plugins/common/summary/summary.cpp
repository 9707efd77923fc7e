// Looks across launches and inputs: which kernels take the time, which fixes would save most of it, which input lags.
#include <stallscope/kernels.hpp>
#include <stallscope/plugin.hpp>

#include <map>

namespace stallscope::summary {
namespace {

struct Launches {
    explicit Launches(const Context& context)
        : table(context.table("launches")), number(table["launch"]), cost(launch_cost(table)),
          invocations(table["invocations"]), kernels(group_kernels(table)) {
        for (std::size_t row = 0; row < table.rows(); ++row) {
            row_of.emplace(number.integer(row).value_or(-1), row);
        }
        are_alternatives = context.option("alternatives").flag() && cost.name() == "cycles";
        add_up = table.rows() > 1 && !are_alternatives;
        for (const KernelGroup& kernel : kernels) {
            total += kernel.costs.empty() ? 0 : kernel.total;
        }
    }

    /// A row may be the average of several launches.
    double total_of(std::size_t row) const {
        return cost.number(row) * (invocations.has(row) ? invocations.number(row) : 1);
    }
    Field cost_field(std::string name) const {
        return {std::move(name), Type::real, std::string(cost.unit()), "derived"};
    }

    Table table;
    Column number;
    Column cost;
    Column invocations;
    std::vector<KernelGroup> kernels;
    std::unordered_map<std::int64_t, std::size_t> row_of;
    double total = 0;
    bool are_alternatives = false;
    bool add_up = false; ///< there are several, and they are parts of one run
};

/// Each launch's first finding.
std::unordered_map<std::int64_t, std::size_t> top_findings(const Table& findings) {
    const Column launch = findings["launch"];
    const Column rank = findings["rank"];
    std::unordered_map<std::int64_t, std::size_t> rows;
    for (std::size_t row = 0; row < findings.rows(); ++row) {
        if (rank.integer(row) == 1 && launch.has(row)) {
            rows.emplace(launch.integer(row).value_or(-1), row);
        }
    }
    return rows;
}

void rank_kernels(Context& context, const Launches& launches) {
    const Table findings = context.table("findings");
    const auto top = top_findings(findings);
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
    const Table gains = context.table("gains");
    std::unordered_map<std::optional<std::int64_t>, std::size_t> gain_rows;
    for (std::size_t row = 0; row < gains.rows(); ++row) {
        gain_rows.emplace(gains["launch"].integer(row), row);
    }
    const Column cause = findings["cause"];
    for (const KernelGroup& kernel : launches.kernels) {
        const auto launch =
            launches.number.integer(launches.are_alternatives ? kernel.rows.front() : kernel.representative);
        const auto found = top.find(launch.value_or(-1));
        const std::size_t finding = found != top.end() ? found->second : findings.rows();
        rows.add(kernel.name, kernel.launches, kernel.total, kernel.total / launches.total, kernel.median,
                 quantile(kernel.costs, 0), quantile(kernel.costs, 1), launch,
                 cause.has(finding) ? std::optional(cause.text(finding)) : absent, findings["speedup"].number(finding));
        const auto copy = [&](const Table& from, std::size_t row, const char* name) {
            rows.put(rows[0].size() - 1, {name, Type::real, "x", "derived"}, from[name].number(row));
        };
        for (const char* name : {"speedup_low", "speedup_high"}) {
            copy(findings, finding, name);
        }
        for (const char* name : {"all_fixes", "all_fixes_low", "all_fixes_high"}) {
            copy(gains, gain_rows.contains(launch) ? gain_rows[launch] : gains.rows(), name);
        }
    }
    context.append(rows);
    if (launches.are_alternatives) { // their totals mean nothing
        return;
    }
    context.show(View("table", "kernels", "kernels", "Kernels by total time")
                     .set("headline", launches.add_up)
                     .set("order", 5)
                     .set("limit", 10)
                     .list("columns", {"kernel", "launches", "total", "share", "median", "cause", "speedup"})
                     .set("titles", Json::object().set("cause", "first finding").set("speedup", "gain")));
}

struct Saving {
    std::size_t launches = 0;
    double saved = 0;
    double most = 0;
    std::size_t best_row = 0; ///< the finding that saves `most`
};

/// A launch of cost t that becomes s times faster saves t (1 - 1/s).
void rank_savings(Context& context, const Launches& launches) {
    const Table findings = context.table("findings");
    const Column launch = findings["launch"];
    const Column speedup = findings["speedup"];
    const Column cause = findings["cause"];
    const Column kernel = findings["kernel"];
    std::map<std::pair<std::int32_t, std::int32_t>, Saving> by_kernel_and_cause;
    for (std::size_t row = 0; row < findings.rows(); ++row) {
        const auto found = launches.row_of.find(launch.integer(row).value_or(-1));
        const double saved =
            found == launches.row_of.end() ? 0 : launches.total_of(found->second) * (1 - (1 / speedup.number(row)));
        if (saved > 0) {
            Saving& saving = by_kernel_and_cause[{kernel.code(row), cause.code(row)}];
            ++saving.launches;
            saving.saved += saved;
            if (saved > saving.most) {
                saving.most = saved;
                saving.best_row = row;
            }
        }
    }
    std::vector<Saving> ranked;
    ranked.reserve(by_kernel_and_cause.size());
    for (const auto& [key, saving] : by_kernel_and_cause) {
        ranked.push_back(saving);
    }
    std::sort(ranked.begin(), ranked.end(), [](const Saving& a, const Saving& b) {
        return a.saved != b.saved ? a.saved > b.saved : a.best_row < b.best_row;
    });
    Rows rows("savings", {{"rank", Type::int32},
                          {"kernel", Type::text},
                          {"cause", Type::text},
                          {"launches", Type::int64},
                          launches.cost_field("saved"),
                          {"share", Type::real, "share", "derived"},
                          {"launch", Type::int64},
                          {"line", Type::int32},
                          {"file", Type::text}});
    for (const Saving& saving : ranked) {
        const std::size_t row = saving.best_row;
        rows.add(rows.size() + 1, kernel.text(row), cause.text(row), saving.launches, saving.saved,
                 saving.saved / launches.total, launch.integer(row), findings["line"].integer(row),
                 findings["file"].has(row) ? std::optional(findings["file"].text(row)) : absent);
    }
    context.append(rows);
    context.show(View("table", "savings", "savings", "What each fix would save of the whole run")
                     .set("headline", launches.kernels.size() > 1)
                     .set("order", 8)
                     .set("limit", 5)
                     .list("columns", {"saved", "share", "cause", "kernel", "line"})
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
    for (const KernelGroup& kernel : launches.kernels) {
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
