#include "tables.hpp"

#include <stallscope/display.hpp>

#include <fmt/core.h>

namespace stallscope::diff {
namespace {

constexpr std::size_t kernels_explained_first = 3;
constexpr std::size_t kernels_in_tree = 8;
constexpr std::size_t movers_of_each_kind = 4;

std::string_view verdict(const Pair& pair, const Change& change, bool is_cost) {
    if (!pair.is_matched()) {
        return pair.base == nullptr ? "added" : "removed";
    }
    if (!change.is_complete()) {
        return "absent";
    }
    if (change.before() == change.after()) {
        return "unchanged";
    }
    if (change.is_within_spread()) {
        return "noise";
    }
    const bool higher = change.after() > change.before();
    if (is_cost) {
        return higher ? "regression" : "improvement";
    }
    return higher ? "higher" : "lower";
}

/// Half the range of the launches, as a share of their median; absent for a single launch.
double spread(const Kernel* kernel, const Figure* figure) {
    return figure == nullptr || kernel->launches < 2 ? absent_number
                                                     : (figure->high - figure->low) / 2 / std::abs(figure->median);
}

std::optional<std::size_t> launches(const Kernel* kernel) {
    return kernel != nullptr && kernel->launches != 0 ? std::optional(kernel->launches) : absent;
}

/// How far a figure moved, comparable only within its kind. 0 if it is not worth a mention.
double movement(const Change& change, bool is_share, bool is_pruned) {
    double moved = std::abs(change.after() - change.before());
    if (is_share) {
        moved = is_pruned ? change.figure().median : moved;
        const double points = change.figure().unit == "%" ? moved : 100 * moved;
        return points >= 2 && std::isfinite(points) ? points : 0;
    }
    if (change.figure().unit.ends_with("/s")) { // a rate follows the time, so it cannot explain it
        return 0;
    }
    // Going from 1 event to 3 says less than going from a million to three million.
    const double relative = moved / (std::abs(change.before()) + std::abs(change.after()));
    return relative >= 0.05 ? relative * std::log1p(moved) : 0;
}

/// The shares of the tree that moved most, then other shares, then counts.
std::vector<const Change*> movers_of(const Pair& pair) {
    enum Kind : std::uint8_t { stall_share, other_share, count };
    std::array<std::vector<std::pair<double, const Change*>>, 3> ranked;
    // A tree leaves out its small branches, so one that only one side's tree has did move.
    const auto has_tree = [](const Kernel* kernel) {
        return kernel != nullptr && std::ranges::any_of(kernel->figures, &Figure::is_branch);
    };
    const bool has_trees = has_tree(pair.base) && has_tree(pair.next);
    for (const Change& change : pair.changes) {
        const Figure& figure = change.figure();
        const bool is_pruned = has_trees && figure.is_branch && !change.is_complete();
        const bool is_share = figure.unit == "share" || figure.unit == "%";
        const Kind share_kind = figure.table == "tree" ? stall_share : other_share;
        if (const double score = movement(change, is_share, is_pruned);
            score > 0 && figure.explains && !change.is_within_spread()) {
            ranked.at(is_share ? share_kind : count).emplace_back(score, &change);
        }
    }
    std::vector<const Change*> movers;
    for (auto& kind : ranked) {
        std::stable_sort(kind.begin(), kind.end(), [](auto& a, auto& b) { return a.first > b.first; });
        const std::size_t end = movers.size() + movers_of_each_kind;
        for (const auto& candidate : kind) {
            // Counters that moved in step, such as a sum and its average, say the same thing.
            const auto in_step = [&](const Change* other) {
                return other->ratio() == candidate.second->ratio() ||
                       std::abs((other->ratio() / candidate.second->ratio()) - 1) < 0.02;
            };
            if (movers.size() < end &&
                (&kind == &ranked[stall_share] || std::none_of(movers.begin(), movers.end(), in_step))) {
                movers.push_back(candidate.second);
            }
        }
    }
    return movers;
}

struct FindingChange {
    std::string_view status;
    const Finding* base;
    const Finding* next;

    const Finding& finding() const { return next != nullptr ? *next : *base; }
};

/// A finding whose fix would gain nothing counts as not there.
const Finding* weighty(const Kernel& kernel, const std::string& cause) {
    constexpr double least_gain = 1.05;
    const auto found = std::find_if(kernel.findings.begin(), kernel.findings.end(), [&](const Finding& finding) {
        return finding.cause == cause && (cause == "at-limit" || !(finding.speedup < least_gain));
    });
    return found == kernel.findings.end() ? nullptr : &*found;
}

std::vector<FindingChange> finding_changes(const Pair& pair) {
    std::vector<FindingChange> changes;
    for (const Finding& finding : pair.base->findings) {
        if (weighty(*pair.base, finding.cause) == &finding) {
            const Finding* next = weighty(*pair.next, finding.cause);
            changes.push_back({next != nullptr ? "stayed" : "went", &finding, next});
        }
    }
    for (const Finding& finding : pair.next->findings) {
        if (weighty(*pair.next, finding.cause) == &finding && weighty(*pair.base, finding.cause) == nullptr) {
            changes.push_back({"came", nullptr, &finding});
        }
    }
    return changes;
}

/// The matched kernels, those whose total time moved most first.
std::vector<const Pair*> by_impact(const Comparison& comparison) {
    std::vector<std::pair<double, const Pair*>> ranked;
    for (const Pair& pair : comparison.pairs) {
        if (const Change* cost = pair.change(comparison.next->cost); pair.is_matched()) {
            const double moved = cost != nullptr ? std::abs(cost->after() - cost->before()) : 0;
            ranked.emplace_back(std::fmax(moved, 0) * static_cast<double>(pair.next->launches), &pair);
        }
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](auto& a, auto& b) { return a.first > b.first; });
    std::vector<const Pair*> pairs(ranked.size());
    std::transform(ranked.begin(), ranked.end(), pairs.begin(), [](auto& entry) { return entry.second; });
    pairs.push_back(&comparison.whole_run);
    return pairs;
}

std::string arrow(const Change& change) {
    return format_value(change.before(), change.figure().unit) + " → " +
           format_value(change.after(), change.figure().unit);
}

void add_tree(Context& context, const Comparison& comparison, const std::vector<const Pair*>& pairs) {
    Rows tree("change_tree", {{"node", Type::text},
                              {"parent", Type::text},
                              {"label", Type::text},
                              {"value"},
                              {"unit", Type::text},
                              {"detail", Type::text},
                              {"role", Type::text}});
    tree.add("diff", absent,
             fmt::format("{} → {}", base_name(comparison.base->input), base_name(comparison.next->input)));
    for (const Pair* pair : std::span(pairs).first(std::min(pairs.size() - 1, kernels_in_tree))) {
        const std::string kernel = std::to_string(tree.size());
        const Change* cost = pair->change(comparison.next->cost);
        tree.add(kernel, "diff", pair->name(), cost != nullptr ? cost->ratio() : absent_number, "x",
                 cost != nullptr ? arrow(*cost) : "");
        for (const FindingChange& change : finding_changes(*pair)) {
            tree.add(std::to_string(tree.size()), kernel, fmt::format("{} {}", change.finding().cause, change.status));
        }
        for (const Change* change : movers_of(*pair)) {
            tree.add(std::to_string(tree.size()), kernel, change->figure().label, absent, absent, arrow(*change),
                     "figure");
        }
    }
    context.append(tree);
    context.show(View("tree", "change-tree", "change_tree", "What changed"));
}

void add_shapes(Context& context, const Comparison& comparison) {
    Rows rows("shape_changes", {{"kernel", Type::text},
                                {"shape", Type::text},
                                {"base"},
                                {"new"},
                                {"ratio", Type::real, "x", "derived"},
                                {"verdict", Type::text},
                                {"unit", Type::text}});
    for (const Pair& pair : comparison.pairs) {
        for (const auto& [shape, change] : pair.shapes) {
            rows.add(pair.name(), shape, change.before(), change.after(), change.ratio(), verdict(pair, change, true),
                     change.figure().unit);
        }
    }
    context.append(rows);
    context.show(View("table", "shapes", "shape_changes", "Kernels that are launched in several shapes")
                     .headline()
                     .set("order", 6)
                     .set("limit", 10)
                     .set("sort", "-ratio")
                     .set("unit", "unit")
                     .set("titles", Json::object().set("ratio", "new/base"))
                     .list("columns", {"kernel", "shape", "base", "new", "ratio", "verdict"}));
}

} // namespace

void add_changes(Context& context, const Comparison& comparison) {
    Rows rows("changes", {{"kernel", Type::text},
                          {"metric", Type::text},
                          {"base"},
                          {"new"},
                          {"ratio", Type::real, "x", "derived"},
                          {"verdict", Type::text},
                          {"unit", Type::text},
                          {"table", Type::text},
                          {"base_spread", Type::real, "share", "derived"},
                          {"new_spread", Type::real, "share", "derived"},
                          {"base_launches", Type::int64},
                          {"new_launches", Type::int64},
                          {"base_kernel", Type::text}});
    const std::string& cost = comparison.next->cost;
    const auto add = [&](const Pair& pair) {
        const auto name = &pair == &comparison.whole_run ? absent : std::optional(pair.name());
        const bool renamed = pair.is_matched() && pair.base->name != pair.next->name;
        for (const Change& change : pair.changes) {
            const Figure& figure = change.figure();
            if (const bool is_cost = figure.name == cost; is_cost || pair.is_matched()) {
                rows.add(name, figure.name, change.before(), change.after(), change.ratio(),
                         verdict(pair, change, is_cost), figure.unit, figure.table, spread(pair.base, change.base),
                         spread(pair.next, change.next), launches(pair.base), launches(pair.next),
                         renamed ? std::optional(pair.base->name) : absent);
            }
        }
        if (!pair.is_matched() && pair.change(cost) == nullptr) {
            rows.add(name, cost, absent, absent, absent, verdict(pair, {}, true));
        }
    };
    std::for_each(comparison.pairs.begin(), comparison.pairs.end(), add);
    add(comparison.whole_run);
    context.append(rows);
    add_shapes(context, comparison);

    const Json of_cost = Json::object().set("metric", cost);
    const Json titles = Json::object().set("ratio", "new/base").set("base_spread", "±base").set("new_spread", "±new");
    context.show(View("table", "kernels", "changes", "Median launch of each kernel")
                     .headline()
                     .set("order", 5)
                     .set("limit", 20)
                     .set("where", of_cost)
                     .set("unit", "unit")
                     .set("titles", titles)
                     .set("note", fmt::format("Base: {}. New: {}.", shortened(comparison.base->input, 200),
                                              shortened(comparison.next->input, 200)))
                     .list("columns", {"kernel", "base", "new", "ratio", "verdict", "base_spread", "new_spread"}));
    context.show(View("bars", "ratios", "changes", "Time, new over base")
                     .set("where", of_cost)
                     .set("titles", titles)
                     .set("label", "kernel")
                     .list("values", {"ratio"}));
    context.show(
        View("table", "changes", "changes", "Every figure that changed")
            .set("order", 200)
            .set("unit", "unit")
            .set("titles", titles)
            .set("where", Json::object().set("verdict", Json::list({"regression", "improvement", "higher", "lower"})))
            .list("columns", {"kernel", "metric", "base", "new", "ratio", "table"}));
}

void add_explanation(Context& context, const Comparison& comparison) {
    Rows movers("movers", {{"kernel", Type::text},
                           {"figure", Type::text},
                           {"base"},
                           {"new"},
                           {"ratio", Type::real, "x", "derived"},
                           {"unit", Type::text},
                           {"leading", Type::int8}});
    Rows findings("finding_changes", {{"kernel", Type::text},
                                      {"cause", Type::text},
                                      {"status", Type::text},
                                      {"base_speedup", Type::real, "x", "derived"},
                                      {"new_speedup", Type::real, "x", "derived"},
                                      {"place", Type::text}});
    const std::vector<const Pair*> pairs = by_impact(comparison);
    for (std::size_t rank = 0; const Pair* pair : pairs) {
        const auto name = pair == &comparison.whole_run ? absent : std::optional(pair->name());
        for (const Change* change : movers_of(*pair)) {
            movers.add(name, change->figure().label, change->before(), change->after(), change->ratio(),
                       change->figure().unit, rank < kernels_explained_first);
        }
        for (const FindingChange& change : finding_changes(*pair)) {
            const auto gain = [](const Finding* finding) {
                return finding != nullptr ? finding->speedup : absent_number;
            };
            const std::string& place = change.finding().place;
            findings.add(name, change.finding().cause, change.status, gain(change.base), gain(change.next),
                         place.empty() ? absent : std::optional(place));
        }
        ++rank;
    }
    context.append(movers);
    context.append(findings);
    context.show(View("table", "finding-changes", "finding_changes", "Findings that went or came")
                     .headline()
                     .set("order", 10)
                     .set("titles", Json::object().set("base_speedup", "gain before").set("new_speedup", "gain now")));
    context.show(View("table", "movers", "movers", "What moved most")
                     .headline()
                     .set("order", 20)
                     .set("split", "kernel")
                     .set("unit", "unit")
                     .set("where", Json::object().set("leading", 1))
                     .set("titles", Json::object().set("ratio", "new/base"))
                     .list("columns", {"figure", "base", "new", "ratio"}));
    add_tree(context, comparison, pairs);
}

} // namespace stallscope::diff
