#include "support/acme.hpp"

#include <stallscope/text.hpp>

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Earlier : Scratch {
    Earlier() {
        std::string rows;
        for (int launch = 0; launch < 2000; ++launch) {
            rows += "blur,1200,900\n";
        }
        input = write("input", acme_profile(rows));
    }

    void check_untouched() const {
        BOOST_TEST(read_whole(output) == "earlier");
        BOOST_TEST(std::distance(std::filesystem::directory_iterator(path()), {}) == 2);
    }

    std::string input;
    std::string output = write("out.json", "earlier");
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(outputs, Earlier)

BOOST_AUTO_TEST_CASE(the_name_picks_the_reporter) {
    const Outcome outcome = run(with_acme(
        {"analyze", input, "-o", output, "-o", path("a.json.zst"), "-o", path("a.csv"), "-o", path("tables/")}));
    BOOST_TEST(outcome.status == 0);
    BOOST_TEST(outcome.out.empty());
    BOOST_TEST((read_whole(path("a.json.zst")) == read_whole(output)));
    BOOST_TEST(read_records(path("a.csv")).at(1).at("value") == "0.75");
    BOOST_TEST(read_records(path("tables/launches.csv")).size() == 2000U);
    check_refusal(with_acme({"analyze", input, "-o", path("a.xyz")}), {"a.xyz", ".json"});
}

BOOST_AUTO_TEST_CASE(tables_can_be_picked) {
    BOOST_TEST(results_of(with_acme({"analyze", input, "--tables", "launches,kernels"})).root()["tables"].size() == 2U);
    BOOST_TEST(run(with_acme({"analyze", input, "--tables", "counters", "--format", "csv"}))
                   .out.starts_with("launch,cycles,waiting,working\n0,1200,900,300\n"));
    check_refusal(with_acme({"analyze", input, "--tables", "lunches", "-o", output}), {"did you mean \"launches\""});
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_failed_run_leaves_the_earlier_file) {
    check_refusal({"analyze", path("missing"), "-o", output}, {"missing"});
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_full_disk_leaves_the_earlier_file) {
    const Outcome outcome = run_in_shell(R"(ulimit -f 8; exec "$0" "$@")", with_acme({"analyze", input, "-o", output}));
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(contains(outcome.err, "out.json: cannot write"));
    check_untouched();
    BOOST_TEST(contains(run_in_shell(R"("$0" "$@" >/dev/full)", with_acme({"analyze", input})).err, "No space left"));
}

BOOST_AUTO_TEST_CASE(a_killed_run_leaves_the_earlier_file) {
    BOOST_TEST(run(with_fixtures({"analyze", input, "-o", output, "-o", path("x.dying")})).status == 128 + 9);
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_closed_pipe_ends_quietly) {
    const Outcome outcome =
        run_in_shell(R"(set -o pipefail; "$0" "$@" | head -c 1)", with_acme({"analyze", input, "--format", "json"}));
    BOOST_TEST(outcome.status == 0);
    BOOST_TEST(outcome.err.empty());
}

BOOST_AUTO_TEST_CASE(an_input_is_never_overwritten) {
    const std::string profile = write("profile.csv", acme_profile("a,1,1\n"));
    check_refusal(with_acme({"analyze", profile, "-o", profile}), {"also an input"});
}

BOOST_AUTO_TEST_SUITE_END()
