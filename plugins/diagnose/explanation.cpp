// What --explain prints under a finding:
//
//     applies because shared_efficiency < 0.8
//     given shared_efficiency = 0.0606
//     work left of shared: shared_efficiency = 0.0606
//     now: throughput 0.997 (the L1 data stage), latency 0.096, overhead 0.003, so time 1.000
//     fixed: throughput 0.688 (DRAM), latency 0.096, overhead 0.003, so time 0.691
#include "verdicts.hpp"

#include <stallscope/display.hpp>

#include <set>

namespace stallscope::diagnose {
namespace {

std::string figure(double value) { return std::isnan(value) ? "absent" : format_number(value); }

class Working {
public:
    Working(const RuleBook& book, Facts& facts, std::size_t row) : book_(&book), facts_(&facts), row_(row) {}

    void step(const std::string& title, const Formula& formula) {
        line(title + ": " + equation(formula, facts_->value(formula).number(row_)));
        inputs(formula);
    }
    void step(const std::string& title, const std::optional<Formula>& formula) {
        if (formula) {
            step(title, *formula);
        }
    }
    void steps(const std::string& title, const std::vector<Factor>& factors) {
        for (const Factor& factor : factors) {
            step(title + " " + join(factor.targets, ", "), factor.remaining);
        }
    }
    void condition(const Formula& formula) {
        line("applies because " + formula.source);
        inputs(formula);
    }
    void bounds(const std::string& title, const Bounds& bounds, double overhead) {
        line(title + ": throughput " + format_fixed(bounds.throughput, 3) + " (" +
             facts_->resources()[bounds.limit].resource.label + "), latency " + format_fixed(bounds.latency, 3) +
             ", overhead " + format_fixed(overhead, 3) + ", so time " + format_fixed(bounds.time, 3));
    }
    void line(const std::string& text) { lines_.push_back(text); }
    std::string text() const { return join(lines_, "\n"); }

private:
    static std::string equation(const Formula& formula, double value) {
        return formula.source == figure(value) ? formula.source : formula.source + " = " + figure(value);
    }

    /// Each name that a formula reads, directly or through terms, once.
    void inputs(const Formula& formula) {
        std::vector<std::string> pending = formula.code.names();
        std::vector<std::string> measured;
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const std::string name = pending[next];
            if (!shown_.insert(name).second) {
                continue;
            }
            const double value = FormulaScope::number(facts_->find(name), row_);
            if (const auto term = book_->terms().find(name); term != book_->terms().end()) {
                line("where " + name + " = " + equation(term->second, value));
                const std::vector<std::string> deeper = term->second.code.names();
                pending.insert(pending.end(), deeper.begin(), deeper.end());
            } else {
                measured.push_back(name + " = " + figure(value));
            }
        }
        if (!measured.empty()) {
            line("given " + join(measured, "; "));
        }
    }

    const RuleBook* book_;
    Facts* facts_;
    std::size_t row_;
    std::set<std::string> shown_;
    std::vector<std::string> lines_;
};

} // namespace

std::string explanation(const Verdict& verdict, const RuleBook& book, Facts& facts, std::size_t row) {
    const Rule& rule = *verdict.rule;
    Working working(book, facts, row);
    working.condition(rule.when);
    working.step("speedup", rule.speedup);
    if (!verdict.modelled) {
        return working.text();
    }
    working.steps("work left of", rule.work);
    working.steps("wait left of", rule.waits);
    working.step("lifetime left, where no wait was measured", rule.lifetime);
    working.step("resident warps, times", rule.warps);
    working.step("crowding", rule.crowding);
    working.step("least latency", rule.least_latency);
    working.step("least time", rule.least_time);
    if (!rule.waits.empty()) {
        working.line("a warp's lifetime falls to " + format_figure(verdict.lifetime, "%"));
    }
    working.line("time = overhead + (throughput^4 + latency^4)^(1/4), in shares of the present duration");
    working.bounds("now", verdict.now, verdict.overhead);
    working.bounds("fixed", verdict.after, verdict.overhead);
    const double ratio = verdict.now.time / verdict.after.time;
    if (verdict.gain.high > verdict.gain.low) {
        working.line("done poorly or well: speedup^(1 -/+ " + format_fixed(verdict.uncertainty.doubt, 2) +
                     "), give or take a factor of " + format_fixed(verdict.uncertainty.margin, 2));
    }
    working.line("speedup = " + format_fixed(verdict.now.time, 3) + " / " + format_fixed(verdict.after.time, 3) +
                 " = " + format_fixed(ratio, 2) +
                 (verdict.gain.speedup == 1 && ratio >= 1.005 ? ", too little to promise at a limit" : ""));
    return working.text();
}

} // namespace stallscope::diagnose
