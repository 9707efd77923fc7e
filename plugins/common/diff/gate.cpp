#include "gate.hpp"

#include <stallscope/display.hpp>
#include <stallscope/numbers.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

namespace stallscope::diff {
namespace {

constexpr std::size_t name_width = 80;

[[noreturn]] void refuse_absent(const Gate& gate, const Pair& pair) {
    const Change* change = pair.change(gate.figure());
    std::vector<std::string> known;
    for (const Change& other : pair.changes) {
        if (other.is_complete()) {
            known.push_back(other.figure().name);
        }
    }
    const char* where = "neither input has";
    if (change != nullptr) {
        where = change->base == nullptr ? "the base input lacks" : "the new input lacks";
    }
    throw InputError("--fail-on",
                     fmt::format("{} \"{}\" for {}{}", where, gate.figure(), shortened(pair.name(), name_width),
                                 change == nullptr ? suggestion(gate.figure(), known) : ""));
}

/// The kernels that a gate judges: all that are matched, unless it names a figure of the whole run.
std::vector<const Pair*> judged_by(const Gate& gate, const std::vector<Pair>& pairs, const Pair& whole_run) {
    std::vector<const Pair*> judged;
    for (const Pair& pair : pairs) {
        if (pair.is_matched()) {
            judged.push_back(&pair);
        }
    }
    const auto has_figure = [&](const Pair* pair) { return pair->change(gate.figure()) != nullptr; };
    if (has_figure(&whole_run) && !std::all_of(judged.begin(), judged.end(), has_figure)) {
        return {&whole_run};
    }
    if (judged.empty()) {
        throw InputError("--fail-on",
                         "no kernel is in both inputs, so there is nothing to judge; pair them with --match OLD=NEW");
    }
    return judged;
}

void fail(Context& context, Rows& rows, const Gate& gate, const Change& change, const std::string& kernel,
          const std::string& shape) {
    const std::string& unit = change.figure().unit;
    rows.add(gate.text(), "failed", kernel + shape, change.before(), change.after(), change.ratio(), unit);
    context.trip_gate(fmt::format("{}: {}{} went from {} to {} ({:+.1f}%)", gate.text(),
                                  kernel.empty() ? "the run" : shortened(kernel, name_width), shape,
                                  format_value(change.before(), unit), format_value(change.after(), unit),
                                  100 * (change.ratio() - 1)));
}

} // namespace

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
    double moved = change.is_within_spread() ? 0 : change.after() - change.before();
    if (relative_ && moved != 0) {
        moved = 100 * moved / std::abs(change.before());
    }
    return (above_ ? moved > threshold_ : moved < threshold_) || (inclusive_ && moved == threshold_);
}

void apply_gates(Context& context, const std::vector<Gate>& gates, const std::vector<Pair>& pairs,
                 const Pair& whole_run) {
    Rows rows("gates", {{"gate", Type::text},
                        {"result", Type::text},
                        {"kernel", Type::text},
                        {"base"},
                        {"new"},
                        {"ratio", Type::real, "x", "derived"},
                        {"unit", Type::text}});
    for (const Gate& gate : gates) {
        const std::size_t rows_before = rows.size();
        for (const Pair* pair : judged_by(gate, pairs, whole_run)) {
            const Change* change = pair->change(gate.figure());
            if (change == nullptr || !change->is_complete()) {
                refuse_absent(gate, *pair);
            }
            if (gate.trips(*change)) {
                fail(context, rows, gate, *change, pair->name(), "");
                continue;
            }
            for (const auto& [shape, own] : pair->shapes) { // the median may be of a shape that did not change
                if (own.figure().name == gate.figure() && gate.trips(own)) {
                    fail(context, rows, gate, own, pair->name(), fmt::format(" with {}", shape));
                }
            }
        }
        if (rows.size() == rows_before) {
            rows.add(gate.text(), "passed");
        }
    }
    context.append(rows);
    context.show(View("table", "gates", "gates", "Gates")
                     .headline()
                     .set("order", 4)
                     .set("unit", "unit")
                     .list("columns", {"gate", "result", "kernel", "base", "new", "ratio"}));
}

} // namespace stallscope::diff
