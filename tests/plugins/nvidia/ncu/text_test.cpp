// Constructed exports, laid out as Nsight Compute prints them.
#include "read.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

const std::string raw_header =
    R"("ID","Process ID","Process Name","Kernel Name","Stream","Block Size","Grid Size","Device","CC",)"
    R"("gpu__time_duration.sum","dram__bytes.sum.per_second","sm__cycles_active.avg","inst_executed")"
    "\n"
    R"("","","","","","","","","","usecond","Gbyte/second","cycle","inst")"
    "\n";

std::string raw_row(int id, const std::string& kernel, const std::string& figures) {
    return '"' + std::to_string(id) + R"(","77","app",")" + kernel + R"x(","7","(32, 4, 1)","(10, 1, 1)","0","8.6",)x" +
           figures + "\n";
}

const std::string two_launches = raw_header +
                                 raw_row(0, "scale(float *, int)", R"x("1,234.50","2.25","n/a","12 (8; 4)")x") +
                                 raw_row(1, "sum(float *)", R"("3","no data","1,500","5; 6")");

const std::string details_header =
    R"("ID","Process ID","Kernel Name","CC","Section Name","Body Item Label","Metric Name",)"
    R"("Metric Unit","Metric Value","Rule Name","Rule Description")"
    "\n";

std::string details_row(const std::string& label, const std::string& unit, const std::string& value,
                        const std::string& table = "") {
    return R"("0","77","k","9.0","Section",")" + table + R"(",")" + label + R"(",")" + unit + R"(",")" + value +
           "\",\n";
}

std::string source_page() { return read_whole(data_path("source.csv")); }

struct Files {
    Scratch scratch;
    std::string write(const std::string& text) const { return scratch.write("export.csv", text); }
    Results read(const std::string& text, const Arguments& flags = {}) const { return read_nvidia(write(text), flags); }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(text, Files)

BOOST_AUTO_TEST_CASE(raw_page_gives_base_units_and_skips_the_programs_output) {
    std::string text = "==PROF== Connected\n12 items, \"odd\nworking..." + two_launches + "done, 3\n";
    text.insert(text.find(R"("1","77")"), "5, 6, 7\n==PROF== Profiling\n");
    const Results results = read(text);
    BOOST_TEST_REQUIRE(results.table("launches").size() == 2U);
    const Node launch = results.table("launches").at(0);
    BOOST_TEST(launch["kernel"].text() == "scale(float *, int)");
    BOOST_TEST(launch["duration_ns"].number() == 1234500);
    BOOST_TEST(launch["arch"].text() == "sm_86");
    BOOST_TEST(launch["block"].text() == "32x4x1");
    BOOST_TEST(counter(results, "launch__block_size") == 128);
    BOOST_TEST(counter(results, "dram__bytes.sum.per_second") == 2.25e9);
    BOOST_TEST(std::isnan(counter(results, "dram__bytes.sum.per_second", 1)));
    BOOST_TEST(std::isnan(counter(results, "sm__cycles_active.avg")));
    BOOST_TEST(counter(results, "inst_executed") == 12);
    BOOST_TEST(counter(results, "inst_executed", 1) == 11);
}

BOOST_AUTO_TEST_CASE(every_locale_gives_the_same_figures) {
    for (const char* figures : {R"("1,234.5","0.25","1,500","7")", R"("1.234,5","0,25","1.500","7")",
                                "\"1\u202f234,5\",\"0,25\",\"1\u00a0500\",\"7\"", R"("1'234.5","0.25","1'500","7")",
                                // Six decimals ignore the locale, and "CC" always does.
                                R"("1234.500000","0.250000","1.500","7")", R"("1234.500000","0.250000","1,500","7")"}) {
        BOOST_TEST_CONTEXT(figures) {
            const Results results = read(raw_header + raw_row(0, "k", figures));
            BOOST_TEST(counter(results, "gpu__time_duration.sum") == 1234500);
            BOOST_TEST(counter(results, "dram__bytes.sum.per_second") == 0.25e9);
            BOOST_TEST(counter(results, "sm__cycles_active.avg") == 1500);
        }
    }
}

BOOST_AUTO_TEST_CASE(exports_of_several_ranks_may_share_a_file) {
    const Results results = read(two_launches + replace_all(two_launches, "usecond", "ms"));
    BOOST_TEST_REQUIRE(results.table("launches").size() == 4U);
    BOOST_TEST(counter(results, "gpu__time_duration.sum", 1) == 3e3);
    BOOST_TEST(counter(results, "gpu__time_duration.sum", 3) == 3e6);
}

BOOST_AUTO_TEST_CASE(many_launches_keep_their_order_whatever_the_threads) {
    constexpr int count = 9000;
    std::string text = raw_header;
    for (int id = 0; id < count; ++id) {
        text += raw_row(id, "k", '"' + std::to_string(id) + R"(.50","1","2","3")");
    }
    for (const char* jobs : {"1", "3"}) {
        const Results results = read(text, {"--jobs", jobs, "--launch", "8123"});
        BOOST_TEST(results.row("launches")["duration_ns"].number() == 8123500);
    }
}

BOOST_AUTO_TEST_CASE(id_picks_by_the_profilers_number) {
    const std::string path = write(raw_header + raw_row(40, "a", "1,1,1,1") + raw_row(41, "b", "1,1,1,1"));
    BOOST_TEST(results_of({"nvidia", "-i", path, "-id", "41"}).row("launches")["kernel"].text() == "b");
    check_refusal({"nvidia", "-i", path, "-id", "1"}, {"no launch has the ID 1"});
}

BOOST_AUTO_TEST_CASE(nvtx_columns_filter_launches) {
    const std::string text =
        R"("ID","Process ID","thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg",)"
        R"x("Kernel Name","gpu__time_duration.sum"
"","","","","ns"
"0","7","7  ""<default domain>:step:none:none:none:none:none:none""  ""lib:aten::mm:none:none:none:none:ASCII:aten::mm"" ","a","5"
"1","7","","b","6"
)x";
    BOOST_TEST(read(text, {"--nvtx", "aten::mm"}).row("launches")["nvtx"].text() == "step/aten::mm");
    check_refusal({"analyze", write(text), "--nvtx", "stp"}, {"did you mean \"step\""});
}

BOOST_AUTO_TEST_CASE(details_page_maps_display_names) {
    const Results results = read(
        details_header + details_row("Elapsed Cycles", "cycle", "90.985") + details_row("Duration", "us", "89,73") +
        details_row("Memory Throughput", "%", "90,5") + details_row("Memory Throughput", "Gbyte/s", "534,25") +
        details_row("Stall Long Scoreboard", "inst", "110,75") + details_row("L2: T Sectors", "%", "40") +
        details_row("Tensor (FP)", "%", "3", "Pipe Utilization (% of active cycles)") +
        details_row("Mine (sm__mine.sum)", "", "8") +
        R"x("0","77","k","9.0","Rules","","","","","Rule","A total of 96 excessive sectors (75% of the total 128 sectors).")x"
        "\n");
    BOOST_TEST(results.row("launches")["duration_ns"].number() == 89730);
    BOOST_TEST(counter(results, "gpc__cycles_elapsed.max") == 90985);
    BOOST_TEST(counter(results, "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed") == 90.5);
    BOOST_TEST(counter(results, "dram__bytes.sum.per_second") == 534.25e9);
    BOOST_TEST(counter(results, "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio") == 110.75);
    BOOST_TEST(counter(results, "lts__t_sectors.avg.pct_of_peak_sustained_elapsed") == 40);
    BOOST_TEST(counter(results, "sm__pipe_tensor_op_hmma_cycles_active.avg.pct_of_peak_sustained_active") == 3);
    BOOST_TEST(counter(results, "sm__mine.sum") == 8);
    BOOST_TEST(counter(results, "memory_l2_theoretical_sectors_global_ideal") == 32);
}

BOOST_AUTO_TEST_CASE(details_page_without_stalls_names_the_flag) {
    const Results results =
        read(details_header + details_row("Duration", "us", "2") +
             details_row("Issued Ipc Active", "inst/cycle", "2.00") + details_row("Issue Slots Busy", "%", "20"));
    BOOST_TEST(results.says("--print-details all"));
    BOOST_TEST(counter(results, "sm__inst_issued.avg.pct_of_peak_sustained_elapsed") ==
               20); // it would be 50 while active
}

BOOST_AUTO_TEST_CASE(gui_exports_go_either_way) {
    for (const char* text : {"ID,0,1\nFunction Name,a,b\nDevice Name,H100,H100\nGrid Size,\"  4,  2,  1\",\"8, 1, 1\"\n"
                             "gpu__time_duration.sum [us],1.5,2.5\ninst_executed [inst],30 {3},{1}\n",
                             "ID,Function Name,Device Name,Grid Size,Duration [usecond],inst_executed [inst]\n"
                             "0,a,H100,\"  4,  2,  1\",1.5,30 {3}\n1,b,H100,\"8, 1, 1\",2.5,{1}\n"}) {
        const Results results = read(text);
        BOOST_TEST(results.row("launches", {{"kernel", "b"}, {"device", "H100"}})["duration_ns"].number() == 2500);
        BOOST_TEST(counter(results, "launch__grid_size") == 8);
        BOOST_TEST(counter(results, "inst_executed") == 30);
    }
}

BOOST_AUTO_TEST_CASE(plain_text_of_old_and_new_releases) {
    const Results results = read_nvidia(data_path("plain.txt"));
    const Node first = results.row("launches", {{"kernel", "void k<1, 2>(int)"}, {"nvtx", "step"}, {"process", "app"}});
    BOOST_TEST(first["duration_ns"].number() == 89730);
    BOOST_TEST(counter(results, "memory_l1_wavefronts_shared_ideal") == 10);
    BOOST_TEST(counter(results, "gpc__cycles_elapsed.max") == 90985);
    BOOST_TEST(results.row("launches", {{"kernel", "old(int, float)"}})["duration_ns"].number() == 1.5e6);
    BOOST_TEST(counter(results, "smsp__inst_executed.sum", 1) == 2000);
    BOOST_TEST(results.row("launches", {{"invocations", "3"}, {"nvtx", "epoch"}})["duration_ns"].number() == 2250);
}

BOOST_AUTO_TEST_CASE(source_page_leaves_headers_out_and_counts_each_instruction_once) {
    const Results results = read(source_page());
    BOOST_TEST(results.row("launches")["kernel"].text() == "sum(float *)");
    BOOST_TEST(counter(results, "smsp__pcsamp_sample_count") == 35);
    BOOST_TEST(results.table("lines").size() == 2U);
    BOOST_TEST(results.row("lines", {{"line", "4"}, {"samples", "30"}})["stall_long_scoreboard"].number() == 25);
    BOOST_TEST(results.row("lines", {{"line", "9"}, {"samples", "35"}})["text"].text() ==
               R"(  printf("%s","a,b"); add(p);)");
    BOOST_TEST(results.row("sass", {{"memory_type", "Global"}})["text"].text() == "RED.E.ADD [R2], R0");
}

BOOST_AUTO_TEST_CASE(source_text_may_end_in_a_carriage_return) {
    const Results results = read(replace_all(source_page(), R"(;","-")", ";\r\",\"-\""));
    BOOST_TEST(results.table("sass").size() == 2U);
    BOOST_TEST(results.row("lines", {{"line", "4"}, {"samples", "30"}})["text"].text() == "  return atomicAdd(p, x);");
}

BOOST_AUTO_TEST_CASE(source_page_joins_the_launch_of_its_kernel) {
    const std::string page = scratch.write("source.csv", source_page());
    const Results results = read(two_launches, {"-s", page});
    BOOST_TEST(results.rows("lines", {{"launch", "1"}}).size() == 2U);
    BOOST_TEST(results.rows("lines", {{"launch", "0"}}).empty());
    BOOST_TEST(read(raw_header + raw_row(0, "other", "1,1,1,1"), {"-s", page}).says("not among the launches"));
    check_refusal({"analyze", write(two_launches), "-s", write(two_launches)}, {"is no source page"});
}

BOOST_AUTO_TEST_CASE(a_run_in_which_the_profiler_reports_an_error_passes_no_gate) {
    const std::string crashed = scratch.write("crashed.csv", two_launches + "==ERROR== LaunchFailed\n");
    const Results results = results_of({"diff", write(two_launches), crashed, "--fail-on", "duration_ns > 5%"}, 2);
    BOOST_TEST(results.row("gates")["result"].text() == "not judged");
    BOOST_TEST(results.says("the profiler said: ==ERROR== LaunchFailed"));
}

BOOST_AUTO_TEST_CASE(damage_is_named_with_its_place) {
    check_refusal({"analyze", write(two_launches.substr(0, two_launches.size() - 20))}, {"export.csv:4", "cut off"});
    check_refusal({"analyze", write(raw_header)}, {"export.csv", "holds no launch"});
    check_refusal({"analyze", write("==PROF== Connected\n==ERROR== ERR_NVGPUCTRPERM - no permission\n")},
                  {"export.csv:2", "ERR_NVGPUCTRPERM"});
    const Results results = read(two_launches + raw_row(2, "k", R"("1x2","1","1","1")") + raw_row(3, "k", "1"));
    BOOST_TEST(results.table("launches").size() == 3U);
    BOOST_TEST(results.says("\"1x2\" is no number, and 1 more"));
}

BOOST_AUTO_TEST_CASE(every_public_export_gives_its_launches, *needs_corpus()) {
    struct Known {
        const char* file;
        std::size_t launches;
        const char* metric;
        double value; ///< as the file prints it, in base units
    };
    for (const Known& known : {Known{"raw_rtx3060_2022.1.csv", 1, "gpu__time_duration.sum", 13317280},
                               {"source_rtx3060_2022.1.csv", 1, "inst_executed", 67108864},
                               {"raw_gtx1080_legacy.txt", 3, "inst_executed", 344},
                               {"details_cc75_base_units.csv", 1, "gpu__time_duration.sum", 21058944},
                               {"details_rtx5090.csv", 1, "gpu__time_duration.sum", 4740},
                               {"details_older_with_stdout.csv", 1, "dram__bytes.sum", 66048},
                               {"gui_h800_transposed.csv", 1, "gpu__time_duration.sum", 741860},
                               {"text_cc75_full.txt", 1, "gpc__cycles_elapsed.max", 6549535}}) {
        BOOST_TEST_CONTEXT(known.file) {
            const Results results = read_nvidia(corpus_path(std::string("nvidia/public/") + known.file));
            BOOST_TEST(results.table("launches").size() == known.launches);
            BOOST_TEST(counter(results, known.metric) == known.value);
            BOOST_TEST(results.rows("diagnostics", {{"severity", "warning"}}).empty());
        }
    }
    const Results joined = read_nvidia(corpus_path("nvidia/public/raw_rtx3060_2022.1.csv"),
                                       {"-s", corpus_path("nvidia/public/source_rtx3060_2022.1.csv")});
    BOOST_TEST(joined.row("lines", {{"file", "vector_add.cu"}, {"line", "19"}})["samples"].number() == 268249);
}

BOOST_AUTO_TEST_CASE(a_launchers_prefix_changes_nothing) {
    const auto tagged = [](const std::string& text, const std::string& tag) {
        return tag + replace_all(trim(text), "\n", "\n" + tag) + "\n";
    };
    for (const std::string& text : {two_launches, read_whole(data_path("plain.txt"))}) {
        const std::string clean = read(text).table("counters").json().text();
        for (const char* tag : {"0: ", " 12: ", "[1,0]<stdout>:", "2026-01-31T10:00:00.1234567Z "}) {
            BOOST_TEST(read(tagged(text, tag)).table("counters").json().text() == clean, tag);
        }
    }
    check_refusal({"analyze", write(tagged(two_launches, "0: ") + tagged(two_launches, "1: "))}, {"several ranks"});
}

BOOST_AUTO_TEST_CASE(three_decimals_of_a_scaled_unit_are_decimals) {
    const Results results = read(details_header + details_row("Duration", "us", "2.016"));
    BOOST_TEST(results.row("launches")["duration_ns"].number() == 2016);
}

BOOST_AUTO_TEST_CASE(a_header_with_sorted_columns_is_recognised) {
    std::string header;
    std::string row;
    for (int column = 0; column < 500; ++column) {
        header += "dram__metric_" + std::to_string(column) + ".sum,";
        row += "1,";
    }
    const std::string text = header + "gpu__time_duration.sum [ns],ID,Kernel Name\n" + row + "70,0,k\n";
    BOOST_TEST(results_of({"analyze", write(text)}).row("launches")["duration_ns"].number() == 70);
}

BOOST_AUTO_TEST_CASE(a_source_page_goes_to_its_own_instance) {
    const std::string page =
        scratch.write("page.csv", "\"Kernel Name\",\"void f<float>(float *)\"\n"
                                  "\"Address\",\"Source\",\"Warp Stall Sampling (All Samples)\",\"Instructions "
                                  "Executed\"\n\"0x10\",\"EXIT\",\"5\",\"1\"\n");
    for (const char* name : {"void f<float>(float *)", "_Z1fIfEvPT_"}) {
        const std::string figures = R"("1","1","1","1")";
        const std::string text =
            raw_header + raw_row(0, "void f<double>(double *)", figures) + raw_row(1, name, figures);
        BOOST_TEST(results_of({"nvidia", write(text), "-s", page}).row("sass")["launch"].integer() == 1);
    }
}

BOOST_AUTO_TEST_CASE(a_rule_names_the_busiest_pipe) {
    const Results results =
        read(details_header + details_row("Duration", "us", "2.50") +
             R"("0","77","k","9.0","Section","","","","","HighPipeUtilization",)"
             R"("FP64 is the highest-utilized pipeline (86.4%) based on active cycles, taking into account")"
             "\n");
    BOOST_TEST(results.row("counters")["sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active"].number() ==
               86.4);
}

BOOST_AUTO_TEST_CASE(a_few_stalls_give_no_finding) {
    const std::string text =
        details_header + details_row("gpu__time_duration.sum", "us", "900.00") +
        details_row("smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio", "inst", "22.19");
    BOOST_TEST(results_of({"analyze", write(text)}).rows("findings").empty());
}

BOOST_AUTO_TEST_CASE(plain_text_may_have_empty_lines_and_says_when_it_is_cut) {
    const std::string text = read_whole(data_path("plain.txt"));
    BOOST_TEST(read(replace_all(text, "\n", "\n\n")).table("counters").json().text() ==
               read(text).table("counters").json().text());
    BOOST_TEST(read(text + "\n    OPT   Est. Spee").says("cut off"));
}

BOOST_AUTO_TEST_CASE(pasted_text_gives_the_figures_of_the_intact_text) {
    const std::string text = read_whole(data_path("pasted.txt"));
    const Results intact = read(text);
    BOOST_TEST(counter(intact, "gpc__cycles_elapsed.max") == 300000);
    BOOST_TEST(counter(intact, "launch__waves_per_multiprocessor") == 3.25);
    BOOST_TEST(counter(intact, "memory_l1_wavefronts_shared_ideal") == 10);
    std::string collapsed = text;
    while (contains(collapsed, "  ")) {
        collapsed = replace_all(collapsed, "  ", " ");
    }
    for (const std::string& pasted :
         {collapsed, replace_all(collapsed, "\n ", "\n"), replace_all(text, "  ", "\u00a0\u00a0"),
          replace_all(text, "  ", " \u00a0"), "> > " + replace_all(text, "\n", "\n> > ") + "\n"}) {
        BOOST_TEST(read(pasted).table("counters").json().text() == intact.table("counters").json().text(), pasted);
    }
    const std::string nameless = text.substr(text.find('\n') + 1);
    const Results two = results_of({"analyze", write(nameless + replace_all(nameless, "200.00", "400.00"))});
    BOOST_TEST(two.row("launches", {{"launch", "1"}})["duration_ns"].number() == 400000);
    BOOST_TEST(two.says("the line that names the kernel is missing"));
}

BOOST_AUTO_TEST_CASE(a_failed_measurement_is_distrusted) {
    for (const std::string& text :
         {replace_all(read_whole(data_path("pasted.txt")), "  200.00", " (!) nan"),
          raw_header + raw_row(0, "k", R"("nan","nan","nan","nan")"),
          raw_header + raw_row(0, "k", R"("0","0","0","0")"), details_header + details_row("Duration", "us", "nan")}) {
        const Results results = read(text);
        BOOST_TEST(results.says("Cannot be trusted: the measurement failed"), text);
        BOOST_TEST(!results.row("launches", {{"failed", "1"}})["duration_ns"]);
    }
    BOOST_TEST(!read(raw_header + raw_row(0, "k", R"("1","nan","1","1")")).says("failed"));
}

BOOST_AUTO_TEST_CASE(the_profilers_warning_of_a_debug_build_is_passed_on) {
    const std::string warning = "Warning: This kernel was compiled in debug mode. Behavior can differ.\n";
    const std::string text = read_whole(data_path("pasted.txt"));
    const Results one = read(text + replace_all(text, "CC 8.6\n", "CC 8.6\n    " + warning) + text);
    BOOST_TEST(one.row("launches", {{"debug_build", "1"}})["launch"].integer() == 1);
    BOOST_TEST(one.says("was compiled in debug mode (-G)"));
    BOOST_TEST(read(warning + two_launches).rows("launches", {{"debug_build", "1"}}).size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_raw_page_shows_a_debug_build_by_its_stalls) {
    const std::string header = "ID,Kernel Name,smsp__average_warps_issue_stalled_wait_per_issue_active.ratio,"
                               "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active,"
                               "smsp__issue_active.avg.pct_of_peak_sustained_active\n,,inst,%,%\n";
    const Results results = read(header + "0,optimised,3.9,22,50\n1,debug,13.9,26,17\n2,tensor_chain,13.9,1,17\n");
    BOOST_TEST(results.rows("launches", {{"debug_build", "1"}}).size() == 1U);
    BOOST_TEST(results.says("Cannot be trusted: debug waits after every instruction"));
}

BOOST_AUTO_TEST_CASE(a_table_that_is_not_closed_is_cut_off) {
    const std::string text = read_whole(data_path("pasted.txt"));
    const Results results = read(text.substr(0, text.find("    Duration")));
    BOOST_TEST(results.says("Cannot be trusted: the text is cut off"));
    BOOST_TEST(results.row("launches")["unfinished"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(spreadsheets_errors_and_capitals) {
    const std::string header =
        "ID,KERNEL NAME,GPU__TIME_DURATION.SUM,MEMORY_L1_WAVEFRONTS_SHARED,SM__CYCLES_ELAPSED.AVG.PER_SECOND\n"
        ",,USECOND,,CYCLE/NSECOND\n";
    const Results results = read(header + "0,K,2,70,1.5\n1,K,2,#VALUE!,1.5\n");
    BOOST_TEST(counter(results, "memory_l1_wavefronts_shared") == 70);
    BOOST_TEST(counter(results, "sm__cycles_elapsed.avg.per_second") == 1.5e9);
    BOOST_TEST(results.says("\"#VALUE!\" is no number"));
}

BOOST_AUTO_TEST_CASE(processes_and_gpus_in_one_file_stay_apart) {
    const Results results = read("ID,Process ID,Host Name,Kernel Name,Device,CC,Metric Name,Metric Unit,Metric Value\n"
                                 "0,7,a,k,0,8.0,Duration,us,1.00\n0,7,b,k,0,8.0,Duration,us,9.00\n"
                                 "0,7,b,k,1,9.0,Duration,us,5.00\n");
    BOOST_TEST(results.table("launches").size() == 3U);
    BOOST_TEST(
        results.row("launches", {{"gpu", "1"}, {"process_id", "7"}, {"arch", "sm_90"}})["duration_ns"].number() ==
        5000);
}

BOOST_AUTO_TEST_CASE(a_summary_keeps_its_extremes) {
    const Results results = read_nvidia(data_path("plain.txt"));
    BOOST_TEST(results.row("launches", {{"min_ns", "1000"}})["max_ns"].number() == 4000);
}

BOOST_AUTO_TEST_SUITE_END()
