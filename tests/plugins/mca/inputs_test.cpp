// What `stallscope mca` takes besides x86 assembly.
#include "loops.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

BOOST_AUTO_TEST_SUITE(inputs, *needs_program("llvm-mca-14") * needs_program("llvm-mca-19"))

BOOST_AUTO_TEST_CASE(the_instruction_set_is_told_from_the_code) {
    const std::map<std::string, std::string> files{{"aarch64", "fmla v0.4s, v1.4s, v2.4s\nadd x0, x0, #16\n"},
                                                   {"riscv64", "fmadd.s fa0, fa1, fa2, fa0\naddi a0, a0, 4\n"},
                                                   {"amdgcn", "v_mul_f32 v1, v0, v2\ns_add_u32 s0, s0, 1\n"},
                                                   {"x86_64", "vaddps xmm0, xmm2, xmmword ptr [rdi]\nadd rdi, 16\n"}};
    const Scratch scratch;
    for (const auto& [arch, code] : files) {
        const Results results = results_of({"analyze", scratch.write("listing.txt", code)});
        BOOST_TEST(results.row("launches")["arch"].text() == arch);
        BOOST_TEST(results.row("regions")["instructions"].integer() == 200);
    }
}

BOOST_AUTO_TEST_CASE(an_unmodelled_instruction_gives_no_gain) {
    const Scratch scratch;
    const std::string file = scratch.write("sum.s", "vhaddps %xmm1, %xmm0, %xmm0\naddq $16, %rdi\n");
    const Results results = mca(14, {file, "--cpu", "znver1", "--cpu", "skylake"});
    BOOST_TEST(results.says("no model of \"vhaddps %xmm1, %xmm0, %xmm0\" on znver1"));
    BOOST_TEST(!results.row("findings", {{"launch", "0"}})["speedup"]);
    BOOST_TEST(results.row("findings", {{"launch", "1"}})["speedup"].number() > 1);
}

BOOST_AUTO_TEST_CASE(each_set_of_compiler_flags_is_a_column) {
    const Scratch scratch;
    const std::string file =
        scratch.write("add.c", "void add(float* restrict a) { for (int i = 0; i < 4096; ++i) a[i] += 1; }\n");
    const Results results = mca(19, {file, "--loops", "--cpu", "skylake", "--cflags", "-O1", "--cflags", "-O3 -mavx2"});
    BOOST_TEST(results.row("launches", {{"kernel", "add with -O1"}})["lanes"].integer() == 1);
    BOOST_TEST(results.row("launches", {{"kernel", "add with -O3 -mavx2"}})["lanes"].integer() == 8);
    BOOST_TEST(results.table("variants").size() == 2U);
}

BOOST_AUTO_TEST_CASE(lanes_are_those_of_the_widest_arithmetic) {
    const std::map<std::string, int> loops{{"vxorps %xmm1, %xmm1, %xmm1\nvaddss (%rdi), %xmm0, %xmm0\n", 1},
                                           {"vmovups (%rdi), %ymm1\nvaddpd %ymm1, %ymm0, %ymm0\n", 4},
                                           {"vpaddw %ymm1, %ymm0, %ymm0\nadd $1, %rax\n", 16},
                                           {"ldr q1, [x0]\nfadd v0.2d, v0.2d, v1.2d\n", 2},
                                           {"ldr s1, [x0]\nfadd s0, s0, s1\nadd x0, x0, #4\n", 1}};
    const Scratch scratch;
    for (const auto& [code, lanes] : loops) {
        const Results results =
            mca(19, {scratch.write("a.s", code), "--cpu", contains(code, "%") ? "skylake" : "cortex-a55"});
        BOOST_TEST(results.row("launches")["lanes"].integer() == lanes, code);
    }
}

BOOST_AUTO_TEST_CASE(aarch64_markers_in_slash_comments_are_reported_and_kept) {
    const Scratch scratch;
    const std::string file =
        scratch.write("a.s", "nop\n// LLVM-MCA-BEGIN sum\nfadd s0, s0, s1\n// LLVM-MCA-END\nret\n");
    for (const int version : {14, 19}) {
        const Results results = mca(version, {file, "--cpu", "cortex-a55"});
        BOOST_TEST(results.row("regions", {{"region", "sum"}})["instructions"].integer() == 100);
        BOOST_TEST(results.row("diagnostics")["place"].text() == file + ":2");
        BOOST_TEST(results.row("findings", {{"cause", "dependency-chain"}})["line"].integer() == 3);
    }
}

BOOST_AUTO_TEST_CASE(nested_empty_and_repeated_regions_keep_their_lines) {
    const Scratch scratch;
    const std::string code = region("empty", "") +
                             "# LLVM-MCA-BEGIN a\nnop\n# LLVM-MCA-BEGIN b\n.L1: incq %rax # one\n# LLVM-MCA-END b  \n"
                             "# LLVM-MCA-END a\n" +
                             region("a", "decq %rbx\n");
    const Results results = mca(19, {scratch.write("a.s.gz", code), "--cpu", "skylake"});
    BOOST_TEST(results.table("launches").at(2)["kernel"].text() == "a (2)");
    BOOST_TEST(results.rows("region_instructions", {{"text", "incq %rax"}, {"line", "6"}}).size() == 2U);
    BOOST_TEST(results.row("region_instructions", {{"launch", "2"}})["line"].integer() == 10);
    BOOST_TEST(mca(19, {scratch.write("b.s", "nop\n# LLVM-MCA-END\nnop\n")}).says("ignores the code after it"));
}

BOOST_AUTO_TEST_CASE(saved_json_needs_no_llvm_mca) {
    const Scratch scratch;
    const std::string json = run_program({"llvm-mca-14", "-mcpu=skylake", "-json", "-timeline"}, chain).out;
    const Results results = results_of({"analyze", scratch.write("saved.json", json)});
    BOOST_TEST(results.row("regions", {{"cpu", "skylake"}})["cycles"].integer() == 1403);
    BOOST_TEST(results.row("findings")["cause"].text() == "dependency-chain");
    BOOST_TEST(results.table("instruction_stages").size() == 16U); // those that retire within 80 cycles
    const std::string broken =
        R"({"CodeRegions": [{"InstructionInfoView": {"InstructionList": [{"Instruction": 7}]}}]})";
    check_refusal({"analyze", scratch.write("broken.json", broken)}, {"broken.json", "out of range"});
}

BOOST_AUTO_TEST_CASE(llvm_22_saves_its_bottleneck_analysis, *needs_program("llvm-mca-22")) {
    const Scratch scratch;
    const std::string json = run_program({"llvm-mca-22", "-mcpu=skylake", "-json", "-bottleneck-analysis"}, chain).out;
    const Results results = results_of({"analyze", scratch.write("saved.json", json)});
    BOOST_TEST(results.row("counters")["bottleneck.register_dependencies"].number() == 0.7349,
               boost::test_tools::tolerance(1e-4));
}

BOOST_AUTO_TEST_CASE(c_is_compiled_and_findings_name_its_line, *needs_program("clang-19")) {
    const std::string source = source_path("examples/mca/dot.c");
    const Results results =
        mca(14, {source, "--loops", "--compiler", "clang-19", "--cflags", "-O2 -fno-unroll-loops -fno-vectorize",
                 "--cpu", "skylake", "--cpu", "cortex-a55"});
    BOOST_TEST(results.rows("regions", {{"region", "dot"}}).size() == 2U);
    BOOST_TEST(
        results.row("findings", {{"launch", "0"}, {"cause", "dependency-chain"}, {"line", "5"}})["file"].text() ==
        source);
    const Scratch scratch;
    check_refusal({"mca", scratch.write("bad.c", "int f( {")}, {"bad.c:1", "error"});
}

BOOST_AUTO_TEST_CASE(debug_information_is_no_obstacle) {
    const Scratch scratch;
    const std::string assembly =
        run_program({"cc", "-O2", "-g", "-S", "-o", "-", source_path("examples/mca/dot.c")}).out;
    for (const int version : {14, 19}) {
        const Results results = mca(version, {scratch.write("dot.s", assembly), "--loops"});
        BOOST_TEST(results.row("regions")["region"].text() == "dot");
        BOOST_TEST(results.rows("diagnostics", {{"severity", "warning"}}).empty());
    }
}

BOOST_AUTO_TEST_CASE(a_run_has_a_time_limit) {
    const Scratch scratch;
    check_refusal({"mca", scratch.write("a.s", chain), "--args=-iterations=100000000", "--timeout", "0.2"},
                  {"a.s", "timed out", "--timeout"});
}

BOOST_AUTO_TEST_CASE(a_loop_keeps_the_body_of_its_if) {
    const Scratch scratch;
    const std::string code = "f:\n.L1: incq %rax\ncmpq %rax, %rdi\nje .L3\n.L2: testl %eax, %eax\njle .L1\n"
                             "divss %xmm0, %xmm1\njmp .L1\n.L3: ret\n";
    const Results results = mca(19, {scratch.write("a.s", code), "--loops", "--cpu", "skylake"});
    BOOST_TEST(results.row("regions")["instructions"].integer() == 700);
}

BOOST_AUTO_TEST_CASE(aarch64_markers_may_follow_code) {
    const Scratch scratch;
    const std::string file =
        scratch.write("a.s", "nop\nsum: // LLVM-MCA-BEGIN sum\nfadd s0, s0, s1 // LLVM-MCA-END\nret\n");
    const Results results = mca(14, {file, "--cpu", "cortex-a55"});
    BOOST_TEST(results.row("region_instructions")["line"].integer() == 3);
}

BOOST_AUTO_TEST_CASE(assembly_from_macos_is_read) {
    const Scratch scratch;
    const std::string code = ".section __TEXT,__text,regular,pure_instructions\n.build_version macos, 11, 0\n"
                             "_sum: ; @sum\nLBB0_1: ; the loop\nfadd.4s v0, v0, v1\nsubs x0, x0, #1\nb.ne LBB0_1\n";
    for (const int version : {14, 19}) {
        const Results results = mca(version, {scratch.write("a.s", code), "--loops", "--cpu", "apple-m1"});
        BOOST_TEST(results.row("regions", {{"region", "_sum"}})["instructions"].integer() == 300);
    }
}

BOOST_AUTO_TEST_CASE(c_may_be_compressed) {
    const Scratch scratch;
    const std::string file = scratch.write("dot.c.gz", read_whole(source_path("examples/mca/dot.c")));
    const Results results = mca(19, {file, "--loops", "--cflags", "-O1"});
    BOOST_TEST(results.row("findings", {{"file", file}})["line"].integer() == 5);
}

BOOST_AUTO_TEST_CASE(a_full_queue_is_no_dependency_chain) {
    const Results results = mca(19, {source_path("examples/mca/dot-split.s"), "--cpu", "skylake", "--args=-lqueue=2"});
    BOOST_TEST(results.row("regions")["limit"].text() == "load queue");
}

BOOST_AUTO_TEST_CASE(commands_are_printed_whatever_the_report) {
    const Scratch scratch;
    const Outcome outcome = run({"mca", scratch.write("a.s", chain), "--cpu", "skylake", "-v", "--format", "csv"});
    BOOST_TEST(contains(outcome.err, "-mcpu=skylake"));
    BOOST_TEST(contains(outcome.err, "SimulationParameters"));
}

BOOST_AUTO_TEST_CASE(diff_gives_no_verdict_on_iterations_of_other_widths) {
    const Scratch scratch;
    Arguments diff{"diff", scratch.write("scalar.s", "vaddss (%rdi), %xmm0, %xmm0\n"),
                   scratch.write("vector.s", "vaddps (%rdi), %ymm0, %ymm0\n"), "--cpu", "skylake"};
    const Results results = results_of(diff);
    BOOST_TEST(results.row("changes", {{"metric", "cycles"}})["verdict"].text() == "incomparable");
    BOOST_TEST(results.rows("changes", {{"verdict", "regression"}}).empty());
    BOOST_TEST(results.says("differ in width (1 against 8"));
    diff.insert(diff.end(), {"--fail-on", "cycles > 2%"});
    check_refusal(diff, {"differ in width"});
}

BOOST_AUTO_TEST_CASE(diff_warns_of_other_iterations) {
    const Scratch scratch;
    const auto saved = [&](const std::string& count) {
        const Arguments command{"llvm-mca-19", "-mcpu=skylake", "-json", "-iterations=" + count};
        return scratch.write(count + ".json", run_program(command, chain).out);
    };
    BOOST_TEST(results_of({"diff", saved("100"), saved("1000")}).says("100 against 1000"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
