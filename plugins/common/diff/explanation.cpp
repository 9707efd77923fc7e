#include "explanation.hpp"

#include <stallscope/display.hpp>

namespace stallscope::diff {
namespace {

constexpr std::size_t movers_of_each_kind = 4;

/// A finding whose fix would gain nothing counts as not there.
const Finding* weighty(const std::vector<Finding>& findings, const std::string& cause) {
    constexpr double least_gain = 1.05;
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.cause == cause && (cause == "at-limit" || !(finding.speedup < least_gain));
    });
    return found == findings.end() ? nullptr : &*found;
}

bool is_share(const FigureKind& kind) { return kind.unit == "share" || kind.unit == "%"; }

/// How far a figure moved, comparable only within its kind. 0 if it is not worth a mention.
double movement(const FigureChange& figure, bool has_trees) {
    const Change& change = figure.change;
    // A tree leaves out its small branches, so one that only one side's tree has did move.
    const bool is_pruned = has_trees && figure.kind->is_branch && !change.is_complete();
    if (!figure.kind->explains || !(change.is_real || is_pruned)) {
        return 0;
    }
    const double moved = is_pruned ? std::fmax(change.before, change.after) : std::abs(change.moved);
    if (is_share(*figure.kind)) {
        const double points = figure.kind->unit == "%" ? moved : 100 * moved;
        return points >= 2 && std::isfinite(points) ? points : 0;
    }
    // A rate follows the time, and a kernel's time is what needs explaining.
    if (figure.kind->unit.ends_with("/s") || (figure.kind->unit == "ns" && figure.kind->table == "counters")) {
        return 0;
    }
    // Going from 1 event to 3 says less than going from a million to three million.
    const double relative = moved / (std::abs(change.before) + std::abs(change.after));
    return relative >= 0.05 ? relative * std::log1p(moved) : 0;
}

/// `a` of `a.max.pct`: the counter, whichever way it is rolled up.
std::string_view counter_of(const FigureKind& kind) {
    for (const std::string_view roll_up : {".sum", ".avg", ".min", ".max"}) {
        if (const std::size_t at = kind.name.find(roll_up); at != std::string::npos) {
            return std::string_view(kind.name).substr(0, at);
        }
    }
    return kind.name;
}

bool is_extreme(const FigureKind& kind) { return contains(kind.name, ".min") || contains(kind.name, ".max"); }

/// Counters that moved in step, or roll-ups of one counter, say the same thing.
bool repeats(const FigureChange& one, const FigureChange& other) {
    const double ratio = one.change.ratio();
    return ratio == other.change.ratio() || std::abs((other.change.ratio() / ratio) - 1) < 0.02 ||
           counter_of(*one.kind) == counter_of(*other.kind);
}

} // namespace

std::vector<FindingChange> compare_findings(const std::vector<Finding>& base, const std::vector<Finding>& next) {
    std::vector<FindingChange> changes;
    for (const Finding& finding : next) {
        if (weighty(next, finding.cause) == &finding && weighty(base, finding.cause) == nullptr) {
            changes.push_back({"came", finding.cause, finding.place, absent_number, finding.speedup});
        }
    }
    for (const Finding& finding : base) {
        if (weighty(base, finding.cause) != &finding) {
            continue;
        }
        const Finding* now = weighty(next, finding.cause);
        changes.push_back(now != nullptr
                              ? FindingChange{"stayed", now->cause, now->place, finding.speedup, now->speedup}
                              : FindingChange{"went", finding.cause, finding.place, finding.speedup});
    }
    return changes;
}

std::vector<FigureChange> movers_of(const std::vector<FigureChange>& changes) {
    enum Group : std::uint8_t { stall_share, other_share, count };
    const auto has_tree = [&](double Change::* side) {
        return std::ranges::any_of(changes,
                                   [&](auto& one) { return one.kind->is_branch && !std::isnan(one.change.*side); });
    };
    const bool has_trees = has_tree(&Change::before) && has_tree(&Change::after);
    std::array<std::vector<std::pair<double, const FigureChange*>>, 3> ranked;
    for (const FigureChange& figure : changes) {
        if (const double score = movement(figure, has_trees); score > 0) {
            const Group share_group = figure.kind->table == "tree" ? stall_share : other_share;
            ranked.at(is_share(*figure.kind) ? share_group : count).emplace_back(score, &figure);
        }
    }
    std::vector<FigureChange> movers;
    for (auto& group : ranked) {
        // The least and the most busy unit swing far more than all units together, and say less.
        if (!std::ranges::all_of(group, [](auto& entry) { return is_extreme(*entry.second->kind); })) {
            std::erase_if(group, [](auto& entry) { return is_extreme(*entry.second->kind); });
        }
        std::ranges::stable_sort(group, std::greater(), [](auto& entry) { return entry.first; });
        const std::size_t end = movers.size() + movers_of_each_kind;
        for (const auto& entry : group) {
            const auto is_twin = [&](const FigureChange& other) { return repeats(*entry.second, other); };
            if (movers.size() < end && (&group == &ranked[stall_share] || std::ranges::none_of(movers, is_twin))) {
                movers.push_back(*entry.second);
            }
        }
    }
    return movers;
}

std::string label_of(const FigureChange& figure) {
    return figure.kind->label + (figure.is_assumed ? " (assumed)" : "");
}

std::string arrow(const Change& change, std::string_view unit) {
    return format_value(change.before, unit) + " → " + format_value(change.after, unit);
}

} // namespace stallscope::diff
