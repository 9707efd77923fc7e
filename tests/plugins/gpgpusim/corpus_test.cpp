// Real simulator output against AerialVision's answers.
#include "support/support.hpp"

#include <stallscope/text.hpp>

#include <cmath>

namespace stallscope::test {
namespace {

using Record = std::map<std::string, std::string>;

const std::array<std::string, 3> tour{"tour/gtx480-gto", "tour/gtx480-lrr", "tour/rtx2060"};
const std::array<std::string, 4> logs{tour[0], tour[1], tour[2], "found/crisp-rtx3070"};

std::string corpus(const std::string& path) { return corpus_path("gpgpusim/" + path); }

std::vector<Record> expected(const std::string& run, const std::string& table) {
    std::vector<Record> records = read_records(corpus("expected/" + run + "/" + table + ".csv"));
    BOOST_REQUIRE(!records.empty());
    return records;
}

const Results& results_for(const std::string& run) {
    static std::map<std::string, Results> cache;
    if (!cache.contains(run)) {
        cache.emplace(run, results_of({"gpgpusim", corpus(run), "--variables", corpus("constructed/variables.txt"),
                                       "--plot", "shaderInsn:dydx"}));
    }
    return cache.at(run);
}

/// AerialVision's fractions have 32 bits, and it has 0 for what is absent.
void check_cell(const Node& row, const std::string& column, const std::string& answer) {
    const double wanted = std::stod(answer);
    const double tolerance = contains(answer, ".") ? 1e-6 * std::abs(wanted) : 0;
    BOOST_TEST(std::abs(row[column].number(0) - wanted) <= tolerance,
               column << " is " << row[column].text() << ", not " << answer);
}

BOOST_AUTO_TEST_SUITE(corpus_answers, *needs_corpus())

BOOST_AUTO_TEST_CASE(variables_and_their_rows) {
    for (const std::string& run : logs) {
        const Results& results = results_for(run);
        for (const Record& answer : expected(run, "variables")) {
            const Node row = results.row("variables", {{"name", answer.at("variable")}});
            BOOST_TEST(row["key"].text() == answer.at("log_key"));
            BOOST_TEST(row["samples"].integer() == std::stoi(answer.at("columns")) - 1);
            for (const char* column : {"kind", "organisation", "source", "rows", "sum", "max"}) {
                BOOST_TEST(row[column].text() == answer.at(column));
            }
        }
        for (const Record& answer : expected(run, "rows")) {
            const Node row = results.row("variable_rows", {{"name", answer.at("variable")}, {"row", answer.at("row")}});
            for (const char* column : {"sum", "max", "last"}) {
                check_cell(row, column, answer.at(column));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(stitched_series_and_derivatives) {
    for (const std::string& run : logs) {
        const Results& results = results_for(run);
        const std::vector<Record> answers = expected(run, "series");
        const std::vector<Node> first_core = results.rows("plots", {{"row", "0"}});
        BOOST_REQUIRE(results.table("series").size() == answers.size() - 1);
        BOOST_REQUIRE(first_core.size() == answers.size() - 1);
        for (std::size_t sample = 1; sample < answers.size(); ++sample) {
            const Node row = results.table("series").at(sample - 1);
            const Record& answer = answers[sample];
            for (const char* column : {"segment", "globalCycle", "globalInsn", "globalTotInsn", "L2ReadHit",
                                       "L2ReadMiss", "L2WriteHit", "L2WriteMiss", "averagemflatency"}) {
                check_cell(row, column, answer.at(column));
            }
            check_cell(row, "cycle", answer.at("cycle_stitched"));
            check_cell(row, "instructions", answer.at("insn_stitched"));
            check_cell(row, "ipc", answer.at("insn_dydx"));
            check_cell(first_core[sample - 1], "value", answer.at("shaderInsn0_dydx"));
        }
    }
}

BOOST_AUTO_TEST_CASE(cflog_over_all_cores) {
    for (const std::string& run : tour) {
        const std::vector<Record> answers = expected(run, "cflog");
        BOOST_TEST(results_for(run).table("cflog").size() == answers.size());
        for (const Record& answer : answers) {
            check_cell(results_for(run).row("cflog", {{"ptx_line", answer.at("ptx_line")}}), "threads",
                       answer.at("sum"));
        }
    }
}

BOOST_AUTO_TEST_CASE(totals_of_the_line_statistics) {
    for (const std::string& run : Arguments{tour[0], tour[1], tour[2], "inlined", "found/bsmad-3.2.2", "found/comd"}) {
        for (const Record& answer : expected(run, "line_totals")) {
            const Node row = results_for(run).row("line_totals", {{"name", answer.at("stat")}});
            for (const char* column : {"ptx_lines", "sum", "max"}) {
                check_cell(row, column, answer.at(column));
            }
            check_cell(row, "ptx_line", answer.at("first_ptx_line_at_max"));
        }
    }
}

void check_lines(const std::string& run, const std::string& table) {
    const std::vector<Record> answers = expected(run, table);
    BOOST_TEST(results_for(run).table("lines").size() == answers.size());
    for (const Record& answer : answers) {
        const bool by_file = answer.contains("file");
        const Node row = results_for(run).row("lines", {{"file", by_file ? answer.at("file") : "tour.cu"},
                                                        {"line", answer.at(by_file ? "line" : "cuda_line")}});
        for (const auto& [column, value] : answer) {
            if (column.starts_with("sum_") || column.starts_with("max_") || contains(column, "/")) {
                check_cell(row, column.starts_with("sum_") ? column.substr(4) : column, value);
            } else if (column != "cuda_line") {
                BOOST_TEST(row[column].text() == value);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(figures_by_cuda_line) {
    for (const std::string& run : tour) {
        check_lines(run, "cuda_lines");
    }
    check_lines("inlined", "cuda_lines_by_file");
}

BOOST_AUTO_TEST_CASE(blocks_of_the_standard_output) {
    for (const std::string& run : Arguments{tour[0], tour[1], tour[2], "found/bsmad-3.2.2", "found/crisp-rtx3070"}) {
        std::size_t launch = 0;
        for (const Record& answer : expected(run, "kernels")) {
            if (answer.at("kernel_name").empty()) {
                continue;
            }
            BOOST_TEST(results_for(run).table("launches").at(launch)["kernel"].text() == answer.at("kernel_name"));
            for (const auto& [column, value] : answer) {
                if (column != "kernel_name") {
                    check_cell(results_for(run).table("printed_counters").at(launch), column, value);
                }
            }
            ++launch;
        }
        BOOST_TEST(results_for(run).table("launches").size() == launch);
    }
}

BOOST_AUTO_TEST_CASE(a_fork_with_its_own_keys_and_cache_totals) {
    const Results results = results_of({"analyze", corpus("found/crisp-rtx3070")});
    BOOST_TEST(results.row("variables", {{"name", "L2Breakdown"}, {"source", "inferred"}})["rows"].integer() == 4);
    BOOST_TEST(results.table("counters").at(1)["L1D_total_cache_accesses"].integer() == 167472);
    BOOST_TEST(results.table("counters").at(1)["gpgpu_n_tot_w_icount"].integer() == 480490 - 480335);
    BOOST_TEST(results.says("side by side"));
    BOOST_TEST(results.table("findings").size() == 0U);
}

BOOST_AUTO_TEST_CASE(four_sectors_a_warp_are_coalesced_on_a_sectored_cache) {
    const Results& results = results_for("tour/rtx2060");
    const Node finding = results.row("findings", {{"cause", "uncoalesced-access"}});
    BOOST_TEST(finding["line"].integer() == 21);
    BOOST_TEST(finding["speedup"].number() == 6689.0 / 5994, boost::test_tools::tolerance(0.05));
    BOOST_TEST(results.row("findings", {{"cause", "bank-conflicts"}})["speedup"].number() == 7051.0 / 6129,
               boost::test_tools::tolerance(0.05));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
