#include "documents/parsed_configs.hpp"
#include "support/acme.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Pipelines : Scratch {
    void check_error(const std::string& yaml, const std::vector<std::string>& words) const {
        BOOST_TEST_CONTEXT(yaml) { check_refusal(with_fixtures({"check", write("p.yaml", yaml)}), words); }
    }

    std::string input = write("data/run.acme", acme_profile("blur,1000,900\n"));
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(pipelines, Pipelines)

BOOST_AUTO_TEST_CASE(errors_give_the_line_and_the_nearest_name) {
    check_error("read:\n  - {use: acme}\nanalyse: []\n", {"p.yaml:3", "did you mean \"analyze\""});
    check_error("read:\n  - {use: acne}\n", {"p.yaml:2", "did you mean \"acme\""});
    check_error("read:\n  - use: acme\n    clock_mz: 5\n", {"p.yaml:3", "did you mean \"clock_mhz\""});
    check_error("read:\n  - use: acme\n    clock_mhz: fast\n", {"p.yaml:3", "clock_mhz", "number"});
    check_error("read:\n  - {use: acme, path: \"${inptu}\"}\nparams: {input: {}}\n",
                {"p.yaml:2", "did you mean \"input\""});
    check_error("read:\n  - {use: csv}\n", {"p.yaml:2", "reporter"});
    check_error("read: [{use: acme}]\nanalyze:\n  - {use: adder}\n", {"p.yaml:3", "needs the table \"numbers\""});
    check_error("read: [{use: acme}]\nread: []\n", {"p.yaml:2", "twice"});
    check_error("read:\n  - {use: acme\n", {"p.yaml:", "bad YAML"});
    check_error("read:\n\t- use: acme\n", {"p.yaml:2", "tabs"});
    check_error("```yaml\nread: []\n```\n", {"p.yaml:1", "```"});
    check_error("help:\u00a0words\nread: []\n", {"no-break spaces"});
    check_error("", {"not a pipeline"});
}

BOOST_AUTO_TEST_CASE(a_parsed_copy_is_its_yaml_and_only_for_that_content) {
    const std::string yaml = "a: [1.10, '2', true, ~, -.inf]\n\nb: {c: \"x\\ny\", d: []}\n";
    const auto tree = host::read_parsed_copy(host::parsed_copy_of(*host::read_yaml(yaml, "first")), "second");
    const Node root(tree->root());
    BOOST_TEST(root.json().text() == R"({"a":[1.1,"2",true,null,"-inf"],"b":{"c":"x\u000ay","d":[]}})");
    BOOST_TEST(root["a"].at(0).text() == "1.10");
    BOOST_TEST(root["b"]["c"].place() == "second:3");
    BOOST_TEST(host::parsed_copy_name(yaml) != host::parsed_copy_name(replace_all(yaml, "1.10", "1.11")));
    const std::string bundled = host::parsed_copy_name(read_whole(source_path("configs/stages/diff.yaml")));
    BOOST_TEST(std::filesystem::exists(build_path("share/stallscope/parsed/" + bundled)));
}

BOOST_AUTO_TEST_CASE(a_merge_key_brings_what_the_map_lacks) {
    const auto tree = host::read_yaml("a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\n"
                                      "one: {w: 0, <<: *a, y: 5}\nboth: {<<: [*a, *b]}\n",
                                      "merge");
    const Node root(tree->root());
    BOOST_TEST(root["one"].json().text() == R"({"w":0,"x":1,"y":5})");
    BOOST_TEST(root["both"].json().text() == R"({"x":1,"y":2,"z":4})");
    check_error("read:\n  - {use: acme, <<: 5}\n", {"p.yaml:2", "<<"});
}

BOOST_AUTO_TEST_CASE(yaml_cannot_explode) {
    std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; ++level) {
        laughs +=
            fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
    }
    check_error(laughs, {"--limit yaml-values"});
    check_error("read: " + std::string(5000, '[') + std::string(5000, ']'), {"--limit nesting"});
    check_error("read: &self [*self]\n", {"p.yaml:1", "alias"});
}

BOOST_AUTO_TEST_CASE(a_pipeline_is_checked_whole_before_any_input_is_opened) {
    const Outcome outcome =
        run(with_acme({"run", write("p.yaml", "read: [{use: acme, path: missing}]\nreport: [{use: htlm}]\n")}));
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(contains(outcome.err, "htlm"));
    BOOST_TEST(!contains(outcome.err, "missing"));
}

BOOST_AUTO_TEST_CASE(params_come_from_flags_positions_set_and_defaults) {
    const std::string file = write("p.yaml", R"(
params:
  input: {flags: [-in], default: data/run.acme}
  clock: {type: number, default: 1000, flags: [-clock, --clock]}
read:
  - {use: acme, path: "${input}", clock_mhz: "${clock}"}
)");
    const std::string other = write("other", acme_profile("blur,3000,900\n"));
    const auto duration = [&](Arguments arguments) {
        arguments.insert(arguments.begin(), {"run", file});
        return results_of(with_acme(arguments)).row("launches")["duration_ns"].number();
    };
    BOOST_TEST(duration({}) == 1000);
    BOOST_TEST(duration({other}) == 3000);
    BOOST_TEST(duration({"-in", other, "-clock", "500"}) == 6000);
    BOOST_TEST(duration({"--set", "input=" + other, "--clock=2000"}) == 1500);
    check_refusal(with_acme({"run", file, "--clock", "fast"}), {"--clock", "number"});
    check_refusal(with_acme({"run", file, "--set", "clok=1"}), {"did you mean \"clock\""});
    check_refusal(with_acme({"run", file, "--clok", "1"}), {"did you mean \"--clock\""});
}

BOOST_AUTO_TEST_CASE(a_step_brings_in_the_analyzer_that_feeds_it) {
    const std::string file = write("p.yaml", R"(
params:
  input: {help: Nsight Compute report, flags: [-i, --report-path]}
read:
  - {use: ncu, path: "${input}"}
analyze:
  - {use: nvidia-topdown, max_children: 5}
  - {use: derive, table: counters, columns: {bytes_per_ns: "dram__bytes_read.sum / gpu__time_duration.sum"}}
  - {use: diagnose}
)");
    const Results results = results_of({"run", file, "-i", source_path("examples/nvidia/transpose.before.csv")});
    BOOST_TEST(results.row("findings", {{"rank", "1"}})["cause"].text() == "bank-conflicts");
    check_error("read: [{use: acme}]\nanalyze: [{use: diagnose}]\n", {"p.yaml:2", "quantities"});
}

BOOST_AUTO_TEST_CASE(a_flag_takes_a_pipe_for_its_file_and_leaves_the_input_alone) {
    const Outcome piped =
        run({"nvidia", source_path("examples/nvidia/transpose.before.csv"), "-s", "-", "--format", "json"},
            read_whole(source_path("examples/nvidia/transpose.source.csv")));
    BOOST_TEST(Results(piped.out).table("lines").size() != 0U);
    BOOST_TEST(run({"analyze", "-b", "2", "7", source_path("examples/amd/before")}).status == 0);
    check_refusal({"analyze", source_path("examples/amd/before"), "-k", "no.such"}, {"no launch matches"});
}

BOOST_AUTO_TEST_CASE(reports_start_at_the_file_unless_replaced) {
    const std::string file = write("p.yaml", R"(
params: {both: {type: bool}}
read: [{use: acme, path: data/run.acme}]
report: [{use: csv, path: out/tree.csv}, {use: json, path: all.json, if: both}]
)");
    BOOST_TEST(run(with_acme({"run", file, "--both", "-o", path("instead.txt")})).status == 0);
    BOOST_TEST(!std::filesystem::exists(path("out")));
    BOOST_TEST(run(with_acme({"run", file})).status == 0);
    BOOST_TEST(read_records(path("out/tree.csv")).size() == 3U);
    BOOST_TEST(!std::filesystem::exists(path("all.json")));
    BOOST_TEST(run(with_acme({"run", file, "--both"})).status == 0);
    BOOST_TEST(std::filesystem::exists(path("all.json")));
}

BOOST_AUTO_TEST_CASE(a_dropped_in_pipeline_is_a_subcommand_and_lends_analyze_its_flags) {
    for (const char* command : {"acme", "analyze"}) {
        BOOST_TEST(results_of(with_acme({command, input, "--clock", "500"})).row("launches")["duration_ns"].number() ==
                   2000);
    }
    BOOST_TEST(contains(run(with_acme({"acme", "--help"})).out, "--clock"));
    BOOST_TEST(contains(run(with_acme({"plugins", "acme"})).out, "clock_mhz"));
    check_refusal(with_acme({"analyze", input, "--cpu", "skylake"}), {"--cpu", "does not apply"});
    check_refusal({"analyse", input}, {"did you mean \"analyze\""});
}

BOOST_AUTO_TEST_CASE(plugins_come_from_the_environment_or_a_pipeline_but_never_the_working_directory) {
    const std::string folder = build_path("tests/fixtures/acme");
    BOOST_TEST(run_in_shell(fmt::format(R"(STALLSCOPE_PLUGIN_PATH={} "$0" "$@")", folder), {"analyze", input}).status ==
               0);
    BOOST_TEST(run({"run", write("p.yaml", "plugin_path: " + folder + "\nread: [{use: acme}]\n"), input}).status == 0);
    BOOST_TEST(
        run_in_shell(fmt::format(R"(cd {}; STALLSCOPE_PLUGIN_PATH=: "$0" "$@")", folder), {"analyze", input}).status ==
        2);
}

BOOST_AUTO_TEST_CASE(bad_libraries_and_failing_plugins_are_named) {
    check_refusal({"plugins", "--plugin-path", build_path("tests/fixtures/no_plugin")},
                  {"no_plugin.so", "not a stallscope plugin"});
    check_refusal({"plugins", "--plugin-path", build_path("tests/fixtures/newer_abi")}, {"newer_abi.so", "ABI 2"});
    write("libs/text.so", "not a library");
    check_refusal({"plugins", "--plugin-path", path("libs")}, {"text.so", "cannot load"});
    check_refusal(with_fixtures({"run", write("p.yaml", "read: [{use: acme}]\nanalyze: [{use: thrower}]\n"), input}),
                  {"run.acme", "thrower", "out of ideas"}, 3);
}

BOOST_AUTO_TEST_CASE(batches_reach_their_consumers_and_are_kept_only_on_request) {
    const std::string steps = "read: [{use: counter}]\nanalyze: [{use: adder}]\n";
    const Results streamed = results_of(with_fixtures({"run", write("p.yaml", steps), input, "-j4"}));
    BOOST_TEST(streamed.row("sum")["sum"].integer() == 999 * 1000 / 2);
    BOOST_TEST(!streamed.table("numbers"));
    BOOST_TEST(streamed.table("diagnostics").at(57)["message"].text() == "batch 57");

    const Results kept =
        results_of(with_fixtures({"run", write("k.yaml", steps + "keep: [numbers]\n"), input, input, "-j4"}));
    BOOST_REQUIRE(kept.table("numbers").size() == 2000U);
    for (std::int64_t expected = 0; const Node row : kept.table("numbers")) { // a declared key runs on across inputs
        BOOST_REQUIRE(row["n"].integer() == expected++);
    }
}

BOOST_AUTO_TEST_CASE(every_bundled_plugin_and_pipeline_passes_its_checks) {
    namespace fs = std::filesystem;
    for (const auto& entry : fs::recursive_directory_iterator(build_path("lib/stallscope/plugins"))) {
        if (entry.path().extension() == ".so") {
            const Outcome outcome = run({"plugins", "--check", entry.path()});
            BOOST_TEST(outcome.status == 0, outcome.out + outcome.err);
        }
    }
    for (const char* folder : {"configs/pipelines", "configs/stages", "examples/pipelines"}) {
        for (const auto& entry : fs::directory_iterator(source_path(folder))) {
            const Outcome outcome = run({"check", entry.path()});
            BOOST_TEST(outcome.status == 0, outcome.err);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_lifecycle_checks_catch_a_fault_and_a_crash) {
    const Outcome outcome = run({"plugins", "--check", build_path("tests/fixtures/fixtures/fixtures.so")});
    BOOST_TEST(outcome.status == 3);
    BOOST_TEST(contains(outcome.out, "FAIL  thrower: runs with no tables"));
    BOOST_TEST(contains(outcome.out, "FAIL  dying: runs with no tables: it crashed"));
    BOOST_TEST(contains(outcome.out, "ok    adder: runs with no tables"));
}

BOOST_AUTO_TEST_CASE(completion_offers_the_declared_flags) {
    const Outcome outcome = run_in_shell(
        R"(source <("$0" "$@"); COMP_WORDS=(stallscope acme --cl); COMP_CWORD=2; _stallscope; echo "${COMPREPLY[@]}")",
        with_acme({"completion"}));
    BOOST_TEST(outcome.out == "--clock\n");
    BOOST_TEST(contains(run(with_acme({"manual"})).out, "\\-\\-clock"));
}

BOOST_AUTO_TEST_SUITE_END()
