#include "gate.hpp"

#include <stallscope/numbers.hpp>

#include <fmt/core.h>

namespace stallscope::diff {

TimeNames::TimeNames(const std::string& cost)
    : mean(cost), median(cost == "cycles" ? "median_cycles" : "median_ns"),
      total(cost == "cycles" ? "total_cycles" : "total_ns"), unit(cost == "cycles" ? "cycle" : "ns") {}

Gate::Gate(std::string_view text) : text_(trim(text)) {
    const std::size_t sign = text.find_last_of("<>");
    std::string_view number = sign == std::string_view::npos ? "" : text.substr(sign + 1);
    inclusive_ = number.starts_with('=');
    number = trim(number.substr(inclusive_ ? 1 : 0));
    relative_ = number.ends_with('%');
    number.remove_suffix(relative_ ? 1 : 0);
    figure_ = replace_all(trim(text.substr(0, sign)), "`", "");
    const auto threshold = parse_number(number);
    if (figure_.empty() || !threshold) {
        throw InputError("--fail-on", fmt::format("\"{}\" is no gate; write NAME > NUMBER or NAME < NUMBER, in quotes, "
                                                  "such as 'duration_ns > 2.5%'",
                                                  text));
    }
    above_ = text[sign] == '>';
    threshold_ = *threshold;
}

bool Gate::trips(const Change& change) const {
    double moved = change.is_real || change.is_assumed ? change.moved : 0;
    if (relative_ && moved != 0) {
        moved = 100 * moved / std::abs(change.before);
    }
    if (std::abs(moved - threshold_) <= 1e-9 * std::abs(threshold_)) { // rounding decides nothing
        return inclusive_;
    }
    return above_ ? moved > threshold_ : moved < threshold_;
}

Change launch_count(const Timing& timing, const KernelTiming* kernel) {
    double before = 0;
    double after = 0;
    for (const KernelTiming& one : kernel != nullptr ? std::span(kernel, 1) : std::span(timing.kernels)) {
        const double scale = timing.is_scale_stated && !timing.base->are_alternatives ? one.scale : 1;
        before += one.base != nullptr ? one.base->launches() : 0;
        after += one.next != nullptr ? one.next->launches() / scale : 0;
    }
    return Change::exact(before, std::abs(after - before) < 1e-6 ? before : after);
}

namespace {

class Judge {
public:
    Judge(const Gate& gate, const Timing& timing, const TimeNames& names)
        : gate_(&gate), timing_(&timing), names_(&names) {}

    std::vector<Failure> failures() {
        const std::string& figure = gate_->figure();
        if (figure == "step_ns") {
            check({std::nullopt, figure, timing_->step, "ns"});
        } else if (figure == "launches") {
            check({std::nullopt, figure, launch_count(*timing_, nullptr), ""});
        } else if (figure == names_->total || (figure == names_->mean && !timing_->base->are_alternatives)) {
            check_run();
        }
        for (const KernelTiming& kernel : timing_->kernels) {
            if (figure == "launches" && kernel.is_matched()) {
                check({kernel.name(), figure, launch_count(*timing_, &kernel), ""});
            } else if ((figure == names_->median || figure == names_->mean) && !kernel.differs_in_width) {
                check_kernel(kernel, figure == names_->median);
            }
        }
        return std::move(failures_);
    }

private:
    bool check(Failure candidate) {
        const bool trips = candidate.change.is_complete() && gate_->trips(candidate.change);
        if (trips) {
            failures_.push_back(std::move(candidate));
        }
        return trips;
    }

    void check_run() {
        Change wall = timing_->wall();
        wall.is_assumed &= timing_->step.is_complete(); // one span is too noisy to take as it is
        check({std::nullopt, timing_->step.is_complete() ? "step_ns" : "span_ns", wall, "ns"});
        if (!(wall.fell() && gate_->is_upper_limit())) {
            check({std::nullopt, names_->total, timing_->total, names_->unit});
        }
    }

    void check_kernel(const KernelTiming& kernel, bool by_median) {
        const std::string& figure = gate_->figure();
        if ((by_median || kernel.matters) &&
            check({kernel.name(), figure, by_median ? kernel.median : kernel.mean, names_->unit})) {
            return;
        }
        for (const ShapeTiming& shape : kernel.shapes) {
            if (by_median ? kernel.has_several_shapes() : shape.matters) {
                check({kernel.name(), figure, by_median ? shape.median : shape.mean, names_->unit, shape.name});
            }
        }
    }

    const Gate* gate_;
    const Timing* timing_;
    const TimeNames* names_;
    std::vector<Failure> failures_;
};

} // namespace

std::vector<Failure> time_failures(const Gate& gate, const Timing& timing, const TimeNames& names) {
    return Judge(gate, timing, names).failures();
}

} // namespace stallscope::diff
