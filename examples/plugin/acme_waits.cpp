// Finds the launches of the Acme A1 that mostly wait for memory, and says what prefetching would gain.
#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>
#include <stallscope/typed.hpp>

using namespace stallscope;

class AcmeWaits : public Analyzer {
public:
    static Spec spec() {
        return {.name = "acme-waits",
                .help = "Suspects launches that mostly wait",
                .options = {{"least", "number", "the share of waiting that is worth a finding", 0.25}},
                .needs = {"counters"},
                .makes = {"suspects"}};
    }

    void analyze(Context& context) override {
        const Table counters = context.table("counters");
        const Column launch = counters["launch"];
        const Column cycles = counters["cycles"];
        const Column waiting = counters["waiting"];

        SharedRows<"suspects", "launch", "cause", "speedup", "evidence", "advice"> suspects;
        for (std::size_t row = 0; row < counters.rows(); ++row) {
            const double share = waiting.number(row) / cycles.number(row); // NaN if either was not collected
            if (share >= context.option("least").number()) {
                // Once waiting and working overlap, the longer of the two sets the time.
                const double speedup = 1 / std::max(share, 1 - share);
                suspects.add(launch.integer(row), cause<"no-overlap">(), speedup,
                             "It waits for memory in " + format_fixed(100 * share, 0) + "% of its cycles.",
                             "Prefetch the next tile while working on this one.");
            }
        }
        context.append(suspects);
    }
};

STALLSCOPE_PLUGINS(AcmeWaits)
