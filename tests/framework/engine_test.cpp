// The engine as a library, in this process.
#include "engine/engine.hpp"
#include "io/locations.hpp"
#include "io/session.hpp"
#include "support/acme.hpp"

#include <future>

using namespace stallscope::test;

namespace stallscope::host {
namespace {

struct Engines : Scratch {
    Engines() { locate_installation(build_path("")); }

    static double first_duration(const Result& result) {
        double duration = 0;
        result.read_table("launches", [&](const Table& table) { duration = table["duration_ns"].number(0); });
        return duration;
    }

    std::vector<std::string> acme{build_path("tests/fixtures/acme")};
    std::string input = write("run.acme", acme_profile("blur,1000,900\n"));
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(engine, Engines)

BOOST_AUTO_TEST_CASE(a_result_is_written_again_and_again_as_the_program_writes_it) {
    Result result = Engine(acme).analyze({.inputs = {input}});
    for (const char* name : {"first.json", "tree.csv", "second.json"}) {
        result.write({.paths = {path(name)}});
    }
    const std::string expected = run(with_acme({"analyze", input, "--format", "json"})).out;
    BOOST_TEST(read_whole(path("first.json")) == expected);
    BOOST_TEST(read_whole(path("second.json")) == expected);
    BOOST_CHECK_THROW(result.write({.paths = {input}, .format = "csv"}), InputError);
}

BOOST_AUTO_TEST_CASE(calls_on_several_threads_keep_their_own_settings_and_limits) {
    const std::string wide = write("wide.acme", acme_profile(std::string(1U << 21U, 'k') + ",1000,900\n"));
    Limits narrow;
    narrow.set("line-bytes=1M");
    const Engine usual(acme);
    const Engine strict(acme, narrow);
    std::vector<std::future<bool>> checks;
    for (const int clock : {100, 200, 250, 500}) {
        checks.push_back(std::async(std::launch::async, [&, clock] {
            const Request request{
                .inputs = {wide, input}, .settings = {{"clock", {std::to_string(clock)}, ""}}, .jobs = 2};
            const Result result = usual.analyze(request);
            return result.status() == 0 && first_duration(result) == 1e6 / clock &&
                   strict.analyze(request).status() == 2;
        }));
    }
    for (auto& check : checks) {
        BOOST_TEST(check.get());
    }
    BOOST_TEST(!Engine().analyze({.inputs = {input}}).has_results());
}

BOOST_AUTO_TEST_CASE(a_file_edited_between_calls_is_read_afresh) {
    const Engine engine(acme);
    for (const int clock : {500, 250}) {
        const std::string file = write("p.yaml", "read: [{use: acme, clock_mhz: " + std::to_string(clock) + "}]\n");
        BOOST_TEST(first_duration(engine.run({.inputs = {input}, .pipeline = file})) == 1e6 / clock);
    }
}

BOOST_AUTO_TEST_CASE(progress_rises_to_one_and_a_stop_ends_the_call) {
    std::vector<double> shares;
    std::stop_source stop;
    Request request{.inputs = {input, input, input, input}, .jobs = 1, .stop = stop.get_token()};
    request.on_progress = [&](double share) { shares.push_back(share); };
    Engine(acme).analyze(request);
    BOOST_TEST(std::ranges::is_sorted(shares));
    BOOST_TEST(shares.front() <= 0.25);
    BOOST_TEST(shares.back() == 1, boost::test_tools::tolerance(1e-12));

    shares.clear();
    request.on_progress = [&](double share) {
        shares.push_back(share);
        stop.request_stop();
    };
    BOOST_CHECK_THROW(Engine(acme).analyze(request), Cancelled);
    BOOST_TEST(shares.size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::host
