# How the figures that the simulator prints after each kernel become that kernel's own, in `counters`.
# A figure that is not named here is only in `printed_counters`. `*` stands for any text, and a figure of a cache,
# bank or DRAM channel is called UNIT.FIGURE.

# These are the kernel's own as printed.
own: [gpu_sim_cycle, gpu_sim_insn, gpu_ipc, gpu_occupancy, L2_BW, partiton_level_parallism, partiton_level_parallism_util]

# Totals since the start of the run, from which the previous block's are subtracted. One that ever goes down is
# taken to be printed per kernel.
totals:
  [gpu_tot_sim_cycle, gpu_tot_sim_insn, gpu_tot_issued_cta, gpu_stall_*, gpu_reg_bank_conflict_stalls, gpgpu_n_*,
   gpgpu_stall_shd_mem*, Stall, W0_Idle, W0_Scoreboard, "W[1-9]", "W[1-9][0-9]", traffic_breakdown_*,
   icnt_total_pkts_*, DRAM.n_*, DRAM.util_bw, DRAM.Wasted_Col, DRAM.Wasted_Row, DRAM.Idle]

# The same, but forks change these together: if one goes down, the whole group is per kernel.
total_groups:
  - ["L1?_total_cache_*", L1D_cache_core.*, L2_total_cache_*, L2_cache_bank.*]

# Totals, unless the simulator prints kernel_stream_id. It then keeps them per stream, and they are left out.
stream_totals: [Total_core_cache_*, L2_cache_stats_*]

# Worked out again from the kernel's own figures.
rates:
  gpu_tot_ipc: gpu_tot_sim_insn / gpu_tot_sim_cycle
  L1I_total_cache_miss_rate: L1I_total_cache_misses / L1I_total_cache_accesses
  L1D_total_cache_miss_rate: L1D_total_cache_misses / L1D_total_cache_accesses
  L1C_total_cache_miss_rate: L1C_total_cache_misses / L1C_total_cache_accesses
  L1T_total_cache_miss_rate: L1T_total_cache_misses / L1T_total_cache_accesses
  L2_total_cache_miss_rate: L2_total_cache_misses / L2_total_cache_accesses
  DRAM.bw_util: DRAM.util_bw / DRAM.n_cmd
  DRAM.dram_eff: DRAM.util_bw / DRAM.n_activity

# The same for the rows of `unit_counters`.
unit_rates:
  Miss_rate: Miss / Access
  bw_util: util_bw / n_cmd
