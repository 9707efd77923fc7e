// Each cause on a constructed kernel, whose gain follows from the limit that it would meet next; and users' rules.
#include "constructed.hpp"

#include <stallscope/text.hpp>

namespace stallscope::test {
namespace {

Results diagnosis(const Counters& counters, Arguments flags = {}) {
    const Scratch scratch;
    flags.insert(flags.begin(), {"analyze", scratch.write("kernel.csv", raw_page(counters))});
    return results_of(flags);
}

/// No fix beats `bound`, and the model's rounded corner takes off at most a sixth.
void check_top(const Counters& changes, std::string_view cause, double bound) {
    const Results results = diagnosis(plain_kernel_with(changes));
    const Node top = top_finding(results);
    BOOST_TEST(top["cause"].text() == cause);
    BOOST_TEST(top["speedup"].number() <= bound * 1.02);
    BOOST_TEST(top["speedup"].number() >= bound / 1.2);
    BOOST_TEST(!top["evidence"].text().empty());
    BOOST_TEST(!top["advice"].text().empty());
}

/// From 30% busy to the 90% that can be reached.
constexpr double dram_headroom = 3;

Counters conflicts_with_dram_at(double percent) {
    return {{busy("gpu__dram_throughput"), percent},
            {busy("l1tex__data_pipe_lsu_wavefronts"), 90},
            {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum.pct_of_peak_sustained_elapsed", 85},
            {"memory_l1_wavefronts_shared", 85e6},
            {"memory_l1_wavefronts_shared_ideal", 5e6},
            {stall("mio_throttle"), 100}};
}

Counters matrix_product(double multiply_adds_per_load) {
    constexpr double fused = 2e8;
    const double loads = fused / multiply_adds_per_load;
    return {{"smsp__inst_executed.sum", 1.2 * (fused + loads)},
            {"smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.per_cycle_elapsed", 32 * fused / 1e6},
            {"smsp__sass_thread_inst_executed_op_fadd_pred_on.sum.per_cycle_elapsed", 0},
            {"smsp__sass_thread_inst_executed_op_fmul_pred_on.sum.per_cycle_elapsed", 0},
            {"smsp__sass_thread_inst_executed_op_dfma_pred_on.sum.per_cycle_elapsed", 0},
            {"smsp__sass_inst_executed_op_shared_ld.sum", loads},
            {"memory_l1_wavefronts_shared", loads},
            {"memory_l1_wavefronts_shared_ideal", loads},
            {busy("sm__pipe_tensor_cycles_active"), 2}, // as A100 shows without any matrix instruction
            {busy("gpu__dram_throughput"), 2}};
}

Counters operator+(Counters first, Counters second) {
    second.merge(first);
    return second;
}

} // namespace

BOOST_AUTO_TEST_SUITE(memory_causes)

BOOST_AUTO_TEST_CASE(bank_conflicts_gain_what_dram_allows) {
    check_top(conflicts_with_dram_at(30), "bank-conflicts", dram_headroom);
    check_top(conflicts_with_dram_at(60), "bank-conflicts", 1.5);
}

BOOST_AUTO_TEST_CASE(a_flaw_behind_a_limit_is_mentioned_and_gains_nothing) {
    const Results results = diagnosis(plain_kernel_with(conflicts_with_dram_at(91)));
    BOOST_TEST(top_finding(results)["cause"].text() == "at-limit");
    BOOST_TEST(contains(top_finding(results)["evidence"].text(), "DRAM, 91% busy"));
    const Node flaw = results.row("findings", {{"cause", "bank-conflicts"}});
    BOOST_TEST(flaw["speedup"].number() == 1);
    BOOST_TEST(contains(flaw["evidence"].text(), "gains nothing"));
}

BOOST_AUTO_TEST_CASE(strided_access_gains_only_the_traffic_that_reaches_dram) {
    const Counters strided{{"memory_l2_theoretical_sectors_global_ideal", 2048e3},
                           {busy("gpu__dram_throughput"), 90},
                           {stall("long_scoreboard"), 100}};
    check_top(strided, "uncoalesced-access", 4);
    check_top(strided + Counters{{"dram__bytes_read.sum", 32768e3}, {"dram__bytes_write.sum", 32768e3}}, "at-limit", 1);
}

BOOST_AUTO_TEST_CASE(single_bytes) {
    check_top({{"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", 4096e3},
               {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", 4096e3},
               {stall("long_scoreboard"), 100}},
              "narrow-access", dram_headroom);
}

BOOST_AUTO_TEST_CASE(repeated_loads) {
    check_top({{"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", 2e7},
               {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 8e7},
               {busy("l1tex__data_pipe_lsu_wavefronts"), 92},
               {stall("lg_throttle"), 30}},
              "poor-reuse", 1 / 0.6);
}

BOOST_AUTO_TEST_CASE(operands_that_are_not_kept_in_registers) {
    check_top(matrix_product(1) + Counters{{busy("l1tex__data_pipe_lsu_wavefronts"), 90}}, "poor-reuse", 16.0 / 6);
}

BOOST_AUTO_TEST_CASE(private_arrays) {
    check_top({{"l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum", 4e7},
               {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", 4e7},
               {"l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum", 1e7},
               {"l1tex__t_requests_pipe_lsu_mem_local_op_st.sum", 1e7},
               {busy("lts__throughput"), 90},
               {stall("long_scoreboard"), 100}},
              "local-memory", dram_headroom);
}

BOOST_AUTO_TEST_CASE(scattered_constants) {
    check_top(
        {{"smsp__inst_executed.sum", 1e7}, {busy("idc__request_cycles_active"), 95}, {stall("mio_throttle"), 100}},
        "constant-access", dram_headroom);
}

BOOST_AUTO_TEST_CASE(global_atomics_on_few_addresses) {
    check_top({{"l1tex__t_requests_pipe_lsu_mem_global_op_red.sum", 64e3},
               {"l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum", 0},
               {"l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum", 2048e3},
               {"l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum", 0},
               {stall("lg_throttle"), 100}},
              "atomic-contention", dram_headroom);
}

BOOST_AUTO_TEST_CASE(shared_atomics_are_not_called_bank_conflicts) {
    check_top(conflicts_with_dram_at(30) + Counters{{"smsp__inst_executed_op_shared_atom.sum", 3e6},
                                                    {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", 85e6},
                                                    {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum", 84e6}},
              "atomic-contention", dram_headroom);
}

BOOST_AUTO_TEST_CASE(fences) {
    check_top({{stall("membar"), 80}, {stall("long_scoreboard"), 19}}, "memory-fence", dram_headroom);
}

BOOST_AUTO_TEST_CASE(unexplained_waits_for_loads) { check_top({{stall("long_scoreboard"), 100}}, "memory-latency", 2); }

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(compute_causes)

BOOST_AUTO_TEST_CASE(half_the_threads_idle) {
    const Counters half{{"smsp__thread_inst_executed_per_inst_executed.ratio", 16},
                        {"smsp__thread_inst_executed_pred_on_per_inst_executed.ratio", 16},
                        {busy("sm__issue_active"), 95}};
    // A full block refills every lane. Regrouping round a branch may, if it is done well.
    check_top(half + Counters{{"launch__block_size", 16}, {"launch__grid_size", 64000}}, "divergence", 2);
    const Results branching = diagnosis(plain_kernel_with(half));
    BOOST_TEST(top_finding(branching)["cause"].text() == "divergence");
    BOOST_TEST(top_finding(branching)["speedup"].number() < 2);
    BOOST_TEST(top_finding(branching)["speedup_high"].number() >= 2);
}

BOOST_AUTO_TEST_CASE(indexing_that_crowds_out_the_arithmetic) {
    // A tenth of the instructions multiply and add, and half of the rest can go.
    check_top({{"smsp__inst_executed.sum", 36e7},
               {"smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.per_cycle_elapsed", 32 * 36},
               {busy("sm__issue_active"), 90}},
              "excess-instructions", 1 / 0.55);
}

BOOST_AUTO_TEST_CASE(barriers) { check_top({{stall("barrier"), 30}}, "barrier-wait", dram_headroom); }

BOOST_AUTO_TEST_CASE(double_precision_is_a_flaw_only_where_it_is_slow_or_unintended) {
    const Counters saturated{{busy("sm__pipe_fp64_cycles_active"), 92}};
    check_top(saturated, "at-limit", 1);
    check_top(saturated + Counters{{"device__attribute_compute_capability_minor", 6}}, "double-precision",
              dram_headroom);
}

BOOST_AUTO_TEST_CASE(conversions_are_not_called_expensive_math) {
    check_top({{busy("sm__inst_executed_pipe_xu"), 96},
               {busy("sm__pipe_fp64_cycles_active"), 48},
               {"smsp__inst_executed.sum", 1e8}},
              "double-precision", dram_headroom);
}

BOOST_AUTO_TEST_CASE(divisions) {
    check_top(
        {{busy("sm__inst_executed_pipe_xu"), 70}, {busy("sm__issue_active"), 90}, {"smsp__inst_executed.sum", 36e7}},
        "expensive-math", dram_headroom);
}

BOOST_AUTO_TEST_CASE(a_matrix_product_on_the_vector_pipe) {
    const Counters single = matrix_product(16) + Counters{{busy("sm__pipe_fma_cycles_active"), 90}};
    // FP32 would be rounded on the tensor pipe, so that is a suggestion and no promise.
    const Results results = diagnosis(plain_kernel_with(single));
    BOOST_TEST(top_finding(results)["cause"].text() == "at-limit");
    BOOST_TEST(!results.row("findings", {{"cause", "tensor-cores-unused"}})["speedup"]);
    check_top(single + Counters{{"smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.per_cycle_elapsed", 0},
                                {"smsp__sass_thread_inst_executed_op_hfma_pred_on.sum.per_cycle_elapsed", 6400}},
              "tensor-cores-unused", 4);
}

BOOST_AUTO_TEST_CASE(a_tensor_path_has_a_roof_of_its_own) {
    const std::string summed_in = "sm__ops_path_tensor_src_fp16_dst_";
    const Results results = diagnosis(plain_kernel_with({{busy("sm__pipe_tensor_cycles_active"), 43.5},
                                                         {"gpc__cycles_elapsed.avg.per_second", 1e9},
                                                         {summed_in + "fp16.sum.peak_sustained", 2000},
                                                         {summed_in + "fp16.sum.per_cycle_elapsed", 0},
                                                         {summed_in + "fp32.sum.peak_sustained", 1000},
                                                         {summed_in + "fp32.sum.per_cycle_elapsed", 870}}));
    BOOST_TEST(contains(top_finding(results)["evidence"].text(), "the tensor pipe, 87% busy"));
    BOOST_TEST(results.table("quantities").at(0)["peak_flops_tensor_fp16"].number() == 1e12);
}

BOOST_AUTO_TEST_CASE(packed_pairs_count_twice) {
    const std::string prefix = "smsp__sass_thread_inst_executed_op_";
    const Results results = diagnosis(plain_kernel_with({{"device__attribute_compute_capability_major", 10},
                                                         {"device__attribute_compute_capability_minor", 3},
                                                         {prefix + "ffma2_pred_on.sum.per_cycle_elapsed", 100},
                                                         {prefix + "fmul2_pred_on.sum.per_cycle_elapsed", 10},
                                                         {prefix + "fadd_pred_on.sum.per_cycle_elapsed", 1}}));
    BOOST_TEST(results.table("quantities").at(0)["flops_fp32"].number() == 421e6);
    BOOST_TEST(results.table("quantities").at(0)["tensor_advantage"].number() == 8);
}

BOOST_AUTO_TEST_CASE(one_chain_of_dependent_instructions) {
    check_top({{stall("wait"), 3}}, "dependency-chain", dram_headroom);
}

BOOST_AUTO_TEST_CASE(instruction_cache_misses) {
    check_top({{stall("no_instruction"), 20}}, "instruction-fetch", dram_headroom);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(launch_causes)

BOOST_AUTO_TEST_CASE(shared_memory_limits_occupancy) {
    const Counters starved{{"sm__maximum_warps_avg_per_active_cycle", 32},
                           {"sm__warps_active.avg.per_cycle_active", 30},
                           {"launch__occupancy_limit_shared_mem", 4},
                           {"launch__shared_mem_per_block", 40000},
                           {stall("long_scoreboard"), 100}};
    // Twice the warps queue behind each other: (64 / 32) × (30 + 128) / (60 + 128).
    check_top(starved, "low-occupancy", 1.68);
    BOOST_TEST(contains(top_finding(diagnosis(plain_kernel_with(starved)))["advice"].text(), "less than 40 kB"));
}

BOOST_AUTO_TEST_CASE(advice_names_every_cap_and_no_empty_one) {
    const Counters capped{{"launch__block_size", 32},
                          {"sm__maximum_warps_avg_per_active_cycle", 16},
                          {"sm__warps_active.avg.per_cycle_active", 16},
                          {"launch__occupancy_limit_blocks", 16},
                          {"launch__occupancy_limit_registers", 16},
                          {"launch__occupancy_limit_shared_mem", 16},
                          {"launch__shared_mem_per_block", 0},
                          {stall("long_scoreboard"), 100}};
    const Results results = diagnosis(plain_kernel_with(capped));
    const std::string_view advice = results.row("findings", {{"cause", "low-occupancy"}})["advice"].text();
    BOOST_TEST((contains(advice, "all must lift") && contains(advice, "Registers") && contains(advice, "too small")));
    BOOST_TEST(!contains(advice, "Shared memory"));
}

BOOST_AUTO_TEST_CASE(a_busy_tensor_pipe_excuses_few_warps_and_long_waits) {
    check_top({{"sm__maximum_warps_avg_per_active_cycle", 12},
               {"sm__warps_active.avg.per_cycle_active", 9},
               {busy("sm__pipe_tensor_cycles_active"), 65},
               {stall("barrier"), 10},
               {stall("long_scoreboard"), 10}},
              "at-limit", 1);
}

BOOST_AUTO_TEST_CASE(fewer_blocks_than_multiprocessors) {
    check_top({{"launch__grid_size", 20}, {"sm__cycles_active.avg", 2e5}, {"sm__warps_active.avg.per_cycle_active", 8}},
              "small-grid", dram_headroom);
}

BOOST_AUTO_TEST_CASE(multiprocessors_idle_half_the_time) {
    check_top({{"sm__cycles_active.avg", 5e5}, {busy("sm__issue_active"), 47}}, "load-imbalance", 2);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(options_and_tables)

BOOST_AUTO_TEST_CASE(missing_counters_are_named_with_the_command_that_collects_them) {
    const Results few = diagnosis({{"gpu__time_duration.sum", 1e6}, {busy("gpu__dram_throughput"), 93}});
    BOOST_TEST(top_finding(few)["cause"].text() == "at-limit");
    BOOST_TEST(few.says("bank conflicts"));
    BOOST_TEST(few.says("ncu --set full"));
    BOOST_TEST(few.table("resources").size() == 1U);
    BOOST_TEST(!diagnosis(plain_kernel()).says("ncu --set full"));
}

BOOST_AUTO_TEST_CASE(a_flaw_that_the_counters_cannot_price_has_no_speedup) {
    const Results results = diagnosis({{"gpu__time_duration.sum", 1e6},
                                       {busy("sm__issue_active"), 20},
                                       {"smsp__thread_inst_executed_per_inst_executed.ratio", 8}});
    BOOST_TEST(top_finding(results)["cause"].text() == "divergence");
    BOOST_TEST(!top_finding(results)["speedup"]);
}

BOOST_AUTO_TEST_CASE(a_limit_that_was_not_measured_supports_no_gain) {
    Counters integrated = plain_kernel_with({{stall("long_scoreboard"), 100},
                                             {busy("lts__throughput"), 30},
                                             {"device__attribute_compute_capability_minor", 7}});
    std::erase_if(integrated, [](const auto& counter) { return contains(counter.first, "dram"); });
    const Results results = diagnosis(integrated);
    BOOST_TEST(results.table("findings").size() > 0U);
    for (const Node finding : results.table("findings")) {
        BOOST_TEST(!finding["speedup"]);
    }
    BOOST_TEST(results.says("no DRAM counters"));
    BOOST_TEST(!results.says("hardware limits"));
}

BOOST_AUTO_TEST_CASE(a_range_ends_where_an_untouched_resource_would_be_full) {
    const Results results = diagnosis(plain_kernel_with(conflicts_with_dram_at(60)));
    const Node top = top_finding(results);
    BOOST_TEST(top["scope"].text() == "launch");
    BOOST_TEST((top["speedup_low"].number() > 1 && top["speedup_low"].number() < top["speedup"].number()));
    BOOST_TEST(top["speedup_high"].number() == 1.67);
}

BOOST_AUTO_TEST_CASE(two_fixes_together_gain_more_than_either) {
    // Conflicts fill the L1 and FP64 nearly fills its pipe. Past both, DRAM is 30% busy.
    const Results results = diagnosis(
        plain_kernel_with(conflicts_with_dram_at(30) + Counters{{busy("sm__pipe_fp64_cycles_active"), 72},
                                                                {"device__attribute_compute_capability_minor", 6}}));
    BOOST_TEST(top_finding(results)["speedup"].number() <= 90.0 / 72);
    const Node kernel = results.table("kernels").at(0);
    BOOST_TEST((kernel["all_fixes"].number() > 2 && kernel["all_fixes"].number() <= dram_headroom));
}

BOOST_AUTO_TEST_CASE(a_librarys_kernel_is_not_told_to_edit_itself) {
    const Scratch scratch;
    const std::string page = raw_page(plain_kernel_with(conflicts_with_dram_at(30)));
    const Results results =
        results_of({"analyze", scratch.write("k.csv", replace_all(page, "constructed", "ampere_sgemm_128x64_nn"))});
    BOOST_TEST(top_finding(results)["cause"].text() == "bank-conflicts");
    BOOST_TEST(contains(top_finding(results)["advice"].text(), "change the call"));
}

BOOST_AUTO_TEST_CASE(a_busy_unit_is_no_limit_until_the_counters_show_what_it_does) {
    for (const char* unit : {"l1tex__throughput", "sm__throughput"}) {
        BOOST_TEST(diagnosis({{"gpu__time_duration.sum", 1e6}, {busy(unit), 90}}).table("findings").size() == 0U);
    }
}

BOOST_AUTO_TEST_CASE(explain_shows_the_figures_and_ends_in_the_speedup) {
    const Results results = diagnosis(plain_kernel_with(conflicts_with_dram_at(60)), {"--explain"});
    const std::string_view working = top_finding(results)["explanation"].text();
    BOOST_TEST(contains(working, "shared_efficiency = 0.0588"));     // 5 of 85
    BOOST_TEST(contains(working, "fixed: throughput 0.667 (DRAM)")); // 60% of 90%
    BOOST_TEST(working.ends_with(fmt::format("= {:.2f}", top_finding(results)["speedup"].number())));
}

BOOST_AUTO_TEST_CASE(the_roofline_places_each_kind_of_arithmetic) {
    const std::string tensor = "sm__ops_path_tensor_src_bf16_dst_fp32_sparsity_off.sum.";
    const Results results = diagnosis(plain_kernel_with({{"dram__bytes.sum.peak_sustained", 1000},
                                                         {"dram__cycles_elapsed.avg.per_second", 1e9},
                                                         {tensor + "peak_sustained", 400000},
                                                         {tensor + "per_cycle_elapsed", 262144}}));
    const Node point = results.row("roofline", {{"arithmetic", "tensor BF16"}});
    BOOST_TEST(point["intensity"].number() == 1000);
    BOOST_TEST(point["rate"].number() == 262144e9);
    BOOST_TEST(results.row("ceilings", {{"label", "tensor BF16"}})["value"].number() == 4e14);
    BOOST_TEST(results.row("ceilings", {{"label", "DRAM"}})["value"].number() == 1e12);
}

BOOST_AUTO_TEST_CASE(a_user_adds_a_rule_and_changes_a_bundled_one) {
    const Scratch scratch;
    const std::string rules = scratch.write("mine.yaml", R"(
rules:
  half-precision:
    when: launch__registers_per_thread == 32 and kernel == "constructed"
    work: {dram: 0.5}
    evidence: "DRAM is {busy_dram:%} busy."
  just-a-remark: {when: True, evidence: Hello.}
  bank-conflicts: {advice: Ask the kernel team.}
  mistyped: {when: busy_drum > 0}
)");
    const Results results = diagnosis(plain_kernel_with({{busy("gpu__dram_throughput"), 90}}), {"--rules", rules});
    BOOST_TEST(top_finding(results)["cause"].text() == "half-precision");
    BOOST_TEST(top_finding(results)["speedup"].number() == 2);
    BOOST_TEST(top_finding(results)["evidence"].text().starts_with("DRAM is 90% busy."));
    BOOST_TEST(!results.row("findings", {{"cause", "just-a-remark"}})["speedup"]);
    BOOST_TEST(results.says(R"(did you mean "busy_dram")"));
    const Results changed = diagnosis(plain_kernel_with(conflicts_with_dram_at(30)), {"--rules", rules});
    BOOST_TEST(top_finding(changed)["advice"].text() == "Ask the kernel team.");
}

BOOST_AUTO_TEST_CASE(a_faulty_rule_file_is_refused_with_its_line) {
    const Scratch scratch;
    const std::string input = scratch.write("kernel.csv", raw_page(plain_kernel()));
    const std::map<std::string, std::string> faults{
        {"rules:\n  mine: {wen: 1}\n", R"(did you mean "when")"},
        {"rules:\n  mine: {advice: Go.}\n", R"("when" is missing)"},
        {"rules:\n  bank-conflict: {advice: Go.}\n", R"(did you mean "bank-conflicts")"},
        {"rules:\n  mine: {when: 1 +}\n", "when"},
        {"rules:\n  mine: {when: 1, evidence: '{busy_dram'}\n", R"(has no "}")"},
        {"resources:\n  dram: {reach: 90}\n", "at most 1"},
        {"rules:\n  - when: 1\n", "expected a map"},
    };
    for (const auto& [text, message] : faults) {
        check_refusal({"analyze", input, "--rules", scratch.write("bad.yaml", text)}, {"bad.yaml:", message});
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stallscope::test
