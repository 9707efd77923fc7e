// llvm-mca's known answers, the findings, and the faults of llvm-mca-compare.py.
#include "loops.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

BOOST_AUTO_TEST_SUITE(comparison, *needs_program("llvm-mca-14") * needs_program("llvm-mca-19"))

BOOST_AUTO_TEST_CASE(known_answers) {
    const Scratch scratch;
    for (const int version : {14, 19}) {
        const Results results = mca(version, {scratch.write("a.s", chain), "--cpu", "skylake", "--cpu", "btver2",
                                              "--cpu", "znver3", "--bottlenecks"});
        const Node skylake = results.row("regions", {{"cpu", "skylake"},
                                                     {"instructions", "300"},
                                                     {"cycles", "1403"},
                                                     {"uops", "600"},
                                                     {"dispatch_width", "6"},
                                                     {"block_rthroughput", "2"}});
        BOOST_TEST(skylake["ipc"].number() == 300.0 / 1403);
        BOOST_TEST(results.row("regions", {{"cpu", "btver2"}})["cycles"].integer() == 1103);
        BOOST_TEST(results.row("regions", {{"cpu", "znver3"}})["cycles"].integer() == 1303);
        const Node counters = results.table("counters").at(0);
        BOOST_TEST(counters["bottleneck.register_dependencies"].number() == 0.7349);
        for (const auto& [port, pressure] : {std::pair{0, 1.5}, {1, 1.5}, {2, 0.5}, {3, 0.5}, {4, 0}, {5, 2}}) {
            BOOST_TEST(counters["pressure.SKLPort" + std::to_string(port)].number() == pressure);
        }
        BOOST_TEST(results.rows("region_instructions", {{"launch", "0"}, {"critical", "1"}}).size() == 3U);
        BOOST_TEST(results.rows("comparison", {{"figure", "Total Cycles"}}).at(1)["ratio"].number() == 1103.0 / 1403);
    }
}

BOOST_AUTO_TEST_CASE(each_kind_of_limit_is_found_on_its_instruction) {
    const Scratch scratch;
    const std::string file = scratch.write(
        "a.s", region("chain", chain) + region("port", "addq $1, %rax\nvdivps %ymm0, %ymm1, %ymm2\n") +
                   region("width", "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\naddq $1, %rax\n"));
    for (const int version : {14, 19}) {
        const Results results = mca(version, {file, "--cpu", "skylake"});
        const Node chained =
            results.row("findings", {{"kernel", "chain"}, {"cause", "dependency-chain"}, {"line", "3"}});
        BOOST_TEST(chained["speedup"].number() == 14.0 / 2, boost::test_tools::tolerance(0.03));
        BOOST_TEST(results.row("region_instructions", {{"line", "4"}})["limiting"].number() == 4);
        const Node port = results.row("findings", {{"kernel", "port"}, {"cause", "port-pressure"}, {"line", "8"}});
        BOOST_TEST(contains(port["evidence"].text(), "SKLFPDivider"));
        const Node width = results.row("findings", {{"kernel", "width"}, {"cause", "at-limit"}});
        BOOST_TEST(contains(width["evidence"].text(), "dispatch width"));
        BOOST_TEST(width["speedup"].number() == 2.0, boost::test_tools::tolerance(0.05)); // 12 / 6, then the add's 1
    }
}

BOOST_AUTO_TEST_CASE(the_examples_gain_is_what_its_fix_gives) {
    const std::string serial = source_path("examples/mca/dot-serial.s");
    const std::string split = source_path("examples/mca/dot-split.s");
    const Results results = mca(19, {serial, split, "--cpu", "skylake"});
    const Node regions = results.table("regions");
    BOOST_TEST(results.row("findings", {{"launch", "0"}})["speedup"].number() ==
                   regions.at(0)["cycles"].number() / regions.at(1)["cycles"].number(),
               boost::test_tools::tolerance(0.02));
    BOOST_TEST(run({"diff", serial, split, "--cpu", "skylake", "--fail-on", "cycles > 2%"}).status == 0);
    BOOST_TEST(run({"diff", split, serial, "--cpu", "skylake", "--fail-on", "cycles > 2%"}).status == 1);
}

BOOST_AUTO_TEST_CASE(fault_1_a_dropped_instruction_is_reported) {
    const Scratch scratch;
    const std::string file = scratch.write("a.s", "nop\nvmulpz %xmm0, %xmm1, %xmm2\nimulq %rax, %rax\n");
    const Results results = mca(14, {file, "--cpu", "skylake"});
    BOOST_TEST(contains(results.row("diagnostics", {{"place", file + ":2"}})["message"].text(), "dropped \"vmulpz"));
    BOOST_TEST(results.row("findings")["line"].integer() == 3);
    check_refusal({"mca", file, "--llvm-mca-binary", "llvm-mca-19"}, {file + ":2", "vmulpz"});
}

BOOST_AUTO_TEST_CASE(fault_2_spaces_in_paths_and_options) {
    const Scratch scratch;
    const Results results = mca(14, {scratch.write("my loops/a $(b); c.s", chain), "--args",
                                     "-mcpu=skylake  -iterations=10", "--args=-mcpu btver2 -json"});
    BOOST_TEST(results.row("regions", {{"cpu", "skylake"}, {"options", "-iterations=10"}})["instructions"].integer() ==
               30);
    BOOST_TEST(results.row("regions", {{"cpu", "btver2"}})["cycles"].integer() == 1103);
}

BOOST_AUTO_TEST_CASE(fault_3_regions_match_by_name_then_position) {
    const Scratch scratch;
    const Results results =
        mca(19, {scratch.write("a/loop.s", region("x", chain) + region("y", "nop\n") + region("old", "nop\n")),
                 scratch.write("b/loop.s", region("y", "nop\n") + region("x", chain) + region("new", "nop\nnop\n")),
                 "--cpu", "skylake"});
    const auto ratio_in = [&](const std::string& name) {
        return results.rows("comparison", {{"region", name}, {"figure", "Instructions"}}).at(1)["ratio"].number();
    };
    BOOST_TEST(ratio_in("x") == 1);
    BOOST_TEST(ratio_in("old / new") == 2);
    BOOST_TEST(results.table("variants").at(1)["variant"].text().ends_with("b/loop.s"));
    BOOST_TEST(
        run({"diff", scratch.path("a/loop.s"), scratch.path("b/loop.s"), "--fail-on", "instructions > 50%"}).status ==
        1);
}

BOOST_AUTO_TEST_CASE(fault_4_no_control_characters_in_resource_names) {
    const Scratch scratch;
    const std::string out = run({"mca", scratch.write("a.s", chain), "--cpu", "znver3"}).out;
    BOOST_TEST(contains(out, "Zn3LSU.0"));
    BOOST_TEST(std::none_of(out.begin(), out.end(), [](char c) { return c >= 0 && c < ' ' && c != '\n'; }));
}

BOOST_AUTO_TEST_CASE(fault_5_plots_of_many_files_and_resources) {
    const Scratch scratch;
    Arguments arguments{
        "mca", "--cpu", "znver3", "-plot", "-plot-resource-pressure", "--plot-path", scratch.path("out")};
    for (int file = 0; file < 21; ++file) {
        arguments.push_back(scratch.write(std::to_string(file) + ".s", chain));
    }
    BOOST_TEST(run(arguments).status == 0);
    for (const char* name : {"out/llvm-mca-plot.png", "out/llvm-mca-plot-resource-pressure.png"}) {
        BOOST_TEST(read_whole(scratch.path(name)).starts_with("\x89PNG"));
    }
    check_refusal({"mca", arguments.back(), "--plot-path", scratch.path()}, {"--plot-path", "without --plot"});
}

BOOST_AUTO_TEST_CASE(fault_6_a_missing_binary_or_view) {
    const Scratch scratch;
    const std::string file = scratch.write("a.s", chain);
    check_refusal({"mca", file, "--llvm-mca-binary", scratch.path("none")}, {"there is no program"});
    for (const int version : {14, 19}) {
        const Results results =
            mca(version, {file, "--cpu", "skylake", "--args=-instruction-tables", "--args=-resource-pressure=false"});
        BOOST_TEST(!results.table("regions").at(0)["cycles"]);
        BOOST_TEST(results.table("counters").at(0)["pressure.SKLPort5"].number() == 2);
        BOOST_TEST(results.table("regions").at(1)["cycles"].integer() == 1403);
        BOOST_TEST(!results.table("counters").at(1)["pressure.SKLPort5"]);
    }
}

BOOST_AUTO_TEST_CASE(fault_7_a_bad_file_or_cpu_does_not_lose_the_others) {
    const Scratch scratch;
    const Results results =
        mca(19, {scratch.write("empty.s", "# nothing\n"), scratch.write("a.s", chain), "--cpu", "skylak,skylake"}, 2);
    BOOST_TEST(results.row("regions")["cycles"].integer() == 1403);
    BOOST_TEST(results.says("no assembly instructions"));
    BOOST_TEST(results.says("no CPU \"skylak\""));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
