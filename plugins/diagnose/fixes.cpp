#include "fixes.hpp"

namespace stallscope::diagnose {
namespace {

double read(const Value* value, std::size_t row, double fallback) {
    return value != nullptr && std::isfinite(value->number(row)) ? std::max(value->number(row), 0.0) : fallback;
}

bool is_unknown(const Value* value, std::size_t row) { return value != nullptr && std::isnan(value->number(row)); }

} // namespace

Fixes::Fixes(const Rule& rule, Facts& facts)
    : facts_(&facts), lifetime_(evaluated(rule.lifetime)), warps_(evaluated(rule.warps)),
      crowding_(evaluated(rule.crowding)), least_latency_(evaluated(rule.least_latency)),
      least_time_(evaluated(rule.least_time)), changes_waits_(!rule.waits.empty()),
      stall_total_(facts.find("stall_total")) {
    for (const Facts::Busy& busy : facts.resources()) {
        work_.push_back(factor_of(rule.work, busy.resource.name));
    }
    for (const Facts::Wait& wait : facts.waits()) {
        waits_.push_back(factor_of(rule.waits, wait.kind));
    }
}

const Fix& Fixes::at(std::size_t row, const Launch& launch) {
    fix_.work.clear();
    for (const Value* factor : work_) {
        fix_.work.push_back(read(factor, row, 1));
    }
    fix_.waits.clear();
    for (const Value* factor : waits_) {
        fix_.waits.push_back(read(factor, row, factor != nullptr ? 1 : absent_number));
    }
    fix_.lifetime = remaining_lifetime(*facts_, row, fix_.waits, read(lifetime_, row, 1));
    fix_.warps = read(warps_, row, 1);
    fix_.crowding = read(crowding_, row, launch.crowding);
    fix_.least_latency = read(least_latency_, row, launch.least_latency / fix_.warps * fix_.crowding / launch.crowding);
    fix_.least_time = read(least_time_, row, 0);
    return fix_;
}

bool Fixes::is_blind(std::size_t row, const Bounds& after) const {
    if (after.throughput >= after.latency) {
        return is_unknown(work_[after.limit], row);
    }
    const bool lacks_waits = changes_waits_ && !has_waits(row) && (lifetime_ == nullptr || is_unknown(lifetime_, row));
    return lacks_waits || is_unknown(warps_, row);
}

const Value* Fixes::evaluated(const std::optional<Formula>& formula) {
    return formula ? &facts_->value(*formula) : nullptr;
}

const Value* Fixes::factor_of(const std::vector<Factor>& factors, const std::string& target) {
    for (const Factor& factor : factors) {
        if (std::ranges::find(factor.targets, target) != factor.targets.end()) {
            return &facts_->value(factor.remaining);
        }
    }
    return nullptr;
}

double remaining_lifetime(const Facts& facts, std::size_t row, const std::vector<double>& waits, double otherwise) {
    double before = 0;
    double after = 0;
    for (std::size_t at = 0; at < waits.size(); ++at) {
        const Facts::Wait& wait = facts.waits()[at];
        if (!std::isnan(waits[at]) || !wait.is_queue) {
            const double time = number_or(wait.time.number(row), 0);
            before += time;
            after += time * number_or(waits[at], 1);
        }
    }
    return before > 0 ? after / before : otherwise;
}

} // namespace stallscope::diagnose
