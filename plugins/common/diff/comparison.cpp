#include "comparison.hpp"

#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::diff {
namespace {

std::string distinct(const Column& column) {
    std::set<std::string> words;
    for (std::size_t row = 0; row < column.size(); ++row) {
        words.insert(column.string(row));
    }
    words.erase("");
    return join(words, ", ");
}

void warn_of_other_conditions(Context& context, const RunTables& base, const RunTables& next) {
    for (const auto& [name, table, column] :
         {std::array{"devices", "launches", "device"}, std::array{"iterations", "counters", "iterations"}}) {
        const std::string before = distinct(base[table][column]);
        const std::string after = distinct(next[table][column]);
        if (before != after && !before.empty() && !after.empty()) {
            context.warn({}, fmt::format("the {} differ ({} against {}), so a change need not come from the code", name,
                                         before, after));
        }
    }
    const std::size_t before = base["counters"].columns().size();
    const std::size_t after = next["counters"].columns().size();
    if (std::max(before, after) > 2 * std::min(before, after) && before * after != 0) {
        context.warn(
            {}, fmt::format("the {} input has far fewer counters, so a finding may go or come for that reason alone",
                            before < after ? "base" : "new"));
    }
}

[[noreturn]] void refuse_absent(const Gate& gate, const Change* change, const std::string& subject,
                                const std::vector<std::string>& known = {}) {
    const char* where = "neither input has";
    if (change != nullptr && std::isnan(change->before) != std::isnan(change->after)) {
        where = std::isnan(change->before) ? "the base input lacks" : "the new input lacks";
    }
    throw InputError("--fail-on", fmt::format("{} \"{}\" for {}{}", where, gate.figure(), subject,
                                              suggestion(gate.figure(), known)));
}

[[noreturn]] void refuse_unmatched() {
    throw InputError("--fail-on",
                     "no kernel is in both inputs, so there is nothing to judge; pair them with --match OLD=NEW");
}

std::vector<Failure> judge_time(const Gate& gate, const Timing& timing, const TimeNames& names) {
    if (gate.figure() == "step_ns" && !timing.step.is_complete()) {
        const auto time = [](const Run* run) { return Sample(run->steps).median; };
        const Change steps{time(timing.base), time(timing.next)};
        refuse_absent(gate, &steps, "the run: it takes an application trace that has steps");
    }
    if (names.has(gate.figure())) {
        for (const KernelTiming& kernel : timing.kernels) {
            // A time that is missing, as after a failed measurement, could hide anything.
            if (kernel.next != nullptr && std::isnan(kernel.total.after) &&
                (kernel.base == nullptr || !std::isnan(kernel.total.before))) {
                const Change lacking{0};
                refuse_absent(gate, &lacking, short_name(kernel.name()));
            }
            if (kernel.is_matched() && std::isnan(kernel.total.before) && !std::isnan(kernel.total.after)) {
                refuse_absent(gate, &kernel.total, short_name(kernel.name()));
            }
        }
        if (!timing.total.is_complete() && !timing.wall().is_complete()) {
            refuse_absent(gate, nullptr, "any kernel");
        }
        const bool judges_kernels = gate.figure() == names.median || timing.base->are_alternatives;
        if (judges_kernels && std::ranges::none_of(timing.kernels, &Pair::is_matched)) {
            refuse_unmatched();
        }
    }
    return time_failures(gate, timing, names);
}

const FigureChange* figure_named(const Subject& subject, const std::string& name) {
    const auto found =
        std::ranges::find(subject.figures, name, [](auto& one) -> const std::string& { return one.kind->name; });
    return found != subject.figures.end() ? &*found : nullptr;
}

/// Judges every matched kernel, unless the gate names a figure of the whole run.
std::vector<Failure> judge_figure(const Gate& gate, const Comparison& comparison) {
    std::vector<const Subject*> judged;
    for (const Subject& subject : comparison.kernels) {
        if (subject.kernel->is_matched()) {
            judged.push_back(&subject);
        }
    }
    const auto has_figure = [&](const Subject* subject) { return figure_named(*subject, gate.figure()) != nullptr; };
    if (has_figure(&comparison.whole_run) && (judged.empty() || !std::ranges::all_of(judged, has_figure))) {
        judged = {&comparison.whole_run};
    }
    if (judged.empty()) {
        refuse_unmatched();
    }
    std::vector<Failure> failures;
    for (const Subject* subject : judged) {
        const auto name = subject->kernel != nullptr ? std::optional(subject->kernel->name()) : absent;
        const FigureChange* figure = figure_named(*subject, gate.figure());
        if (figure == nullptr) {
            const TimeNames& names = comparison.names;
            std::vector<std::string> known{names.mean, names.median, names.total, "launches"};
            for (const FigureChange& other : subject->figures) {
                known.push_back(other.kind->name);
            }
            refuse_absent(gate, nullptr, short_name(name.value_or("the run")), known);
        }
        if (!figure->change.is_complete()) {
            refuse_absent(gate, &figure->change, short_name(name.value_or("the run")));
        }
        if (gate.trips(figure->change)) {
            failures.push_back({name, gate.figure(), figure->change, figure->kind->unit});
        }
    }
    return failures;
}

std::vector<Failure> judge(const Gate& gate, const Comparison& comparison, const std::vector<RunTables>& tables,
                           const Options& options) {
    const std::string& figure = gate.figure();
    if (comparison.names.has(figure) || figure == "step_ns" || figure == "launches") {
        return judge_time(gate, comparison.timing, comparison.names);
    }
    if (const TimeNames cycles("cycles"); cycles.has(figure)) {
        const Run base = read_run(tables[0], cycles.mean);
        const Run next = read_run(tables[1], cycles.mean);
        const Timing timing =
            compare_times(base, next, match_kernels(kernels_of(base), kernels_of(next), {options.renames}));
        if (timing.total.is_complete()) {
            return judge_time(gate, timing, cycles);
        }
    }
    if (figure == "span_ns" && comparison.timing.span.is_complete()) {
        const Change& span = comparison.timing.span;
        return std::vector<Failure>(gate.trips(span) ? 1 : 0, {absent, figure, span, "ns"});
    }
    return judge_figure(gate, comparison);
}

Outcome outcome_of(const Comparison& comparison, const std::vector<RunTables>& tables, const Options& options) {
    const Timing& timing = comparison.timing;
    Outcome outcome;
    outcome.check(*timing.base, "the base");
    outcome.check(*timing.next, "the new run");
    if (timing.lacks_work && !options.allows_removal && outcome.obstacles.empty()) {
        outcome.obstacles.push_back(Outcome::lost_work(timing.lost, "the new run"));
    }
    const bool judges_time =
        std::ranges::any_of(options.gates, [&](auto& gate) { return comparison.names.has(gate.figure()); });
    for (const KernelTiming& kernel : timing.kernels) {
        if (kernel.differs_in_width && (judges_time || timing.kernels.size() == 1)) {
            outcome.obstacles.push_back(fmt::format("the iterations of {} differ in width ({} against {} elements an "
                                                    "instruction), so their cycles do not compare",
                                                    short_name(kernel.name()), kernel.base->width, kernel.next->width));
        }
    }
    for (const Gate& gate : options.gates) {
        outcome.gates.push_back(
            {&gate, outcome.obstacles.empty() ? judge(gate, comparison, tables, options) : std::vector<Failure>()});
    }
    return outcome;
}

} // namespace

bool has_changed(const KernelTiming& kernel) {
    return !kernel.is_matched() || kernel.differs_in_width || kernel.total.is_real || kernel.mean.is_real ||
           std::ranges::any_of(kernel.shapes, [](const ShapeTiming& shape) { return shape.mean.is_real; });
}

void diff_runs(Context& context, const Options& options) {
    const std::vector<RunTables> tables = tables_of_runs(context, {"base/", "new/"});
    const std::string cost = cost_of(tables);
    const Run base = read_run(tables[0], cost);
    const Run next = read_run(tables[1], cost);
    warn_of_other_conditions(context, tables[0], tables[1]);
    Comparison comparison{
        TimeNames(cost),
        compare_times(base, next, match_kernels(kernels_of(base), kernels_of(next), {options.renames}))};

    Catalog catalog;
    const FigureReader before(tables[0], base, catalog, cost);
    const FigureReader after(tables[1], next, catalog, cost);
    const double risk = kernels_risk / std::max(static_cast<double>(comparison.timing.kernels.size()), 2.0);
    const auto subject_of = [&](const KernelTiming* kernel, const Pair& pair) {
        return Subject{kernel,
                       compare_figures(before.figures(pair.base, pair.next), after.figures(pair.next, pair.base), risk),
                       compare_findings(before.findings(pair.base), after.findings(pair.next))};
    };
    for (const KernelTiming& kernel : comparison.timing.kernels) {
        comparison.kernels.push_back(kernel.is_matched() ? subject_of(&kernel, kernel) : Subject{&kernel});
    }
    comparison.whole_run = subject_of(nullptr, {});
    if (comparison.kernels.empty() && comparison.whole_run.figures.empty()) {
        throw InputError("the inputs hold no launch or figure to compare");
    }
    std::ranges::stable_sort(comparison.kernels, std::greater(), [](const Subject& subject) {
        const Change& total = subject.kernel->total;
        return has_changed(*subject.kernel) ? std::pair(true, std::fmax(std::abs(total.moved), 0))
                                            : std::pair(false, std::fmax(total.after, 0));
    });

    add_verdict(context, comparison, outcome_of(comparison, tables, options));
    add_changes(context, comparison);
    add_explanation(context, comparison);
}

} // namespace stallscope::diff
