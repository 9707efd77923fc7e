// What the host makes of a plugin's tables and views, right and wrong.
#include "support/support.hpp"

#include <stallscope/schema/views.hpp>
#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

const std::string two_launches =
    R"({"append": "launches", "columns": {"launch": [0, 1], "kernel": ["a", "b"], "duration_ns": [5, 7]}})";

std::string show(const std::string& keys) { return R"({"show": {"name": "source", "title": "T", )" + keys + "}}"; }

struct Scripts : Scratch {
    Arguments command(const std::vector<std::string>& scripts, const Arguments& flags = {}) const {
        Arguments all{"run", write("p.yaml", "read: [{use: script}]\nanalyze: [{use: tally}]\n"), "--plugin-path",
                      build_path("tests/fixtures/scripted")};
        for (const std::string& steps : scripts) {
            all.push_back(write(std::to_string(all.size()), "[" + steps + "]"));
        }
        all.insert(all.end(), flags.begin(), flags.end());
        return all;
    }
    void check_fault(const std::string& steps, const std::string& words) const {
        check_refusal(command({two_launches + "," + steps}), {"fault in plugin \"script\"", words}, 3);
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(declared, Scripts)

BOOST_AUTO_TEST_CASE(a_misspelt_table_or_column_is_named) {
    check_fault(R"({"append": "evnets", "columns": {"n": [1]}})", R"(did you mean "events")");
    check_fault(R"({"emit": "evnets", "columns": {"n": [1]}})", R"(did you mean "events")");
    check_fault(R"({"append": "finding", "columns": {"cause": ["x"]}})", R"(did you mean "findings")");
    check_fault(R"({"set": "lanches", "columns": {"n": [1]}})", R"(did you mean "launches")");
    check_fault(R"({"append": "launches", "columns": {"kernal": ["x"]}})", R"(did you mean "kernel")");
    check_fault(R"({"append": "findings", "columns": {"speed_up": [2]}})", R"(did you mean "speedup")");
    check_fault(R"({"append": "counters", "columns": {"lanuch": [0]}})", R"(did you mean "launch")");
    check_fault(R"({"append": "findings", "columns": {"speedup": ["2x"]}})", "numbers, not text");
}

BOOST_AUTO_TEST_CASE(a_plugins_own_tables_and_columns_pass) {
    const Results results = results_of(command({two_launches + R"(,
        {"append": "finding", "columns": {"what": ["x"]}}, {"append": "undeclared", "columns": {"n": [1]}},
        {"append": "findings", "columns": {"cause": ["bank-conflict"], "score": [1], "instructions": [3], "scope": ["run"]}},
        {"append": "lines", "columns": {"files": [2]}, "own": ["files"]},
        {"set": "launches", "columns": {"duration_us us": [1, 2], "gpu": ["left", "right"]}})"}));
    BOOST_TEST(results.row("launches", {{"gpu", "right"}})["duration_us"].number() == 2);
    BOOST_TEST(results.says(R"(no shared cause; did you mean "bank-conflicts")"));
}

BOOST_AUTO_TEST_CASE(units_may_not_clash) {
    const std::string nanoseconds = R"({"append": "events", "columns": {"start ns": [1]}})";
    const std::string microseconds = replace_all(nanoseconds, " ns", " us");
    check_fault(nanoseconds + "," + microseconds, R"(is in "ns", and cannot take rows in "us")");
    check_fault(R"({"append": "launches", "columns": {"duration_ns ms": [1]}})", R"(is in "ns", not "ms")");
    check_refusal(command({nanoseconds, microseconds}), {"cannot be merged", "\"start\""});
    BOOST_TEST(results_of(command({nanoseconds, replace_all(nanoseconds, " ns", " nsecond")})).table("events").size() ==
               2U);
}

BOOST_AUTO_TEST_CASE(a_misspelt_view_is_named) {
    check_fault(show(R"("kind": "bar", "table": "launches")"), R"(did you mean "bars")");
    check_fault(show(R"("kind": "bars", "table": "launches", "lable": "kernel")"), R"(did you mean "label")");
    check_fault(show(R"("kind": "table", "table": "launches", "scope": "lunch")"), R"(did you mean "launch")");
    check_fault(show(R"("kind": "table", "table": "lanches")"), R"(did you mean "launches")");
    check_fault(show(R"("kind": "table", "table": "launches", "sort": "-duraton_ns")"),
                R"(did you mean "duration_ns")");
    check_fault(show(R"("kind": "lines", "table": "launches", "marks": {"tabel": "launches"})"),
                R"(did you mean "table")");
    results_of(command(
        {two_launches + "," + show(R"("kind": "table", "table": "launches", "columns": ["uncollected"], "mine": 1)")}));
}

BOOST_AUTO_TEST_CASE(views_of_one_name_both_survive) {
    const std::string of_launches = two_launches + "," + show(R"("kind": "table", "table": "launches")");
    const std::string of_events = show(R"("kind": "table", "table": "events")");
    const Results results = results_of(command({of_launches, of_events, of_launches, of_events}));
    std::map<std::string, std::string> tables;
    for (const Node view : results.root()["views"]) {
        if (view["name"].text().starts_with("source")) {
            tables.emplace(view["name"].text(), view["table"].text());
        }
    }
    BOOST_TEST((tables == std::map<std::string, std::string>{
                              {"source", "launches"}, {"source-2", "tally"}, {"source-3", "events"}}));
}

BOOST_AUTO_TEST_CASE(streamed_and_stored_tables_are_filtered_alike) {
    const std::string stored = R"({"append": "events", "columns": {"launch": [0, 1, 1, 0, 0]}})";
    const std::string streamed = replace_all(stored, "append", "emit");
    for (const std::string& steps :
         {two_launches + "," + stored, two_launches + "," + streamed, streamed + "," + two_launches}) {
        BOOST_TEST(results_of(command({steps}, {"--kernel", "b"})).row("tally")["events"].integer() == 2, steps);
        BOOST_TEST(results_of(command({steps}, {"--launch", "0"})).row("tally")["events"].integer() == 3, steps);
    }
}

BOOST_AUTO_TEST_CASE(the_examples_merge_and_their_views_have_only_declared_keys) {
    Arguments all{"analyze"};
    for (const char* example :
         {"nvidia/transpose.before.csv", "amd/before", "sqtt/row_sum.att", "gpgpusim/gtx480-gto", "unit-dump"}) {
        all.push_back(source_path(std::string("examples/") + example));
    }
    const Results results = results_of(all);
    for (const Node view : results.root()["views"]) {
        for (const Node key : view) {
            BOOST_TEST((schema::find_key(*schema::find(schema::kinds, view["kind"].text()), key.key()) != nullptr),
                       view["name"].text() << ": " << key.key());
        }
    }
}

BOOST_AUTO_TEST_CASE(fixture_tables_are_summed_run_by_run) {
    write("given/launches.csv", "launch,kernel,duration_ns,run\n0,a,30,0\n1,b,10,0\n2,a,5,1\n3,b,,1\n");
    write("given/findings.csv", "launch,rank,cause,speedup\n0,1,divergence,2\n2,1,divergence,5\n");
    const Arguments command{"run", write("p.yaml", "read: [{use: tables}]\n"), path("given")};
    const Results results = results_of(command);
    BOOST_TEST(results.row("kernels", {{"kernel", "a"}, {"run", "0"}})["share"].number() == 0.75);
    BOOST_TEST(results.row("kernels", {{"kernel", "a"}, {"run", "1"}})["total"].number() == 5);
    BOOST_TEST(results.row("savings", {{"run", "1"}, {"rank", "1"}})["share"].number() == 0.8);
    write("given/lines.csv", "launch,fiel,line\n0,a.cu,3\n");
    check_refusal(command, {"lines.csv", R"(did you mean "file")"});
}

BOOST_AUTO_TEST_CASE(the_manual_and_the_pages_types_follow_the_schema) {
    const Outcome outcome = run_program({build_path("sdk/write_schema"), "--check", source_path("")});
    BOOST_TEST(outcome.status == 0, outcome.err);
}

BOOST_AUTO_TEST_SUITE_END()
