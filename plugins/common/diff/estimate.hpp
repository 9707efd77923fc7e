// A change and how sure it is.
#pragma once

#include <stallscope/table.hpp>

namespace stallscope::diff {

/// A figure on both sides. Either may be absent.
struct Change {
    double before = absent_number;
    double after = absent_number;
    double moved = absent_number; ///< `after - before`, without what warm-up and stray launches added
    double low = absent_number;   ///< the interval of the ratio
    double high = absent_number;
    bool is_real = false;    ///< more than chance explains
    bool is_assumed = false; ///< nothing measured the noise, so the interval is an assumption

    static Change exact(double before, double after);

    bool is_complete() const { return !std::isnan(before) && !std::isnan(after); }
    double ratio() const { return before == after ? 1 : after / before; }
    double estimate() const { return moved == 0 ? 1 : 1 + (moved / before); }
    bool rose() const { return is_real && moved > 0; }
    bool fell() const { return is_real && moved < 0; }
};

/// The variance of an estimate, relative to its square.
struct Uncertainty {
    double variance = 0;
    double freedom = 1;
    bool is_assumed = false;
    bool is_shared = false; ///< it lies between whole runs, so every kernel may err the same way

    /// Of the ratio of two independent estimates, with Welch's degrees of freedom.
    Uncertainty operator+(const Uncertainty& other) const;
};

/// A sum of times on both sides, with the uncertainty of their ratio.
class Measure {
public:
    Measure() = default;
    Measure(double before, double after, const Uncertainty& uncertainty);

    /// Adds another part of the run, whose two times are first multiplied by these factors.
    void add(const Measure& part, double times_before, double times_after);

    double before() const { return before_; }
    double after() const { return after_; }
    /// The standard error of the ratio's logarithm.
    double error() const;
    bool is_assumed() const { return assumed_ > variance() / 2; }
    /// `risk` is the chance that an unchanged figure is called higher; that of lower is the same.
    double critical(double risk) const;
    Change change(double risk) const;

private:
    double variance() const { return independent_ + (shared_ * shared_); }

    double before_ = 0;
    double after_ = 0;
    double independent_ = 0; ///< a variance, in the unit of the times squared
    double shared_ = 0;      ///< a standard error
    double assumed_ = 0;
    double welch_ = 0;        ///< the sum of variance² / freedom
    double shared_welch_ = 0; ///< the sum of error / freedom
};

/// One time, measured two ways. A few stray launches would hide a shift of all the others, or pass for one, so they
/// count only once they are too many to be chance.
struct Estimate {
    Measure all;
    Measure usual; ///< without the strays

    void add(const Estimate& part, double times_before, double times_after) {
        all.add(part.all, times_before, times_after);
        usual.add(part.usual, times_before, times_after);
    }
    Change change(double risk) const;
};

/// The value that Student's t exceeds with the chance `risk`.
double student_critical(double freedom, double risk);

constexpr double square(double value) { return value * value; }

} // namespace stallscope::diff
