#include "plugins/nvidia/quantities/instruction.hpp"
#include "support/nsight_compute.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

struct Encoded {
    std::string_view text;
    std::uint64_t low;
    std::uint64_t high;
    std::string_view kind;
};

// As nvdisasm 13 prints them, for sm_90 and sm_120.
constexpr Encoded load{"LDG.E R2, desc[UR4][R2.64+0x1c]", 0x00001c0402027981, 0x000ea2000c1e1900, "load"};
constexpr Encoded use{"FMUL R7, R2, 9.81", 0x411cf5c302077820, 0x004fca0000400000, ""};
constexpr Encoded store{"STG.E desc[UR4][R4.64], R7", 0x0000000704007986, 0x000fe2000c101904, "store"};

// Constructed: a source page of a kernel whose samples all land one line after the instruction to change.
constexpr std::string_view source_page = R"page("File Path","/src/k.cu"
"Function Name","k()"
"Line No","Source","Address","Source","# Samples","Instructions Executed","stall_barrier","stall_long_sb"
"3","float x = in[i];","-","-","1","8","0","0"
"","","0x100","LDG.E R2, [R2.64]","1","8","0","0"
"5","x *= 2;","-","-","60","8","0","60"
"","","0x110","FADD R2, R2, R2","60","8","0","60"
"6","__syncthreads();","-","-","1","8","0","0"
"","","0x120","BAR.SYNC 0x0","1","8","0","0"
"7","out[i] = x;","-","-","38","8","38","0"
"","","0x130","@P0 STG.E [R4.64], R2","38","8","38","0"
)page";

constexpr std::string_view with_subroutine = R"page("File Path","/src/k.cu"
"Function Name","k()"
"Line No","Source","Address","Source","# Samples","Instructions Executed"
"4","y = x / 9.0;","-","-","1","8"
"","","0x100","CALL.REL.NOINC 0x120","1","8"
"9","}","-","-","52","24"
"","","0x110","EXIT","1","8"
"","","0x120","DFMA R2, R2, R4, R6","50","8"
"","","0x130","RET.REL.NODEC R10, 0x100","1","8"
)page";

constexpr std::string_view lines_only = R"page("File Path","/src/k.cu"
"Function Name","k()"
"Line No","Source","# Samples","Instructions Executed","stall_long_sb"
"3","float x = in[i];","1","8","0"
"5","x *= 2;","60","8","60"
)page";

Results with_source_page(std::string_view page) {
    const Scratch scratch;
    const std::string counters = scratch.write("raw.csv", R"csv("ID","Kernel Name","gpu__time_duration.sum"
"","","ns"
"0","k()","1000"
)csv");
    const std::string rules = scratch.write("rules.yaml", R"(
rules:
  loads: {when: True, blame: [caused_memory if kind == "load" else 0, {weight: stall_memory, note: warps wait here}]}
  barriers: {when: True, blame: caused_barrier}
  doubles: {when: True, blame: executions if kind == "fp64" else 0}
)");
    return results_of({"nvidia", counters, "-s", scratch.write("source.csv", page), "--rules", rules});
}

/// Without what the two tools print differently: labels, commas, spacing and hints to the operand cache.
std::string bare(std::string_view instruction) {
    const std::string plain = replace_all(replace_all(instruction, ".reuse", ""), ",", "");
    std::vector<std::string_view> parts = words(plain);
    std::erase_if(parts, [](std::string_view part) { return part.starts_with('`'); });
    return join(parts, " ");
}

} // namespace

BOOST_AUTO_TEST_CASE(encodings_and_text_give_the_same_kinds) {
    for (const Encoded& one :
         {load, use, store, Encoded{"MUFU.RCP R2, UR9", 0x0000000900027d08, 0x000e220008001000, "special"},
          Encoded{"F2F.F64.F32 R2, R7", 0x0000000700027310, 0x0000640000201800, "fp64"},
          Encoded{"DFMA R12, -R10, R2, 1", 0x3ff000000a0c742b, 0x001e1e0000000102, "fp64"},
          Encoded{"BAR.SYNC.DEFER_BLOCKING 0x0", 0x7b1d, 0x000ff00000010000, "barrier"},
          Encoded{"MEMBAR.SC.SYS", 0x7992, 0x000fec0000003000, "fence"},
          Encoded{"ATOMS.CAST.SPIN P1, [R2], R4, R5", 0x000000040200758d, 0x000e240001820005, "atomic"},
          Encoded{"REDG.E.ADD.F32 desc[UR4][R2.64], R7", 0x00000007020079a6, 0x004fe2000c12f304, "atomic"},
          Encoded{"LDL R6, [R4]", 0x0000000004067983, 0x000ea20000100800, "load"}}) {
        BOOST_TEST((nvidia::decode(one.low, one.high).kind == one.kind), one.text);
        BOOST_TEST((nvidia::parse(one.text).kind == one.kind), one.text);
    }
}

BOOST_AUTO_TEST_CASE(the_user_of_a_load_waits_on_its_scoreboard) {
    const unsigned scoreboard = nvidia::decode(load.low, load.high).sets;
    BOOST_TEST(scoreboard != 0U);
    BOOST_TEST(nvidia::decode(use.low, use.high).waits_on == scoreboard);
    BOOST_TEST(nvidia::decode(store.low, store.high).waits_on == 0U);
}

BOOST_AUTO_TEST_CASE(blame_moves_from_the_waiter_to_what_it_waits_for) {
    const Results results = with_source_page(source_page);
    BOOST_TEST(results.row("findings", {{"cause", "loads"}})["line"].integer() == 3);
    BOOST_TEST(results.row("findings", {{"cause", "loads"}})["instruction"].text() == "LDG.E R2, [R2.64]");
    BOOST_TEST(results.row("findings", {{"cause", "loads"}})["source"].text() == "float x = in[i];");
    BOOST_TEST(results.row("findings", {{"cause", "barriers"}})["line"].integer() == 6);
    BOOST_TEST(!results.row("findings", {{"cause", "doubles"}})["line"]);
}

BOOST_AUTO_TEST_CASE(a_routine_of_the_compiler_is_charged_to_its_caller) {
    BOOST_TEST(with_source_page(with_subroutine).row("findings", {{"cause", "doubles"}})["line"].integer() == 4);
}

BOOST_AUTO_TEST_CASE(without_instructions_the_waiting_line_is_called_that) {
    const Results results = with_source_page(lines_only);
    BOOST_TEST(results.row("findings", {{"cause", "loads"}})["evidence"].text() == "Line 5: warps wait here.");
}

// Of the page's 98 stalls, 60 wait for the load and 38 for the barrier.
BOOST_AUTO_TEST_CASE(the_listings_charge_each_wait_to_its_source) {
    const Results results = with_source_page(source_page);
    BOOST_TEST(results.row("source_listing", {{"line", "3"}})["cost"].number() == 60.0 / 98);
    BOOST_TEST(results.row("source_listing", {{"line", "5"}})["text"].text() == "x *= 2;");
    BOOST_TEST(results.row("source_listing", {{"line", "5"}})["main_stall"].text() == "memory");
    BOOST_TEST(results.row("instructions", {{"address", "288"}})["waited_for"].number() == 38);
    BOOST_TEST(results.row("dependencies", {{"kind", "memory"}})["basis"].text() == "assumed");
}

BOOST_AUTO_TEST_CASE(the_sass_is_what_nsight_compute_shows, *needs_ncu() * needs_program("nvdisasm")) {
    const std::string report = ncu_sample("instructionMix/sobelDouble.ncu-rep");
    const Scratch scratch;
    const Outcome page =
        run_program({ncu_installation() + "/ncu", "-i", report, "--page", "source", "--print-source", "sass", "--csv"});
    const auto expected = read_records(scratch.write("sass.csv", page.out.substr(page.out.find("\"Address\""))));
    const Results results = results_of({"analyze", report, "--sass", "--tables", "sass"});
    BOOST_TEST_REQUIRE(results.table("sass").size() == expected.size());
    for (std::size_t row = 0; row < expected.size(); ++row) {
        BOOST_TEST(bare(results.table("sass").at(row)["text"].text()) == bare(expected[row].at("Source")));
    }
}

} // namespace stallscope::test
