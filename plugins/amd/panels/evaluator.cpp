#include "analyzers.hpp"
#include "display_options.hpp"
#include "panel_output.hpp"
#include "scope.hpp"

#include <stallscope/kernels.hpp>

#include <numeric>
#include <set>

namespace stallscope::amd {
namespace {

std::string_view denominator(std::string_view normal_unit) {
    if (normal_unit == "per_wave") {
        return "SQ_WAVES";
    }
    if (normal_unit == "per_cycle") {
        return "$GRBM_GUI_ACTIVE_PER_XCD";
    }
    return normal_unit == "per_second" ? "(End_Timestamp - Start_Timestamp) / 1000000000" : "1";
}

/// Runs one table. A fault in a cell costs that cell, and is reported once.
class TableEvaluator {
public:
    TableEvaluator(Context& context, const Names& names, const PanelTable& table)
        : context_(&context), names_(&names), table_(&table) {}

    Figures evaluate(const Evaluation& evaluation) {
        Scope scope(*names_, evaluation.rows.empty() ? nullptr : &evaluation.rows);
        Figures figures;
        for (const Metric& metric : table_->metrics) {
            std::vector<Figure>& row = figures.emplace_back();
            for (std::size_t column = 0; column < metric.cells.size(); ++column) {
                if (!table_->headings[column].is_text) {
                    add_cell(scope, metric, column, row);
                }
            }
        }
        reported_ = true;
        return figures;
    }

private:
    void add_cell(Scope& scope, const Metric& metric, std::size_t column, std::vector<Figure>& row) {
        const std::size_t first = row.size();
        row.resize(first + (table_->is_box ? box_.size() : 1));
        try {
            const Expression expression(metric.cells[column].source);
            const Value value = scope.evaluate(expression, metric.level);
            if (table_->is_box) {
                for (std::size_t at = 0; at < box_.size(); ++at) {
                    row[first + at].value =
                        box_[at].evaluate(value.column().size(), [&](auto) { return value.operand(); }).number();
                }
            } else if (value.is_scalar()) {
                row[first].value = value.number();
            } else {
                throw InputError("it has a value for each dispatch; wrap it in AVG, MIN or MAX");
            }
            if (std::isnan(row[first].value)) {
                const std::string missing = scope.lacking(expression, value, metric.level);
                std::for_each(row.begin() + static_cast<std::ptrdiff_t>(first), row.end(),
                              [&](Figure& figure) { figure.missing = missing; });
                check_variable(missing);
            }
        } catch (const Error& error) {
            if (error.status() != SS_BAD_INPUT) {
                throw;
            }
            report(metric, column, error.what());
        }
    }

    /// A counter or a measured peak may well be missing. A variable that nothing defines is a fault of the panel.
    void check_variable(const std::string& missing) const {
        if (missing.starts_with('$') && !missing.ends_with("_empirical_peak") && !names_->has_figure(missing)) {
            throw InputError("there is no variable " + missing);
        }
    }

    void report(const Metric& metric, std::size_t column, std::string_view fault) {
        if (!reported_ && !metric.repeats_template) {
            context_->warn(metric.cells[column].origin.place(),
                           fmt::format(R"(table {} ({}), metric "{}", column "{}": {})", table_->id, table_->title,
                                       metric.name, table_->headings[column].title, fault));
        }
    }

    Context* context_;
    const Names* names_;
    const PanelTable* table_;
    std::array<Expression, 5> box_{Expression("MIN(x)"), Expression("QUANTILE(x, 0.25)"), Expression("MEDIAN(x)"),
                                   Expression("QUANTILE(x, 0.75)"), Expression("MAX(x)")};
    bool reported_ = false;
};

/// The whole run, then each of the busiest kernels. A dispatch that -d names twice comes twice.
std::vector<Evaluation> plan(Context& context) {
    const Table launches = context.table("launches");
    const Column repeats = launches["repeats"];
    const Column machine = launches["machine"];
    const auto counted = [&](const std::vector<std::size_t>& rows) {
        std::vector<std::size_t> repeated;
        for (const std::size_t row : rows) {
            const auto times = machine.integer(row) == machine.integer(0) ? repeats.integer(row).value_or(1) : 0;
            repeated.insert(repeated.end(), static_cast<std::size_t>(times), row);
        }
        return repeated;
    };
    std::vector<Evaluation> evaluations(1);
    if (repeats || machine) {
        std::vector<std::size_t> all(launches.rows());
        std::iota(all.begin(), all.end(), 0);
        evaluations[0].rows = counted(all);
        if (std::ranges::any_of(all, [&](std::size_t row) { return machine.integer(row) != machine.integer(0); })) {
            context.warn("", "the GPUs differ, so the panels cover only those like the first launch's. --gpu-id or "
                             "--nodes picks others");
        }
    }
    const std::int64_t most = context.option("kernels").integer();
    for (const KernelGroup& group : most > 0 ? group_kernels(launches) : std::vector<KernelGroup>()) {
        std::vector<std::size_t> rows = counted(group.rows);
        if (std::cmp_less_equal(evaluations.size(), most) && !rows.empty()) {
            const bool is_whole_run = group.rows.size() == launches.rows();
            evaluations.push_back({group.name, launches["launch"].integer(group.representative),
                                   is_whole_run ? evaluations[0].rows : std::move(rows)});
        }
    }
    return evaluations;
}

void evaluate(Context& context, const Names& names, const std::vector<PanelTable>& tables,
              std::vector<Evaluation>& evaluations) {
    for (Evaluation& evaluation : evaluations) {
        evaluation.tables.resize(tables.size());
    }
    context.parallel_for(tables.size(), [&](std::size_t at) {
        TableEvaluator evaluator(context, names, tables[at]);
        for (Evaluation& evaluation : evaluations) {
            const bool repeats_whole_run = evaluation.kernel && evaluation.rows == evaluations[0].rows;
            evaluation.tables[at] = repeats_whole_run ? evaluations[0].tables[at] : evaluator.evaluate(evaluation);
        }
    });
}

/// Why a block that matches no metric prints nothing, or empty for the run's own tables.
std::string why_not_printed(const Context& context, const std::string& block) {
    const std::string_view panel = std::string_view(block).substr(0, block.find('.'));
    if (block == "0" || block == "0.1" || block == "0.2" || block == "1" || block == "1.1") {
        return {};
    }
    if (panel == "4" && context.option("config_dir")) {
        return "panel 4 of these files is the roofline, which has no table. Draw it with -o roofline.svg --view "
               "kernel-roofline";
    }
    if (panel == "21") {
        return context.table("pc_samples") ? "" : "panel 21 is that of PC samples, and this capture has none";
    }
    return fmt::format("there is no panel, table or metric \"{}\"; --list-metrics {} lists them", block,
                       system_text(context, "gpu_arch"));
}

void keep_blocks(Context& context, std::vector<PanelTable>& tables, const std::vector<std::string>& blocks) {
    for (const std::string& block : blocks) {
        const bool known = std::any_of(tables.begin(), tables.end(), [&](const PanelTable& table) {
            return std::any_of(table.metrics.begin(), table.metrics.end(),
                               [&](const Metric& metric) { return is_in_blocks(table, metric, {block}); });
        });
        if (const std::string why = known ? "" : why_not_printed(context, block); !why.empty()) {
            context.warn("--block", why);
        }
    }
    for (PanelTable& table : tables) {
        std::erase_if(table.metrics,
                      [&](const Metric& metric) { return !blocks.empty() && !is_in_blocks(table, metric, blocks); });
    }
    std::erase_if(tables, [](const PanelTable& table) { return table.metrics.empty(); });
}

void note_missing_counters(Context& context, const Evaluation& whole_run) {
    constexpr std::size_t most_named = 3;
    std::set<std::string> counters;
    std::size_t cells = 0;
    for (const Figures& table : whole_run.tables) {
        for (const std::vector<Figure>& row : table) {
            for (const Figure& figure : row) {
                if (!figure.missing.empty() && !figure.missing.starts_with('$')) {
                    const std::string name = replace_all(figure.missing, ".SQ_ACCUM_PREV_HIRES", "_ACCUM");
                    counters.insert(name.substr(0, name.find('[')).substr(name.find('.') + 1));
                    ++cells;
                }
            }
        }
    }
    if (cells != 0) {
        std::vector<std::string> named(counters.begin(), counters.end());
        named.resize(std::min(named.size(), most_named));
        context.note("", fmt::format("{} panel cells are empty for want of {} counters ({}{}), which the panels name. "
                                     "To collect all: rocprof-compute profile -n NAME -- PROGRAM",
                                     cells, counters.size(), join(named, ", "),
                                     named.size() < counters.size() ? ", ..." : ""));
    }
}

} // namespace

Spec Panels::spec() {
    return {.name = "amd-panels",
            .help = "Runs panel files in AMD's format over the counters",
            .options = DisplayOptions::with(
                {{"config_dir", "path",
                  "Panel files, in a folder per architecture or one set for all; \"rocm\" finds the installed ones"},
                 {"blocks", "text[]", "The panels (17), tables (17.2), metrics (17.2.3) or words of a title to keep"},
                 {"normal_unit",
                  "text",
                  "What $denom divides by",
                  "per_kernel",
                  {"per_kernel", "per_wave", "per_cycle", "per_second"}},
                 {"kernels", "integer", "How many of the busiest kernels get rows of their own", 0},
                 {"cols", "integer[]", "The columns to print, by position from 0"},
                 {"include_cols", "text[]", "Description adds what each metric means"},
                 {"compared", "bool", "Leave the printing of several inputs to amd-compare", false},
                 {"cells", "path", "Where amd-tables will save the tables; with it, panel_cells is filled"},
                 {"list", "bool", "List the metrics instead of evaluating them", false}}),
            .needs = {"system"},
            .makes = {"metrics", "metric_list", "panel_cells"}};
}

void Panels::analyze(Context& context) {
    // AMD's own panels are for repeating its figures, so they take the machine as the capture describes it.
    Names names = Names::for_panels(context, !context.option("config_dir"));
    const std::string arch(system_text(context, "gpu_arch"));
    const bool lists = context.option("list").flag();
    const std::vector<std::string> blocks = blocks_of(context);
    if (!lists) {
        context.show(View("table", "system", "system", "1.1 System")
                         .per_input()
                         .set("section", "Run")
                         .set("order", run_section_order + 2)
                         .set("headline", asks_for(context, "1.1"))
                         .list("columns", {"name", "value", "basis", "likely"}));
    }
    if (!lists && (!names.has_counters() || names.rows() == 0)) {
        if (!std::ranges::all_of(blocks, [&](const auto& block) { return why_not_printed(context, block).empty(); })) {
            context.warn("--block", "panels need the hardware's own counters, and this capture has none. To collect "
                                    "them: rocprof-compute profile -n NAME -- PROGRAM");
        }
        return;
    }
    if (arch.empty()) {
        context.warn("", "the files do not name their GPU, so there are no panels or peaks. Name it, as in "
                         "--specs-correction gpu_model:MI250X");
        return;
    }
    if (!lists && blocks.empty() && !context.option("config_dir") &&
        !context.config("amd", "architectures.yaml")[arch]) {
        context.note(
            "", fmt::format("there are no built-in panels or peaks for {}; --config-dir takes AMD's panels", arch));
        return;
    }
    const std::vector<std::string> files = find_panel_files(context, context.option("config_dir").string(), arch);
    std::vector<PanelTable> tables = load_panels(context, files, lists ? 1 : names.figure("$total_l2_chan"));
    keep_blocks(context, tables, blocks);
    if (lists) {
        list_metrics(context, tables);
        return;
    }
    names.define("$denom", denominator(context.option("normal_unit").text()));
    std::vector<Evaluation> evaluations = plan(context);
    evaluate(context, names, tables, evaluations);
    write_metrics(context, tables, evaluations);
    show_metrics(context, tables, blocks);
    note_missing_counters(context, evaluations.front());
    if (context.option("cells")) {
        write_cells(context, tables, evaluations.front());
    }
}

} // namespace stallscope::amd
