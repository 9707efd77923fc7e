// Real captures against the vendor's answers.
#include "streams.hpp"

#include <stallscope/text.hpp>

#include <filesystem>
#include <set>

namespace stallscope::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const std::string& folder, std::string_view ending) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().string().ends_with(ending)) {
            files.push_back(entry.path());
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string unpack(const Scratch& scratch, const std::string& capture) {
    std::string plain = corpus_path("sqtt/rocprofv3/" + capture);
    if (fs::exists(plain)) {
        return plain;
    }
    BOOST_REQUIRE(run_program({"tar", "-xzf", plain + ".tar.gz", "-C", scratch.path()}).status == 0);
    return scratch.path(capture);
}

/// As in "4:1,2 7:5".
std::string waits_of(const Results& results) {
    std::string text;
    std::string_view event;
    for (const Node row : results.table("retirements")) {
        const bool same = std::exchange(event, row["event"].text()) == row["event"].text();
        text += (same ? "," : " " + row["wait"].string() + ":") + row["instruction"].string();
    }
    return text;
}

void check_stitch_case(const std::string& path) {
    const Document document = parse_json(read_whole(path));
    const Node expected = document["expected"];
    std::vector<std::string_view> lines;
    for (std::size_t token = 0; token < document["tokens"].size(); ++token) {
        if (!document["tokens"].at(token).is_map()) {
            lines.push_back(expected["lines"].at(token).text("-"));
        }
    }
    std::string waits;
    for (const Node wait : expected["waits"]) {
        waits += " " + wait.at(0).string() + ":" + join(wait.at(1).strings(), ",");
    }
    const Results results = results_of(
        {"sqtt", path, "--keep", "records", "--keep", "retirements", "--tables", "records,retirements,waves"});
    BOOST_TEST(results.row("waves")["status"].text() == expected["status"].text(), path);
    BOOST_TEST((cells(results.table("records"), {"instruction"}) == join(lines, " ")), path << ": lines");
    BOOST_TEST((waits_of(results) == waits), path << ": waits");
}

/// Each wave's records as lines of text, by "simd,slot,begin,end".
using WaveRecords = std::map<std::string, std::string>;

WaveRecords vendor_records(const std::string& folder) {
    WaveRecords waves;
    for (const fs::path& file : files_in(folder, ".json")) {
        if (contains(file.filename().string(), "_wv")) {
            const Document document = parse_json(read_whole(file));
            std::string& text = waves[cells(std::vector{document["wave"]}, {"simd", "slot", "begin", "end"})];
            for (const Node record : document["wave"]["instructions"]) {
                for (const std::size_t field : {4, 1, 0, 2, 3}) {
                    text.append(record.at(field).text()) += field == 3 ? '\n' : ',';
                }
            }
        }
    }
    return waves;
}

WaveRecords our_records(const std::string& tables) {
    std::map<std::string, std::string> keys;
    for (auto& wave : read_records(tables + "waves.csv")) {
        keys[wave["wave"]] = join(std::array{wave["simd"], wave["slot"], wave["begin"], wave["end"]}, ",");
    }
    const std::string text = read_whole(tables + "records.csv");
    BOOST_REQUIRE(text.starts_with("launch,wave,instruction,category,time,stall,duration"));
    WaveRecords waves;
    for (std::string_view line : split(trim(std::string_view(text).substr(text.find('\n'))), '\n')) {
        line = trim(line.substr(2));
        waves[keys[std::string(line.substr(0, line.find(',')))]].append(line.substr(line.find(',') + 1)) += '\n';
    }
    return waves;
}

} // namespace

BOOST_AUTO_TEST_CASE(stitch_cases_give_their_lines_waits_and_status, *needs_corpus()) {
    std::vector<fs::path> cases = files_in(corpus_path("sqtt/stitch"), ".json");
    const std::vector<fs::path> real = files_in(corpus_path("sqtt/stitch"), ".json.gz");
    cases.insert(cases.end(), real.begin(), real.end());
    BOOST_TEST(cases.size() >= 74U);
    for (const fs::path& path : cases) {
        check_stitch_case(path);
    }
}

BOOST_AUTO_TEST_CASE(raw_gfx950_streams_give_the_vendors_records_and_stats, *needs_corpus()) {
    for (const char* name : {"gfx950_fill", "gfx950_scale", "gfx950_randn"}) {
        const Scratch scratch;
        const std::string capture = unpack(scratch, name);
        const Outcome outcome =
            run({"sqtt", files_in(capture, ".att").at(0), "--isa", files_in(capture, "code.json").at(0), "--keep",
                 "records", "-o", scratch.path("tables/"), "-o", scratch.path("a.stats.csv")});
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        BOOST_TEST(!contains(outcome.err, "warning"), outcome.err);
        BOOST_TEST((read_whole(scratch.path("a.stats.csv")) == read_whole(files_in(capture, ".csv").at(0))), name);
        const WaveRecords expected = vendor_records(capture);
        BOOST_TEST(expected.size() >= 4U);
        BOOST_TEST((our_records(scratch.path("tables/")) == expected), name);
    }
}

BOOST_AUTO_TEST_CASE(raw_streams_give_their_expected_tokens, *needs_corpus()) {
    const std::vector<fs::path> streams = files_in(corpus_path("sqtt/raw"), ".att");
    BOOST_TEST(streams.size() >= 10U);
    for (const std::string path : streams) {
        const Document expected = parse_json(read_whole(replace_all(path, ".att", ".expected.json")));
        const Results results =
            results_of({"sqtt", path, "--isa", path.substr(0, path.rfind("_se")) + ".isa.tsv", "--keep", "records"});
        BOOST_TEST(results.table("waves").size() == expected["waves"].size(), path);
        BOOST_TEST(!results.says("cut off"), path);
        for (const Node wave : expected["waves"]) {
            const Node ours = results.row("waves", {{"simd", wave["simd"].string()},
                                                    {"slot", wave["slot"].string()},
                                                    {"begin", wave["begin"].string()},
                                                    {"end", wave["end"].string()}});
            BOOST_TEST(ours["status"].text() == "complete", path);
            const std::vector<Node> records = results.rows("records", {{"wave", ours["wave"].string()}});
            const bool rdna = !contains(path, "gfx9"); // where s_endpgm has a record but no token
            BOOST_REQUIRE_EQUAL(records.size(), wave["tokens"].size() + (rdna ? 1 : 0));
            for (std::size_t at = 0; at < wave["tokens"].size(); ++at) {
                const Node record = records[at];
                const Node line = results.table("instructions").at(record["instruction"].integer());
                // The vendor's form of gfx9's s_endpgm starts when the wave falls idle, and ends 4 cycles after its
                // token.
                const bool gfx9_end = !rdna && line["kind"].text() == "end";
                const std::int64_t issue = gfx9_end ? record["duration"].integer() - 4 : record["stall"].integer();
                BOOST_REQUIRE_EQUAL(fmt::format("{},{},{}", record["time"].integer() + issue, record["category"].text(),
                                                line["address"].text()),
                                    join(wave["tokens"].at(at).strings(), ","));
            }
            if (expected["vendor_record_times"]) {
                BOOST_TEST(cells(records, {"time"}) == join(expected["vendor_record_times"].strings(), " "));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(every_capture_gives_a_report, *needs_corpus()) {
    for (auto& listed : read_records(corpus_path("sqtt/rocprofv3/captures.tsv"), '\t')) {
        const Scratch scratch;
        const std::string capture = unpack(scratch, listed["capture"]);
        const Results results = results_of({"analyze", capture, "--tables", "launches,tree,findings,waves,counters"});
        BOOST_TEST_CONTEXT(capture) {
            BOOST_TEST(results.table("launches").size() == 1U);
            BOOST_TEST(results.table("findings").size() >= 1U);
            BOOST_TEST(results.rows("waves", {{"status", "complete"}}).size() +
                           results.rows("waves", {{"status", "missing"}}).size() ==
                       results.table("waves").size());
            const Document code = parse_json(read_whole(files_in(capture, "code.json").at(0)));
            double cycles = 0;
            for (const Node row : code["code"]) {
                cycles += row.at(7).number() + row.at(9).number();
            }
            BOOST_TEST(results.row("counters")["wave_cycles"].number() == cycles);
        }
    }
}

BOOST_AUTO_TEST_CASE(captures_show_their_known_limits, *needs_corpus()) {
    const Scratch scratch;
    const auto first_cause = [&](const char* capture) {
        return results_of({"analyze", unpack(scratch, capture), "--tables", "findings"})
            .table("findings")
            .at(0)["cause"]
            .string();
    };
    BOOST_TEST(first_cause("gfx942_gemm_hip") == "at-limit"); // its barriers are a ping-pong schedule
    BOOST_TEST(first_cause("gfx942_gemm_spills") == "local-memory");
    BOOST_TEST(first_cause("gfx950_preshuffle_gemm_v2") == "memory-latency");
}

BOOST_AUTO_TEST_CASE(a_lone_stats_csv_comes_back_unchanged, *needs_corpus()) {
    const Scratch scratch;
    const std::string path = corpus_path("sqtt/rocprofv3/gfx12_setpc_stats.csv");
    BOOST_REQUIRE(run({"analyze", path, "-o", scratch.path("a.stats.csv")}).status == 0);
    BOOST_TEST((read_records(scratch.path("a.stats.csv")) == read_records(path)));
}

} // namespace stallscope::test
