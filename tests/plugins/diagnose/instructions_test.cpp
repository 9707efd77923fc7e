// Rules over instructions, on constructed tables that name no vendor.
#include <support/support.hpp>

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

// A loop that loads, adds and meets at a barrier. Launch 0 was measured; 1 and 2 have only totals; 3 has no code.
void write_kernel(const Scratch& scratch) {
    scratch.write("tables/launches.csv", R"(launch,kernel,code
0,k,0
1,k,0
2,k,0
3,other,
)");
    scratch.write("tables/quantities.csv", R"(launch,blocks,block_threads,warp_threads,instructions
0,5,64,32,320
1,5,64,32,620
2,5,64,32,
3,5,64,32,100
)");
    scratch.write("tables/code.csv",
                  R"(code,address,text,file,line,kind,space,bytes,depth,runs,transactions_each,sets,waits_on
0,0,LDG a,k.cu,3,load,global,16,0,1,16,1,0
0,16,LDG b,k.cu,5,load,global,4,1,4,32,2,0
0,32,FADD,k.cu,6,fp32,,,1,4,,0,1
0,48,BAR,,,barrier,,,1,4,,0,0
0,64,STG,k.cu,8,store,global,4,0,1,4,0,0
)");
    scratch.write("tables/instructions.csv", R"(launch,address,hits,transactions,stall_memory,stall_barrier
0,0,10,160,0,0
0,16,100,400,0,0
0,32,100,,70,0
0,48,100,,0,0
0,64,10,40,0,30
)");
    scratch.write("tables/source.csv", R"(file,line,text
k.cu,3,"  a = in[i];"
)");
}

/// `table` is one more, with the text `rows`.
Results with_rules(std::string_view rules, const std::string& table = {}, std::string_view rows = {}) {
    const Scratch scratch;
    write_kernel(scratch);
    if (!table.empty()) {
        scratch.write("tables/" + table + ".csv", rows);
    }
    scratch.write("rules.yaml", rules);
    return results_of({"run", scratch.write("pipeline.yaml", R"(
read: [{use: tables, path: tables}]
analyze: [{use: diagnose, rules: rules.yaml}]
)")});
}

Node mine(const Results& results, int launch) {
    return results.row("findings", {{"cause", "mine"}, {"launch", std::to_string(launch)}});
}

/// The sum in each launch, or "-" where it is absent.
std::string sums_of(const std::string& expression) {
    const Results results = with_rules("instruction_terms: {is_mine: kind == 'load'}\nsums:\n  total: " + expression +
                                       "\nrules: {mine: {when: True, evidence: '{total:0}'}}");
    std::vector<std::string> sums;
    for (int launch = 0; launch < 4; ++launch) {
        const std::string_view text = mine(results, launch)["evidence"].text();
        sums.emplace_back(text.empty() ? "-" : text);
    }
    return join(sums, " ");
}

} // namespace

BOOST_AUTO_TEST_SUITE(instructions)

// Launch 1 runs 62 instructions in each of 10 warps: 2 outside the loop, so 20 trips of its 3.
BOOST_AUTO_TEST_CASE(executions_are_measured_or_else_fitted_to_the_total) {
    BOOST_TEST(sums_of("executions if is_mine else 0") == "110 210 50 -");
    BOOST_TEST(sums_of("transactions") == "600 6,600 1,480 -");
    BOOST_TEST(sums_of("executions / launch_blocks") == "64 124 28 -");
}

BOOST_AUTO_TEST_CASE(the_code_fills_in_for_an_instruction_that_was_not_counted) {
    const Results results =
        with_rules("sums: {total: transactions}\nrules: {mine: {when: True, evidence: '{total:0}'}}", "instructions",
                   "launch,address,hits,transactions\n0,0,10,100\n0,64,10,\n");
    BOOST_TEST(mine(results, 0)["evidence"].text() == "140");
}

BOOST_AUTO_TEST_CASE(samples_alone_give_a_cause_a_line_and_listings) {
    const Results results = with_rules("{}");
    BOOST_TEST(results.row("findings", {{"launch", "0"}, {"cause", "memory-latency"}})["line"].integer() == 3);
    BOOST_TEST(results.row("lines", {{"line", "3"}})["waited_for"].number() == 70);
    BOOST_TEST(results.row("source_listing", {{"line", "3"}})["cost"].number() == 0.7);
    BOOST_TEST(results.row("instructions", {{"address", "48"}})["main_stall"].text() == "barrier");
}

BOOST_AUTO_TEST_CASE(a_sum_is_absent_where_a_launch_lacks_a_column) {
    BOOST_TEST(sums_of("hits if is_mine else 0") == "110 - - -");
    BOOST_TEST(sums_of("1 if stall_memory > 0 else 0") == "1 - - -");
    BOOST_TEST(sums_of("COALESCE(stall_memory, 1)") == "70 5 5 -");
    BOOST_TEST(sums_of("1 if idiom == 'spill' else 0") == "0 0 0 -");
}

BOOST_AUTO_TEST_CASE(a_wait_moves_to_the_instruction_whose_scoreboard_it_reads) {
    const Results results = with_rules(R"(
rules:
  mine:
    when: guilty_bytes > 8
    blame: caused_memory
    evidence: "{guilty_total:0} samples wait for a {guilty_kind} of {guilty_bytes:0} bytes at {guilty_place}."
)");
    BOOST_TEST(results.rows("findings", {{"cause", "mine"}}).size() == 1U);
    const Node finding = mine(results, 0);
    BOOST_TEST(finding["evidence"].text() == "70 samples wait for a load of 16 bytes at line 3.");
    BOOST_TEST(finding["file"].text() == "k.cu");
    BOOST_TEST(finding["line"].integer() == 3);
    BOOST_TEST(finding["address"].integer(-1) == 0);
    BOOST_TEST(finding["instruction"].text() == "LDG a");
    BOOST_TEST(finding["source"].text() == "a = in[i];");
}

BOOST_AUTO_TEST_CASE(stated_dependencies_replace_the_inferred_ones) {
    const Results results =
        with_rules("rules: {mine: {when: True, blame: caused_memory, evidence: '{guilty_share:%}'}}", "dependencies",
                   "launch,waiter,producer,kind,weight\n0,32,16,memory,49\n");
    BOOST_TEST(mine(results, 0)["line"].integer() == 5);
    BOOST_TEST(mine(results, 0)["evidence"].text() == "70%");
}

BOOST_AUTO_TEST_CASE(without_a_line_a_finding_points_at_its_instruction) {
    const Results results = with_rules("rules: {mine: {when: True, blame: caused_barrier}}");
    BOOST_TEST(!mine(results, 0)["line"]);
    BOOST_TEST(mine(results, 0)["address"].integer() == 48);
    BOOST_TEST(mine(results, 0)["instruction"].text() == "BAR");
    BOOST_TEST(!mine(results, 1)["address"]);
}

BOOST_AUTO_TEST_CASE(the_first_blame_that_weighs_anything_counts) {
    const Results results =
        with_rules("rules: {mine: {when: True, blame: [caused_memory, {weight: transactions, note: a guess}]}}");
    BOOST_TEST(mine(results, 0)["line"].integer() == 3);
    BOOST_TEST(mine(results, 1)["line"].integer() == 5);
    BOOST_TEST(mine(results, 1)["evidence"].text() == "Line 5: a guess.");
}

BOOST_AUTO_TEST_CASE(a_plugins_blame_table_gives_the_line) {
    const Results results = with_rules("rules: {mine: {when: True, blame: caused_memory}}", "blame",
                                       "launch,cause,file,line,weight\n0,mine,k.cu,8,1\n0,mine,k.cu,6,2\n");
    BOOST_TEST(mine(results, 0)["line"].integer() == 6);
}

BOOST_AUTO_TEST_CASE(a_misspelt_column_in_a_users_sum_is_named) {
    const Results results = with_rules("sums: {total: executons}\nrules: {mine: {when: total > 0}}");
    BOOST_TEST(results.says(R"(did you mean "executions")"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
