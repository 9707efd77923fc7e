// The top finding on a "before" report, against the measured gain of the fix that was then made.
#include "constructed.hpp"
#include "support/nsight_compute.hpp"

#include <stallscope/text.hpp>

#include <cmath>

namespace stallscope::test {
namespace {

struct Score {
    int flawed = 0;
    int right_causes = 0;
    double log_error = 0;

    double mean_error() const { return std::exp(log_error / flawed); }
};

bool accepts(const Node& accepted, std::string_view answer) {
    const std::vector<std::string> all = accepted.strings();
    return std::find(all.begin(), all.end(), answer) != all.end();
}

/// A false alarm or a wrong line fails at once.
Score score(const std::string& truth_file, const std::string& folder) {
    constexpr double alarm = 1.15;
    Score total;
    const Document truth = parse_json(read_whole(truth_file));
    for (const Node pair : truth.root()) {
        BOOST_TEST_INFO_SCOPE(pair.key());
        const Results results = results_of({"analyze", folder + pair["before"].string(), "--tables", "findings"});
        const Node top = top_finding(results);
        const double estimate = top["speedup"].number(1);
        if (accepts(pair["causes"], "at-limit")) {
            BOOST_TEST(top["cause"].text() == "at-limit");
            BOOST_TEST(estimate < alarm);
            continue;
        }
        ++total.flawed;
        total.right_causes += accepts(pair["causes"], top["cause"].text()) ? 1 : 0;
        total.log_error += std::abs(std::log(estimate * pair["after_ns"].number() / pair["before_ns"].number()));
        BOOST_TEST((pair["lines"].size() == 0 || accepts(pair["lines"], top["line"].text())));
    }
    return total;
}

} // namespace

BOOST_AUTO_TEST_SUITE(accuracy)

BOOST_AUTO_TEST_CASE(public_pairs, *needs_corpus()) {
    const Score total = score(corpus_path("nvidia/pairs/truth.json"), corpus_path("nvidia/pairs") + "/");
    BOOST_TEST(total.flawed == 7);
    BOOST_TEST(total.right_causes == total.flawed);
    BOOST_TEST(total.mean_error() <= 1.15);
}

// Raw pages hold no code, so this is the least that the rules must do. docs/diagnosis.md has the figures with code.
BOOST_AUTO_TEST_CASE(measured_fixes_from_their_counters_alone, *needs_corpus()) {
    int right_causes = 0;
    int alarms = 0;
    const Document truth = parse_json(read_whole(corpus_path("nvidia/fixes/truth.json")));
    for (const Node fix : truth.root()) {
        const Results results =
            results_of({"analyze", corpus_path("nvidia/fixes/" + fix["before"].string()), "--tables", "findings"});
        for (const Node finding : results.table("findings")) {
            const std::string_view cause = finding["cause"].text();
            const bool is_futile = accepts(fix["causes"], "at-limit") ||
                                   (accepts(fix["causes"], "no-gain") && accepts(fix["fixed"], cause));
            right_causes +=
                finding["rank"].integer() == 1 && cause != "at-limit" && accepts(fix["causes"], cause) ? 1 : 0;
            alarms += is_futile && finding["speedup"].number(1) >= 1.15 ? 1 : 0;
        }
    }
    BOOST_TEST(right_causes >= 37); // of 50
    BOOST_TEST(alarms <= 2);        // of 29
}

BOOST_AUTO_TEST_CASE(vendor_samples, *needs_corpus() * needs_ncu()) {
    const Score total = score(corpus_path("nvidia/vendor-samples.json"), ncu_sample(""));
    BOOST_TEST(total.flawed == 2);
    BOOST_TEST(total.right_causes == total.flawed);
    BOOST_TEST(total.mean_error() <= 1.15);
}

// Where counters measure the flaw, the code only sharpens its size. sobelFloat's is an instruction mix, which they do
// not.
BOOST_AUTO_TEST_CASE(a_report_and_its_raw_page_give_the_same_measured_findings, *needs_ncu()) {
    const Scratch scratch;
    for (const char* sample : {"instructionMix/sobelDouble", "sharedBankConflicts/transposeCoalesced",
                               "uncoalescedGlobalAccesses/addConstDouble3"}) {
        const std::string report = ncu_sample(std::string(sample) + ".ncu-rep");
        const Outcome page = run_program({"env", "LC_ALL=C", ncu_installation() + "/ncu", "-i", report, "--csv",
                                          "--page", "raw", "--print-units", "base"});
        const Results with_code = results_of({"analyze", report, "--tables", "findings"});
        const Results without = results_of({"analyze", scratch.write("raw.csv", page.out), "--tables", "findings"});
        BOOST_TEST(with_code.table("findings").size() > 0U);
        BOOST_TEST(with_code.table("findings").size() == without.table("findings").size());
        for (const Node finding : with_code.table("findings")) {
            const Node twin = without.row("findings", {{"rank", finding["rank"].string()}});
            BOOST_TEST(finding["cause"].text() == twin["cause"].text());
            BOOST_TEST(finding["speedup"].number() == twin["speedup"].number(), boost::test_tools::tolerance(0.02));
        }
    }
}

BOOST_AUTO_TEST_CASE(the_default_details_page_prices_bank_conflicts, *needs_ncu()) {
    const Scratch scratch;
    const Outcome page = run_program({"env", "LC_ALL=C", ncu_installation() + "/ncu", "-i",
                                      ncu_sample("sharedBankConflicts/transposeCoalesced.ncu-rep")});
    const Results results = results_of({"analyze", scratch.write("details.txt", page.out)});
    BOOST_TEST(top_finding(results)["cause"].text() == "bank-conflicts");
    BOOST_TEST(top_finding(results)["speedup"].number() == 1420832.0 / 997632, boost::test_tools::tolerance(0.1));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
