#include "gate.hpp"
#include "tables.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::diff {
namespace {

class Diff : public Analyzer {
public:
    static Spec spec() {
        return {.name = "diff",
                .help = "Compares the tables base/NAME and new/NAME, which `stallscope diff` supplies",
                .options = {{"fail_on", "text[]", "gates, such as 'duration_ns > 5%'"},
                            {"match", "text[]", "OLD=NEW pairs a renamed kernel"}},
                .needs = {"base/launches", "new/launches"},
                .makes = {"changes", "shape_changes", "movers", "finding_changes", "change_tree", "gates"},
                .after_merge = true};
    }

    explicit Diff(Context& context) : renames_(context.option("match").strings()) {
        for (const std::string& text : context.option("fail_on").strings()) {
            gates_.emplace_back(text);
        }
        for (const std::string& assignment : renames_) {
            if (!contains(assignment, "=")) {
                throw InputError("--match", "expected OLD=NEW, not \"" + assignment + "\"");
            }
        }
    }

    void analyze(Context& context) override {
        const Side base = read_side(context, "base/");
        const Side next = read_side(context, "new/");
        for (const auto& [name, member] : {std::pair{"devices", &Side::devices}, {"iterations", &Side::iterations}}) {
            if (base.*member != next.*member && !(base.*member).empty() && !(next.*member).empty()) {
                context.warn({}, std::string("the ") + name + " differ (" + base.*member + " against " + next.*member +
                                     "), so a change need not come from the code");
            }
        }
        if (std::max(base.counters, next.counters) > 2 * std::min(base.counters, next.counters) &&
            base.counters * next.counters != 0) {
            context.warn({}, std::string(base.counters < next.counters ? "the base" : "the new") +
                                 " input has far fewer counters, so a finding may go or come for that reason alone");
        }
        const Comparison comparison{&base, &next, match_kernels(base, next, renames_),
                                    pair_of(&base.whole_run, &next.whole_run)};
        if (comparison.pairs.empty() && comparison.whole_run.changes.empty()) {
            throw InputError("the inputs hold no launch or figure to compare");
        }
        const auto any = [&](auto side) {
            return std::any_of(comparison.pairs.begin(), comparison.pairs.end(),
                               [&](const Pair& pair) { return pair.*side == nullptr; });
        };
        if (any(&Pair::base) && !gates_.empty()) {
            context.warn("--fail-on",
                         "added kernels have no base and were not judged; pair a renamed one with --match OLD=NEW");
        } else if (any(&Pair::base) && any(&Pair::next)) {
            context.note({}, "if a removed kernel was only renamed, pair it with --match OLD=NEW");
        }
        add_changes(context, comparison);
        add_explanation(context, comparison);
        if (!gates_.empty()) {
            apply_gates(context, gates_, comparison.pairs, comparison.whole_run);
        }
    }

private:
    std::vector<Gate> gates_;
    std::vector<std::string> renames_;
};

} // namespace
} // namespace stallscope::diff

STALLSCOPE_PLUGINS(stallscope::diff::Diff)
