// Replays what fuzzing once found, from findings/TARGET/, and checks that each target's sound files still pass.
#include "support/support.hpp"
#include "targets.hpp"

#include <filesystem>

using namespace stallscope;
using namespace stallscope::test;

BOOST_AUTO_TEST_CASE(sound_files_pass_and_past_findings_end_in_good_order) {
    for (const Node entry : load_yaml(source_path("tests/fuzz/targets.yaml"))) {
        const std::string name(entry.key());
        const Scratch scratch;
        fuzz::Target target(source_path(""), name, scratch.path());
        for (const std::string& seed : target.seeds()) {
            const Outcome outcome = run(target.prepare(seed));
            BOOST_TEST(outcome.status == 0, name << ": " << outcome.err);
            BOOST_TEST((target.reading_only().empty() || run(target.reading_only()).status == 0), name);
        }
        std::error_code none_found;
        for (const auto& finding :
             std::filesystem::directory_iterator(source_path("tests/fuzz/findings/" + name), none_found)) {
            const Outcome outcome = run(target.prepare(read_whole(finding.path())));
            BOOST_TEST((outcome.status == 0 || outcome.status == 2), finding.path() << ": " << outcome.err);
        }
    }
}
