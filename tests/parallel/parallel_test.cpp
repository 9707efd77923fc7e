// Every place that shares work among threads gives the same bytes on one thread as on four. `./dev races` runs this
// under ThreadSanitizer. The inputs are the examples, repeated until they are split.
#include "plugins/amd/sqtt/streams.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

std::string example(const std::string& name) { return source_path("examples/" + name); }

/// A CSV example whose last row, numbered anew in its first cell, is there `count` times.
std::string repeated(const std::string& name, int count) {
    const std::string text = read_whole(example(name));
    const std::string_view last = split(trim(text), '\n').back();
    const std::string quote = last.starts_with('"') ? "\"" : "";
    std::string all = text.substr(0, text.rfind(last));
    for (int id = 100; id < 100 + count; ++id) {
        all.append(quote).append(std::to_string(id)).append(quote).append(last.substr(last.find(','))) += '\n';
    }
    return all;
}

void check_same_on_any_threads(const Arguments& command, const std::vector<std::string>& suffixes) {
    const Scratch scratch;
    for (const std::string jobs : {"1", "4"}) {
        Arguments arguments = command;
        arguments.insert(arguments.end(), {"--jobs", jobs});
        for (const std::string& suffix : suffixes) {
            arguments.insert(arguments.end(), {"-o", scratch.path(jobs + suffix)});
        }
        const Outcome outcome = run(arguments);
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    }
    for (const std::string& suffix : suffixes) {
        BOOST_TEST((read_whole(scratch.path("1" + suffix)) == read_whole(scratch.path("4" + suffix))), suffix);
    }
}

BOOST_AUTO_TEST_SUITE(parallel)

BOOST_AUTO_TEST_CASE(inputs_of_every_kind_at_once) {
    const Scratch scratch;
    const std::string rules = scratch.write("team.yaml", "rules: {mine: {when: duration_ns > 0, evidence: It ran.}}");
    Arguments command{"analyze", "--rules", rules};
    for (const char* input : {"nvidia/transpose.before.csv", "nvidia/transpose.after.csv", "amd/before", "amd/after",
                              "gpgpusim/gtx480-lrr", "gpgpusim/gtx480-gto", "sqtt", "trace"}) {
        command.push_back(example(input));
    }
    check_same_on_any_threads(command, {".json", ".html"});
}

BOOST_AUTO_TEST_CASE(a_long_raw_page) {
    const Scratch scratch;
    const std::string page = scratch.write("raw.csv", repeated("nvidia/transpose.before.csv", 6000));
    check_same_on_any_threads({"analyze", page, "--tables", "launches,findings,gains,resources"}, {".json"});
}

BOOST_AUTO_TEST_CASE(a_long_workload_and_its_panels) {
    const Scratch scratch;
    scratch.write("sysinfo.csv", read_whole(example("amd/before/sysinfo.csv")));
    scratch.write("pmc_perf.csv", repeated("amd/before/pmc_perf.csv", 2500));
    check_same_on_any_threads({"amd", "-p", scratch.path(), "-b", "lds", "l2"}, {".txt"});
}

BOOST_AUTO_TEST_CASE(long_waves_of_several_streams) {
    const Scratch scratch;
    for (const std::string engine : {"0", "1"}) {
        scratch.write("a_1_shader_engine_" + engine + "_1.att", row_sum(4, 3000).bytes());
    }
    check_same_on_any_threads({"sqtt", scratch.path(), "--isa", example("sqtt/row_sum.s")}, {".json"});
}

BOOST_AUTO_TEST_CASE(the_ranks_of_a_trace) {
    const Scratch scratch;
    for (const std::string rank : {"0", "1", "2"}) {
        scratch.write("rank" + rank + ".json", read_whole(example("trace/train.pt.trace.json")));
    }
    check_same_on_any_threads({"analyze", scratch.path()}, {".json"});
}

BOOST_AUTO_TEST_CASE(calls_of_llvm_mca, *needs_program("llvm-mca-19")) {
    check_same_on_any_threads({"mca", example("mca/dot-serial.s"), example("mca/dot-split.s")}, {".json"});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
