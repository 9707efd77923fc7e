// Each format, on the constructed run that data/README.md describes.
#include "constructed.hpp"

#include <stallscope/text.hpp>

#include <filesystem>
#include <sqlite3.h>

namespace stallscope::test {
namespace {

std::string sample(std::string_view name) { return source_path("tests/plugins/trace/data/" + std::string(name)); }

void check_the_run(const Results& results) {
    const Node gpu = results.row("activity");
    BOOST_TEST(gpu["gpu"].integer() == 1);
    BOOST_TEST(gpu["kernels"].integer() == 1);
    BOOST_TEST(gpu["span_ns"].number() == 500000);
    BOOST_TEST(gpu["compute_ns"].number() == 300000);
    BOOST_TEST(gpu["exposed_copy_ns"].number() == 100000);
    BOOST_TEST(gpu["idle_ns"].number() == 100000);
}

Results changed_kineto(std::string_view from, std::string_view to) {
    const Scratch scratch;
    const std::string text = read_whole(sample("kineto.json"));
    BOOST_REQUIRE(contains(text, from));
    return results_of({"analyze", scratch.write("trace.json", replace_all(text, from, to))});
}

void execute(const std::string& path, const std::string& statements) {
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    const int status =
        sqlite3_exec(database, ("PRAGMA synchronous = OFF;" + statements).c_str(), nullptr, nullptr, nullptr);
    sqlite3_close(database);
    BOOST_REQUIRE(status == SQLITE_OK);
}

BOOST_AUTO_TEST_CASE(every_format_gives_the_same_run) {
    for (const std::string name :
         {"kineto.json", "nsys.sqlite", "gpu_trace.csv", "rocpd.db", "results.json", "rocprofv3"}) {
        BOOST_TEST_CONTEXT(name) {
            const Results results = results_of({"trace", sample(name)});
            check_the_run(results);
            BOOST_TEST(results.row("launches")["grid"].text() == "64x1x1");
            BOOST_TEST(results.row("launches")["device"].text("Constructed GPU") == "Constructed GPU");
            BOOST_TEST(results.row("commands")["command"].text().starts_with(
                name.starts_with('r') ? "rocprof-compute profile -n kernel1 -k scale -d 0" : "ncu "));
            if (name != "gpu_trace.csv") {
                BOOST_TEST(results.row("ranges", {{"range", "forward"}})["gpu_ns"].number() == 300000);
                BOOST_TEST(results.row("spans", {{"kind", "kernel"}})["parent"].integer() ==
                           results.row("spans", {{"kind", "call"}, {"correlation", "2"}})["span"].integer());
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_rocprofv3_folder_keeps_its_counters_table_and_gains_a_timeline) {
    const Results results = results_of({"analyze", sample("rocprofv3")});
    check_the_run(results);
    BOOST_TEST(results.row("counters")["Grid_Size"].number() == 8192);
    BOOST_TEST(!results_of({"analyze", source_path("examples/amd/before")}).table("activity"));
}

BOOST_AUTO_TEST_CASE(no_report_holds_the_environment) {
    const Scratch scratch;
    for (const std::string name : {"kineto.json", "nsys.sqlite", "rocpd.db", "results.json"}) {
        BOOST_REQUIRE(contains(read_whole(sample(name)), "planted-token"));
        const Outcome outcome = run({"trace", sample(name), "--all", "-o", scratch.path(name + ".json"), "-o",
                                     scratch.path(name + ".md"), "-o", scratch.path(name + "/")});
        BOOST_TEST(outcome.status == 0);
        BOOST_TEST(!contains(outcome.out + outcome.err, "planted"));
    }
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(scratch.path())) { // a page holds these tables
        BOOST_TEST((entry.is_directory() || !contains(read_whole(entry.path()), "planted")), entry.path());
    }
    const Outcome broken = run({"trace", scratch.write("bad.json", R"({"traceEvents": [], planted-token})")});
    BOOST_TEST(broken.status == 2);
    BOOST_TEST(!contains(broken.err, "planted"));
}

BOOST_AUTO_TEST_CASE(shapes_give_flops) {
    for (const std::string name : {"kineto.json", "nsys.sqlite"}) { // 2 x 100 x 200 x 300 in 300 µs
        BOOST_TEST(results_of({"analyze", sample(name)})
                       .row("operators", {{"operator", "aten::mm"}})["flops_per_s"]
                       .number() == 4e10);
    }
    Trace trace;
    trace.host(
        "cpu_op", "aten::_flash_attention_forward", 0, 20,
        R"("Input Dims": [[2, 128, 8, 64], [2, 128, 8, 64], [2, 128, 8, 64]], "Concrete Inputs": ["", "0.", "True", "False"])");
    trace.kernel("flash", 5, 12, 100);
    trace.host("cpu_op", "aten::addmm", 30, 20, R"("Input Dims": [[10, 30], [10, 20], [20, 30], [], []])");
    trace.kernel("gemm", 35, 113, 10);
    const Results results = trace.analysed();
    BOOST_TEST(results.table("operators").at(0)["flops"].number() == 4.0 * 2 * 8 * 128 * 128 * 64 / 2);
    BOOST_TEST(results.table("operators").at(1)["flops"].number() == 2.0 * 10 * 20 * 30);
}

BOOST_AUTO_TEST_CASE(the_invalid_json_that_kineto_writes_is_read) {
    for (const char* flaw : {R"("bandwidth": inf,)", R"("bandwidth": N/A,)", R"("Process Group Description": ,)", ", ,",
                             R"("file": "C:\dir\",)"}) {
        check_the_run(changed_kineto(R"("stream": 7,)", std::string(R"("stream": 7, )") + flaw));
    }
    const std::map<std::string, std::string> names{{R"(C:\Users\new\train.py)", R"(C:\Users\new\train.py)"},
                                                   {R"(f("a", "b"}) "c")", R"(f("a", "b"}) "c")"},
                                                   {"two\nlines\x01", "two\nlines\x01"},
                                                   {"bad \xff utf", "bad  utf"},
                                                   {R"(valid \"\u00e9\\)", "valid \"é\\"}};
    for (const auto& [written, meant] : names) {
        const Results results = changed_kineto(R"("name": "forward")", R"("name": ")" + written + '"');
        check_the_run(results);
        BOOST_TEST(results.row("ranges")["range"].text() == meant);
    }
    for (const std::string label : {R"({"layer": "a", "op": "b"})", R"({"a": {"b": "c"}, "d": ["e"]})"}) {
        const Results results = changed_kineto(R"("name": "forward")", R"("name": ")" + label + '"');
        check_the_run(results);
        BOOST_TEST(results.row("ranges")["range"].text() == label);
    }
    const Results damaged = changed_kineto(R"("ph": "M",)", R"("ph": "M", ??? )");
    check_the_run(damaged);
    BOOST_TEST(damaged.says("1 events were left out"));
}

BOOST_AUTO_TEST_CASE(events_may_straddle_the_blocks_that_are_read) {
    Trace trace;
    for (int launch = 0; launch < 3000; ++launch) {
        trace.kernel("k" + std::string(static_cast<std::size_t>(launch % 50), 'x'), 20 * launch, (20 * launch) + 6, 11);
    }
    const Results results = trace.analysed({"--tables", "activity"});
    BOOST_TEST(results.row("activity")["kernels"].integer() == 3000);
    BOOST_TEST(results.row("activity")["busy_ns"].number() == 3000 * 11000);
}

BOOST_AUTO_TEST_CASE(a_cut_off_trace_gives_its_whole_events) {
    const Scratch scratch;
    const std::string text = read_whole(sample("kineto.json"));
    for (std::size_t size = text.find("void scale") - 40; size < text.find("[128, 1"); size += 23) {
        const Results results = results_of({"analyze", scratch.write("cut.json", text.substr(0, size))});
        BOOST_TEST(results.says("cut off"));
        BOOST_TEST(results.row("activity")["busy_ns"].number() == 100000);
    }
    const std::string json = read_whole(sample("results.json"));
    const Results amd = results_of({"analyze", scratch.write("amd.json", json.substr(0, json.find("\"hip_api\"")))});
    BOOST_TEST(amd.says("cut off"));
    BOOST_TEST(amd.row("activity")["compute_ns"].number() == 300000);
    const std::string database = read_whole(sample("nsys.sqlite"));
    const Results results =
        results_of({"analyze", scratch.write("cut.sqlite", database.substr(0, database.size() - 512))});
    BOOST_TEST(results.says("cut off"));
    check_the_run(results);
}

BOOST_AUTO_TEST_CASE(a_trace_without_gpu_work_says_why) {
    Trace trace;
    trace.host("cpu_op", "aten::add", 0, 10);
    BOOST_TEST(trace.analysed().says("no GPU work: no CUDA or HIP call was recorded either"));
    BOOST_TEST(results_of({"analyze", sample("rocprofv3/9_hip_api_trace.csv")}).says("analyse the whole folder"));
}

BOOST_AUTO_TEST_CASE(the_reasons_of_nsys_are_quoted_without_arguments_or_variables) {
    const Scratch scratch;
    const std::string path = scratch.write("run.sqlite", read_whole(sample("nsys.sqlite")));
    execute(path, "DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL; DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY;"
                  "INSERT INTO DIAGNOSTIC_EVENT VALUES (2, 'CUDA was not traced in app --key planted-token'),"
                  "(2, 'CUDA driver version (12.8) is not supported.')");
    const Outcome outcome = run({"analyze", path, "--format", "json"});
    BOOST_TEST(contains(outcome.err, "CUDA driver version (12.8) is not supported."));
    BOOST_TEST(contains(outcome.err, "CUDA was not traced in app …"));
    BOOST_TEST(!contains(outcome.out + outcome.err, "planted"));
}

BOOST_AUTO_TEST_CASE(only_a_merged_file_gives_each_event_a_rank) {
    const Results plain = changed_kineto(R"("Input Dims")", R"("rank": 3, "Input Dims")");
    check_the_run(plain);
    BOOST_TEST(plain.rows("spans", {{"name", "aten::mm"}}).size() == 1U);
    const Scratch scratch;
    const std::string merged = scratch.write("merged.json", R"({"traceEvents": [
  {"ph": "X", "cat": "kernel", "name": "k", "pid": 0, "tid": 7, "ts": 10, "dur": 5, "args": {"device": 0, "stream": 7, "rank": 0}},
  {"ph": "X", "cat": "kernel", "name": "k", "pid": 1, "tid": 7, "ts": 10, "dur": 8, "args": {"device": 1, "stream": 7, "rank": 1}}]})");
    BOOST_TEST(results_of({"analyze", merged}).row("activity", {{"process_rank", "1"}})["busy_ns"].number() == 8000);
}

BOOST_AUTO_TEST_CASE(only_ranks_make_a_folder_one_run) {
    const Scratch scratch;
    for (const char* name :
         {"ranks/rank0.sqlite", "ranks/rank1.sqlite", "runs/batch32.sqlite", "runs/batch64.sqlite"}) {
        scratch.write(name, read_whole(sample("nsys.sqlite")));
    }
    BOOST_TEST(results_of({"analyze", scratch.path("ranks")}).rows("activity", {{"process_rank", "1"}}).size() == 1);
    BOOST_TEST(results_of({"analyze", scratch.path("runs")}).rows("activity", {{"process_rank", "0"}}).size() == 2);
    BOOST_TEST(results_of({"analyze", scratch.path()}).table("activity").size() == 4);
}

BOOST_AUTO_TEST_CASE(no_trace_beside_the_ranks_is_skipped_in_silence) {
    const auto beside_ranks = [](const std::string& name, const std::string& content) {
        const Scratch scratch;
        scratch.write("rank0.json", read_whole(sample("kineto.json")));
        scratch.write("rank1.json", read_whole(sample("kineto.json")));
        scratch.write(name, content);
        return results_of({"analyze", scratch.path()});
    };
    for (const char* name : {"loose.sqlite", "loose.sqlite.gz", "loose.sqlite.zst", "old/loose.sqlite.zst"}) {
        BOOST_TEST(beside_ranks(name, read_whole(sample("nsys.sqlite"))).table("activity").size() == 3U, name);
    }
    BOOST_TEST(beside_ranks("loose.csv", read_whole(sample("gpu_trace.csv"))).says("loose.csv"));

    const Scratch scratch;
    for (const std::string rank : {"rank0", "rank1"}) { // a report, its export and a packed copy are one rank
        scratch.write(rank + ".sqlite.zst", read_whole(sample("nsys.sqlite")));
        scratch.write(rank + ".sqlite", read_whole(sample("nsys.sqlite")));
        scratch.write(rank + ".nsys-rep", "NVIDIA Tegra Profiler Report 2025@5@2@266\n");
    }
    const Results exported = results_of({"analyze", scratch.path()});
    BOOST_TEST(exported.rows("activity", {{"process_rank", "1"}}).size() == 1U);
    BOOST_TEST(!exported.says("not read"));
}

BOOST_AUTO_TEST_CASE(an_export_may_list_its_tables_behind_many_rows) {
    const Scratch scratch;
    for (const char* name : {"rank0.sqlite", "rank1.sqlite"}) {
        execute(scratch.path(name), "PRAGMA page_size = 512; PRAGMA secure_delete = ON; CREATE TABLE early (bytes);"
                                    "INSERT INTO early VALUES (zeroblob(100000));" +
                                        read_whole(sample("nsys.sql")));
        BOOST_REQUIRE(read_whole(scratch.path(name)).find("StringIds") > 100000U);
    }
    BOOST_TEST(results_of({"analyze", scratch.path()}).rows("activity", {{"process_rank", "1"}}).size() == 1);
}

BOOST_AUTO_TEST_CASE(a_spreadsheets_row_of_totals_is_no_kernel) {
    const Scratch scratch;
    const std::string rows = read_whole(sample("rocprofv3/9_kernel_trace.csv")) + "Total,,1,1,1,,2,1200000,1500000\n";
    BOOST_TEST(results_of({"trace", scratch.write("kernels.csv", rows)}).row("activity")["kernels"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(work_without_a_time_is_left_out) {
    const Results results = changed_kineto("1700000000001000.001", "0");
    BOOST_TEST(results.row("activity")["span_ns"].number() == 300000);
    BOOST_TEST(results.says("left out"));
}

BOOST_AUTO_TEST_CASE(a_report_of_nsys_is_exported_or_gets_the_command) {
    const Scratch scratch;
    const std::string report = scratch.write("run.nsys-rep", "NVIDIA Tegra Profiler Report 2025@5@2@266\n");
    const Arguments command{
        "env", "PATH=" + scratch.path("bin"), build_path("bin/stallscope"), "analyze", report, "--format", "json"};
    const Outcome without = run_program(command);
    BOOST_TEST(without.status == 2);
    BOOST_TEST(contains(without.err, "nsys export --type sqlite -o run.sqlite run.nsys-rep"));
    const std::string mock = scratch.write("bin/nsys", "#!/bin/sh\n/bin/cp '" + sample("nsys.sqlite") + "' \"$7\"\n");
    std::filesystem::permissions(mock, std::filesystem::perms::owner_all);
    check_the_run(Results(run_program(command).out));
}

BOOST_AUTO_TEST_CASE(summaries_are_read_aligned_or_as_csv_in_any_unit) {
    const Scratch scratch;
    const std::string csv = scratch.write("sum.csv", "Time(%);Total Time (ms);Instances;Average;Minimum (us);Maximum "
                                                     "(us);Name\n100,0;0,30;1;0,30;300,0;300,0;scale\n");
    for (const std::string& path : {sample("summary.txt"), csv}) {
        const Results results = results_of({"analyze", path});
        BOOST_TEST(results.row("launches")["duration_ns"].number() == 300000);
        BOOST_TEST(results.row("launches")["max_ns"].number() == 300000);
        BOOST_TEST(first_cause(results)["cause"].text() == "gpu-bound");
    }
    BOOST_TEST(results_of({"analyze", sample("summary.txt")}).row("totals")["total_ns"].number() == 111000);
}

} // namespace
} // namespace stallscope::test
