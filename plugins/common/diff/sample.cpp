#include "sample.hpp"

#include <stallscope/statistics.hpp>

#include <map>
#include <numeric>

namespace stallscope::diff {
namespace {

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// How many of an input's first launches are warm-up: clearly longer than every later one.
std::size_t warm_up_of(std::span<const double> times) {
    constexpr double most_of_the_time = 0.9; // past this, the first launch is the kernel's real work
    const double clearly = times.size() == 2 ? 1.5 : 1.2;
    const double total = std::accumulate(times.begin(), times.end(), 0.0);
    for (std::size_t cold = std::clamp<std::size_t>(times.size() / 10, 1, 3); cold > 0 && cold < times.size(); --cold) {
        const auto first = times.first(cold);
        if (std::ranges::min(first) > clearly * std::ranges::max(times.subspan(cold)) &&
            mean_of(first) * static_cast<double>(cold) < most_of_the_time * total) {
            return cold;
        }
    }
    return 0;
}

/// The time past which a launch is a stray; infinite if those past it are so many that they are a mode.
double stray_fence(const std::vector<double>& sorted) {
    constexpr double deviations = 5 * 1.4826;
    const double middle = quantile(sorted, 0.5);
    std::vector<double> distances(sorted.size());
    std::ranges::transform(sorted, distances.begin(), [&](double time) { return std::abs(time - middle); });
    const double fence = middle + std::max(deviations * median(std::move(distances)), middle / 4);
    const auto past = static_cast<std::size_t>(sorted.end() - std::ranges::upper_bound(sorted, fence));
    return past <= std::max<std::size_t>(1, sorted.size() / 4) ? fence : INFINITY;
}

Level level_of(const std::vector<std::vector<double>>& inputs, double fence) {
    Level level{0};
    for (const std::vector<double>& times : inputs) {
        double sum = 0;
        double count = 0;
        for (const double time : times) {
            sum += time <= fence ? time : 0;
            count += time <= fence ? 1 : 0;
        }
        level.mean += sum;
        level.count += count;
        if (inputs.size() > 1 && count > 0) {
            level.by_input.push_back(sum / count);
        }
    }
    level.mean /= level.count;
    level.freedom = level.count - 1;
    for (const std::vector<double>& times : inputs) {
        for (const double time : times) {
            level.scatter += time <= fence && time != level.mean ? square((time / level.mean) - 1) / level.freedom : 0;
        }
    }
    return level;
}

void digest_launches(Sample& sample, std::vector<std::vector<double>> inputs) {
    std::vector<double> sorted;
    for (std::vector<double>& times : inputs) {
        const std::size_t cold = warm_up_of(times);
        times.erase(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(cold));
        sample.times.insert(sample.times.end(), cold, mean_of(times));
        sample.times.insert(sample.times.end(), times.begin(), times.end());
        sorted.insert(sorted.end(), times.begin(), times.end());
    }
    std::ranges::sort(sorted);
    sample.all = level_of(inputs, INFINITY);
    const double fence = stray_fence(sorted);
    sample.usual = fence < sorted.back() ? level_of(inputs, fence) : sample.all;
    sample.strays = sample.all.count - sample.usual.count;
    sample.stray_factor = sample.all.mean / sample.usual.mean;
    sample.min = sorted.front();
    sample.median = quantile(sorted, 0.5);
    sample.inertia = lag_correlation(sample.times);
    if (sorted.size() >= 10 && sample.median > 0) { // the median's rank errs by half the root of the count
        const double reach = 0.5 / std::sqrt(sample.all.count);
        sample.median_variance =
            square((quantile(sorted, 0.5 + reach) - quantile(sorted, 0.5 - reach)) / 2 / sample.median);
    }
}

/// Sets the scatter from a summary's extremes.
void use_extremes(Sample& sample, double max) {
    constexpr double lopsided = 3;
    Level& level = sample.all;
    const double others = ((level.mean * level.count) - max) / (level.count - 1);
    sample.has_tail =
        level.count >= 3 && others > 0 && max - others > std::max(lopsided * (others - sample.min), others / 4);
    level.freedom = std::min(level.count - 1, 6 * std::log(level.count)); // a range tells less than every launch would
    if (!sample.has_tail) {
        level.scatter = square((max - sample.min) / (2 * expected_extreme(level.count)) / level.mean);
        return;
    }
    sample.strays = std::floor(level.count * (level.mean - sample.min) / (max - sample.min));
    sample.stray_factor = level.mean / sample.min;
    // The longest is warm-up or a stray. The others vary at most as if each were at an extreme (Bhatia and Davis).
    level.mean = others;
    level.scatter = (max - others) * std::max(others - sample.min, 0.0) / square(others);
}

void digest_summaries(Sample& sample, const Readings& readings, double timed) {
    Level& level = sample.all;
    level = {sample.total / sample.launches, 0, timed};
    double max = 0;
    double squares = 0;
    bool has_extremes = true;
    std::vector<Weighted> means;
    std::map<std::size_t, Weighted> inputs;
    for (const Reading& one : readings) {
        const bool single = one.count == 1;
        has_extremes &= single || (one.min <= one.max && one.min >= 0);
        sample.min = std::fmin(sample.min, single ? one.time : one.min);
        max = std::fmax(max, single ? one.time : one.max);
        squares += (single ? 0 : (one.count - 1) * square(one.deviation)) + (one.count * square(one.time - level.mean));
        means.push_back({one.time, one.count});
        inputs[one.input].value += one.time * one.count;
        inputs[one.input].weight += one.count;
    }
    if (has_extremes && level.mean > 0) {
        use_extremes(sample, max);
    }
    if (!std::isnan(squares) && level.mean > 0) {
        const double longest = sample.has_tail ? square(max - level.mean) * (timed - 1) / timed : 0;
        level.scatter = std::max(squares - longest, 0.0) / (timed - 1) / square(level.mean);
        level.freedom = timed - 1;
        sample.has_tail = false;
    }
    for (const auto& [input, sum] : inputs) {
        level.by_input.resize(level.by_input.size() + (inputs.size() > 1 ? 1 : 0), sum.value / sum.weight);
    }
    sample.usual = level;
    sample.median = readings.size() == 1 ? level.mean : weighted_median(std::move(means));
}

} // namespace

Sample::Sample(const Readings& readings) {
    Readings timed;
    double count = 0;
    for (const Reading& one : readings) {
        launches += one.count;
        if (std::isfinite(one.time) && one.time >= 0) {
            timed.push_back(one);
            count += one.count;
            total += one.time * one.count;
        }
    }
    if (timed.empty()) {
        return;
    }
    total *= launches / count; // a launch without a time took as long as the others
    if (count > static_cast<double>(timed.size())) {
        digest_summaries(*this, timed, count);
        return;
    }
    std::map<std::size_t, std::size_t> positions;
    std::vector<std::vector<double>> inputs;
    for (const Reading& one : timed) {
        const std::size_t position = positions.try_emplace(one.input, inputs.size()).first->second;
        inputs.resize(positions.size());
        inputs[position].push_back(one.time);
    }
    digest_launches(*this, std::move(inputs));
}

double lag_correlation(const std::vector<double>& values) {
    const double mean = mean_of(values);
    double squares = 0;
    double products = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        squares += square(values[at] - mean);
        products += at > 0 ? (values[at] - mean) * (values[at - 1] - mean) : 0;
    }
    return squares > 0 ? products / squares : 0;
}

double drift_factor(double inertia, double count) {
    constexpr double fewest_independent = 6;
    if (inertia * std::sqrt(count) < 2) { // as little as chance gives
        return 1;
    }
    return std::clamp((1 + inertia) / (1 - inertia), 1.0, std::max(count / fewest_independent, 1.0));
}

double expected_extreme(double count) {
    return student_critical(INFINITY, 0.625 / (std::max(count, 2.0) + 0.25));
} // Blom

} // namespace stallscope::diff
