#include "comparison.hpp"
#include "trend.hpp"

#include <stallscope/plugin.hpp>

namespace stallscope::diff {
namespace {

class Diff : public Analyzer {
public:
    static Spec spec() {
        return {.name = "diff",
                .help = "Compares the tables base/NAME and new/NAME, which `stallscope diff` supplies",
                .options = Options::declared(),
                .needs = {"base/launches", "new/launches"},
                .makes = {"verdict", "gates", "changes", "kernel_changes", "shape_changes", "movers", "finding_changes",
                          "change_tree"},
                .after_merge = true};
    }

    explicit Diff(Context& context) : options_(context) {}
    void analyze(Context& context) override { diff_runs(context, options_); }

private:
    Options options_;
};

class TrendFinder : public Analyzer {
public:
    static Spec spec() {
        return {.name = "trend",
                .help =
                    "Finds steps and creep in the tables 0/NAME, 1/NAME and so on, which `stallscope trend` supplies",
                .options = Options::declared(),
                .makes = {"verdict", "gates", "shifts", "reasons", "history"},
                .after_merge = true};
    }

    explicit TrendFinder(Context& context) : options_(context) {}
    void analyze(Context& context) override { find_trend(context, options_); }

private:
    Options options_;
};

} // namespace
} // namespace stallscope::diff

STALLSCOPE_PLUGINS(stallscope::diff::Diff, stallscope::diff::TrendFinder)
