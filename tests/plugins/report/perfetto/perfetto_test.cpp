#include "support/support.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Traces : Scratch {
    /// Each slice as "process/thread name start+length", in microseconds.
    static std::string slices(const std::string& file) {
        const Document trace = parse_json(read_whole(file));
        std::map<std::int64_t, std::string> names;
        std::vector<std::string> found;
        for (const Node event : trace["traceEvents"]) {
            if (event["ph"].text() == "M" && event["args"]["name"]) {
                names[event["tid"].integer()] = event["args"]["name"].string();
            } else if (event["ph"].text() == "X") {
                found.push_back(names[event["pid"].integer()] + "/" + names[event["tid"].integer()] + " " +
                                event["name"].string() + " " + event["ts"].string() + "+" + event["dur"].string());
            }
        }
        return join(found, "\n");
    }

    // Constructed. On rank 10, "late" begins inside "outer" and ends after it.
    std::string saved = write("spans.json", R"({"schema": 1, "tables": {"spans": [
        {"rank": 10, "track": "host", "name": "inner", "at": 1000, "length": 500},
        {"rank": 10, "track": "host", "name": "late", "at": 3000, "length": 2000},
        {"rank": 10, "track": "host", "name": "outer", "at": 1000, "length": 3000, "shape": "[2, 3]"},
        {"rank": 10, "track": "host", "name": "unfinished", "at": 9000},
        {"rank": 2, "track": "stream", "name": "gemm", "at": 1700000000001, "length": 7}],
        "gaps": [{"rank": 2, "at": 0, "length": 50, "cause": "host-sync"}]},
        "views": [{"name": "t", "kind": "timeline", "table": "spans", "title": "T", "track": "track", "start": "at",
        "duration": "length", "label": "name", "category": "track", "group": "rank", "columns": ["shape"],
        "gaps": {"table": "gaps", "start": "at", "duration": "length", "label": "cause", "group": "rank"}}]})");
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(perfetto, Traces)

BOOST_AUTO_TEST_CASE(ranks_are_processes_and_slices_nest) {
    BOOST_REQUIRE(run({"analyze", saved, "-o", path("a.pftrace")}).status == 0);
    BOOST_TEST(slices(path("a.pftrace")) == R"(rank 2/gaps host-sync 0.000+0.050
rank 2/stream gemm 1700000000.001+0.007
rank 10/host outer 1.000+3.000
rank 10/host inner 1.000+0.500
rank 10/host (2) late 3.000+2.000)");
    BOOST_TEST(contains(read_whole(path("a.pftrace")), R"("args":{"shape":"[2, 3]"})"));
}

BOOST_AUTO_TEST_CASE(the_released_name_still_works) {
    const std::string pipeline = write(
        "p.yaml", "read: [{use: saved, path: spans.json}]\nreport: [{use: sqtt-perfetto, path: out.perfetto.json}]\n");
    BOOST_REQUIRE(run({"run", pipeline}).status == 0);
    BOOST_TEST(contains(slices(path("out.perfetto.json")), "gemm"));
}

BOOST_AUTO_TEST_CASE(thread_traces_keep_their_occupancy) {
    BOOST_REQUIRE(run({"analyze", source_path("examples/sqtt"), "-o", path("a.pftrace")}).status == 0);
    BOOST_TEST(contains(read_whole(path("a.pftrace")), R"({"ph":"C","name":"SE 0")"));
}

BOOST_AUTO_TEST_CASE(a_run_without_a_timeline_is_refused) {
    check_refusal({"analyze", source_path("examples/nvidia/transpose.before.csv"), "-o", path("a.pftrace")},
                  {"needs a timeline"});
}

BOOST_AUTO_TEST_SUITE_END()
