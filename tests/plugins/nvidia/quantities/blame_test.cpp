#include "support/nsight_compute.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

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

BOOST_AUTO_TEST_CASE(a_source_page_fills_the_same_code_table_as_a_report) {
    const Results results = with_source_page(source_page);
    std::vector<std::string> kinds;
    for (const Node row : results.table("code")) {
        kinds.push_back(row["kind"].string() + " " + row["space"].string("-"));
    }
    BOOST_TEST(join(kinds, ", ") == "load global, fp32 -, barrier -, store global");
    BOOST_TEST(results.row("launches")["code"].integer(-1) == 0);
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
    BOOST_TEST(results.row("source_listing", {{"line", "3"}})["main_stall"].text() == "memory");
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
