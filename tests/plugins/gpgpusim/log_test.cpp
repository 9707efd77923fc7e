// Constructed visualizer logs, variables.txt and bookmarks.txt.
#include "support/support.hpp"

namespace stallscope::test {
namespace {

std::string sample(int cycle, int instructions, const std::string& before = {}) {
    return before + "globalcyclecount: " + std::to_string(cycle) +
           "\nglobalinsncount: " + std::to_string(instructions) + "\n";
}

Results read_log(const std::string& text, Arguments options = {}) {
    const Scratch scratch;
    options.insert(options.begin(), {"gpgpusim", scratch.write("run.log", text)});
    return results_of(options);
}

std::string cells(const std::vector<Node>& rows, std::string_view column) {
    std::string text;
    for (const Node& row : rows) {
        text.append(text.empty() ? "" : " ").append(row[column].text("-"));
    }
    return text;
}

std::string summary_of(const Results& results, const std::string& name) {
    const Node row = results.row("variables", {{"name", name}});
    std::string text = row["kind"].string();
    for (const char* column : {"organisation", "rows", "samples", "sum", "max"}) {
        text.append(" ").append(row[column].text());
    }
    return text;
}

BOOST_AUTO_TEST_SUITE(visualizer_log)

BOOST_AUTO_TEST_CASE(kernels_are_stitched_before_the_derivative) {
    const Results results = read_log(sample(100, 50) + sample(200, 250) + sample(100, 30) + sample(100, 400));
    BOOST_TEST(cells(results.rows("series"), "segment") == "1 1 2 3");
    BOOST_TEST(cells(results.rows("series"), "cycle") == "100 200 300 400");
    BOOST_TEST(cells(results.rows("series"), "instructions") == "50 250 280 680");
    BOOST_TEST(cells(results.rows("plots", {{"plot", "ipc"}}), "value") == "0.5 2 0.3 4");
}

BOOST_AUTO_TEST_CASE(a_missing_line_shifts_nothing) {
    const Results results = read_log(sample(100, 1, "Ltworeadhit: 1\nLtworeadmiss: 7\n") +
                                     sample(200, 2, "Ltworeadhit: 1\naveragemflatency: 5\n") +
                                     sample(300, 3, "Ltworeadhit: 1\nLtworeadmiss: 9\naveragemflatency: 6\n"));
    BOOST_TEST(cells(results.rows("series"), "L2ReadMiss") == "7 - 9");
    BOOST_TEST(cells(results.rows("series"), "averagemflatency") == "- 5 6");
}

BOOST_AUTO_TEST_CASE(what_crashes_aerialvision_is_read_or_reported) {
    const Results results = read_log(
        sample(100, 1, "\nno colon\nshaderinsncount:  1  2 3\nLtworeadhit: 2.5\ndramnop: 0 1\ndramnop: 5 2\n") +
        sample(200, 2, "SHADERINSNCOUNT: 5000000000\nLtworeadhit: -1\ndramnop: 0 x\ndramnop: 1 2 3\n"));
    BOOST_TEST(summary_of(results, "shaderInsn") == "vector implicit 3 2 5000000006 5000000000");
    BOOST_TEST(summary_of(results, "L2ReadHit") == "scalar scalar 1 2 1.5 2.5");
    BOOST_TEST(summary_of(results, "dramNOP") == "vector index 2 1 3 2");
    std::string lines;
    for (const Node warning : results.rows("diagnostics", {{"severity", "warning"}})) {
        lines += warning["place"].text().substr(warning["place"].text().rfind(':'));
    }
    BOOST_TEST(lines == ":2:10:11:12");
}

BOOST_AUTO_TEST_CASE(a_log_that_is_still_being_written_gives_what_is_there) {
    const Scratch scratch;
    const std::string first = sample(100, 1000);
    BOOST_TEST(summary_of(read_log(first + "globalcyclecount: 200\nglobalinsncount: 20"), "globalInsn") ==
               "scalar scalar 1 1 1000 1000");
    BOOST_TEST(summary_of(read_log(first + "globalcyclecount: 200\nglobalinsncount: 2000"), "globalInsn") ==
               "scalar scalar 1 2 3000 2000");

    const std::string log =
        source_path("examples/gpgpusim/gtx480-gto/gpgpusim_visualizer__Fri-Dec-25-16-17-30-2026.log.gz");
    const Results cut = results_of({"analyze", scratch.write("cut", run_program({"head", "-c", "200000", log}).out)});
    const std::int64_t samples = cut.row("variables", {{"name", "globalCycle"}})["samples"].integer();
    BOOST_TEST((samples > 50 && samples < 201));
    BOOST_TEST(!cut.rows("diagnostics", {{"severity", "warning"}}).empty());
}

BOOST_AUTO_TEST_CASE(unknown_keys_get_their_shape_from_their_lines) {
    const std::string keys = "One: 4\npair: 3 4\nby: 0 1\nby: 1 2\ngrid: 0 0 1\ngrid: 0 1 2\npoints: 3,5 7,1\n";
    const Results results = read_log(sample(100, 1, keys) + sample(200, 2, keys));
    BOOST_TEST(summary_of(results, "One") == "scalar scalar 1 2 8 4");
    BOOST_TEST(summary_of(results, "pair") == "vector implicit 2 2 14 4");
    BOOST_TEST(summary_of(results, "by") == "vector index 2 2 6 2");
    BOOST_TEST(summary_of(results, "grid") == "vector2d index2d 2 2 6 2");
    BOOST_TEST(summary_of(results, "points") == "sparse sparse 2 2 12 5");
}

BOOST_AUTO_TEST_CASE(a_users_definitions_set_shape_and_stitching) {
    const Scratch scratch;
    const std::string variables =
        scratch.write("variables.txt", "# comment\nMine, StackedBar, 1, index, int\nbad, scalar, 0, index, int\n");
    const Results results = read_log(sample(100, 1, "mine: 0 5\n") + sample(100, 1, "mine: 0 2\n"),
                                     {"--variables", variables, "--plot", "Mine"});
    BOOST_TEST(summary_of(results, "Mine") == "stackedbar index 1 2 7 5");
    BOOST_TEST(cells(results.rows("plots"), "value") == "5 7");
    BOOST_TEST(results.row("diagnostics")["place"].text() == variables + ":3");
}

BOOST_AUTO_TEST_CASE(plots_sum_average_and_scatter) {
    const std::string banks = "dramglobal_acc_r: 10 0 1\ndramglobal_acc_r: 10 1 2\ndramglobal_acc_r: 2 0 4\n";
    const std::string log = sample(100, 10, banks + "s: 3,5\n") + sample(200, 30, banks + "s: 8,0\n");
    const Results summed = read_log(log, {"--plot", "dramglobal_acc_r:sum", "--points", "1"});
    BOOST_TEST(cells(summed.rows("plots"), "row") == "2 10");
    BOOST_TEST(cells(summed.rows("plots"), "value") == "4 3");
    const Results scattered = read_log(log, {"--plot", "s"});
    BOOST_TEST(cells(scattered.rows("plots"), "position") == "3 8");
    BOOST_TEST(cells(scattered.rows("plots"), "cycle") == "100 200");
}

BOOST_AUTO_TEST_CASE(the_later_of_two_bookmarks_wins) {
    const Scratch scratch;
    const std::string start = "START = \"TRUE\"\ntitle = \"IPC, warm-up\"\ndataChosenX = \"globalCycle\"\n"
                              "dataChosenY = \"globalInsn\"\ngraphChosen = \"Line\"\n";
    const std::string bookmarks = scratch.write("bookmarks.txt", start + "dydx = \"0\"\n" + start + "dydx = \"1\"\n");
    const Results results = read_log(sample(100, 100) + sample(200, 400), {"--bookmarks", bookmarks});
    BOOST_TEST(cells(results.rows("plots", {{"plot", "IPC, warm-up 1"}}), "value") == "1 3");
}

BOOST_AUTO_TEST_CASE(several_logs_share_their_plots) {
    const Scratch scratch;
    const Results results = read_log(sample(100, 100), {scratch.write("other.log.gz", sample(100, 300))});
    BOOST_TEST(cells(results.rows("plots", {{"plot", "ipc"}}), "value") == "1 3");
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
    const Scratch scratch;
    const std::string log = scratch.write("run.log", sample(100, 1));
    check_refusal({"gpgpusim", log, "--plot", "globalInns"}, {"did you mean \"globalInsn\""});
    check_refusal({"gpgpusim", log, "--plot", "globalInsn:lnie"}, {"did you mean \"line\""});
    check_refusal({"gpgpusim", scratch.write("prose.txt", "Some prose.\n")}, {"prose.txt", "no samples"});
}

BOOST_AUTO_TEST_CASE(a_lost_clock_line_shifts_nothing) {
    for (const std::string lost : {"", "globalcyclecount: 300x\n"}) {
        const Results results =
            read_log(sample(100, 1, "Ltworeadmiss: 5\n") + sample(200, 2, "Ltworeadmiss: 6\n") + "Ltworeadmiss: 7\n" +
                     lost + "globalinsncount: 3\n" + sample(400, 4, "Ltworeadmiss: 8\n"));
        BOOST_TEST(cells(results.rows("series"), "cycle") == "100 200 300 400");
        BOOST_TEST(cells(results.rows("series"), "L2ReadMiss") == "5 6 7 8");
        BOOST_TEST(cells(results.rows("series"), "instructions") == "1 2 3 4");
        BOOST_TEST(results.says("its cycle is estimated"));
    }
}

BOOST_AUTO_TEST_CASE(a_late_latency_may_open_its_sample) {
    const Results results = read_log(sample(100, 1) + sample(200, 2) + sample(300, 3, "averagemflatency: 5\n"));
    BOOST_TEST(cells(results.rows("series"), "averagemflatency") == "- - 5");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
