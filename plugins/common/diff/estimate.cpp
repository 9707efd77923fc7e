#include "estimate.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <map>

namespace stallscope::diff {

double student_critical(double freedom, double risk) {
    // Thousands of kernels ask for the same few values, and each takes microseconds.
    thread_local std::map<std::pair<double, double>, double> known;
    constexpr std::size_t most_kept = 4096;
    freedom = freedom >= 1 ? std::min(freedom + 1e-9, 1000.0) : 1;
    freedom = freedom < 30 ? std::floor(4 * freedom) / 4 : 10 * std::floor(freedom / 10);
    if (known.size() > most_kept) {
        known.clear();
    }
    const auto [found, added] = known.try_emplace({freedom, risk});
    if (added) {
        using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
        const boost::math::students_t_distribution<double, InDoubles> student(freedom);
        found->second = boost::math::quantile(boost::math::complement(student, risk));
    }
    return found->second;
}

Change Change::exact(double before, double after) {
    Change change{before, after, before == after ? 0 : after - before};
    change.low = change.high = change.ratio();
    change.is_real = change.is_complete() && before != after;
    return change;
}

Uncertainty Uncertainty::operator+(const Uncertainty& other) const {
    const double sum = variance + other.variance;
    const double welch = (square(variance) / freedom) + (square(other.variance) / other.freedom);
    return {sum, welch > 0 ? square(sum) / welch : freedom + other.freedom, is_assumed || other.is_assumed};
}

Measure::Measure(double before, double after, const Uncertainty& uncertainty) : before_(before), after_(after) {
    const double absolute = square(std::max(before, after)) * uncertainty.variance;
    if (uncertainty.is_shared) {
        shared_ = std::sqrt(absolute);
        shared_welch_ = shared_ / uncertainty.freedom;
    } else {
        independent_ = absolute;
        welch_ = square(absolute) / uncertainty.freedom;
    }
    assumed_ = uncertainty.is_assumed ? absolute : 0;
}

void Measure::add(const Measure& part, double times_before, double times_after) {
    const double own = std::max(part.before_, part.after_);
    const double factor = own > 0 ? std::max(part.before_ * times_before, part.after_ * times_after) / own : 0;
    before_ += part.before_ * times_before;
    after_ += part.after_ * times_after;
    independent_ += square(factor) * part.independent_;
    assumed_ += square(factor) * part.assumed_;
    welch_ += square(square(factor)) * part.welch_;
    shared_ += factor * part.shared_;
    shared_welch_ += factor * part.shared_welch_;
}

double Measure::error() const { return variance() > 0 ? std::sqrt(variance()) / std::max(before_, after_) : 0; }

double Measure::critical(double risk) const {
    const double welch = welch_ + (shared_ * square(shared_) * shared_welch_);
    return student_critical(welch > 0 ? square(variance()) / welch : 1000, risk);
}

Change Measure::change(double risk) const {
    Change change = Change::exact(before_, after_);
    if (error() > 0 && before_ > 0 && after_ > 0) {
        // Two runs never have quite the same clocks and memory, however many launches they average.
        constexpr double between_runs = 0.005;
        const double reach = std::exp(std::hypot(critical(risk) * error(), between_runs));
        change.low /= reach;
        change.high *= reach;
        change.is_real = change.low > 1 || change.high < 1;
        change.is_assumed = is_assumed();
    }
    return change;
}

Change Estimate::change(double risk) const {
    constexpr double as_sharp = 1.5;
    constexpr double least_critical = 2.2;
    const double apart = std::abs(std::log(all.after() / all.before() * usual.before() / usual.after()));
    const bool strays_count =
        !(all.error() > as_sharp * usual.error()) || apart > std::max(least_critical, all.critical(risk)) * all.error();
    return (strays_count ? all : usual).change(risk);
}

} // namespace stallscope::diff
