// Constructed reports. Their cubins are real: see data/inlined.cu.
#include "read.hpp"
#include "report_builder.hpp"

#include <random>

using namespace stallscope;
using namespace stallscope::test;

namespace {

constexpr std::uint64_t load_address = 0x7f0000001000;
const std::vector<std::string> code_names{"launch__function_pcs", "smsp__pcsamp_sample_count",
                                          "smsp__pcsamp_warps_issue_stalled_no_instructions", "memory_type"};

std::string timed(const std::string& name, std::uint64_t duration) { return kernel(name, name, {metric(0, duration)}); }

std::string module(const std::string& architecture, const std::string& files = "") {
    return block(1,
                 field(1, 5) + field(4, read_whole(data_path("inlined." + architecture + ".cubin"))) + field(8, files));
}

/// In both cubins, as nvdisasm lists them: the load at 0x60, the shuffle at 0xb0, the atomic at 0xd0, the store at
/// 0xf0.
std::string sampled_launch() {
    const auto at = [](std::uint64_t offset, std::uint64_t value) { return std::pair(load_address + offset, value); };
    return kernel("_Z6secondPf", "second(float *)",
                  {metric(0, load_address), metric(1, 1234, {at(0x60, 1000), at(0xb0, 200), at(0xd0, 30), at(0xf0, 4)}),
                   metric(2, 7, {at(0xd0, 7)}), metric(3, 0, {at(0x60, 4)})});
}

struct Reports {
    Scratch scratch;
    std::string write(const std::string& blocks, const char* name = "run.ncu-rep") const {
        return scratch.write(name, report_start() + blocks);
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(report, Reports)

BOOST_AUTO_TEST_CASE(kernels_ranges_and_graphs_are_launches) {
    const std::string device = field(1, 1) + field(2, field(1, "NVIDIA H100"));
    const std::string blocks =
        block(2, kernel("_Z1k", "k()", {metric(0, 500), device, metric(2, 9), metric(3, 0)}),
              {"gpu__time_duration.sum", "device__attribute_display_name", "device__attribute_compute_capability_major",
               "device__attribute_compute_capability_minor"}) +
        block(7, field(4, metric(0, 600))) + block(9, field(4, metric(0, 700)));
    for (const char* name : {"run.ncu-rep", "run.ncu-repz.zst"}) {
        const Results results = read_nvidia(write(blocks, name));
        const Node first = results.row("launches", {{"kernel", "k()"}, {"device", "NVIDIA H100"}, {"arch", "sm_90"}});
        BOOST_TEST(first["duration_ns"].number() == 500);
        BOOST_TEST(first["process"].text() == "app");
        BOOST_TEST(counter(results, "launch__block_size") == 128);
        BOOST_TEST(results.row("launches", {{"kernel", "range"}})["duration_ns"].number() == 600);
        BOOST_TEST(results.row("launches", {{"kernel", "graph"}})["duration_ns"].number() == 700);
    }
}

BOOST_AUTO_TEST_CASE(nvtx_ranges_are_those_of_the_launching_thread) {
    const std::string started = field(3, field(1, 0) + field(3, field(1, 9) + field(2, "epoch")));
    const std::string path =
        write(block(2, timed("a", 1) + field(21, pushed(1, {"step", "forward"}) + pushed(2, {"loader"}) + started),
                    {"gpu__time_duration.sum"}) +
              block(2, timed("b", 2) + field(21, pushed(1, {"step", "backward"}))) + block(2, timed("c", 3)));
    BOOST_TEST(read_nvidia(path, {"--nvtx", "forward"}).row("launches")["nvtx"].text() == "epoch/step/forward");
    BOOST_TEST(read_nvidia(path, {"--nvtx", "step/backward/"}).row("launches")["launch"].integer() == 1);
    BOOST_TEST(read_nvidia(path, {"--nvtx", "step"}).table("counters").size() == 2U);
    check_refusal({"analyze", path, "--nvtx", "loader"}, {"no launch is inside", "backward"});
}

BOOST_AUTO_TEST_CASE(inlined_code_belongs_to_the_users_line) {
    for (const char* architecture : {"sm_86", "sm_100"}) {
        BOOST_TEST_CONTEXT(architecture) {
            const Results results = read_nvidia(write(module(architecture) + block(2, sampled_launch(), code_names)));
            for (const auto& [line, samples] : {std::pair("10", 1000), {"11", 200}, {"4", 30}, {"13", 4}}) {
                BOOST_TEST(results.row("lines", {{"file", "/src/inlined.cu"}, {"line", line}})["samples"].number() ==
                           samples);
            }
            BOOST_TEST(results.row("lines", {{"line", "4"}})["stall_no_instruction"].number() == 7);
            BOOST_TEST(results.table("sass").size() == 16U);
            const Node load = results.row("sass", {{"memory_type", "Global"}});
            BOOST_TEST(load["address"].integer() == load_address + 0x60);
            BOOST_TEST((load["encoding_low"].integer() & 0xfff) == 0x981); // LDG
            BOOST_TEST(results.says("--source-root"));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_range_has_the_lines_of_all_its_kernels) {
    constexpr std::uint64_t other_address = load_address + 0x8000;
    const std::string functions = field(1, field(1, "_Z5firstPf") + field(2, other_address)) +
                                  field(1, field(1, "_Z6secondPf") + field(2, load_address));
    const std::string range = field(4, metric(2, 9, {{load_address + 0xf0, 4}, {other_address, 5}})) + field(15, 5);
    const Results results =
        read_nvidia(write(module("sm_86") + block(1, field(1, 5) + field(9, functions)) + block(7, range, code_names)));
    BOOST_TEST(results.row("lines", {{"line", "7"}})["samples"].number() == 5);
    BOOST_TEST(results.row("lines", {{"line", "13"}})["samples"].number() == 4);
}

BOOST_AUTO_TEST_CASE(a_later_block_may_name_earlier_metrics) {
    const Results results = read_nvidia(write(module("sm_86") + block(2, sampled_launch()) + block(2, "", code_names)));
    BOOST_TEST(counter(results, "smsp__pcsamp_sample_count") == 1234);
    BOOST_TEST(results.row("lines", {{"line", "11"}})["samples"].number() == 200);
}

BOOST_AUTO_TEST_CASE(source_text_comes_from_the_report_or_else_from_a_root) {
    const std::string launch = block(2, sampled_launch(), code_names);
    const Arguments root{"--source-root", data_path("")};
    const Results found = read_nvidia(write(module("sm_86") + launch), root);
    BOOST_TEST(found.row("lines", {{"line", "13"}})["text"].text() == "    p[threadIdx.x] = x;");
    BOOST_TEST(found.table("source").size() == 14U);

    const std::string files = field(1, field(1, "/src/./inlined.cu") + field(2, "1\r\n2\r\n3\r\nas profiled\r\n"));
    const Results held = read_nvidia(write(module("sm_86", files) + launch), root);
    BOOST_TEST(held.row("lines", {{"line", "4"}})["text"].text() == "as profiled");
}

BOOST_AUTO_TEST_CASE(without_line_tables_it_names_the_compiler_flag) {
    const Results results = read_nvidia(write(block(2, sampled_launch(), code_names)));
    BOOST_TEST(results.table("sass").size() == 4U);
    BOOST_TEST(results.says("nvcc -lineinfo"));
}

BOOST_AUTO_TEST_CASE(a_cut_off_report_gives_its_whole_launches) {
    const std::string first = block(2, timed("a", 1), {"gpu__time_duration.sum"});
    const std::string second = block(2, timed("b", 2));
    for (const std::string& rest :
         {second.substr(0, 2), second.substr(0, 9), second.substr(0, second.size() - 1), std::string(64, '\0')}) {
        const Results results = read_nvidia(write(first + rest));
        BOOST_TEST(results.row("launches")["kernel"].text() == "a");
        BOOST_TEST(results.says("cut off"));
    }
    check_refusal({"analyze", write(first.substr(0, first.size() - 1))}, {"run.ncu-rep", "cut off"});
    check_refusal({"analyze", write("")}, {"run.ncu-rep", "no launch"});
    check_refusal({"analyze", write(first + block(2, "\x6a\xff\xff"))}, {"run.ncu-rep", "damaged near byte"});
}

BOOST_AUTO_TEST_CASE(flipped_bytes_are_read_or_refused) {
    const std::string sound = module("sm_86") + block(2, sampled_launch(), code_names);
    std::mt19937 random(1);
    Arguments arguments{"analyze", "--format", "json", "--tables", "launches"};
    for (int attempt = 0; attempt < 200; ++attempt) {
        std::string damaged = sound;
        for (int flip = 0; flip < 12; ++flip) {
            damaged[random() % damaged.size()] = static_cast<char>(random());
        }
        arguments.push_back(write(damaged, (std::to_string(attempt) + ".ncu-rep").c_str()));
    }
    const Outcome outcome = run(arguments);
    BOOST_TEST((outcome.status == 0 || outcome.status == 2), outcome.err);
}

BOOST_AUTO_TEST_SUITE_END()
