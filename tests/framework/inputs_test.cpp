#include "io/input_file.hpp"
#include "support/acme.hpp"

#include <stallscope/text.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <random>

using namespace stallscope;
using namespace stallscope::test;

namespace {

std::string plain_profile() { return acme_profile("blur,1200.5,900\nsharpen,400,40\n"); }

std::string raw_bytes(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string utf16(std::string_view ascii, bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : ascii) {
        bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    }
    return bytes;
}

void check_launches(const Results& results) {
    BOOST_TEST(results.table("launches").size() == 2U);
    BOOST_TEST(results.row("launches", {{"kernel", "blur"}})["duration_ns"].number() == 1200.5);
    BOOST_TEST(results.row("launches", {{"kernel", "sharpen"}})["duration_ns"].number() == 400);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(inputs, Scratch)

BOOST_AUTO_TEST_CASE(files_as_people_save_them_give_the_same_result) {
    const std::string plain = plain_profile();
    const std::vector<std::pair<std::string, std::string>> files{
        {"crlf", replace_all(plain, "\n", "\r\n")},
        {"cr", replace_all(plain, "\n", "\r")},
        {"mark", "\xef\xbb\xbf" + plain},
        {"little", utf16(replace_all(plain, "\n", "\r\n"), false)},
        {"big.gz", utf16(plain, true)},
        {"packed.zst", plain},
        {"un résumé/with spaces", plain},
        {"unended", plain.substr(0, plain.size() - 1)},
        {"spreadsheet",
         "My title;;\n;;\nACME PROFILE;;\nKernel;CYCLES;Waiting\nblur;1.200,5;900\n;;\n\n sharpen ;400;40\n"},
        {"tabs", replace_all(plain, ",", "\t")}};
    for (const auto& [name, content] : files) {
        BOOST_TEST_CONTEXT(name) { check_launches(results_of(with_acme({"analyze", write(name, content)}))); }
    }
}

BOOST_AUTO_TEST_CASE(standard_input_and_pipes_are_inputs) {
    const Results piped(run(with_acme({"analyze", "-", "--format", "json"}), plain_profile()).out);
    check_launches(piped);
    BOOST_TEST(piped.table("launches").at(0)["input"].text() == "-");
    const std::string file = write("a.gz", plain_profile());
    check_launches(Results(
        run_in_shell(fmt::format(R"("$0" "$@" <(cat {}))", file), with_acme({"analyze", "--format", "json"})).out));
}

BOOST_AUTO_TEST_CASE(gzip_members_are_all_read) {
    const std::string members =
        raw_bytes(write("1.gz", acme_profile("blur,1200.5,900\n"))) + raw_bytes(write("2.gz", "sharpen,400,40\n"));
    check_launches(results_of(with_acme({"analyze", write("both", members)})));
}

BOOST_AUTO_TEST_CASE(bad_inputs_are_named) {
    check_refusal({"analyze", path("nothing.csv")}, {"nothing.csv", "No such file"});
    check_refusal({"analyze", write("empty.csv", "")}, {"empty.csv", "empty"});
    check_refusal({"analyze", write("poem.txt", "The kernel ran all night.\n")}, {"poem.txt", "no reader knows"});
    check_refusal(with_acme({"analyze", write("bad", acme_profile("a,1,1\nb,many,1\n"))}), {"bad:4", "cycles", "many"});
    for (const char* name : {"whole.gz", "whole.zst"}) {
        const std::string bytes = raw_bytes(write(name, plain_profile()));
        check_refusal(with_acme({"analyze", write("cut", bytes.substr(0, bytes.size() - 3))}), {"cut", "cut off"});
    }
}

BOOST_AUTO_TEST_CASE(an_ambiguous_number_is_pointed_out) {
    const Results results = results_of(with_acme({"analyze", write("a", acme_profile("blur,\"1,200\",900\n"))}));
    BOOST_TEST(results.says("\"1,200\" reads two ways"));
}

BOOST_AUTO_TEST_CASE(limits_refuse_and_can_be_changed) {
    const std::string long_line = write("long.gz", acme_profile(std::string(3000000, 'k') + ",1,1\n"));
    check_refusal(with_acme({"analyze", long_line, "--limit", "line-bytes=1M"}), {"long.gz:3", "--limit line-bytes"});
    check_refusal(with_acme({"analyze", long_line, "--limit", "unpacked-bytes=1M"}), {"--limit unpacked-bytes"});
    BOOST_TEST(run(with_acme({"analyze", long_line, "-o", path("out.csv")})).status == 0);
    check_refusal({"analyze", long_line, "--limit", "line-byte=1"}, {"line-bytes"});
    check_refusal({"analyze", write("deep.json", R"({"schema": 1, "columns": )" + std::string(100000, '['))},
                  {"--limit nesting"});
}

BOOST_AUTO_TEST_CASE(a_file_bound_past_the_limit_is_refused_before_it_gets_there) {
    const std::string member = raw_bytes(write("blank.zst", std::string(std::size_t{1} << 25U, ' ')));
    std::string bomb = raw_bytes(write("head.zst", R"({"schema": 1, "tables":)"));
    for (int count = 0; count < 200; ++count) {
        // Damage after 512 MB, well below the limit, shows whether the reader came that far.
        bomb += count == 16 ? "damage" : member;
    }
    check_refusal({"analyze", write("bomb", bomb)}, {"--limit unpacked-bytes"});
}

BOOST_AUTO_TEST_CASE(a_file_that_shrank_as_real_ones_do_is_read_at_any_size) {
    std::string block;
    for (std::mt19937 random(1); block.size() < (std::size_t{1} << 22U);) {
        block += std::to_string(random() % 16) + " 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n";
    }
    const std::string member = raw_bytes(write("block.zst", block));
    std::string start;
    for (int count = 0; count < 20; ++count) {
        start += member;
    }
    // A hole pads it to 1 GB, so that the first 80 MB promise far more than the limit.
    std::filesystem::resize_file(write("log", start), std::size_t{1} << 30U);
    host::InputFile log(path("log"), {});
    for (int count = 0; count < 19; ++count) {
        BOOST_REQUIRE(log.read(block.data(), block.size()) == block.size());
    }
}

BOOST_AUTO_TEST_CASE(inputs_merge_in_order_and_a_bad_one_costs_only_itself) {
    const Results results =
        results_of(with_acme({"analyze", write("a", plain_profile()), write("bad", acme_profile("x,1,1\ny,z,1\n")),
                              path("missing"), write("b", acme_profile("blur,7,7\n"))}),
                   2);
    BOOST_TEST(results.table("launches").size() == 3U);
    BOOST_TEST(results.row("launches", {{"launch", "2"}})["input"].text() == path("b"));
    BOOST_TEST(results.row("tree", {{"launch", "2"}, {"node", "waiting"}})["value"].number() == 1);
    BOOST_TEST(results.rows("diagnostics", {{"severity", "error"}}).size() == 2U);
}

BOOST_AUTO_TEST_CASE(launches_are_chosen_within_each_input) {
    const Arguments both{"analyze", write("a", plain_profile()), write("b", plain_profile())};
    const auto launches = [&](const Arguments& flags) {
        Arguments all = both;
        all.insert(all.end(), flags.begin(), flags.end());
        const Results results = results_of(with_acme(all));
        std::string numbers;
        for (const Node row : results.table("counters")) {
            numbers += row["launch"].text();
        }
        return numbers;
    };
    BOOST_TEST(launches({"--launch", "1"}) == "13");
    BOOST_TEST(launches({"--kernel", "^bl.r$"}) == "02");
    check_refusal(with_acme({"analyze", path("a"), "--launch", "5"}), {"--launch 5", "no launch"});
    check_refusal(with_acme({"analyze", path("a"), "--kernel", "blur("}), {"regular expression"});
}

BOOST_AUTO_TEST_CASE(the_number_of_jobs_changes_no_byte) {
    Arguments arguments{"analyze", "--format", "json"};
    for (int input = 0; input < 30; ++input) {
        arguments.push_back(
            write(std::to_string(input), acme_profile(fmt::format("k{},{},1\nblur,5,1\n", input % 7, input + 1))));
    }
    const auto with_jobs = [&](const char* flag) {
        Arguments all = with_acme(arguments);
        all.emplace_back(flag);
        return run(all).out;
    };
    BOOST_TEST(Results(with_jobs("-j1")).table("launches").size() == 60U);
    BOOST_TEST((with_jobs("-j1") == with_jobs("--jobs=7")));
}

BOOST_AUTO_TEST_CASE(kernels_and_inputs_are_ranked) {
    const Results results =
        results_of(with_acme({"analyze", write("a", acme_profile("x,10,1\ny,30,1\nx,50,1\n")),
                              write("b", acme_profile("x,20,1\n")), write("c", acme_profile("x,15,1\n"))}));
    const Node busiest = results.table("kernels").at(0);
    BOOST_TEST(busiest["kernel"].text() == "x");
    BOOST_TEST(busiest["share"].number() == 95.0 / 125);
    BOOST_TEST(busiest["median"].number() == 17.5);
    const Node spread = results.row("input_spread");
    BOOST_TEST(spread["imbalance"].number() == 3);
    BOOST_TEST(spread["slowest"].text() == path("a"));
}

BOOST_AUTO_TEST_SUITE_END()
