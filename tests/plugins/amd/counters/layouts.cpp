// What each release of AMD's profilers leaves behind, on constructed files.
#include "workload.hpp"

#include <filesystem>

namespace stallscope::test {

BOOST_FIXTURE_TEST_SUITE(layouts, Workload)

BOOST_AUTO_TEST_CASE(levels_are_found_wherever_a_release_keeps_them) {
    // 1,468,006,400 requests in flight over 2,097,152 instructions, as in the level files of examples/amd/before.
    for (const char* name : {"results-layout-levels", "levels-inside"}) {
        const Results results = analysed(name);
        BOOST_TEST(results.row("quantities", {{"launch", "0"}})["memory_latency"].number() == 700, name);
        BOOST_TEST(results.row("findings", {{"launch", "0"}, {"rank", "1"}})["cause"].text() == "bank-conflicts", name);
    }
    std::filesystem::remove(path("run/pmc_perf.csv"));
    write("run/results_pmc_perf_0.csv.gz", collection + "1,2,k,64,SQ_INSTS_LDS,4,0,10\n");
    write("run/results_SQ_INST_LEVEL_LDS.csv", collection + "1,2,k,64,SQ_ACCUM_PREV_HIRES,100,0,10\n");
    BOOST_TEST(value(results(), "Latency") == 25);
}

BOOST_AUTO_TEST_CASE(passes_with_guids_are_joined_and_their_ranks_stay_apart) {
    write("run/pmc_perf.csv", "GUID,GPU_ID,Dispatch_ID,Kernel_Name,Grid_Size,Counter_Name,Counter_Value\n"
                              "a,2,0,k,64,SQ_WAVES,1\nb,3,1,k,64,SQ_WAVES,2\n"
                              "c,3,0,k,64,SQ_INSTS,20\nd,2,1,k,64,SQ_INSTS,10\n");
    BOOST_TEST(column(results(), "counters", "SQ_WAVES") == "1 2");
    BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "10 20");
}

BOOST_AUTO_TEST_CASE(multiplexed_counters_come_from_the_nearest_like_dispatch) {
    write("run/pmc_perf.csv", "Dispatch_ID,Kernel_Name,Grid_Size,Counter_Name,Counter_Value\n"
                              "0,k,64,SQ_WAVES,1\n1,k,64,SQ_INSTS,10\n2,k,128,SQ_WAVES,2\n3,other,64,SQ_INSTS,99\n"
                              "4,k,64,SQ_WAVES,3\n5,k,64,SQ_INSTS,30\n");
    BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "- 10 - 99 - 30");
    write("run/profiling_config.yaml", "iteration_multiplexing: kernel_launch_params\n");
    const Results by_shape = results();
    BOOST_TEST(column(by_shape, "counters", "SQ_INSTS") == "10 10 - 99 10 30");
    BOOST_TEST(column(by_shape, "counters", "SQ_WAVES") == "1 1 2 - 3 3");
    BOOST_TEST(column(by_shape, "launches", "filled_in") == "1 1 0 0 1 1");
    BOOST_TEST(by_shape.says("4 of 6 dispatches have counters filled in"));
    write("run/profiling_config.yaml", "iteration_multiplexing: kernel\n");
    BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "10 10 10 99 10 30");
}

BOOST_AUTO_TEST_CASE(processes_that_share_a_file_are_never_averaged) {
    BOOST_TEST(column(analysed("two-ranks.db"), "counters", "SQ_INSTS") == "100 900");
    const std::string first = "1,2,k,64,SQ_WAVES,100,50,60\n";
    const std::string second = "1,2,k,64,SQ_WAVES,900,7000,7090\n";
    const Results with_headers = results_of({"analyze", write("cat.csv", collection + first + collection + second)});
    BOOST_TEST(column(with_headers, "launches", "duration_ns") == "10 90");
    BOOST_TEST(column(with_headers, "launches", "start_ns") == "0 0");
    const Results without = results_of({"analyze", write("tail.csv", collection + first + second)});
    BOOST_TEST(column(without, "counters", "SQ_WAVES") == "100 900");
}

BOOST_AUTO_TEST_CASE(each_launch_has_the_gpu_and_clock_of_its_own_process) {
    write("out/x_agent_info.csv", "Guid,Node_Id,Logical_Node_Id,Agent_Type,Name,Cu_Count,Max_Engine_Clk_Fcompute\n"
                                  "a,1,0,GPU,gfx908,120,1500\na,4,1,GPU,gfx90a,104,1700\nb,1,1,GPU,gfx942,304,2100\n");
    write("out/x_counter_collection_trace.csv",
          "Guid," + collection + "a,1,Agent 1,k,64,SQ_WAVES,1,0,1000\nb,1,Agent 1,k,64,SQ_WAVES,1,0,1000\n");
    const Results mixed = results_of({"analyze", path("out")});
    BOOST_TEST(column(mixed, "launches", "arch") == "gfx90a gfx942");
    BOOST_TEST(column(mixed, "launches", "gpu_id") == "1 0");
    BOOST_TEST(column(mixed, "quantities", "cycles") == "1700 2100");
}

BOOST_AUTO_TEST_CASE(databases_and_json_give_what_they_have) {
    const Results traced = analysed("rocm70-trace.db");
    BOOST_TEST(column(traced, "launches", "grid") == "16x1x1");
    BOOST_TEST(column(traced, "launches", "block") == "256x1x1");
    const std::string json = read_whole(source_path("tests/plugins/amd/counters/data/counters_results.json"));
    const std::string record = R"({"counter_id":{"handle":9},"value":1024})";
    const Results counted = results_of({"analyze", write("c.json", replace_all(json, record, record + "," + record))});
    BOOST_TEST(column(counted, "launches", "duration_ns") == "50000");
    BOOST_TEST(column(counted, "launches", "arch") == "gfx90a");
    BOOST_TEST(column(counted, "counters", "SQ_WAVES") == "2048");
    write("odd #1?/100%.db.gz", read_whole(source_path("tests/plugins/amd/counters/data/two-ranks.db")));
    BOOST_TEST(results_of({"analyze", path("odd #1?/100%.db.gz")}).table("launches").size() == 2U);
    write("odd #1?/50%.db", read_whole(path("odd #1?/100%.db.gz")));
    BOOST_TEST(results_of({"analyze", path("odd #1?/50%.db")}).table("launches").size() == 2U);
}

BOOST_AUTO_TEST_CASE(the_first_rocprofs_folder_is_one_run) {
    write("old/results.csv", "Index,KernelName,gpu-id,grd,wgr,BeginNs,EndNs\n0,blur,2,640,64,100,150\n");
    write("old/results.stats.csv", "Name,Calls,TotalDurationNs\nblur,1,50\n");
    write("old/traffic.csv", "Index,KernelName,gpu-id,grd,wgr,FETCH_SIZE\n0,blur,2,640,64,3.0\n");
    write("old/results.sysinfo.txt", "Agent 1\n  Name: EPYC\n  Node: 0\nAgent 2\n  Name: gfx90a\n  Node: 2\n"
                                     "  Compute Unit: 110\n  Wavefront Size: 64(0x40)\n    Name: amdgcn-amd\n");
    const Results old = results_of({"analyze", path("old")});
    BOOST_TEST(column(old, "launches", "duration_ns") == "50");
    BOOST_TEST(column(old, "launches", "grid") == "10");
    BOOST_TEST(column(old, "quantities", "dram_read_bytes") == "3072");
    BOOST_TEST(column(old, "quantities", "multiprocessors") == "110");
    BOOST_TEST(!analysed("rocprof-v1").says("holds no GPU work"));
    BOOST_TEST(column(analysed("rocprofv2-short-rows.csv"), "launches", "duration_ns") == "50000 60000");
}

BOOST_AUTO_TEST_CASE(a_pass_that_counted_other_kernels_loses_none) {
    write("v3/pmc_1/1_counter_collection.csv", collection + "1,2,a,64,SQ_WAVES,1,0,10\n2,2,a,64,SQ_WAVES,2,0,10\n");
    write("v3/pmc_2/2_counter_collection.csv", collection + "2,2,a,64,SQ_INSTS,7,0,10\n");
    write("v3/pmc_3/3_counter_collection.csv", collection + "3,2,b,64,SQ_INSTS_LDS,9,0,10\n");
    const Results joined = results_of({"analyze", path("v3")});
    BOOST_TEST(column(joined, "launches", "kernel") == "a a b");
    BOOST_TEST(column(joined, "counters", "SQ_INSTS") == "- 7 -");
}

BOOST_AUTO_TEST_CASE(runs_side_by_side_are_inputs_of_their_own) {
    for (const std::string folder : {"all/a/", "all/b/MI200/"}) {
        write(folder + "sysinfo.csv", sysinfo);
        write(folder + "pmc_perf.csv", pmc_perf);
    }
    for (const std::string file : {"before/host/1", "after/host/2", "passes/pmc_1/host/3"}) {
        write("all/" + file + "_counter_collection.csv", collection + "1,2,k,64,SQ_WAVES,1,0,10\n");
    }
    write("all/passes/pmc_2/host/4_counter_collection.csv", collection + "1,2,k,64,SQ_INSTS,1,0,10\n");
    const Results all = results_of({"analyze", path("all")});
    BOOST_TEST(all.table("inputs").size() == 5U);
    BOOST_TEST(all.table("launches").size() == 4U + 4 + 3);
    const Results compared = results({"-p", path("all/a")});
    BOOST_TEST(column(compared, "kernels", "launches") == "1 2 1 1 2 1");
}

BOOST_AUTO_TEST_CASE(a_database_that_is_not_read_is_named) {
    const std::string header = std::string("SQLite format 3") + '\0';
    check_refusal({"analyze", write("a.db", header + "compute_kernel compute_workload")},
                  {"analysis database", "workload folder"});
    check_refusal({"analyze", write("b.db", header + "KERN(KernelName, BeginNs)")}, {"first rocprof", "CSV"});
}

BOOST_AUTO_TEST_CASE(counters_that_are_all_zero_were_not_counted) {
    write("z/1_agent_info.csv", agents);
    write("z/1_counter_collection.csv", collection + "1,2,k,64,SQ_WAVES,1,0,1000\n1,2,k,64,SQ_INSTS,0,0,1000\n"
                                                     "1,2,k,64,SQ_ACTIVE_INST_VALU,0,0,1000\n");
    const Results zero = results_of({"analyze", path("z")});
    BOOST_TEST(zero.says("Cannot be trusted: nothing was counted in 1 of 1"));
    BOOST_TEST(!zero.row("quantities")["busy_vector"]);
    write("z/1_counter_collection.csv", collection + "1,2,k,64,SQ_LDS_BANK_CONFLICT,0,0,1000\n");
    BOOST_TEST(column(results_of({"analyze", path("z")}), "counters", "SQ_LDS_BANK_CONFLICT") == "0");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
