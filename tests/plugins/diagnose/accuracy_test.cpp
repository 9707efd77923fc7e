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

std::vector<std::string> findings_without_lines(const std::string& input) {
    const Results results = results_of({"analyze", input, "--tables", "findings"});
    std::vector<std::string> findings;
    for (const Node finding : results.table("findings")) {
        const std::string_view evidence = finding["evidence"].text();
        findings.push_back(fmt::format("{} {} {} {}", finding["cause"].text(), finding["speedup"].text(),
                                       evidence.substr(0, evidence.find(" Line ")), finding["advice"].text()));
    }
    return findings;
}

} // namespace

BOOST_AUTO_TEST_SUITE(accuracy)

BOOST_AUTO_TEST_CASE(public_pairs, *needs_corpus()) {
    const Score total = score(corpus_path("nvidia/pairs/truth.json"), corpus_path("nvidia/pairs") + "/");
    BOOST_TEST(total.flawed == 7);
    BOOST_TEST(total.right_causes == total.flawed);
    BOOST_TEST(total.mean_error() <= 1.15);
}

BOOST_AUTO_TEST_CASE(vendor_samples, *needs_corpus() * needs_ncu()) {
    const Score total = score(corpus_path("nvidia/vendor-samples.json"), ncu_sample(""));
    BOOST_TEST(total.flawed == 2);
    BOOST_TEST(total.right_causes == total.flawed);
    BOOST_TEST(total.mean_error() <= 1.15);
}

BOOST_AUTO_TEST_CASE(a_report_and_its_raw_page_give_the_same_findings, *needs_ncu()) {
    const Scratch scratch;
    for (const char* sample : {"instructionMix/sobelDouble", "instructionMix/sobelFloat",
                               "sharedBankConflicts/transposeCoalesced", "uncoalescedGlobalAccesses/addConstDouble3"}) {
        const std::string report = ncu_sample(std::string(sample) + ".ncu-rep");
        const Outcome page = run_program({"env", "LC_ALL=C", ncu_installation() + "/ncu", "-i", report, "--csv",
                                          "--page", "raw", "--print-units", "base"});
        const std::vector<std::string> from_report = findings_without_lines(report);
        BOOST_TEST(!from_report.empty());
        BOOST_TEST(from_report == findings_without_lines(scratch.write("raw.csv", page.out)),
                   boost::test_tools::per_element());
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
