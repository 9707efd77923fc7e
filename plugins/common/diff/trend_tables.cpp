// The tables, views and verdict of a trend.
#include "trend.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::diff {
namespace {

std::string title_of(const Lineage& lineage, const Track& track) {
    if (const auto name = lineage.name()) {
        return short_name(*name) + (&track == &lineage.tracks.front() ? "" : ": " + track.figure);
    }
    if (track.figure == "step_ns" || track.figure == "span_ns") {
        return track.figure == "step_ns" ? "a step" : "the span";
    }
    return track.is_time ? "the whole run" : "the whole run: " + track.figure;
}

std::string_view kind_of(const Shift& shift) { return shift.is_creep ? "creep" : "step"; }

void add_shifts(Context& context, const Trend& trend) {
    Rows rows("shifts", {{"kernel", Type::text},
                         {"metric", Type::text},
                         {"input", Type::text},
                         ratio_field("ratio"),
                         {"verdict", Type::text},
                         {"kind", Type::text},
                         {"run", Type::int64, "id"},
                         {"runs", Type::int64},
                         {"base"},
                         {"new"},
                         {"unit", Type::text},
                         ratio_field("low"),
                         ratio_field("high"),
                         ratio_field("now"),
                         {"finding", Type::text},
                         {"counter", Type::text},
                         {"why", Type::text},
                         {"subject", Type::text}});
    for (const Event& event : trend.events) {
        const Shift& shift = *event.shift;
        const Change& change = shift.change;
        rows.add(event.lineage->name(), event.track->figure, trend.runs[event.run()].name, change.ratio(),
                 shift.is_unconfirmed ? "unconfirmed"
                                      : verdict_of(Change::exact(change.before, change.after), event.track->is_time),
                 kind_of(shift), event.run() + 1, shift.last - shift.first + 1, change.before, change.after,
                 event.track->unit, change.low, change.high, event.standing().ratio(), unless_empty(event.finding),
                 unless_empty(event.counter), unless_empty(event.why), title_of(*event.lineage, *event.track));
    }
    context.append(rows);
    const Json titles =
        Json::object().set("subject", "in").set("input", "first in").set("ratio", "new/base").set("why", "came with");
    context.show(View("table", "shifts", "shifts", "Lasting changes")
                     .headline()
                     .set("order", 6)
                     .set("limit", 10)
                     .set("unit", "unit")
                     .set("titles", titles)
                     .set("ranges", Json::object().set("ratio", Json::list({"low", "high"})))
                     .list("columns", {"subject", "kind", "input", "base", "new", "ratio", "verdict"}));
}

void add_reasons(Context& context, const Trend& trend) {
    constexpr std::size_t most_shown = 10;
    Rows rows("reasons", {{"text", Type::text}});
    for (const Event& event : trend.events) {
        if (!event.why.empty() && rows.size() < most_shown) {
            rows.add(fmt::format("{}, {} {}: {}.", title_of(*event.lineage, *event.track),
                                 event.shift->is_creep ? "from" : "in", trend.runs[event.run()].name, event.why));
        }
    }
    context.append(rows);
    context.show(
        View("text", "reasons", "reasons", "What came with them").headline().set("order", 10).set("text", "text"));
}

void show_history(Context& context) {
    const auto lines = [](std::string_view name, std::string_view title) {
        return View("lines", name, "history", title)
            .set("x", "run")
            .set("x_labels", "input")
            .set("x_title", "run")
            .set("from_zero", false);
    };
    context.show(lines("history", "Time, relative to the first runs")
                     .headline()
                     .set("order", 20)
                     .set("where", Json::object().set("shown", 2))
                     .set("series", "subject")
                     .set("titles", Json::object().set("relative", "time"))
                     .list("values", {"relative"}));
    context.show(lines("histories", "History")
                     .set("order", 110)
                     .set("section", "Each kernel")
                     .set("where", Json::object().set("shown", Json::list({1, 2})))
                     .set("split", "subject")
                     .set("marks", Json::object().set("table", "shifts").set("x", "run").set("label", "kind"))
                     .set("titles", Json::object().set("value", "measured"))
                     .list("values", {"value", "level"}));
}

/// Those with a shift come first, then the costliest.
void add_history(Context& context, const Trend& trend, const std::string& unit) {
    constexpr std::size_t in_overview = 8;
    constexpr std::size_t drawn_alone = 100;
    std::vector<std::pair<const Lineage*, const Track*>> order;
    std::set<const Track*> listed;
    const auto list = [&](const Lineage& lineage, const Track& track) {
        if (track.is_time && listed.insert(&track).second) {
            order.emplace_back(&lineage, &track);
        }
    };
    for (const Track& track : trend.history.whole_run.tracks) {
        list(trend.history.whole_run, track);
    }
    for (const Event& event : trend.events) {
        list(*event.lineage, *event.track);
    }
    for (const Lineage& lineage : trend.history.kernels) {
        if (!lineage.tracks.empty()) {
            list(lineage, lineage.tracks.front());
        }
    }
    Rows rows("history", {{"kernel", Type::text},
                          {"metric", Type::text},
                          {"run", Type::int64, "id"},
                          {"input", Type::text},
                          {"value", Type::real, unit, "derived"},
                          {"level", Type::real, unit, "derived"},
                          ratio_field("relative"),
                          {"subject", Type::text},
                          {"shown", Type::int8}});
    TextMap<std::size_t> uses;
    for (std::size_t rank = 0; const auto& [lineage, track] : order) {
        const std::optional<std::string> name = lineage->name();
        std::string title = title_of(*lineage, *track);
        if (const std::size_t use = ++uses[title]; use > 1) {
            title += fmt::format(" ({})", use);
        }
        const int shown = (rank < in_overview ? 1 : 0) + (rank < drawn_alone ? 1 : 0);
        for (std::size_t at = 0; at < track->runs.size(); ++at) {
            const double value = track->series.values[at];
            rows.add(name, track->figure, track->runs[at] + 1, trend.runs[track->runs[at]].name, value,
                     track->course.levels[at], value / track->course.levels.front(), title, shown);
        }
        ++rank;
    }
    context.append(rows);
    show_history(context);
}

std::string sentence_of(const Trend& trend, const Event& event) {
    const Shift& shift = *event.shift;
    const std::string subject = title_of(*event.lineage, *event.track);
    const std::string& first = trend.runs[event.run()].name;
    const std::size_t others = trend.events.size() - 1;
    const std::string more = others == 0 ? "" : fmt::format(" ({} more below)", others);
    const char* word = shift.change.rose() ? "Slower" : "Faster";
    if (shift.is_creep) {
        const auto runs = static_cast<double>(shift.last - shift.first + 1);
        return fmt::format("{}: {} creeps by {:+.2f}% a run from {} on, {} in all{}.", word, subject,
                           100 * (std::pow(shift.change.ratio(), 1 / runs) - 1), first, with_interval(shift.change),
                           more);
    }
    return fmt::format("{}: {} steps by {} in {}{}{}.", word, subject, with_interval(shift.change), first,
                       event.run() + 1 == trend.runs.size() ? ", the newest run" : "", more);
}

} // namespace

void report_trend(Context& context, const Trend& trend, const Outcome& outcome, const TimeNames& names) {
    std::string figures = fmt::format("{} runs", trend.runs.size());
    for (const Track& track : trend.history.whole_run.tracks) {
        if (track.is_time) {
            figures += fmt::format(", {} {} → {}", title_of(trend.history.whole_run, track),
                                   format_value(track.course.levels.front(), track.unit),
                                   format_value(track.course.levels.back(), track.unit));
        }
    }
    const auto stands = [](const Event& event) {
        const double own = std::log(event.shift->change.ratio());
        return event.track->is_time && !event.shift->is_unconfirmed && std::log(event.standing().ratio()) / own > 0.5;
    };
    const auto lasting = std::ranges::find_if(trend.events, stands);
    if (lasting != trend.events.end()) {
        outcome.report(context, figures, sentence_of(trend, *lasting),
                       lasting->shift->change.rose() ? "regression" : "improvement", {});
    } else {
        outcome.report(context, figures,
                       trend.events.empty() ? "No lasting change." : "No change in time that still stands.",
                       "unchanged", {});
    }
    add_shifts(context, trend);
    add_reasons(context, trend);
    add_history(context, trend, names.unit);
}

} // namespace stallscope::diff
