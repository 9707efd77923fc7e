// Nsight Compute's six sample reports, against what Nsight Compute itself prints of them.
#include "read.hpp"
#include "support/nsight_compute.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

const std::vector<std::string> samples{"instructionMix/sobelDouble",
                                       "instructionMix/sobelFloat",
                                       "sharedBankConflicts/transposeCoalesced",
                                       "sharedBankConflicts/transposeNoBankConflicts",
                                       "uncoalescedGlobalAccesses/addConstDouble",
                                       "uncoalescedGlobalAccesses/addConstDouble3"};

std::string report_path(const std::string& sample) { return ncu_sample(sample + ".ncu-rep"); }

std::string printed(const std::string& sample, const std::string& flags, const std::string& locale = "C") {
    Arguments command{"env", "LC_ALL=" + locale, ncu_installation() + "/ncu", "-i", report_path(sample)};
    for (const std::string_view flag : words(flags)) {
        command.emplace_back(flag);
    }
    const Outcome outcome = run_program(command);
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    return outcome.out;
}

std::vector<std::string> cells_of(std::string_view line) {
    const std::string marked = replace_all(line.substr(1, line.size() - 2), R"(",")", "\t");
    const auto cells = split(marked, '\t');
    return {cells.begin(), cells.end()};
}

/// Samples by line, for the lines that have any.
std::map<std::string, double> samples_by_line(const Results& results) {
    std::map<std::string, double> lines;
    for (const Node row : results.table("lines")) {
        if (row["samples"].number() != 0) {
            lines[row["file"].string() + ":" + row["line"].string()] = row["samples"].number();
        }
    }
    return lines;
}

std::map<std::string, double> samples_by_line(const std::string& page) {
    std::map<std::string, double> lines;
    std::string file;
    std::size_t column = 0;
    for (const std::string_view line : split(trim(page), '\n')) {
        const auto cells = cells_of(line);
        if (cells[0] == "File Path") {
            file = cells[1];
        } else if (cells[0] == "Line No") {
            column = static_cast<std::size_t>(std::find(cells.begin(), cells.end(), "# Samples") - cells.begin());
        } else if (!cells[0].empty() && is_digit(cells[0].front()) && cells.at(column) != "0") {
            lines[file + ":" + cells[0]] = std::stod(cells[column]);
        }
    }
    return lines;
}

void check_counters(const Results& ours, const std::string& raw_page) {
    const auto lines = split(raw_page, '\n');
    const auto names = cells_of(lines.at(0));
    const auto values = cells_of(lines.at(2));
    const auto first = static_cast<std::size_t>(std::find(names.begin(), names.end(), "CC") - names.begin()) + 1;
    std::size_t compared = 0;
    for (std::size_t column = first; column < names.size(); ++column) {
        if (!values.at(column).empty() && is_digit(values[column].front())) {
            const double theirs = std::stod(values[column]); // rounded to two decimals
            BOOST_TEST(std::abs(counter(ours, names[column]) - theirs) <= 0.00501,
                       names[column] << " should be " << theirs);
            ++compared;
        }
    }
    BOOST_TEST(compared > 700U);
    BOOST_TEST(ours.table("counters").at(0).size() == compared + 1); // and `launch`
}

/// Each figure of a text page is the report's, to two decimals of its unit.
void check_agrees(const Results& text, const Results& report, std::size_t fewest) {
    std::size_t compared = 0;
    for (const Node cell : text.table("counters").at(0)) {
        if (const double exact = counter(report, cell.key()); !std::isnan(exact)) {
            BOOST_TEST(std::abs(cell.number() - exact) <= 0.00501 * std::max(1.0, exact),
                       cell.key() << " should be " << exact);
            ++compared;
        }
    }
    BOOST_TEST(compared >= fewest);
    for (const char* column : {"kernel", "arch", "grid", "block"}) {
        BOOST_TEST(text.row("launches")[column].text() == report.row("launches")[column].text());
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(vendor, *needs_ncu())

BOOST_AUTO_TEST_CASE(every_counter_and_finding_matches_the_raw_page) {
    const Scratch scratch;
    // A raw page holds no code, so the report's is set aside.
    const std::string counters_alone = scratch.write("counters.yaml", R"(
read: [{use: ncu}]
analyze:
  - {use: filter, table: code, where: "False"}
  - {use: filter, table: sass, where: "False"}
  - {use: filter, table: lines, where: "False"}
  - {use: nvidia-quantities}
  - {use: diagnose}
)");
    for (const std::string& sample : samples) {
        BOOST_TEST_CONTEXT(sample) {
            const std::string raw_page = printed(sample, "--csv --page raw --print-units base");
            const Results report = results_of({"run", counters_alone, report_path(sample)});
            check_counters(report, raw_page);

            const Results exported = results_of({"analyze", scratch.write("raw.csv", raw_page)});
            BOOST_TEST_REQUIRE(exported.table("findings").size() == report.table("findings").size());
            for (std::size_t rank = 0; rank < report.table("findings").size(); ++rank) {
                const Node a = report.table("findings").at(rank);
                const Node b = exported.table("findings").at(rank);
                BOOST_TEST(a["cause"].text() == b["cause"].text());
                BOOST_TEST(a["speedup"].number(0) == b["speedup"].number(0), boost::test_tools::tolerance(0.01));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(every_lines_samples_match_the_source_page) {
    const Scratch scratch;
    for (const std::string& sample : samples) {
        BOOST_TEST_CONTEXT(sample) {
            const std::string page = printed(sample, "--csv --page source --print-source cuda,sass");
            const auto theirs = samples_by_line(page);
            BOOST_TEST(theirs.size() >= 3U);
            BOOST_TEST((samples_by_line(read_nvidia(report_path(sample))) == theirs));
            BOOST_TEST((samples_by_line(read_nvidia(scratch.write("source.csv", page))) == theirs));
        }
    }
}

BOOST_AUTO_TEST_CASE(every_text_shape_agrees_with_its_report) {
    struct Shape {
        const char* flags;
        const char* locale; ///< C where it is not installed
        std::size_t fewest_counters;
    };
    const Scratch scratch;
    const Results report = read_nvidia(report_path(samples[2]));
    for (const Shape& shape : {Shape{"--csv --page raw", "de_DE.UTF-8", 700},
                               {"--page raw --print-metric-instances details", "fr_FR.UTF-8", 700},
                               {"--csv --print-details all", "en_IN.UTF-8", 400},
                               {"--print-details all", "de_DE.UTF-8", 400},
                               {"--print-metric-name label-name", "de_CH.UTF-8", 50},
                               {"--csv --print-summary per-kernel", "fr_FR.UTF-8", 50},
                               {"--print-summary per-gpu", "fr_FR.UTF-8", 50}}) {
        BOOST_TEST_CONTEXT(shape.flags << " in " << shape.locale) {
            const Results text = read_nvidia(scratch.write("page.txt", printed(samples[2], shape.flags, shape.locale)));
            check_agrees(text, report, shape.fewest_counters);
            BOOST_TEST(text.rows("diagnostics", {{"severity", "warning"}}).empty());
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
