#include "findings.hpp"

#include "source_texts.hpp"

namespace stallscope::diagnose {
namespace {

void append_sentence(std::string& text, const std::string& sentence) {
    text.append(text.empty() || sentence.empty() ? "" : " ").append(sentence);
}

std::optional<std::string_view> unless_empty(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

/// A fix that gains nothing is not advised.
std::string advice(const Verdict& verdict, const RuleBook& book, Facts& facts, std::size_t row) {
    if (verdict.modelled && verdict.gain.speedup == 1) {
        return {};
    }
    const bool edits_kernel = verdict.rule->describes_fix() && !verdict.rule->alone;
    const std::string other = edits_kernel ? facts.text(book.other_advice(), row) : "";
    return other.empty() ? facts.text(verdict.rule->advice, row) : other;
}

Field factor(std::string name) { return {std::move(name), Type::real, "x", "derived"}; }

} // namespace

/// Gains first, then a limit, then causes of unknown gain, the likeliest first, then harmless flaws.
std::tuple<double, int, double> Findings::standing(const Finding& finding) {
    if (finding.cause == at_limit) {
        return {1, 2, 0};
    }
    return finding.gain.is_known() ? std::tuple(finding.gain.speedup, 0, 0.0)
                                   : std::tuple(1.0, 1, number_or(finding.likely, 1));
}

void Findings::add(OfLaunch& launch, Finding finding) {
    const auto same = std::ranges::find(launch.findings, finding.cause, &Finding::cause);
    if (same == launch.findings.end()) {
        launch.findings.push_back(std::move(finding));
    } else if (standing(finding) > standing(*same)) {
        *same = std::move(finding);
    }
}

void Findings::add_verdicts(Facts& facts) {
    const std::vector<Judgement> judgements = apply_rules(*book_, facts);
    const Column launch = facts.quantities()["launch"];
    const Operand is_code_only = facts.find("is_code_only");
    for (std::size_t row = 0; row < judgements.size(); ++row) {
        OfLaunch& own = by_launch_[launch.integer(row)];
        own.all_fixes = judgements[row].all_fixes;
        const std::string_view scope = FormulaScope::number(is_code_only, row) > 0 ? "kernel" : "launch";
        for (const Verdict& verdict : judgements[row].verdicts) {
            const Rule& rule = *verdict.rule;
            facts.focus(rule);
            Finding finding{rule.cause,     launch.has(row) ? scope : "run", verdict.gain,
                            verdict.likely, facts.text(rule.evidence, row),  advice(verdict, *book_, facts, row)};
            finding.place = facts.instructions().place(rule, row);
            append_sentence(finding.evidence, next_limit(verdict, facts, row));
            if (explain_) {
                finding.explanation = explanation(verdict, *book_, facts, row);
            }
            add(own, std::move(finding));
        }
    }
}

void Findings::add_suspects(const Table& suspects, Uncertainty uncertainty) {
    const Column launch = suspects["launch"];
    const Column scope = suspects["scope"];
    const Column cause = suspects["cause"];
    const std::array gains{suspects["speedup"], suspects["speedup_low"], suspects["speedup_high"]};
    const Column evidence = suspects["evidence"];
    const Column advice = suspects["advice"];
    const Column explained = explain_ ? suspects["explanation"] : Column();
    const std::array places{suspects["file"], suspects["line"], suspects["address"], suspects["instruction"]};
    const Column process_rank = suspects["process_rank"];
    const Column function = suspects["function"];
    for (std::size_t row = 0; row < suspects.rows(); ++row) {
        const double speedup = gains[0].number(row);
        const Gain usual = with_range(speedup, speedup > 1 ? uncertainty : Uncertainty{});
        const Gain gain{speedup, number_or(gains[1].number(row), std::fmin(usual.low, speedup)),
                        number_or(gains[2].number(row), std::fmax(usual.high, speedup))};
        OfLaunch& own = by_launch_[launch.integer(row)];
        if (speedup > 1) { // a kernel with something to fix is not at its limit
            std::erase_if(own.findings, [](const Finding& one) { return one.cause == at_limit; });
        }
        if (gain.is_known() && !(own.all_fixes.speedup >= speedup)) {
            own.all_fixes = gain;
        }
        const std::string_view usual_scope = launch.has(row) ? "launch" : "run";
        add(own, {cause.text(row),
                  scope.has(row) ? scope.text(row) : usual_scope,
                  gain,
                  speedup,
                  evidence.string(row),
                  advice.has(row) ? advice.string(row) : general_advice(cause.text(row)),
                  explained.string(row),
                  {places[0].text(row), places[1].integer(row), places[2].integer(row), places[3].text(row)},
                  0,
                  places[1].has(row),
                  process_rank.integer(row),
                  function.text(row)});
    }
}

void Findings::add_lines(const Table& blame) {
    const Column launch = blame["launch"];
    const Column cause = blame["cause"];
    const Column file = blame["file"];
    const Column line = blame["line"];
    const Column weight = blame["weight"];
    const Column note = blame["note"];
    for (std::size_t row = 0; row < blame.rows(); ++row) {
        for (Finding& finding : by_launch_[launch.integer(row)].findings) {
            if (finding.cause == cause.text(row) && !finding.has_own_line && weight.number(row) > finding.line_weight) {
                finding.place = {file.text(row), line.integer(row), absent, {}, note.text(row)};
                finding.line_weight = weight.number(row);
            }
        }
    }
}

/// The sentences of a cause's first rule that need no quantities.
std::string Findings::general_advice(std::string_view cause) const {
    const auto rule = std::ranges::find(book_->rules(), cause, &Rule::cause);
    std::string advice;
    if (rule == book_->rules().end()) {
        return advice;
    }
    for (const Sentence& sentence : rule->advice) {
        if (!sentence.when && sentence.figures.empty()) {
            append_sentence(advice, sentence.ending);
        }
    }
    return advice;
}

void Findings::write(Context& context) {
    Rows rows("findings", {{"launch", Type::int64},
                           {"rank", Type::int32},
                           {"cause", Type::text},
                           factor("speedup"),
                           {"file", Type::text},
                           {"line", Type::int64, "id"},
                           {"evidence", Type::text},
                           {"advice", Type::text},
                           {"scope", Type::text},
                           factor("speedup_low"),
                           factor("speedup_high"),
                           {"address", Type::int64, "address"},
                           {"instruction", Type::text},
                           {"source", Type::text},
                           {"process_rank", Type::int64, "id"},
                           {"function", Type::text}});
    SourceTexts sources(context);
    for (auto& [launch, own] : by_launch_) {
        std::ranges::stable_sort(own.findings, std::greater(), standing);
        int rank = 0;
        for (Finding& finding : own.findings) {
            const Place& place = finding.place;
            append_sentence(finding.evidence, place.remark());
            const auto source = sources.at(place.file, place.line);
            const std::size_t row = rows[0].size();
            rows.add(launch, ++rank, finding.cause, finding.gain.speedup, unless_empty(place.file), place.line,
                     finding.evidence, unless_empty(finding.advice), finding.scope, finding.gain.low, finding.gain.high,
                     place.address, unless_empty(place.instruction), unless_empty(trim(source.value_or(""))),
                     finding.process_rank, unless_empty(finding.function));
            if (explain_) {
                rows.put(row, {"explanation", Type::text}, unless_empty(finding.explanation));
            }
        }
    }
    context.append(std::move(rows));
    context.show(View("findings", "findings", "findings", "Findings").per_launch().headline().set("order", 10));
    write_gains(context);
}

void Findings::write_gains(Context& context) const {
    Rows rows("gains",
              {{"launch", Type::int64}, factor("all_fixes"), factor("all_fixes_low"), factor("all_fixes_high")});
    for (const auto& [launch, own] : by_launch_) {
        if (launch && own.all_fixes.is_known()) {
            rows.add(launch, own.all_fixes.speedup, own.all_fixes.low, own.all_fixes.high);
        }
    }
    if (rows.size() != 0) {
        context.append(std::move(rows));
    }
}

} // namespace stallscope::diagnose
