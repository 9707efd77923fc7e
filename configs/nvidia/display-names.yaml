# The metric behind each label of Nsight Compute's details page, source page and GUI. Letter case does not matter.
# From the section files of releases 2023.3 and 2026.1, with the labels that older releases use.
# A label that is not here becomes a counter of that name. To add one, copy this file to nvidia/ on the plugin path.

# A map chooses by the row's base unit. A label with no metric is left out.
labels:
  # Speed of light
  DRAM Frequency: dram__cycles_elapsed.avg.per_second
  Memory Frequency: dram__cycles_elapsed.avg.per_second
  SM Frequency: gpc__cycles_elapsed.avg.per_second
  Elapsed Cycles: gpc__cycles_elapsed.max
  Cycles: gpc__cycles_elapsed.max
  Duration: gpu__time_duration.sum
  SM Active Cycles: sm__cycles_active.avg
  Memory Throughput: {"%": gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed, byte/s: dram__bytes.sum.per_second}
  Memory [%]: gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed
  DRAM Throughput: gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed
  SOL DRAM: gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed
  SOL FB: gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed
  L1/TEX Cache Throughput: l1tex__throughput.avg.pct_of_peak_sustained_active
  SOL L1/TEX Cache: l1tex__throughput.avg.pct_of_peak_sustained_active
  SOL TEX: l1tex__throughput.avg.pct_of_peak_sustained_active
  L2 Cache Throughput: lts__throughput.avg.pct_of_peak_sustained_elapsed
  SOL L2 Cache: lts__throughput.avg.pct_of_peak_sustained_elapsed
  SOL L2: lts__throughput.avg.pct_of_peak_sustained_elapsed
  Compute (SM) Throughput: sm__throughput.avg.pct_of_peak_sustained_elapsed
  Compute Throughput: sm__throughput.avg.pct_of_peak_sustained_elapsed
  Compute (SM) [%]: sm__throughput.avg.pct_of_peak_sustained_elapsed
  SM [%]: sm__throughput.avg.pct_of_peak_sustained_elapsed
  "DRAM: Dram Sectors": fbpa__dram_sectors.avg.pct_of_peak_sustained_elapsed

  # Roofline
  Theoretical DRAM Bytes Accessible: dram__bytes.sum.peak_sustained
  DRAM Bandwidth: dram__bytes.sum.per_second
  Theoretical Predicated-On FFMA Thread Instructions Executed: sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained
  Theoretical Predicated-On FFMA Operations: derived__sm__sass_thread_inst_executed_op_ffma_pred_on_x2
  Predicated-On FFMA Operations Per Cycle: derived__smsp__sass_thread_inst_executed_op_ffma_pred_on_x2
  Theoretical Predicated-On DFMA Thread Instructions Executed: sm__sass_thread_inst_executed_op_dfma_pred_on.sum.peak_sustained
  Theoretical Predicated-On DFMA Operations: derived__sm__sass_thread_inst_executed_op_dfma_pred_on_x2
  Predicated-On DFMA Operations Per Cycle: derived__smsp__sass_thread_inst_executed_op_dfma_pred_on_x2
  Theoretical Predicated-On HFMA Thread Instructions Executed: sm__sass_thread_inst_executed_op_hfma_pred_on.sum.peak_sustained
  Theoretical Predicated-On HFMA Operations: derived__sm__sass_thread_inst_executed_op_hfma_pred_on_x2
  Predicated-On HFMA Operations Per Cycle: derived__smsp__sass_thread_inst_executed_op_hfma_pred_on_x2

  # Compute
  Executed Ipc Active: sm__inst_executed.avg.per_cycle_active
  Executed Ipc Elapsed: sm__inst_executed.avg.per_cycle_elapsed
  Issued Ipc Active: sm__inst_issued.avg.per_cycle_active
  Issue Slots Busy: sm__inst_issued.avg.pct_of_peak_sustained_active
  Max. Issued Slots Busy: sm__inst_issued.max.pct_of_peak_sustained_active
  SM Busy: sm__instruction_throughput.avg.pct_of_peak_sustained_active

  # Memory
  Mem Busy: gpu__compute_memory_access_throughput.avg.pct_of_peak_sustained_elapsed
  Max Bandwidth: gpu__compute_memory_request_throughput.avg.pct_of_peak_sustained_elapsed
  Mem Pipes Busy: sm__memory_throughput.avg.pct_of_peak_sustained_elapsed
  L1/TEX Hit Rate: l1tex__t_sector_hit_rate.pct
  L1 Hit Rate: l1tex__t_sector_hit_rate.pct
  L2 Hit Rate: lts__t_sector_hit_rate.pct
  L2 Compression Success Rate: lts__average_gcomp_input_sector_success_rate.pct
  L2 Compression Ratio: lts__average_gcomp_output_sector_compression_achieved_rate.ratio
  L2 Compression Input Sectors: lts__gcomp_input_sectors.sum
  L2 Persisting Size: launch__persisting_l2_cache_size
  L2 Sector Misses: lts__t_sectors_lookup_miss.sum
  L2 Sector Misses from Promotion: lts__t_sectors_lookup_miss_data_promoted.sum
  L2 Sector Promotion Misses: derived__lts__t_sectors_lookup_miss_data_promoted_pct
  Local Memory Spilling Requests: derived__local_spilling_requests
  Local Memory Spilling Request Overhead: derived__local_spilling_requests_pct
  Shared Memory Spilling Requests: derived__shared_spilling_requests
  Shared Memory Spilling Request Overhead: derived__shared_spilling_requests_pct
  L2 Cache Sectors: lts__t_sectors.sum
  L2 Cache Sector Throughput For TEX: lts__t_sectors_srcunit_tex.avg.pct_of_peak_sustained_elapsed
  Missed L2 Cache Sectors For TEX: lts__t_sectors_srcunit_tex_lookup_miss.sum
  Missed L2 Cache Sectors For TEX Accessing Peer Memory: lts__t_sectors_srcunit_tex_aperture_peer_lookup_miss.sum
  Missed L2 Cache Sectors For TEX Accessing System Memory: lts__t_sectors_srcunit_tex_aperture_sysmem_lookup_miss.sum
  PCIe read bandwidth: pcie__read_bytes.sum.per_second
  PCIe write bandwidth: pcie__write_bytes.sum.per_second
  Active L1TEX Cycles: l1tex__cycles_active.sum
  Cycles Elapsed: l1tex__cycles_elapsed.sum
  L1TEX Sectors: l1tex__t_sectors.sum
  L1TEX Cache Bandwidth: l1tex__t_sectors.sum.pct_of_peak_sustained_elapsed
  L1TEX Throughput: l1tex__throughput.avg.pct_of_peak_sustained_elapsed
  L2 Throughput: lts__throughput.avg.pct_of_peak_sustained_elapsed
  L2 Cache Read Bandwidth: lts__t_sectors_op_read.sum.pct_of_peak_sustained_elapsed
  L2 Cache Write Bandwidth: lts__t_sectors_op_write.sum.pct_of_peak_sustained_elapsed
  L2 Hit Rate For Loads: lts__t_sector_op_read_hit_rate.pct
  L2 Hit Rate For Stores: lts__t_sector_op_write_hit_rate.pct

  # Schedulers and warps
  One or More Eligible: smsp__issue_active.avg.pct_of_peak_sustained_active
  No Eligible: smsp__issue_inst0.avg.pct_of_peak_sustained_active
  Issued Warp Per Scheduler: smsp__issue_active.avg.per_cycle_active
  Active Warps Per Scheduler: smsp__warps_active.avg.per_cycle_active
  Eligible Warps Per Scheduler: smsp__warps_eligible.avg.per_cycle_active
  Theoretical Warps Per Scheduler: smsp__maximum_warps_avg_per_active_cycle
  Theoretical Active Warps Per Scheduler: smsp__warps_active.avg.peak_sustained
  GPU Maximum Warps Per Scheduler: smsp__warps_active.avg.peak_sustained
  Warp Cycles Per Issued Instruction: smsp__average_warp_latency_per_inst_issued.ratio
  Warp Cycles Per Executed Instruction: smsp__average_warps_active_per_inst_executed.ratio
  Avg. Active Threads Per Warp: smsp__thread_inst_executed_per_inst_executed.ratio
  Avg. Not Predicated Off Threads Per Warp: smsp__thread_inst_executed_pred_on_per_inst_executed.ratio
  Selected: smsp__average_warps_issue_stalled_selected_per_issue_active.ratio

  # Instructions
  Executed Instructions: smsp__inst_executed.sum
  Issued Instructions: smsp__inst_issued.sum
  Avg. Executed Instructions Per Scheduler: smsp__inst_executed.avg
  Avg. Issued Instructions Per Scheduler: smsp__inst_issued.avg
  Executed Warp-Level Instructions By Basic SASS Opcode: sass__inst_executed_per_opcode
  Executed Thread-Level Instructions By Basic SASS Opcode: sass__thread_inst_executed_true_per_opcode
  Branch Instructions: smsp__inst_executed_op_branch.sum
  Branch Instructions Ratio: derived__smsp__inst_executed_op_branch_pct
  Branch Efficiency: smsp__sass_average_branch_targets_threads_uniform.pct
  Avg. Divergent Branches: smsp__sass_branch_targets_threads_divergent.avg

  # The launch
  Block Size: launch__block_size
  Grid Size: launch__grid_size
  Cluster Size: launch__cluster_size
  Preferred Cluster Size: launch__preferred_cluster_size
  Threads: launch__thread_count
  Registers Per Thread: launch__registers_per_thread
  "# Registers": launch__registers_per_thread
  Shared Memory Configuration Size: launch__shared_mem_config_size
  Shared Memory Per Block: launch__shared_mem_per_block
  Driver Shared Memory Per Block: launch__shared_mem_per_block_driver
  Dynamic Shared Memory Per Block: launch__shared_mem_per_block_dynamic
  Static Shared Memory Per Block: launch__shared_mem_per_block_static
  Stack Size: launch__stack_size
  "# SMs": launch__sm_count
  "# TPCs": launch__tpc_count
  Enabled TPC IDs:
  Uses Green Context: launch__uses_green_context
  Waves Per SM: launch__waves_per_multiprocessor

  # Occupancy
  Block Limit SM: launch__occupancy_limit_blocks
  Block Limit Registers: launch__occupancy_limit_registers
  Block Limit Shared Mem: launch__occupancy_limit_shared_mem
  Block Limit Warps: launch__occupancy_limit_warps
  Block Limit Barriers: launch__occupancy_limit_barriers
  Block Barrier Count: launch__barrier_count
  Theoretical Active Warps per SM: sm__maximum_warps_avg_per_active_cycle
  Theoretical Occupancy: sm__maximum_warps_per_active_cycle_pct
  Achieved Active Warps Per SM: sm__warps_active.avg.per_cycle_active
  Achieved Occupancy: sm__warps_active.avg.pct_of_peak_sustained_active
  Cluster Occupancy: launch__occupancy_cluster_pct
  Overall GPU Occupancy: launch__occupancy_cluster_gpu_pct
  Max Active Clusters: launch__cluster_max_active
  Max Cluster Size: launch__cluster_max_potential_size
  Warp Occupancy Per Register Count: launch__occupancy_per_register_count
  Warp Occupancy Per Block Size: launch__occupancy_per_block_size
  Warp Occupancy Per Shared Mem Size: launch__occupancy_per_shared_mem_size

  # Sampling
  Maximum Buffer Size: profiler__pmsampler_buffer_size_bytes
  Maximum Sampling Interval: {ns: profiler__pmsampler_interval_time, cycle: profiler__pmsampler_interval_cycles}
  Dropped Samples: profiler__pmsampler_dropped_samples
  "# Pass Groups": profiler__pmsampler_pass_groups

  # Lists of devices, which are no figures
  CPU Affinity:
  Device Names:
  NUMA ID by CPU Affinity:
  NUMA ID by Memory Affinity:

  # Source page
  L2 Explicit Evict Policies: smsp__sass_inst_executed_memdesc_explicit_evict_type
  "# Samples": smsp__pcsamp_sample_count
  Sampling Data (All): {"": smsp__pcsamp_sample_count}
  Warp Stall Sampling (All Samples): {"": smsp__pcsamp_sample_count}
  Warp Stall Sampling (All Cycles): {"": smsp__pcsamp_sample_count}
  Warp Stall Sampling (Not-issued Samples):
  Instructions Executed: inst_executed
  Thread Instructions Executed: thread_inst_executed
  Predicated-On Thread Instructions Executed: thread_inst_executed_true
  Avg. Threads Executed: derived__avg_thread_executed
  Avg. Predicated-On Threads Executed: derived__avg_thread_executed_true
  Divergent Branches: smsp__branch_targets_threads_divergent
  Address Space: memory_type
  Memory Address Space: memory_type
  Access Operation: memory_access_type
  Memory Access Operation: memory_access_type
  Access Size: memory_access_size_type
  Memory Access Size: memory_access_size_type
  L1 Tag Requests Global: memory_l1_tag_requests_global
  L1 Conflicts Shared N-Way: derived__memory_l1_conflicts_shared_nway
  L1 Wavefronts Shared: memory_l1_wavefronts_shared
  L1 Wavefronts Shared Ideal: memory_l1_wavefronts_shared_ideal
  L1 Wavefronts Shared Excessive: derived__memory_l1_wavefronts_shared_excessive
  L2 Theoretical Sectors Global: memory_l2_theoretical_sectors_global
  L2 Theoretical Sectors Global Ideal: memory_l2_theoretical_sectors_global_ideal
  L2 Theoretical Sectors Global Excessive: derived__memory_l2_theoretical_sectors_global_excessive
  L2 Theoretical Sectors Local: memory_l2_theoretical_sectors_local

# Tried in order on the other labels. The "*" of `label` matches any text. The "*" of `metric` is that text in lower
# case: its entry in `words`, or else itself with underscores. `table` is the title above the row.
patterns:
  - {label: "Stall *", metric: "smsp__average_warps_issue_stalled_*_per_issue_active.ratio"}
  - {label: "stall_* (Not Issued)", metric: "smsp__pcsamp_warps_issue_stalled_*_not_issued"}
  - {label: "stall_*", metric: "smsp__pcsamp_warps_issue_stalled_*"}
  - {label: "SM: *", metric: "sm__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "L1: *", metric: "l1tex__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "L2: *", metric: "lts__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "DRAM: *", metric: "dram__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "IDC: *", metric: "idc__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "GPU: *", metric: "gpu__*.avg.pct_of_peak_sustained_elapsed"}
  - {label: "Predicated-On * Thread Instructions Executed Per Cycle", metric: "smsp__sass_thread_inst_executed_op_*_pred_on.sum.per_cycle_elapsed"}
  - {label: "Memory Instructions Executed (* Bit)", metric: "smsp__sass_inst_executed_op_memory_*b.sum"}
  - {label: "Average Bytes Per Sector For *", metric: "smsp__sass_average_data_bytes_per_sector_mem_*.ratio"}
  - {label: "Maximum Bytes Per Sector For *", metric: "smsp__sass_average_data_bytes_per_sector_mem_*.max_rate"}
  - {label: "L1TEX Hit Rate For *", metric: "l1tex__t_sector_pipe_lsu_mem_*_hit_rate.pct"}
  - {label: "L2 Explicit Hit Policy *", metric: "smsp__sass_inst_executed_memdesc_explicit_hitprop_*"}
  - {label: "L2 Explicit Miss Policy *", metric: "smsp__sass_inst_executed_memdesc_explicit_missprop_*"}
  - {label: "Average * Active Cycles", metric: "*__cycles_active.avg"}
  - {label: "Total * Elapsed Cycles", metric: "*__cycles_elapsed.sum"}
  - {label: "* Active Cycles", metric: "*__cycles_active.sum"}
  - {label: "* Elapsed Cycles", metric: "*__cycles_elapsed.sum"}
  - table: "Pipe Utilization (% of active cycles)"
    label: "*"
    metric: sm__pipe_*_cycles_active.avg.pct_of_peak_sustained_active
  - table: "Pipe Utilization (% of elapsed cycles)"
    label: "*"
    metric: sm__pipe_*_cycles_active.avg.pct_of_peak_sustained_elapsed
  - table: "Pipe Utilization (% of peak instructions executed)"
    label: "*"
    metric: sm__inst_executed_pipe_*.avg.pct_of_peak_sustained_active
  - table: "Pipe Utilization (% of peak instructions executed over active cycles)"
    label: "*"
    metric: sm__inst_executed_pipe_*.avg.pct_of_peak_sustained_active
  - table: "Pipe Utilization (% of peak instructions executed over elapsed cycles)"
    label: "*"
    metric: sm__inst_executed_pipe_*.avg.pct_of_peak_sustained_elapsed

words:
  dispatch: dispatch_stall
  imc: imc_miss
  lg: lg_throttle
  long_sb: long_scoreboard
  math: math_pipe_throttle
  mio: mio_throttle
  no_inst: no_instructions
  short_sb: short_scoreboard
  sleep: sleeping
  tex: tex_throttle
  l1: l1tex
  l2: lts
  mc channel: mcc
  global loads: global_op_ld
  global stores: global_op_st
  local loads: local_op_ld
  local stores: local_op_st
  fma (fp16): fma_type_fp16
  fp64 (dmma): fp64_op_dmma
  fp64 (fp64): fp64_op_fp64
  shared (fp16+tensor): shared
  shared (fp64+tensor): shared
  tensor (all): tensor
  tensor (dp): tensor_op_dmma
  tensor (fp): tensor_op_hmma
  tensor (int): tensor_op_imma
  tensor (warp group): tensor_op_gmma
  tmem (tensor memory): tmem
  workid/clc: workid
