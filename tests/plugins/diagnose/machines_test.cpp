// A user's rule file wins over each machine's exceptions.
#include <support/support.hpp>

namespace stallscope::test {
namespace {

/// For each kind of input, whether it gets `memory-latency` under these rules.
void check_latency_everywhere(const std::string& rules, bool expected) {
    const Scratch scratch;
    const std::string file = scratch.write("team.yaml", rules);
    for (const std::string input : {"nvidia/transpose.before.csv", "amd/before", "sqtt", "gpgpusim/gtx480-gto"}) {
        const Results results = results_of({"analyze", source_path("examples/" + input), "--rules", file});
        BOOST_TEST(results.rows("findings", {{"cause", "memory-latency"}}).empty() != expected, input);
        BOOST_TEST(!results.says("was skipped"), input);
    }
}

BOOST_AUTO_TEST_SUITE(machines)

BOOST_AUTO_TEST_CASE(a_threshold_reaches_every_machine) {
    const std::string rest = ", has_slack: True, is_too_short: False}\nrules: {memory-latency: {symptom_of: []}}";
    check_latency_everywhere("terms: {memory_wait_threshold: 0.01" + rest, true);
    check_latency_everywhere("terms: {memory_wait_threshold: 1" + rest, false);
}

BOOST_AUTO_TEST_CASE(a_condition_reaches_every_machine) {
    check_latency_everywhere("rules: {memory-latency: {symptom_of: [], when: waiting_memory > 0.01}}", true);
    check_latency_everywhere("rules: {memory-latency: {symptom_of: [], when: waiting_memory > 1}}", false);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
