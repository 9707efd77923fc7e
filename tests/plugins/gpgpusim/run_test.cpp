// The example run, and constructed per-line statistics and standard output.
#include "support/support.hpp"

namespace stallscope::test {
namespace {

std::string example(const std::string& name) { return source_path("examples/gpgpusim/" + name); }

const std::string header = "kernel line : count latency smem_bk_conflicts smem_warp gmem_access_generated gmem_warp\n";

/// The instruction is on line 5.
std::string ptx(const std::string& kernel, const std::string& loc, const std::string& instruction) {
    return ".version 8.1\n.visible .entry " + kernel + "(\n)\n.loc " + loc + "\n" + instruction +
           "\n}\n.file 1 \"/src/main.cu\"\n.file 2 \"/src/util.cuh\"\n";
}

std::string block(const std::string& kernel, const std::string& figures) {
    return "kernel_name = " + kernel + " \ngpu_sim_cycle = 100\n" + figures + "L2_total_cache_accesses = 0\n";
}

BOOST_AUTO_TEST_SUITE(simulator_run)

BOOST_AUTO_TEST_CASE(the_tours_three_faults_are_found_on_their_lines) {
    const Results results = results_of({"analyze", example("gtx480-gto")});
    BOOST_TEST(results.table("findings").size() == 3U);
    BOOST_TEST(results.row("findings", {{"cause", "uncoalesced-access"}, {"file", "tour.cu"}})["line"].integer() == 21);
    BOOST_TEST(results.row("findings", {{"cause", "divergence"}})["line"].integer() == 50);
    const Node conflict = results.row("findings", {{"cause", "bank-conflicts"}, {"line", "31"}});
    // The padded transpose is the same kernel with the fix.
    BOOST_TEST(conflict["speedup"].number() == 4383.0 / 2558, boost::test_tools::tolerance(0.1));
    BOOST_TEST(results.row("source_lines", {{"line", "21"}})["text"].text() == "  float v = in[j];");
    BOOST_TEST(results.row("segments", {{"segment", "2"}})["label"].text() == "_Z12copy_stridedPKfPf");
}

BOOST_AUTO_TEST_CASE(without_the_ptx_several_kernels_findings_have_their_ptx_lines) {
    const Scratch scratch;
    scratch.write("run/stdout.log", read_whole(example("gtx480-gto/stdout.log.gz")));
    scratch.write("run/gpgpu_inst_stats.txt", read_whole(example("gtx480-gto/gpgpu_inst_stats.txt")));
    const Results results = results_of({"analyze", scratch.path("run")});
    const Results with_ptx = results_of({"analyze", example("gtx480-gto")});
    for (const char* cause : {"uncoalesced-access", "bank-conflicts", "divergence"}) {
        const Node finding = results.row("findings", {{"cause", cause}});
        BOOST_TEST(finding["file"].text().ends_with(".ptx"), cause);
        BOOST_TEST(with_ptx.row("ptx_lines", {{"ptx_line", finding["line"].string()}})["line"].integer() ==
                   with_ptx.row("findings", {{"cause", cause}})["line"].integer());
    }
}

BOOST_AUTO_TEST_CASE(a_line_that_another_kernel_may_own_is_not_blamed) {
    // Each kernel makes 10 shared accesses. The counters are running totals.
    const auto kernel = [](const std::string& name, int order, int conflicts) {
        std::string figures = "gpu_sim_insn = 320\ngpu_tot_sim_insn = " + std::to_string(320 * order) +
                              "\ngpgpu_n_shmem_insn = " + std::to_string(320 * order) +
                              "\ngpgpu_stall_shd_mem[s_mem][bk_conf] = " + std::to_string(conflicts) +
                              "\nWarp Occupancy Distribution:\nStall:0\tW0_Idle:0\tW0_Scoreboard:0";
        for (int threads = 1; threads <= 32; ++threads) {
            figures += "\tW" + std::to_string(threads) + ":" + std::to_string(threads == 32 ? 10 * order : 0);
        }
        return block(name, figures + "\n");
    };
    const Scratch scratch;
    scratch.write("stdout.log", kernel("worse", 1, 310) + kernel("milder", 2, 380));
    scratch.write("gpgpu_inst_stats.txt", header + "a.ptx 5 : 320 9 320 10 0 0 \na.ptx 9 : 320 9 80 10 0 0 \n");
    const Results results = results_of({"analyze", scratch.path()});
    BOOST_TEST(results.row("findings", {{"cause", "bank-conflicts"}, {"launch", "0"}})["line"].integer() == 5);
    BOOST_TEST(!results.row("findings", {{"cause", "bank-conflicts"}, {"launch", "1"}})["line"]);
    const Results filtered = results_of({"analyze", scratch.path(), "--kernel", "milder"});
    BOOST_TEST(!filtered.row("findings", {{"cause", "bank-conflicts"}})["line"]);
}

BOOST_AUTO_TEST_CASE(a_run_that_stopped_early_is_unfinished) {
    const Scratch scratch;
    const std::string two = block("a", "") + block("b", "");
    BOOST_TEST(!results_of({"analyze", scratch.write("out", two)}).says("unfinished"));
    for (const char* end : {"GPGPU-Sim: ** break due to reaching the maximum cycles (or instructions) **\n",
                            "GPGPU-Sim uArch: ERROR ** deadlock detected: last writeback core 3\n",
                            "GPGPU-Sim uArch: Shader 0 bind to kernel 3 'c'\n", "L2_total_cache_misses = 12"}) {
        const Results results = results_of({"analyze", scratch.write("out", two + end)});
        BOOST_TEST(results.row("launches", {{"unfinished", "1"}})["kernel"].text() == "b", end);
        BOOST_TEST(results.says("the run is unfinished"), end);
        check_refusal({"diff", scratch.write("whole", two), scratch.path("out"), "--fail-on", "cycles > 2%"},
                      {"no gate can pass", "unfinished"});
        BOOST_TEST(!results.table("printed_counters").at(1)["L2_total_cache_misses"]);
    }
}

BOOST_AUTO_TEST_CASE(joined_runs_keep_their_own_machines) {
    const auto simulation = [](const std::string& cores, const std::string& megahertz, const std::string& total) {
        return "*** GPGPU-Sim Simulator Version 4.2.0 ***\n-gpgpu_n_clusters " + cores +
               " # c\n-gpgpu_n_cores_per_cluster 1 # c\n-gpgpu_clock_domains " + megahertz + ":1:1:1 # c\n" +
               block("k", "gpgpu_n_load_insn = " + total + "\n");
    };
    const Scratch scratch;
    const Results results =
        results_of({"analyze", scratch.write("out", simulation("4", "1000", "10") + simulation("8", "500", "30"))});
    BOOST_TEST(results.row("launches", {{"device", "GPGPU-Sim 4.2.0, 4 cores at 1,000 MHz"}})["duration_ns"].number() ==
               100);
    BOOST_TEST(results.row("launches", {{"device", "GPGPU-Sim 4.2.0, 8 cores at 500 MHz"}})["duration_ns"].number() ==
               200);
    BOOST_TEST(results.table("counters").at(1)["gpgpu_n_load_insn"].number() == 30);
}

BOOST_AUTO_TEST_CASE(a_row_of_statistics_that_is_cut_is_left_out) {
    const Scratch scratch;
    scratch.write("a.ptx.zst", ptx("k", "1 7 1", "add.f32 a, b, c;"));
    const Results results =
        results_of({"analyze", scratch.write("stats.txt", header + "a.ptx 5 : 1 2 3 4 5 6 \na.ptx 5 : 1 2 3 4 5 6")});
    BOOST_TEST(results.row("lines", {{"line", "7"}})["latency"].number() == 2);
    BOOST_TEST(results.says("cut off"));
}

BOOST_AUTO_TEST_CASE(running_totals_become_each_kernels_own) {
    const Results results = results_of({"analyze", example("gtx480-gto/stdout.log.gz"), "--demangle"});
    const Node launch = results.table("launches").at(1);
    BOOST_TEST(launch["kernel"].text() == "copy_strided(float const*, float*)");
    BOOST_TEST(launch["duration_ns"].number() == 8793 / 0.7, boost::test_tools::tolerance(1e-12));
    BOOST_TEST(launch["blocks"].integer() == 64);
    BOOST_TEST(results.table("counters").at(2)["gpgpu_n_shmem_bkconflict"].integer() == 15872);
    BOOST_TEST(results.table("counters").at(3)["gpgpu_n_shmem_bkconflict"].integer(-1) == 0);
    BOOST_TEST(results.table("counters").at(1)["L1D_total_cache_miss_rate"].number() ==
               (10377.0 - 1024) / (17920 - 1024));
    BOOST_TEST(results.row("tree", {{"launch", "0"}, {"node", "W0_Scoreboard"}})["value"].number() ==
               16032.0 / (10084 + 15036 + 16032 + 7168));
    BOOST_TEST(results.row("findings", {{"launch", "1"}})["cause"].text() == "uncoalesced-access");
}

BOOST_AUTO_TEST_CASE(diff_compares_two_configurations) {
    const Arguments diff{"diff", example("gtx480-gto"), example("gtx480-lrr"), "--fail-on"};
    const auto status_with = [&](const char* gate) {
        Arguments arguments = diff;
        arguments.emplace_back(gate);
        return run(arguments).status;
    };
    BOOST_TEST(status_with("duration_ns > 5%") == 1); // copy_coalesced goes from 1702 to 1789 cycles
    BOOST_TEST(status_with("duration_ns > 6%") == 0);
}

BOOST_AUTO_TEST_CASE(a_kernel_filter_keeps_only_that_kernels_lines) {
    const Results results = results_of(
        {"gpgpusim", example("gtx480-gto"), "--kernel", "strided", "--ratio", "gmem_access_generated/count"});
    BOOST_TEST(results.table("lines").size() == 6U);
    BOOST_TEST(results.row("lines", {{"line", "21"}})["gmem_access_generated/count"].number() == 16384.0 / 49152);
    check_refusal({"gpgpusim", example("gtx480-gto"), "--ratio", "latncy/count"}, {"did you mean \"latency\""});
}

BOOST_AUTO_TEST_CASE(rows_of_several_ptx_files_keep_their_own_lines) {
    const Scratch scratch;
    scratch.write("a.ptx", ptx("first", "1 10 0", "ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1];"));
    scratch.write("2-b.ptx", ptx("second", "2 10 0, function_name f, inlined_at 1 20 3", "ld.global.f32 %f1, [%rd1];"));
    const Results results = results_of(
        {"analyze",
         scratch.write("stats", header + "a.ptx 5 : 32 5000000000 0 0 16 1 \n2-b.ptx 5 : 32 7 0 0 16 1 \n")});
    BOOST_TEST(results.row("lines", {{"file", "/src/main.cu"}, {"kernel", "first"}})["latency"].integer() ==
               5000000000);
    BOOST_TEST(results.row("lines", {{"file", "/src/util.cuh"}})["inlined_at_line"].integer() == 20);
    // 16 sectors are what 32 threads need for 16 bytes each, and four times what they need for 4.
    BOOST_TEST(results.row("findings", {{"cause", "uncoalesced-access"}})["file"].text() == "/src/util.cuh");
}

BOOST_AUTO_TEST_CASE(an_instructions_kind_picks_the_cause) {
    const std::map<std::string, std::pair<std::string, std::string>> cases{
        {"local-memory", {"ld.local.f32 %f1, [%rd1];", "0 0 4 1"}},
        {"atomic-contention", {"@%p1 atom.global.add.u32 %r1, [%rd1], 1;", "0 0 32 1"}},
        {"bank-conflicts", {"ld.shared.f32 %f1, [%r1];", "2 1 0 0"}},
        {"double-precision", {"fma.rn.f64 %fd1, %fd2, %fd3, %fd4;", "0 0 0 0"}},
        {"expensive-math", {"div.rn.f32 %f1, %f2, %f3;", "0 0 0 0"}},
        {"", {"ld.shared.f64 %fd1, [%r1];", "2 1 0 0"}}};
    for (const auto& [cause, line] : cases) {
        const Scratch scratch;
        scratch.write("a.ptx", ptx("k", "1 3 0", line.first));
        scratch.write("gpgpu_inst_stats.txt", header + "a.ptx 5 : 32 900 " + line.second + "\n");
        BOOST_TEST(results_of({"analyze", scratch.path()}).table("findings").at(0)["cause"].text() == cause);
    }
}

BOOST_AUTO_TEST_CASE(without_the_right_ptx_figures_are_by_ptx_line) {
    const Scratch scratch;
    const std::string statistics = scratch.write("stats", header + "a.ptx 50 : 32 9 0 0 0 0\na.ptx 51 : 1 2\n");
    const Results missing = results_of({"analyze", statistics});
    BOOST_TEST(missing.row("lines", {{"file", "a.ptx"}, {"line", "50"}})["latency"].integer() == 9);
    BOOST_TEST(missing.says("--ptx"));
    BOOST_TEST(missing.rows("diagnostics", {{"place", statistics + ":3"}}).size() == 1U);
    const Results wrong =
        results_of({"analyze", statistics, "--ptx", scratch.write("b.ptx", ptx("k", "1 3 0", "ret;"))});
    BOOST_TEST(wrong.says("not the PTX that ran"));
    BOOST_TEST(wrong.row("lines")["line"].integer() == 50);
}

BOOST_AUTO_TEST_CASE(totals_survive_wrapping_and_a_cut_block) {
    const Scratch scratch;
    const std::string text = block("a", "gpgpu_n_load_insn = 4294967290\n") + block("", "gpgpu_n_load_insn = 0\n") +
                             block("b", "gpgpu_n_load_insn = 4\nx[3] = 1\n") +
                             "kernel_name = c\ngpu_sim_cycle = 7\ngpgpu_n_load_insn = 12";
    const Results results = results_of({"analyze", scratch.write("out", text)});
    BOOST_TEST(results.table("launches").size() == 3U);
    BOOST_TEST(results.table("counters").at(1)["gpgpu_n_load_insn"].integer() == 10);
    BOOST_TEST(!results.table("counters").at(2)["gpgpu_n_load_insn"]);
    BOOST_TEST(!results.table("printed_counters").at(1)["x[3]"]);
    BOOST_TEST(results.says("breaks off"));
}

BOOST_AUTO_TEST_CASE(a_folder_gives_its_latest_log) {
    const Scratch scratch;
    scratch.write("gpgpusim_visualizer__Wed-Sep-30-10-00-00-2025.log.gz", "globalcyclecount: 1\n");
    scratch.write("gpgpusim_visualizer__Thu-Oct--2-10-00-00-2025.log.gz", "globalcyclecount: 2\n");
    const Results results = results_of({"analyze", scratch.path()});
    BOOST_TEST(results.row("variables")["max"].integer() == 2);
    BOOST_TEST(results.says("passed over"));
}

BOOST_AUTO_TEST_CASE(the_latest_job_is_found_below_its_scripts_output) {
    const Scratch scratch;
    std::string chatter;
    for (int line = 0; line < 10000; ++line) {
        chatter += "make: compiling another file\n";
    }
    scratch.write("app.o9", block("old", ""));
    scratch.write("app.o10", chatter + block("new", ""));
    BOOST_TEST(results_of({"gpgpusim", scratch.path()}).row("launches")["kernel"].text() == "new");
    BOOST_TEST(results_of({"analyze", scratch.path("app.o10")}).row("launches")["kernel"].text() == "new");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
