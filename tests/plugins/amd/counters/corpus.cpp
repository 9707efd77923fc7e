// Real captures, against the answers of rocprof-compute.
#include "support/support.hpp"

#include <stallscope/text.hpp>

#include <filesystem>

namespace stallscope::test {
namespace {

std::string amd(const std::string& relative) { return corpus_path("amd/" + relative); }

bool agrees(const std::string& ours, const std::string& theirs) {
    if (ours.empty() || theirs.empty()) {
        return ours == theirs;
    }
    const double expected = std::stod(theirs);
    return std::stod(ours) == expected ||
           (std::isfinite(expected) && std::abs(std::stod(ours) - expected) <= 1e-9 * std::abs(expected));
}

void check_case(const std::string& folder, const std::string& flags, const std::string& answers) {
    const Scratch scratch;
    Arguments command{"amd", "--config-dir", amd("definitions/analysis_configs"), "-o", scratch.path("m.csv"),
                      "-p",  folder};
    for (const std::string_view flag : words(flags)) {
        command.emplace_back(flag);
    }
    BOOST_REQUIRE_EQUAL(run(command).status, 0);
    const auto ours = read_records(scratch.path("m.csv"));
    const auto theirs = read_records(amd("expected/" + answers));
    BOOST_REQUIRE_EQUAL(ours.size(), theirs.size());
    std::vector<std::string> wrong;
    for (std::size_t row = 0; row < ours.size() && wrong.size() < 5; ++row) {
        for (const auto& [column, expected] : theirs[row]) {
            const std::string& got = ours[row].at(column);
            if (column == "value" ? !agrees(got, expected) : got != expected) {
                wrong.push_back(theirs[row].at("metric_id") + " " + theirs[row].at("column") + ": " + got + " for " +
                                expected);
            }
        }
    }
    BOOST_TEST(wrong.empty(), join(wrong, "; "));
}

Results selected_only(const std::string& path) { return results_of({"amd", "--list-stats", "-p", path}); }

} // namespace

BOOST_AUTO_TEST_SUITE(corpus, *needs_corpus())

BOOST_AUTO_TEST_CASE(every_cell_of_every_case_matches) {
    const auto cases = read_records(amd("expected/index.tsv"), '\t');
    BOOST_TEST(cases.size() >= 41U);
    for (const auto& one : cases) {
        BOOST_TEST_CONTEXT(one.at("file")) {
            check_case(amd("workloads/" + one.at("workload")), one.at("flags"), one.at("file"));
        }
    }
}

BOOST_AUTO_TEST_CASE(top_kernels_match) {
    for (const auto& file : std::filesystem::directory_iterator(amd("expected/top_kernels"))) {
        BOOST_TEST_INFO_SCOPE(file.path().string());
        const Results results = selected_only(amd("workloads/" + file.path().stem().string()));
        const auto theirs = read_records(file.path().string());
        BOOST_REQUIRE_EQUAL(results.table("top_kernels").size(), theirs.size());
        for (std::size_t row = 0; row < theirs.size(); ++row) {
            const Node ours = results.table("top_kernels").at(row);
            BOOST_TEST(trim(ours["kernel"].text()) == trim(theirs[row].at("Kernel_Name")));
            for (const auto& [own, their] : {std::pair("count", "Count"),
                                             {"sum_ns", "Sum(ns)"},
                                             {"mean_ns", "Mean(ns)"},
                                             {"median_ns", "Median(ns)"},
                                             {"percent", "Pct"}}) {
                BOOST_TEST(agrees(ours[own].string(), theirs[row].at(their)), own << " of row " << row);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(roofline_points_match) {
    std::map<std::string, Results> workloads;
    for (const auto& point : read_records(amd("expected/roofline_points.csv"))) {
        const std::string& name = point.at("workload");
        if (!workloads.contains(name)) {
            workloads.emplace(name, results_of({"amd", "-p", amd("workloads/" + name), "--tables", "kernel_roofline"}));
        }
        BOOST_TEST_INFO_SCOPE(name << " " << point.at("rank"));
        std::size_t row = 3 * std::stoul(point.at("rank"));
        for (const char* level : {"ai_l1", "ai_l2", "ai_hbm"}) {
            const Node ours = workloads.at(name).table("kernel_roofline").at(row++);
            BOOST_TEST(trim(ours["kernel"].text()) == trim(point.at("kernel")));
            BOOST_TEST(ours["rate"].number() / 1e9 == std::stod(point.at("gflops")),
                       boost::test_tools::tolerance(1e-9));
            // Until 3.7, rocprof-compute took MI300's lines of 128 bytes for 64.
            const double lines = name.starts_with("mi3") && std::string_view(level) != "ai_hbm" ? 2 : 1;
            BOOST_TEST(lines * ours["intensity"].number(0) == std::stod(point.at(level)),
                       boost::test_tools::tolerance(1e-9));
        }
    }
}

BOOST_AUTO_TEST_CASE(single_passes_join_to_what_the_profiler_joined) {
    const Scratch scratch;
    std::filesystem::copy(amd("workloads/mi350_vcopy"), scratch.path("run"));
    std::filesystem::permissions(scratch.path("run"), std::filesystem::perms::owner_all);
    std::filesystem::remove(scratch.path("run/pmc_perf.csv"));
    const Results ours = selected_only(scratch.path("run"));
    const Results theirs = selected_only(amd("workloads/mi350_vcopy"));
    for (std::size_t row = 0; row < 3; ++row) {
        const auto duration = [&](const Results& results) {
            return results.table("launches").at(row)["duration_ns"].number();
        };
        BOOST_TEST(std::abs(duration(ours) - duration(theirs)) < 1);
        for (const Node counter : theirs.table("counters").at(row)) {
            BOOST_TEST(ours.table("counters").at(row)[counter.key()].text() == counter.text(), counter.key());
        }
    }
}

BOOST_AUTO_TEST_CASE(rocprofv3_counters_match_the_converted_files) {
    for (const auto& [folder, answers] : {std::pair("gfx950_hit_rate", ".csv.gz"),
                                          {"gfx950_lds_conflict", ".csv.gz"},
                                          {"gfx950_one_dispatch", ".csv"}}) {
        BOOST_TEST_INFO_SCOPE(folder);
        const Results results = selected_only(amd("rocprofv3/") + folder);
        const auto theirs = read_records(amd("rocprofv3/expected/") + folder + answers);
        BOOST_REQUIRE_EQUAL(results.table("launches").size(), theirs.size());
        for (std::size_t row = 0; row < theirs.size(); ++row) {
            const Node launch = results.table("launches").at(row);
            BOOST_TEST(launch["kernel"].text() == theirs[row].at("Kernel_Name"));
            BOOST_TEST(launch["arch"].text() == "gfx950");
            BOOST_TEST(launch["gpu_id"].text() == theirs[row].at("GPU_ID"));
            BOOST_TEST(launch["duration_ns"].integer() ==
                       std::stoll(theirs[row].at("End_Timestamp")) - std::stoll(theirs[row].at("Start_Timestamp")));
            BOOST_TEST(results.table("counters").at(row).size() > 8U);
            for (const Node counter : results.table("counters").at(row)) {
                BOOST_TEST((counter.key() == "launch" ||
                            agrees(counter.string(), theirs[row].at(std::string(counter.key())))));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(rocpd_matches_what_rocprof_compute_reads) {
    const Results results = selected_only(amd("rocprofv3/constructed_rocpd/1_results.db"));
    for (const auto& theirs : read_records(amd("rocprofv3/expected/constructed_rocpd.csv.gz"))) {
        const std::size_t row = std::stoul(theirs.at("Dispatch_ID")) - 1;
        BOOST_TEST(
            agrees(results.table("counters").at(row)[theirs.at("Counter_Name")].string(), theirs.at("Counter_Value")));
        BOOST_TEST(results.table("launches").at(row)["duration_ns"].integer() ==
                   std::stoll(theirs.at("End_Timestamp")) - std::stoll(theirs.at("Start_Timestamp")));
    }
}

BOOST_AUTO_TEST_CASE(pc_samples_by_line_match) {
    for (const std::string name : {"host_trap_lines", "stochastic_lines"}) {
        const Results results = results_of({"analyze", amd("pc_sampling/" + name)});
        std::map<std::string, Node> ours;
        for (const Node line : results.table("lines")) {
            ours[".../" + std::string(base_name(line["file"].text())) + ":" + line["line"].string()] = line;
        }
        for (const auto& theirs : read_records(amd("pc_sampling/expected/" + name + ".csv"))) {
            BOOST_TEST(ours[theirs.at("source_line")]["samples"].text() == theirs.at("count"),
                       theirs.at("source_line"));
            BOOST_TEST(ours[theirs.at("source_line")]["instruction"].text() == theirs.at("instruction"));
        }
    }
    BOOST_TEST(results_of({"analyze", amd("pc_sampling/host_trap")}).row("lines")["samples"].integer() == 79);
}

BOOST_AUTO_TEST_CASE(pc_samples_by_address_match_and_keep_the_first_instruction) {
    const Results results = results_of({"analyze", amd("pc_sampling/constructed_json/ps_file_results.json")});
    for (const std::string kernel : {"add", "reduce"}) {
        for (const auto& theirs : read_records(amd("pc_sampling/expected/constructed_json." + kernel + ".csv"))) {
            const Node ours = results.row("sampled_instructions",
                                          {{"address", std::to_string(std::stol(theirs.at("offset"), nullptr, 16))}});
            BOOST_TEST(ours["kernel"].text() == kernel + "(float*)");
            BOOST_TEST(ours["text"].text() == theirs.at("instruction"));
            BOOST_TEST(ours["samples"].text() == theirs.at("count"));
            BOOST_TEST(ours["issued"].text() == theirs.at("count_issued"));
            BOOST_TEST(ours["stalled"].text() == theirs.at("count_stalled"));
        }
    }
    BOOST_TEST(results.row("sampled_instructions", {{"address", "4096"}})["samples"].integer() == 1);
}

BOOST_AUTO_TEST_CASE(the_fp8_gemm_has_bank_conflicts_and_a_wrong_die_count) {
    const Results results = results_of({"analyze", amd("workloads/mi325x_gemm_fp8")});
    BOOST_TEST(results.says("corrected num_xcd from 1 to 8"));
    const Node first = results.row("findings", {{"launch", "2"}, {"rank", "1"}});
    BOOST_TEST(first["cause"].text() == "bank-conflicts");
    BOOST_TEST(std::abs(results.row("quantities", {{"launch", "2"}})["shared_efficiency"].number() - (1 - 0.84)) <
               0.005);
    for (const auto& [node, share] : {std::pair("executing", 0.101), {"not_issued", 0.464}, {"not_ready", 0.435}}) {
        BOOST_TEST(std::abs(results.row("tree", {{"launch", "2"}, {"node", node}})["value"].number() - share) < 0.0006);
    }
}

BOOST_AUTO_TEST_CASE(peaks_and_bytes_are_each_chips_own) {
    const Results mi300x = results_of({"amd", "-p", amd("workloads/mi300x_vcopy")});
    BOOST_TEST(mi300x.row("machine_ceilings", {{"label", "L1"}})["value"].number() == 304 * 128 * 2.1e9,
               boost::test_tools::tolerance(1e-9));
    BOOST_TEST(mi300x.row("machine_ceilings", {{"label", "L2"}})["value"].number() == 128 * 128 * 2.1e9,
               boost::test_tools::tolerance(1e-9));
    const Results mi300a = results_of({"amd", "-p", amd("workloads/mi300a_vcopy")});
    BOOST_TEST(mi300a.row("machine_ceilings", {{"label", "HBM"}})["value"].number() == 5324.8e9,
               boost::test_tools::tolerance(1e-9));
    const Results mi350 = results_of({"amd", "-p", amd("workloads/mi350_vcopy")});
    BOOST_TEST(!mi350.row("quantities", {{"launch", "1"}})["dram_read_bytes"]);
    BOOST_TEST(mi350.says("TCC_EA0_RDREQ_128B_sum"));
}

BOOST_AUTO_TEST_CASE(the_first_rocprofs_times_and_counters_are_joined) {
    const Results results = results_of({"analyze", amd("fixes/laplacian-ordered-loads-mi250")});
    BOOST_TEST(results.row("launches", {{"launch", "1"}})["duration_ns"].number() == 2562095);
    BOOST_TEST(results.row("counters", {{"launch", "1"}})["FETCH_SIZE"].number() == 1818729.0625);
}

BOOST_AUTO_TEST_CASE(the_openmp_programs_first_launch_faults_its_pages) {
    const Results results = results_of({"amd", "-p", amd("workloads/mi300a_openmp")});
    BOOST_TEST(results.row("findings", {{"cause", "page-faults"}})["launch"].integer() == 0);
}

BOOST_AUTO_TEST_CASE(measured_fixes_get_their_cause_and_gain) {
    const Document truth = parse_json(read_whole(amd("fixes/truth.json")));
    for (const Node fix : truth.root()) {
        BOOST_TEST_INFO_SCOPE(fix.key());
        const Results results = results_of({"analyze", amd("fixes/" + fix["before"].string()), "--kernel",
                                            fix["kernel"].string(), "-b", "1", "--tables", "kernels"});
        const Node first = results.table("kernels").at(0);
        const std::string cause = replace_all(fix["causes"].at(0).text(), "no-gain", "at-limit");
        const double error = first["speedup"].number(1) * fix["after_ns"].number() / fix["before_ns"].number();
        BOOST_TEST(first["cause"].text() == cause);
        BOOST_TEST(std::max(error, 1 / error) < 1.4);
    }
}

BOOST_AUTO_TEST_CASE(zero_wave_counters_give_no_tree) {
    const Results results = results_of({"amd", "-p", amd("workloads/mi200_multikernel")});
    BOOST_TEST(results.table("tree").size() == 0U);
    BOOST_TEST(results.says("wave-state counters are all 0"));
}

BOOST_AUTO_TEST_CASE(newer_panel_files_use_the_measured_peaks) {
    const Results results = results_of(
        {"amd", "-p", amd("workloads/mi200_vcopy"), "--config-dir", amd("definitions/newer/later-release/gfx942")});
    BOOST_TEST(
        results.row("metrics", {{"metric", "HBM Bandwidth"}, {"column", "Peak (Empirical)"}})["value"].number() ==
        1388.9302);
    BOOST_TEST(results.says("there is no variable $hbm_read_bandwidth"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
