// The promises: old plugin binaries keep loading, whoever compiled them, and old saved results keep opening.
#include "support/support.hpp"

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Promises : Scratch {
    void check_every_service(const std::string& folder) const {
        const std::string pipeline = write("p.yaml", "read: [{use: old-reader}]\nanalyze: [{use: old-analyzer}]\n");
        const std::string input = write("in.csv", "name,time\na,1\nb,2.5\n");
        const Results results = results_of({"run", pipeline, input, "--plugin-path", folder, "-o", path("x.old")}, 1);
        BOOST_TEST(results.row("launches")["duration_ns_squared"].number() == 25);
        BOOST_TEST(results.row("launches")["bytes"].integer() == 20);
        for (const char* message : {"tick 2", "from a child", "summary"}) {
            BOOST_TEST(results.says(message), message);
        }
        BOOST_TEST(read_whole(path("x.old")) == "launches old");
        check_refusal({"run", pipeline, write("bad.csv", "name,time\na,soon\n"), "--plugin-path", folder},
                      {"bad.csv:2", "soon"});
        check_refusal({"run", pipeline, path("missing"), "--plugin-path", folder}, {"No such file"});
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(promises, Promises)

BOOST_AUTO_TEST_CASE(a_plugin_written_for_the_first_release_works) {
    check_every_service(build_path("tests/fixtures/every_service"));
    BOOST_TEST(run({"plugins", "--check", build_path("tests/fixtures/every_service/every_service.so")}).status == 0);
}

BOOST_AUTO_TEST_CASE(its_source_builds_with_todays_headers_clang_and_libcxx, *needs_program("clang++-19")) {
    std::filesystem::create_directory(path("libcxx"));
    const Outcome built =
        run_program({"clang++-19", "-std=c++20", "-stdlib=libc++", "-shared", "-fPIC", "-fvisibility=hidden",
                     "-I" + source_path("sdk/include"), source_path("tests/compatibility/every_service.cpp"), "-o",
                     path("libcxx/plugin.so")});
    BOOST_REQUIRE_MESSAGE(built.status == 0, built.err);
    check_every_service(path("libcxx"));
}

BOOST_AUTO_TEST_CASE(a_plugin_in_plain_c_works) {
    const std::string folder = build_path("tests/fixtures/plain");
    const Results results = results_of({"analyze", write("in.gz", "PLAIN 1234\n"), "--plugin-path", folder});
    BOOST_TEST(results.row("launches", {{"kernel", "from_c"}, {"launch", "0"}})["duration_ns"].number() == 1234);
    check_refusal({"analyze", write("bad", "PLAIN none\n"), "--plugin-path", folder}, {"bad", "expected a duration"});
    BOOST_TEST(run({"plugins", "--check", folder + "/plain.so"}).status == 0);
}

BOOST_AUTO_TEST_CASE(saved_results_of_schema_1_open_whole) {
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/compatibility/results-1"))) {
        const Results stored(read_whole(entry.path()));
        const Results opened = results_of({"analyze", entry.path(), "-o", path("page.html"), "-o", path("text.md")});
        for (const Node table : stored.root()["tables"]) {
            BOOST_TEST((opened.table(table.key()).json().text() == table.json().text()), entry.path() << table.key());
        }
        BOOST_TEST((opened.root()["views"].json().text() == stored.root()["views"].json().text()), entry.path());
        // Merging runs its summary steps again, with the options that they had then.
        BOOST_TEST(run({"analyze", entry.path(), entry.path(), "-o", path("merged.json")}).status == 0, entry.path());
        ++files;
    }
    BOOST_TEST(files > 0U);
}

BOOST_AUTO_TEST_SUITE_END()
