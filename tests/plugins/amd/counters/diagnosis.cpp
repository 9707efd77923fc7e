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

BOOST_FIXTURE_TEST_CASE(impossible_counts_support_no_finding, Workload) {
    // In 1 ms, 104 CUs at 1700 MHz have 176.8e6 cycles, and two channels carry 102.4e6 bytes.
    write("run/pmc_perf.csv",
          "Kernel_Name,Grid_Size,Workgroup_Size,TCP_TOTAL_CACHE_ACCESSES_sum,TCC_EA_RDREQ_sum,TCC_EA_RDREQ_32B_sum,"
          "TCC_EA_WRREQ_sum,TCC_EA_WRREQ_64B_sum,Start_Timestamp,End_Timestamp\n"
          "sound,65536,64,159.12e6,0,0,0,0,0,1e6\nmemory,65536,64,159.12e6,1e7,0,0,0,0,1e6\n"
          "cache,65536,64,1e9,0,0,0,0,0,1e6\n");
    const Results counted = results();
    BOOST_TEST(top_finding(counted, "0")["evidence"].text() == "The limit is the vector L1, 90% busy.");
    BOOST_TEST(counted.table("findings").size() == 1U);
    BOOST_TEST(counted.says("2 of 3 launches count more work"));
}

BOOST_FIXTURE_TEST_CASE(a_short_launchs_limit_is_given_for_the_time_that_it_works, Workload) {
    // Of 17,000 cycles the CUs idle 30% and the L1 works 63%; of 8,500, 80% and 18%.
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,Workgroup_Size,SQ_BUSY_CU_CYCLES,TCP_TOTAL_CACHE_ACCESSES_sum,"
                              "Start_Timestamp,End_Timestamp\n"
                              "short,65536,64,1237600,1113840,0,10000\nshorter,65536,64,176800,159120,0,5000\n");
    const Results brief = results();
    BOOST_TEST(top_finding(brief, "0")["evidence"].text() ==
               "Starting and draining the launch takes about 30% of its time. In between, the limit is the vector L1, "
               "about 90% busy.");
    BOOST_TEST(contains(top_finding(brief, "1")["evidence"].text(), "the fixed cost of any launch"));
}

BOOST_FIXTURE_TEST_CASE(a_latency_that_no_memory_has_is_left_out, Workload) {
    write("run/pmc_perf.csv",
          "Kernel_Name,Grid_Size,SQ_INSTS_VMEM,SQ_INST_LEVEL_VMEM_ACCUM\nk,64,10,7000\nk,64,10,2e6\n");
    const Results timed = results();
    BOOST_TEST(timed.row("quantities", {{"launch", "0"}})["memory_latency"].number() == 700);
    BOOST_TEST(!timed.row("quantities", {{"launch", "1"}})["memory_latency"]);
    BOOST_TEST(timed.says("in 1 of 2 launches a memory access seems to take over 10,000 cycles"));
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
    BOOST_TEST(finding["evidence"].text().starts_with("Waves wait at barriers 75% of the time."));
    BOOST_TEST(!finding["speedup"]);
}

BOOST_FIXTURE_TEST_CASE(an_inlined_sample_goes_to_the_innermost_frame_of_the_user, Scratch) {
    const Results sampled =
        results_of({"analyze", write("1_pc_sampling_host_trap.csv",
                                     R"csv(Sample_Timestamp,Dispatch_Id,Instruction,Instruction_Comment
1,1,s_waitcnt vmcnt(0),/app/helpers.h:7 -> /app/k.hip:40
2,1,s_waitcnt vmcnt(0),/opt/rocm/include/hip/x.h:99 -> /app/k.hip:12
3,1,s_waitcnt vmcnt(0),/app/k.hip:12
)csv")});
    BOOST_TEST(sampled.row("lines", {{"file", "/app/helpers.h"}, {"line", "7"}})["samples"].integer() == 1);
    BOOST_TEST(sampled.row("lines", {{"file", "/app/k.hip"}, {"line", "12"}})["samples"].integer() == 2);
    BOOST_TEST(top_finding(sampled, "0")["evidence"].text().ends_with("Line 12: waves wait here."));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
