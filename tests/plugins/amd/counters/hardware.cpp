// Each chip's bytes, peaks and limits, and rocprofv3's derived counters, on constructed counters.
#include "workload.hpp"

#include <optional>

namespace stallscope::test {

/// One launch of 1 ms, with 262,144 workgroups of 256.
struct Launch : Scratch {
    Node quantities(const std::string& gpu, const std::string& counters, const std::string& registers = "16") {
        write("1_agent_info.csv", "Node_Id,Agent_Type,Name,Product_Name,Cu_Count,Num_Xcc,Num_Shader_Banks,Simd_Per_Cu,"
                                  "Wave_Front_Size,Max_Waves_Per_Cu,Max_Engine_Clk_Fcompute\n2,GPU," +
                                      gpu + ",4,64,32,2000\n");
        std::string rows = "Agent_Id,Kernel_Name,Grid_Size,Workgroup_Size,LDS_Block_Size,VGPR_Count,Accum_VGPR_Count,"
                           "Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n";
        for (const std::string_view counter : words(counters)) {
            rows += "2,k,67108864,256,0," + registers + ",0,0,1000000," + replace_all(counter, "=", ",") + "\n";
        }
        results.emplace(results_of({"analyze", write("1_counter_collection.csv", rows)}));
        return results->row("quantities");
    }

    std::optional<Results> results;
    const std::string mi210 = "gfx90a,MI210,100,1,8";
    const std::string mi300x = "gfx942,MI300X,300,8,32";
    const std::string mi350 = "gfx950,MI350X,250,8,32";
};

BOOST_FIXTURE_TEST_SUITE(hardware, Launch, *boost::unit_test::tolerance(1e-9))

BOOST_AUTO_TEST_CASE(hbm_has_its_own_channels_and_clock) {
    BOOST_TEST(quantities("gfx942,AMD Instinct MI300A,228,6,24", "SQ_WAVES=1")["peak_dram_bytes"].number() == 5324.8e9);
    BOOST_TEST(quantities("gfx942,AMD Instinct MI308X,80,4,16", "SQ_WAVES=1")["peak_dram_bytes"].number() == 5324.8e9);
    BOOST_TEST(quantities("gfx942,AMD Instinct MI325X,304,8,32", "SQ_WAVES=1")["peak_dram_bytes"].number() == 6144e9);
    write("w/pmc_perf.csv", pmc_perf);
    for (const std::string channels :
         {"num_memory_channels\ngfx950,2000,NPS2,64", "num_hbm_channels\ngfx950,2000,NPS2,128"}) {
        write("w/sysinfo.csv", "gpu_arch,max_mclk,memory_partition," + channels + "\n");
        BOOST_TEST(results_of({"analyze", path("w")}).table("quantities").at(0)["peak_dram_bytes"].number() == 4096e9);
    }
}

BOOST_AUTO_TEST_CASE(a_chips_name_supplies_its_figures) {
    const Results named = results_of({"analyze", write("old.csv", pmc_perf), "--specs-correction", "gpu_model:mi300a"});
    BOOST_TEST(named.table("launches").at(0)["arch"].text() == "gfx942");
    BOOST_TEST(named.table("quantities").at(0)["peak_flops_fp64"].number() == 228 * 128 * 2.1e9);
    BOOST_TEST(named.row("system", {{"name", "num_xcd"}})["value"].text() == "6");
}

BOOST_AUTO_TEST_CASE(gfx950s_reads_need_their_own_counters) {
    const std::string reads = "TCC_EA0_RDREQ_sum=10 TCC_EA0_RDREQ_32B_sum=1 ";
    BOOST_TEST(quantities(mi300x, reads + "TCC_BUBBLE_sum=7")["dram_read_bytes"].number() == 32 + (2 * 64) + (7 * 128));
    BOOST_TEST(quantities(mi350, reads + "TCC_BUBBLE_sum=0 TCC_EA0_RDREQ_128B_sum=7")["dram_read_bytes"].number() ==
               1056);
    BOOST_TEST(!quantities(mi350, reads + "TCC_BUBBLE_sum=0 FETCH_SIZE=0.6")["dram_read_bytes"]);
    BOOST_TEST(results->says("TCC_EA0_RDREQ_128B_sum"));
}

BOOST_AUTO_TEST_CASE(a_limit_that_the_file_hides_is_taken_from_the_waves_measured) {
    // 8 waves on each CU, for 2 million cycles.
    const Node dynamic = quantities(mi300x, "SQ_BUSY_CU_CYCLES=6e8 SQ_WAVE_CYCLES=1.2e9 SQ_WAVES=2e5");
    BOOST_TEST(dynamic["warps_limit"].number() == 8);
    BOOST_TEST((!dynamic["warps_by_shared"] && !dynamic["shared_bytes"]));
    // Waves of 1,000 cycles end as fast as they are launched.
    BOOST_TEST(
        quantities(mi300x, "SQ_BUSY_CU_CYCLES=6e8 SQ_WAVE_CYCLES=1.2e9 SQ_WAVES=4.8e6")["warps_limit"].number() == 32);
    const std::string eight = "SQ_BUSY_CU_CYCLES=5e8 SQ_WAVE_CYCLES=1e9 SQ_WAVES=2e5";
    BOOST_TEST(quantities(mi350, eight, "128")["registers"].number() == 256);
    BOOST_TEST(quantities(mi350, eight, "256")["registers"].number() == 256);
    BOOST_TEST(quantities(mi350, "SQ_WAVES=1", "60")["registers"].number() == 120);
}

BOOST_AUTO_TEST_CASE(derived_counters_give_the_same_quantities) {
    const Node derived =
        quantities(mi210, "VALUBusy=12 SALUBusy=3 VALUUtilization=30 MfmaUtil=5 LDSBankConflict=45 LdsUtil=60 "
                          "L2CacheHit=80 FETCH_SIZE=400000 WriteSize=400000 OccupancyPercent=50 VALUInsts=10 "
                          "MemUnitBusy=70 WaveExec=10 WaveIssueWait=20 WaveDepWait=70");
    const std::map<std::string, double> expected{{"busy_vector", 0.12},
                                                 {"busy_scalar", 0.03},
                                                 {"thread_share", 0.3},
                                                 {"busy_tensor", 0.05},
                                                 {"busy_shared", 0.6},
                                                 {"shared_efficiency", 0.25},
                                                 {"l2_hit_rate", 0.8},
                                                 {"busy_dram", 0.5},
                                                 {"warps", 16},
                                                 {"vector_instructions", 10 * 67108864 / 64},
                                                 {"address_unit_busy", 0.7},
                                                 {"stall_memory", 0.7}};
    for (const auto& [name, figure] : expected) {
        BOOST_TEST_INFO(name);
        BOOST_TEST(derived[name].number() == figure);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
