#include "support/acme.hpp"

#include <stallscope/display.hpp>

#include <set>

using namespace stallscope;
using namespace stallscope::test;

namespace {

struct Reports : Scratch {
    /// Saved results with one launch of this kernel.
    std::string kernel_named(const std::string& name) const {
        return write("named.json", R"({"schema": 1, "tables": {"launches": [{"launch": 0, "kernel": )" +
                                       Json(name).text() + R"(}]}, "main_table": "launches"})");
    }
    /// What the terminal shows of one view of a small table.
    std::string shown(const std::string& view) const {
        return run({"analyze", write("view.json", R"({"schema": 1, "tables": {"t": [
            {"name": "a", "group": "p", "x": 0, "y": 1}, {"name": "a", "group": "q", "x": 1, "y": 4},
            {"name": "b", "group": "p", "x": 2, "y": 8}]}, "views": [{"name": "v", "table": "t", "title": "T", )" +
                                                      view + "}]}")})
            .out;
    }

    /// Constructed results of one kernel, with findings of it and of the run.
    std::string with_findings(const std::string& diagnostics = "") const {
        return write("findings.json", R"json({"schema": 1, "tables": {
            "launches": [{"launch": 0, "kernel": "k"}],
            "kernels": [{"kernel": "k", "launch": 0, "all_fixes": 3, "all_fixes_low": 2, "all_fixes_high": 4.5}],
            "findings": [
              {"launch": 0, "rank": 1, "cause": "bank-conflicts", "speedup": 1.42, "speedup_low": 1.2,
               "speedup_high": 1.7, "file": "a/k.cu", "line": 9, "source": "  t[x][y] = in[i];", "instruction": "STS"},
              {"launch": 0, "rank": 2, "cause": "local-memory", "address": 6968, "instruction": "LDL R0, [R1]"},
              {"rank": 2, "cause": "straggler", "speedup": 1.1, "process_rank": 3},
              {"rank": 1, "cause": "host-sync", "speedup": 1.3, "function": "loss.item()"}],
            "diagnostics": [)json" + diagnostics +
                                          R"(]}, "views": [{"name": "findings", "kind": "findings",
            "table": "findings", "title": "Findings", "scope": "launch", "headline": true, "order": 10}]})");
    }

    std::string input =
        write("input", acme_profile("small,100,10\nlarge,3000,2700\nlarge,5000,4000\nlarge,4000,1000\n"));
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(text_reports, Reports)

BOOST_AUTO_TEST_CASE(kernels_are_ranked_and_then_shown_by_their_median_launch) {
    const std::string text = run(with_acme({"analyze", input})).out;
    BOOST_TEST(text.starts_with("Kernels by total time\n"));
    BOOST_TEST(text.find("large") < text.find("small"));
    BOOST_TEST(contains(text, "12 µs  99.17%"));
    BOOST_TEST(contains(text, "├─ 25.00% Waiting for memory\n└─ 75.00% Working\n"));
}

BOOST_AUTO_TEST_CASE(no_line_is_wider_than_the_terminal) {
    const std::string wide = write("wide", acme_profile(std::string(300, 'k') + ",100,10\nother,5,1\n"));
    for (const std::size_t width : {40U, 61U, 80U}) {
        const std::string text =
            run_in_shell("COLUMNS=" + std::to_string(width) + R"( "$0" "$@")", with_acme({"analyze", wide, "--all"}))
                .out;
        BOOST_TEST(contains(text, "kkk…"));
        for (const std::string_view line : split(text, '\n')) {
            BOOST_TEST(character_count(line) <= width, line);
        }
    }
}

BOOST_AUTO_TEST_CASE(colour_needs_a_terminal_and_honours_no_color, *needs_program("script")) {
    const auto coloured = [&](const std::string& environment) {
        const std::string line = "env -u NO_COLOR TERM=xterm " + environment + R"( script -qec "$0 $*" /dev/null)";
        return contains(run_in_shell(line, with_acme({"analyze", input, "--quiet"})).out, "\x1b[");
    };
    BOOST_TEST(coloured(""));
    BOOST_TEST(!coloured("NO_COLOR=1"));
    BOOST_TEST(!contains(run(with_acme({"analyze", input})).out, "\x1b["));
}

BOOST_AUTO_TEST_CASE(a_kernels_name_stays_text) {
    const auto report = [&](const std::string& name, const char* format) {
        return run({"analyze", kernel_named(name), "--format", format}).out;
    };
    BOOST_TEST(contains(report("\x1b]0;x\x07 a\"b\n", "txt"), "\\x1b]0;x\\x07 a\"b\\n"));
    BOOST_TEST(contains(report("</script><img src=x onerror=alert(1)>", "md"),
                        "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"));
    BOOST_TEST(contains(report("__a__|[b](c) d_e", "md"), "\\_\\_a\\_\\_\\|\\[b\\](c) d_e"));
    BOOST_TEST(contains(report("=cmd()", "csv"), ",'=cmd(),"));
    BOOST_TEST(contains(report("-cmd|x!y", "csv"), ",'-cmd|x!y,"));
    BOOST_TEST(contains(report("-iterations=10", "csv"), ",-iterations=10,"));
    BOOST_TEST(contains(report("a\"b\n", "csv"), ",\"a\"\"b\n\","));
    BOOST_TEST(Results(report("a\"b\n\x1b", "json")).row("launches")["kernel"].text() == "a\"b\n\x1b");
}

BOOST_AUTO_TEST_CASE(a_line_break_in_an_exported_name_costs_no_launch) {
    const std::string text =
        "\"ID\",\"Kernel "
        "Name\",\"gpu__time_duration.sum\"\n\"\",\"\",\"ns\"\n\"0\",\"a\"\"b\nc\",\"5\"\n\"1\",\"c\",\"7\"\n";
    const Results results = results_of({"analyze", write("raw.csv", text)});
    BOOST_TEST(results.row("launches", {{"duration_ns", "5"}})["kernel"].text() == "a\"b\\nc");
    BOOST_TEST(results.table("launches").size() == 2U);
}

BOOST_AUTO_TEST_CASE(views_are_drawn_in_text) {
    BOOST_TEST(shown(R"("kind": "table", "columns": ["name", "y"], "sort": "-y", "where": {"group": "p"})") ==
               "T\nname  y\nb     8\na     1\n");
    BOOST_TEST(shown(R"("kind": "table", "columns": ["name"], "pivot": {"column": "group", "value": "y"})") ==
               "T\nname  p  q\na     1  4\nb     8  -\n");
    BOOST_TEST(contains(shown(R"("kind": "bars", "label": "name", "values": ["y"], "split": "group")"),
                        "T: p\na  1  ██▌\nb  8  ████████████████████\n"));
    BOOST_TEST(contains(shown(R"("kind": "lines", "x": "x", "values": ["y"])"), "▂▅█"));
    check_refusal(with_acme({"analyze", input, "--view", "cycle"}), {"did you mean \"cycles\""});
}

BOOST_AUTO_TEST_CASE(findings_of_the_run_come_first_and_gains_have_ranges) {
    BOOST_TEST(run({"analyze", with_findings()}).out == R"(Findings of the run
1.30×  host-sync  loss.item()
1.10×  straggler  rank 3

k
all fixes together 3.00×, likely 2.00× to 4.50×

Findings
1.42×  bank-conflicts  k.cu:9  likely 1.20× to 1.70×
       │ t[x][y] = in[i];
    ?  local-memory  0x1b38
       │ LDL R0, [R1]
)");
    const std::string markdown = run({"analyze", with_findings(), "--format", "md", "--view", "findings"}).out;
    BOOST_TEST(markdown.starts_with("### Findings of the run\n\n1. **host-sync**: 1.30× at loss.item()\n"));
    BOOST_TEST(contains(markdown, "1.42× (likely 1.20× to 1.70×) at k.cu:9\n   - <code>t\\[x\\]\\[y\\] = in"));
}

BOOST_AUTO_TEST_CASE(a_capture_that_cannot_be_trusted_says_so_first) {
    const std::string saved = with_findings(R"({"severity": "warning", "message": "a row was skipped"},
        {"severity": "warning", "place": "k.rep", "message": "Cannot be trusted: a debug build"})");
    const std::string doubt = "Cannot be trusted: a debug build (k.rep)\n";
    BOOST_TEST(run({"analyze", saved}).out.starts_with(doubt));
    BOOST_TEST(run({"analyze", saved, "--format", "md"}).out.starts_with("> [!WARNING]\n> " + doubt));
    run({"analyze", saved, "-o", path("kept.txt")});
    const std::string kept = read_whole(path("kept.txt"));
    BOOST_TEST((kept.starts_with(doubt) && kept.rfind("trusted") < doubt.size() && contains(kept, "was skipped")));
}

BOOST_AUTO_TEST_CASE(long_names_that_differ_late_still_differ) {
    std::string rows;
    for (const char* first : {"Add", "Mul"}) {
        for (const char* second : {"float", "half"}) {
            rows += "void ns::each<" + std::string(90, 'a') + " " + first + " " + std::string(90, 'b') + " " + second +
                    ">,100,10\n";
        }
    }
    const std::string text = run(with_acme({"analyze", write("long", acme_profile(rows)), "--view", "kernels"})).out;
    const std::vector<std::string_view> lines = split(text, '\n');
    BOOST_REQUIRE(lines.size() >= 6U);
    BOOST_TEST(std::set(lines.begin() + 2, lines.begin() + 6).size() == 4U);
    BOOST_TEST((lines[2].starts_with("each<aaa") && contains(text, "float>") && contains(text, "half>")));
}

BOOST_AUTO_TEST_CASE(a_long_path_keeps_its_end) {
    const std::string saved = write("paths.json", R"({"schema": 1, "main_table": "t", "tables": {"t": [{"file": ")" +
                                                      std::string(300, 'd') + R"(/src/k.cu", "line": 7}]}})");
    BOOST_TEST(contains(run({"analyze", saved}).out, "ddd/src/k.cu     7\n"));
}

BOOST_AUTO_TEST_CASE(verdicts_intervals_and_histories_are_drawn) {
    BOOST_TEST(shown(R"("kind": "text", "text": "name", "tone": "group", "where": {"x": 2})") == "b\n");
    BOOST_TEST(shown(R"("kind": "text", "text": "name", "where": {"x": 2})") == "T\n- b\n");
    BOOST_TEST(shown(R"("kind": "text", "text": "name", "code": true, "where": {"x": 2})") == "T\nb\n");
    BOOST_TEST(contains(shown(R"("kind": "table", "columns": ["y"], "ranges": {"y": ["x", "y"]})"), "8 (2 to 8)\n"));
    BOOST_TEST(contains(shown(R"("kind": "lines", "x": "x", "values": ["y"], "split": "name", "from_zero": false)"),
                        "a  ▁█      1     4\nb   █      8     8\n"));
}

BOOST_AUTO_TEST_SUITE_END()
