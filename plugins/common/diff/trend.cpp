#include "trend.hpp"

#include "explanation.hpp"

#include <stallscope/display.hpp>
#include <stallscope/suggest.hpp>

#include <fmt/core.h>

#include <set>

namespace stallscope::diff {
namespace {

/// Reads a run's figures only once a shift or a gate asks for them.
class Evidence {
public:
    Evidence(const std::vector<RunTables>& tables, const std::vector<Run>& runs, std::string cost)
        : tables_(&tables), runs_(&runs), cost_(std::move(cost)) {}

    const FigureReader& of(std::size_t run) {
        return readers_.try_emplace(run, (*tables_)[run], (*runs_)[run], catalog_, cost_).first->second;
    }

private:
    const std::vector<RunTables>* tables_;
    const std::vector<Run>* runs_;
    std::string cost_;
    Catalog catalog_;
    std::map<std::size_t, FigureReader> readers_;
};

std::vector<Lineage*> lineages_of(History& history) {
    std::vector<Lineage*> all{&history.whole_run};
    for (Lineage& lineage : history.kernels) {
        all.push_back(&lineage);
    }
    return all;
}

/// Follows a counter or another figure that a gate names.
void add_figure_tracks(History& history, Evidence& evidence, const std::string& name, const TimeNames& names) {
    std::set<std::string> known{names.mean, names.median, names.total, "launches"};
    bool found = false;
    for (Lineage* lineage : lineages_of(history)) {
        std::map<std::size_t, const Kernel*> kernels = lineage->kernels;
        for (const std::size_t run :
             kernels.empty() && !lineage->tracks.empty() ? lineage->tracks.back().runs : RowList()) {
            kernels[run] = nullptr;
        }
        Track track{name, "", name == "cycles"};
        for (const auto& [run, kernel] : kernels) {
            for (const Figure& figure : evidence.of(run).figures(kernel)) {
                if (figure.kind->name == name && (track.runs.empty() || track.runs.back() != run)) {
                    track.unit = figure.kind->unit;
                    track.add(run, figure.median);
                } else if (run == kernels.begin()->first) {
                    known.insert(figure.kind->name);
                }
            }
        }
        if (track.runs.size() > 1) {
            found = true;
            track.series.is_exact = !lineage->tracks.empty() && lineage->tracks.front().series.is_exact;
            track.series.is_error_assumed = true;
            lineage->tracks.push_back(std::move(track));
        }
    }
    if (!found) {
        throw InputError("--fail-on", fmt::format("no two runs have \"{}\"{}", name,
                                                  suggestion(name, {known.begin(), known.end()})));
    }
}

void find_shifts(History& history) {
    constexpr double trend_risk = 0.02; // for each of the whole run, the kernels that matter, and the others
    const auto few = static_cast<double>(std::ranges::count_if(history.kernels, &Lineage::matters));
    for (Lineage* lineage : lineages_of(history)) {
        const double kernels = lineage->matters() ? few : static_cast<double>(history.kernels.size());
        for (Track& track : lineage->tracks) {
            track.find_shifts(trend_risk / (lineage->kernels.empty() ? 1 : 2 * kernels));
        }
    }
}

bool is_judged_by(const Gate& gate, const Event& event, const TimeNames& names) {
    const std::string& figure = event.track->figure;
    const bool is_run_time = event.lineage->kernels.empty() && event.track->is_time;
    if (gate.figure() == names.mean) { // the median shows a shift that stray launches hide in the mean
        return is_run_time || (event.lineage->matters() && names.has(figure));
    }
    return gate.figure() == figure || (gate.figure() == names.total && is_run_time);
}

/// A shift trips a gate for as long as it stands, alone or with those after it.
std::vector<Failure> judge(const Gate& gate, const std::vector<Event>& events, const Trend& trend,
                           const TimeNames& names) {
    std::vector<Failure> failures;
    std::map<const Lineage*, const Event*> blamed;
    const std::size_t newest =
        trend.history.whole_run.tracks.empty() ? 0 : trend.history.whole_run.tracks.back().runs.back();
    for (const Event& event : events) {
        const Change& own = event.shift->change;
        if (is_judged_by(gate, event, names) && !event.shift->is_unconfirmed && own.rose() == gate.is_upper_limit() &&
            event.track->runs.back() == newest && gate.trips(event.standing())) {
            const Event*& worst = blamed.try_emplace(event.lineage, &event).first->second;
            if (worst->track == event.track && std::abs(own.moved) > std::abs(worst->shift->change.moved)) {
                worst = &event;
            }
        }
    }
    for (const Event& event : events) {
        if (const auto found = blamed.find(event.lineage); found != blamed.end() && found->second == &event) {
            failures.push_back({event.lineage->name(), event.track->figure, event.standing(), event.track->unit, "",
                                trend.runs[event.run()].name});
        }
    }
    return failures;
}

void explain(Event& event, Evidence& evidence) {
    const std::size_t from = event.track->runs[event.shift->first - 1];
    const std::size_t to = event.shift->is_creep ? event.track->runs[event.shift->last] : event.run();
    const auto& kernels = event.lineage->kernels;
    const Kernel* before = kernels.empty() ? nullptr : kernels.at(from);
    const Kernel* after = kernels.empty() ? nullptr : kernels.at(to);
    std::vector<std::string> reasons;
    for (const FindingChange& change :
         compare_findings(evidence.of(from).findings(before), evidence.of(to).findings(after))) {
        if (event.finding.empty() && change.status == (event.shift->change.rose() ? "came" : "went")) {
            event.finding = change.cause;
            reasons.push_back(fmt::format("{} {}{}{}", change.cause, change.status, change.place.empty() ? "" : " at ",
                                          change.place));
        }
    }
    const std::vector<FigureChange> movers = movers_of(
        compare_figures(evidence.of(from).figures(before, after), evidence.of(to).figures(after, before), run_risk));
    for (const FigureChange& mover : movers) {
        // The first of all, and the first that is a counter.
        if (&mover == &movers.front() || (event.counter.empty() && mover.kind->table != "tree")) {
            event.counter = mover.kind->table != "tree" ? mover.kind->name : "";
            reasons.push_back(label_of(mover) + " " + arrow(mover.change, mover.kind->unit));
        }
    }
    event.why = join(reasons, "; ");
}

/// Of a change of the whole run, the kernel that did most of it.
void attribute(Event& event, const Trend& trend, const Options& options) {
    const Run& base = trend.runs[event.track->runs[event.shift->first - 1]];
    const Run& next = trend.runs[event.shift->is_creep ? event.track->runs[event.shift->last] : event.run()];
    const Timing timing =
        compare_times(base, next, match_kernels(kernels_of(base), kernels_of(next), {options.renames, false}));
    const double expected = timing.total.before * (event.shift->change.ratio() - 1);
    for (const KernelTiming& kernel : timing.kernels) {
        if (kernel.total.is_real && kernel.total.moved / expected > 0.5 && event.track->is_time) {
            const char* how = kernel.base == nullptr ? "adding " : "removing ";
            const Change count = launch_count(timing, &kernel);
            event.why = fmt::format("mostly from {}{}{}{}{}", kernel.is_matched() ? "" : how, short_name(kernel.name()),
                                    kernel.is_matched() && count.is_real ? ", launches " + arrow(count, "") : "",
                                    event.why.empty() ? "" : "; ", event.why);
            return;
        }
    }
}

/// A small shift is told only if it trips a gate, and a median's only if the mean does not show it too.
bool is_worth_telling(const Event& event, const Options& options, const TimeNames& names) {
    const Change& change = event.shift->change;
    const bool trips = std::ranges::any_of(
        options.gates, [&](const Gate& gate) { return gate.figure() == event.track->figure && gate.trips(change); });
    if (trips || event.track->figure == "launches") {
        return trips;
    }
    const Track& mean = event.lineage->tracks.front();
    const auto is_same = [&](const Shift& other) {
        return other.change.rose() == change.rose() && mean.runs[other.first] <= event.track->runs[event.shift->last] &&
               event.run() <= mean.runs[other.last];
    };
    return std::abs(change.ratio() - 1) >= (event.shift->is_creep ? 0.02 : 0.01) &&
           !(event.track->figure == names.median && std::ranges::any_of(mean.course.shifts, is_same));
}

Outcome check_runs(Context& context, const Trend& trend, const Options& options) {
    const std::size_t newest = trend.runs.size() - 1;
    Outcome outcome;
    outcome.check(trend.runs.back(), "the newest run");
    for (const auto& [run, why] : trend.history.left_out) {
        if (run != newest) {
            context.warn(trend.runs[run].name, "this run " + why + ", so it is left out");
        }
    }
    if (const auto& removals = trend.history.removals; !removals.empty() && !options.allows_removal) {
        const auto [run, lost] = removals.back();
        const std::vector<Track>& tracks = trend.history.whole_run.tracks;
        const Track& total = tracks.front();
        const auto before = std::ranges::lower_bound(total.runs, run) - total.runs.begin() - 1;
        if (before < 0 ||
            total.series.values.back() < (1 - (lost / 2)) * total.series.values[static_cast<std::size_t>(before)]) {
            outcome.obstacles.push_back(Outcome::lost_work(lost, trend.runs[run].name));
        }
    }
    for (const auto& [run, kernel] : trend.history.other_widths) {
        context.warn(trend.runs[run].name, "the iterations of " + short_name(kernel) +
                                               " differ in width from here on, so that step is not judged");
    }
    return outcome;
}

} // namespace

void find_trend(Context& context, const Options& options) {
    std::vector<std::string> prefixes(context.table("runs").rows());
    for (std::size_t run = 0; run < prefixes.size(); ++run) {
        prefixes[run] = std::to_string(run) + "/";
    }
    const std::vector<RunTables> tables = tables_of_runs(context, prefixes);
    const TimeNames names(cost_of(tables));
    Trend trend;
    for (const RunTables& run : tables) {
        trend.runs.push_back(read_run(run, names.mean));
    }
    trend.history = trace_history(trend.runs, names, options.renames);
    const std::vector<Lineage*> lineages = lineages_of(trend.history);
    const auto follows = [&](const auto& fits) {
        return std::ranges::any_of(lineages,
                                   [&](const Lineage* one) { return std::ranges::any_of(one->tracks, fits); });
    };
    if (!follows([](const Track& track) { return track.is_time; })) {
        throw InputError("a trend needs at least two whole runs that have times");
    }
    Evidence evidence(tables, trend.runs, names.mean);
    for (const Gate& gate : options.gates) {
        if (gate.figure() != names.mean &&
            !follows([&](const Track& track) { return track.figure == gate.figure(); })) {
            add_figure_tracks(trend.history, evidence, gate.figure(), names);
        }
    }
    find_shifts(trend.history);

    for (const Lineage* lineage : lineages) {
        for (const Track& track : lineage->tracks) {
            for (const Shift& shift : track.course.shifts) {
                trend.events.push_back({lineage, &track, &shift});
            }
        }
    }
    Outcome outcome = check_runs(context, trend, options);
    for (const Gate& gate : options.gates) {
        outcome.gates.push_back(
            {&gate, outcome.obstacles.empty() ? judge(gate, trend.events, trend, names) : std::vector<Failure>()});
    }
    std::erase_if(trend.events, [&](const Event& event) { return !is_worth_telling(event, options, names); });
    std::ranges::stable_sort(trend.events, std::greater(), [](const Event& event) {
        const double size = std::fmax(std::abs(std::log(event.shift->change.ratio())), 0);
        return std::pair(event.lineage->kernels.empty(),
                         size * (event.lineage->kernels.empty() ? 1 : event.lineage->share));
    });
    for (Event& event : trend.events) {
        explain(event, evidence);
        if (event.lineage->kernels.empty()) {
            attribute(event, trend, options);
        }
    }
    report_trend(context, trend, outcome, names);
}

} // namespace stallscope::diff
