#include "verdicts.hpp"

#include <stallscope/display.hpp>

namespace stallscope::diagnose {
namespace {

/// A rule's description of its fix, evaluated for all rows and matched to the resources and waits at hand.
class FixColumns {
public:
    FixColumns(const Rule& rule, Facts& facts)
        : facts_(&facts), warps_(evaluated(rule.warps)), crowding_(evaluated(rule.crowding)),
          least_latency_(evaluated(rule.least_latency)), least_time_(evaluated(rule.least_time)),
          changes_waits_(!rule.waits.empty()), stall_total_(facts.find("stall_total")) {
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

    /// Whether the input lacks what the fix does to the bound that remains.
    bool is_blind(std::size_t row, const Bounds& after) const {
        if (after.throughput >= after.latency) {
            return work_[after.limit] != nullptr && std::isnan(work_[after.limit]->number(row));
        }
        return (changes_waits_ && std::isnan(FormulaScope::number(stall_total_, row))) ||
               (warps_ != nullptr && std::isnan(warps_->number(row)));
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
    bool changes_waits_;
    Operand stall_total_;
    std::vector<const Value*> work_;
    std::vector<const Value*> waits_;
    Fix fix_;
};

/// Two decimals: the model supports no more.
double rounded(double speedup) {
    return std::isfinite(speedup) ? std::round(100 * std::max(speedup, 1.0)) / 100 : absent_number;
}

/// Applies one rule after another to all launches.
class Judge {
public:
    explicit Judge(Facts& facts) : facts_(&facts), launches_(facts.launches()), now_(launches_.size()) {
        std::transform(launches_.begin(), launches_.end(), now_.begin(), bounds_now);
    }

    void apply(const Rule& rule, std::vector<std::vector<Verdict>>& verdicts) {
        facts_->focus(rule);
        const Value& applies = facts_->value(rule.when);
        std::optional<FixColumns> fixes; // evaluated only if the rule applies somewhere
        for (std::size_t row = 0; row < launches_.size(); ++row) {
            if (!applies.holds(row)) {
                continue;
            }
            Verdict& verdict = verdicts[row].emplace_back(Verdict{&rule});
            if (rule.speedup) {
                verdict.speedup = rounded(facts_->value(*rule.speedup).number(row));
            } else if (rule.describes_fix() && can_estimate(row)) {
                price(verdict, fixes ? *fixes : fixes.emplace(rule, *facts_), row);
            }
        }
    }

    double worthwhile(std::size_t row) const { return FormulaScope::number(worthwhile_, row); }

private:
    /// With no resource measured, nothing bounds a gain.
    bool can_estimate(std::size_t row) const {
        return now_[row].throughput > 0 && FormulaScope::number(can_estimate_, row) != 0;
    }

    void price(Verdict& verdict, FixColumns& fixes, std::size_t row) const {
        const Fix& fix = fixes.at(row, launches_[row]);
        const Bounds after = bounds_after(launches_[row], now_[row], fix);
        const double speedup = rounded(now_[row].time / after.time);
        // Missing counters hide part of a gain, so they must not make a flaw look harmless.
        if (const bool is_blind = fixes.is_blind(row, after); speedup >= worthwhile(row) || !is_blind) {
            verdict = {verdict.rule, speedup, true, now_[row], after, launches_[row].overhead, fix.waits, is_blind};
        }
    }

    Facts* facts_;
    std::vector<Launch> launches_;
    std::vector<Bounds> now_;
    Operand worthwhile_ = facts_->find("worthwhile");
    Operand can_estimate_ = facts_->find("can_estimate");
};

/// A wait often has a deeper cause. That one explains it if it accounts for half the gain, on a ratio scale.
bool is_symptom(const Verdict& verdict, const std::vector<Verdict>& all, double worthwhile) {
    const std::vector<std::string>& deeper = verdict.rule->symptom_of;
    const double enough = std::isnan(verdict.speedup)
                              ? worthwhile
                              : std::max(std::sqrt(verdict.speedup), std::min(verdict.speedup, worthwhile));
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
    Judge judge(facts);
    std::vector<std::vector<Verdict>> verdicts(facts.quantities().rows());
    for (const Rule& rule : book.rules()) {
        judge.apply(rule, verdicts);
    }
    for (std::size_t row = 0; row < verdicts.size(); ++row) {
        settle(verdicts[row], judge.worthwhile(row));
    }
    return verdicts;
}

std::string next_limit(const Verdict& verdict, const Facts& facts, std::size_t row) {
    if (!verdict.modelled) {
        return {};
    }
    if (verdict.is_blind) {
        return "The gain may be larger: this input lacks the counters that would tell.";
    }
    const Bounds& after = verdict.after;
    std::string limit = "the waits that remain";
    if (verdict.overhead > std::max(after.throughput, after.latency)) {
        limit = "the fixed cost of a launch";
    } else if (after.throughput >= after.latency) {
        const Facts::Busy& busy = facts.resources()[after.limit];
        limit = busy.resource.label + ", now " + format_figure(busy.share.number(row), "%") + " busy";
    }
    return (verdict.speedup > 1 ? "Next limit: " : "Fixing it gains nothing; the limit is ") + limit + ".";
}

} // namespace stallscope::diagnose
