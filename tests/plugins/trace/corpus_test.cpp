// Real traces, against TraceLens's figures and the labelled causes.
#include "constructed.hpp"

namespace stallscope::test {
namespace {

Document answers() { return parse_json(read_whole(corpus_path("traces/expected.json"))); }

void check_whole(const Results& results, Node whole, std::map<std::string, std::string> where) {
    for (const Node device : whole["devices"]) {
        where["gpu"] = device.key();
        const Node row = results.row("activity", where);
        BOOST_TEST(row["kernels"].integer() == device["kernels"].integer());
        for (const char* figure :
             {"span_ns", "busy_ns", "idle_ns", "compute_ns", "exposed_comm_ns", "exposed_copy_ns"}) {
            BOOST_TEST(std::abs(row[figure].number() - device[figure].number()) <=
                           std::max(200.0, 1e-4 * device["span_ns"].number()),
                       figure);
        }
    }
}

BOOST_AUTO_TEST_CASE(real_traces_give_the_peers_figures_and_the_labelled_causes, *needs_corpus()) {
    const Document expected = answers();
    for (const Node trace : expected["traces"]) {
        if (!trace["cause"]) {
            continue;
        }
        BOOST_TEST_CONTEXT(trace.key()) {
            const Results results =
                results_of({"analyze", corpus_path("traces/" + std::string(trace.key())), "--tables",
                            trace["summary"] ? "findings" : "activity,findings,replays,operators"});
            check_whole(results, trace["whole"], {});
            for (const Node rank : trace["ranks"]) {
                check_whole(results, rank["whole"], {{"process_rank", std::string(rank.key())}});
            }
            std::vector<std::string> accepted = trace["also"].strings();
            accepted.push_back(trace["cause"].string());
            const Node first = first_cause(results);
            BOOST_TEST(std::count(accepted.begin(), accepted.end(), first["cause"].text()) == 1, first["cause"].text());
            if (!trace["summary"]) {
                BOOST_TEST(results.row("replays", {{"change", "unchanged"}})["step_ns"].number() ==
                               results.row("replays", {{"change", "recorded"}})["step_ns"].number(),
                           boost::test_tools::tolerance(0.03));
            }
            for (const Node pair : expected["pairs"]) {
                if (pair["before"].text() == trace.key()) {
                    BOOST_TEST(first["cause"].text() == pair["cause"].text());
                    BOOST_TEST(first["speedup"].number() == pair["gain"].number(), boost::test_tools::tolerance(0.2));
                    BOOST_TEST(first["speedup_low"].number() <= pair["gain"].number());
                    BOOST_TEST(first["speedup_high"].number() >= pair["gain"].number());
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(operators_have_the_time_that_tracelens_gives_them, *needs_corpus()) {
    const Document expected = answers();
    for (const std::string name :
         {"kineto/h100_bert_small.json.gz", "kineto/mi300x_bert_small.json.gz", "kineto/rtx5080_mlp_graph.json.gz"}) {
        const Results results = results_of({"analyze", corpus_path("traces/" + name), "--tables", "operators"});
        for (const Node peer : expected["traces"][name]["linked"]["top_operators"]) {
            double time = 0;
            for (const Node row : results.rows("operators", {{"operator", peer["name"].string()}})) {
                time += row["gpu_ns"].number();
            }
            BOOST_TEST(time == peer["total_ns"].number(), boost::test_tools::tolerance(0.001));
        }
    }
}

BOOST_AUTO_TEST_CASE(the_late_rank_of_a_real_run_is_named, *needs_corpus()) {
    const Results results =
        results_of({"analyze", corpus_path("traces/kineto/dlrm_8_ranks"), "--tables", "findings,ranks"});
    BOOST_TEST(results.row("findings", {{"cause", "straggler"}})["process_rank"].integer() == 7);
    for (const auto& [rank, last] : std::map<std::string, int>{{"7", 5}, {"5", 2}, {"4", 1}, {"2", 0}}) {
        BOOST_TEST(results.row("ranks", {{"process_rank", rank}})["last"].integer() == last);
    }
}

} // namespace
} // namespace stallscope::test
