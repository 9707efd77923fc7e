#include "branches.hpp"

#include <stallscope/suggest.hpp>

namespace stallscope::topdown {
namespace {

void check_choice(const Node& place, std::string_view what, std::string_view typed,
                  const std::vector<std::string>& known) {
    if (std::find(known.begin(), known.end(), typed) == known.end()) {
        place.fail("unknown " + std::string(what) + " \"" + std::string(typed) + "\"" + suggestion(typed, known));
    }
}

class BranchReader {
public:
    BranchReader(const std::vector<std::string>& groups, Quantities& quantities, TreeRows& rows)
        : groups_(groups), quantities_(quantities), rows_(rows) {}

    Branch reason(const Node& entry) {
        Branch branch = common(entry, std::string(entry.key()));
        if (entry["advice_when"]) {
            branch.advice_when = evaluate(entry["advice_when"]);
        }
        branch.text = rows_.encode({branch.name, branch.label, "share", "derived", branch.detail, {}});
        return branch;
    }

    Branch child(const Node& entry, const std::string& parent, std::size_t& advice_count) {
        if (entry["ranked"]) {
            return ranked(entry, parent);
        }
        if (entry["advice"]) {
            Branch branch = common(entry, parent + ".advice" + std::to_string(++advice_count));
            branch.kind = Branch::Kind::advice;
            branch.text = rows_.encode({branch.name, entry["advice"].text(), {}, {}, {}, "advice"});
            return branch;
        }
        const Node figure = entry["figure"];
        Branch branch = common(entry, (figure ? figure : entry.required("node")).string());
        if (const Node value = entry["value"] ? entry["value"] : figure) {
            branch.value = evaluate(value);
        }
        const std::string_view basis = entry["basis"].text(figure ? "measured" : "derived");
        check_choice(entry["basis"], "basis", basis, {"measured", "derived", "assumed"});
        branch.text = rows_.encode(
            {branch.name, branch.label, entry["unit"].text(), basis, branch.detail, figure ? "figure" : ""});
        return branch;
    }

private:
    Branch ranked(const Node& entry, const std::string& parent) {
        Branch branch = common(entry, parent);
        const std::string_view by = entry["by"].text("share");
        check_choice(entry["by"], "ranking", by, {"share", "utilisation"});
        branch.kind = by == "share" ? Branch::Kind::ranked_by_share : Branch::Kind::ranked_by_utilisation;
        branch.groups = entry["ranked"].strings();
        for (const std::string& group : branch.groups) {
            check_choice(entry["ranked"], "group", group, groups_);
        }
        return branch;
    }

    Branch common(const Node& entry, std::string name) {
        for (const Node member : entry) {
            check_choice(member, "key", member.key(), keys_);
        }
        Branch branch;
        branch.name = std::move(name);
        branch.label = entry["label"].text(entry["node"].text(entry["figure"].text(entry.key())));
        branch.detail = entry["detail"].text();
        branch.collect = entry["collect"].text();
        if (entry["when"]) {
            branch.when = evaluate(entry["when"]);
        }
        if (entry["assumed_when"]) {
            branch.assumed_when = evaluate(entry["assumed_when"]);
        }
        std::size_t advice_count = 0;
        for (const Node next : entry["children"]) {
            branch.children.push_back(child(next, branch.name, advice_count));
        }
        return branch;
    }

    /// Subtrees and conditions recur, and are evaluated once.
    Series evaluate(const Node& formula) {
        const auto [found, added] = evaluated_.try_emplace(formula.text());
        if (added) {
            found->second = quantities_.evaluate(formula);
        }
        return found->second;
    }

    const std::vector<std::string>& groups_;
    Quantities& quantities_;
    TreeRows& rows_;
    std::unordered_map<std::string_view, Series> evaluated_;
    std::vector<std::string> keys_{"node",         "figure",  "advice",   "ranked", "by",
                                   "label",        "detail",  "value",    "unit",   "basis",
                                   "assumed_when", "collect", "children", "when",   "advice_when"};
};

} // namespace

Branches read_branches(const Node& file, const std::vector<std::string>& groups, Quantities& quantities,
                       TreeRows& rows) {
    BranchReader reader(groups, quantities, rows);
    Branches branches;
    for (const Node reason : file.required("reasons")) {
        branches.reasons.emplace(reason.key(), reader.reason(reason));
    }
    std::size_t advice_count = 0;
    branches.without_reasons = reader.child(file.required("without_reasons"), "no_issue", advice_count);
    return branches;
}

} // namespace stallscope::topdown
