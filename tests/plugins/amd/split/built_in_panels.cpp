// configs/amd/panels: complete, and equal to rocprof-compute wherever a metric says `same_as`.
#include "support/support.hpp"

#include <stallscope/text.hpp>

#include <set>

using namespace stallscope;
using namespace stallscope::test;

namespace {

using Record = std::map<std::string, std::string>;
/// By "table metric", then by column.
using Cells = std::map<std::string, Record>;

Cells cells_of(const std::string& csv_path) {
    Cells cells;
    for (const Record& row : read_records(csv_path)) {
        cells[row.at("table_id") + " " + row.at("metric")][row.at("column")] = row.at("value");
    }
    return cells;
}

/// Every metric but those for one channel, by "table metric".
std::map<std::string, Node> built_in_metrics() {
    std::map<std::string, Node> metrics;
    for (const Node panel : load_yaml(source_path("configs/amd/panels/unified.yaml"))["panels"]) {
        for (const Node source : panel["data source"]) {
            const Node table = source["metric_table"];
            for (const Node metric : table["metric"]["placeholder_range"] ? Node() : table["metric"]) {
                metrics.emplace(table["id"].string() + " " + std::string(metric.key()), metric);
            }
        }
    }
    return metrics;
}

class Comparison {
public:
    Comparison(const std::string& workload, const std::string& flags, const std::string& answers)
        : theirs_(cells_of(corpus_path("amd/expected/" + answers))) {
        const Scratch scratch;
        Arguments arguments{"amd", "-p", corpus_path("amd/workloads/" + workload), "-o", scratch.path("ours.csv")};
        for (const std::string_view flag : words(flags)) {
            arguments.emplace_back(flag);
        }
        // rocprof-compute takes these captures' faults as they are: one die of eight, half the reads and registers.
        if (workload.starts_with("mi325x") && !contains(flags, "num_xcd")) {
            arguments.insert(arguments.end(), {"--specs-correction", "num_xcd:1,total_l2_chan:16"});
        }
        BOOST_TEST_REQUIRE(run(arguments).status == 0);
        ours_ = cells_of(scratch.path("ours.csv"));
        if (workload.starts_with("mi350")) {
            BOOST_TEST(ours_.extract("1201 Read bandwidth").mapped()["Avg"].empty());
            BOOST_TEST(ours_.extract("302 Vector registers").mapped()["Avg"] == "8");
        }
    }

    /// Returns whether there was a figure to compare. Theirs are infinite where they divide by 0, and ours skip that.
    bool check(const std::string& metric, const std::string& column, const std::string& their_metric,
               const std::string& their_column) {
        const std::string& expected = theirs_[their_metric][their_column];
        if (!ours_[metric].contains(column) || expected.empty() || contains(expected, "inf")) {
            return false;
        }
        const std::string& value = ours_[metric][column];
        const double tolerance = 1e-9 * std::max(std::abs(std::stod(expected)), 1e-3);
        BOOST_TEST((!value.empty() && std::abs(std::stod(value) - std::stod(expected)) <= tolerance),
                   metric << ", " << column << ": " << value << " against " << expected);
        return true;
    }

    std::size_t check_channel(const std::string& channel) {
        const std::vector<std::array<std::string, 4>> pairs{{"1301 ", "Reads", "1804 ", "L2 Read"},
                                                            {"1301 ", "Writes", "1804 ", "L2 Write"},
                                                            {"1301 ", "Atomics", "1804 ", "L2 Atomic"},
                                                            {"1302 ", "Reads", "1805 ", "L2-Fabric Read"},
                                                            {"1302 ", "Writes", "1805 ", "L2-Fabric Write and Atomic"}};
        return static_cast<std::size_t>(std::count_if(pairs.begin(), pairs.end(), [&](const auto& pair) {
            return check(pair[0] + channel, pair[1], pair[2] + channel, pair[3]);
        }));
    }

private:
    Cells ours_;
    Cells theirs_;
};

} // namespace

BOOST_AUTO_TEST_CASE(every_architecture_has_150_metrics_with_a_unit_and_a_sentence) {
    for (const char* const architecture : {"gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"}) {
        const Results results = results_of({"amd", "--list-metrics", architecture});
        std::size_t described = 0;
        for (const Node& metric : results.rows("metric_list")) {
            if (!metric["metric_id"].text().ends_with(".N")) {
                BOOST_TEST((metric["unit"] && metric["description"].text().ends_with('.')), metric["metric"].text());
                ++described;
            }
        }
        BOOST_TEST(described >= 150, architecture << " has " << described);
    }
}

// Constructed. The second dispatch has no LDS cycles and no duration, so ratios must skip it.
BOOST_AUTO_TEST_CASE(metrics_of_our_own_follow_their_arithmetic) {
    const Scratch workload;
    workload.write("sysinfo.csv", "gpu_arch,cu_per_gpu,se_per_gpu,simd_per_cu,wave_size,max_waves_per_cu,num_xcd\n"
                                  "gfx942,304,32,4,64,32,8\n");
    workload.write("pmc_perf.csv",
                   "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Arch_VGPR,Accum_VGPR,"
                   "Start_Timestamp,End_Timestamp,SQ_ACTIVE_INST_ANY,SQ_WAIT_INST_ANY,SQ_WAIT_ANY,SQ_LDS_BANK_CONFLICT,"
                   "SQ_LDS_IDX_ACTIVE,TCC_EA0_RDREQ_sum,TCC_EA0_RDREQ_32B_sum,TCC_BUBBLE_sum,TCC_EA0_WRREQ_sum,"
                   "TCC_EA0_WRREQ_64B_sum\n"
                   "0,k,0,4800,480,20000,100,36,1000,1010,10,30,60,30,40,10,2,3,5,4\n"
                   "1,k,0,4800,480,20000,100,36,2000,2000,10,30,60,5,0,10,2,3,5,4\n");
    const Results results = results_of({"amd", "-p", workload.path()});
    const std::map<std::string, double> expected{
        {"Not ready", 60},
        {"Lost to conflicts", 75},
        {"Lanes filled at launch", 100.0 * 480 / 512},
        {"Limit set by registers", 8}, // 3 waves of 136 registers fit each of 4 SIMDs: one whole group of 8
        {"Limit set by LDS", 24},      // 3 groups fit 64 KiB
        {"Bytes read", (2 * 32) + (5 * 64) + (3 * 128)},
        {"Bytes written", 32 + (4 * 64)},
        {"Memory bandwidth", (768 + 288) / 10.0}};
    for (const auto& [metric, value] : expected) {
        BOOST_TEST(results.row("metrics", {{"metric", metric}, {"column", "Avg"}})["value"].number() == value, metric);
    }
}

BOOST_AUTO_TEST_CASE(values_agree_with_rocprof_compute, *needs_corpus()) {
    const auto metrics = built_in_metrics();
    std::set<std::string> compared;
    std::size_t channel_cells = 0;
    for (const Record& test_case : read_records(corpus_path("amd/expected/index.tsv"), '\t')) {
        // The other cases choose dispatches, which has no bearing on the formulas.
        const std::string& flags = test_case.at("flags");
        if (!flags.empty() && !flags.starts_with("--specs") && flags != "-n per_wave") {
            continue;
        }
        if (test_case.at("workload") == "mi350_vcopy" && !flags.starts_with("--specs")) { // its clock is 0
            continue;
        }
        BOOST_TEST_CONTEXT(test_case.at("file")) {
            Comparison comparison(test_case.at("workload"), flags, test_case.at("file"));
            for (const auto& [name, metric] : metrics) {
                for (const char* const column : {"Avg", "Min", "Max", "Peak", "Pct of Peak"}) {
                    if (comparison.check(name, column, metric["same_as"].string(), column)) {
                        compared.insert(name);
                    }
                }
            }
            for (int channel = 0; channel < 128; ++channel) {
                channel_cells += comparison.check_channel(std::to_string(channel));
            }
        }
    }
    // rocprof-compute has these only on gfx950, and the one such capture lacks their counters.
    const std::set<std::string> never_collected{"1001 Stalled by the second level", "1001 Stalled by thrashing",
                                                "1203 Reads held up by HBM", "1203 Writes held up by HBM"};
    for (const auto& [name, metric] : metrics) {
        BOOST_TEST(compared.contains(name) == (metric["same_as"] && !never_collected.contains(name)), name);
    }
    BOOST_TEST(channel_cells > 1000);
}
