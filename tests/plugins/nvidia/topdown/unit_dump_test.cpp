// Every dump here is constructed: no real one is public.
#include "trees.hpp"

using namespace stallscope;
using namespace stallscope::test;
using boost::test_tools::per_element;
using boost::unit_test::tolerance;

namespace {

struct Dump {
    Scratch scratch;

    Dump() {
        scratch.write("run/sm.json.gz", R"({"name": "SM", "instanceCount": "3", "Bottlenecks": [], "results": {"stat": [
            {"name": "retireIPC", "content": "1.5"}, {"name": "elapsedClocks", "cycles": 3400},
            {"name": "zero", "content": 0, "cycles": 9}, {"name": "bytes", "content": 1},
            {"name": "warp_cant_issue_no_inst_q0", "content": 10}, {"name": "warp_cant_issue_no_inst_q3", "content": 20},
            {"name": "warp_cant_issue_wait_q1", "content": 10}]},
            "SOL": [{"stat": {"percent": "9.5"}}, {"stat": {"percent": "84.5"}}]})");
        scratch.write("run/sm_instances.json.gz", R"({"instances": [
            {"name": "SM0", "results": {"stat": [{"name": "busy", "content": 0, "cycles": 9}]}},
            {"name": "SM1", "results": {"stat": [{"name": "busy", "content": "3", "cycles": 100}]}},
            {"name": "SM2", "results": {"stat": [{"name": "busy_q0", "content": 5}, {"name": "busy_q1", "content": 7}]}}]})");
        scratch.write("run/fb.json.gz", R"({"results": {"stat": [{"name": "bytes", "content": 2}]}, "SOL": []})");
        scratch.write("run/fb_instances.json.gz", R"({"instances": []})");
    }

    Results analyze(int status = 0) const { return results_of({"analyze", scratch.path("run")}, status); }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(unit_dump, Dump)

BOOST_AUTO_TEST_CASE(reads_totals, *tolerance(1e-12)) {
    const Results results = analyze();
    const Node counters = results.row("counters");
    BOOST_TEST(counters["zero"].number() == 0.0);
    BOOST_TEST(counters["warp_cant_issue_no_inst"].number() == 30.0);
    BOOST_TEST(counters["sm_sol"].number() == 84.5);
    BOOST_TEST(counters["fb_sol"].number() == 0.0);
    BOOST_TEST(counters["bytes"].number() == 1.0);
    BOOST_TEST(counters["fb.bytes"].number() == 2.0);
    BOOST_TEST(results.row("launches")["cycles"].number() == 3400.0);
    BOOST_TEST(results.row("launches")["kernel"].text() == "run");
    BOOST_TEST(results.row("units", {{"unit", "sm"}})["sol"].number() == 0.845);
    BOOST_TEST(value(results, "no_issue") == 0.625);
    BOOST_TEST(value(results, "no_instruction") == 0.75);
}

BOOST_AUTO_TEST_CASE(gives_the_spread_across_instances, *tolerance(1e-12)) {
    const Results results = analyze();
    const Node busy = results.row("unit_spread", {{"counter", "busy"}});
    BOOST_TEST(busy["min"].number() == 3.0);
    BOOST_TEST(busy["min_instance"].text() == "SM1");
    BOOST_TEST(busy["max"].number() == 12.0);
    BOOST_TEST(busy["max_instance"].text() == "SM2");
    BOOST_TEST(busy["mean"].number() == 8.0);
    BOOST_TEST(busy["spread"].number() == 9.0 / 8);
}

BOOST_AUTO_TEST_CASE(strays_are_named_and_the_rest_is_read) {
    scratch.write("run/notes.txt", "hello");
    scratch.write("run/settings.json", "{}");
    scratch.write("run/lts.json.gz", R"({"results": {"stat": [{"name": "odd", "content": "many"}]}, "SOL": []})");
    const Results results = analyze();
    std::string places;
    for (const Node& warning : results.rows("diagnostics", {{"severity", "warning"}})) {
        places += warning["place"].text();
    }
    for (const char* name : {"notes.txt", "settings.json", "lts.json.gz"}) {
        BOOST_TEST(places.find(name) != std::string::npos, name);
    }
    BOOST_TEST(results.says("lts_instances.json.gz"));
    BOOST_TEST(results.says("\"odd\""));
    BOOST_TEST(!results.row("counters")["odd"]);
    BOOST_TEST(results.table("units").size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_damaged_file_costs_only_itself) {
    scratch.write("run/sm_instances.json.gz", R"({"instances": [{"name)");
    check_refusal({"analyze", scratch.path("run")}, {"sm_instances.json.gz"});
    BOOST_TEST(has_node(analyze(2), "no_instruction"));
}

BOOST_AUTO_TEST_CASE(the_example_fills_every_branch, *tolerance(1e-12)) {
    const Results results = results_of({"nvidia", "-i", source_path("examples/unit-dump"), "-c", "v100"});
    BOOST_TEST(children(results, "no_issue") ==
                   (Names{"long_scoreboard", "short_scoreboard", "wait", "math_pipe_throttle", "dispatch_stall"}),
               per_element());
    // n = 3, m1 = 0.8, m2 = 0.5, c = 1.25, and a quarter of lookups miss the micro-TLB.
    const double l1 = 28 + (2 * 2);
    const double tlb = (0.8 * (1 + 2)) + (0.8 * 0.25 * (10 + 2));
    const double l2 = 0.8 * (380 - (0.5 * 320)) / 1.25;
    const double dram = 0.8 * 0.5 * 320 / 1.25;
    const double total = l1 + tlb + l2 + dram;
    BOOST_TEST(value(results, "l1") == l1 / total);
    BOOST_TEST(value(results, "tlb") == tlb / total);
    BOOST_TEST(value(results, "l2") == l2 / total);
    BOOST_TEST(value(results, "dram") == dram / total);
    BOOST_TEST(value(results, "dram_utilisation") == 0.585);
    BOOST_TEST(value(results, "l1_tlb_miss_rate") == 0.04);
    BOOST_TEST(value(results, "l2_bank_conflicts") == 0.025);
    BOOST_TEST(value(results, "dispatch_stall.register_read") == 0.7);
    BOOST_TEST(value(results, "wait.fp32") == 0.5);
    BOOST_TEST(value(results, "math_pipe_throttle.fma") == 0.62);
    BOOST_TEST(value(results, "limit_registers") == 3.0);
}

BOOST_AUTO_TEST_SUITE_END()
