// The analyzer `nvidia-topdown`: why issue slots go unused, as a tree for each launch. See docs/stall-tree.md.
#include "grower.hpp"

#include <stallscope/plugin.hpp>

#include <fmt/core.h>

namespace stallscope::topdown {
namespace {

void report_gaps(Context& context, const Gaps& gaps, std::size_t launches) {
    const auto among = [&](std::size_t count) {
        return count == launches ? "" : fmt::format(" in {} of {} launches", count, launches);
    };
    if (gaps.no_reasons != 0) {
        context.note("", fmt::format("the stall tree has no stall reasons{}; collect them with ncu --set full, and "
                                     "give the report or its --page raw",
                                     among(gaps.no_reasons)));
    } else if (gaps.no_issue_rate != 0) {
        context.note("", fmt::format("the stall tree lacks the share of unused issue slots{}; collect it with "
                                     "ncu --metrics sm__inst_executed.avg.per_cycle_active",
                                     among(gaps.no_issue_rate)));
    }
    if (gaps.few_reasons != 0) {
        context.warn("", fmt::format("only some stall reasons were collected{}, so the shares are of those alone; "
                                     "collect all with ncu --section WarpStateStats",
                                     among(gaps.few_reasons)));
    }
    if (gaps.no_device != 0) {
        context.note("", fmt::format("no device file fits this input{}, so the latency chain has no shares; name "
                                     "one with --device",
                                     among(gaps.no_device)));
    }
    if (gaps.no_reasons == launches) { // --set full brings the rest too
        return;
    }
    for (const auto& [flags, figures] : gaps.figures) {
        std::vector<std::string> labels;
        for (const auto& [label, count] : figures) {
            labels.push_back(fmt::format("\"{}\"{}", label, among(count)));
        }
        context.note("", fmt::format("the stall tree lacks {}; collect with ncu {}", join(labels, ", "), flags));
    }
}

class TopDown : public Analyzer {
public:
    static Spec spec() {
        return {
            .name = "nvidia-topdown",
            .help = "Explains unused issue slots of NVIDIA kernels as a tree of stall reasons",
            .options = {{"max_children", "integer",
                         "most stall reasons, pipes or instruction classes shown (default 5)"},
                        {"max_share", "number",
                         "drop the smallest while those shown exceed this share; 1 drops none (default 0.99)"},
                        {"device", "path", "a device's name, or its .yaml or .ini file (default: from the report)"}},
            .needs = {"counters"},
            .makes = {"tree"}};
    }

    explicit TopDown(Context& context) : chosen_(chosen_device(context)) {
        if (context.option("max_children").integer(1) < 1) {
            throw InputError("max_children must be at least 1");
        }
        if (const double share = context.option("max_share").number(1); share <= 0 || share > 1) {
            throw InputError("max_share must be above 0 and at most 1, such as 0.99");
        }
    }

    void analyze(Context& context) override {
        const std::size_t launches = context.table("counters").rows();
        constexpr std::size_t least_for_a_thread = 2000;
        const auto jobs = static_cast<std::size_t>(context.setting("jobs").integer(1));
        const std::size_t parts =
            std::max<std::size_t>(1, std::min({jobs, launches / least_for_a_thread, std::size_t{4}}));
        std::vector<std::optional<Grower>> growers(parts);
        context.parallel_for(parts, [&](std::size_t part) {
            Grower& grower = growers[part].emplace(context, chosen_);
            for (std::size_t row = launches * part / parts; row < launches * (part + 1) / parts; ++row) {
                grower.grow(row);
            }
        });
        Gaps gaps;
        for (std::optional<Grower>& grower : growers) {
            gaps.add(grower->gaps());
            context.append(std::move(grower->rows()));
        }
        report_gaps(context, gaps, launches);
        context.show(View("tree", "stall-tree", "tree", "Stall tree").per_launch().headline().set("order", 20));
    }

private:
    std::optional<Device> chosen_;
};

} // namespace
} // namespace stallscope::topdown

STALLSCOPE_PLUGINS(stallscope::topdown::TopDown)
