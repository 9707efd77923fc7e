#include "log.hpp"

#include <numeric>

namespace stallscope::gpgpusim {

double Row::sum() const {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double total, double value) { return is_absent(value) ? total : total + value; });
}

std::string Variable::row_name(RowId id) const {
    return std::to_string(id.first) + (definition.kind == Kind::vector2d ? "." + std::to_string(id.second) : "");
}

std::vector<double> Variable::dense(const Row& row, std::size_t samples) const {
    std::vector<double> values(samples);
    for (std::size_t sample = 0; sample < samples; ++sample) {
        values[sample] = sample < present.size() && present[sample] ? 0 : absent_number;
    }
    for (std::size_t at = 0; at < row.samples.size() && row.samples[at] < samples; ++at) {
        values[row.samples[at]] = row.values[at];
    }
    return values;
}

TimeAxis::TimeAxis(std::vector<double> raw_cycles) : cycles_(std::move(raw_cycles)) {
    double interval = 0;
    for (double previous = 0; double& cycle : cycles_) {
        cycle = is_absent(cycle) ? previous + interval : cycle;
        interval = cycle > previous ? cycle - previous : interval;
        previous = cycle;
    }
    for (std::size_t sample = 1; sample <= cycles_.size(); ++sample) {
        if (sample == cycles_.size() || cycles_[sample] <= cycles_[sample - 1]) {
            segment_ends_.push_back(sample);
        }
    }
    stitch(cycles_);
}

void TimeAxis::stitch(std::vector<double>& values) const {
    double latest = 0;
    std::size_t sample = 0;
    for (const std::size_t end : segment_ends_) {
        for (const double offset = latest; sample < end; ++sample) {
            values[sample] += offset;
            latest = is_absent(values[sample]) ? latest : values[sample];
        }
    }
}

void TimeAxis::differentiate(std::vector<double>& values) const {
    double previous = 0;
    double previous_cycle = 0;
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
        const double value = values[sample];
        if (is_absent(value)) {
            continue;
        }
        const double step = cycles_[sample] - previous_cycle;
        values[sample] = step > 0 ? (value - (value < previous ? 0 : previous)) / step : absent_number;
        previous = value;
        previous_cycle = cycles_[sample];
    }
}

const Variable* Log::find(std::string_view name) const {
    const auto found = std::find_if(variables.begin(), variables.end(), [&](const Variable& variable) {
        return equal_ignoring_case(variable.definition.name, name) ||
               equal_ignoring_case(variable.definition.key, name);
    });
    return found == variables.end() ? nullptr : &*found;
}

} // namespace stallscope::gpgpusim
