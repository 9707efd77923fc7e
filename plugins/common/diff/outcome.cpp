#include "outcome.hpp"

#include "kernel_name.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::diff {
namespace {

std::string subject_of(const Failure& failure, bool in_full) {
    if (!failure.kernel) {
        const std::string_view part = failure.figure == "step_ns" ? "a step" : "the run";
        return failure.figure == "launches" ? "the run's launches" : std::string(part);
    }
    return (in_full ? *failure.kernel : short_name(*failure.kernel)) + (failure.shape.empty() ? "" : " with ") +
           failure.shape;
}

void add_gates(Context& context, const Outcome& outcome) {
    constexpr std::size_t most_messages = 10;
    Rows rows("gates", {{"gate", Type::text},
                        {"result", Type::text},
                        {"kernel", Type::text},
                        {"base"},
                        {"new"},
                        ratio_field("ratio"),
                        {"unit", Type::text},
                        {"metric", Type::text},
                        ratio_field("estimate"),
                        ratio_field("low"),
                        ratio_field("high"),
                        {"input", Type::text},
                        {"subject", Type::text}});
    for (const auto& [gate, failures] : outcome.gates) {
        if (failures.empty()) {
            rows.add(gate->text(), outcome.obstacles.empty() ? "passed" : "not judged");
        }
        for (std::size_t count = 0; const Failure& failure : failures) {
            const Change& change = failure.change;
            rows.add(gate->text(), "failed", failure.kernel ? std::optional(subject_of(failure, true)) : absent,
                     change.before, change.after, change.ratio(), failure.unit, failure.figure, change.estimate(),
                     change.low, change.high, unless_empty(failure.since), subject_of(failure, false));
            if (++count <= most_messages && outcome.obstacles.empty()) {
                context.trip_gate(fmt::format("{}: {} went from {} to {}, {}{}{}", gate->text(),
                                              subject_of(failure, false), format_value(change.before, failure.unit),
                                              format_value(change.after, failure.unit), with_interval(change),
                                              failure.since.empty() ? "" : ", since ", failure.since));
            }
        }
    }
    context.append(rows);
    context.show(
        View("table", "gates", "gates", "What trips the gates")
            .headline()
            .set("order", 7)
            .set("limit", most_messages)
            .set("unit", "unit")
            .set("where", Json::object().set("result", "failed"))
            .set("ranges", Json::object().set("estimate", Json::list({"low", "high"})))
            .set("titles", Json::object().set("subject", "in").set("estimate", "new/base").set("input", "since"))
            .list("columns", {"gate", "subject", "base", "new", "estimate", "input"}));
}

} // namespace

std::vector<Option> Options::declared() {
    return {{"fail_on", "text[]", "gates, such as 'duration_ns > 5%'"},
            {"match", "text[]", "OLD=NEW pairs a renamed kernel"},
            {"allow_removed", "bool", "judge a run that has lost most of its work", false}};
}

Options::Options(const Context& context)
    : renames(context.option("match").strings()), allows_removal(context.option("allow_removed").flag()) {
    for (const std::string& text : context.option("fail_on").strings()) {
        gates.emplace_back(text);
    }
    for (const std::string& assignment : renames) {
        if (!contains(assignment, "=")) {
            throw InputError("--match", "expected OLD=NEW, not \"" + assignment + "\"");
        }
    }
}

void Outcome::check(const Run& run, std::string_view called) {
    if (run.has_errors) {
        obstacles.push_back(fmt::format("{} reports an error", called));
    } else if (run.is_unfinished) {
        obstacles.push_back(fmt::format("{} is unfinished: it stopped early or its file is cut off", called));
    }
}

std::string Outcome::lost_work(double lost, std::string_view called) {
    return fmt::format("{} has lost {:.0f}% of the work with nothing in its place, as if it had crashed; if that was "
                       "meant, add --allow-removed",
                       called, 100 * lost);
}

void Outcome::report(Context& context, const std::string& figures, const std::string& sentence, std::string_view tone,
                     const std::vector<std::string>& remarks) const {
    std::vector<std::string> failed;
    std::vector<std::string> passed;
    for (const auto& [gate, failures] : gates) {
        (failures.empty() ? passed : failed).push_back(gate->text());
    }
    Rows rows("verdict", {{"text", Type::text}, {"tone", Type::text}});
    if (!obstacles.empty()) {
        rows.add(fmt::format("{}. Cannot be judged: {}.", figures, join(obstacles, "; ")), "regression");
    } else if (!failed.empty()) {
        rows.add(fmt::format("{}. {} Fails {}.", figures, sentence, join(failed, " and ")), "regression");
    } else {
        rows.add(
            fmt::format("{}. {}{}", figures, sentence, passed.empty() ? "" : " Passes " + join(passed, " and ") + "."),
            tone);
    }
    for (const std::string& remark : remarks) {
        rows.add(remark);
    }
    context.append(rows);
    context.show(View("text", "verdict", "verdict", "Verdict")
                     .headline()
                     .set("order", 1)
                     .set("text", "text")
                     .set("tone", "tone"));
    for (const std::string& obstacle : obstacles) {
        gates.empty() ? context.warn({}, obstacle)
                      : context.error("--fail-on", "no gate can pass, because " + obstacle);
    }
    if (!gates.empty()) {
        add_gates(context, *this);
    }
}

std::string_view verdict_of(const Change& change, bool is_time) {
    if (!change.is_complete()) {
        return "absent";
    }
    if (!change.is_real) {
        return change.before == change.after ? "unchanged" : "noise";
    }
    if (is_time) {
        return change.rose() ? "regression" : "improvement";
    }
    return change.rose() ? "higher" : "lower";
}

std::string signed_change(double ratio) {
    return ratio >= 2 ? format_value(ratio, "x") : fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::string with_interval(const Change& change) {
    std::string estimate = signed_change(change.estimate());
    if (!(change.low < change.high)) {
        return estimate;
    }
    const auto like = [&](double ratio) {
        return change.estimate() >= 2 ? format_value(ratio, "x") : fmt::format("{:+.1f}%", 100 * (ratio - 1));
    };
    return fmt::format("{} ({} to {}{})", estimate, like(change.low), like(change.high),
                       change.is_assumed ? ", assumed" : "");
}

std::string short_name(const std::string& kernel) {
    constexpr std::size_t width = 60;
    if (character_count(kernel) <= width) {
        return kernel.empty() ? "(unnamed kernel)" : kernel;
    }
    // Namespaces would use up the room before the part that tells instances apart.
    const KernelName parts(kernel);
    std::string name;
    for (const char c : parts.bare + parts.arguments) {
        if (c == ':' && name.ends_with(':')) {
            name.resize(name.find_last_of("<, (") + 1);
        } else {
            name += c;
        }
    }
    return shortened(name.empty() ? kernel : name, width);
}

} // namespace stallscope::diff
