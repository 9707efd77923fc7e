#include "support/support.hpp"

#include <stallscope/text.hpp>

using namespace stallscope;
using namespace stallscope::test;

namespace {

std::string definition(std::string_view name) {
    return read_whole(corpus_path("amd/definitions/" + std::string(name)));
}
std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// Splits AMD's unified files, and returns the paths of what was written.
std::vector<std::string> split_amd_files(const Scratch& root, const Arguments& more) {
    root.write("utils/unified_config.yaml", definition("unified_config.yaml"));
    root.write("utils/unified_sets.yaml", definition("unified_sets.yaml"));
    Arguments arguments{"amd-split",     root.path(),
                        "--header",      first_line(definition("autogen_hash.yaml")),
                        "--sets-header", first_line(definition("sets/gfx908_sets.yaml")),
                        "--sections",    corpus_path("amd/definitions/doc_sections.tsv")};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const Results results = results_of(arguments);
    std::vector<std::string> paths;
    for (const Node& file : results.rows("split_files", {{"state", "written"}})) {
        paths.push_back(file["path"].string());
    }
    return paths;
}

/// Where the corpus keeps the file that AMD's splitter writes to `path`.
std::string corpus_name(const std::string& path) {
    const std::size_t folder = std::min(path.find("analysis_configs/"), path.find("sets/"));
    return folder == std::string::npos ? std::string(base_name(path)) : path.substr(folder);
}

// Constructed.
constexpr std::string_view shorthand = R"yaml(
layouts:
  mean: {header: {metric: Metric, avg: Avg, unit: Unit}, cells: {avg: "AVG(${value})", unit: "${unit}"}}
formulas:
  both: A_%% + B_%%
  line: {gfx908 gfx90a: 64, other: 128}
  newest: {gfx950: C}
panels:
- id: 200
  title: Caches (L1/L2) - all
  data source:
  - metric_table:
      id: 201
      layout: mean
      metric:
        Bytes: {about: Moved., value: "${line} * ${both HIT}", unit: bytes}
        New: {value: "${newest}", unit: x}
        Old: {value: D, unit: x, only: gfx908, coll_level: SQ_LEVEL}
)yaml";
constexpr std::string_view panel_file = "/0200_caches_l1_l2_all.yaml";

void check_mistake(std::string_view from, std::string_view to, const std::vector<std::string>& words) {
    const Scratch root;
    root.write("unified.yaml", replace_all(shorthand, from, to));
    check_refusal({"amd-split", root.path()}, words);
}

} // namespace

BOOST_AUTO_TEST_CASE(gives_amds_116_files_byte_for_byte, *needs_corpus()) {
    const Scratch root;
    const auto paths = split_amd_files(root, {});
    BOOST_TEST(paths.size() == 116);
    for (const std::string& path : paths) {
        BOOST_TEST((read_whole(root.path(path)) == definition(corpus_name(path))), path);
    }
}

BOOST_AUTO_TEST_CASE(gives_the_earlier_splitters_110_files_byte_for_byte, *needs_corpus()) {
    const Scratch root;
    const auto paths = split_amd_files(root, {"--all-descriptions"});
    BOOST_TEST(paths.size() == 110);
    for (const std::string& path : paths) {
        std::string name = corpus_name(path);
        if (!contains(name, "/")) {
            name = "earlier-splitter/" + name + (name.starts_with("metrics") ? ".gz" : "");
        }
        BOOST_TEST((read_whole(root.path(path)) == definition(name)), path);
    }
}

BOOST_AUTO_TEST_CASE(spells_out_shared_metrics_for_each_architecture) {
    const Scratch root;
    root.write("unified.yaml", shorthand);
    results_of({"amd-split", root.path(), "--header", "made"});
    BOOST_TEST(read_whole(root.path("gfx908" + std::string(panel_file))) == R"(# made
Panel Config:
  id: 200
  title: Caches (L1/L2) - all
  metrics_description:
    Bytes: Moved.
  data source:
  - metric_table:
      id: 201
      header:
        metric: Metric
        avg: Avg
        unit: Unit
      metric:
        Bytes:
          avg: AVG(64 * (A_HIT + B_HIT))
          unit: bytes
        Old:
          avg: AVG(D)
          unit: x
          coll_level: SQ_LEVEL
)");
    const std::string newest = read_whole(root.path("gfx950" + std::string(panel_file)));
    BOOST_TEST((contains(newest, "AVG(128 * (") && contains(newest, "AVG(C)") && !contains(newest, "Old")));
}

// The expected text is what PyYAML 6 writes for this constructed input.
BOOST_AUTO_TEST_CASE(quotes_and_folds_as_pyyaml_does) {
    const Scratch root;
    root.write("unified.yaml", R"(panels:
- id: 0
  title: t
  data source:
  - ["yes", "1.5", 1.50, "1e3", "2025-01-02", "", "a: b", "it's #1", "- x", "::_1", "\u2192 \"\t", "a\nb", null, true, []]
)");
    results_of({"amd-split", root.path()});
    const std::string text = read_whole(root.path("gfx942/0000_t.yaml"));
    BOOST_TEST(text.substr(text.find("  - - ")) == R"(  - - 'yes'
    - '1.5'
    - 1.5
    - 1e3
    - '2025-01-02'
    - ''
    - 'a: b'
    - 'it''s #1'
    - '- x'
    - ::_1
    - "\u2192 \"\t"
    - 'a

      b'
    - null
    - true
    - []
)");
}

BOOST_AUTO_TEST_CASE(check_finds_missing_stale_and_left_over_files_and_writes_nothing) {
    const Scratch root;
    root.write("unified.yaml", shorthand);
    const Arguments check{"amd-split", root.path(), "--check"};
    BOOST_TEST(results_of(check, 1).rows("split_files", {{"state", "missing"}}).size() == 6);
    results_of({"amd-split", root.path()});
    results_of(check);

    const std::string edited = root.write("gfx942" + std::string(panel_file), "edited");
    BOOST_TEST(results_of(check, 1).row("split_files", {{"state", "stale"}})["path"].text().starts_with("gfx942/"));
    BOOST_TEST(read_whole(edited) == "edited");

    root.write("unified.yaml", replace_all(shorthand, "Caches", "Renamed"));
    results_of({"amd-split", root.path()});
    BOOST_TEST(results_of(check, 1).rows("split_files", {{"state", "left over"}}).size() == 5);
}

BOOST_AUTO_TEST_CASE(mistakes_name_the_file_and_line) {
    check_mistake("${line}", "${lines}", {"unified.yaml:16", "did you mean \"line\""});
    check_mistake("${both HIT}", "${both}", {"unified.yaml:16", "needs an argument"});
    check_mistake("gfx950: C", "gfx950: \"${newest}\"", {"unified.yaml:7", "refers to itself"});
    check_mistake("value: D", "value: D +", {"unified.yaml:18", "at character"});
    check_mistake("only: gfx908", "only: gfx980", {"unified.yaml:18", "no architecture named"});
    check_mistake("layout: mean", "layout: means", {"unified.yaml:14", "no layout named"});
    check_mistake("layout: mean", "title: x", {"no entry for gfx908"});
    const Scratch empty;
    check_refusal({"amd-split", empty.path()}, {"utils/unified_config.yaml"});
}
