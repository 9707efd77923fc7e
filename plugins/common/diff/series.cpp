// The series is cut into stretches that are level or that slope evenly, so that the squared residuals plus a penalty
// for each cut and each slope are least (optimal partitioning). Times are taken as logarithms.
#include "series.hpp"

#include <stallscope/statistics.hpp>

#include <array>
#include <numbers>

namespace stallscope::diff {
namespace {

constexpr std::size_t fewest_for_noise = 5;
constexpr std::size_t shortest_slope = 5;

/// Of one value: from the differences between neighbours, leaving out the few that are steps or spikes.
Uncertainty noise_of(const std::vector<double>& values, const Series& series) {
    constexpr double least = 0.0005;
    const Uncertainty within{square(std::max(series.error, least)), 30};
    if (series.is_exact || values.size() < fewest_for_noise) {
        return series.is_exact ? Uncertainty{square(1e-5), 1000} : within;
    }
    std::vector<double> differences(values.size() - 1);
    std::transform(values.begin() + 1, values.end(), values.begin(), differences.begin(), std::minus());
    const double creep = median(differences);
    std::ranges::transform(differences, differences.begin(), [&](double one) { return std::abs(one - creep); });
    const double fence = 4 * std::max(1.4826 * median(differences), std::numbers::sqrt2 * series.error);
    double squares = 0;
    double count = 0;
    for (const double difference : differences) {
        squares += difference <= fence ? square(difference) : 0;
        count += difference <= fence ? 1 : 0;
    }
    const Uncertainty between{std::max(squares / std::max(count - 1, 1.0) / 2, square(least)), std::max(count, 6.0)};
    if (series.is_error_assumed || between.variance > 2 * within.variance) {
        return between;
    }
    return {std::max(between.variance, within.variance), std::max(between.freedom, within.freedom)};
}

/// Levels one or two values that leave their neighbours and come back. Returns the greatest such leap.
double remove_spikes(std::vector<double>& values, double deviation) {
    const std::vector<double> raw = values;
    double greatest = 0;
    for (std::size_t at = 1; at + 1 < raw.size(); ++at) {
        const std::size_t reach = std::min({at, raw.size() - 1 - at, std::size_t{2}});
        const auto window = std::span(raw).subspan(at - reach, (2 * reach) + 1);
        const double middle = median({window.begin(), window.end()});
        if (const double leap = std::abs(raw[at] - middle); leap > 3.5 * deviation) {
            values[at] = middle;
            greatest = leap > 5 * deviation ? std::max(greatest, leap) : greatest;
        }
    }
    return greatest;
}

struct Stretch {
    std::size_t begin = 0;
    std::size_t end = 0;
    double mean = 0;
    double slope = 0;
    double cost = 0;

    double count() const { return static_cast<double>(end - begin); }
    double offset(std::size_t position) const { return static_cast<double>(position - begin) - ((count() - 1) / 2); }
    double leverage() const { return count() * (square(count()) - 1) / 12; }
    double at(std::size_t position) const { return mean + (slope * offset(position)); }
    /// Of `at`, in units of one value's.
    double variance(std::size_t position) const {
        return (1 / count()) + (slope != 0 ? square(offset(position)) / leverage() : 0);
    }
};

class Partition {
public:
    /// `penalty` is in the unit of the values squared.
    Partition(const std::vector<double>& values, double penalty) : penalty_(penalty), sums_(1) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            const auto [sum, squares, moments] = sums_.back();
            sums_.push_back(
                {sum + values[at], squares + square(values[at]), moments + (static_cast<double>(at) * values[at])});
        }
    }

    std::vector<Stretch> stretches() const {
        constexpr std::size_t most_starts = 32;
        constexpr std::size_t newest_kept = 8;
        std::vector<Stretch> best(sums_.size());            // the last stretch up to each end, with the cost of all
        std::vector<std::pair<double, std::size_t>> starts; // cost, and where that stretch might begin
        for (std::size_t end = 1; end < sums_.size(); ++end) {
            starts.emplace_back(0, end - 1);
            for (auto& [cost, begin] : starts) {
                cost = best[begin].cost + penalty_ + fit(begin, end).cost;
            }
            const auto [least, begin] = std::ranges::min(starts);
            best[end] = fit(begin, end);
            best[end].cost = least;
            if (starts.size() > most_starts) { // dropping the least likely start keeps the time linear
                starts.erase(std::max_element(starts.begin(), starts.end() - newest_kept));
            }
        }
        std::vector<Stretch> all;
        for (std::size_t end = sums_.size() - 1; end > 0; end = best[end].begin) {
            all.push_back(best[end]);
        }
        std::ranges::reverse(all);
        return all;
    }

private:
    Stretch fit(std::size_t begin, std::size_t end) const {
        constexpr double slope_penalty = 0.8; // of a cut's, which has more places to choose from
        Stretch stretch{begin, end};
        const double sum = sums_[end][0] - sums_[begin][0];
        stretch.mean = sum / stretch.count();
        stretch.cost = sums_[end][1] - sums_[begin][1] - (sum * stretch.mean);
        if (end - begin >= shortest_slope) {
            const double centre = static_cast<double>(begin + end - 1) / 2;
            const double moment = sums_[end][2] - sums_[begin][2] - (centre * sum);
            if (const double gain = (square(moment) / stretch.leverage()) - (slope_penalty * penalty_); gain > 0) {
                stretch.slope = moment / stretch.leverage();
                stretch.cost -= gain;
            }
        }
        return stretch;
    }

    double penalty_;
    std::vector<std::array<double, 3>> sums_; ///< of the values before each position, their squares and moments
};

/// Logarithms where every value is positive, else shares of the greatest.
class Scale {
public:
    explicit Scale(const std::vector<double>& values) : is_log_(std::ranges::min(values) > 0), unit_(values.front()) {
        if (!is_log_) {
            unit_ = std::max({std::ranges::max(values), -std::ranges::min(values), 1e-300});
        }
    }

    double to(double value) const { return is_log_ ? std::log(value / unit_) : value / unit_; }
    double from(double scaled) const { return unit_ * (is_log_ ? std::exp(scaled) : scaled); }
    Change change(double before, double after, double reach) const {
        Change result = Change::exact(from(before), from(after));
        result.low = from(after - reach) / result.before;
        result.high = from(after + reach) / result.before;
        result.is_real = std::abs(after - before) > reach;
        return result;
    }

private:
    bool is_log_;
    double unit_;
};

} // namespace

Course follow(const Series& series, double risk) {
    if (series.values.size() < 2) {
        return {series.values, {}};
    }
    const Scale scale(series.values);
    std::vector<double> values(series.values.size());
    std::ranges::transform(series.values, values.begin(), [&](double value) { return scale.to(value); });
    const Uncertainty noise = noise_of(values, series);
    const double spike = remove_spikes(values, std::sqrt(noise.variance));
    const double penalty =
        noise.variance * square(student_critical(noise.freedom, risk / 2 / static_cast<double>(values.size())));
    const double reach = series.is_exact ? 0 : student_critical(noise.freedom, 0.025) * std::sqrt(noise.variance);

    Course course;
    const std::vector<Stretch> stretches = Partition(values, penalty).stretches();
    for (const Stretch* previous = nullptr; const Stretch& stretch : stretches) {
        const std::size_t first = stretch.begin;
        const std::size_t last = stretch.end - 1;
        if (previous != nullptr) {
            // A slope that only begins or ends here is no step.
            const double before = previous->at(first - 1);
            const double jump = stretch.at(first) - before;
            const double beyond = std::min(std::abs(jump - previous->slope), std::abs(jump - stretch.slope));
            const double error = std::sqrt(previous->variance(first - 1) + stretch.variance(first));
            const bool is_kink =
                (previous->slope != 0 || stretch.slope != 0) &&
                beyond < std::max(2 * reach * error, std::abs(previous->slope) + std::abs(stretch.slope));
            const bool may_be_spike = std::abs(jump) < 2 * spike;
            if (!is_kink && (!may_be_spike || first != 1)) {
                course.shifts.push_back({false, first, last, scale.change(before, before + jump, reach * error),
                                         may_be_spike && first + 1 == values.size()});
            }
        }
        if (stretch.slope != 0) {
            const double error = (stretch.count() - 1) / std::sqrt(stretch.leverage());
            course.shifts.push_back(
                {true, first + 1, last, scale.change(stretch.at(first), stretch.at(last), reach * error)});
        }
        for (std::size_t at = first; at <= last; ++at) {
            course.levels.push_back(scale.from(stretch.at(at)));
        }
        previous = &stretch;
    }
    return course;
}

} // namespace stallscope::diff
