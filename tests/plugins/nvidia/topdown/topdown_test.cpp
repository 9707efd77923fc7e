#include "trees.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <set>

using namespace stallscope;
using namespace stallscope::test;
using boost::test_tools::per_element;
using boost::unit_test::tolerance;

namespace {

using Counters = std::map<std::string, double>;

std::string stall(std::string_view reason) {
    return fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", reason);
}

std::string pipe_use(std::string_view name) {
    return fmt::format("sm__inst_executed_pipe_{}.avg.pct_of_peak_sustained_active", name);
}

/// A constructed launch on an A100, with every stall reason; those not given are 0.
Counters launch(const Counters& stalls, Counters others = {}) {
    for (const std::string_view reason : words("barrier branch_resolving dispatch_stall drain imc_miss lg_throttle "
                                               "long_scoreboard math_pipe_throttle membar mio_throttle misc "
                                               "no_instruction short_scoreboard sleeping tex_throttle wait")) {
        others[stall(reason)] = 0;
    }
    for (const auto& [reason, cycles] : stalls) {
        others[stall(reason)] = cycles;
    }
    others.insert({{"sm__inst_executed.avg.per_cycle_active", 1},
                   {"device__attribute_compute_capability_major", 8},
                   {"device__attribute_compute_capability_minor", 0}});
    return others;
}

Counters missing_loads(Counters others = {}) {
    others.insert({{"l1tex__t_sector_hit_rate.pct", 50}, {"lts__t_sector_hit_rate.pct", 75}});
    return launch({{"long_scoreboard", 1}}, others);
}

struct Fixture {
    Scratch scratch;

    std::string raw_page(const std::vector<Counters>& launches) const {
        std::set<std::string> names;
        for (const Counters& counters : launches) {
            for (const auto& [name, figure] : counters) {
                names.insert(name);
            }
        }
        std::string text = "\"ID\",\"Kernel Name\",\"gpu__time_duration.sum\",\"" + join(names, "\",\"") + "\"\n,,ns" +
                           std::string(names.size(), ',') + "\n";
        for (std::size_t id = 0; id < launches.size(); ++id) {
            text += fmt::format("{},kernel,1000", id);
            for (const std::string& name : names) {
                text += launches[id].contains(name) ? fmt::format(",{:.4f}", launches[id].at(name)) : ",";
            }
            text += '\n';
        }
        return scratch.write("raw.csv", text);
    }

    Results tree_of(const Counters& counters, Arguments flags = {}) const {
        flags.insert(flags.begin(), {"nvidia", "-i", raw_page({counters})});
        return results_of(flags);
    }
};

/// Names are unique, parents come first, and the reasons are shares in descending order.
void check_shape(const Results& results) {
    std::set<std::string> seen;
    double total = 0;
    double previous = 1;
    for (const Node row : results.table("tree")) {
        if (!row["parent"]) {
            BOOST_TEST(row["node"].text() == "no_issue");
            seen.clear();
            total = 0;
            previous = 1;
        } else {
            BOOST_TEST(seen.contains(row["parent"].string()));
        }
        BOOST_TEST(seen.insert(row["node"].string()).second);
        if (row["parent"].text() == "no_issue" && row["value"]) {
            BOOST_TEST(row["value"].number() <= std::exchange(previous, row["value"].number()));
            BOOST_TEST((total += previous) <= 1 + 1e-9);
        }
    }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(stall_tree, Fixture)

BOOST_AUTO_TEST_CASE(agrees_with_drgpu_on_its_own_export, *needs_corpus() * tolerance(2e-4)) {
    const Results results = results_of({"nvidia", "-i", corpus_path("nvidia/public/raw_rtx3060_2022.1.csv"), "-s",
                                        corpus_path("nvidia/public/source_rtx3060_2022.1.csv"), "-id", "0"});
    BOOST_TEST(value(results, "no_issue") == 0.9449);
    BOOST_TEST(contains(node(results, "no_issue")["detail"].text(), "DRAM at 84.54%"));
    BOOST_TEST(value(results, "long_scoreboard") == 0.4556);
    BOOST_TEST(value(results, "short_scoreboard") == 0.3648);
    BOOST_TEST(value(results, "tex_throttle") == 0.12187); // 14.095928 of 115.655224 cycles
    BOOST_TEST(value(results, "l2_miss_rate") == 0.6656);
    BOOST_TEST(value(results, "dram_utilisation") == 0.8454);
    BOOST_TEST(results.rows("tree", {{"role", "line"}}).at(0)["label"].text() == "vector_add.cu:19");
    BOOST_TEST(!has_node(results, "utlb_miss_rate"));
    BOOST_TEST(results.row("tree", {{"role", "advice"}})["parent"].text() == "dram");
}

BOOST_AUTO_TEST_CASE(every_real_export_gives_a_tree, *needs_corpus()) {
    Arguments arguments{"analyze"};
    for (const auto& entry : std::filesystem::directory_iterator(corpus_path("nvidia/pairs"))) {
        if (entry.path().extension() == ".gz") {
            arguments.push_back(entry.path().string());
        }
    }
    arguments.insert(arguments.end(), {corpus_path("nvidia/public/gui_h800_transposed.csv"),
                                       corpus_path("nvidia/public/raw_gtx1080_legacy.txt")});
    const Results results = results_of(arguments);
    check_shape(results);
    BOOST_TEST(results.rows("tree", {{"node", "no_issue"}}).size() == results.table("launches").size());
    BOOST_TEST(!has_node(results, "not_collected"));
}

BOOST_AUTO_TEST_CASE(shares_leave_out_warps_that_issue, *tolerance(1e-12)) {
    const Results results = tree_of(launch({{"barrier", 6}, {"gmma", 2}, {"selected", 1}, {"not_selected", 9}}));
    BOOST_TEST(value(results, "no_issue") == 0.75);
    BOOST_TEST(children(results, "no_issue") == (Names{"barrier", "gmma"}), per_element());
    BOOST_TEST(value(results, "barrier") == 0.75);
}

BOOST_AUTO_TEST_CASE(small_reasons_are_pruned) {
    const Counters even =
        launch({{"barrier", 7}, {"wait", 6}, {"drain", 5}, {"misc", 4}, {"membar", 3}, {"brand_new", 2}});
    BOOST_TEST(children(tree_of(even), "no_issue").size() == 5U);
    BOOST_TEST(children(tree_of(even, {"--max-children", "1"}), "no_issue") == Names{"barrier"}, per_element());
    BOOST_TEST(children(tree_of(even, {"--max-children", "9", "--max-share", "1"}), "no_issue").back() == "brand_new");
    // 99.9% and 99.5% exceed 99%; 98.5% does not.
    const Counters steep =
        launch({{"barrier", 90}, {"wait", 6}, {"drain", 2.5}, {"misc", 1}, {"membar", 0.4}, {"sleeping", 0.1}});
    BOOST_TEST(children(tree_of(steep), "no_issue") == (Names{"barrier", "wait", "drain"}), per_element());
    check_refusal({"nvidia", raw_page({even}), "--max-children", "0"}, {"max_children", "at least 1"});
}

BOOST_AUTO_TEST_CASE(idle_pipes_are_dropped_down_to_two, *tolerance(1e-12)) {
    Counters counters = launch({{"math_pipe_throttle", 1}}, {{pipe_use("fp64_op_fp64"), 90},
                                                             {pipe_use("fp64_pred_on_any"), 90},
                                                             {pipe_use("alu"), 20},
                                                             {pipe_use("fma"), 10}});
    const Results results = tree_of(counters);
    BOOST_TEST(children(results, "math_pipe_throttle") == (Names{"math_pipe_throttle.fp64", "math_pipe_throttle.alu"}),
               per_element());
    BOOST_TEST(value(results, "math_pipe_throttle.fp64") == 0.9);
    counters[pipe_use("alu")] = counters[pipe_use("fma")] = 55;
    BOOST_TEST(children(tree_of(counters), "math_pipe_throttle").size() == 3U);
}

BOOST_AUTO_TEST_CASE(the_mix_counts_each_instruction_once, *tolerance(1e-12)) {
    const auto op = [](std::string_view name) {
        return fmt::format("smsp__sass_thread_inst_executed_op_{}_pred_on.sum", name);
    };
    const Results results = tree_of(launch({{"wait", 1}}, {{op("fp32"), 30}, {op("ffma"), 30}, {op("integer"), 10}}));
    BOOST_TEST(value(results, "wait.fp32") == 0.75);
    BOOST_TEST(tree_of(launch({{"wait", 1}}, {{op("ffma"), 30}})).says("Instruction mix"));
}

BOOST_AUTO_TEST_CASE(conflicts_show_only_when_measured_and_high, *tolerance(1e-12)) {
    const Counters stalls{{"short_scoreboard", 2}, {"mio_throttle", 1}};
    const Results results = tree_of(launch(stalls, {{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 300},
                                                    {"smsp__sass_inst_executed_op_shared_ld.sum", 100},
                                                    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum", 10},
                                                    {"sm__sass_inst_executed_op_shared_st.sum", 100}}));
    BOOST_TEST(children(results, "short_scoreboard") == Names{"shared_load_conflicts"}, per_element());
    BOOST_TEST(value(results, "mio_shared_load_conflicts") == 3.0);
    BOOST_TEST(contains(node(results, "short_scoreboard.advice1")["label"].text(), "banks"));

    const Results unmeasured = tree_of(launch(stalls));
    BOOST_TEST(unmeasured.table("tree").size() == 3U);
    BOOST_TEST(unmeasured.says(R"("Bank conflicts per shared store"; collect with ncu --set full)"));
}

BOOST_AUTO_TEST_CASE(every_tied_limit_is_named, *tolerance(1e-12)) {
    const Results results =
        tree_of(launch({{"long_scoreboard", 1}, {"lg_throttle", 1}}, {{"sm__warps_active.avg.per_cycle_active", 24},
                                                                      {"sm__maximum_warps_avg_per_active_cycle", 32},
                                                                      {"launch__occupancy_limit_registers", 4},
                                                                      {"launch__occupancy_limit_shared_mem", 4},
                                                                      {"launch__occupancy_limit_warps", 8}}));
    BOOST_TEST(value(results, "occupancy") == 0.375);
    BOOST_TEST(children(results, "occupancy") == (Names{"achieved_warps", "theoretical_warps", "max_warps",
                                                        "limit_registers", "limit_shared_memory"}),
               per_element());
    BOOST_TEST(node(results, "max_warps")["basis"].text() == "assumed");
    BOOST_TEST(value(results, "concurrent_warps") == 24.0);
}

BOOST_AUTO_TEST_CASE(each_launch_takes_the_latencies_of_its_chip, *tolerance(1e-12)) {
    const std::string major = "device__attribute_compute_capability_major";
    const Results results =
        results_of({"analyze", raw_page({missing_loads(), missing_loads({{major, 9}}), missing_loads({{major, 13}}),
                                         missing_loads({{major, 6}})})});
    const double ampere = 34 + (0.5 * 1) + (0.5 * 275) + (0.5 * 0.25 * 290);
    BOOST_TEST(value(results, "latency") == ampere);
    BOOST_TEST(value(results, "l2") == 0.5 * 275 / ampere);
    BOOST_TEST(node(results, "l2")["basis"].text() == "assumed");
    BOOST_TEST(value(results, "latency", 1) == 23 + 0.5 + (0.5 * 160) + (0.125 * 379));
    BOOST_TEST(results.says("no device file has compute capability 13.0"));
    BOOST_TEST(!node(results, "latency", 3)["value"]);
    BOOST_TEST(value(results, "l2_miss_rate", 3) == 0.25);
    BOOST_TEST(results.says("--device"));
}

BOOST_AUTO_TEST_CASE(a_device_can_be_named, *tolerance(1e-12)) {
    for (const char* name : {"v100", "V100", "Volta", "sm_70", "7.0", "v100.ini"}) {
        const Results results = tree_of(missing_loads(), {"-c", name});
        BOOST_TEST(value(results, "latency") == 28 + 0.5 + 100 + 31.25);
        BOOST_TEST(results.says("this report is from 8.0"));
    }
    check_refusal({"nvidia", raw_page({missing_loads()}), "-c", "h10"}, {"did you mean", "h100"});
    check_refusal({"nvidia", raw_page({missing_loads()}), "-c", scratch.path("v100.ini")}, {"v100.ini"});
}

BOOST_AUTO_TEST_CASE(device_files_override_only_their_keys, *tolerance(1e-12)) {
    const std::string ini =
        scratch.write("mine.ini", "\xef\xbb\xbf[Default]\r\n# mine\r\nl1_latency_FIX =\u00a0\"40,0\"\r\n"
                                  "fb_latency: 800 ; slow\r\nwarp_size = 32\r\n"
                                  "quadrants_per_SM=2\r\nmax_number_of_showed_nodes = 1\r\n");
    Counters counters = missing_loads();
    counters[stall("wait")] = 0.5;
    const Results results = tree_of(counters, {"-c", ini});
    BOOST_TEST(value(results, "latency") == 40 + 0.5 + 137.5 + 100);
    BOOST_TEST(value(results, "no_issue") == 0.5);
    BOOST_TEST(!has_node(results, "wait"));
    BOOST_TEST(has_node(tree_of(counters, {"-c", ini, "--max-children", "2"}), "wait"));
    BOOST_TEST(value(tree_of(counters, {"-c", scratch.write("mine.yaml", "l2_latency: 100\n")}), "latency") == 120.75);

    const std::string input = raw_page({counters});
    check_refusal({"nvidia", input, "-c", scratch.write("bad.ini", "[Default]\nl2_latency = fast\n")}, {"bad.ini:2"});
    check_refusal({"nvidia", input, "-c", scratch.write("bad.yaml", "l2_latncy: 1\n")}, {"bad.yaml:1", "l2_latency"});
}

BOOST_AUTO_TEST_CASE(says_what_to_collect, *tolerance(1e-12)) {
    const Results none = tree_of({{"sm__inst_executed.avg.per_cycle_active", 2}, {"lts__t_sector_hit_rate.pct", 75}});
    BOOST_TEST(value(none, "no_issue") == 0.5);
    BOOST_TEST(children(none, "no_issue") == Names{"not_collected"}, per_element());
    BOOST_TEST(none.rows("tree", {{"role", "advice"}}).empty());
    BOOST_TEST(none.says("--set full"));

    const Results some = tree_of({{stall("barrier"), 1}, {stall("wait"), 3}});
    BOOST_TEST(!node(some, "no_issue")["value"]);
    BOOST_TEST(some.says("only some stall reasons"));

    const Results sampled = tree_of({{"smsp__pcsamp_warps_issue_stalled_no_instructions", 10},
                                     {"smsp__pcsamp_warps_issue_stalled_wait", 30},
                                     {"smsp__pcsamp_warps_issue_stalled_wait_not_issued", 20}});
    BOOST_TEST(value(sampled, "no_instruction") == 0.25);
}

BOOST_AUTO_TEST_CASE(any_subset_of_counters_gives_a_sound_tree) {
    const Counters all = missing_loads({{"sm__warps_active.avg.per_cycle_active", 1},
                                        {"launch__occupancy_limit_registers", 1},
                                        {"l1tex__t_set_accesses.sum", 1},
                                        {"l1tex__t_requests.sum", 1},
                                        {pipe_use("alu"), 1},
                                        {"smsp__sass_inst_executed_op_shared_ld.sum", 1},
                                        {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", 1}});
    std::mt19937 random(1);
    std::vector<Counters> launches(100);
    for (Counters& counters : launches) {
        for (const auto& [name, figure] : all) {
            if (random() % 4 != 0) {
                counters[name] = name.starts_with("device") ? figure : static_cast<double>(random() % 4 * 30);
            }
        }
    }
    const Results results = results_of({"analyze", raw_page(launches)});
    check_shape(results);
    for (const Node row : results.table("tree")) {
        BOOST_TEST((!row["value"] || (row["value"].is_number() && row["value"].number() >= 0)));
    }
}

BOOST_AUTO_TEST_CASE(a_mistake_in_the_tree_file_is_placed) {
    const std::string bundled = read_whole(source_path("configs/nvidia/topdown/tree.yaml"));
    scratch.write("mine/topdown/tree.yaml", replace_all(bundled, "when: utlb_miss_rate", "when: utlb_mis_rate"));
    check_refusal({"analyze", raw_page({missing_loads()}), "--plugin-path", scratch.path("mine")},
                  {"tree.yaml:", "did you mean \"utlb_miss_rate\""});
}

BOOST_AUTO_TEST_SUITE_END()
