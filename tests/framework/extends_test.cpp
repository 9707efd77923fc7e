// Pipelines that build on others: `extends`, borrowed steps, and the commands that take them.
#include "support/acme.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Extending : Scratch {
    std::string input = write("run.acme", acme_profile("blur,1000,900\n"));
    std::string doubling = "analyze: [{use: derive, table: counters, columns: {twice: 2 * working}}]\n";
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(extending, Extending)

BOOST_AUTO_TEST_CASE(a_pipeline_inherits_flags_and_steps) {
    const Results results =
        results_of(with_acme({"run", write("p.yaml", "extends: acme\n" + doubling), input, "--clock", "500"}));
    BOOST_TEST(results.row("counters")["twice"].number() == 200);
    BOOST_TEST(results.row("launches")["duration_ns"].number() == 2000);
}

BOOST_AUTO_TEST_CASE(before_puts_a_step_ahead_and_paths_start_at_the_file_that_holds_them) {
    write("base/data", acme_profile("blur,1000,900\n"));
    write("base/b.yaml", "params: {input: {default: data}}\nread: [{use: acme, path: \"${input}\"}]\n" + doubling);
    const std::string file = write("p.yaml", R"(
extends: base/b.yaml
analyze: [{use: derive, before: derive, table: counters, columns: {working: cycles - 1}}]
)");
    BOOST_TEST(results_of(with_acme({"run", file})).row("counters")["twice"].number() == 1998);
}

BOOST_AUTO_TEST_CASE(a_pipeline_may_extend_the_one_that_it_hides) {
    write("mine/acme.yaml", "extends: acme\n" + doubling);
    BOOST_TEST(
        results_of(with_acme({"analyze", input, "--plugin-path", path("mine")})).row("counters")["twice"].number() ==
        200);
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
    check_refusal({"check", write("p.yaml", "extends: nvida\n")}, {"p.yaml:1", "did you mean \"nvidia\""});
    check_refusal({"check", write("p.yaml", "extends: nvidia\nanalyze:\n  - {use: derive, before: diagnos}\n")},
                  {"p.yaml:3", "did you mean \"diagnose\""});
    write("a.yaml", "extends: ./b.yaml\n");
    check_refusal({"check", write("b.yaml", "extends: a.yaml\n")}, {"b.yaml:1", "circle"});
    check_refusal({"check", write("p.yaml", "extends: nvidia\n---\nread: []\n")}, {"p.yaml:3", "second YAML document"});
    BOOST_TEST(run({"check", write("p.yaml", "---\nextends: nvidia\n---\n# nothing\n")}).status == 0);
}

BOOST_AUTO_TEST_CASE(diagnose_gives_the_findings_of_analyze_after_any_reader) {
    const std::string file = write("p.yaml", "read: [{use: auto}]\nanalyze: [{use: diagnose}]\n");
    BOOST_TEST(run({"analyze", source_path("examples/amd/before"), "-o", path("saved.json")}).status == 0);
    for (const std::string& profile :
         {source_path("examples/nvidia/transpose.before.csv"), source_path("examples/amd/before"),
          source_path("examples/gpgpusim/gtx480-lrr"), source_path("examples/sqtt/row_sum.att"), path("saved.json")}) {
        const std::string expected = run({"analyze", profile, "--tables", "findings", "--format", "csv"}).out;
        BOOST_TEST(std::ranges::count(expected, '\n') > 1, profile);
        BOOST_TEST(run({"run", file, profile, "--tables", "findings", "--format", "csv"}).out == expected);
    }
}

BOOST_AUTO_TEST_CASE(check_takes_a_rule_file) {
    BOOST_TEST(run({"check", source_path("examples/nvidia/rules.yaml")}).status == 0);
    check_refusal({"check", write("r.yaml", "rules:\n  bank-conflicts:\n    wen: true\n")}, {"r.yaml:3", "\"when\""});
}

BOOST_AUTO_TEST_CASE(diff_takes_a_pipeline) {
    const std::string file =
        write("p.yaml", "params: {mhz: {type: number}}\nread: [{use: acme, clock_mhz: \"${mhz}\"}]\n");
    const std::string slower = write("slower", acme_profile("blur,3000,900\n"));
    for (const Arguments& words : {Arguments{"diff", input, slower, "--pipeline", file, "--mhz", "500"},
                                   Arguments{"diff", file, input, slower, "--mhz", "500"}}) {
        BOOST_TEST(results_of(with_acme(words))
                       .row("changes", {{"kernel", "blur"}, {"metric", "duration_ns"}})["new"]
                       .number() == 6000);
    }
}

BOOST_AUTO_TEST_CASE(a_report_that_is_always_written_joins_the_others) {
    const std::string file = write("p.yaml", "extends: acme\nreport: [{use: csv, always: true, path: tree.csv}]\n");
    BOOST_TEST(contains(run(with_acme({"run", file, input})).out, "Waiting for memory"));
    BOOST_TEST(read_records(path("tree.csv")).size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()
