// The stall tree of each simulated kernel, from the warp occupancy line: what the warp schedulers did with their
// slots. Every value is a share of all slots, so children add up to their parent.
#include <stallscope/display.hpp>
#include <stallscope/plugin.hpp>

namespace stallscope::gpgpusim {
namespace {

struct Reason {
    std::string_view counter;
    std::string_view label;
};

constexpr std::array<Reason, 3> reasons{{{"Stall", "A warp is ready, but its pipeline is full"},
                                         {"W0_Scoreboard", "Every warp waits for a result"},
                                         {"W0_Idle", "No warp has an instruction: idle, fetching or at a barrier"}}};

constexpr std::array<Reason, 4> memory_stalls{{{"gpgpu_stall_shd_mem[s_mem][bk_conf]", "shared-memory bank conflicts"},
                                               {"gpgpu_stall_shd_mem[gl_mem][coal_stall]", "uncoalesced accesses"},
                                               {"gpgpu_stall_shd_mem[gl_mem][resource_stall]", "a full L1 cache"},
                                               {"gpgpu_stall_shd_mem[c_mem][resource_stall]", "the constant cache"}}};

constexpr int warp_threads = 32;
constexpr int threads_per_node = 8;

class TreeBuilder {
public:
    explicit TreeBuilder(const Table& counters) : launch_(counters["launch"]) {
        for (const Reason& reason : reasons) {
            stalls_.push_back(counters[reason.counter]);
        }
        for (const Reason& reason : memory_stalls) {
            memory_stalls_.push_back(counters[reason.counter]);
        }
        for (int threads = 1; threads <= warp_threads; ++threads) {
            issues_.push_back(counters["W" + std::to_string(threads)]);
        }
    }

    void add(std::size_t row) {
        const double stalled = sum(stalls_, row);
        const double issued = sum(issues_, row);
        const double slots = stalled + issued;
        if (is_absent(slots) || slots <= 0) {
            return;
        }
        const auto node = [&](std::string_view name, std::optional<std::string_view> parent, std::string_view label,
                              double count, const std::string& more = {}) {
            tree_.add(launch_.integer(row), name, parent, label, count / slots, "share", "derived",
                      format_number(count) + " slots" + more);
        };
        node("no_issue", absent, "Nothing issued", stalled);
        for (std::size_t at = 0; at < reasons.size(); ++at) {
            node(reasons.at(at).counter, "no_issue", reasons.at(at).label, stalls_[at].number(row),
                 at == 0 ? memory_detail(row) : "");
        }
        node("issue", absent, "Issued", issued);
        for (int first = 0; first < warp_threads; first += threads_per_node) {
            const std::string from = std::to_string(first + 1);
            const std::string to = std::to_string(first + threads_per_node);
            if (const double count = sum(std::span(issues_).subspan(first, threads_per_node), row); count > 0) {
                node("W" + from + ":" + to, "issue", from + " to " + to + " threads active", count);
            }
        }
    }

    Rows& rows() { return tree_; }

private:
    static double sum(std::span<const Column> columns, std::size_t row) {
        double total = 0;
        for (const Column& column : columns) {
            total += column.number(row);
        }
        return total;
    }

    std::string memory_detail(std::size_t row) const {
        std::vector<std::string> parts;
        for (std::size_t at = 0; at < memory_stalls.size(); ++at) {
            if (const double cycles = memory_stalls_[at].number(row); cycles > 0) {
                parts.push_back(format_number(cycles) + " cycles on " + std::string(memory_stalls.at(at).label));
            }
        }
        return parts.empty() ? "" : "; load-store units spend " + join(parts, ", ");
    }

    Column launch_;
    std::vector<Column> stalls_;
    std::vector<Column> memory_stalls_;
    std::vector<Column> issues_;
    Rows tree_{"tree",
               {{"launch", Type::int64},
                {"node", Type::text},
                {"parent", Type::text},
                {"label", Type::text},
                {"value"},
                {"unit", Type::text},
                {"basis", Type::text},
                {"detail", Type::text}}};
};

class Topdown : public Analyzer {
public:
    static Spec spec() {
        return {.name = "gpgpusim-topdown",
                .help = "What a simulated kernel's warp schedulers did with their slots",
                .needs = {"counters"},
                .makes = {"tree"}};
    }

    void analyze(Context& context) override {
        const Table counters = context.table("counters");
        TreeBuilder builder(counters);
        for (std::size_t row = 0; row < counters.rows(); ++row) {
            builder.add(row);
        }
        if (builder.rows().size() != 0) {
            context.append(builder.rows());
            context.show(View("tree", "tree", "tree", "Scheduler slots").per_launch().headline().set("order", 20));
        }
    }
};

} // namespace
} // namespace stallscope::gpgpusim

STALLSCOPE_PLUGINS(stallscope::gpgpusim::Topdown)
