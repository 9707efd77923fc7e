#include "support/acme.hpp"

#include <stallscope/folder.hpp>
#include <stallscope/text.hpp>

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Earlier : Scratch {
    Earlier() {
        std::string rows;
        for (int launch = 0; launch < 2000; ++launch) {
            rows += "blur,1200,900\n";
        }
        input = write("input", acme_profile(rows));
    }

    void check_untouched() const {
        BOOST_TEST(read_whole(output) == "earlier");
        BOOST_TEST(std::distance(std::filesystem::directory_iterator(path()), {}) == 2);
    }

    std::string input;
    std::string output = write("out.json", "earlier");
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(outputs, Earlier)

BOOST_AUTO_TEST_CASE(the_name_picks_the_reporter) {
    const Outcome outcome = run(with_acme(
        {"analyze", input, "-o", output, "-o", path("a.json.zst"), "-o", path("a.csv"), "-o", path("tables/")}));
    BOOST_TEST(outcome.status == 0);
    BOOST_TEST(outcome.out.empty());
    BOOST_TEST((read_whole(path("a.json.zst")) == read_whole(output)));
    BOOST_TEST(read_records(path("a.csv")).at(1).at("value") == "0.75");
    BOOST_TEST(read_records(path("tables/launches.csv")).size() == 2000U);
    check_refusal(with_acme({"analyze", input, "-o", path("a.xyz")}), {"a.xyz", ".json"});
}

BOOST_AUTO_TEST_CASE(tables_can_be_picked) {
    BOOST_TEST(results_of(with_acme({"analyze", input, "--tables", "launches,kernels"})).root()["tables"].size() == 2U);
    BOOST_TEST(run(with_acme({"analyze", input, "--tables", "counters", "--format", "csv"}))
                   .out.starts_with("launch,cycles,waiting,working\n0,1200,900,300\n"));
    check_refusal(with_acme({"analyze", input, "--tables", "lunches", "-o", output}), {"did you mean \"launches\""});
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_failed_run_leaves_the_earlier_file) {
    check_refusal({"analyze", path("missing"), "-o", output}, {"missing"});
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_full_disk_leaves_the_earlier_file) {
    const Outcome outcome = run_in_shell(R"(ulimit -f 8; exec "$0" "$@")", with_acme({"analyze", input, "-o", output}));
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(contains(outcome.err, "out.json: cannot write"));
    check_untouched();
    BOOST_TEST(contains(run_in_shell(R"("$0" "$@" >/dev/full)", with_acme({"analyze", input})).err, "No space left"));
}

BOOST_AUTO_TEST_CASE(a_killed_run_leaves_the_earlier_file) {
    BOOST_TEST(run(with_fixtures({"analyze", input, "-o", output, "-o", path("x.dying")})).status == 128 + 9);
    check_untouched();
}

BOOST_AUTO_TEST_CASE(a_closed_pipe_ends_quietly) {
    const Outcome outcome =
        run_in_shell(R"(set -o pipefail; "$0" "$@" | head -c 1)", with_acme({"analyze", input, "--format", "json"}));
    BOOST_TEST(outcome.status == 0);
    BOOST_TEST(outcome.err.empty());
}

BOOST_AUTO_TEST_CASE(an_input_is_never_overwritten) {
    const std::string profile = write("profile.csv", acme_profile("a,1,1\n"));
    check_refusal(with_acme({"analyze", profile, "-o", profile}), {"also an input"});
}

BOOST_AUTO_TEST_CASE(no_link_or_folder_leads_to_an_input) {
    namespace fs = std::filesystem;
    const std::string content = acme_profile("a,1,1\n");
    const std::string profile = write("in/counters.csv", content);
    fs::create_symlink(profile, path("soft.csv"));
    fs::create_hard_link(profile, path("hard.csv"));
    fs::create_directory(path("tables"));
    fs::create_symlink(profile, path("tables/tree.csv"));
    for (const char* name : {"soft.csv", "hard.csv", "in/", "in", "tables/", "tables/../in/counters.csv"}) {
        check_refusal(with_acme({"analyze", profile, "-o", path(name)}), {"also an input"});
        check_refusal(with_acme({"diff", path("in"), input, "-o", path("soft.csv")}), {"also an input"});
    }
    BOOST_TEST(run_in_shell(R"("$0" "$@" <)" + profile, with_acme({"analyze", "-", "-o", profile})).status == 2);
    BOOST_TEST(read_whole(profile) == content);
}

BOOST_AUTO_TEST_CASE(a_captures_folder_and_the_files_that_flags_name_are_safe) {
    std::filesystem::copy(source_path("examples/amd/before"), path("w"));
    write("w/log.txt", "the profiler's log");
    for (const char* name : {"w/", "w/sysinfo.csv", "w/log.txt"}) {
        check_refusal({"analyze", path("w"), "-o", path(name)}, {"input"});
    }
    std::filesystem::copy(source_path("examples/gpgpusim/gtx480-lrr"), path("sim"));
    for (int time = 0; time < 2; ++time) {
        BOOST_TEST(run({"analyze", path("sim"), "-o", path("sim/a.md")}).status == 0);
        BOOST_TEST(
            run({"analyze", path("w"), "-o", path("w/a.md"), "-o", path("w/a.json"), "-o", path("w/t/")}).status == 0);
    }
    const std::string page = write("source.csv", read_whole(source_path("examples/nvidia/transpose.source.csv")));
    for (const std::string& name : {page, path() + "/"}) {
        check_refusal({"analyze", source_path("examples/nvidia/transpose.before.csv"), "-s", page, "-o", name},
                      {"also an input"});
    }
}

BOOST_AUTO_TEST_CASE(an_unwritable_output_is_refused_before_the_work) {
    const std::string file = write("p.yaml", "read: [{use: acme}]\nanalyze: [{use: thrower}]\n");
    for (const std::string& name : {output + "/below.csv", output + "/", std::string("/proc/new.csv")}) {
        check_refusal(with_fixtures({"run", file, input, "-o", name}), {name, "cannot write"});
    }
}

BOOST_AUTO_TEST_CASE(a_reused_folder_holds_one_runs_tables_and_all_of_the_users_files) {
    BOOST_TEST(run(with_acme({"analyze", input, "-o", path("t/")})).status == 0);
    write("t/mine.csv", "mine");
    write("t/tree.csv", "edited");
    const Outcome second = run(with_acme({"analyze", input, "--tables", "launches", "-o", path("t/")}));
    BOOST_TEST(contains(second.err, "tree.csv"));
    BOOST_TEST(folder_entries(path("t")).files ==
               std::vector({path("t/launches.csv"), path("t/mine.csv"), path("t/tree.csv")}));
    BOOST_TEST(read_whole(path("t/tree.csv")) == "edited");
}

BOOST_AUTO_TEST_CASE(labels_are_columns_and_survive_a_merge) {
    for (const std::string commit : {"007", "abc"}) {
        BOOST_TEST(run(with_acme({"analyze", write(commit, acme_profile("a,1,1\n")), "--label", "commit=" + commit,
                                  "-o", path(commit + ".json")}))
                       .status == 0);
    }
    const Results merged = results_of({"analyze", path("007.json"), path("abc.json"), "--label", "gpu=a=1"});
    BOOST_TEST(merged.row("launches", {{"commit", "007"}, {"gpu", "a=1"}})["launch"].integer() == 0);
    BOOST_TEST(merged.rows("tree", {{"commit", "abc"}}).size() == 3U);
    BOOST_TEST(merged.rows("labels").size() == 4U);
    BOOST_TEST(results_of({"analyze", path("007.json"), "--label", "commit=x"}).row("labels")["value"].text() == "x");
    check_refusal(with_acme({"analyze", input, "--label", "kernel=x"}), {"--label", "kernel"});
    check_refusal(with_acme({"analyze", input, "--label", "commit"}), {"NAME=VALUE"});
}

BOOST_AUTO_TEST_SUITE_END()
