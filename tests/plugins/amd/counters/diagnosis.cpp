// The tree, the causes and the pictures, on the constructed example and on constructed samples.
#include "workload.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

Results example(const std::string& name) { return results_of({"analyze", source_path("examples/amd/" + name)}); }

Node top_finding(const Results& results, const std::string& launch) {
    return results.row("findings", {{"launch", launch}, {"rank", "1"}});
}

} // namespace

BOOST_AUTO_TEST_SUITE(diagnosis)

BOOST_AUTO_TEST_CASE(a_gain_is_bounded_by_the_next_limit) {
    const Results before = example("before");
    BOOST_TEST(top_finding(before, "0")["cause"].text() == "bank-conflicts");
    // 2 x 268 MB at 1638.4 GB/s take 328 of the 560 microseconds.
    BOOST_TEST(top_finding(before, "0")["speedup"].number() > 1.1);
    BOOST_TEST(top_finding(before, "0")["speedup"].number() < 560 / 327.68);
    BOOST_TEST(top_finding(before, "1")["cause"].text() == "narrow-access");
    BOOST_TEST(top_finding(example("after"), "0")["cause"].text() == "at-limit");
}

BOOST_AUTO_TEST_CASE(the_pictures_show_the_examples_traffic) {
    const Results before = example("before");
    BOOST_TEST(
        before.row("memory_system", {{"launch", "0"}, {"to", "Fabric and HBM"}, {"label", "read"}})["value"].number() ==
        8192.0 * 8192 * 4);
    // Every fourth channel of the transpose has 11/8 of the mean.
    BOOST_TEST(before.rows("l2_channels", {{"channel", "4"}}).front()["load"].number() == 1.375);
    // One multiply-add for each 8 bytes moved.
    BOOST_TEST(before.rows("kernel_roofline", {{"level", "HBM"}}).back()["intensity"].number() == 0.25);
}

BOOST_FIXTURE_TEST_CASE(few_counters_give_a_tree_and_causes_but_no_speedup, Workload) {
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,Workgroup_Size,Scratch_Per_Workitem,SQ_WAVE_CYCLES,SQ_ACTIVE_INST_"
                              "ANY,SQ_WAIT_INST_ANY,SQ_WAIT_ANY,"
                              "SQ_LDS_IDX_ACTIVE,SQ_LDS_BANK_CONFLICT,Start_Timestamp,End_Timestamp\n"
                              "k,2048,256,32,400,20,60,120,8e7,6e7,0,1000000\n");
    const Results few = results();
    BOOST_TEST(few.row("tree", {{"node", "not_issued"}})["value"].number() == 0.3);
    BOOST_TEST(few.says("SQ_WAVE_CYCLES"));
    for (const char* cause : {"bank-conflicts", "local-memory", "small-grid"}) {
        BOOST_TEST(!few.row("findings", {{"cause", cause}})["speedup"], cause);
    }
    BOOST_TEST(few.table("findings").size() == 3U);
}

BOOST_FIXTURE_TEST_CASE(a_long_run_is_diagnosed_by_its_median_and_slowest_launches, Workload) {
    const Results some = results({"--max-launches", "2", "-k", "0", "1"});
    BOOST_TEST(some.says("--max-launches 3"));
    BOOST_TEST(some.table("quantities").size() == 3U);
}

BOOST_FIXTURE_TEST_CASE(pc_samples_give_lines_and_causes, Scratch) {
    const std::string reason = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_";
    const std::string barrier = "1,7,s_barrier,/src/k.hip:20,0," + reason + "BARRIER_WAIT\n";
    write("1_pc_sampling_stochastic.csv",
          "Sample_Timestamp,Dispatch_Id,Instruction,Instruction_Comment,Wave_Issued_Instruction,Stall_Reason\n" +
              barrier + barrier + barrier + "1,7,v_nop,,1," + reason + "OTHER_WAIT\n");
    write("1_kernel_trace.csv",
          "Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Grid_Size_X\n2,7,reduce,0,900000,64\n");
    const Results sampled = results_of({"analyze", path("1_pc_sampling_stochastic.csv")});
    BOOST_TEST(sampled.row("lines", {{"line", "20"}, {"kernel", "reduce"}})["stalled"].integer() == 3);
    BOOST_TEST(sampled.row("lines", {{"instruction", "v_nop"}})["issued"].integer() == 1);
    BOOST_TEST(sampled.row("tree", {{"node", "barrier_wait"}})["value"].number() == 0.75);
    const Node finding = top_finding(sampled, "0");
    BOOST_TEST(finding["cause"].text() == "barrier-wait");
    BOOST_TEST(finding["line"].integer() == 20);
    BOOST_TEST(!finding["speedup"]);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
