// `analyze KERNEL.cubin`: causes and lines from the code alone.
#include "toolkit.hpp"

#include "tests/plugins/nvidia/ncu/read.hpp"
#include "tests/plugins/nvidia/ncu/report_builder.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

std::string flaws_source() { return source_path("tests/plugins/nvidia/sass/flaws.cu"); }

/// Each kernel of flaws.cu has the cause and line of its comment first, and its fixed instance lacks that cause.
void check_flaws(const std::string& cubin) {
    const Results results = results_of({"analyze", cubin, "--tables", "findings"});
    const std::string source = read_whole(flaws_source());
    std::string kernel;
    std::int64_t number = 0;
    std::size_t checked = 0;
    for (const std::string_view line : split(source, '\n')) {
        ++number;
        kernel = line.starts_with("KERNEL ") ? line.substr(6, line.find('(') - 6) : kernel;
        if (!contains(line, "; // ")) {
            continue;
        }
        const std::string_view cause = line.substr(line.rfind(' ') + 1);
        std::string first;
        for (const Node finding : results.table("findings")) {
            const std::string name = finding["kernel"].string();
            if (contains(name, kernel + "<false>") && finding["rank"].integer() == 1) {
                first = finding["cause"].string() + ":" + finding["line"].string("");
            }
            BOOST_REQUIRE(!finding["speedup"]);
            if (contains(name, kernel + "<true>")) {
                BOOST_TEST(finding["cause"].string() != cause, kernel << " keeps " << cause);
            }
        }
        BOOST_TEST_INFO(kernel);
        BOOST_TEST(first == std::string(cause) + ":" + std::to_string(number));
        ++checked;
    }
    BOOST_TEST(checked >= 27U);
}

} // namespace

BOOST_AUTO_TEST_CASE(each_flaw_is_found_on_its_line_and_goes_with_its_fix) {
    check_flaws(sass_data("flaws.sm_90.cubin.gz"));
}

BOOST_AUTO_TEST_CASE(the_same_on_other_architectures, *needs_nvcc()) {
    const Scratch scratch;
    for (const char* arch : {"80", "89", "100", "120"}) { // sm_75 has no asynchronous copies
        BOOST_TEST_CONTEXT("sm_" << arch) { check_flaws(compile(scratch, flaws_source(), arch)); }
    }
}

BOOST_AUTO_TEST_CASE(planted_flaws_that_show_in_the_code, *needs_nvcc() * needs_corpus()) {
    const Scratch scratch;
    const Document truth = parse_json(read_whole(corpus_path("nvidia/planted/planted.json")));
    const std::map<std::string, std::string> blocks{
        {"particle_mass", "256"},  {"transpose_direct", "32,8"},  {"transpose_tiled", "32,8"},
        {"indexed_window", "256"}, {"double_literals", "256"},    {"repeated_division", "256"},
        {"atomic_sum", "256"},     {"one_warp_prepares", "1024"}, {"fence_per_store", "256"},
        {"invert_bytes", "512"},   {"serial_recurrences", "128"}, {"matmul_untiled", "32,32"},
        {"constant_lookup", "256"}};
    const auto analysed = [&](const std::string& name, const std::string& side) {
        const std::string cubin = compile(scratch, corpus_path("nvidia/planted/" + name + side), "90");
        return results_of({"analyze", cubin, "--block", blocks.at(name), "--tables", "findings"});
    };
    for (const auto& entry : blocks) {
        const std::string& name = entry.first;
        BOOST_TEST_CONTEXT(name) {
            const Results before = analysed(name, ".before.cu");
            const Node first = before.row("findings", {{"rank", "1"}});
            BOOST_TEST(first["cause"].string() == truth[name]["causes"].at(0).string());
            BOOST_TEST(std::ranges::count(truth[name]["lines"].strings(), first["line"].string()) == 1);
            BOOST_TEST(analysed(name, ".after.cu").rows("findings", {{"cause", first["cause"].string()}}).empty());
        }
    }
    for (const std::string name : {"harmless_conflicts", "harmless_stride", "fma_peak", "stream_copy"}) {
        const std::string cubin = compile(scratch, corpus_path("nvidia/planted/" + name + ".before.cu"), "90");
        BOOST_TEST(results_of({"analyze", cubin, "--block", "256"}).rows("findings").empty(), name << " is faulted");
    }
}

BOOST_AUTO_TEST_CASE(a_debug_build_is_said_first, *needs_nvcc()) {
    const Scratch scratch;
    const std::string cubin = scratch.path("debug.cubin");
    const std::string source = source_path("tests/plugins/nvidia/sass/shapes.cu");
    BOOST_REQUIRE(run_program({"nvcc", "-cubin", "-G", "-o", cubin, source}).status == 0);
    const std::string report =
        scratch.write("debug.ncu-rep", report_start() + block(1, field(1, 5) + field(4, read_whole(cubin))) +
                                           block(2, kernel("product", "product", {})));
    for (const std::string& input : {cubin, report}) {
        const Results results = results_of({"analyze", input, "--kernel", "product"});
        BOOST_TEST(results.row("launches")["debug_build"].integer() == 1);
        BOOST_TEST(results.row("findings")["cause"].string() == "debug-build");
        BOOST_TEST(run({"analyze", input, "--kernel", "product"}).out.starts_with("Cannot be trusted"));
    }
}

BOOST_AUTO_TEST_CASE(the_source_beside_a_cubin_is_shown) {
    const Scratch scratch;
    scratch.write("shapes.cu", read_whole(source_path("tests/plugins/nvidia/sass/shapes.cu")));
    const std::string cubin = scratch.write("k.cubin", read_whole(sass_data("shapes.sm_90.cubin.gz")));
    const Outcome outcome = run({"analyze", cubin, "--kernel", "product", "--block", "32x8"});
    BOOST_TEST(contains(outcome.out, "uncoalesced-access"));
    BOOST_TEST(contains(outcome.out, "float x = a[row * n + k];"));
}

BOOST_AUTO_TEST_CASE(without_a_block_the_guess_is_said) {
    const Results results = results_of({"analyze", sass_data("shapes.sm_90.cubin.gz")});
    BOOST_TEST(results.row("launches", {{"kernel", "product"}})["block"].string() == "32x8x1");
    BOOST_TEST(results.row("launches", {{"kernel", "banks"}})["block"].string() == "256x1x1");
    BOOST_TEST(results.says("--block"));
}

BOOST_AUTO_TEST_CASE(bad_blocks_and_broken_cubins_are_refused) {
    const Scratch scratch;
    const std::string cubin = sass_data("shapes.sm_90.cubin.gz");
    for (const char* sides : {"0", "32,33", "1,1,1,1", "wide", "32,,8", "4294967297"}) {
        check_refusal({"analyze", cubin, "--block", sides}, {"--block", "at most 1024 threads"});
    }
    std::string image = read_whole(cubin);
    check_refusal({"analyze", scratch.write("cut.cubin", image.substr(0, 900))}, {"cut.cubin", "holds no kernel"});
    image[0x31] = 61;
    check_refusal({"analyze", scratch.write("old.cubin", image)}, {"sm_61", "sm_70"});
    check_refusal({"analyze", scratch.write("a.fatbin", "\x50\xed\x55\xba and so on")}, {"fat binary", "cuobjdump"});
}

BOOST_AUTO_TEST_CASE(a_users_rule_file_still_turns_a_rule_off) {
    const Scratch scratch;
    const std::string rules = scratch.write("rules.yaml", "rules:\n  bank-conflicts: {when: False}\n");
    const Arguments command{"analyze", sass_data("shapes.sm_90.cubin.gz"), "--kernel", "banks"};
    BOOST_TEST(results_of(command).rows("findings", {{"cause", "bank-conflicts"}}).size() == 1U);
    BOOST_TEST(results_of({command[0], command[1], command[2], command[3], "--rules", rules})
                   .rows("findings", {{"cause", "bank-conflicts"}})
                   .empty());
}
