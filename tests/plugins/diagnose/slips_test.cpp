// Typing mistakes in a user's rule file. All files here are constructed.
#include "support/support.hpp"

#include <stallscope/text.hpp>

#include <regex>

namespace stallscope::test {
namespace {

std::vector<std::string> warnings_of(const Arguments& command) {
    const Outcome outcome = run(command);
    BOOST_TEST(outcome.status == 0, outcome.err);
    std::vector<std::string> warnings;
    for (const std::string_view line : split(outcome.err, '\n')) {
        if (contains(line, "team.yaml")) {
            warnings.emplace_back(line);
        }
    }
    return warnings;
}

/// The plain names in the first column of the manual's table with this header.
std::vector<std::string> documented(const std::string& header) {
    std::string table = read_whole(source_path("docs/evidence.md"));
    table = table.substr(table.find(header));
    table = table.substr(0, table.find("\n\n"));
    const std::regex quoted("`([a-z0-9_]+)`");
    std::vector<std::string> names;
    for (const std::string_view row : split(table, '\n')) {
        const std::string cell(row.substr(0, row.find('|', 1)));
        std::transform(std::sregex_iterator(cell.begin(), cell.end(), quoted), std::sregex_iterator(),
                       std::back_inserter(names), [](const std::smatch& match) { return match.str(1); });
    }
    return names;
}

BOOST_FIXTURE_TEST_SUITE(slips, Scratch)

BOOST_AUTO_TEST_CASE(each_kind_of_name_is_named_once_with_its_line) {
    const std::vector<std::pair<std::string, std::string>> lines{
        {"terms: {worthwile: 1.2, own_limit: 0.1}", "worthwhile"},
        {"resources: {drma: {reach: 0.8}}", "dram"},
        {"queues: [pipe, memory_qeue]", "memory_queue"},
        {"rules: {bank-conflict: {when: False},", "bank-conflicts"},
        {"  first: {when: busy_darm > own_limit},", "busy_dram"},
        {"  second: {when: True, work: {isue l2: 0.5},", "issue"},
        {"    waits: {memroy: 0.5},", "memory"},
        {"    symptom_of: [small-gird, first],", "small-grid"},
        {"    evidence: '{guilty_lnie} and {guilty_lnie}'}}", "guilty_line"},
    };
    std::string text;
    std::ranges::for_each(lines, [&](const auto& line) { text += line.first + "\n"; });
    const std::string rules = write("team.yaml", text);
    const std::string input = source_path("examples/nvidia/transpose.before.csv");
    for (const Arguments& command : {Arguments{"check", rules}, Arguments{"analyze", input, "--rules", rules}}) {
        const std::vector<std::string> warnings = warnings_of(command);
        BOOST_TEST(warnings.size() == lines.size(), join(warnings, "\n"));
        for (std::size_t at = 0; at < lines.size(); ++at) {
            const auto names_it = [&](const std::string& warning) {
                return contains(warning, "team.yaml:" + std::to_string(at + 1) + ":") &&
                       contains(warning, "did you mean \"" + lines[at].second + "\"");
            };
            BOOST_TEST(std::ranges::any_of(warnings, names_it), command.front() << ": " << lines[at].first);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_manuals_names_are_known_and_their_slips_are_not) {
    std::vector<std::string> names = documented("| quantity | meaning |");
    for (const std::string& kind : documented("| kind | a warp is |")) {
        names.insert(names.end(), {"stall_" + kind, "waiting_" + kind, "guilty_caused_" + kind});
    }
    std::ranges::transform(documented("| resource | meaning |"), std::back_inserter(names),
                           [](const std::string& resource) { return "busy_" + resource; });
    BOOST_REQUIRE(names.size() > 100U);
    const auto checked = [&] {
        return warnings_of({"check", write("team.yaml", "terms: {everything: " + join(names, " + ") + "}")});
    };
    BOOST_TEST(join(checked(), "\n") == "");
    std::ranges::for_each(names, [](std::string& name) { name += 'q'; });
    BOOST_TEST(checked().size() == names.size());
}

BOOST_AUTO_TEST_CASE(names_of_ones_own_and_of_other_machines_are_no_slips) {
    const std::string rules = write("team.yaml", R"(terms: {pressures: 2 * pressure, least_share: 0.1}
resources: {fabric: {reach: 0.7}}
rules:
  mine:
    when: busy_l3 > pressures and dram__bytes_read.sum > 0 and fabric_hops > load_share and launch__grid_size > 1
    work: {fabric: 0.5}
    evidence: "{kernel} {guilty_space} {repeats_cycles}"
)");
    BOOST_TEST(run({"check", rules}).out == rules + ": ok\n");
    for (const std::string machine : {"amd", "amd/sqtt", "gpgpusim"}) {
        write("team.yaml", read_whole(source_path("configs/" + machine + "/machine.yaml")));
        BOOST_TEST(join(warnings_of({"check", rules}), "\n") == "");
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace stallscope::test
