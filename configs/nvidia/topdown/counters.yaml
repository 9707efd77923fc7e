# What the stall tree reads, however a chip, a release or a unit dump spells it. See docs/stall-tree.md.

# Each quantity is a list of expressions, and each launch takes the first that has a value. An expression may use
# counters, earlier quantities, and as $name the device's figures and the settings of tree.yaml.
quantities:
  schedulers: [$schedulers if $chosen else None, device__attribute_num_schedulers_per_multiprocessor, $schedulers]
  retire_rate:
    - sm__inst_executed.avg.per_cycle_active
    - retireIPC
    - sm__inst_executed_avg_per_active_cycle
    - smsp__inst_executed.avg.per_cycle_active * schedulers
  issue_rate:
    - sm__inst_issued.avg.per_cycle_active
    - issueIPC
    - sm__inst_issued_avg_per_active_cycle
    - smsp__issue_active.avg.per_cycle_active * schedulers
  no_issue: ["MAX(0, 1 - COALESCE(retire_rate, issue_rate) / schedulers)"]

  # Speed of light, in percent.
  sm_percent: [sm__throughput.avg.pct_of_peak_sustained_elapsed, sm_sol, sm__sol_pct]
  l1_percent:
    - l1tex__throughput.avg.pct_of_peak_sustained_elapsed
    - l1tex__throughput.avg.pct_of_peak_sustained_active
    - l1tex_sol
    - l1_sol
    - tex_sol
    - tex__sol_pct
  l2_percent: [lts__throughput.avg.pct_of_peak_sustained_elapsed, lts_sol, l2_sol, ltc_sol, ltc__sol_pct]
  dram_percent:
    - gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed
    - dram__throughput.avg.pct_of_peak_sustained_elapsed
    - dram_sol
    - fb_sol
    - fbpa_sol
    - fbp_sol
    - fbpa__sol_pct
  dram_has_room: [not (dram_percent >= $saturated_percent)]
  tlb_percent: [tlb_sol, mmu_sol, gpcmmu_sol]
  memory_percent:
    - >-
      MAX(COALESCE(l1_percent, 0), COALESCE(tlb_percent, 0), COALESCE(l2_percent, 0), COALESCE(dram_percent, 0))
      if COALESCE(l1_percent, tlb_percent, l2_percent, dram_percent) >= 0 else None
  memory_has_room: [not (memory_percent >= $saturated_percent)]
  tensor_percent:
    - sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active
    - sm__pipe_tensor_cycles_active_v2.avg.pct_of_peak_sustained_active
    - sm__pipe_tensor_op_hmma_cycles_active.avg.pct_of_peak_sustained_active
  fp64_percent:
    - sm__inst_executed_pipe_fp64.avg.pct_of_peak_sustained_active
    - sm__inst_executed_pipe_fp64_op_fp64.avg.pct_of_peak_sustained_active
    - pipe_fp64
  special_percent: [sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active, pipe_xu]

  # Occupancy.
  theoretical_warps: [sm__maximum_warps_avg_per_active_cycle, theoretical_active_warps]
  reported_max_warps:
    - device__attribute_max_warps_per_multiprocessor
    - ROUND(100 * theoretical_warps / sm__maximum_warps_per_active_cycle_pct, 0)
  max_warps: [$max_warps if $chosen else None, reported_max_warps, $max_warps]
  achieved_warps:
    - sm__warps_active.avg.per_cycle_active
    - activewarps_per_activecycle
    - sm__active_warps_avg_per_active_cycle
    - sm__warps_active.avg.pct_of_peak_sustained_active * max_warps / 100
  registers: [launch__registers_per_thread, register_per_thread]
  block_size: [launch__block_size, launch_block_size]
  limit_blocks: [launch__occupancy_limit_blocks, block_limit_sm]
  limit_registers: [launch__occupancy_limit_registers, block_limit_register]
  limit_shared_memory: [launch__occupancy_limit_shared_mem, block_limit_shared_mem]
  limit_warps: [launch__occupancy_limit_warps, block_limit_warps]
  limit_barriers: [launch__occupancy_limit_barriers]
  lowest_limit:
    - >-
      MIN(COALESCE(limit_blocks, 1e9), COALESCE(limit_registers, 1e9), COALESCE(limit_shared_memory, 1e9),
      COALESCE(limit_warps, 1e9), COALESCE(limit_barriers, 1e9))
  # More warps hide latency only while there is room for them and no memory level is saturated.
  more_warps_help: [theoretical_warps < 0.75 * max_warps and memory_has_room]

  # Shared memory.
  shared_load_conflict_count:
    [l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum, shared_ld_data_conflicts, sm__shmem_ld_bank_conflict_sum]
  shared_store_conflict_count:
    [l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum, shared_st_data_conflicts, sm__shmem_st_bank_conflict_sum]
  shared_loads:
    - smsp__sass_inst_executed_op_shared_ld.sum
    - sm__sass_inst_executed_op_shared_ld.sum
    - smsp__inst_executed_op_shared_ld.sum
    - shared_ld_requests
    - sass__inst_executed_shared_loads
  shared_stores:
    - smsp__sass_inst_executed_op_shared_st.sum
    - sm__sass_inst_executed_op_shared_st.sum
    - smsp__inst_executed_op_shared_st.sum
    - shared_st_requests
    - sass__inst_executed_shared_stores
  shared_load_conflicts: [0 if shared_loads == 0 else shared_load_conflict_count / shared_loads]
  shared_store_conflicts: [0 if shared_stores == 0 else shared_store_conflict_count / shared_stores]

  # Global memory, level by level.
  l1_hit_rate: [l1tex__t_sector_hit_rate.pct / 100, l1tex_hit_rate / 100, tex__hitrate_pct / 100]
  l2_miss_rate:
    - MAX(0, 1 - COALESCE(lts__t_sector_hit_rate.pct, l2_hit_rate, lts__request_total_sectors_hitrate_pct) / 100)
  global_loads: [l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum]
  global_requests:
    - >-
      global_loads + l1tex__t_requests_pipe_lsu_mem_global_op_st.sum
      + COALESCE(l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum, 0)
      + COALESCE(l1tex__t_requests_pipe_lsu_mem_global_op_red.sum, 0)
  lines_per_load:
    - l1_lines_per_instruction_avg
    - l1tex__t_set_accesses.sum / l1tex__t_requests.sum
    - memory_l1_tag_requests_global / global_requests if global_requests > 0 else None
  bytes_per_load: [32 * l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum / global_loads]
  set_conflicts: [l1tex__t_set_conflicts_pipe_lsu_mem_global_op_ld.sum / global_loads]
  sectors_needed:
    - memory_l2_theoretical_sectors_global_ideal / memory_l2_theoretical_sectors_global
    - memory_l2_sectors_global_ideal / memory_l2_sectors_global
  local_accesses: [sass__inst_executed_local_loads + sass__inst_executed_local_stores]
  global_accesses: [sass__inst_executed_global_loads + sass__inst_executed_global_stores]
  utlb_miss_rate: [ltp_utlb_miss / (ltp_utlb_hit + ltp_utlb_miss)]
  l1_tlb_miss_rate: [gpcl1_tlb_miss / (gpcl1_tlb_hit + gpcl1_tlb_miss)]
  coalescing:
    - >-
      gnic_lg_read_requests_precoalescing / gnic_lg_read_requests_postcoalescing
      if gnic_lg_read_requests_postcoalescing > 0 else None
  l2_bank_conflicts: [l2_bank_conflict / l2_data_bank_accesses]
  dram_bytes_read: [dram__bytes_read.sum, fb_total_bytes, dram__read_bytes]
  accesses_per_activate: [fb_accesses_per_activate]
  dram_banks: [average_dram_banks]
  dram_turnarounds: [dram_turns]
  dram_without_request: [dram_noReq]
  load_latency: [lg_ld_latency]
  generic_load_latency: [generic_ld_latency]

  # The latency chain, in cycles per load. A term whose counter was not collected is left out.
  l1_miss_rate: ["MAX(0, 1 - l1_hit_rate)"]
  further_lines: ["MAX(0, lines_per_load - 1)", 0]
  l1_cycles: [$l1_latency + 2 * further_lines]
  tlb_cycles:
    - l1_miss_rate * mmu_ack_latency
    - l1_miss_rate * ($utlb_latency + further_lines + COALESCE(utlb_miss_rate * ($l1_tlb_latency + further_lines), 0))
  l2_own_latency: ["MAX(0, gnic_latency - l2_miss_rate * average_latency_reads)", $l2_latency]
  l2_cycles: ["l1_miss_rate * l2_own_latency / COALESCE(coalescing, 1)"]
  dram_cycles:
    - l1_miss_rate * l2_miss_rate * COALESCE(average_latency_reads, $dram_latency) / COALESCE(coalescing, 1)
  chain_cycles: [l1_cycles + tlb_cycles + l2_cycles + dram_cycles]

# A group is a family of counters that are ranked against each other. In a spelling, * stands for a member's name;
# a spelling may also map names to quantities. Each launch takes the first spelling that has `complete` members, or
# else the one that has most.
groups:
  stalls:
    spellings:
      - smsp__average_warps_issue_stalled_*_per_issue_active.ratio
      - warp_cant_issue_*
      - smsp__warp_issue_stalled_*_per_warp_active.pct
      - smsp__warp_issue_stalled_*_per_warp_active.ratio
      - smsp__average_warp_latency_issue_stalled_*.ratio
      - smsp__warps_issue_stalled_*.sum
      - smsp__warps_issue_stalled_*.avg
      - smsp__warp_cycles_per_issue_stall_*
      - smsp__pcsamp_warps_issue_stalled_*
      - smsp__pcsamp_warp_stall_*
    complete: 12
    # Warps that issue or could, and counters that are part of another.
    ignore: [selected, not_selected, "*_not_issued", "*_pipe_l1tex", "*_pipe_mio"]
    rename:
      dispatch: dispatch_stall
      no_inst: no_instruction
      no_instructions: no_instruction
      pipe_throttle: math_pipe_throttle
  pipes:
    spellings:
      - sm__inst_executed_pipe_*.avg.pct_of_peak_sustained_active
      - smsp__inst_executed_pipe_*.avg.pct_of_peak_sustained_active
      - sm__inst_executed_pipe_*.avg.pct_of_peak_sustained_elapsed
      - pipe_*
    complete: 5
    ignore: ["*_pred_on_any", "*_pred_off_all"]
    rename: {fp64_op_fp64: fp64}
    labels:
      adu: Address divergence (ADU)
      alu: Integer and logic (ALU)
      cbu: Branch and convergence (CBU)
      fma: FP32 and multiply (FMA)
      fmaheavy: FMA, heavy half
      fmalite: FMA, light half
      fma_type_fp16: FP16 on the FMA pipe
      fp16: FP16
      fp64: FP64
      lsu: Load and store (LSU)
      tensor: Tensor
      tensor_op_hmma: Tensor, floating point
      tensor_op_imma: Tensor, integer
      tensor_op_dmma: Tensor, FP64
      tensor_op_gmma: Tensor, warp group
      tex: Texture
      tma: Tensor memory accelerator
      uniform: Uniform
      xu: Transcendental and conversion (XU)
  instruction_classes:
    spellings:
      - sm__sass_thread_inst_executed_op_*_pred_on.sum
      - smsp__sass_thread_inst_executed_op_*_pred_on.sum
      - inst_executed_op_*
    ignore: [dadd, dfma, dmul, fadd, ffma, fmul, hadd, hfma, hmul] # counted in fp64, fp32 and fp16
    labels:
      bit: Bit operations
      control: Control flow
      conversion: Conversions
      fp16: FP16 arithmetic
      fp32: FP32 arithmetic
      fp64: FP64 arithmetic
      integer: Integer arithmetic
      inter_thread_communication: Shuffles and votes
      memory: Loads and stores
      misc: Moves and others
      uniform: Uniform operations
  dispatch:
    spellings: [cant_dispatch_*]
  units:
    spellings:
      - "*_sol"
      - {sm: sm_percent, l1: l1_percent, l2: l2_percent, dram: dram_percent}
    labels: {sm: SM, l1: L1, l1tex: L1, l2: L2, lts: L2, ltc: L2, dram: DRAM, fb: DRAM, fbp: DRAM, fbpa: DRAM}
