// What the gates pass and fail, through the program.
#include "saved_runs.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;
using boost::test_tools::tolerance;

namespace {

using All = std::vector<Launches>;

struct Gates : SavedRuns {
    Arguments diff(const All& base, const All& next, const std::string& gate = "duration_ns > 5%") const {
        return {"diff", save("base", base), save("new", next), "--fail-on", gate};
    }
    int status(const All& base, const All& next, const std::string& gate = "duration_ns > 5%") const {
        return run(diff(base, next, gate)).status;
    }
    /// Five steps after one of warm-up.
    std::string trace(const std::string& name, double step_ns, double kernel_ns) const {
        Json steps = Json::list();
        for (int step = 0; step < 6; ++step) {
            steps.push(Json::object()
                           .set("step", step)
                           .set("steady", step > 0 ? 1 : 0)
                           .set("duration_ns", step > 0 ? step_ns + step : 1e9));
        }
        return save(name, {{"k", kernel_ns, 6}}, Json::object().set("steps", steps));
    }

    const All three{{"a", 1000}, {"b", 2000}, {"c", 3000}};
};

Node total_of(const Results& results) { return results.row("changes", {{"kernel", ""}, {"metric", "total_ns"}}); }
std::string verdict_of(const Results& results) { return results.table("verdict").at(0)["text"].string(); }

} // namespace

BOOST_FIXTURE_TEST_SUITE(gates, Gates)

BOOST_AUTO_TEST_CASE(more_launches_count) {
    const All more{{"a", 1000, 100}, {"b", 2000}, {"c", 3000}};
    const Results results = results_of(diff(three, more), 1);
    BOOST_TEST(total_of(results)["ratio"].number() == 15.0 / 6, tolerance(1e-9));
    BOOST_TEST(contains(verdict_of(results), "mostly from a"));
    BOOST_TEST(status(three, more, "total_ns > 5%") == 1);
    BOOST_TEST(status(three, more, "launches > 0") == 1);
    BOOST_TEST(status(three, more, "median_ns > 5%") == 0);
}

BOOST_AUTO_TEST_CASE(added_and_renamed_kernels_count) {
    BOOST_TEST(status(three, {{"a", 1000}, {"b", 2000}, {"c", 3000}, {"added", 12000}}) == 1);
    BOOST_TEST(status(three, {{"a", 1000}, {"b", 2000}, {"renamed", 165000}}) == 1);
    BOOST_TEST(status(three, {{"a", 1000}, {"b", 2000}, {"renamed", 3000}}) == 0);
    BOOST_TEST(status(three, {{"fused", 1500}}) == 0);
}

BOOST_AUTO_TEST_CASE(a_kernel_too_small_to_matter_trips_only_the_median) {
    const All base{{"large", 100000, 1}, {"small", 1600, 1}};
    const All next{{"large", 83600, 1}, {"small", 1760, 1}};
    BOOST_TEST(status(base, next) == 0);
    BOOST_TEST(status(base, next, "median_ns > 5%") == 1);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_matters_trips_though_the_run_does_not) {
    const All traded{{"a", 1300}, {"b", 2000}, {"c", 2700}};
    BOOST_TEST(contains(verdict_of(results_of(diff(three, traded), 1)), "but a is slower"));
    BOOST_TEST(status(three, traded, "total_ns > 5%") == 0);
}

BOOST_AUTO_TEST_CASE(shapes_are_compared_like_with_like) {
    const All base{{"k", 100, 11, 1}, {"k", 1000, 10, 64}};
    const Results dropped = results_of(diff(base, {{"k", 1000, 10, 64}}));
    BOOST_TEST(dropped.row("changes", {{"metric", "duration_ns"}})["ratio"].number() == 1);
    BOOST_TEST(dropped.row("shape_changes", {{"shape", "grid 1"}})["verdict"].text() == "removed");
    const Results slower = results_of(diff(base, {{"k", 200, 11, 1}, {"k", 2000, 10, 64}}), 1);
    BOOST_TEST(slower.row("changes", {{"metric", "duration_ns"}})["verdict"].text() == "regression");
    // The same work in half as many launches, and then in slower ones.
    BOOST_TEST(status({{"k", 1000, 20, 1}, {"x", 900}}, {{"k", 2000, 10, 2}, {"x", 900}}) == 0);
    BOOST_TEST(status({{"k", 1000, 10, 1}, {"x", 9000}}, {{"k", 1200, 10, 2}, {"x", 9000}}) == 1);
}

BOOST_AUTO_TEST_CASE(a_longer_capture_is_compared_per_iteration) {
    const All base{{"init", 500, 1}, {"a", 1000, 10}, {"b", 2000, 20}};
    const All longer{{"init", 500, 1}, {"a", 1000, 30}, {"b", 2000, 60}};
    const Results results = results_of(diff(base, longer));
    BOOST_TEST(results.says("capture was longer, by 3.00"));
    BOOST_TEST(total_of(results)["ratio"].number() == 1.0, tolerance(1e-9));
    BOOST_TEST(status(longer, base) == 0);
    BOOST_TEST(status(base, {{"init", 500, 1}, {"a", 1000, 30}, {"b", 2200, 60}}) == 1);
    BOOST_TEST(status(base, longer, "launches > 0") == 1);
}

BOOST_AUTO_TEST_CASE(a_run_that_lost_its_work_cannot_pass) {
    Arguments crashed = diff(three, {{"a", 1000}});
    check_refusal(crashed, {"lost 83%", "--allow-removed"});
    crashed.emplace_back("--allow-removed");
    BOOST_TEST(run(crashed).status == 0);
    BOOST_TEST(status({{"a", 9000}, {"b", 2000}, {"c", 3000}}, {{"a", 9000}}) == 2);
    BOOST_TEST(status(three, {{"a", 1000, 1}}) == 2);
    BOOST_TEST(status(three, {{"b", 2000}, {"c", 3000}}) == 0);
    BOOST_TEST(results_of({"diff", save("a", three), save("b", {{"a", 1000}})}).says("lost 83%"));
}

BOOST_AUTO_TEST_CASE(a_run_with_an_error_or_cut_off_cannot_pass) {
    for (const auto& [severity, message] : {std::pair("error", "a rank failed"),
                                            {"warning", "the file is cut off here"},
                                            {"warning", "Cannot be trusted: the file breaks off in this row"}}) {
        const Json diagnostics =
            Json::list({Json::object().set("severity", severity).set("input", "x").set("message", message)});
        const Results results =
            results_of({"diff", save("a", three), save("b", three, Json::object().set("diagnostics", diagnostics)),
                        "--fail-on", "duration_ns > 5%", "--allow-removed"},
                       2);
        BOOST_TEST(contains(verdict_of(results), "Cannot be judged"));
        BOOST_TEST(results.row("gates")["result"].text() == "not judged");
    }
}

BOOST_AUTO_TEST_CASE(a_run_with_a_failed_measurement_cannot_pass) {
    const std::string failed = write("b.json", R"({"schema": 1, "tables": {"launches": [
        {"launch": 0, "kernel": "k", "grid": 1, "duration_ns": 1000, "failed": null},
        {"launch": 1, "kernel": "k", "grid": 1, "duration_ns": null, "failed": 1}]}})");
    const Results results =
        results_of({"diff", save("a", {{"k", 1000, 2}}), failed, "--fail-on", "duration_ns > 5%"}, 2);
    BOOST_TEST(contains(verdict_of(results), "reports an error"));
}

BOOST_AUTO_TEST_CASE(an_applications_time_is_its_step) {
    const auto status_of = [&](double step_ns, double kernel_ns, const char* gate) {
        return run({"diff", trace("a", 10000, 1000), trace("b", step_ns, kernel_ns), "--fail-on", gate}).status;
    };
    BOOST_TEST(status_of(12000, 1000, "step_ns > 5%") == 1);
    BOOST_TEST(status_of(12000, 1000, "duration_ns > 5%") == 1);
    BOOST_TEST(status_of(10000, 1200, "step_ns > 5%") == 0);
    BOOST_TEST(status_of(5000, 1200, "total_ns > 5%") == 0);
    check_refusal(diff(three, three, "step_ns > 5%"), {"application trace"});
}

BOOST_AUTO_TEST_CASE(the_report_opens_with_the_total_and_the_verdict) {
    Arguments arguments = diff(three, {{"a", 1000}, {"b", 2000}, {"c", 4200}});
    arguments.insert(arguments.end(), {"--format", "md"});
    const std::string text = run(arguments).out;
    BOOST_TEST(contains(text.substr(0, text.find('\n')), "60 µs → 72 µs"), text);
    BOOST_TEST(text.find("Slower: +20.0% (") < text.find("Kernels that made the difference"), text);
}

BOOST_AUTO_TEST_CASE(a_real_workloads_top_kernel_a_fifth_slower_trips, *needs_corpus()) {
    const Results real =
        results_of({"analyze", corpus_path("amd/workloads/mi325x_torch_gemm"), "--tables", "launches,kernels"});
    const auto scaled = [&](const std::string& name, double factor) {
        All all;
        for (const Node launch : real.table("launches")) {
            const bool is_top = launch["kernel"].text() == real.table("kernels").at(0)["kernel"].text();
            all.push_back({launch["kernel"].string(), launch["duration_ns"].number() * (is_top ? factor : 1), 1});
        }
        return save(name, all);
    };
    const Results results = results_of({"diff", scaled("a", 1), scaled("b", 1.2), "--fail-on", "duration_ns > 5%"}, 1);
    BOOST_TEST(results.table("kernel_changes").at(0)["estimate"].number() == 1.2, tolerance(1e-6));
    BOOST_TEST(results.rows("kernel_changes", {{"verdict", "regression"}}).size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
