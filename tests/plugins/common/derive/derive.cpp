// `derive` and `filter`, on a constructed rocprofv3 counter file of three launches.
#include "support/support.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

constexpr std::string_view capture = "Dispatch_Id,Agent_Id,Kernel_Name,Grid_Size,Workgroup_Size,Counter_Name,Counter_"
                                     "Value,Start_Timestamp,End_Timestamp\n"
                                     "1,2,gemm,1024,256,SQ_WAVES,100,1000,1010\n"
                                     "2,2,copy,1024,256,SQ_WAVES,400,2000,2020\n"
                                     "3,2,gemm,1024,256,SQ_WAVES,900,3000,3030\n";

struct Pipeline {
    Scratch scratch;

    std::string write(const std::string& steps) const {
        return scratch.write("steps.yaml", "read:\n- {use: rocprofv3}\nanalyze:\n" + steps);
    }
    Arguments command(const std::string& steps) const {
        return {"run", write(steps), scratch.write("1_counter_collection.csv", capture)};
    }
};

std::string column(const Results& results, std::string_view table, std::string_view name) {
    std::vector<std::string> cells;
    for (const Node row : results.table(table)) {
        cells.push_back(row[name].string());
    }
    return join(cells, ",");
}

} // namespace

BOOST_FIXTURE_TEST_CASE(columns_see_earlier_ones_and_their_launch, Pipeline) {
    const Results results = results_of(command(R"yaml(
- use: derive
  columns:
    rate: SQ_WAVES / duration_ns
    part: {value: "rate / SUM(rate by kernel)", unit: share}
    size: "'big' if SQ_WAVES > 200 else 'small'"
    one: 1
)yaml"));
    BOOST_TEST(column(results, "counters", "rate") == "10,20,30");
    BOOST_TEST(column(results, "counters", "part") == "0.25,1,0.75");
    BOOST_TEST(column(results, "counters", "size") == "small,big,big");
    BOOST_TEST(column(results, "counters", "one") == "1,1,1");
}

BOOST_FIXTURE_TEST_CASE(the_terminal_shows_new_columns_in_their_unit, Pipeline) {
    const Outcome outcome = run(command("- {use: derive, columns: {part: {value: SQ_WAVES / 800, unit: share}}}"));
    BOOST_TEST(contains(outcome.out, "12.50%"), outcome.out);
}

BOOST_FIXTURE_TEST_CASE(a_missing_counter_costs_only_its_column, Pipeline) {
    const Results results = results_of(command("- {use: derive, columns: {bad: SQ_WAVE * 2, good: SQ_WAVES * 2}}"));
    BOOST_TEST(column(results, "counters", "bad") == ",,");
    BOOST_TEST(column(results, "counters", "good") == "200,800,1800");
    BOOST_TEST(results.says("no column \"SQ_WAVE\"; did you mean \"SQ_WAVES\""));
}

BOOST_FIXTURE_TEST_CASE(a_filtered_launch_leaves_every_table, Pipeline) {
    const Results results = results_of(command("- {use: filter, where: \"kernel == 'gemm' and SQ_WAVES > 100\"}"));
    BOOST_TEST(column(results, "launches", "duration_ns") == "30");
    BOOST_TEST(column(results, "counters", "SQ_WAVES") == "900");
}

BOOST_FIXTURE_TEST_CASE(a_filter_that_cannot_be_decided_is_an_error, Pipeline) {
    check_refusal(command("- {use: filter, where: duraton_ns > 1}"), {"did you mean \"duration_ns\""});
    check_refusal(command("- {use: filter, where: kernel}"), {"expected a condition"});
}

BOOST_FIXTURE_TEST_CASE(check_rejects_bad_expressions_without_an_input, Pipeline) {
    check_refusal({"check", write("- {use: derive, columns: {x: 1 +}}")},
                  {"steps.yaml:4", "column \"x\"", "character 4"});
    check_refusal({"check", write("- {use: derive, columns: {x: {formula: 1}}}")}, {"steps.yaml:4", "value"});
    check_refusal({"check", write("- {use: derive, columns: {launch: 1}}")}, {"another name"});
    check_refusal({"check", write("- {use: filter, where: a = 1}")}, {"steps.yaml:4", "write =="});
}
