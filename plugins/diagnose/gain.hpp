// A speedup, with the range in which four fixes in five should land.
#pragma once

#include <stallscope/table.hpp>

namespace stallscope::diagnose {

struct Gain {
    double speedup = absent_number;
    double low = absent_number;
    double high = absent_number;

    bool is_known() const { return !std::isnan(speedup); }
};

/// How far a real fix may land from its estimate.
struct Uncertainty {
    double doubt = 0;  ///< done poorly it gains speedup^(1 - doubt), and done well speedup^(1 + doubt)
    double margin = 1; ///< the model's own error, as a factor either way
};

/// Two decimals: the model supports no more.
inline double rounded(double speedup) {
    return std::isfinite(speedup) ? std::round(100 * std::max(speedup, 1.0)) / 100 : absent_number;
}

/// `ceiling` is the gain at which a resource that the fix does not relieve would be busy all the time.
inline Gain with_range(double speedup, Uncertainty uncertainty,
                       double ceiling = std::numeric_limits<double>::infinity()) {
    const double middle = rounded(speedup);
    const double well = std::pow(middle, 1 + uncertainty.doubt) * uncertainty.margin;
    return {middle, rounded(std::pow(middle, 1 - uncertainty.doubt) / uncertainty.margin),
            rounded(std::max(middle, std::min(well, ceiling)))};
}

} // namespace stallscope::diagnose
