#include "timing.hpp"

#include "capture.hpp"

namespace stallscope::diff {
namespace {

std::vector<ShapeTiming> align_shapes(const Pair& pair) {
    std::vector<ShapeTiming> shapes;
    const auto only_in = [](const Kernel* kernel, const Kernel* other, std::vector<std::string>& names) {
        Readings all;
        if (kernel != nullptr) {
            for (const auto& [name, readings] : kernel->shapes) {
                if (other == nullptr || !other->shapes.contains(name)) {
                    names.push_back(name);
                    all.insert(all.end(), readings.begin(), readings.end());
                }
            }
        }
        return all;
    };
    if (pair.is_matched()) {
        for (const auto& [name, readings] : pair.base->shapes) {
            if (const auto found = pair.next->shapes.find(name); found != pair.next->shapes.end()) {
                shapes.push_back({name, Sample(readings), Sample(found->second)});
            }
        }
    }
    std::vector<std::string> went;
    std::vector<std::string> came;
    Sample before(only_in(pair.base, pair.next, went));
    Sample after(only_in(pair.next, pair.base, came));
    if (!went.empty() && !came.empty() && (shapes.empty() || before.launches == after.launches)) {
        if (went.size() == came.size() && went.size() > 1 && before.launches == after.launches) {
            // Each shape was retuned. Their times keep their order, whatever their names do.
            const auto by_time = [](const Kernel& kernel, std::vector<std::string>& names) {
                std::ranges::stable_sort(names, {}, [&](const std::string& name) {
                    return std::fmax(kernel.shapes.at(name).back().time, 0);
                });
            };
            by_time(*pair.base, went);
            by_time(*pair.next, came);
            for (std::size_t at = 0; at < went.size(); ++at) {
                shapes.push_back({went[at] + " → " + came[at], Sample(pair.base->shapes.at(went[at])),
                                  Sample(pair.next->shapes.at(came[at])), true});
            }
            return shapes;
        }
        const bool single = went.size() == 1 && came.size() == 1;
        shapes.push_back(
            {single ? went[0] + " → " + came[0] : "other shapes", std::move(before), std::move(after), true});
        return shapes;
    }
    for (const std::string& name : went) {
        shapes.push_back({name, Sample(pair.base->shapes.at(name)), {}});
    }
    for (const std::string& name : came) {
        shapes.push_back({name, {}, Sample(pair.next->shapes.at(name))});
    }
    return shapes;
}

class Comparer {
public:
    explicit Comparer(Timing& timing) : timing_(&timing) {
        std::vector<SamplePair> pairs;
        for (const KernelTiming& kernel : timing.kernels) {
            for (const ShapeTiming& shape : kernel.shapes) {
                if (shape.is_compared()) {
                    pairs.push_back({&shape.base, &shape.next});
                }
            }
        }
        noise_ = noise_of(pairs);
        noise_.is_none = timing.base->is_exact && timing.next->is_exact;
    }

    void compare() {
        double before = 0;
        double after = 0;
        for (KernelTiming& kernel : timing_->kernels) {
            measure(kernel);
            timing_->sum.add(kernel.sum, 1, 1);
            before += std::fmax(kernel.total.before, 0);
            after += std::fmax(kernel.total.after, 0);
        }
        if (before > 0 || after > 0) {
            timing_->total = as_measured(timing_->sum.change(run_risk), before, after);
        }
        compare_wall_time();
        judge_kernels();
    }

private:
    /// Keeps the estimate, and shows the sums that the profiler gave.
    static Change as_measured(Change change, double before, double after) {
        change.moved = change.before > 0 ? change.moved * (before / change.before) : after - before;
        change.before = before;
        change.after = after;
        return change;
    }

    void measure(KernelTiming& kernel) {
        const bool per_iteration = timing_->base->are_alternatives;
        double compared = 0;
        for (const ShapeTiming& shape : kernel.shapes) {
            compared += shape.is_compared() ? shape.base.launches : 0;
        }
        for (const ShapeTiming& shape : kernel.shapes) {
            const double before = shape.base.launches;
            const double after = shape.next.launches / kernel.scale;
            Contrast& own = contrasts_.emplace_back();
            if (shape.is_compared()) {
                const Contrast plain = contrast(shape.base, shape.next, noise_);
                // Launches of other shapes split the work in another way, so only their sums compare.
                const double split = shape.is_reshaped || per_iteration ? after / before : 1;
                own.mean.add(plain.mean, 1, split);
                own.median.add(plain.median, 1, split);
                kernel.launch.add(own.mean, before / compared, before / compared);
                kernel.middle.add(own.median, before / compared, before / compared);
                kernel.sum.add(plain.mean, before, after);
            } else if (shape.base.is_timed() || shape.next.is_timed()) {
                // Where one run has no time for its launches, they count as unchanged.
                kernel.sum.add(lone_estimate(shape.base.is_timed() ? shape.base : shape.next, noise_), before, after);
            }
            if (shape.base.is_timed()) {
                kernel.total.before = std::fmax(kernel.total.before, 0) + shape.base.total;
            }
            if (shape.next.is_timed()) {
                kernel.total.after = std::fmax(kernel.total.after, 0) + (shape.next.total / kernel.scale);
            }
        }
    }

    void compare_wall_time() {
        const Run& base = *timing_->base;
        const Run& next = *timing_->next;
        if (const Sample before(base.steps), after(next.steps); before.is_timed() && after.is_timed()) {
            timing_->step_time = contrast(before, after, {}).mean;
            timing_->step = timing_->step_time.change(run_risk);
        }
        if (!base.span.empty() && !next.span.empty()) {
            constexpr Uncertainty of_host{2 * square(0.03), 1000, true}; // a span is one sample, with the host's noise
            // More ranks or inputs make more launches, but no longer a span.
            const double longer = timing_->is_scale_stated && base.steps.empty() ? 1 : timing_->scale;
            timing_->span_time = {base.span.front().time, next.span.front().time / longer, of_host};
            timing_->span = timing_->span_time.change(run_risk);
        }
    }

    /// In a run that became faster, a small kernel's loss must itself be felt.
    bool matters(double before, double after) const {
        constexpr double large_share = 0.05;
        const Change& run = timing_->total;
        const double share = std::fmax(before / run.before, after / run.after);
        return timing_->base->are_alternatives ||
               (timing_->is_faster() ? share >= large_share || std::abs(after - before) >= least_share * run.before
                                     : share >= least_share);
    }

    /// Marks the kernels and shapes that matter, and returns how many those are, and how many all that are compared.
    std::pair<double, double> mark_what_matters() {
        double judged = 0;
        double all = 0;
        for (KernelTiming& kernel : timing_->kernels) {
            kernel.matters = matters(kernel.total.before, kernel.total.after);
            judged += kernel.matters && kernel.is_matched() ? 1 : 0;
            all += kernel.is_matched() ? 1 : 0;
            for (ShapeTiming& shape : kernel.shapes) {
                const bool by_itself = kernel.has_several_shapes() && shape.is_compared();
                shape.matters = by_itself && matters(shape.base.total, shape.next.total / kernel.scale);
                judged += shape.matters ? 1 : 0;
                all += by_itself ? 1 : 0;
            }
        }
        return {judged, all};
    }

    void judge_kernels() {
        const std::pair<double, double> counts = mark_what_matters();
        const auto risk = [&](bool among_few) {
            return kernels_risk / std::max(among_few ? counts.first : counts.second, 2.0);
        };
        auto own = contrasts_.begin();
        for (KernelTiming& kernel : timing_->kernels) {
            for (ShapeTiming& shape : kernel.shapes) {
                shape.mean = shape.median = {shape.base.all.mean, shape.next.all.mean};
                if (shape.is_compared()) {
                    shape.mean = own->mean.change(risk(shape.matters));
                    shape.median = own->median.change(risk(false));
                }
                ++own;
            }
            const Change measured = kernel.total;
            if (std::ranges::any_of(kernel.shapes, &ShapeTiming::is_compared)) {
                kernel.mean = kernel.launch.change(risk(kernel.matters));
                kernel.median = kernel.middle.change(risk(false));
                kernel.total = as_measured(kernel.sum.change(risk(kernel.matters)), measured.before, measured.after);
            } else {
                const auto mean = [](double total, const Kernel* side) {
                    return side != nullptr ? total / side->launches() : absent_number;
                };
                kernel.mean = {mean(measured.before, kernel.base), mean(measured.after * kernel.scale, kernel.next)};
                kernel.total.moved = kernel.sum.all.after() - kernel.sum.all.before();
                kernel.total.is_real = !kernel.is_matched() && kernel.total.moved != 0;
            }
        }
    }

    Timing* timing_;
    Noise noise_;
    std::vector<Contrast> contrasts_; ///< of every shape of every kernel, in order
};

} // namespace

Timing compare_times(const Run& base, const Run& next, const std::vector<Pair>& pairs) {
    Timing timing{&base, &next};
    for (const Pair& pair : pairs) {
        KernelTiming kernel{pair, align_shapes(pair)};
        kernel.differs_in_width = pair.is_matched() && std::abs(pair.base->width - pair.next->width) > 0;
        timing.kernels.push_back(std::move(kernel));
    }
    find_scale(timing);
    Comparer(timing).compare();
    find_lost_work(timing);
    return timing;
}

} // namespace stallscope::diff
