// The panel evaluator and the flags of rocprof-compute, on a constructed workload.
#include "workload.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {

BOOST_FIXTURE_TEST_SUITE(panels, Workload)

BOOST_AUTO_TEST_CASE(normal_units_divide_each_dispatch) {
    BOOST_TEST(value(results(), "Instructions") == 425);
    const Results per_wave = results({"-n", "per_wave"});
    BOOST_TEST(value(per_wave, "Instructions") == (10 + 30 + 20 + 20) / 4);
    BOOST_TEST(cell(per_wave, "Instructions")["unit"].text() == "Instructions per wave");
    BOOST_TEST(value(results({"-n", "per_second"}), "Instructions", "Max") == 1.6e9,
               boost::test_tools::tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(a_box_table_has_five_figures_for_each_channel) {
    const Results all = results();
    BOOST_TEST(all.rows("metrics", {{"table_id", "702"}}).size() == 10U);
    BOOST_TEST(cell(all, "1", "Q1")["metric_id"].text() == "7.2.1");
    BOOST_TEST(value(all, "1", "Q1") == 5.75);
    BOOST_TEST(value(all, "0", "Median") == 2.5);
}

BOOST_AUTO_TEST_CASE(an_empty_cell_names_its_counter) {
    const Results all = results();
    BOOST_TEST(!cell(all, "Clock")["value"]);
    BOOST_TEST(cell(all, "Clock")["missing"].text() == "GRBM_GUI_ACTIVE");
    BOOST_TEST(value(all, "Clock", "Max") == 1700);
    BOOST_TEST(contains(run(command({"-b", "7.1"})).out, "needs GRBM_GUI_ACTIVE"));
}

BOOST_AUTO_TEST_CASE(filters_pick_dispatches) {
    BOOST_TEST(value(results({"-k", "0"}), "Instructions") == 600);
    BOOST_TEST(value(results({"-k", "1", "2"}), "Instructions") == 1100.0 / 3);
    BOOST_TEST(value(results({"-k", "^a"}), "Instructions") == 150);
    BOOST_TEST(value(results({"-d", "0", "0", "3"}), "Instructions") == 1000.0 / 3);
    BOOST_TEST(value(results({"-d", "> 1"}), "Instructions") == 500);
    BOOST_TEST(value(results({"--gpu-id", "2"}), "Instructions") == 350);
    // Among dispatches 2 and 3, kernel 0 is a.
    BOOST_TEST(value(results({"-d", "2", "3", "-k", "0"}), "Instructions") == 200);
}

BOOST_AUTO_TEST_CASE(what_does_not_exist_is_refused) {
    check_refusal(command({"-k", "3"}), {"no kernel 3"});
    check_refusal(command({"-d", "4"}), {"no dispatch 4", "the last is 3"});
    check_refusal(command({"--gpu-id", "0"}), {"GPU 0", "2, 3"});
    check_refusal(command({"--specs-correction", "num_xdc:8"}), {"did you mean \"num_xcd\""});
    check_refusal(command({"-R", "FP33"}), {"FP33", "FP32"});
    check_refusal({"amd", "-p", path("run"), "--specs-correction", "gpu_arch:gfx1100", "-b", "2"},
                  {"gfx1100", "gfx908", "gfx950"});
}

BOOST_AUTO_TEST_CASE(blocks_keep_their_ids) {
    const Results some = results({"-b", "7.1.1", "hits", "99"});
    BOOST_TEST(some.table("metrics").size() == 12U);
    BOOST_TEST(cell(some, "Time")["metric_id"].text() == "7.1.1");
    BOOST_TEST(some.says("\"99\""));
}

BOOST_AUTO_TEST_CASE(a_block_prints_or_says_why_not) {
    BOOST_TEST(contains(run(command({"-b", "0"})).out, "0.2 Dispatches"));
    BOOST_TEST(!contains(run(command({"-b", "0.1"})).out, "0.2 Dispatches"));
    BOOST_TEST(contains(run(command({"-b", "1.1"})).out, "cu_per_gpu"));
    BOOST_TEST(results({"-b", "4"}).says("--view kernel-roofline"));
    BOOST_TEST(results({"-b", "21"}).says("this capture has none"));
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size\nk,64\n");
    BOOST_TEST(results({"-b", "7"}).says("panels need the hardware's own counters"));
}

BOOST_AUTO_TEST_CASE(an_unknown_chip_costs_only_its_panels) {
    const Results radeon = results_of({"amd", "-p", path("run"), "--specs-correction", "gpu_arch:gfx1151"});
    BOOST_TEST(radeon.table("launches").size() == 4U);
    BOOST_TEST(radeon.says("no built-in panels or peaks for gfx1151"));
}

BOOST_AUTO_TEST_CASE(panels_are_printed_when_asked_for) {
    BOOST_TEST(!contains(run(command()).out, "7.1.0"));
    BOOST_TEST(contains(run(command({"--all"})).out, "7.1.0"));
    const std::string printed =
        run(command({"-b", "7.1", "--cols", "0", "1", "--decimal", "3", "--include-cols", "Description"})).out;
    BOOST_TEST(contains(printed, "425.000"));
    BOOST_TEST(!contains(printed, "800.000"));
    BOOST_TEST(contains(printed, "What the waves executed."));
}

BOOST_AUTO_TEST_CASE(the_time_unit_rescales_only_times) {
    const Results micro = results({"-t", "us"});
    BOOST_TEST(value(micro, "Time") == 1.875);
    BOOST_TEST(value(micro, "Instructions") == 425);
    BOOST_TEST(micro.row("top_kernels", {{"position", "1"}})["median_us"].number() == 1.5);
}

BOOST_AUTO_TEST_CASE(tables_are_saved_rounded) {
    results({"--save-dfs", path("saved"), "--decimal", "1"});
    BOOST_TEST(read_whole(path("saved/7.1_Counts.csv"))
                   .starts_with("Metric,Avg,Max,Unit\nInstructions,425.0,800.0,Instructions per kernel\n"));
    BOOST_TEST(
        contains(read_whole(path("saved/0.1_Top_Kernels.csv")), "\n\"a(int, int)\",2,3000.0,1500.0,1500.0,40.0\n"));
}

BOOST_AUTO_TEST_CASE(a_syntax_error_costs_one_cell) {
    write("panels/0700_waves.yaml", replace_all(panel, "MAX(SQ_INSTS / $denom)", "MAX(SQ_INSTS /)"));
    const Outcome outcome = run(command());
    BOOST_TEST(outcome.status == 0);
    for (const char* part : {"0700_waves.yaml:11", "table 701", "metric \"Instructions\"", "column \"Max\""}) {
        BOOST_TEST(contains(outcome.err + outcome.out, part), part);
    }
    BOOST_TEST(!cell(results(), "Instructions", "Max")["value"]);
    BOOST_TEST(value(results(), "Instructions") == 425);
}

BOOST_AUTO_TEST_CASE(a_correction_changes_variables_and_channels) {
    const Results corrected = results({"--specs-correction", "max_sclk:2000,total_l2_chan:1"});
    BOOST_TEST(value(corrected, "Clock", "Max") == 2000);
    BOOST_TEST(corrected.rows("metrics", {{"table_id", "702"}}).size() == 5U);
}

BOOST_AUTO_TEST_CASE(analyze_adds_rows_for_each_kernel) {
    const Results all = results_of({"analyze", path("run"), "--config-dir", path("panels")});
    const auto rows = all.rows("metrics", {{"metric", "Instructions"}, {"column", "Avg"}});
    BOOST_REQUIRE_EQUAL(rows.size(), 4U);
    BOOST_TEST(!rows[0]["kernel"]);
    BOOST_TEST(rows[0]["value"].number() == 425);
    BOOST_TEST(rows[2]["kernel"].text() == "a(int, int)");
    BOOST_TEST(rows[2]["value"].number() == 150);
}

BOOST_AUTO_TEST_CASE(two_paths_are_compared_each_with_its_own_filter) {
    const Results both = results({"-k", "1", "-p", path("run"), "-k", "0"});
    const Node change = both.row("comparison", {{"metric", "Instructions"}, {"column", "Avg"}});
    BOOST_TEST(change["base"].number() == 150);
    BOOST_TEST(change["new"].number() == 600);
    BOOST_TEST(change["change"].number() == 300);
    BOOST_TEST(both.rows("comparison", {{"metric", "Clock"}, {"column", "Avg"}}).empty());
}

BOOST_AUTO_TEST_CASE(metrics_are_listed_without_a_capture) {
    const Results listed = results_of({"amd", "--list-metrics", "gfx90a", "--config-dir", path("panels")});
    BOOST_TEST(listed.row("metric_list", {{"metric", "Latency"}})["metric_id"].text() == "7.1.2");
}

BOOST_AUTO_TEST_CASE(an_installed_rocm_is_found) {
    write("opt/libexec/rocprofiler-compute/rocprof_compute_soc/analysis_configs/gfx90a/0700.yaml", panel);
    const Outcome outcome = run_program({"env", "ROCM_PATH=" + path("opt"), build_path("bin/stallscope"), "amd", "-p",
                                         path("run"), "--config-dir", "rocm", "--format", "json"});
    BOOST_REQUIRE_EQUAL(outcome.status, 0);
    BOOST_TEST(value(Results(outcome.out), "Instructions") == 425);
}

BOOST_AUTO_TEST_CASE(kernel_names_are_shortened) {
    write("run/pmc_perf.csv", replace_all(pmc_perf, ",b,", ",_Z1bI3BoxIiEEvv.kd,"));
    BOOST_TEST(results({"--kernel-verbose", "2"}).table("launches").at(1)["kernel"].text() == "void b<Box<> >().kd");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
