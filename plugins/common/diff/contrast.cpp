#include "contrast.hpp"

#include <stallscope/statistics.hpp>

#include <numbers>
#include <numeric>

namespace stallscope::diff {
namespace {

constexpr double most_borrowed = square(0.05); ///< a greater scatter is that kernel's own trait

/// One launch's scatter, steadied by the other kernels' where its own rests on few launches.
Uncertainty scatter_of(double own, double freedom, const Noise& noise) {
    if (freedom > 0) {
        const double borrowed = std::clamp(noise.freedom - freedom, 0.0, 4.0);
        const double mixed = ((freedom * own) + (borrowed * noise.scatter)) / (freedom + borrowed);
        return {std::max(own, mixed), freedom + borrowed};
    }
    if (!std::isnan(noise.of_singles)) {
        return {noise.of_singles, std::max(8.0, noise.singles / 2)};
    }
    return {noise.scatter, noise.freedom > 0 ? std::clamp(noise.freedom, 4.0, 12.0) : 1000, noise.freedom == 0};
}

Uncertainty unpaired(const Level& base, const Level& next, const Noise& noise) {
    constexpr double enough = 5;
    if (std::min(base.freedom, next.freedom) >= enough) {
        return Uncertainty{base.scatter / base.count, base.freedom} +
               Uncertainty{next.scatter / next.count, next.freedom};
    }
    const double freedom = base.freedom + next.freedom;
    const double pooled = freedom > 0 ? ((base.scatter * base.freedom) + (next.scatter * next.freedom)) / freedom : 0;
    Uncertainty result = scatter_of(pooled, freedom, noise);
    result.variance *= (1 / base.count) + (1 / next.count);
    return result;
}

/// The mean at each place of a cycle of that length.
std::vector<double> folded(const std::vector<double>& times, std::size_t cycle) {
    std::vector<double> means(cycle);
    for (std::size_t at = 0; at < times.size(); ++at) {
        means[at % cycle] += times[at] * static_cast<double>(cycle) / static_cast<double>(times.size());
    }
    return means;
}

/// A program launches one kernel on other data, and warms the chip, in the same order each time. Where both runs
/// show the same pattern, it is no noise: only what differs between launches at the same place is.
std::optional<Uncertainty> paired(const std::vector<double>& base_times, const std::vector<double>& next_times,
                                  double unpaired_variance) {
    const std::size_t cycle = std::gcd(base_times.size(), next_times.size());
    if (base_times.empty() || next_times.empty() || cycle < 2) {
        return std::nullopt;
    }
    const std::vector<double> base = folded(base_times, cycle);
    const std::vector<double> next = folded(next_times, cycle);
    const double base_sum = std::accumulate(base.begin(), base.end(), 0.0);
    const double next_sum = std::accumulate(next.begin(), next.end(), 0.0);
    std::vector<double> residuals(cycle);
    std::vector<double> steps;
    double variance = 0;
    double concentration = 0;
    for (std::size_t at = 0; at < cycle; ++at) {
        residuals[at] = (next[at] / next_sum) - (base[at] / base_sum);
        variance += square(residuals[at]);
        concentration += square(base[at] / base_sum);
        steps.push_back(std::abs(
            std::log(next[at] / base[at] * base[at == 0 ? cycle - 1 : at - 1] / next[at == 0 ? cycle - 1 : at - 1])));
    }
    const auto count = static_cast<double>(cycle);
    variance *= count / (count - 1);
    const double beyond_chance = std::max(1.5, std::pow(100, 2 / (count - 1)));
    if (!(variance * beyond_chance < unpaired_variance)) {
        return std::nullopt;
    }
    // A launch that takes most of the time leaves no residual of its own, yet is as noisy as the others.
    variance = std::fmax(variance, std::min(square(median(std::move(steps))), most_borrowed) * concentration);
    const double drift = drift_factor(lag_correlation(residuals), count);
    return Uncertainty{variance * drift, std::max((count / drift) - 1, 3.0)};
}

double relative_squares(const std::vector<double>& means, double centre) {
    double sum = 0;
    for (const double mean : means) {
        sum += square((mean / centre) - 1);
    }
    return sum;
}

/// Launches of one input share its clocks, so where inputs differ by more than their launches explain, each input is
/// one measurement.
Uncertainty across_inputs(const Level& base, const Level& next, const Uncertainty& within) {
    constexpr double one_sided = 50; // an input that stands out on one side alone is a change, such as a slow rank
    const auto base_inputs = static_cast<double>(std::max<std::size_t>(base.by_input.size(), 1));
    const auto next_inputs = static_cast<double>(std::max<std::size_t>(next.by_input.size(), 1));
    const double freedom = base_inputs + next_inputs - 2;
    if (freedom == 0) {
        return within;
    }
    const double base_squares = relative_squares(base.by_input, base.mean);
    const double next_squares = relative_squares(next.by_input, next.mean);
    if (base_inputs >= 4 && next_squares / next_inputs > one_sided * base_squares / base_inputs) {
        return within;
    }
    Uncertainty between{(base_squares + next_squares) / freedom * ((1 / base_inputs) + (1 / next_inputs)), freedom};
    if (base_inputs == next_inputs) {
        between = paired(base.by_input, next.by_input, between.variance).value_or(between);
    }
    between.is_shared = true;
    return between.variance > 2 * within.variance ? between : within;
}

/// Two or three launches are too few for a test, yet if they double the time of a kernel that had none like them, no
/// user would call it chance.
bool is_new_mode(const Sample& steady, const Sample& other) {
    constexpr double least_share = 0.05;
    return steady.stray_factor < 1.1 && other.stray_factor >= 2 &&
           other.strays >= std::max(2.0, least_share * other.all.count);
}

/// A summary with a tail does not say how many launches are in it, but its minimum is untouched by them.
Measure by_minimum(const Sample& base, const Sample& next) {
    constexpr double error_of_minimum = 0.45; // in standard deviations, for tens to thousands of launches
    const auto scatter = [](const Sample& sample) {
        return square((1 - (sample.min / sample.all.mean)) / expected_extreme(sample.all.count));
    };
    const Uncertainty uncertainty{2 * square(error_of_minimum) *
                                      std::min({scatter(base), scatter(next), most_borrowed}),
                                  std::min(base.all.freedom, next.all.freedom)};
    const double after = base.all.mean * next.min / base.min;
    const bool means_agree = square(std::log(next.all.mean / after)) < 4 * uncertainty.variance;
    return {base.all.mean, means_agree ? next.all.mean : after, uncertainty};
}

} // namespace

Noise noise_of(const std::vector<SamplePair>& pairs) {
    Noise noise;
    std::vector<Weighted> scatters;
    std::vector<double> singles;
    for (const auto& [base, next] : pairs) {
        const Level& before = base->usual;
        const Level& after = next->usual;
        if (const double freedom = before.freedom + after.freedom; freedom > 0) {
            const double median_of_estimate = std::pow(1 - (2 / (9 * freedom)), 3); // Wilson and Hilferty
            const double pooled = ((before.scatter * before.freedom) + (after.scatter * after.freedom)) / freedom;
            scatters.push_back({pooled / median_of_estimate, base->total});
            noise.freedom += base->total > 0 ? freedom : 0;
        } else if (before.mean > 0 && after.mean > 0) {
            singles.push_back(std::log(after.mean / before.mean));
        }
    }
    if (noise.freedom > 0) {
        noise.scatter = std::fmin(weighted_median(std::move(scatters)), most_borrowed);
    }
    // Most kernels of a run do not change, so the way that their ratios scatter is noise, unless it is too wide.
    constexpr std::size_t fewest = 5;
    constexpr std::size_t many = 12;
    const double common = median(singles);
    std::ranges::transform(singles, singles.begin(), [&](double ratio) { return std::abs(ratio - common); });
    const double scatter = square(1.4826 * median(singles)) / 2;
    if (singles.size() >= many || (singles.size() >= fewest && scatter < most_borrowed)) {
        noise.of_singles = std::min(scatter, most_borrowed);
        noise.singles = static_cast<double>(singles.size());
    }
    return noise;
}

Contrast contrast(const Sample& base, const Sample& next, const Noise& noise) {
    if (noise.is_none) {
        const Measure mean(base.total / base.launches, next.total / next.launches, {});
        return {{mean, mean}, {base.median, next.median, {}}};
    }
    Uncertainty all = unpaired(base.all, next.all, noise);
    Uncertainty usual = unpaired(base.usual, next.usual, noise);
    const std::optional<Uncertainty> in_step = paired(base.times, next.times, all.variance);
    // A drift that only one run shows is a change.
    const double drift = drift_factor(std::min(base.inertia, next.inertia), std::min(base.all.count, next.all.count));
    for (Uncertainty* uncertainty : {&all, &usual}) {
        uncertainty->variance *= drift;
        uncertainty->freedom = std::max(uncertainty->freedom / drift, 1.0);
    }
    all = across_inputs(base.all, next.all, in_step.value_or(all));
    if (is_new_mode(base, next) || is_new_mode(next, base)) {
        constexpr double sure = 5; // standard errors
        all.variance = std::min(all.variance, square(std::log(next.all.mean / base.all.mean) / sure));
    }
    const bool is_pattern = in_step && all.variance < std::max(4 * usual.variance, square(0.01));
    usual = is_pattern ? all : across_inputs(base.usual, next.usual, usual);

    for (Uncertainty* uncertainty : {&all, &usual}) { // measured times are never exact, even if they are all alike
        uncertainty->variance = std::max(uncertainty->variance, 1e-14);
    }

    Uncertainty of_median = usual;
    if (!base.times.empty() && !next.times.empty() && std::max(base.usual.count, next.usual.count) > 2) {
        of_median.variance = std::max(usual.variance * (usual.is_shared ? 1 : std::numbers::pi / 2),
                                      is_pattern ? 0 : base.median_variance + next.median_variance);
    }
    Contrast result{{{base.all.mean, next.all.mean, all}, {base.usual.mean, next.usual.mean, usual}},
                    {base.median, next.median, of_median}};
    if (is_pattern) {
        result.mean.usual = result.mean.all;
    } else if ((base.has_tail || next.has_tail) && base.min > 0 && next.min > 0 && !usual.is_shared &&
               std::min(base.all.freedom, next.all.freedom) > 0) {
        result.median = result.mean.usual = by_minimum(base, next);
    }
    return result;
}

Estimate lone_estimate(const Sample& sample, const Noise& noise) {
    const auto measure = [&](const Level& level) {
        Uncertainty uncertainty = scatter_of(level.scatter, level.freedom, noise);
        uncertainty.variance /= level.count;
        return Measure(level.mean, level.mean, uncertainty);
    };
    if (noise.is_none) {
        const Measure mean(sample.total / sample.launches, sample.total / sample.launches, {});
        return {mean, mean};
    }
    // With nothing to compare them with, its strays are work like the rest.
    Level level = sample.usual;
    level.mean = sample.total / sample.launches;
    return {measure(level), measure(level)};
}

} // namespace stallscope::diff
