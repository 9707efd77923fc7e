// Folders as inputs, and formats that are known and not read. All inputs are constructed.
#include "support/acme.hpp"

#include <stallscope/text.hpp>

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;
namespace fs = std::filesystem;

namespace {

struct Folders : Scratch {
    std::vector<std::string> inputs_of(const Arguments& arguments) const {
        std::vector<std::string> inputs;
        const Results results = results_of(with_acme(arguments));
        for (const Node row : results.table("launches")) {
            const std::string input = replace_all(row["input"].text(), path() + "/", "");
            if (inputs.empty() || inputs.back() != input) {
                inputs.push_back(input);
            }
        }
        return inputs;
    }

    void copy_example(const std::string& from, const std::string& to) const {
        fs::create_directories(fs::path(path(to)).parent_path());
        fs::copy(source_path("examples/" + from), path(to), fs::copy_options::recursive);
    }

    std::string profile = acme_profile("blur,1000,900\n");
    std::string nvprof = "Time(%),Time,Calls,Avg,Min,Max,Name\n100.00%,2.0ms,2,1.0ms,0.9ms,1.1ms,blur(float*)\n";
};

using Names = std::vector<std::string>;

} // namespace

BOOST_FIXTURE_TEST_SUITE(folders, Folders)

BOOST_AUTO_TEST_CASE(every_report_inside_is_read_once_and_in_natural_order) {
    write("rank10.gz", profile);
    write("rank2", profile);
    write("z/deep/rank1", profile);
    write("notes.txt", "words");
    write("kernel.c", "int f(void) { return 1; }\n");
    fs::create_directory_symlink(path(), path("z/circle"));
    fs::create_symlink(path("rank2"), path("z/again"));
    BOOST_TEST(run(with_acme({"analyze", path("rank2"), "-o", path("saved.json")})).status == 0);
    BOOST_TEST(inputs_of({"analyze", path()}) == Names({"rank2", "rank10.gz", "z/deep/rank1"}));
    BOOST_TEST(results_of(with_acme({"analyze", path()})).says("notes.txt"));
}

BOOST_AUTO_TEST_CASE(workloads_and_reports_may_be_nested_and_mixed) {
    copy_example("amd/before", "workloads/a");
    copy_example("amd/after", "workloads/b/MI300");
    copy_example("nvidia/transpose.before.csv", "workloads/ncu.csv");
    BOOST_TEST(inputs_of({"analyze", path()}) == Names({"workloads/a", "workloads/b/MI300", "workloads/ncu.csv"}));
    BOOST_TEST(inputs_of({"nvidia", path()}) == Names({"workloads/ncu.csv"}));
}

BOOST_AUTO_TEST_CASE(a_file_that_two_readers_know_is_read_once, *needs_corpus()) {
    for (const char* name : {"amd/rocprofv3/constructed_rocpd", "amd/pc_sampling/constructed_json"}) {
        BOOST_TEST(inputs_of({"analyze", corpus_path(name)}) == Names({corpus_path(name)}));
    }
}

BOOST_AUTO_TEST_CASE(a_folder_of_saved_results_is_merged_and_a_folder_is_one_side_of_a_diff) {
    for (const char* name : {"a", "b"}) {
        const std::string input = write(std::string("base/") + name, profile);
        write(std::string("new/") + name, acme_profile("blur,3000,900\n"));
        BOOST_TEST(run(with_acme({"analyze", input, "-o", path("saved/") + name + ".json"})).status == 0);
    }
    BOOST_TEST(inputs_of({"analyze", path("saved")}) == Names({"base/a", "base/b"}));
    const Results changes = results_of(with_acme({"diff", path("saved"), path("new")}));
    BOOST_TEST(changes.row("changes", {{"kernel", "blur"}, {"metric", "duration_ns"}})["ratio"].number() == 3,
               boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(a_known_format_is_named_with_what_to_give_instead) {
    check_refusal({"analyze", write("old/summary.csv", nvprof)}, {"nvprof's output", "ncu"});
    check_refusal({"nvidia", path("old/summary.csv")}, {"nvprof's output"});
    check_refusal({"analyze", path("old")}, {"summary.csv", "nvprof's output"});
    copy_example("nvidia/transpose.before.csv", "old/new.csv");
    BOOST_TEST(results_of({"analyze", path("old")}).says("nvprof's output"));
    BOOST_TEST(run_program({"tar", "-czf", path("sent"), "-C", path("old"), "new.csv"}).status == 0);
    check_refusal({"analyze", path("sent")}, {"tar archive", "unpack"});
    check_refusal({"analyze", write("sent.zip", "PK\x03\x04 and so on")}, {"zip archive"});
}

BOOST_AUTO_TEST_CASE(an_exception_in_recognise_is_reported) {
    check_refusal(with_fixtures({"analyze", write("unknown", "TABOO")}), {"fussy", "not that word"}, 3);
    BOOST_TEST(results_of(with_fixtures({"analyze", write("known", "TABOO\n" + profile)})).says("not that word"));
}

BOOST_AUTO_TEST_CASE(a_header_far_down_is_found_or_the_limit_is_named) {
    std::string text;
    while (text.size() < (std::size_t{17} << 20U)) {
        text += std::string(99, '.') + "\n";
    }
    const std::string file = write("long", text + profile);
    const std::string only_acme = write("p.yaml", "read: [{use: [acme, saved]}]\n");
    check_refusal(with_acme({"run", only_acme, file, "--limit", "preamble-lines=100000"}), {"--limit preamble-lines"});
    BOOST_TEST(inputs_of({"run", only_acme, file}) == Names({"long"}));
}

BOOST_AUTO_TEST_SUITE_END()
