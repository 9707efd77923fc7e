// The tables and views of a comparison.
#include "comparison.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::diff {
namespace {

constexpr std::size_t kernels_explained_first = 3;
constexpr std::size_t kernels_in_tree = 8;

Json interval_of(std::string_view column) { return Json::object().set(column, Json::list({"low", "high"})); }

std::string_view time_verdict(const KernelTiming* kernel, const Change& change) {
    if (kernel != nullptr && !kernel->is_matched()) {
        return kernel->base == nullptr ? "added" : "removed";
    }
    return kernel != nullptr && kernel->differs_in_width ? "incomparable" : verdict_of(change, true);
}

/// The standard deviation of a kernel's launches within their shapes, over their mean.
double spread(const KernelTiming& kernel, Sample ShapeTiming::* side) {
    double squares = 0;
    double freedom = 0;
    for (const ShapeTiming& shape : kernel.shapes) {
        squares += (shape.*side).usual.scatter * (shape.*side).usual.freedom;
        freedom += (shape.*side).usual.freedom;
    }
    return std::sqrt(squares / freedom);
}

double launches(const Kernel* kernel) { return kernel != nullptr ? kernel->launches() : absent_number; }

class ChangeRows {
public:
    explicit ChangeRows(const Comparison& comparison) : comparison_(&comparison) {}

    Rows of_all() {
        const Timing& timing = comparison_->timing;
        const TimeNames& names = comparison_->names;
        for (const Subject& subject : comparison_->kernels) {
            const KernelTiming& kernel = *subject.kernel;
            add_time(&kernel, names.mean, kernel.mean, spread(kernel, &ShapeTiming::base),
                     spread(kernel, &ShapeTiming::next));
            if (kernel.is_matched()) {
                add_time(&kernel, names.median, kernel.median);
                add_time(&kernel, names.total, kernel.total);
                add_count(&kernel);
            }
            finish(subject);
        }
        for (const auto& [name, change] : {std::pair<std::string, Change>{names.total, timing.total},
                                           {"step_ns", timing.step},
                                           {"span_ns", timing.span}}) {
            if (change.is_complete()) {
                add_time(nullptr, name, change);
            }
        }
        add_count(nullptr);
        finish(comparison_->whole_run);
        return std::move(rows_);
    }

private:
    void add(std::string_view metric, const Change& change, std::string_view verdict, std::string_view unit,
             std::string_view table, bool is_assumed, double base_spread = absent_number,
             double new_spread = absent_number) {
        const auto assumed = [](bool flag) { return flag ? std::optional("assumed") : absent; };
        rows_.add(absent, metric, change.before, change.after, change.ratio(), verdict, unit, table, change.estimate(),
                  change.low, change.high, assumed(change.is_assumed), assumed(is_assumed), base_spread, new_spread);
    }

    void add_time(const KernelTiming* kernel, const std::string& metric, const Change& change,
                  double base_spread = absent_number, double new_spread = absent_number) {
        const bool mixes_widths =
            kernel == nullptr && std::ranges::any_of(comparison_->timing.kernels, &KernelTiming::differs_in_width);
        add(metric, change, mixes_widths ? "incomparable" : time_verdict(kernel, change), comparison_->names.unit,
            "launches", false, base_spread, new_spread);
    }

    void add_count(const KernelTiming* kernel) {
        const Change count = launch_count(comparison_->timing, kernel);
        add("launches", count, verdict_of(count, false), "", "launches", false);
    }

    /// Adds a subject's figures, then fills in what all its rows share: a long name is hashed once.
    void finish(const Subject& subject) {
        for (const FigureChange& figure : subject.figures) {
            add(figure.kind->name, figure.change, verdict_of(figure.change, false), figure.kind->unit,
                figure.kind->table, figure.is_assumed);
        }
        const auto first = static_cast<std::ptrdiff_t>(std::exchange(finished_, rows_.size()));
        const auto fill = [&](const Field& field, auto cell) {
            auto& cells = rows_.column(field).cells<decltype(cell)>();
            std::fill(cells.begin() + first, cells.end(), cell);
        };
        if (const KernelTiming* kernel = subject.kernel) {
            fill(kernel_, rows_.column(kernel_).code_of(kernel->name()));
            for (const auto& [field, side] :
                 {std::pair(&base_launches_, kernel->base), {&new_launches_, kernel->next}}) {
                const double count = launches(side);
                fill(*field, count < 9e18 ? static_cast<std::int64_t>(count) : absent_cell<std::int64_t>);
            }
            if (kernel->is_matched() && kernel->base->name != kernel->next->name) {
                fill(base_kernel_, rows_.column(base_kernel_).code_of(kernel->base->name));
            }
        }
    }

    const Comparison* comparison_;
    const Field kernel_{"kernel", Type::text};
    const Field base_launches_{"base_launches", Type::int64};
    const Field new_launches_{"new_launches", Type::int64};
    const Field base_kernel_{"base_kernel", Type::text};
    Rows rows_{"changes",
               {kernel_,
                {"metric", Type::text},
                {"base"},
                {"new"},
                ratio_field("ratio"),
                {"verdict", Type::text},
                {"unit", Type::text},
                {"table", Type::text},
                ratio_field("estimate"),
                ratio_field("low"),
                ratio_field("high"),
                {"interval", Type::text},
                {"basis", Type::text},
                {"base_spread", Type::real, "share", "derived"},
                {"new_spread", Type::real, "share", "derived"},
                base_launches_,
                new_launches_,
                base_kernel_}};
    std::size_t finished_ = 0;
};

std::string launch_counts(double before, double after) {
    return before == after ? format_number(before)
                           : format_number(std::fmax(before, 0)) + " → " + format_number(std::fmax(after, 0));
}

bool is_felt(double difference, const Comparison& comparison) {
    return std::abs(difference) >= least_share / 4 * comparison.timing.total.before;
}

void add_kernels(Context& context, const Comparison& comparison) {
    constexpr std::size_t shown_if_unchanged = 5;
    const std::string& unit = comparison.names.unit;
    Rows rows("kernel_changes", {{"kernel", Type::text},
                                 {"launches", Type::text},
                                 {"base", Type::real, unit},
                                 {"new", Type::real, unit},
                                 {"difference", Type::real, unit, "derived"},
                                 ratio_field("estimate"),
                                 ratio_field("low"),
                                 ratio_field("high"),
                                 {"verdict", Type::text},
                                 {"leading", Type::int8}});
    const bool any_changed = !comparison.kernels.empty() && has_changed(*comparison.kernels.front().kernel);
    for (const Subject& subject : comparison.kernels) {
        const KernelTiming& kernel = *subject.kernel;
        const Change& total = kernel.total;
        rows.add(kernel.name(), launch_counts(launches(kernel.base), launches(kernel.next)), total.before, total.after,
                 total.moved, total.estimate(), total.low, total.high, time_verdict(&kernel, total),
                 any_changed
                     ? has_changed(kernel) && (rows.size() == 0 || kernel.matters || is_felt(total.moved, comparison))
                     : rows.size() < shown_if_unchanged);
    }
    context.append(rows);
    const Json titles = Json::object().set("estimate", "new/base");
    const auto table = [&](std::string_view name, std::string_view title) {
        return View("table", name, "kernel_changes", title)
            .set("titles", titles)
            .set("ranges", interval_of("estimate"))
            .list("columns", {"kernel", "launches", "base", "new", "difference", "estimate", "verdict"});
    };
    const Json leading = Json::object().set("leading", 1);
    const char* changed = comparison.timing.total.is_real ? "Kernels that made the difference" : "Kernels that changed";
    context.show(
        table("kernels", any_changed ? changed : "Kernels with the most time")
            .headline()
            .set("order", 6)
            .set("limit", 10)
            .set("where", leading)
            .set("note",
                 fmt::format("Time over all launches; differences leave out warm-up and strays. Base: {}. New: {}.",
                             shortened(comparison.timing.base->name, 200),
                             shortened(comparison.timing.next->name, 200))));
    context.show(View("bars", "ratios", "kernel_changes", "Time, new over base")
                     .set("titles", titles)
                     .set("label", "kernel")
                     .list("values", {"estimate"}));
    if (rows.size() > 1) {
        context.show(table("all-kernels", "All kernels").set("order", 150));
    }
}

void add_shapes(Context& context, const Comparison& comparison) {
    Rows rows("shape_changes", {{"kernel", Type::text},
                                {"shape", Type::text},
                                {"base"},
                                {"new"},
                                ratio_field("ratio"),
                                {"verdict", Type::text},
                                {"unit", Type::text},
                                ratio_field("low"),
                                ratio_field("high"),
                                {"launches", Type::text},
                                {"leading", Type::int8}});
    for (const Subject& subject : comparison.kernels) {
        const KernelTiming& kernel = *subject.kernel;
        for (const ShapeTiming& shape : kernel.shapes) {
            if (kernel.is_matched() && (kernel.has_several_shapes() || shape.is_reshaped)) {
                const std::string_view lone = shape.base.launches == 0 ? "added" : "removed";
                rows.add(kernel.name(), shape.name, shape.mean.before, shape.mean.after, shape.mean.ratio(),
                         shape.base.launches * shape.next.launches == 0 ? lone : verdict_of(shape.mean, true),
                         comparison.names.unit, shape.mean.low, shape.mean.high,
                         launch_counts(shape.base.launches, shape.next.launches),
                         shape.is_compared()
                             ? shape.mean.is_real && (shape.matters || (shape.is_reshaped && kernel.matters))
                             : is_felt(shape.base.total + shape.next.total, comparison));
            }
        }
    }
    context.append(rows);
    context.show(View("table", "shapes", "shape_changes", "Shapes that changed, for a launch")
                     .headline()
                     .set("order", 8)
                     .set("limit", 5)
                     .set("unit", "unit")
                     .set("where", Json::object().set("leading", 1))
                     .set("ranges", interval_of("ratio"))
                     .set("titles", Json::object().set("ratio", "new/base"))
                     .list("columns", {"kernel", "shape", "launches", "base", "new", "ratio", "verdict"}));
}

class TreeRows {
public:
    explicit TreeRows(const Timing& timing) {
        rows_.add("diff", absent, fmt::format("{} → {}", base_name(timing.base->name), base_name(timing.next->name)));
    }

    void add(const Subject& subject, const std::vector<FigureChange>& movers, const std::string& unit) {
        const std::string node = std::to_string(rows_.size());
        const Change& time = subject.kernel->mean;
        rows_.add(node, "diff", subject.name(), time.ratio(), "x", arrow(time, unit));
        for (const FindingChange& change : subject.findings) {
            rows_.add(std::to_string(rows_.size()), node, fmt::format("{} {}", change.cause, change.status));
        }
        for (const FigureChange& figure : movers) {
            rows_.add(std::to_string(rows_.size()), node, label_of(figure), absent, absent,
                      arrow(figure.change, figure.kind->unit), "figure");
        }
    }
    Rows& rows() { return rows_; }

private:
    Rows rows_{"change_tree",
               {{"node", Type::text},
                {"parent", Type::text},
                {"label", Type::text},
                {"value"},
                {"unit", Type::text},
                {"detail", Type::text},
                {"role", Type::text}}};
};

void show_explanation(Context& context) {
    const Json leading = Json::object().set("leading", 1);
    const auto findings = [&](std::string_view name, std::string_view title) {
        return View("table", name, "finding_changes", title)
            .set("titles",
                 Json::object().set("base_speedup", "gain before").set("new_speedup", "gain now").set("subject", "in"))
            .list("columns", {"subject", "cause", "status", "base_speedup", "new_speedup", "place"});
    };
    context.show(
        findings("finding-changes", "Findings that went or came").headline().set("order", 10).set("where", leading));
    context.show(findings("all-findings", "Findings of both runs").set("order", 160));
    context.show(View("table", "movers", "movers", "What moved most")
                     .headline()
                     .set("order", 20)
                     .set("split", "subject")
                     .set("unit", "unit")
                     .set("where", leading)
                     .set("ranges", interval_of("ratio"))
                     .set("titles", Json::object().set("ratio", "new/base"))
                     .list("columns", {"figure", "base", "new", "ratio"}));
    context.show(View("tree", "change-tree", "change_tree", "What changed"));
}

} // namespace

void add_changes(Context& context, const Comparison& comparison) {
    context.append(ChangeRows(comparison).of_all());
    add_kernels(context, comparison);
    add_shapes(context, comparison);
    context.show(
        View("table", "changes", "changes", "Every figure that changed")
            .set("order", 200)
            .set("unit", "unit")
            .set("titles", Json::object().set("estimate", "new/base"))
            .set("ranges", interval_of("estimate"))
            .set("where", Json::object().set("verdict", Json::list({"regression", "improvement", "higher", "lower"})))
            .list("columns", {"kernel", "metric", "base", "new", "estimate", "table", "basis"}));
}

void add_explanation(Context& context, const Comparison& comparison) {
    Rows movers("movers", {{"kernel", Type::text},
                           {"figure", Type::text},
                           {"base"},
                           {"new"},
                           ratio_field("ratio"),
                           {"unit", Type::text},
                           ratio_field("low"),
                           ratio_field("high"),
                           {"leading", Type::int8},
                           {"subject", Type::text}});
    Rows findings("finding_changes", {{"kernel", Type::text},
                                      {"cause", Type::text},
                                      {"status", Type::text},
                                      ratio_field("base_speedup"),
                                      ratio_field("new_speedup"),
                                      {"place", Type::text},
                                      {"leading", Type::int8},
                                      {"subject", Type::text}});
    TreeRows tree(comparison.timing);
    std::size_t rank = 0;
    const auto add = [&](const Subject& subject, bool leads) {
        const std::vector<FigureChange> moved = movers_of(subject.figures);
        if (subject.kernel != nullptr && rank++ < kernels_in_tree) {
            tree.add(subject, moved, comparison.names.unit);
        }
        if (moved.empty() && subject.findings.empty()) {
            return;
        }
        const std::string title = subject.kernel != nullptr ? short_name(subject.kernel->name()) : "the whole run";
        for (const FigureChange& figure : moved) {
            const Change& change = figure.change;
            const bool varies = change.low < change.high;
            movers.add(subject.name(), label_of(figure), change.before, change.after, change.ratio(), figure.kind->unit,
                       varies ? change.low : absent_number, varies ? change.high : absent_number, leads, title);
        }
        for (const FindingChange& change : subject.findings) {
            findings.add(subject.name(), change.cause, change.status, change.base_speedup, change.new_speedup,
                         unless_empty(change.place), leads, title);
        }
    };
    // Where a change gained nothing, what moved all the same is still of interest.
    const bool are_few = comparison.kernels.size() <= kernels_explained_first &&
                         (comparison.kernels.empty() || !has_changed(*comparison.kernels.front().kernel));
    add(comparison.whole_run, comparison.timing.wall().is_real || comparison.timing.total.is_real || are_few);
    for (const Subject& subject : comparison.kernels) {
        if (const KernelTiming& kernel = *subject.kernel; kernel.is_matched()) {
            add(subject, are_few || (rank < kernels_explained_first && kernel.matters && has_changed(kernel)));
        }
    }
    context.append(movers);
    context.append(findings);
    context.append(tree.rows());
    show_explanation(context);
}

} // namespace stallscope::diff
