// Ranks the causes that the rules find in `quantities`, together with an analyzer's own `suspects`.
#include "charts.hpp"
#include "evidence.hpp"
#include "verdicts.hpp"

#include <stallscope/plugin.hpp>
#include <stallscope/suggest.hpp>

#include <map>

namespace stallscope::diagnose {
namespace {

using LaunchKey = std::optional<std::int64_t>; ///< absent for the whole run

struct Finding {
    std::string_view cause;
    double speedup = absent_number;
    std::string evidence{};
    std::string advice{};
    std::string explanation{};
    Place place{};
    double line_weight = 0;    ///< of the row of `blame` that gave the line
    bool has_own_line = false; ///< from its analyzer, which `blame` does not override
};
using Findings = std::map<LaunchKey, std::vector<Finding>>;

/// Gains first, then a limit, then causes of unknown gain, then harmless flaws.
std::pair<double, int> standing(const Finding& finding) {
    if (finding.cause == at_limit) {
        return {1, 2};
    }
    return std::isnan(finding.speedup) ? std::pair(1.0, 1) : std::pair(finding.speedup, 0);
}

void add_finding(std::vector<Finding>& findings, Finding finding) {
    const auto same = std::find_if(findings.begin(), findings.end(),
                                   [&](const Finding& other) { return other.cause == finding.cause; });
    if (same == findings.end()) {
        findings.push_back(std::move(finding));
    } else if (standing(finding) > standing(*same)) {
        *same = std::move(finding);
    }
}

void append_sentence(std::string& text, const std::string& sentence) {
    text.append(text.empty() || sentence.empty() ? "" : " ").append(sentence);
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

void add_lines(Findings& findings, const Table& blame) {
    const Column launch = blame["launch"];
    const Column cause = blame["cause"];
    const Column file = blame["file"];
    const Column line = blame["line"];
    const Column weight = blame["weight"];
    const Column note = blame["note"];
    for (std::size_t row = 0; row < blame.rows(); ++row) {
        for (Finding& finding : findings[launch.integer(row)]) {
            if (finding.cause == cause.text(row) && !finding.has_own_line && weight.number(row) > finding.line_weight) {
                finding.place = {file.text(row), line.integer(row), absent, {}, note.text(row)};
                finding.line_weight = weight.number(row);
            }
        }
    }
}

class Diagnose : public Analyzer {
public:
    static Spec spec() {
        return {.name = "diagnose",
                .help = "Ranks the causes of each launch's slowness by what fixing them would gain",
                .options = {{"rules", "path[]", "Rule files that add to the bundled ones, or change them"},
                            {"rule_folder", "text", "The configuration folder of the bundled rules", "rules"},
                            {"explain", "bool", "Show the arithmetic behind each speedup", false}},
                .needs = {"quantities|suspects|code|instructions"},
                .makes = {"findings", "resources", "roofline", "ceilings", "dependencies"}};
    }

    explicit Diagnose(Context& context)
        : book_(context.configs(context.option("rule_folder").text()), context.option("rules").strings()),
          explain_(context.option("explain").flag()) {}

    void analyze(Context& context) override {
        complete_evidence(context);
        Facts facts(context, book_);
        Findings findings;
        add_verdicts(findings, facts);
        add_suspects(findings, context.table("suspects"));
        add_lines(findings, context.table("blame"));
        warn_of_skipped_rules(context, facts);
        write(context, findings);
        add_resources(context, facts);
        add_roofline(context, facts.quantities());
    }

private:
    void add_verdicts(Findings& findings, Facts& facts) const {
        const std::vector<std::vector<Verdict>> verdicts = apply_rules(book_, facts);
        const Column launch = facts.quantities()["launch"];
        for (std::size_t row = 0; row < verdicts.size(); ++row) {
            std::vector<Finding>& own = findings[launch.integer(row)];
            for (const Verdict& verdict : verdicts[row]) {
                const Rule& rule = *verdict.rule;
                facts.focus(rule);
                Finding finding{rule.cause, verdict.speedup, facts.text(rule.evidence, row),
                                facts.text(rule.advice, row)};
                finding.place = facts.instructions().place(rule, row);
                append_sentence(finding.evidence, next_limit(verdict, facts, row));
                if (explain_) {
                    finding.explanation = explanation(verdict, book_, facts, row);
                }
                add_finding(own, std::move(finding));
            }
        }
    }

    void add_suspects(Findings& findings, const Table& suspects) const {
        const Column launch = suspects["launch"];
        const Column cause = suspects["cause"];
        const Column speedup = suspects["speedup"];
        const Column evidence = suspects["evidence"];
        const Column advice = suspects["advice"];
        const Column explained = explain_ ? suspects["explanation"] : Column();
        const Column file = suspects["file"];
        const Column line = suspects["line"];
        const Column address = suspects["address"];
        const Column instruction = suspects["instruction"];
        for (std::size_t row = 0; row < suspects.rows(); ++row) {
            if (speedup.number(row) > 1) { // a kernel with something to fix is not at its limit
                std::erase_if(findings[launch.integer(row)], [](const Finding& one) { return one.cause == at_limit; });
            }
            add_finding(findings[launch.integer(row)],
                        {cause.text(row),
                         speedup.number(row),
                         evidence.string(row),
                         advice.has(row) ? advice.string(row) : general_advice(cause.text(row)),
                         explained.string(row),
                         {file.text(row), line.integer(row), address.integer(row), instruction.text(row)},
                         0,
                         line.has(row)});
        }
    }

    /// The sentences of a cause's first rule that need no quantities.
    std::string general_advice(std::string_view cause) const {
        const std::vector<Rule>& rules = book_.rules();
        const auto rule = std::find_if(rules.begin(), rules.end(), [&](const Rule& one) { return one.cause == cause; });
        std::string advice;
        if (rule == rules.end()) {
            return advice;
        }
        for (const Sentence& sentence : rule->advice) {
            if (!sentence.when && sentence.figures.empty()) {
                append_sentence(advice, sentence.ending);
            }
        }
        return advice;
    }

    /// A bundled rule may well lack its counters. For a user's own, a typing mistake is as likely.
    void warn_of_skipped_rules(Context& context, Facts& facts) const {
        for (const Rule& rule : book_.rules()) {
            facts.focus(rule);
            std::string missing(rule.from_user ? facts.value(rule.when).missing() : "");
            if (missing.empty()) {
                continue;
            }
            const auto sum = book_.sums().find(missing);
            const std::string in_sum = sum != book_.sums().end() ? facts.instructions().missing(sum->second) : "";
            const std::vector<std::string> known =
                in_sum.empty() ? facts.known_names() : facts.instructions().known_names();
            missing = in_sum.empty() ? missing : in_sum;
            context.warn(rule.when.node.place(), "rule \"" + rule.name + "\" was skipped: this input has no \"" +
                                                     missing + "\"" + suggestion(missing, known));
        }
    }

    void write(Context& context, Findings& findings) const {
        Rows rows("findings", {{"launch", Type::int64},
                               {"rank", Type::int32},
                               {"cause", Type::text},
                               {"speedup", Type::real, "x", "derived"},
                               {"file", Type::text},
                               {"line", Type::int64, "id"},
                               {"evidence", Type::text},
                               {"advice", Type::text},
                               {"address", Type::int64, "address"},
                               {"instruction", Type::text},
                               {"source", Type::text}});
        SourceTexts sources(context);
        Rows explanations("findings", {{"explanation", Type::text}});
        for (auto& [launch, own] : findings) {
            std::stable_sort(own.begin(), own.end(),
                             [](const Finding& a, const Finding& b) { return standing(a) > standing(b); });
            int rank = 0;
            for (Finding& finding : own) {
                const Place& place = finding.place;
                append_sentence(finding.evidence, place.remark());
                const auto source = sources.at(place.file, place.line);
                rows.add(launch, ++rank, finding.cause, finding.speedup, unless_empty(place.file), place.line,
                         finding.evidence, unless_empty(finding.advice), place.address, unless_empty(place.instruction),
                         unless_empty(trim(source.value_or(""))));
                explanations.add(unless_empty(finding.explanation));
            }
        }
        if (explain_) {
            rows.column({"explanation", Type::text}) = std::move(explanations[0]);
        }
        context.append(rows);
        context.show(View("findings", "findings", "findings", "Findings").per_launch().headline().set("order", 10));
    }

    RuleBook book_;
    bool explain_;
};

} // namespace
} // namespace stallscope::diagnose

STALLSCOPE_PLUGINS(stallscope::diagnose::Diagnose)
