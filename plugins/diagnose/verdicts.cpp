#include "verdicts.hpp"

#include "fixes.hpp"

#include <map>

namespace stallscope::diagnose {
namespace {

/// A wait often has a deeper cause. That one explains it if it accounts for half the gain, on a ratio scale.
bool is_symptom(const Verdict& verdict, const std::vector<Verdict>& all, double worthwhile) {
    const std::vector<std::string>& deeper = verdict.rule->symptom_of;
    const double enough = std::isnan(verdict.likely)
                              ? worthwhile
                              : std::max(std::sqrt(verdict.likely), std::min(verdict.likely, worthwhile));
    return std::ranges::any_of(all, [&](const Verdict& other) {
        return (other.rule->alone && !verdict.rule->alone) ||
               (other.likely >= enough && std::ranges::find(deeper, other.rule->cause) != deeper.end());
    });
}

void settle(std::vector<Verdict>& verdicts, double worthwhile) {
    const std::vector<Verdict> all = verdicts;
    std::erase_if(verdicts, [&](const Verdict& verdict) { return is_symptom(verdict, all, worthwhile); });
    const auto names_limit = [](const Verdict& verdict) { return verdict.rule->cause == at_limit; };
    if (std::ranges::any_of(verdicts, [&](const Verdict& one) { return one.likely >= worthwhile; })) {
        std::erase_if(verdicts, names_limit);
    } else if (std::ranges::any_of(verdicts, names_limit)) {
        // At a limit, a few percent is within what that resource's reach varies by.
        for (Verdict& verdict : verdicts) {
            if (verdict.modelled) {
                verdict.gain = {1, 1, verdict.gain.speedup};
                verdict.likely = 1;
            }
        }
    }
}

/// Applies one rule after another to all launches.
class Judge {
public:
    explicit Judge(Facts& facts)
        : facts_(&facts), launches_(facts.launches()), now_(launches_.size()), judgements_(launches_.size()) {
        std::ranges::transform(launches_, now_.begin(), bounds_now);
    }

    void apply(const Rule& rule) {
        facts_->focus(rule);
        if (rule.from_user && !facts_->missing(rule.when).empty()) {
            return;
        }
        const Value& applies = facts_->value(rule.when);
        const Column unsound = facts_->quantities()["unsound"];
        for (std::size_t row = 0; row < launches_.size(); ++row) {
            if (rule.from_code && term(is_code_only_, row) > 0) {
                judge_code(rule, row);
                continue;
            }
            if (!applies.holds(row) || unsound.number(row) > 0) {
                continue;
            }
            Verdict& verdict = judgements_[row].verdicts.emplace_back(Verdict{&rule});
            verdict.uncertainty = {number_or(number(rule.doubt, row), number_or(term(doubt_, row), 0)),
                                   rule.cause == at_limit ? 1 : number_or(term(margin_, row), 1)};
            if (rule.speedup) {
                verdict.gain = with_range(number(rule.speedup, row), verdict.uncertainty);
                verdict.likely = verdict.gain.speedup;
            } else if (rule.describes_fix() && now_[row].throughput > 0) {
                price(verdict, row);
            }
            if (std::isnan(verdict.likely)) {
                verdict.likely = number(rule.rough, row);
            }
        }
    }

    std::vector<Judgement> conclude() && {
        for (std::size_t row = 0; row < judgements_.size(); ++row) {
            settle(judgements_[row].verdicts, term(worthwhile_, row));
            judgements_[row].all_fixes = price_together(row);
        }
        return std::move(judgements_);
    }

private:
    static double term(const Operand& operand, std::size_t row) { return FormulaScope::number(operand, row); }
    double number(const std::optional<Formula>& formula, std::size_t row) {
        return formula ? facts_->value(*formula).number(row) : absent_number;
    }

    void judge_code(const Rule& rule, std::size_t row) {
        const double spared = number(rule.from_code, row);
        if (const double likely = 1 / (1 - std::min(spared, 0.99)); likely >= term(worthwhile_, row)) {
            judgements_[row].verdicts.emplace_back(Verdict{&rule}).likely = likely;
        }
    }

    void price(Verdict& verdict, std::size_t row) {
        Fixes& fixes = fixes_.try_emplace(verdict.rule, *verdict.rule, *facts_).first->second;
        const Fix& fix = fixes.at(row, launches_[row]);
        const Bounds after = bounds_after(launches_[row], now_[row], fix);
        const Gain gain = with_range(now_[row].time / after.time, verdict.uncertainty, ceiling(launches_[row], fix));
        const bool is_blind = fixes.is_blind(row, after);
        // Missing counters hide part of a gain, so they must not make a flaw look harmless.
        if (is_blind && !(gain.speedup >= term(worthwhile_, row))) {
            return;
        }
        verdict.likely = gain.speedup;
        // A limit that was not measured may be the next one.
        if (term(can_estimate_, row) != 0) {
            verdict = {verdict.rule, gain,     gain.speedup,       true, now_[row], after, launches_[row].overhead,
                       fix.lifetime, is_blind, verdict.uncertainty};
        }
    }

    Gain price_together(std::size_t row) {
        const Verdict* best = nullptr;
        std::optional<Fix> all;
        for (const Verdict& verdict : judgements_[row].verdicts) {
            if (verdict.gain.is_known() && (best == nullptr || verdict.gain.speedup > best->gain.speedup)) {
                best = &verdict;
            }
            if (verdict.modelled) { // even one that gains nothing by itself may be the next limit
                const Fix& fix = fixes_.at(verdict.rule).at(row, launches_[row]);
                all = all ? together(std::move(*all), fix) : fix;
            }
        }
        if (best == nullptr || !all || best->gain.speedup == 1) {
            return best != nullptr ? best->gain : Gain{};
        }
        all->lifetime = std::min(all->lifetime, remaining_lifetime(*facts_, row, all->waits, 1));
        const Gain gain = with_range(now_[row].time / bounds_after(launches_[row], now_[row], *all).time,
                                     best->uncertainty, ceiling(launches_[row], *all));
        return {std::max(gain.speedup, best->gain.speedup), std::max(gain.low, best->gain.low),
                std::max(gain.high, best->gain.high)};
    }

    Facts* facts_;
    std::vector<Launch> launches_;
    std::vector<Bounds> now_;
    std::vector<Judgement> judgements_;
    std::map<const Rule*, Fixes> fixes_; ///< evaluated only for the rules that apply somewhere
    Operand worthwhile_ = facts_->find("worthwhile");
    Operand is_code_only_ = facts_->find("is_code_only");
    Operand can_estimate_ = facts_->find("can_estimate");
    Operand doubt_ = facts_->find("doubt");
    Operand margin_ = facts_->find("margin");
};

} // namespace

std::vector<Judgement> apply_rules(const RuleBook& book, Facts& facts) {
    Judge judge(facts);
    for (const Rule& rule : book.rules()) {
        judge.apply(rule);
    }
    return std::move(judge).conclude();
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
    bool is_same_limit = false;
    if (verdict.overhead > std::max(after.throughput, after.latency)) {
        limit = "the fixed cost of a launch";
    } else if (after.throughput >= after.latency) {
        const Facts::Busy& busy = facts.resources()[after.limit];
        is_same_limit = after.limit == verdict.now.limit && after.throughput < verdict.now.throughput;
        limit = busy.resource.label + (busy.measured.has(row) ? ", now " : ", now about ") +
                format_figure(busy.share.number(row), "%") + " busy";
    }
    if (verdict.gain.speedup == 1) {
        return "Fixing it gains nothing; the limit is " + limit + ".";
    }
    return (is_same_limit ? "Even then the limit is " : "Next limit: ") + limit + ".";
}

} // namespace stallscope::diagnose
