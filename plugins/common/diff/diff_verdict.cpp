// The words that open a comparison.
#include "comparison.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::diff {
namespace {

/// Who did most of a change of the run's kernel time.
std::string main_cause(const Comparison& comparison) {
    const Change& total = comparison.timing.total;
    for (const Subject& subject : comparison.kernels) {
        const KernelTiming& kernel = *subject.kernel;
        if (comparison.kernels.size() > 1 && has_changed(kernel) && kernel.total.moved / total.moved > 0.5) {
            const char* how = kernel.base == nullptr ? "adding " : "removing ";
            return fmt::format(", mostly from {}{}", kernel.is_matched() ? "" : how, short_name(kernel.name()));
        }
    }
    return "";
}

/// The kernels that matter and went against the run, or moved while it did not.
std::string exceptions(const Comparison& comparison, const Change& run) {
    std::vector<const KernelTiming*> slower;
    for (const Subject& subject : comparison.kernels) {
        if (subject.kernel->matters && subject.kernel->mean.rose() && !subject.kernel->differs_in_width) {
            slower.push_back(subject.kernel);
        }
    }
    if (run.rose() || slower.empty()) {
        return "";
    }
    return fmt::format(", but {} is slower, {}{}", short_name(slower.front()->name()),
                       with_interval(slower.front()->mean),
                       slower.size() > 1 ? fmt::format(", as are {} more", slower.size() - 1) : "");
}

std::string sentence_of(const Comparison& comparison, const Change& run) {
    if (!run.is_complete()) {
        return "The inputs hold no time to compare.";
    }
    if (!run.is_real) {
        const std::string size = run.before == run.after ? "" : ": " + with_interval(run);
        return fmt::format("No change{}{}{}.", size.empty() ? "" : " beyond noise", size, exceptions(comparison, run));
    }
    const Change& total = comparison.timing.total;
    const bool from_kernels =
        total.is_real && total.rose() == run.rose() &&
        (&run == &total || std::abs(std::log(total.estimate())) > std::abs(std::log(run.estimate())) / 2);
    return fmt::format("{}: {}{}{}.", run.rose() ? "Slower" : "Faster", with_interval(run),
                       from_kernels || &run == &total ? main_cause(comparison) : ", not from the kernels' own time",
                       exceptions(comparison, run));
}

bool leaves_out_much(const Change& change) { return std::abs((change.ratio() / change.estimate()) - 1) > 0.01; }

std::vector<std::string> remarks_on(Context& context, const Comparison& comparison, const Change& run) {
    const Timing& timing = comparison.timing;
    std::vector<std::string> remarks;
    if (timing.scale != 1) {
        const std::string scale = fmt::format(
            "the {} capture was longer, by {}, so times are compared per iteration{}",
            timing.scale > 1 ? "new" : "base", format_value(std::max(timing.scale, 1 / timing.scale), "x"),
            timing.is_scale_stated ? "" : " (every launch count scales alike; the gate `launches` judges that)");
        context.note({}, scale);
        remarks.push_back("T" + scale.substr(1) + ".");
    }
    if (&run != &timing.total && timing.total.is_complete()) {
        remarks.push_back(fmt::format("All kernels together: {}; {}{}.", arrow(timing.total, "ns"),
                                      with_interval(timing.total),
                                      leaves_out_much(timing.total) ? " without warm-up and strays" : ""));
    }
    if (leaves_out_much(run)) {
        remarks.push_back(fmt::format("With warm-up and stray launches, which are left out, the change is {}.",
                                      signed_change(run.ratio())));
    }
    if (timing.total.is_assumed) {
        context.note({}, "single launches show no noise, so intervals assume 1% and gates take each change as it is; "
                         "profile several launches of each kernel for a tight gate");
    }
    const auto any = [&](auto side) { return std::ranges::count(timing.kernels, nullptr, side) != 0; };
    if (any(&Pair::base) && any(&Pair::next)) {
        context.note({}, "if a removed kernel was only renamed, pair it with --match OLD=NEW");
    }
    return remarks;
}

} // namespace

void add_verdict(Context& context, const Comparison& comparison, const Outcome& outcome) {
    const Timing& timing = comparison.timing;
    const Change& run = timing.wall().is_complete() ? timing.wall() : timing.total;
    std::string figures = "Total";
    if (timing.wall().is_complete()) {
        figures = timing.step.is_complete() ? "Step" : "Span";
    }
    if (run.is_complete()) {
        figures += " " + arrow(run, comparison.names.unit);
    }
    std::string sentence = sentence_of(comparison, run);
    std::string_view tone = verdict_of(run, true);
    if (std::ranges::any_of(timing.kernels, &KernelTiming::differs_in_width)) {
        sentence = "Some loops' iterations differ in width, so their cycles do not compare.";
        tone = "incomparable";
    }
    outcome.report(context, figures, sentence, tone, remarks_on(context, comparison, run));
}

} // namespace stallscope::diff
