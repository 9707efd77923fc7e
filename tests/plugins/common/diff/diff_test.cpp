#include "support/acme.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Launch {
    int grid;
    int ns;
    int invocations = 1;
};

struct Sides : Scratch {
    /// Saved results of one kernel, "k".
    std::string launches(const std::string& name, const std::vector<Launch>& all) const {
        Json rows = Json::list();
        for (int number = 0; const Launch& one : all) {
            rows.push(Json::object()
                          .set("launch", number++)
                          .set("kernel", "k")
                          .set("grid", one.grid)
                          .set("duration_ns", one.ns)
                          .set("invocations", one.invocations));
        }
        return write(name + ".json",
                     Json::object().set("schema", 1).set("tables", Json::object().set("launches", rows)).text());
    }
    Arguments diff(const std::string& base, const std::string& next, const Arguments& flags = {}) const {
        Arguments all{"diff", write("base", acme_profile(base)), write("new", acme_profile(next))};
        all.insert(all.end(), flags.begin(), flags.end());
        return with_acme(all);
    }
    int status(const std::string& base, const std::string& next, const std::string& gate) const {
        return run(diff(base, next, {"--fail-on", gate})).status;
    }
};

Node time_of(const Results& results, const std::string& kernel) {
    return results.row("changes", {{"kernel", kernel}, {"metric", "duration_ns"}});
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(comparing, Sides)

BOOST_AUTO_TEST_CASE(kernels_are_compared_launch_by_launch) {
    const Results results = results_of(diff("a,100,50\na,104,52\na,96,48\ngone,5,1\n", "a,150,135\ncame,7,1\n"));
    BOOST_TEST(time_of(results, "a")["ratio"].number() == 1.5);
    BOOST_TEST(time_of(results, "a")["verdict"].text() == "regression");
    BOOST_TEST(time_of(results, "a")["base_spread"].number() == 0.04, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(time_of(results, "gone")["verdict"].text() == "removed");
    BOOST_TEST(time_of(results, "came")["verdict"].text() == "added");
    BOOST_TEST(results.row("movers", {{"figure", "Waiting for memory"}})["new"].number() == 0.9);
}

BOOST_AUTO_TEST_CASE(template_arguments_and_renames_hide_no_match) {
    const std::string base = "\"void scan<float, 4>(float*)\",10,1\nold_name,20,1\n_Z3addPf,30,1\n";
    const std::string next = "\"void scan<half, 8>(half*, int)\",20,1\nnew_name,60,1\n_Z3addPdi,120,1\n";
    const Results results = results_of(diff(base, next, {"--match", "old=new"}));
    BOOST_TEST(time_of(results, "void scan<half, 8>(half*, int)")["ratio"].number() == 2);
    BOOST_TEST(time_of(results, "new_name")["ratio"].number() == 3);
    BOOST_TEST(time_of(results, "_Z3addPdi")["ratio"].number() == 4);
    BOOST_TEST(time_of(results_of(diff("one,10,1\n", "other,5,1\n")), "other")["verdict"].text() == "improvement");
    check_refusal(diff(base, next, {"--match", "nobody=new"}), {"--match", "nobody"});
}

BOOST_AUTO_TEST_CASE(each_instance_of_a_template_finds_its_own) {
    const Results results =
        results_of(diff("\"f<int, 32>()\",10,1\n\"f<double, 32>()\",50,1\n",
                        "\"f<double, 64>()\",50,1\n\"f<int, 64>()\",20,1\n", {"--fail-on", "duration_ns > 5%"}),
                   1);
    BOOST_TEST(time_of(results, "f<int, 64>()")["ratio"].number() == 2);
    BOOST_TEST(time_of(results, "f<double, 64>()")["ratio"].number() == 1);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_compared_is_pointed_out) {
    BOOST_TEST(results_of(diff("a,1,1\nb,1,1\n", "a,1,1\nc,9,1\n")).says("--match OLD=NEW"));
    check_refusal({"diff", source_path("examples/nvidia/transpose.before.csv"), source_path("examples/amd/before")},
                  {"one kind"});
}

BOOST_AUTO_TEST_CASE(gates_trip_on_the_change) {
    BOOST_TEST(status("a,100,1\n", "a,106,1\n", "duration_ns > 5%") == 1);
    BOOST_TEST(status("a,100,1\n", "a,105,1\n", "duration_ns > 5%") == 0);
    BOOST_TEST(status("a,1000,1\n", "a,1006,1\n", "duration_ns>5") == 1);
    BOOST_TEST(status("a,100,10\n", "a,100,8\n", "waiting < -10%") == 1);
    BOOST_TEST(status("a,100,0\n", "a,100,8\n", "waiting > 1000%") == 1);
    check_refusal(diff("a,1,1\n", "a,1,1\n", {"--fail-on", "duration_ns"}), {"no gate"});
}

BOOST_AUTO_TEST_CASE(a_change_inside_the_spread_is_noise_but_one_outlier_hides_nothing) {
    const std::string noisy = "a,85,1\na,100,1\na,115,1\n";
    BOOST_TEST(status(noisy, "a,110,1\n", "duration_ns > 5%") == 0);
    BOOST_TEST(time_of(results_of(diff(noisy, "a,110,1\n")), "a")["verdict"].text() == "noise");
    BOOST_TEST(status("a,900,1\na,100,1\na,101,1\na,99,1\na,100,1\n", "a,110,1\n", "duration_ns > 5%") == 1);
}

BOOST_AUTO_TEST_CASE(a_gate_that_cannot_be_judged_is_an_error) {
    check_refusal(diff("a,1,1\n", "a,1,1\n", {"--fail-on", "duraton_ns > 5%"}), {"did you mean \"duration_ns\""});
    check_refusal(diff("a,1,1\n", "a,,1\n", {"--fail-on", "duration_ns > 5%"}), {"new input lacks"});
    check_refusal(diff("a,1,1\nb,1,1\n", "c,1,1\nd,1,1\n", {"--fail-on", "median_ns > 5%"}), {"--match"});
}

BOOST_AUTO_TEST_CASE(saved_results_compare_and_say_which_findings_went) {
    const auto saved = [&](const char* name, const std::string& device, const std::string& cause) {
        return write(
            name,
            R"({"schema": 1, "tables": {"launches": [{"launch": 0, "kernel": "k", "duration_ns": 5, "device": ")" +
                device + R"("}], "findings": [{"launch": 0, "rank": 1, "speedup": 2, "cause": ")" + cause + R"("}]}})");
    };
    const Results results =
        results_of({"diff", saved("a.json", "A1", "divergence"), saved("b.json", "A2", "small-grid")});
    BOOST_TEST(results.row("finding_changes", {{"status", "went"}})["cause"].text() == "divergence");
    BOOST_TEST(results.row("finding_changes", {{"status", "came"}})["cause"].text() == "small-grid");
    BOOST_TEST(results.says("devices differ"));
    for (const char* name : {"d.md", "d.txt", "d.dot", "d.html"}) {
        BOOST_TEST(run({"diff", path("a.json"), path("b.json"), "-o", path(name)}).status == 0);
        BOOST_TEST(contains(read_whole(path(name)), "divergence"), name);
    }
}

BOOST_AUTO_TEST_CASE(each_real_pair_gives_its_measured_ratio, *needs_corpus()) {
    const Document truth = parse_json(read_whole(corpus_path("nvidia/pairs/truth.json")));
    for (const Node pair : truth.root()) {
        const Results results =
            results_of({"diff", corpus_path("nvidia/pairs/" + pair["before"].string()),
                        corpus_path("nvidia/pairs/" + pair["after"].string()), "--tables", "changes"});
        BOOST_TEST(results.row("changes", {{"metric", "duration_ns"}})["ratio"].number() ==
                       pair["after_ns"].number() / pair["before_ns"].number(),
                   pair.key());
    }
}

BOOST_AUTO_TEST_CASE(a_cold_launch_among_three_hides_nothing) {
    BOOST_TEST(status("a,250,1\na,100,1\na,101,1\n", "a,400,1\na,200,1\na,201,1\n", "duration_ns > 5%") == 1);
}

BOOST_AUTO_TEST_CASE(launches_of_other_shapes_are_no_noise) {
    const std::string base = launches("base", {{1, 10}, {1, 10}, {1, 10}, {64, 900}, {64, 900}});
    const std::string slower = launches("slower", {{1, 30}, {1, 30}, {1, 30}, {64, 2700}, {64, 2700}});
    BOOST_TEST(time_of(results_of({"diff", base, slower}), "k")["verdict"].text() == "regression");

    const std::string partly = launches("partly", {{1, 10}, {1, 10}, {1, 10}, {64, 9000}, {64, 9000}});
    const Results results = results_of({"diff", base, partly, "--fail-on", "duration_ns > 5%"}, 1);
    BOOST_TEST(time_of(results, "k")["ratio"].number() == 18030.0 / 1830, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(results.row("shape_changes", {{"shape", "grid 64"}})["ratio"].number() == 10);

    // A shape that matters is judged by itself, though the kernel as a whole hardly moves.
    const std::string small = launches("small", {{1, 13}, {1, 13}, {1, 13}, {64, 900}, {64, 900}});
    BOOST_TEST(results_of({"diff", base, small, "--fail-on", "duration_ns > 5%"}, 1).row("gates")["kernel"].text() ==
               "k with grid 1");
}

BOOST_AUTO_TEST_CASE(a_summarys_row_counts_for_all_its_launches) {
    const std::string base = launches("base", {{1, 2}, {2, 3}, {64, 100, 1000}});
    const Results results = results_of({"diff", base, launches("new", {{1, 2}, {2, 3}, {64, 200, 1000}})});
    BOOST_TEST(time_of(results, "k")["ratio"].number() == 200005.0 / 100005, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(time_of(results, "k")["base_launches"].integer() == 1002);
}

BOOST_AUTO_TEST_CASE(a_kernel_is_shown_by_a_launch_that_matters) {
    const auto shown = [&](const std::string& rows) {
        return results_of(with_acme({"analyze", write("run", acme_profile(rows))})).row("kernels")["launch"].integer();
    };
    BOOST_TEST(shown("a,5,1\na,5,1\na,5,1\na,900,1\n") == 3);
    BOOST_TEST(shown("a,250,1\na,100,1\na,101,1\n") == 2);
}

BOOST_AUTO_TEST_CASE(a_stall_that_left_the_tree_has_moved) {
    const auto saved = [&](const char* name, const std::string& stall) {
        return write(name, R"({"schema": 1, "tables": {"launches": [{"launch": 0, "kernel": "k", "duration_ns": 5}],
            "tree": [{"launch": 0, "node": "root", "value": 0.9, "unit": "share"},
                     {"launch": 0, "parent": "root", "value": 0.8, "unit": "share", "node": ")" +
                               stall + R"("}]}})");
    };
    const Results results = results_of({"diff", saved("a.json", "barrier"), saved("b.json", "wait")});
    BOOST_TEST(results.row("movers", {{"figure", "barrier"}})["base"].number() == 0.8);
    BOOST_TEST(!results.row("movers", {{"figure", "barrier"}})["new"]);
}

BOOST_AUTO_TEST_CASE(extremes_do_not_crowd_what_moved_and_assumed_figures_are_marked) {
    const auto saved = [&](const char* name, int times) {
        const Json counters = Json::object()
                                  .set("launch", 0)
                                  .set("loads.min", 1000 * times * times * times)
                                  .set("loads.max", 9000 * times * times)
                                  .set("loads.avg", 4000 + (1000 * times))
                                  .set("loads.sum", 5000 * times);
        const Json node = Json::object()
                              .set("launch", 0)
                              .set("node", "dram")
                              .set("value", 0.2 * times)
                              .set("unit", "share")
                              .set("basis", "assumed");
        const Json tables =
            Json::object()
                .set("launches", Json::list({Json::object().set("launch", 0).set("kernel", "k").set("duration_ns", 5)}))
                .set("counters", Json::list({counters}))
                .set("tree", Json::list({node}));
        return write(name, Json::object().set("schema", 1).set("tables", tables).text());
    };
    const Results results = results_of({"diff", saved("a.json", 1), saved("b.json", 3)});
    BOOST_TEST(results.table("movers").size() == 2U);
    BOOST_TEST(results.table("movers").at(0)["figure"].text() == "dram (assumed)");
    BOOST_TEST(results.table("movers").at(1)["figure"].text().starts_with("loads."));
    BOOST_TEST(!results.table("movers").at(1)["figure"].text().starts_with("loads.m"));
    BOOST_TEST(results.row("changes", {{"metric", "dram"}})["basis"].text() == "assumed");
}

BOOST_AUTO_TEST_SUITE_END()
