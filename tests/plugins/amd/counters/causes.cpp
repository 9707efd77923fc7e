// Each cause that AMD's counters can show, with its gain, on constructed counters.
#include "workload.hpp"

#include <algorithm>

namespace stallscope::test {

using Counters = std::map<std::string, double>;

/// A kernel of 1 ms on 104 CUs at 1,700 MHz, which have 176.8 million cycles. Nothing is busy or wrong.
Counters calm_kernel() {
    Counters all{{"Grid_Size", 1 << 24},
                 {"Workgroup_Size", 256},
                 {"Arch_VGPR", 32},
                 {"End_Timestamp", 1e6},
                 {"SQ_BUSY_CU_CYCLES", 176e6},
                 {"SQ_WAVE_CYCLES", 1.3e9},
                 {"SQ_ACTIVE_INST_ANY", 0.5e9},
                 {"SQ_WAIT_INST_ANY", 0.6e9},
                 {"SQ_WAIT_ANY", 0.2e9},
                 {"SQ_ACTIVE_INST_VALU", 60e6},
                 {"SQ_THREAD_CYCLES_VALU", 64 * 60e6},
                 {"SQ_INSTS", 70e6},
                 {"SQ_INSTS_VALU", 60e6},
                 {"SQ_INSTS_VALU_ADD_F32", 50e6},
                 {"SQ_INSTS_VMEM_RD", 1e6},
                 {"SQ_INSTS_VMEM_WR", 1e5},
                 {"SQ_INST_LEVEL_VMEM_ACCUM", 7e8},
                 {"TCP_TOTAL_CACHE_ACCESSES_sum", 4e6},
                 {"FETCH_SIZE", 250e3}};
    for (const std::string_view zero :
         words("Start_Timestamp LDS_Per_Workgroup Scratch_Per_Workitem WRITE_SIZE SQ_ACTIVE_INST_SCA SQ_LDS_IDX_ACTIVE "
               "SQ_INSTS_LDS SQ_INSTS_VALU_CVT SQ_INSTS_VALU_ADD_F64 SQ_INSTS_VALU_MUL_F32 SQ_INSTS_VALU_MUL_F64 "
               "SQ_INSTS_VALU_FMA_F16 SQ_INSTS_VALU_FMA_F32 SQ_INSTS_VALU_FMA_F64 SQ_INSTS_VALU_TRANS_F16 "
               "SQ_INSTS_VALU_TRANS_F32 SQ_INSTS_VALU_TRANS_F64")) {
        all.emplace(zero, 0);
    }
    return all;
}

struct Kernel : Scratch {
    /// A launch for each set of changes to the calm kernel; the later sets name no counter that the first lacks.
    Results diagnosed(const std::vector<Counters>& launches) const {
        write("sysinfo.csv", replace_all(sysinfo, "1600,2,", "1600,32,"));
        Counters all = launches.front();
        all.merge(calm_kernel());
        std::string text = "Kernel_Name";
        std::ranges::for_each(all, [&](const auto& counter) { text += "," + counter.first; });
        for (Counters launch : launches) {
            launch.merge(calm_kernel());
            text += "\nk";
            std::ranges::for_each(all,
                                  [&](const auto& counter) { text += "," + std::to_string(launch[counter.first]); });
        }
        write("pmc_perf.csv", text + "\n");
        return results_of({"amd", "-p", path(), "-b", "1"});
    }
};

Node first_finding(const Results& results) { return results.row("findings", {{"launch", "0"}, {"rank", "1"}}); }

BOOST_FIXTURE_TEST_SUITE(causes, Kernel)

BOOST_AUTO_TEST_CASE(each_planted_flaw_is_first_and_has_a_gain) {
    const auto computing = [](Counters changes) {
        changes.merge(Counters{{"SQ_ACTIVE_INST_VALU", 150e6},
                               {"SQ_THREAD_CYCLES_VALU", 64 * 150e6},
                               {"SQ_INSTS", 160e6},
                               {"SQ_INSTS_VALU", 150e6}});
        return changes;
    };
    const auto waiting = [](Counters changes) {
        changes.merge(Counters{{"SQ_ACTIVE_INST_ANY", 0.1e9}, {"SQ_WAIT_INST_ANY", 0.1e9}, {"SQ_WAIT_ANY", 1.1e9}});
        return changes;
    };
    const std::map<std::string, Counters> flaws{
        {"divergence", computing({{"SQ_THREAD_CYCLES_VALU", 16 * 150e6}, {"SQ_INSTS_VALU_ADD_F32", 140e6}})},
        {"double-precision", computing({{"SQ_INSTS_VALU_MUL_F64", 40e6}, {"SQ_INSTS_VALU_CVT", 60e6}})},
        {"expensive-math", computing({{"SQ_INSTS_VALU_TRANS_F32", 12e6}, {"SQ_INSTS_VALU_ADD_F32", 100e6}})},
        {"excess-instructions", computing({{"SQ_INSTS_VALU_ADD_F32", 20e6}})},
        {"local-memory",
         waiting({{"Scratch_Per_Workitem", 64}, {"TA_FLAT_WAVEFRONTS_sum", 1e5}, {"TA_BUFFER_WAVEFRONTS_sum", 1e6}})},
        {"atomic-contention", waiting({{"TD_ATOMIC_WAVEFRONT_sum", 1e6}, {"TCC_ATOMIC_sum", 1e6}})},
        {"memory-latency", waiting({{"TCP_TOTAL_CACHE_ACCESSES_sum", 16e6}, {"FETCH_SIZE", 800e3}})},
        {"instruction-fetch", waiting({{"SQ_IFETCH_LEVEL_ACCUM", 7e9},
                                       {"SQC_ICACHE_MISSES", 1e6},
                                       {"SQC_ICACHE_REQ", 1e7},
                                       {"Grid_Size", 1 << 22}})},
        {"load-imbalance", {{"SQ_BUSY_CU_CYCLES", 90e6}, {"SQ_WAVE_CYCLES", 0.65e9}}},
        {"small-grid", {{"Grid_Size", 52 * 256}, {"SQ_BUSY_CU_CYCLES", 88e6}, {"SQ_WAVE_CYCLES", 88e6}}}};
    for (const auto& [cause, changes] : flaws) {
        BOOST_TEST_CONTEXT(cause) {
            const Results results = diagnosed({changes});
            BOOST_TEST(first_finding(results)["cause"].text() == cause);
            BOOST_TEST(first_finding(results)["speedup"].number() > 1.1);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_constructed_captures_get_their_causes) {
    for (const auto& [name, cause] : {std::pair("unaligned-lds", "misaligned-access"),
                                      {"vector-gemm", "tensor-cores-unused"},
                                      {"dynamic-lds", "low-occupancy"}}) {
        const Results results = analysed(name);
        BOOST_TEST(first_finding(results)["cause"].text() == cause);
        BOOST_TEST(first_finding(results)["speedup"].number() > 1.1);
    }
    BOOST_TEST(contains(first_finding(analysed("dynamic-lds"))["advice"].text(), "the LDS that the launch asks for"));
    const Results derived = analysed("derived-counters");
    for (const char* cause : {"bank-conflicts", "divergence"}) {
        BOOST_TEST(!derived.row("findings", {{"cause", cause}})["speedup"],
                   cause << " is priced, though HBM was not measured");
    }
}

BOOST_AUTO_TEST_CASE(the_manuals_few_derived_counters_are_enough_for_a_gain) {
    write("sysinfo.csv", replace_all(sysinfo, "1600,2,", "1600,32,"));
    write("pmc_perf.csv", "Kernel_Name,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp,VALUBusy,VALUUtilization,"
                          "LDSBankConflict,OccupancyPercent,TCP_TOTAL_CACHE_ACCESSES_sum,FETCH_SIZE,WRITE_SIZE\n"
                          "k,16777216,256,0,1000000,10,100,70,90,12e6,400000,400000\n");
    const Results few = results_of({"analyze", path()});
    const Node first = first_finding(few);
    BOOST_TEST(first["cause"].text() == "bank-conflicts");
    // HBM is half busy.
    BOOST_TEST((first["speedup"].number() > 1.2 && first["speedup"].number() < 2));
}

BOOST_AUTO_TEST_CASE(meant_doubles_and_stores_are_no_flaw) {
    BOOST_TEST(diagnosed({{{"SQ_INSTS_VALU_FMA_F64", 55e6}, {"SQ_INSTS_VALU_ADD_F32", 0}}})
                   .rows("findings", {{"cause", "double-precision"}})
                   .empty());
    const Counters stores{{"SQ_INSTS_VMEM_RD", 0}, {"SQ_INSTS_VMEM_WR", 1e6}, {"SQ_WAIT_ANY", 9e9}};
    BOOST_TEST(diagnosed({stores}).rows("findings", {{"cause", "memory-latency"}}).empty());
}

BOOST_AUTO_TEST_CASE(a_first_launch_far_slower_than_its_repeats_faults_its_pages) {
    const Results faulting = diagnosed({{{"End_Timestamp", 50e6}}, {}, {}});
    BOOST_TEST(faulting.row("findings", {{"launch", "0"}})["cause"].text() == "page-faults");
    BOOST_TEST(first_finding(faulting)["speedup"].number() == 50);
    for (const auto& launches :
         std::vector<std::vector<Counters>>{{{}, {{"End_Timestamp", 50e6}}, {}},
                                            {{{"End_Timestamp", 50e6}, {"SQ_INSTS", 50 * 70e6}}, {}},
                                            {{{"End_Timestamp", 50e6}, {"Grid_Size", 1 << 30}}, {}}}) {
        BOOST_TEST(diagnosed(launches).rows("findings", {{"cause", "page-faults"}}).empty());
    }
}

BOOST_AUTO_TEST_CASE(a_time_from_a_slower_run_supports_no_gain) {
    const Results mistimed = diagnosed({{{"End_Timestamp", 20e6}, {"GRBM_GUI_ACTIVE", 1.7e6}}});
    BOOST_TEST(mistimed.table("findings").size() == 0U);
    BOOST_TEST(mistimed.says("when they were timed as when they were counted"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
