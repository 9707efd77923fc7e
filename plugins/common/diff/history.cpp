#include "history.hpp"

#include <stallscope/statistics.hpp>

#include <numbers>

namespace stallscope::diff {
namespace {

enum RunTrack : std::uint8_t { run_total, run_step, run_span, run_launches };
enum KernelTrack : std::uint8_t { kernel_mean, kernel_median, kernel_launches };

/// Each run is compared with the one before, like with like, and the ratios are chained. So a level means the same
/// throughout, though kernels are renamed, shapes come and go and captures differ in length.
class Tracer {
public:
    Tracer(const std::vector<Run>& runs, const TimeNames& names, const std::vector<std::string>& renames)
        : runs_(&runs), names_(&names), renames_{renames, false} {
        history_.whole_run.tracks = {
            {names.total, names.unit}, {"step_ns", "ns"}, {"span_ns", "ns"}, {"launches", "", false}};
    }

    History trace() {
        std::vector<std::size_t> sound;
        for (std::size_t at = 0; at < runs_->size(); ++at) {
            if (const Run& run = (*runs_)[at]; run.has_errors || run.is_unfinished) {
                history_.left_out.emplace_back(at, run.has_errors ? "reports an error" : "is unfinished");
            } else {
                sound.push_back(at);
            }
        }
        for (std::size_t last = 0, at = 1; at < sound.size(); ++at) {
            const Timing timing = compare(sound[last], sound[at]);
            if (timing.lacks_work && comes_back(sound[last], std::span(sound).subspan(at + 1))) {
                history_.left_out.emplace_back(sound[at], "lacks most of the work of the runs around it");
                continue;
            }
            if (timing.lacks_work) {
                history_.removals.emplace_back(sound[at], timing.lost);
            }
            link(sound[last], sound[at], timing);
            last = at;
        }
        return std::move(history_);
    }

private:
    Timing compare(std::size_t from, std::size_t to) const {
        const Run& base = (*runs_)[from];
        const Run& next = (*runs_)[to];
        return compare_times(base, next, match_kernels(kernels_of(base), kernels_of(next), renames_));
    }

    bool comes_back(std::size_t whole, std::span<const std::size_t> later) const {
        constexpr std::size_t longest_outage = 5;
        return std::ranges::any_of(later.first(std::min(later.size(), longest_outage)),
                                   [&](std::size_t run) { return !compare(whole, run).lacks_work; });
    }

    /// A kernel that comes back under its name goes on where it left off.
    Lineage& lineage_of(const Kernel& kernel, std::size_t run) {
        const auto [found, added] = by_name_.try_emplace(kernel.name, history_.kernels.size());
        if (added) {
            history_.kernels.push_back(
                {{}, {{names_->mean, names_->unit}, {names_->median, names_->unit}, {"launches", "", false}}});
        }
        Lineage& lineage = history_.kernels[found->second];
        if (!added && lineage.kernels.rbegin()->first < run) {
            const auto [last_run, last] = *lineage.kernels.rbegin();
            const Timing alone = compare_times((*runs_)[last_run], (*runs_)[run], {{last, &kernel}});
            extend(lineage, last_run, run, alone, alone.kernels.front());
        }
        lineage.kernels[run] = &kernel;
        return lineage;
    }

    static void extend(Lineage& lineage, std::size_t from, std::size_t to, const Timing& timing,
                       const KernelTiming& kernel) {
        const Measure& mean = kernel.launch.all;
        // Iterations of another width do other work, so the level carries on across them.
        const Measure level(mean.before(), mean.before(), {});
        lineage.tracks[kernel_mean].extend(from, to, kernel.differs_in_width ? level : mean);
        lineage.tracks[kernel_median].extend(from, to, kernel.differs_in_width ? level : kernel.middle);
        lineage.tracks[kernel_launches].extend(from, to, counts(timing, &kernel));
    }

    static Measure counts(const Timing& timing, const KernelTiming* kernel) {
        const Change count = launch_count(timing, kernel);
        return {count.before, count.after, {}};
    }

    void link(std::size_t from, std::size_t to, const Timing& timing) {
        const bool adds_up = !timing.base->are_alternatives;
        std::vector<Track>& whole = history_.whole_run.tracks;
        whole[run_total].extend(from, to, adds_up ? timing.sum.all : Measure());
        whole[run_step].extend(from, to, timing.step_time.all);
        whole[run_span].extend(from, to, timing.step.is_complete() ? Measure() : timing.span_time);
        whole[run_launches].extend(from, to, counts(timing, nullptr));
        std::vector<std::pair<const Kernel*, std::size_t>> renamed;
        for (const KernelTiming& kernel : timing.kernels) {
            Lineage& lineage = kernel.base != nullptr ? lineage_of(*kernel.base, from) : lineage_of(*kernel.next, to);
            lineage.share = std::fmax(lineage.share, adds_up ? kernel.total.before / timing.total.before : 1);
            lineage.share = std::fmax(lineage.share, kernel.total.after / timing.total.after);
            if (kernel.is_matched()) {
                extend(lineage, from, to, timing, kernel);
                lineage.kernels[to] = kernel.next;
                renamed.emplace_back(kernel.next, &lineage - history_.kernels.data());
            }
            if (kernel.differs_in_width) {
                history_.other_widths.emplace_back(to, kernel.name());
            }
        }
        for (const auto& [kernel, position] : renamed) {
            by_name_[kernel->name] = position;
        }
    }

    const std::vector<Run>* runs_;
    const TimeNames* names_;
    Renames renames_;
    History history_;
    TextMap<std::size_t> by_name_;
};

} // namespace

void Track::add(std::size_t run, double value) {
    if (std::isfinite(value)) {
        runs.push_back(run);
        series.values.push_back(value);
    }
}

void Track::extend(std::size_t from, std::size_t to, const Measure& measure) {
    if (const bool is_measured = measure.before() > 0 && measure.after() > 0; !is_measured) {
        return;
    }
    if (runs.empty()) {
        add(from, measure.before());
    }
    if (!runs.empty() && runs.back() < to) {
        add(to, series.values.back() * measure.after() / measure.before());
        errors.push_back(measure.error() / std::numbers::sqrt2);
        series.is_error_assumed |= measure.is_assumed();
    }
}

void Track::find_shifts(double risk) {
    series.error = errors.empty() ? series.error : median(errors);
    course = follow(series, risk);
}

std::optional<std::string> Lineage::name() const {
    return kernels.empty() ? std::nullopt : std::optional(kernels.rbegin()->second->name);
}

History trace_history(const std::vector<Run>& runs, const TimeNames& names, const std::vector<std::string>& renames) {
    History history = Tracer(runs, names, renames).trace();
    const bool is_exact = std::ranges::all_of(runs, &Run::is_exact);
    const auto settle = [&](Lineage& lineage) {
        std::erase_if(lineage.tracks, [](const Track& track) { return track.runs.empty(); });
        for (Track& track : lineage.tracks) {
            track.series.is_exact = is_exact;
        }
    };
    settle(history.whole_run);
    std::ranges::for_each(history.kernels, settle);
    std::ranges::stable_sort(history.kernels, std::greater(), &Lineage::share);
    return history;
}

} // namespace stallscope::diff
