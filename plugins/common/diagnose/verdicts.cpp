#include "verdicts.hpp"

#include <stallscope/display.hpp>

namespace stallscope::diagnose {
namespace {

/// A rule's description of its fix, evaluated for all rows and matched to the resources and waits at hand.
class FixColumns {
public:
    FixColumns(const Rule& rule, Facts& facts)
        : facts_(&facts), warps_(evaluated(rule.warps)), crowding_(evaluated(rule.crowding)),
          least_latency_(evaluated(rule.least_latency)), least_time_(evaluated(rule.least_time)) {
        for (const Facts::Busy& busy : facts.resources()) {
            work_.push_back(factor_of(rule.work, busy.resource.name));
        }
        for (const Facts::Wait& wait : facts.waits()) {
            waits_.push_back(factor_of(rule.waits, wait.kind));
        }
    }

    const Fix& at(std::size_t row, const Launch& launch) {
        fix_.work.clear();
        for (const Value* factor : work_) {
            fix_.work.push_back(read(factor, row, 1));
        }
        fix_.waits = remaining_waits(row);
        fix_.warps = read(warps_, row, 1);
        fix_.crowding = read(crowding_, row, launch.crowding);
        fix_.least_latency =
            read(least_latency_, row, launch.least_latency / fix_.warps * fix_.crowding / launch.crowding);
        fix_.least_time = read(least_time_, row, 0);
        return fix_;
    }

private:
    static double read(const Value* value, std::size_t row, double fallback) {
        return value != nullptr && std::isfinite(value->number(row)) ? std::max(value->number(row), 0.0) : fallback;
    }
    const Value* evaluated(const std::optional<Formula>& formula) {
        return formula ? &facts_->value(*formula) : nullptr;
    }
    const Value* factor_of(const std::vector<Factor>& factors, const std::string& target) {
        for (const Factor& factor : factors) {
            if (std::find(factor.targets.begin(), factor.targets.end(), target) != factor.targets.end()) {
                return &facts_->value(factor.remaining);
            }
        }
        return nullptr;
    }

    double remaining_waits(std::size_t row) const {
        double before = 0;
        double after = 0;
        for (std::size_t at = 0; at < waits_.size(); ++at) {
            const Facts::Wait& wait = facts_->waits()[at];
            if (waits_[at] != nullptr || !wait.is_queue) {
                const double time = number_or(wait.time.number(row), 0);
                before += time;
                after += time * read(waits_[at], row, 1);
            }
        }
        return before > 0 ? after / before : 1;
    }

    Facts* facts_;
    const Value* warps_;
    const Value* crowding_;
    const Value* least_latency_;
    const Value* least_time_;
    std::vector<const Value*> work_;
    std::vector<const Value*> waits_;
    Fix fix_;
};

/// Two decimals: the model supports no more.
double rounded(double speedup) {
    return std::isfinite(speedup) ? std::round(100 * std::max(speedup, 1.0)) / 100 : absent_number;
}

void apply_rule(const Rule& rule, Facts& facts, const std::vector<Launch>& launches, const std::vector<Bounds>& now,
                std::vector<std::vector<Verdict>>& verdicts) {
    const Value& applies = facts.value(rule.when);
    const Operand can_estimate = facts.find("can_estimate"); // true unless a rule book defines it
    std::optional<FixColumns> fixes;
    for (std::size_t row = 0; row < launches.size(); ++row) {
        if (!applies.holds(row)) {
            continue;
        }
        Verdict& verdict = verdicts[row].emplace_back(Verdict{&rule});
        if (rule.speedup) {
            verdict.speedup = rounded(facts.value(*rule.speedup).number(row));
        } else if (rule.describes_fix() && FormulaScope::number(can_estimate, row) != 0 &&
                   now[row].throughput > 0) { // with no resource measured, nothing bounds a gain
            const Fix& fix = (fixes ? *fixes : fixes.emplace(rule, facts)).at(row, launches[row]);
            const Bounds after = bounds_after(launches[row], now[row], fix);
            verdict = {&rule,    rounded(now[row].time / after.time), true, now[row], after, launches[row].overhead,
                       fix.waits};
        }
    }
}

/// A wait often has a deeper cause. That one explains it if it accounts for half the gain, on a ratio scale.
bool is_symptom(const Verdict& verdict, const std::vector<Verdict>& all, double worthwhile) {
    const std::vector<std::string>& deeper = verdict.rule->symptom_of;
    const double enough = std::max(std::sqrt(verdict.speedup), std::min(verdict.speedup, worthwhile));
    return std::any_of(all.begin(), all.end(), [&](const Verdict& other) {
        return other.speedup >= enough && std::find(deeper.begin(), deeper.end(), other.rule->cause) != deeper.end();
    });
}

void settle(std::vector<Verdict>& verdicts, double worthwhile) {
    const std::vector<Verdict> all = verdicts;
    std::erase_if(verdicts, [&](const Verdict& verdict) { return is_symptom(verdict, all, worthwhile); });
    const auto names_limit = [](const Verdict& verdict) { return verdict.rule->cause == at_limit; };
    if (std::any_of(verdicts.begin(), verdicts.end(), [&](const Verdict& one) { return one.speedup >= worthwhile; })) {
        std::erase_if(verdicts, names_limit);
    } else if (std::any_of(verdicts.begin(), verdicts.end(), names_limit)) {
        // At a limit, a few percent is within what that resource's reach varies by.
        for (Verdict& verdict : verdicts) {
            verdict.speedup = verdict.modelled ? 1 : verdict.speedup;
        }
    }
}

} // namespace

std::vector<std::vector<Verdict>> apply_rules(const RuleBook& book, Facts& facts) {
    const std::vector<Launch> launches = facts.launches();
    std::vector<Bounds> now(launches.size());
    std::transform(launches.begin(), launches.end(), now.begin(), bounds_now);
    std::vector<std::vector<Verdict>> verdicts(launches.size());
    for (const Rule& rule : book.rules()) {
        apply_rule(rule, facts, launches, now, verdicts);
    }
    const Operand worthwhile = facts.find("worthwhile");
    for (std::size_t row = 0; row < verdicts.size(); ++row) {
        settle(verdicts[row], FormulaScope::number(worthwhile, row));
    }
    return verdicts;
}

std::string next_limit(const Verdict& verdict, const Facts& facts, std::size_t row) {
    if (!verdict.modelled) {
        return {};
    }
    const Bounds& after = verdict.after;
    std::string limit = "the time that warps still wait";
    if (verdict.overhead > std::max(after.throughput, after.latency)) {
        limit = "the fixed cost of a launch";
    } else if (after.throughput >= after.latency) {
        const Facts::Busy& busy = facts.resources()[after.limit];
        limit = busy.resource.label + ", now " + format_figure(busy.share.number(row), "%") + " busy";
    }
    return (verdict.speedup > 1 ? "Next limit: " : "Fixing it gains nothing; the limit is ") + limit + ".";
}

} // namespace stallscope::diagnose
