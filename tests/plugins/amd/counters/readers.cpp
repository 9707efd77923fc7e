// The readers, on constructed files.
#include "workload.hpp"

#include <stallscope/text.hpp>

#include <sqlite3.h>

#include <filesystem>

namespace stallscope::test {
namespace {

void write_database(const std::string& path, const std::string& counters_view) {
    const std::string script = R"(
        PRAGMA journal_mode = WAL;
        CREATE TABLE rocpd_info_agent(absolute_index, type, name, product_name, extdata);
        INSERT INTO rocpd_info_agent VALUES (2, 'GPU', 'gfx942', 'MI300X', '{"cu_count": 304}');
        CREATE VIEW kernels AS SELECT 1 dispatch_id, 'k' name, 2 agent_abs_index, 9007199254740993 start,
            9007199254741000 "end", 64 grid_x, 2 grid_y, 1 grid_z, 64 workgroup_x, 1 workgroup_y, 1 workgroup_z,
            0 lds_size, 0 scratch_size, 8 vgpr_count, 0 accum_vgpr_count, 16 sgpr_count;
        CREATE VIEW counters_collection AS SELECT *, name kernel_name, 128 grid_size, 64 workgroup_size,
            0 lds_block_size, 'SQ_WAVES' counter_name, 2 value FROM kernels )" +
                               counters_view;
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    BOOST_REQUIRE_EQUAL(sqlite3_exec(database, script.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(readers, Workload)

BOOST_AUTO_TEST_CASE(omniperf_names_are_read_and_nothing_is_written) {
    write("old/sysinfo.csv", "gpu_soc,numCU,sclk,mclk,L2Banks,name\ngfx90a,104,1700,1600,32,mi200");
    write("old/pmc_perf.csv.gz", "Index,KernelName,gpu-id,grd,wgr,obj,SQ_WAVES,obj_1,BeginNs,EndNs\n"
                                 "0,\"k(int, int) \",2,640,64,0x7f,10.0,0x7f,9007199254740993,9007199254741000\n");
    const Results old = results_of({"analyze", path("old")});
    BOOST_TEST(column(old, "launches", "kernel") == "k(int, int) ");
    BOOST_TEST(column(old, "launches", "duration_ns") == "7");
    BOOST_TEST(column(old, "counters", "Grid_Size") == "640");
    BOOST_TEST(old.row("system", {{"name", "num_hbm_channels"}, {"basis", "assumed"}})["value"].text() == "32");
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(path("old")), {}) == 2);
}

BOOST_AUTO_TEST_CASE(a_spreadsheets_file_reads_the_same) {
    write("run/pmc_perf.csv",
          "My run\r\n\r\ndispatch_id;kernel_name;grid_size;sq_insts;start_timestamp;end_timestamp\r\n"
          "0;k;1.280;1.234,5;1.000;3.000\r\n;;;;;\r\n");
    BOOST_TEST(value(results(), "Instructions") == 1234.5);
    BOOST_TEST(value(results(), "Time") == 2000);
}

BOOST_AUTO_TEST_CASE(remarks_padding_and_a_row_of_dashes_change_nothing) {
    write("run/pmc_perf.csv",
          "Dispatch_ID,Kernel_Name,Grid_Size,SQ_INSTS,Remarks\n,,-,-,\n0,\" k(int) \",64,5,checked\n```\n");
    BOOST_TEST(column(results(), "launches", "kernel") == "k(int)");
    BOOST_TEST(value(results(), "Instructions") == 5);
}

BOOST_AUTO_TEST_CASE(level_files_are_matched_by_kernel_not_position) {
    write("run/SQ_INST_LEVEL_LDS.csv",
          "Kernel_Name,Grid_Size,SQ_INSTS_LDS,SQ_ACCUM_PREV_HIRES\n"
          "dropped,64,1,999\n\"a(int, int)\",640,1,10\nb,1280,2,60\n\"a(int, int)\",640,1,20\nc,2560,1,40\n");
    BOOST_TEST(value(results(), "Latency") == 25);
    BOOST_TEST(value(results({"-d", "1"}), "Latency") == 30);
}

BOOST_AUTO_TEST_CASE(passes_are_joined_on_the_dispatches_that_all_have) {
    std::filesystem::remove(path("run/pmc_perf.csv"));
    write("run/pmc_perf_2.csv",
          "Kernel_Name,Grid_Size,SQ_WAVES,Start_Timestamp,End_Timestamp\na,64,1,0,10\nb,64,2,0,20\na,64,3,0,30\n");
    write("run/pmc_perf_10.csv",
          "Kernel_Name,Grid_Size,SQ_WAVES,SQ_INSTS,Start_Timestamp,End_Timestamp\na,64,7,5,0,20\na,64,7,6,0,50\n");
    const Results joined = results();
    BOOST_TEST(column(joined, "counters", "SQ_WAVES") == "1 3");
    BOOST_TEST(column(joined, "counters", "SQ_INSTS") == "5 6");
    BOOST_TEST(column(joined, "launches", "duration_ns") == "15 40");
    BOOST_TEST(joined.says("1 of 3 dispatches"));
    write("run/timestamps.csv", "Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp\na,64,0,8\nb,64,0,1\na,64,0,9\n");
    BOOST_TEST(column(results(), "launches", "duration_ns") == "8 9");
}

BOOST_AUTO_TEST_CASE(the_long_form_takes_the_median_row_and_names_its_levels) {
    write("run/pmc_perf.csv",
          "GPU_ID,Dispatch_ID,Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n"
          "7,1,k,64,0,10,SQ_INSTS_LDS,4\n7,1,k,64,0,10,SQ_INST_LEVEL_LDS_ACCUM,100\n7,1,k,64,50,90,SQ_INSTS_LDS,5\n");
    const Results pivoted = results();
    BOOST_TEST(value(pivoted, "Latency") == 20);
    BOOST_TEST(value(pivoted, "Time") == 10);
    BOOST_TEST(column(pivoted, "launches", "gpu_id") == "0");
}

BOOST_AUTO_TEST_CASE(node_folders_are_read_one_after_another) {
    for (const std::string node : {"n1", "n2"}) {
        write("job/" + node + "/sysinfo.csv", sysinfo);
        write("job/" + node + "/pmc_perf.csv", pmc_perf);
    }
    BOOST_TEST(column(results_of({"amd", "-p", path("job"), "--list-nodes"}), "nodes", "node") == "n1 n2");
    BOOST_TEST(column(results_of({"amd", "-p", path("job"), "--nodes", "n2"}), "launches", "node") == "n2 n2 n2 n2");
    check_refusal({"amd", "-p", path("job"), "--nodes", "n3"}, {"n3", "n1, n2"});
}

BOOST_AUTO_TEST_CASE(a_wrong_sysinfo_is_corrected_except_for_amds_own_panels) {
    write("run/sysinfo.csv",
          replace_all(sysinfo, "gfx90a,104,8,4,64,32,1700,1600,2,1", "gfx942,304,32,4,64,32,0,,16,1"));
    BOOST_TEST(value(results(), "Clock", "Max") == 0);
    const Results corrected = results_of({"amd", "-p", path("run")});
    BOOST_TEST(corrected.says("corrected num_xcd from 1 to 8, total_l2_chan from 16 to 128"));
    BOOST_TEST(corrected.says("max_sclk:2100,max_mclk:1300"));
    BOOST_TEST(cell(corrected, "Memory bandwidth", "Peak")["value"].number() == 1.3 * 32 * 128);
    const Results told = results({"--specs-correction", "num_xcd:1,total_l2_chan:16,max_sclk:2100,max_mclk:1300"});
    BOOST_TEST((!told.says("corrected") && !told.says("assume")));
}

BOOST_AUTO_TEST_CASE(figures_that_the_input_lacks_get_one_note_and_no_panel_is_blamed) {
    write("run/sysinfo.csv",
          "gpu_arch,se_per_gpu,simd_per_cu,max_waves_per_cu,max_sclk,max_mclk\ngfx90a,8,4,32,1700,1600\n");
    const Results lacking = results_of({"analyze", path("run")});
    BOOST_TEST(lacking.says("--specs-correction cu_per_gpu:N,wave_size:N"));
    BOOST_TEST(!lacking.says("there is no variable"));
    BOOST_TEST(!results_of({"analyze", path("run"), "--specs-correction", "cu_per_gpu:104,wave_size:64"})
                    .says("--specs-correction"));
}

BOOST_AUTO_TEST_CASE(a_time_of_zero_or_less_is_absent) {
    write("bad/sysinfo.csv", sysinfo);
    write("bad/pmc_perf.csv", replace_all(replace_all(pmc_perf, "8000,10000", "8000,10"), "3000,7000", "3000,3000"));
    const Results bad = results_of({"amd", "--config-dir", path("panels"), "-p", path("bad")});
    BOOST_TEST(column(bad, "launches", "duration_ns") == "1000 - - 500");
    BOOST_TEST(column(bad, "top_kernels", "sum_ns") == "1000 500 0");
    BOOST_TEST(bad.row("kernels", {{"kernel", "a(int, int)"}})["total"].number() == 1000);
    BOOST_TEST(value(bad, "Time") == (1000 + 0 + 500) / 3.0);
    BOOST_TEST(bad.says("1 of 4 dispatches end before they start"));
    BOOST_TEST(bad.says("1 of 4 dispatches end when they start"));
    write("bad/pmc_perf.csv", replace_all(pmc_perf, "3000,7000", "3000,3000"));
    BOOST_TEST(run({"diff", path("run"), path("bad"), "--fail-on", "duration_ns > 5%"}).status == 2);
}

BOOST_AUTO_TEST_CASE(one_passes_bad_time_does_not_spoil_the_others) {
    write("run/pmc_perf.csv", collection + "1,2,k,64,SQ_WAVES,1,50,10\n1,2,k,64,SQ_INSTS,1,0,30\n");
    BOOST_TEST(column(results(), "launches", "duration_ns") == "30");
    std::filesystem::remove(path("run/pmc_perf.csv"));
    write("run/pmc_perf_0.csv", "Kernel_Name,Grid_Size,SQ_WAVES,Start_Timestamp,End_Timestamp\na,64,1,15,10\n");
    write("run/pmc_perf_1.csv", "Kernel_Name,Grid_Size,SQ_INSTS,Start_Timestamp,End_Timestamp\na,64,1,0,20\n");
    BOOST_TEST(column(results(), "launches", "duration_ns") == "20");
}

BOOST_AUTO_TEST_CASE(a_cut_inside_the_last_cell_is_noticed) {
    write("run/pmc_perf.csv", pmc_perf.substr(0, pmc_perf.size() - 1));
    BOOST_TEST(column(results(), "launches", "duration_ns") == "1000 4000 2000 500");
    write("run/pmc_perf.csv", pmc_perf.substr(0, pmc_perf.size() - 2));
    BOOST_TEST(column(results(), "launches", "duration_ns") == "1000 4000 2000");
    BOOST_TEST(results().says("breaks off"));
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,SQ_INSTS\nk,64,12");
    BOOST_TEST(results().row("counters")["Grid_Size"].number() == 64);
    BOOST_TEST(!results().row("counters")["SQ_INSTS"]);
    BOOST_TEST(results().says("Nothing shows whether that number is whole"));
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,SQ_INSTS\nk,64,120\nk,64,12");
    BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "120");
    BOOST_TEST(results().says("Cannot be trusted: the file breaks off in this row's SQ_INSTS"));
    for (const std::string whole : {"12.000", "\"12\""}) {
        write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,SQ_INSTS\nk,64,120\nk,64," + whole);
        BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "120 12");
    }
}

BOOST_AUTO_TEST_CASE(a_whole_last_row_needs_no_line_end) {
    for (const std::string rows :
         {"Dispatch_ID,Kernel_Name,Grid_Size,SQ_INSTS\n0,k,64,1001\n1,other,64,90000\n2,k,64,998",
          "Dispatch_ID,Kernel_Name,Grid_Size,Counter_Name,Counter_Value\n"
          "0,k,64,SQ_INSTS,1001\n1,other,64,SQ_INSTS,90000\n2,k,64,SQ_INSTS,998"}) {
        write("run/pmc_perf.csv", rows);
        BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "1001 90000 998");
        BOOST_TEST(!results().says("line end"));
        write("run/pmc_perf.csv", rows.substr(0, rows.size() - 1));
        BOOST_TEST(column(results(), "counters", "SQ_INSTS") == "1001 90000");
        BOOST_TEST(results().says("Cannot be trusted: the file breaks off in this row's SQ_INSTS"));
    }
}

BOOST_AUTO_TEST_CASE(damage_is_named_with_its_place) {
    write("run/pmc_perf.csv", replace_all(pmc_perf, ",600,", ",six,"));
    check_refusal(command(), {"pmc_perf.csv:3", "SQ_INSTS", "six"});
    write("run/pmc_perf.csv", replace_all(pmc_perf, ",600,", ","));
    check_refusal(command(), {"pmc_perf.csv:3", "10 cells"});
    write("run/pmc_perf.csv", pmc_perf.substr(0, pmc_perf.size() - 15));
    BOOST_TEST(results().table("launches").size() == 3U);
    BOOST_TEST(results().says("breaks off"));
    std::filesystem::remove(path("run/sysinfo.csv"));
    check_refusal(command(), {"sysinfo.csv is missing"});
}

BOOST_AUTO_TEST_CASE(rocprofv3_passes_are_joined_and_processes_follow_each_other) {
    write("out/pmc_1/host/10_agent_info.csv", agents);
    write("out/pmc_1/host/10_counter_collection.csv",
          collection + "1,Agent 3,k,64,SQ_WAVES,2.000000,0,10\n1,Agent 3,k,64,SQ_WAVES,4,0,10\n");
    write("out/pmc_1/host/11_counter_collection.csv", collection + "1,Agent 2,k,64,SQ_WAVES,5,0,10\n");
    write("out/pmc_2/host/20_counter_collection.csv",
          collection + "1,3,k,64,SQ_INSTS,7,0,30\n2,3,k,64,SQ_INSTS,9,0,50\n");
    const Results joined = results_of({"analyze", path("out")});
    BOOST_TEST(column(joined, "counters", "SQ_WAVES") == "3 5");
    BOOST_TEST(column(joined, "counters", "SQ_INSTS") == "7 9");
    BOOST_TEST(column(joined, "launches", "duration_ns") == "20 30");
    BOOST_TEST(column(joined, "launches", "gpu_id") == "1 0");
    BOOST_TEST(joined.row("system", {{"name", "sqc_per_gpu"}})["value"].text() == "160");
    BOOST_TEST(joined.row("system", {{"name", "total_l2_chan"}})["value"].text() == "128");
}

BOOST_AUTO_TEST_CASE(a_kernel_trace_is_put_in_dispatch_order) {
    const Outcome outcome =
        run({"analyze", "-", "--format", "json"},
            "Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
            "KERNEL_DISPATCH,2,2,late,50,70,8,4,2\nKERNEL_DISPATCH,2,1,early,10,15,8,1,1\n");
    BOOST_REQUIRE_EQUAL(outcome.status, 0);
    BOOST_TEST(column(Results(outcome.out), "launches", "kernel") == "early late");
    BOOST_TEST(column(Results(outcome.out), "counters", "Grid_Size") == "8 64");
}

BOOST_AUTO_TEST_CASE(a_rocpd_database_gives_counters_or_else_its_trace) {
    write_database(path("counters.db"), "");
    const Results counted = results_of({"analyze", path("counters.db")});
    BOOST_TEST(column(counted, "counters", "SQ_WAVES") == "2");
    BOOST_TEST(column(counted, "launches", "duration_ns") == "7");
    BOOST_TEST(counted.row("system", {{"name", "cu_per_gpu"}})["value"].text() == "304");
    write_database(path("trace.db"), "WHERE 0");
    BOOST_TEST(column(results_of({"analyze", path("trace.db")}), "counters", "Grid_Size") == "128");
    write("cut.db", read_whole(path("trace.db")).substr(0, 5000));
    check_refusal({"analyze", path("cut.db")}, {"cut.db", "not a sound database"});
}

BOOST_AUTO_TEST_CASE(every_format_gives_the_same_launch) {
    for (const std::string input : {"rocprofv3", "1_results.db", "1_results.json", "long"}) {
        BOOST_TEST_INFO_SCOPE(input);
        const Results read = results_of({"analyze", source_path("tests/plugins/amd/counters/data/" + input)});
        BOOST_TEST(column(read, "launches", "kernel") == "add(float*, int)");
        BOOST_TEST(column(read, "launches", "duration_ns") == (input == "long" ? "90500" : "90000"));
        BOOST_TEST(column(read, "launches", "arch") == (input == "long" ? "gfx90a" : "gfx942"));
    }
}

BOOST_AUTO_TEST_CASE(a_view_that_never_ends_is_refused) {
    write_database(path("loop.db"),
                   "WHERE (WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n)");
    check_refusal({"analyze", path("loop.db")}, {"does not come to an end"});
}

BOOST_AUTO_TEST_CASE(a_deleted_row_keeps_the_others_level_rows) {
    write("run/pmc_perf.csv", "Dispatch_ID,Kernel_Name,Grid_Size,SQ_INSTS\n1,k,64,5\n");
    write("run/SQ_INST_LEVEL_LDS.csv",
          "Dispatch_ID,Kernel_Name,Grid_Size,SQ_INSTS_LDS,SQ_ACCUM_PREV_HIRES\n0,k,64,1,999\n1,k,64,1,10\n");
    BOOST_TEST(value(results(), "Latency") == 10);
}

BOOST_AUTO_TEST_CASE(an_empty_pass_costs_only_its_counters) {
    std::filesystem::remove(path("run/pmc_perf.csv"));
    write("run/pmc_perf_0.csv", "Kernel_Name,Grid_Size,SQ_INSTS\n");
    write("run/pmc_perf_1.csv", "");
    write("run/pmc_perf_2.csv", "Kernel_Name,Grid_Size,SQ_WAVES\na,64,7\n");
    const Results sound = results();
    BOOST_TEST(column(sound, "counters", "SQ_WAVES") == "7");
    BOOST_TEST(sound.says("left out"));
}

BOOST_AUTO_TEST_CASE(each_node_keeps_its_own_chip) {
    for (const std::string units : {"104", "110"}) {
        write("chips/" + units + "/sysinfo.csv", replace_all(sysinfo, "104", units));
        write("chips/" + units + "/pmc_perf.csv", pmc_perf);
    }
    const Results both = results_of({"amd", path("chips")});
    BOOST_TEST(column(both, "quantities", "multiprocessors") == "104 104 104 104 110 110 110 110");
    BOOST_TEST(both.says("the GPUs differ"));
}

BOOST_AUTO_TEST_CASE(ranks_keep_their_own_gpus_counters) {
    write("v3/pass_1/1_counter_collection.csv", collection + "1,2,k,64,TCC_HIT_sum,900,0,100\n");
    write("v3/pass_1/2_counter_collection.csv", collection + "1,3,k,64,TCC_HIT_sum,100,0,900\n");
    write("v3/pass_2/3_counter_collection.csv", collection + "1,3,k,64,TCC_MISS_sum,900,0,900\n");
    write("v3/pass_2/4_counter_collection.csv", collection + "1,2,k,64,TCC_MISS_sum,100,0,100\n");
    for (const std::string process : {"pass_1/1", "pass_1/2", "pass_2/3", "pass_2/4"}) {
        write("v3/" + process + "_agent_info.csv", agents);
    }
    write("v3/pass_2/5_counter_collection.csv", "");
    BOOST_TEST(column(results_of({"analyze", path("v3")}), "counters", "TCC_MISS_sum") == "100 900");

    const std::string both = write("both.csv", collection + "1,2,k,64,SQ_WAVES,100,0,10\n1,3,k,64,SQ_WAVES,900,0,10\n");
    BOOST_TEST(column(results_of({"analyze", both}), "counters", "SQ_WAVES") == "100 900");
}

BOOST_AUTO_TEST_CASE(hand_picked_counters_are_shown) {
    const Outcome outcome = run({"analyze", write("few.csv", collection + "1,2,k,64,FETCH_SIZE,1500,0,10\n")});
    BOOST_TEST(contains(outcome.out, "FETCH_SIZE"));
    BOOST_TEST(contains(outcome.out, "1,500"));
}

BOOST_AUTO_TEST_CASE(rounded_timestamps_give_no_duration) {
    write("run/pmc_perf.csv", "Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp\nk,64,1.23456E+14,1.23457E+14\n");
    BOOST_TEST(column(results(), "launches", "duration_ns") == "-");
    BOOST_TEST(results().says("spreadsheet"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
