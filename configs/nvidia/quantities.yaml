# Nsight Compute's counters as the vendor-neutral quantities of docs/diagnosis.md, grouped by unit.
# Names differ between chips, releases and section sets, so COALESCE lists the spellings, best first.

terms:
  per_active: active_share / 100
  ld_sectors: l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum
  st_sectors: l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
  local_sectors: l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum + l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum
  ld_efficiency: smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio / 32
  st_efficiency: smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio / 32
  launch_multiprocessors: COALESCE(launch__sm_count, device__attribute_multiprocessor_count)
  block_warps: (block_threads + 31) // 32
  clock: COALESCE(sm__cycles_elapsed.avg.per_second, gpc__cycles_elapsed.avg.per_second, 1e9 * cycles / duration_ns)
  multiprocessor_cycles: multiprocessors * cycles
  issued: busy_issue * schedulers * multiprocessor_cycles
  capability: 10 * device__attribute_compute_capability_major + device__attribute_compute_capability_minor
  is_data_centre: capability == 70 or capability == 80 or capability == 90 or capability == 100 or capability == 103
  sm_busy: COALESCE(sm__throughput.avg.pct_of_peak_sustained_elapsed, sm__sol_pct) / 100
  # Without it no stall is passed on: shares of a hand-picked few would be far too large.
  main_stalls: stall_memory + stall_shared + stall_shared_queue + stall_dependency
  # Per cycle of the whole device. Compute capabilities 10.0 and 10.3 also have packed pairs.
  single_fused: smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.per_cycle_elapsed
  packed_fused: smsp__sass_thread_inst_executed_op_ffma2_pred_on.sum.per_cycle_elapsed
  fp32_fused: COALESCE(single_fused + 2 * packed_fused, single_fused, 2 * packed_fused)
  fp32_plain: >-
    COALESCE(smsp__sass_thread_inst_executed_op_fadd_pred_on.sum.per_cycle_elapsed, 0) +
    COALESCE(smsp__sass_thread_inst_executed_op_fmul_pred_on.sum.per_cycle_elapsed, 0) +
    2 * COALESCE(smsp__sass_thread_inst_executed_op_fadd2_pred_on.sum.per_cycle_elapsed, 0) +
    2 * COALESCE(smsp__sass_thread_inst_executed_op_fmul2_pred_on.sum.per_cycle_elapsed, 0)
  # Thor and GB10 have no DRAM counters. What misses L2 goes to memory of 273 GB/s.
  integrated_peak: 273e9 if capability == 110 or capability == 121 else None
  integrated_bytes: >-
    32 * COALESCE(lts__d_sectors_fill_sysmem.sum + lts__t_sectors_aperture_sysmem_op_write.sum, lts__t_sectors_lookup_miss.sum)
  # Bytes that the link to L2 delivers in a cycle of each multiprocessor.
  link_width: 64 if is_data_centre and capability > 70 else 32
  pipe_tensor: >-
    COALESCE(sm__pipe_tensor_cycles_active_v2.avg.pct_of_peak_sustained_elapsed / 100,
    MAX(sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed,
    COALESCE(sm__pipe_tc_cycles_active.avg.pct_of_peak_sustained_elapsed, 0)) / 100,
    sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active * per_active,
    sm__pipe_tensor_op_hmma_cycles_active.avg.pct_of_peak_sustained_active * per_active)
  fp32_lanes: 64 if capability <= 80 else 128

quantities:
  ns:
    duration_ns: COALESCE(gpu__time_duration.sum, gpu__time_duration)

  share:
    active_share: >-
      MIN(1, COALESCE(sm__cycles_active.avg / cycles,
      sm__inst_executed.sum.per_cycle_elapsed / sm__inst_executed.sum.per_cycle_active))
    busiest_active_share: MIN(1, sm__cycles_active.max / cycles)
    thread_share: smsp__thread_inst_executed_per_inst_executed.ratio / 32
    useful_thread_share: smsp__thread_inst_executed_pred_on_per_inst_executed.ratio / 32
    global_efficiency: >-
      MIN(1, COALESCE(memory_l2_theoretical_sectors_global_ideal / memory_l2_theoretical_sectors_global,
      memory_l2_sectors_global_ideal / memory_l2_sectors_global,
      (ld_efficiency * ld_sectors + st_efficiency * st_sectors) / (ld_sectors + st_sectors)))
    shared_efficiency: >-
      MIN(1, COALESCE(memory_l1_wavefronts_shared_ideal / memory_l1_wavefronts_shared,
      memory_l1_sectors_shared_ideal / memory_l1_sectors_shared,
      1 - l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum / shared_passes))
    # Bulk copies reach L2 without passing the counted loads.
    local_share: >-
      local_sectors / MAX(local_sectors + ld_sectors + st_sectors, COALESCE(l2_read_bytes / 32, 0))

    busy_issue: >-
      COALESCE(sm__issue_active.avg.pct_of_peak_sustained_elapsed / 100,
      sm__inst_issued.avg.pct_of_peak_sustained_elapsed / 100,
      smsp__issue_active.avg.pct_of_peak_sustained_active * per_active,
      sm__inst_issued.avg.pct_of_peak_sustained_active * per_active)
    busy_fp32: >-
      COALESCE(MAX(sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_elapsed,
      COALESCE(sm__pipe_fmaheavy_cycles_active.avg.pct_of_peak_sustained_elapsed, 0)) / 100,
      sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active * per_active)
    busy_integer: >-
      COALESCE(sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_elapsed / 100,
      sm__pipe_aluheavy_cycles_active.avg.pct_of_peak_sustained_elapsed / 100,
      sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_active * per_active)
    busy_fp16: >-
      COALESCE(sm__inst_executed_pipe_fp16.avg.pct_of_peak_sustained_elapsed / 100,
      sm__inst_executed_pipe_fma_type_fp16.avg.pct_of_peak_sustained_active * per_active)
    busy_fp64: >-
      COALESCE(sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_elapsed / 100,
      sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active * per_active)
    busy_special: >-
      COALESCE(sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_elapsed / 100,
      sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active * per_active)
    # A path may have a lower peak than the pipe: on consumer chips, FP16 that is summed in FP32 has half.
    busy_tensor: COALESCE(MAX(pipe_tensor, tensor_path_share), pipe_tensor, tensor_path_share)
    busy_control: sm__inst_executed_pipe_adu.avg.pct_of_peak_sustained_elapsed / 100
    busy_load_store: >-
      COALESCE(sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_elapsed / 100,
      sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_active * per_active)
    busy_l1: >-
      COALESCE(MAX(l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed,
      COALESCE(l1tex__data_bank_reads.avg.pct_of_peak_sustained_elapsed, 0)) / 100,
      l1tex__throughput.avg.pct_of_peak_sustained_elapsed / 100,
      l1tex__throughput.avg.pct_of_peak_sustained_active * per_active)
    busy_shared: >-
      COALESCE(l1tex__data_pipe_lsu_wavefronts_mem_shared.sum.pct_of_peak_sustained_elapsed / 100,
      MIN(busy_l1, memory_l1_wavefronts_shared / multiprocessor_cycles))
    busy_l1_return: l1tex__lsu_writeback_active.avg.pct_of_peak_sustained_elapsed / 100
    busy_l1_link: >-
      COALESCE(MAX(l1tex__m_l1tex2xbar_req_cycles_active.avg.pct_of_peak_sustained_elapsed,
      l1tex__m_xbar2l1tex_read_sectors.avg.pct_of_peak_sustained_elapsed),
      MAX(l1tex__m_l1tex2xbar_write_bytes.sum.pct_of_peak_sustained_elapsed,
      l1tex__m_xbar2l1tex_read_bytes.sum.pct_of_peak_sustained_elapsed)) / 100
    busy_texture: >-
      MAX(l1tex__data_pipe_tex_wavefronts.avg.pct_of_peak_sustained_elapsed,
      l1tex__f_wavefronts.avg.pct_of_peak_sustained_elapsed,
      l1tex__tex_writeback_active.avg.pct_of_peak_sustained_elapsed) / 100
    busy_constant: idc__request_cycles_active.avg.pct_of_peak_sustained_elapsed / 100
    busy_l2: >-
      COALESCE(lts__throughput.avg.pct_of_peak_sustained_elapsed, ltc__sol_pct,
      lts__t_sectors.avg.pct_of_peak_sustained_elapsed, lts__t_sectors_srcunit_tex.avg.pct_of_peak_sustained_elapsed) / 100
    busy_atomic: lts__d_atomic_input_cycles_active.avg.pct_of_peak_sustained_elapsed / 100
    busy_dram: >-
      COALESCE(gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed, dram__throughput.avg.pct_of_peak_sustained_elapsed,
      dram__cycles_active.avg.pct_of_peak_sustained_elapsed, dram__read_pct + dram__write_pct,
      dram__bytes_read.sum.pct_of_peak_sustained_elapsed + dram__bytes_write.sum.pct_of_peak_sustained_elapsed,
      100 * integrated_bytes / (integrated_peak * duration_ns / 1e9)) / 100
    # The details page gives only the busiest of the multiprocessor's units, and does not always name it.
    busy_compute: >-
      sm_busy if COALESCE(busy_fp32, -1) < 0 and COALESCE(busy_fp64, busy_tensor, 0) <= 0.95 * sm_busy else None

  cycle:
    cycles: >-
      COALESCE(gpc__cycles_elapsed.max, sm__cycles_elapsed.max, sm__cycles_elapsed.avg,
      smsp__cycles_elapsed.sum / schedulers / launch_multiprocessors,
      smsp__inst_executed.sum / sm__inst_executed.sum.per_cycle_elapsed)
    stall_issue: smsp__average_warps_issue_stalled_selected_per_issue_active.ratio
    stall_ready: smsp__average_warps_issue_stalled_not_selected_per_issue_active.ratio
    stall_memory: smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio
    stall_memory_queue: >-
      smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio +
      smsp__average_warps_issue_stalled_drain_per_issue_active.ratio
    stall_shared: smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio
    stall_shared_queue: smsp__average_warps_issue_stalled_mio_throttle_per_issue_active.ratio
    stall_dependency: smsp__average_warps_issue_stalled_wait_per_issue_active.ratio
    # On chips with few FP64 units, those are reached through the texture queue.
    stall_pipe: >-
      smsp__average_warps_issue_stalled_math_pipe_throttle_per_issue_active.ratio +
      smsp__average_warps_issue_stalled_tex_throttle_per_issue_active.ratio +
      smsp__average_warps_issue_stalled_dispatch_stall_per_issue_active.ratio
    stall_barrier: smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio
    stall_fence: smsp__average_warps_issue_stalled_membar_per_issue_active.ratio
    stall_fetch: smsp__average_warps_issue_stalled_no_instruction_per_issue_active.ratio
    stall_branch: smsp__average_warps_issue_stalled_branch_resolving_per_issue_active.ratio
    stall_tensor: smsp__average_warps_issue_stalled_gmma_per_issue_active.ratio
    stall_sleep: smsp__average_warps_issue_stalled_sleeping_per_issue_active.ratio
    stall_other: >-
      smsp__average_warps_issue_stalled_misc_per_issue_active.ratio +
      COALESCE(smsp__average_warps_issue_stalled_imc_miss_per_issue_active.ratio, 0)

  "":
    # Older details pages omit the count, but give a total beside its average over the schedulers.
    multiprocessors: >-
      COALESCE(launch_multiprocessors,
      ROUND(smsp__inst_executed.sum / smsp__inst_executed.avg / schedulers, 0))
    schedulers: COALESCE(device__attribute_num_schedulers_per_multiprocessor, 4)
    blocks: launch__grid_size
    block_threads: launch__block_size
    warp_threads: 32
    registers: launch__registers_per_thread
    warps: COALESCE(sm__warps_active.avg.per_cycle_active, warps_max * sm__warps_active.avg.pct_of_peak_sustained_active / 100)
    warps_limit: COALESCE(sm__maximum_warps_avg_per_active_cycle, warps_max * sm__maximum_warps_per_active_cycle_pct / 100)
    warps_max: >-
      COALESCE(device__attribute_max_warps_per_multiprocessor,
      ROUND(100 * sm__maximum_warps_avg_per_active_cycle / sm__maximum_warps_per_active_cycle_pct, 0))
    warps_by_registers: launch__occupancy_limit_registers * block_warps
    warps_by_shared: launch__occupancy_limit_shared_mem * block_warps
    warps_by_blocks: launch__occupancy_limit_blocks * block_warps
    instructions: COALESCE(smsp__inst_executed.sum, sm__inst_executed.sum, inst_executed, issued)
    branches: smsp__inst_executed_op_branch.sum
    global_loads: COALESCE(l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum, sass__inst_executed_global_loads)
    global_stores: COALESCE(l1tex__t_requests_pipe_lsu_mem_global_op_st.sum, sass__inst_executed_global_stores)
    shared_accesses: >-
      COALESCE(smsp__sass_inst_executed_op_shared_ld.sum + smsp__sass_inst_executed_op_shared_st.sum,
      sass__inst_executed_shared_loads + sass__inst_executed_shared_stores)
    local_accesses: l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum + l1tex__t_requests_pipe_lsu_mem_local_op_st.sum
    global_atomics: l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum + l1tex__t_requests_pipe_lsu_mem_global_op_red.sum
    global_atomic_passes: >-
      MAX(l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum + l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum,
      COALESCE(lts__t_sectors_srcunit_tex_op_red.sum, 0))
    shared_passes: l1tex__data_pipe_lsu_wavefronts_mem_shared.sum
    # A request keeps the constant cache busy for two cycles.
    constant_passes: COALESCE(idc__requests.sum, busy_constant * multiprocessor_cycles / 2)
    # A multiprocessor has 16 special-function lanes: a warp takes two cycles.
    special_instructions: busy_special * multiprocessor_cycles / 2
    # Each scheduler has 16 integer lanes.
    integer_instructions: busy_integer * multiprocessor_cycles * schedulers / 2
    fp64_instructions: busy_fp64 * multiprocessor_cycles * fp32_lanes / fp64_slowdown / 32
    fp64_slowdown: >-
      COALESCE(peak_flops_fp32 / peak_flops_fp64, device__attribute_single_to_double_precision_perf_ratio,
      2 if is_data_centre else 64)
    # Tensor over FP32 peak, from the data sheets: TF32 or FP16 inputs, summed in FP32.
    tensor_advantage: 8 if is_data_centre or capability == 75 else 3
    has_async_copies: capability >= 80
    shared_atomics: smsp__inst_executed_op_shared_atom.sum
    shared_atomic_passes: l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum

  byte:
    shared_bytes: >-
      COALESCE(launch__shared_mem_per_block_static + launch__shared_mem_per_block_dynamic, launch__shared_mem_per_block)
    load_bytes: 32 * ld_sectors
    store_bytes: 32 * st_sectors
    global_bytes: COALESCE(load_bytes + store_bytes, 32 * memory_l2_theoretical_sectors_global)
    dram_bytes: COALESCE(dram__bytes.sum.per_second, busy_dram * peak_dram_bytes) * duration_ns / 1e9
    l2_bytes: 32 * lts__t_sectors.sum
    l2_read_bytes: >-
      COALESCE(l1tex__m_xbar2l1tex_read_bytes.sum,
      l1tex__m_xbar2l1tex_read_sectors.avg.pct_of_peak_sustained_elapsed / 100 * link_width * multiprocessor_cycles)
    # Each sector that is stored takes a cycle of the link's requests, so those give a bound.
    l2_write_bytes: >-
      COALESCE(l1tex__m_l1tex2xbar_write_bytes.sum,
      l1tex__m_l1tex2xbar_req_cycles_active.avg.pct_of_peak_sustained_elapsed / 100 * link_width * multiprocessor_cycles)
    dram_read_bytes: COALESCE(dram__bytes_read.sum, dram__bytes_op_read.sum)
    dram_write_bytes: COALESCE(dram__bytes_write.sum, dram__bytes_op_write.sum)

  op:
    flops_fp16: >-
      cycles * (4 * smsp__sass_thread_inst_executed_op_hfma_pred_on.sum.per_cycle_elapsed +
      2 * COALESCE(smsp__sass_thread_inst_executed_op_hadd_pred_on.sum.per_cycle_elapsed +
      smsp__sass_thread_inst_executed_op_hmul_pred_on.sum.per_cycle_elapsed, 0))
    flops_fp32: cycles * (2 * fp32_fused + fp32_plain)
    flops_fp64: >-
      cycles * (2 * smsp__sass_thread_inst_executed_op_dfma_pred_on.sum.per_cycle_elapsed +
      smsp__sass_thread_inst_executed_op_dadd_pred_on.sum.per_cycle_elapsed +
      smsp__sass_thread_inst_executed_op_dmul_pred_on.sum.per_cycle_elapsed)
    multiply_adds: >-
      cycles * (COALESCE(single_fused + packed_fused, single_fused, packed_fused) +
      COALESCE(smsp__sass_thread_inst_executed_op_dfma_pred_on.sum.per_cycle_elapsed, 0) +
      COALESCE(smsp__sass_thread_inst_executed_op_hfma_pred_on.sum.per_cycle_elapsed, 0))
    # Below a few percent, the pipe is only loading constants.
    flops_tensor_fp16_assumed: >-
      busy_tensor * peak_flops_tensor_fp16_assumed * duration_ns / 1e9 if busy_tensor > 0.06 else None

  op/s:
    # Only for reports from before the tensor counters, which the analyzer reads by itself.
    peak_flops_tensor_fp16_assumed: >-
      clock * multiprocessors * (8192 if capability == 100 or capability == 103 else 4096 if capability == 90 else 2048 if capability == 80 else 1024)
      if capability >= 70 and not has_tensor_counters else None
    peak_flops_fp16: 4 * clock * sm__sass_thread_inst_executed_op_hfma_pred_on.sum.peak_sustained
    peak_flops_fp32: 2 * clock * sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained
    peak_flops_fp64: 2 * clock * sm__sass_thread_inst_executed_op_dfma_pred_on.sum.peak_sustained

  byte/s:
    # Two transfers a cycle, over the whole bus.
    peak_dram_bytes: >-
      COALESCE(COALESCE(dram__bytes.sum.peak_sustained, device__attribute_global_memory_bus_width / 4) *
      dram__cycles_elapsed.avg.per_second, integrated_peak)

# A quantity of each section of counters, what cannot be measured without it, and that section.
needed:
  COALESCE(busy_dram, busy_l2): [hardware limits, SpeedOfLight]
  warps_limit: [occupancy, Occupancy]
  main_stalls: [what warps wait for, WarpStateStats]
  load_bytes: [access patterns, MemoryWorkloadAnalysis_Tables]
  shared_passes: [bank conflicts, MemoryWorkloadAnalysis_Tables]
  thread_share: [divergence, WarpStateStats]
  busy_special: [slow arithmetic, ComputeWorkloadAnalysis]

# The section that has DRAM's counters was collected, so the chip has none.
lacks_dram: >-
  COALESCE(busy_dram, -1) < 0 and COALESCE(busy_l2, -1) >= 0 and
  (COALESCE(capability == 87 or capability == 110 or capability == 121, 0) or
  COALESCE(gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed, -1) >= 0)
