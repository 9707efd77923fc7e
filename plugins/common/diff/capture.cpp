#include "capture.hpp"

namespace stallscope::diff {
namespace {

struct Count {
    KernelTiming* kernel;
    double before = 0;
    double after = 0;
    double time = 0; ///< in the base
    bool keeps_shapes = true;

    /// A capture may end in the middle of an iteration.
    bool fits(double scale) const {
        constexpr double many = 5;
        const double slack = std::min(before, after) >= many ? std::max(1.0, scale) : 1e-6;
        return std::abs(after - (scale * before)) <= std::max(slack, 0.02 * after);
    }
};

/// The factor by which every kernel's count grew, set-up work apart; 1 if there is none.
double common_scale(const std::vector<Count>& counts, double base_time, bool all_matched) {
    constexpr double most_set_up = 0.1;
    double before = 0;
    double after = 0;
    double time = 0;
    double fewest = INFINITY;
    std::size_t scaled = 0;
    for (const Count& count : counts) {
        if (count.before != count.after) {
            before += count.before;
            after += count.after;
            time += count.time;
            fewest = std::min({fewest, count.before, count.after});
            ++scaled;
        }
    }
    // One kernel's count says nothing of the capture, unless it is all that the capture holds.
    if (scaled == 0 || (scaled == 1 && (counts.size() > 1 || !all_matched)) || time < base_time / 2) {
        return 1;
    }
    const double scale = after / before;
    double set_up = 0;
    for (const Count& count : counts) {
        const bool is_set_up = count.before == count.after && 2 * count.before <= fewest;
        // A far shorter run that ends within an iteration has more likely crashed.
        const bool fits = scale < 0.5 ? std::abs(count.after - (scale * count.before)) < 1e-6 : count.fits(scale);
        if (!is_set_up && !(fits && count.keeps_shapes)) {
            return 1;
        }
        set_up += is_set_up ? count.time : 0;
    }
    return set_up <= most_set_up * base_time || fewest >= 10 ? scale : 1;
}

/// Whether each of a kernel's shapes is launched more or less often by the same factor.
bool keeps_its_mix(const KernelTiming& kernel, const Count& whole) {
    return std::ranges::all_of(kernel.shapes, [&](const ShapeTiming& shape) {
        return Count{nullptr, shape.base.launches, shape.next.launches}.fits(whole.after / whole.before);
    });
}

} // namespace

void find_scale(Timing& timing) {
    std::vector<Count> counts;
    double base_time = 0;
    for (KernelTiming& kernel : timing.kernels) {
        Count count{&kernel};
        for (const ShapeTiming& shape : kernel.shapes) {
            count.before += shape.base.launches;
            count.after += shape.next.launches;
            count.time += shape.base.total;
        }
        base_time += count.time;
        if (kernel.is_matched()) {
            count.keeps_shapes = keeps_its_mix(kernel, count);
            counts.push_back(count);
        }
    }
    const double iterations = timing.next->iterations / timing.base->iterations;
    const double stated = timing.next->repeats / timing.base->repeats;
    const auto agreeing = std::ranges::count_if(counts, [&](const Count& count) { return count.fits(stated); });
    if (iterations > 0 && std::isfinite(iterations)) {
        timing.scale = iterations;
        timing.is_scale_stated = true;
    } else if (stated != 1 && 2 * agreeing > std::ssize(counts)) {
        timing.scale = stated;
        timing.is_scale_stated = true;
    } else {
        timing.scale = common_scale(counts, base_time, counts.size() == timing.kernels.size());
    }
    for (KernelTiming& kernel : timing.kernels) {
        kernel.scale = timing.scale;
    }
    for (const Count& count : counts) {
        count.kernel->scale = count.before == count.after && std::isnan(iterations) ? 1 : timing.scale;
    }
}

void find_lost_work(Timing& timing) {
    constexpr double least_replacement = 0.02; // a fused kernel may be far quicker than those it replaces
    constexpr double least_ending = 0.1;
    double lost = 0;
    double gained = 0;
    std::size_t removed = 0;
    std::size_t last_kept = 0;
    std::size_t first_removed = SIZE_MAX;
    for (const KernelTiming& kernel : timing.kernels) {
        double fewer = 0;
        for (const ShapeTiming& shape : kernel.shapes) {
            const double kept = shape.next.launches / kernel.scale / shape.base.launches;
            if (!shape.is_reshaped && !timing.base->are_alternatives) {
                fewer += kept < 1 ? shape.base.total * (1 - kept) : 0;
                gained += kept > 1 ? shape.next.total / kernel.scale * (1 - (1 / kept)) : 0;
            }
        }
        // Fewer launches that take longer still do the work.
        lost += std::clamp(std::fmax(kernel.total.before, 0) - std::fmax(kernel.total.after, 0), 0.0, fewer);
        if (timing.base->are_alternatives && !kernel.is_matched()) {
            lost += std::fmax(kernel.total.before, 0);
            gained += std::fmax(kernel.total.after, 0);
        }
        if (kernel.next == nullptr) {
            ++removed;
            first_removed = std::min(first_removed, kernel.base->first_row);
        } else if (kernel.base != nullptr) {
            last_kept = std::max(last_kept, kernel.base->first_row);
        }
    }
    timing.lost = lost > 0 ? lost / timing.total.before : 0;
    const bool ends_early = 2 * removed > timing.base->kernels.size() && last_kept < first_removed;
    timing.lacks_work = (timing.next->kernels.empty() && removed > 0) ||
                        (gained < least_replacement * lost && timing.lost > (ends_early ? least_ending : 0.5));
}

} // namespace stallscope::diff
