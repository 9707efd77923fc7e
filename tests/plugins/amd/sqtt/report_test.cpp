// Decoded folders, stats CSVs and what is reported of them, on constructed inputs.
#include "streams.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

constexpr std::string_view stats = R"csv(CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source
1,256,"; _Z4copyv",0,0,0,0,"copy()"
1,256,"global_load_dword v0, v0, off",2,24,16,40,"/opt/rocm/include/hip.h:9 -> /src/copy.hip:2"
1,264,"s_waitcnt vmcnt(0)",2,1800,1800,0,"/src/copy.hip:3"
1,268,"v_mov_b32_e32 v1, v0",2,8,0,120,"/src/copy.hip:3"
1,272,"s_endpgm",2,8,0,0,"/src/copy.hip:4"
)csv";

/// The same two waves as `stats` counts. Returns the folder.
std::string write_capture(const Scratch& scratch, const std::string& folder, std::string_view kernel = "copy()") {
    scratch.write(folder + "/filenames.json", R"({"gfxip": 9, "version": "3.0.0", "wave_filenames":
        {"0": {"0": {"0": {"0": ["a.json", 0, 1000]}}, "1": {"0": {"0": ["b.json", 0, 1000]}}}}})");
    scratch.write(folder + "/code.json", replace_all(R"json({"code": [
        ["; _Z4copyv", 0, 0, "KERNEL", 1, 256, 0, 0, 0, 0],
        ["global_load_dword v0, v0, off", 0, 1, "/opt/rocm/include/hip.h:9 -> /src/copy.hip:2", 1, 256, 2, 24, 16, 40],
        ["s_waitcnt vmcnt(0)", 0, 2, "/src/copy.hip:3", 1, 264, 2, 1800, 1800, 0],
        ["v_mov_b32_e32 v1, v0", 0, 3, "/src/copy.hip:3", 1, 268, 2, 8, 0, 120],
        ["s_endpgm", 0, 4, "/src/copy.hip:4", 1, 272, 2, 8, 0, 0]]})json",
                                                     "KERNEL", kernel));
    for (const char* name : {"/a.json", "/b.json"}) {
        scratch.write(folder + name, R"({"wave": {"begin": 0, "cu": 1, "end": 1000, "instructions":
            [[20,4,8,12,1], [32,9,900,900,2], [992,6,0,4,3], [996,11,0,4,4]], "timeline": null, "waitcnt": [[2,[[1,0]]]]}})");
    }
    scratch.write(folder + "/occupancy.json",
                  R"({"0": [[0,1,0,0,1,1], [2,1,1,0,1,1], [1000,1,0,0,0,1], [1000,1,1,0,0,1]]})");
    scratch.write(folder + "/realtime.json",
                  R"({"SE0": [[0, 50], [2000, 150]], "metadata": {"frequency": 100000000}})");
    scratch.write(folder + "/snapshots.json", R"({"/": {"src": {"copy.hip": "source_0_copy.hip"}}})");
    scratch.write(folder + "/source_0_copy.hip", "void copy() {\n  x = *p;\n  y = x;\n}\n");
    return scratch.path(folder);
}

using Code = std::vector<std::tuple<std::string, int, int, int>>;

/// A folder in which one wave on one SIMD spends its 1000 cycles on these instructions: text, hits, latency, stall.
Results traced(const Code& code, const Arguments& more = {}, int waves = 1) {
    const Scratch scratch;
    Json rows = Json::list();
    int line = 0;
    for (const auto& [text, hits, latency, stall] : code) {
        ++line;
        rows.push(Json::list({text, 0, line, fmt::format("k.hip:{}", line), 1, 8 * line, hits, latency, stall, 0}));
    }
    scratch.write("code.json", Json::object().set("code", rows).text());
    scratch.write(
        "filenames.json",
        fmt::format(R"({{"gfxip": 9, "wave_filenames": {{"0": {{"0": {{"0": {{"0": ["a.json", 0, 1000]}}{}}}}}}}}})",
                    waves == 2 ? R"(, "1": {"0": ["b.json", 0, 1000]})" : ""));
    Arguments arguments{"sqtt", scratch.path()};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return results_of(arguments);
}

void check_first(const Code& code, std::string_view cause_and_line, double least, double most) {
    const Results results = traced(code);
    const auto first = results.rows("findings", {{"rank", "1"}});
    BOOST_TEST_REQUIRE(cells(first, {"cause", "line"}) == cause_and_line);
    BOOST_TEST(first[0]["speedup"].number() >= least, cause_and_line);
    BOOST_TEST(first[0]["speedup"].number() <= most, cause_and_line);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_folder_of_any_name_is_explained) {
    const Scratch scratch;
    const Results results = results_of({"analyze", write_capture(scratch, "my trace é")});
    BOOST_TEST(results.table("diagnostics").size() == 0U);
    BOOST_TEST(cells(results.table("launches"), {"kernel", "arch", "cycles", "duration_ns"}) == "copy(),gfx9,1000,500");
    BOOST_TEST(cells(results.table("waits"), {"wait", "instruction", "count", "cycles", "head_start"}) ==
               "2,1,2,1800,4");
    BOOST_TEST(cells(results.table("lines"), {"line", "latency", "waited_for", "cost"}) ==
               "2,24,1800,0.932 3,1808,0,0.064 4,8,0,0.004");
    BOOST_TEST(results.table("lines").at(0)["text"].text() == "  x = *p;");
    BOOST_TEST(cells(results.rows("tree", {{"parent", "wave_cycles"}}), {"node", "value"}) ==
               "waiting,0.904 idle,0.08 executing,0.008 stalled,0.008");
    BOOST_TEST(cells(results.rows("wave_states", {{"simd", "0"}, {"state", "memory wait"}}), {"start", "end"}) ==
               "32,932");
    BOOST_TEST(results.table("occupancy").at(0)["waves"].number() == 1.5);
    BOOST_TEST(cells(results.rows("findings", {{"rank", "1"}}), {"cause", "file", "line"}) ==
               "memory-latency,/src/copy.hip,2");
}

BOOST_AUTO_TEST_CASE(a_run_has_a_launch_for_each_dispatch) {
    const Scratch scratch;
    write_capture(scratch, "run/ui_output_agent_5_dispatch_10", "later()");
    write_capture(scratch, "run/ui_output_agent_5_dispatch_9");
    scratch.write("run/stats_ui_output_agent_5_dispatch_9.csv", stats);
    scratch.write("run/stats_ui_output_agent_5_dispatch_11.csv", stats);
    scratch.write("run/host/my_app_5_shader_engine_0_9.att", Gfx9Stream(0).bytes());
    const std::string folder = scratch.path("run");
    BOOST_TEST(cells(results_of({"analyze", folder}).table("launches"), {"launch", "dispatch", "kernel"}) ==
               "0,9,copy() 1,10,later() 2,11,copy()");
    BOOST_TEST(cells(results_of({"sqtt", folder, "--kernel", "later"}).table("waves"), {"launch"}) == "1 1");
    check_refusal({"sqtt", folder, "-o", scratch.path("a.stats.csv")}, {"--launch"});
    BOOST_REQUIRE(run({"sqtt", folder, "--launch", "0", "-o", scratch.path("a.stats.csv")}).status == 0);
    BOOST_TEST((read_records(scratch.path("a.stats.csv")) == read_records(scratch.write("b.csv", stats))));
}

BOOST_AUTO_TEST_CASE(missing_and_damaged_wave_files_leave_the_totals_whole) {
    const Scratch scratch;
    const std::string folder = write_capture(scratch, "t");
    std::remove(scratch.path("t/a.json").c_str());
    scratch.write("t/b.json", R"({"wave": {"instructions": [[20,4,8,12,1], [32,9,900,900,2], [99)");
    const Results results = results_of({"sqtt", folder});
    BOOST_TEST(results.says("1 of 2 wave files are missing"));
    BOOST_TEST(results.says("cut off"));
    BOOST_TEST(cells(results.table("waves"), {"status", "tokens"}) == "missing,- truncated,2");
    BOOST_TEST(cells(results.rows("instructions", {{"kind", "load"}}), {"hits", "waited_for"}) == "2,1800");
}

BOOST_AUTO_TEST_CASE(records_that_the_vendor_could_not_place_are_a_mismatch) {
    const Scratch scratch;
    const std::string folder = write_capture(scratch, "t");
    scratch.write("t/b.json", R"({"wave": {"instructions": [[20,4,8,12,1], [32,5,0,4,0]]}})");
    const Results results = results_of({"sqtt", folder});
    BOOST_TEST(cells(results.table("waves"), {"status", "placed"}) == "complete,4 mismatch,1");
    BOOST_TEST(results.says("token 1 (LDS) was given no instruction"));
}

BOOST_AUTO_TEST_CASE(an_empty_capture_is_reported) {
    const Scratch scratch;
    scratch.write("t/filenames.json", R"({"gfxip": 9, "wave_filenames": null})");
    scratch.write("t/code.json", R"({"code": null})");
    BOOST_TEST(results_of({"analyze", scratch.path("t")}).says("no wave ran"));
    BOOST_TEST(results_of({"analyze", scratch.write("a.csv", stats.substr(0, stats.find('\n')))}).says("no wave ran"));
}

BOOST_AUTO_TEST_CASE(a_stats_csv_alone_still_names_the_load) {
    const Scratch scratch;
    const std::string spreadsheet =
        "My trace\r\n\r\n" +
        replace_all(replace_all(replace_all(replace_all(stats, "Hitcount", "hit count"), ", ", "@"), ",", ";"), "@",
                    ", ");
    for (const std::string_view text : {stats, std::string_view(spreadsheet)}) {
        const Results results = results_of({"analyze", scratch.write("stats.txt", text)});
        BOOST_TEST(cells(results.table("waits"), {"wait", "instruction", "count", "cycles", "basis"}) ==
                   "2,1,-,1800,assumed");
        BOOST_TEST(results.table("findings").at(0)["line"].integer() == 2);
        BOOST_TEST(!results.row("counters")["busy_vector"]);
    }
}

BOOST_AUTO_TEST_CASE(rocprofv2_files_are_read) {
    const Scratch scratch;
    scratch.write("t/filenames.json", R"({"wave_filenames": {"0": {"0": {"0": {"0": ["a.json", 0, 500]}}}}})");
    scratch.write("t/code.json", R"json({"code": [["copy:", 100, null, "", 0, 1, 0, 0],
        ["global_load_dword v0, v0, off", 4, null, "copy.hip:2", 1, 2, 1, 4],
        ["s_waitcnt vmcnt(0)", 9, null, "copy.hip:3", 2, 3, 1, 400], ["s_endpgm", 9, null, "", 3, 4, 1, 4]]})json");
    scratch.write("t/a.json", R"({"wave": {"instructions": [[0,4,0,4,1], [4,9,0,400,2], [404,9,0,4,3]]}})");
    const std::string csv = scratch.write("v2.csv", "Addr,Instruction,Hitcount,Cycles,C++ Reference\n0x100,copy:,0,0,\n"
                                                    "0x100,\"global_load_dword v0, v0, off\",1,4,copy.hip:2\n"
                                                    "0x108,s_waitcnt vmcnt(0),1,400,copy.hip:3\n0x10c,s_endpgm,1,4,\n");
    for (const std::string& input : {scratch.path("t"), csv}) {
        const Results results = results_of({"analyze", input});
        BOOST_TEST(results.row("launches")["kernel"].text() == "copy");
        BOOST_TEST(results.row("tree", {{"node", "executing"}})["label"].text() == "Executing or stalled");
        BOOST_TEST(cells(results.table("instructions"), {"latency", "stall", "waited_for"}) == "4,-,400 400,-,- 4,-,-");
    }
}

BOOST_AUTO_TEST_CASE(gains_stop_at_the_next_limit) {
    // The vector ALU works for 400 of 1000 cycles; so do 25 MFMAs of 16 cycles each on the matrix pipe.
    check_first({{"v_add_f32 v0, v0, v0", 100, 400, 0}, {"s_barrier", 1, 600, 600}}, "barrier-wait,2", 1.8, 2.5);
    check_first({{"v_mfma_f32_16x16x16_f16 a[0:3], v0, v1", 25, 100, 0}, {"s_barrier", 1, 900, 900}}, "barrier-wait,2",
                1.8, 2.5);
    check_first({{"v_mfma_f32_32x32x8_f16 a[0:15], v0, v1", 30, 1000, 880}}, "at-limit,-", 1, 1);
    // Without the scratch load the wave has 200 cycles of work.
    check_first(
        {{"scratch_load_dword v0, off, s33", 1, 4, 0}, {"s_waitcnt vmcnt(0)", 1, 496, 496}, {"v_nop", 50, 500, 300}},
        "local-memory,1", 1.8, 5);
    // FP32 would spare the conversions' 200 cycles, and at most the arithmetic's 550 too. FP64 throughout is meant.
    check_first(
        {{"v_fma_f64 v[0:1], 1, 1, 1", 50, 550, 0}, {"v_cvt_f64_f32 v[0:1], v2", 25, 200, 0}, {"v_nop", 50, 250, 0}},
        "double-precision,1", 1.25, 4);
    check_first({{"v_fma_f64 v[0:1], 1, 1, 1", 50, 750, 0}, {"v_nop", 50, 250, 0}}, "at-limit,-", 1, 1);
}

// LLVM's scheduling models for gfx90a, gfx942 and gfx950.
BOOST_AUTO_TEST_CASE(each_mfma_holds_the_pipe_for_its_cycles) {
    const std::map<std::string, int> cycles{{"f64_16x16x4_f64", 64},
                                            {"f64_16x16x4f64", 32},
                                            {"f64_4x4x4_4b_f64", 16},
                                            {"f64_4x4x4f64", 16},
                                            {"f32_4x4x1_16b_f32", 8},
                                            {"f32_32x32x1f32", 64},
                                            {"f32_32x32x4f16", 64},
                                            {"f32_32x32x4bf16", 64},
                                            {"f32_16x16x1f32", 32},
                                            {"f32_16x16x4f16", 32},
                                            {"f32_16x16x8bf16", 32},
                                            {"f32_16x16x16bf16_1k", 32},
                                            {"f32_16x16x4_f32", 32},
                                            {"f32_32x32x1_2b_f32", 64},
                                            {"f32_32x32x4_xf32", 32},
                                            {"f32_16x16x32_f16", 16},
                                            {"f32_32x32x16_bf16", 32},
                                            {"f32_16x16x128_f8f6f4 a, b", 32},
                                            {"f32_16x16x128_f8f6f4 a cbsz:4 blgp:3", 16},
                                            {"scale_f32_32x32x64_f8f6f4 a cbsz:2 blgp:2", 32},
                                            {"f32_32x32x64_f8f6f4 a cbsz:4 blgp:1", 64}};
    for (const auto& [name, expected] : cycles) {
        BOOST_TEST(traced({{"v_mfma_" + name, 10, 1000, 960}}).row("counters")["busy_matrix"].number() ==
                       expected / 100.0,
                   name);
    }
    // 30 of them in 1000 cycles cannot be gfx950's.
    BOOST_TEST(traced({{"v_mfma_f64_16x16x4_f64", 30, 1000, 880}}).row("counters")["busy_matrix"].number() == 0.96);
}

BOOST_AUTO_TEST_CASE(ping_pong_barriers_are_no_flaw) {
    const auto barrier_findings = [](const char* before) {
        const Code code{{"s_mov_b32 s0, 0", 2, 8, 0},
                        {before, 20, 80, 0},
                        {"v_mfma_f32_16x16x16_f16 a[0:3], v0, v1", 20, 80, 0},
                        {"s_barrier", 20, 1832, 1832}};
        return traced(code, {}, 2).rows("findings", {{"cause", "barrier-wait"}}).size();
    };
    BOOST_TEST(barrier_findings("s_setprio 1") == 0U);
    BOOST_TEST(barrier_findings("s_mov_b32 s1, 0") == 1U);
}

BOOST_AUTO_TEST_CASE(a_store_is_not_told_to_load_earlier) {
    const Results results =
        traced({{"global_store_dwordx4 v0, v[0:3], off", 1, 400, 396}, {"s_waitcnt vmcnt(0)", 1, 600, 600}});
    BOOST_TEST(results.row("instructions", {{"kind", "store"}})["cost"].number() == 1);
    BOOST_TEST(results.rows("findings", {{"cause", "memory-latency"}}).empty());
}

BOOST_AUTO_TEST_CASE(a_users_rules_reach_a_trace) {
    const Scratch scratch;
    const Code code{{"v_add_f32 v0, v0, v0", 100, 400, 0}, {"s_barrier", 3, 600, 600}};
    const std::string rules = scratch.write("rules.yaml", R"(
sums: {my_barriers: executions * (kind == "barrier")}
rules:
  barrier-wait: {when: waiting_barrier > 0.7}
  mine: {when: my_barriers == 3, blame: caused_barrier}
)");
    BOOST_TEST(cells(traced(code, {"--rules", rules}).table("findings"), {"cause", "line"}) == "mine,2");
}

BOOST_AUTO_TEST_CASE(a_full_lds_queue_answers_to_the_rule_of_bank_conflicts) {
    const Scratch scratch;
    const Code code{{"v_add_f32 v0, v0, v0", 100, 400, 0}, {"ds_write_b32 v0, v1", 10, 600, 560}};
    const std::string rules = scratch.write("rules.yaml", "rules: {bank-conflicts: {advice: Use our tile.}}");
    BOOST_TEST(traced(code, {"--rules", rules}).row("findings", {{"cause", "bank-conflicts"}})["advice"].text() ==
               "Use our tile.");
}

BOOST_AUTO_TEST_CASE(missing_source_is_named_and_can_be_supplied) {
    const Scratch scratch;
    const std::string csv = scratch.write("stats.csv", stats);
    BOOST_TEST(results_of({"analyze", csv}).says("no source text for copy.hip; name its folder with --source-root"));
    scratch.write("checkout/copy.hip", "void copy() {\r\n  x = *p;\r\n");
    const Results results = results_of({"analyze", csv, "--source-root", scratch.path("checkout")});
    BOOST_TEST(results.table("findings").at(0)["source"].text() == "x = *p;");
    BOOST_TEST(results.row("source_listing", {{"line", "2"}})["text"].text() == "  x = *p;");
}

BOOST_AUTO_TEST_CASE(a_line_that_holds_all_unplaced_code_is_passed_over_and_explained) {
    std::string csv = "CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source\n";
    for (int at = 0; at < 9; ++at) {
        csv += fmt::format("1,{},s_load_dword s0,1,4,0,0,k.py:1\n", 8 * at);
    }
    csv += "1,72,s_waitcnt lgkmcnt(0),1,540,540,0,k.py:1\n1,76,global_load_dword v0,1,4,0,0,k.py:7\n"
           "1,84,s_waitcnt vmcnt(0),1,416,416,0,k.py:8\n1,88,s_endpgm,1,4,0,0,k.py:1\n";
    const Scratch scratch;
    const Results results = results_of({"analyze", scratch.write("stats.csv", csv)});
    const Node finding = results.row("findings", {{"cause", "memory-latency"}});
    BOOST_TEST(finding["line"].integer() == 7);
    BOOST_TEST(contains(finding["evidence"].text(), "no line of their own take 54% together"));
    BOOST_TEST(results.row("lines", {{"line", "1"}})["cost"].number() == 0.58, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(results.says("k.py:1 is where the compiler files all code that has no line"));
}

BOOST_AUTO_TEST_CASE(a_long_tail_is_an_imbalance) {
    const Scratch scratch;
    const std::string folder = write_capture(scratch, "t");
    BOOST_TEST(results_of({"sqtt", folder}).rows("findings", {{"cause", "load-imbalance"}}).empty());
    scratch.write("t/occupancy.json", R"({"0": [[0,1,0,0,1,1], [0,2,0,0,1,1], [1000,1,0,0,0,1], [2000,2,0,0,0,1]]})");
    BOOST_TEST(contains(results_of({"sqtt", folder}).row("findings", {{"cause", "load-imbalance"}})["evidence"].text(),
                        "last 50%"));
}

BOOST_AUTO_TEST_CASE(perfetto_gets_nested_slices) {
    const Scratch scratch;
    const auto slices = [&](Arguments arguments) {
        arguments.insert(arguments.end(), {"-o", scratch.path("a.perfetto.json")});
        BOOST_REQUIRE(run(arguments).status == 0);
        const Document trace = parse_json(read_whole(scratch.path("a.perfetto.json")));
        std::vector<Node> found;
        for (const Node event : trace["traceEvents"]) {
            if (event["ph"].text() == "X" && event["tid"].integer() == 2) {
                found.push_back(event);
            }
        }
        return cells(found, {"name", "ts", "dur"});
    };
    const std::string folder = write_capture(scratch, "t");
    BOOST_TEST(slices({"sqtt", folder, "--keep", "records"}) ==
               "wave 0,0.000,1.000 global_load_dword,0.020,0.012 s_waitcnt,0.032,0.900 v_mov_b32_e32,0.992,0.004 "
               "s_endpgm,0.996,0.004");
    BOOST_TEST(contains(slices({"sqtt", folder}), "memory wait,0.032,0.900"));
}

BOOST_AUTO_TEST_CASE(a_renamed_folder_is_paired_only_where_there_is_no_choice) {
    const Scratch scratch;
    write_capture(scratch, "run/renamed");
    scratch.write("run/stats_ui_output_agent_1_dispatch_6.csv", stats);
    BOOST_TEST(results_of({"analyze", scratch.path("run")}).table("launches").size() == 1U);

    scratch.write("run/stats_ui_output_agent_1_dispatch_2.csv", replace_all(stats, "copy()", "scale()"));
    const Results results = results_of({"analyze", scratch.path("run")});
    BOOST_TEST(results.rows("launches", {{"kernel", "scale()"}}).size() == 1U);
    BOOST_TEST(results.says("listed twice"));
}

BOOST_AUTO_TEST_CASE(the_example_points_at_the_load) {
    const Results results = results_of({"analyze", source_path("examples/sqtt")});
    BOOST_TEST(results.table("diagnostics").size() == 0U);
    BOOST_TEST(cells(results.rows("findings", {{"rank", "1"}}), {"cause", "line"}) == "memory-latency,5");
    BOOST_TEST(results.row("loops")["trips_per_wave"].number() == 12);
}

} // namespace stallscope::test
