// Constructed raw-page exports: a made-up kernel on a made-up device, with round figures.
#pragma once

#include <support/support.hpp>

#include <fmt/core.h>

namespace stallscope::test {

using Counters = std::map<std::string, double>;

inline std::string busy(std::string_view unit) { return fmt::format("{}.avg.pct_of_peak_sustained_elapsed", unit); }
inline std::string stall(std::string_view reason) {
    return fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", reason);
}

/// A flawless copy of 16 bytes per thread that lasts a million cycles on 100 multiprocessors, with DRAM 30% busy.
inline Counters plain_kernel() {
    Counters counters{
        {"gpu__time_duration.sum", 1e6},
        {"gpc__cycles_elapsed.max", 1e6},
        {"sm__cycles_active.avg", 1e6},
        {"device__attribute_multiprocessor_count", 100},
        {"device__attribute_max_warps_per_multiprocessor", 64},
        {"device__attribute_compute_capability_major", 8},
        {"device__attribute_compute_capability_minor", 0},
        {"launch__grid_size", 8000},
        {"launch__block_size", 256},
        {"launch__registers_per_thread", 32},
        {"sm__maximum_warps_avg_per_active_cycle", 64},
        {"sm__warps_active.avg.per_cycle_active", 60},
        {"smsp__inst_executed.sum", 4e7},
        {"smsp__thread_inst_executed_per_inst_executed.ratio", 32},
        {"smsp__thread_inst_executed_pred_on_per_inst_executed.ratio", 32},
        {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", 256e3},
        {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", 256e3},
        {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 4096e3},
        {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", 4096e3},
        {"memory_l2_theoretical_sectors_global", 8192e3},
        {"memory_l2_theoretical_sectors_global_ideal", 8192e3},
        {"l1tex__m_xbar2l1tex_read_bytes.sum", 131072e3},
        {"dram__bytes_read.sum", 131072e3},
        {"dram__bytes_write.sum", 131072e3},
        {busy("gpu__dram_throughput"), 30},
        {busy("sm__issue_active"), 10},
        {busy("l1tex__data_pipe_lsu_wavefronts"), 5},
        {stall("selected"), 1},
    };
    for (const char* reason : {"long_scoreboard", "lg_throttle", "drain", "short_scoreboard", "mio_throttle", "wait"}) {
        counters[stall(reason)] = 0;
    }
    for (const char* unused : {"smsp__sass_inst_executed_op_shared_ld.sum", "smsp__sass_inst_executed_op_shared_st.sum",
                               "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}) {
        counters[unused] = 0;
    }
    counters[busy("sm__inst_executed_pipe_xu")] = 0;
    return counters;
}

inline Counters plain_kernel_with(Counters changes) {
    changes.merge(plain_kernel());
    return changes;
}

inline std::string raw_page(const Counters& counters) {
    std::string names = R"("ID","Kernel Name")";
    std::string units = R"("","")";
    std::string values = R"("0","constructed")";
    for (const auto& [name, value] : counters) {
        names += fmt::format(R"(,"{}")", name);
        units += name == "gpu__time_duration.sum" ? R"(,"ns")" : R"(,"")";
        values += fmt::format(R"(,"{:.2f}")", value);
    }
    return fmt::format("{}\n{}\n{}\n", names, units, values);
}

inline Node top_finding(const Results& results) { return results.row("findings", {{"rank", "1"}}); }

} // namespace stallscope::test
