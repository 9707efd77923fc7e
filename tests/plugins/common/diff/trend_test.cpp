#include "saved_runs.hpp"

#include <stallscope/text.hpp>

#include <cmath>

using namespace stallscope;
using namespace stallscope::test;
using boost::test_tools::tolerance;

namespace {

using All = std::vector<Launches>;

struct Trends : SavedRuns {
    /// `make(run)` gives each run's launches, to which half a percent of noise is added.
    template <class Make>
    Arguments trend(int runs, const Make& make, const std::string& gate = "duration_ns > 5%") const {
        Arguments arguments{"trend", "--fail-on", gate};
        for (int number = 0; number < runs; ++number) {
            All all = make(number);
            for (Launches& some : all) {
                some.ns *= 1 + (0.005 * std::sin(number * number));
            }
            arguments.push_back(save(std::to_string(number), all));
        }
        return arguments;
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(trends, Trends)

BOOST_AUTO_TEST_CASE(a_step_is_found_with_its_first_run_and_what_came_with_it) {
    Arguments arguments{"trend"};
    for (int number = 0; number < 12; ++number) {
        const bool is_bad = number >= 7;
        Json tables = Json::object().set("counters",
                                         Json::list({Json::object().set("launch", 0).set("spills", is_bad ? 900 : 0)}));
        if (is_bad) {
            tables.set("findings",
                       Json::list({Json::object().set("launch", 0).set("cause", "local-memory").set("speedup", 1.2)}));
        }
        arguments.push_back(save(std::to_string(number),
                                 {{"a", (is_bad ? 1200.0 : 1000.0) + (number % 3), 1}, {"b", 1000, 1}}, tables));
    }
    const Results results = results_of(arguments);
    BOOST_TEST(results.table("shifts").size() == 2U);
    const Node shift = results.row("shifts", {{"kernel", "a"}});
    BOOST_TEST(shift["input"].text() == path("7.json"));
    BOOST_TEST(shift["ratio"].number() == 1.2, tolerance(0.01));
    BOOST_TEST(shift["verdict"].text() == "regression");
    BOOST_TEST(shift["finding"].text() == "local-memory");
    BOOST_TEST(shift["counter"].text() == "spills");
    BOOST_TEST(results.row("shifts", {{"kernel", ""}})["ratio"].number() == 1.1, tolerance(0.01));
    BOOST_TEST(results.rows("history", {{"kernel", "b"}}).size() == 12U);

    const auto with = [&](const Arguments& flags) {
        Arguments all = arguments;
        all.insert(all.end(), flags.begin(), flags.end());
        return run(all);
    };
    BOOST_TEST(with({"--fail-on", "duration_ns > 15%"}).status == 1);
    BOOST_TEST(with({"--fail-on", "total_ns > 15%"}).status == 0);
    BOOST_TEST(with({"--fail-on", "spills > 0"}).status == 1);
    BOOST_TEST(contains(with({"--fail-on", "spils > 0"}).err, "did you mean \"spills\""));
    BOOST_TEST(contains(with({}).out, "█"));
    BOOST_TEST(with({"-o", path("t.svg"), "-o", path("t.html")}).status == 0);
    BOOST_TEST(contains(read_whole(path("t.svg")), "<svg"));
}

BOOST_AUTO_TEST_CASE(creep_that_no_diff_would_catch_is_found) {
    const Results results = results_of(trend(15, [](int run) { return All{{"a", 1000 * std::pow(1.01, run)}}; }), 1);
    const Node shift = results.row("shifts", {{"kernel", "a"}});
    BOOST_TEST(shift["kind"].text() == "creep");
    BOOST_TEST(shift["ratio"].number() == std::pow(1.01, 14), tolerance(0.01));
    BOOST_TEST(run({"diff", path("13.json"), path("14.json"), "--fail-on", "duration_ns > 5%"}).status == 0);
}

BOOST_AUTO_TEST_CASE(a_spike_is_no_shift_and_a_mended_step_trips_nothing) {
    const Results spike = results_of(trend(12, [](int run) { return All{{"a", run == 5 ? 2000.0 : 1000.0}}; }));
    BOOST_TEST(spike.table("shifts").size() == 0U);
    const Results mended =
        results_of(trend(14, [](int run) { return All{{"a", run >= 4 && run < 9 ? 1300.0 : 1000.0}}; }));
    BOOST_TEST(mended.row("shifts", {{"kernel", "a"}, {"verdict", "improvement"}})["input"].text() == path("9.json"));
}

BOOST_AUTO_TEST_CASE(the_newest_run_trips_unless_such_leaps_have_come_and_gone) {
    results_of(trend(10, [](int run) { return All{{"a", run == 9 ? 1300.0 : 1000.0}}; }), 1);
    const Results spiky = results_of(trend(10, [](int run) { return All{{"a", run % 5 == 4 ? 1300.0 : 1000.0}}; }));
    BOOST_TEST(spiky.row("shifts", {{"kernel", "a"}})["verdict"].text() == "unconfirmed");
}

BOOST_AUTO_TEST_CASE(a_kernel_is_followed_through_names_shapes_and_capture_lengths) {
    const Results results =
        results_of(trend(12,
                         [](int run) {
                             const int count = run % 3 == 0 ? 20 : 10;
                             return All{{run < 4 ? "f<1>" : "f<2>", run < 9 ? 1000.0 : 1500.0, count, run < 6 ? 1 : 2},
                                        {"b", 1000, count}};
                         }),
                   1);
    BOOST_TEST(results.table("shifts").size() == 2U);
    BOOST_TEST(results.row("shifts", {{"kernel", "f<2>"}})["input"].text() == path("9.json"));
    BOOST_TEST(results.rows("history", {{"kernel", "f<2>"}}).size() == 12U);
}

BOOST_AUTO_TEST_CASE(an_added_kernel_is_a_step_of_the_run) {
    const Results results =
        results_of(trend(8, [](int run) { return All{{"a", 1000}, {"b", 500, run < 5 ? 0 : 10}}; }), 1);
    BOOST_TEST(contains(results.row("shifts")["why"].text(), "adding b"));
}

BOOST_AUTO_TEST_CASE(a_crashed_run_is_left_out_and_passes_no_gate_if_it_is_the_newest) {
    const auto crashing = [&](int crash) {
        return trend(8, [=](int run) { return All{{"a", 1000}, {"b", 5000, run == crash ? 0 : 10}}; });
    };
    const Results results = results_of(crashing(3));
    BOOST_TEST(results.says("left out"));
    BOOST_TEST(results.table("shifts").size() == 0U);
    check_refusal(crashing(7), {"7.json has lost 83%", "--allow-removed"});
}

BOOST_AUTO_TEST_SUITE_END()
