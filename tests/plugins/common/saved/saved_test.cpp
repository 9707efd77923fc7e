#include "support/acme.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <bit>
#include <random>

using namespace stallscope;
using namespace stallscope::test;

namespace {

std::string json_of(Arguments inputs) {
    inputs.insert(inputs.begin(), {"analyze", "--format", "json"});
    const Outcome outcome = run(with_acme(inputs));
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(saved_results, Scratch)

BOOST_AUTO_TEST_CASE(come_back_bit_for_bit) {
    std::mt19937_64 random(1);
    std::string rows = "\"a\"\"b\\\",0,1\nnothing,,\n";
    for (int launch = 0; launch < 3000; ++launch) {
        rows += fmt::format("k{},{},{}\n", launch % 5, std::bit_cast<double>(random() >> 2U), random() % 100);
    }
    const std::string first = json_of({write("input", acme_profile(rows))});
    BOOST_TEST(Results(first).row("tree", {{"launch", "0"}, {"node", "waiting"}})["value"].text() == "inf");
    BOOST_TEST((json_of({write("saved.json.gz", first)}) == first));
}

BOOST_AUTO_TEST_CASE(merge_to_what_their_inputs_give) {
    const std::string a = write("a", acme_profile("x,10,1\ny,30,1\n"));
    const std::string b = write("b", acme_profile("x,\"1,200\",1\n"));
    const std::string c = write("c", acme_profile("z,5,1\nx,9,\n"));
    const std::string together = json_of({a, b, c});
    BOOST_TEST(json_of({write("ab.json", json_of({a, b})), write("c.json", json_of({c}))}) == together);
    BOOST_TEST(json_of({path("ab.json"), c}) == together);
}

BOOST_AUTO_TEST_CASE(of_different_vendors_or_one_name_merge_likewise) {
    const std::string first = source_path("examples/nvidia/transpose.before.csv");
    const std::string second = source_path("examples/amd/before");
    const std::string saved = write("first.json", json_of({first}));
    const std::string together = json_of({first, second});
    BOOST_TEST((json_of({saved, write("second.json", json_of({second}))}) == together));
    BOOST_TEST(split(replace_all(together, R"("kind":"tree")", "\x01"), '\x01').size() == 2U); // one view of the tree
    BOOST_TEST(Results(json_of({saved, saved})).row("input_spread")["inputs"].integer() == 2);
}

BOOST_AUTO_TEST_CASE(a_merge_does_not_hide_a_failed_part) {
    const std::string good = write("a", acme_profile("x,10,1\ny,30,1\n"));
    BOOST_TEST(run(with_acme({"analyze", good, path("missing"), "-o", path("part.json")})).status == 2);
    check_refusal(with_acme({"analyze", path("part.json"), good}), {"missing"});
}

BOOST_AUTO_TEST_CASE(count_launches_within_each_input) {
    const std::string saved = write(
        "s.json", json_of({write("a", acme_profile("x,1,1\ny,1,1\n")), write("b", acme_profile("x,1,1\nz,1,1\n"))}));
    BOOST_TEST(results_of({"analyze", saved, "--launch", "1"}).table("launches").at(1)["kernel"].text() == "z");
    check_refusal({"nvidia", saved}, {"stallscope analyze"});
}

BOOST_AUTO_TEST_CASE(can_be_filtered) {
    const std::string saved = write("s.json", json_of({write("a", acme_profile("x,10,1\ny,30,1\n"))}));
    const Results results = results_of({"analyze", saved, "--kernel", "y"});
    BOOST_TEST(results.row("kernels")["share"].number() == 1);
    BOOST_TEST(results.table("tree").size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_filter_takes_other_kernels_rows_even_without_a_launch) {
    const std::string saved = write("s.json", R"({"schema": 1, "columns": {}, "tables": {
        "launches": [{"launch": 0, "input": "a", "kernel": "x"}, {"launch": 1, "input": "b", "kernel": "y"},
                     {"launch": 2, "input": "c", "kernel": "x"}, {"launch": 3, "input": "c", "kernel": "y"}],
        "metrics": [{"input": "a", "value": 1}, {"input": "b", "value": 2}, {"input": "c", "value": 3},
                    {"input": "c", "kernel": "x", "value": 4}, {"input": "c", "kernel": "y", "value": 5}]}})");
    const Results results = results_of({"analyze", saved, "--kernel", "y"});
    BOOST_TEST(results.table("metrics").size() == 2U);
    BOOST_TEST(results.row("metrics", {{"input", "b"}})["value"].number() == 2);
    BOOST_TEST(results.row("metrics", {{"input", "c"}})["value"].number() == 5);
    BOOST_TEST(results.says("saved metrics over all its launches are left out"));
}

BOOST_AUTO_TEST_CASE(are_read_in_any_order_of_members_and_cells) {
    const Results results = results_of({"analyze", write("s.json", R"({
        "tables": {"t": [{"b": "x", "a": 9007199254740993}, {}, {"a": 2, "c": 0.5}]},
        "columns": {"t": [{"name": "a", "type": "int64"}, {"name": "b", "type": "text"}]}, "schema": 1})")});
    BOOST_TEST(results.table("t").json().text() ==
               R"([{"a":9007199254740993,"b":"x","c":null},{"a":null,"b":null,"c":null},{"a":2,"b":null,"c":0.5}])");
}

BOOST_AUTO_TEST_CASE(bad_ones_are_refused) {
    check_refusal({"analyze", write("new.json", R"({"schema": 2, "tables": {}})")}, {"schema 2", "upgrade"});
    check_refusal({"analyze", write("cut.json", "{\"schema\": 1,\n\"tables\": {\"t\": [{\"a\"")},
                  {"cut.json:2", "cut off"});
    check_refusal({"analyze", write("shape.json", R"({"schema": 1, "tables": {"t": [[1]]}})")}, {"shape.json", "rows"});
    check_refusal({"analyze", write("name.json", R"({"schema": 1, "tables": {"../t": []}})")}, {"name of a table"});
    const std::string steps =
        write("steps.json", R"({"schema": 1, "tables": {}, "summary": {"steps": [{"use": "derive", "options": {}}]}})");
    check_refusal({"analyze", steps, steps}, {"derive", "does not run after the merge"});
}

BOOST_AUTO_TEST_SUITE_END()
