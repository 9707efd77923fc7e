# From AMD's counters to the top-down tree, the memory system and the quantities that the rules read.
# Each formula has a value per launch. One that lacks a counter is left out, along with all that depend on it.
# COALESCE lists the hardware's counters first, then rocprofv3's derived ones, which are mostly percentages.

terms:
  # GRBM_GUI_ACTIVE includes the profiler's own time round a short dispatch, and some captures count only one die.
  clock_cycles: duration_ns * $max_sclk / 1000 if duration_ns > 0 else None
  counted_cycles: $GRBM_GUI_ACTIVE_PER_XCD if $GRBM_GUI_ACTIVE_PER_XCD > 0 else None
  cu_cycles: cycles * $cu_per_gpu
  cu_gigacycles: $max_sclk / 1000 * $cu_per_gpu
  cu_hertz: 1e9 * cu_gigacycles
  # Some captures have 0 in every counter of the wave scheduler, and sound ones elsewhere.
  scheduler_cycles: cu_cycles if COALESCE(SQ_WAVE_CYCLES, SQ_WAVES, 1) > 0 else None
  block_waves: CEIL(Workgroup_Size / COALESCE($wave_size, 64))
  waves: COALESCE(SQ_WAVES, SQ_WAVES_sum, Wavefronts, blocks * block_waves)

  # The three states come from different passes, so their own sum is a safer whole than SQ_WAVE_CYCLES.
  # Any two of them give the third.
  executing_time: COALESCE(SQ_ACTIVE_INST_ANY, MAX(0, SQ_WAVE_CYCLES - SQ_WAIT_INST_ANY - SQ_WAIT_ANY))
  not_issued_time: COALESCE(SQ_WAIT_INST_ANY, MAX(0, SQ_WAVE_CYCLES - SQ_ACTIVE_INST_ANY - SQ_WAIT_ANY))
  not_ready_time: COALESCE(SQ_WAIT_ANY, MAX(0, SQ_WAVE_CYCLES - SQ_ACTIVE_INST_ANY - SQ_WAIT_INST_ANY))
  wave_time: executing_time + not_issued_time + not_ready_time
  wave_percent: WaveExec + WaveIssueWait + WaveDepWait
  executing: COALESCE(executing_time / wave_time, WaveExec / wave_percent)
  not_issued: COALESCE(not_issued_time / wave_time, WaveIssueWait / wave_percent)
  not_ready: COALESCE(not_ready_time / wave_time, WaveDepWait / wave_percent)

  # Requests in flight, summed over all cycles.
  vmem_level: COALESCE(SQ_INST_LEVEL_VMEM_ACCUM, VmemLatency * global_accesses)
  lds_level: COALESCE(SQ_INST_LEVEL_LDS_ACCUM, LdsLatency * shared_accesses, 0 if shared_accesses == 0 else None)
  smem_level: SQ_INST_LEVEL_SMEM_ACCUM
  # Instructions are fetched ahead, so those in flight hold a wave up only where the cache often misses.
  fetch_level: SQ_IFETCH_LEVEL_ACCUM * COALESCE(MIN(1, fetch_miss_rate / 0.02), 1)
  # No counter splits the two waits. Not ready goes by what is in flight, and not issued by how busy each pipeline is.
  per_level: not_ready / (vmem_level + lds_level + COALESCE(smem_level, 0) + COALESCE(fetch_level, 0))
  per_pipeline: not_issued / (busy_vector + busy_scalar + COALESCE(busy_tensor, 0) + busy_shared + COALESCE(busy_l1, 0))

  # The fabric's counters were renamed after MI200. TCC_BUBBLE counts the reads of 128 bytes on MI300 alone: it is
  # something else before, and always 0 on gfx950, where FETCH_SIZE has been too low by up to half for that reason.
  fabric_reads: COALESCE(TCC_EA0_RDREQ_sum, TCC_EA_RDREQ_sum)
  short_reads: COALESCE(TCC_EA0_RDREQ_32B_sum, TCC_EA_RDREQ_32B_sum)
  lost_long_reads: COALESCE($counts_long_reads, 1) == 0
  long_reads: >-
    COALESCE(TCC_EA0_RDREQ_128B_sum, fabric_reads - short_reads - TCC_EA0_RDREQ_64B_sum, 0 * TCC_EA_RDREQ_sum,
    0 if $line_bytes == 64 else None, None if lost_long_reads and TCC_BUBBLE_sum == 0 else TCC_BUBBLE_sum)
  fetched_bytes: 1024 * COALESCE(FETCH_SIZE, FetchSize)
  fabric_writes: COALESCE(TCC_EA0_WRREQ_sum, TCC_EA_WRREQ_sum)
  long_writes: COALESCE(TCC_EA0_WRREQ_64B_sum, TCC_EA_WRREQ_64B_sum)
  l2_atomics: TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum

  # What leaves L2 may hit in the Infinity Cache, which is about three times as fast as HBM.
  dram_load: (dram_read_bytes + dram_write_bytes) / duration_ns / $hbmBandwidth if duration_ns > 0 else None
  # Where one direction alone fills HBM, the other cannot matter.
  one_way_load: COALESCE(dram_read_bytes, dram_write_bytes) / duration_ns / $hbmBandwidth
  impossible_load: 4
  # The times may come from a run of their own. Some captures count the cycles of one die only.
  is_mistimed: COALESCE(counted_cycles < 0.25 * clock_cycles / $num_xcd, 0)
  is_unsound: is_mistimed or is_impossible
  is_impossible: >-
    COALESCE(dram_load, 0) >= impossible_load or
    COALESCE(TCP_TOTAL_CACHE_ACCESSES_sum / cu_cycles, 0) >= impossible_load or
    COALESCE(SQ_LDS_IDX_ACTIVE / cu_cycles, 0) >= impossible_load or
    COALESCE(SQ_ACTIVE_INST_VALU / cu_cycles, 0) >= impossible_load

  # Cycles for each request. Several times a trip to saturated HBM is no longer the latency of any memory.
  longest_latency: 10000
  vmem_cycles: COALESCE(VmemLatency, vmem_level / SQ_INSTS_VMEM)
  lds_cycles: COALESCE(LdsLatency, lds_level / SQ_INSTS_LDS)
  smem_cycles: COALESCE(SmemLatency, smem_level / SQ_INSTS_SMEM)
  fetch_cycles: COALESCE(InstrFetchLatency, SQ_IFETCH_LEVEL_ACCUM / SQ_IFETCH)

  vector_flops: flops_fp16 + flops_fp32 + flops_fp64
  matrix_flops: >-
    flops_matrix_fp16 + flops_matrix_bf16 + flops_matrix_fp32 + flops_matrix_fp64 +
    COALESCE(flops_matrix_fp8, 0) + COALESCE(flops_matrix_fp4, 0)

  # LDSBankConflict is a share of the kernel's time on Instinct chips, and of the LDS's on Radeon ones.
  is_radeon: COALESCE($wave_size, 64) == 32
  lds_bytes: 4 * $lds_banks_per_cu * (SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT)
  read_share: >-
    COALESCE(TCP_TOTAL_READ_sum / TCP_TOTAL_ACCESSES_sum, global_loads / (global_loads + global_stores),
    MAX(0, 1 - TCP_TCC_WRITE_REQ_sum / TCP_TOTAL_CACHE_ACCESSES_sum))

  # The waves that fit a CU, by what the capture records.
  recorded_registers: Arch_VGPR + COALESCE(Accum_VGPR, 0) * $shares_agprs
  room_by_registers: MIN(warps_max, $vgprs_per_simd // (8 * CEIL(registers / 8)) * $simd_per_cu)
  room_by_shared: MIN(warps_max, MAX(1, FLOOR($lds_bytes_per_cu / LDS_Per_Workgroup)) * block_waves)
  room: MAX(block_waves, COALESCE(MIN(room_by_registers, room_by_shared), room_by_shared) // block_waves * block_waves)
  # rocprofv3's CSV leaves out dynamic LDS, and may halve gfx950's registers. Where workgroups queue all the time, and
  # live too long for the launcher to be what holds them back, the waves that were measured are all that fit.
  wave_cycles: COALESCE(4 * SQ_WAVE_CYCLES / waves, WaveDuration, warps * cu_cycles / waves)
  stays_full: blocks * block_waves > 4 * warps * multiprocessors and wave_cycles > 8000
  room_if_doubled: $vgprs_per_simd // (8 * CEIL(recorded_registers / 4)) * $simd_per_cu
  seems_halved: stays_full and room_if_doubled < warps_max and warps > 0.7 * room_if_doubled and warps < 1.05 * room_if_doubled
  has_unseen_limit: COALESCE(stays_full and warps < 0.55 * room, 0)

# By unit. docs/diagnosis.md explains the names that all vendors share.
quantities:
  ns:
    duration_ns: duration_ns

  count:
    cycles: >-
      COALESCE(counted_cycles if counted_cycles <= clock_cycles and counted_cycles > 0.4 * clock_cycles else None,
      clock_cycles, counted_cycles if COALESCE(recorded_ns, 1) > 0 else None)
    multiprocessors: $cu_per_gpu
    blocks: CEIL(Grid_Size / Workgroup_Size)
    block_threads: Workgroup_Size
    warp_threads: COALESCE($wave_size, 64)
    schedulers: $simd_per_cu
    warps: >-
      COALESCE(4 * SQ_WAVE_CYCLES / SQ_BUSY_CU_CYCLES if SQ_WAVE_CYCLES > 0 else None, MeanOccupancyPerActiveCU,
      COALESCE(MeanOccupancyPerCU, OccupancyPercent / 100 * warps_max, 4 * SQ_WAVE_CYCLES / scheduler_cycles) /
      COALESCE(active_share, 1))
    warps_max: $max_waves_per_cu
    registers: recorded_registers * COALESCE($vgpr_scale, 1 + seems_halved, 1)
    warps_by_registers: room_by_registers
    warps_by_shared: None if has_unseen_limit else room_by_shared
    warps_limit: CEIL(warps / block_waves - 0.05) * block_waves if has_unseen_limit else room
    instructions: >-
      COALESCE(SQ_INSTS, vector_instructions + scalar_instructions + COALESCE(shared_accesses, 0) +
      COALESCE(global_accesses, 0))
    vector_instructions: COALESCE(SQ_INSTS_VALU, VALUInsts * waves)
    scalar_instructions: COALESCE(SQ_INSTS_SALU, SALUInsts * waves)
    integer_instructions: SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64
    conversion_instructions: SQ_INSTS_VALU_CVT
    tensor_instructions: SQ_INSTS_MFMA
    branches: SQ_INSTS_BRANCH
    global_accesses: COALESCE(TA_TOTAL_WAVEFRONTS_sum, SQ_INSTS_VMEM, SQ_INSTS_VMEM_RD + SQ_INSTS_VMEM_WR)
    global_loads: COALESCE(TA_FLAT_READ_WAVEFRONTS_sum + TA_BUFFER_READ_WAVEFRONTS_sum, SQ_INSTS_VMEM_RD)
    global_stores: COALESCE(TA_FLAT_WRITE_WAVEFRONTS_sum + TA_BUFFER_WRITE_WAVEFRONTS_sum, SQ_INSTS_VMEM_WR)
    global_atomics: COALESCE(TA_FLAT_ATOMIC_WAVEFRONTS_sum + TA_BUFFER_ATOMIC_WAVEFRONTS_sum, TD_ATOMIC_WAVEFRONT_sum)
    global_atomic_passes: COALESCE(TCC_ATOMIC_sum, l2_atomics)
    shared_accesses: COALESCE(SQ_INSTS_LDS, LDSInsts * waves)
    # No counter tells scratch accesses from others. Before MI300 they are the buffer instructions of a kernel that
    # otherwise uses flat ones. Later, each word of scratch is taken to be written once and read once, two at a time.
    local_accesses: >-
      0 if scratch_bytes == 0 else
      COALESCE(TA_BUFFER_WAVEFRONTS_sum if $line_bytes == 64 and TA_FLAT_WAVEFRONTS_sum > 0 and TA_BUFFER_WAVEFRONTS_sum > 0 else None,
      MIN(waves * scratch_bytes / 4, 0.8 * global_accesses))
    shared_passes: COALESCE(SQ_LDS_IDX_ACTIVE, LdsUtil / 100 * cu_cycles)
    conflict_cycles: COALESCE(SQ_LDS_BANK_CONFLICT, conflict_share * cu_cycles)
    multiply_adds: 64 * (SQ_INSTS_VALU_FMA_F16 + SQ_INSTS_VALU_FMA_F32 + SQ_INSTS_VALU_FMA_F64)
    fp64_slowdown: $vector_f32_rate / $vector_f64_rate
    # For the type that the kernel computes in. Compilers seldom pack FP32, so a CU does 128 operations a cycle.
    tensor_advantage: >-
      $matrix_f16_rate / 256 if flops_fp16 > flops_fp32 + flops_fp64 else
      COALESCE($matrix_f64_rate / $vector_f64_rate, 1) if flops_fp64 > flops_fp32 else $matrix_f32_rate / 128
    fp64_instructions: SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_FMA_F64 + SQ_INSTS_VALU_TRANS_F64
    special_instructions: SQ_INSTS_VALU_TRANS_F16 + SQ_INSTS_VALU_TRANS_F32 + SQ_INSTS_VALU_TRANS_F64
    # The L1 counts a lane that moves up to 4 bytes as a quarter of an access: 16 for a wave of those, else 64.
    access_width: TCP_TOTAL_ACCESSES_sum / TA_TOTAL_WAVEFRONTS_sum
    memory_latency: vmem_cycles if vmem_cycles <= longest_latency else None
    fetch_latency: fetch_cycles if fetch_cycles <= longest_latency else None
    flops_fp16: 64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16)
    flops_fp32: 64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)
    flops_fp64: 64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)
    flops_matrix_fp4: 512 * SQ_INSTS_VALU_MFMA_MOPS_F6F4
    flops_matrix_fp8: 512 * SQ_INSTS_VALU_MFMA_MOPS_F8
    flops_matrix_fp16: COALESCE(512 * SQ_INSTS_VALU_MFMA_MOPS_F16, MfmaFlopsF16)
    flops_matrix_bf16: COALESCE(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, MfmaFlopsBF16)
    flops_matrix_fp32: COALESCE(512 * SQ_INSTS_VALU_MFMA_MOPS_F32, MfmaFlopsF32)
    flops_matrix_fp64: COALESCE(512 * SQ_INSTS_VALU_MFMA_MOPS_F64, MfmaFlopsF64)

  share:
    active_share: MIN(1, COALESCE(SQ_BUSY_CU_CYCLES / cu_cycles if SQ_BUSY_CU_CYCLES > 0 else None, SIMD_UTILIZATION))
    thread_share: >-
      MIN(1, COALESCE(SQ_THREAD_CYCLES_VALU / SQ_ACTIVE_INST_VALU / warp_threads,
      VALUUtilization / 100 if VALUUtilization > 0 else None, AvgNumActiveThreads / warp_threads))
    # At best, one look-up of the L1's tags serves four accesses.
    global_efficiency: MIN(1, TCP_TOTAL_ACCESSES_sum / 4 / TCP_TOTAL_CACHE_ACCESSES_sum)
    shared_efficiency: >-
      MAX(1 / 64, COALESCE(1 - conflict_cycles / shared_passes, 1 / (1 + LdsBankConflict),
      1 - SQC_LDS_BANK_CONFLICT / SQC_LDS_IDX_ACTIVE, 1 - LDSBankConflict / 100 if is_radeon else None))
    conflict_share: MIN(1, COALESCE(SQ_LDS_BANK_CONFLICT / scheduler_cycles, None if is_radeon else LDSBankConflict / 100))
    local_share: local_accesses / global_accesses
    misaligned_share: MIN(1, SQ_LDS_UNALIGNED_STALL / SQ_LDS_IDX_ACTIVE)
    l1_hit_rate: >-
      MAX(0, 1 - (TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + COALESCE(l2_atomics, 0)) / TCP_TOTAL_CACHE_ACCESSES_sum)
    l2_hit_rate: COALESCE(TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum), L2CacheHit / 100)
    atomic_share: TCC_ATOMIC_sum / TCC_REQ_sum
    fetch_miss_rate: COALESCE(SQC_ICACHE_MISSES / SQC_ICACHE_REQ, 1 - L1iCacheHitRate / 100)

    busy_vector: MIN(1, COALESCE(SQ_ACTIVE_INST_VALU / scheduler_cycles, VALUBusy / 100, ValuPipeIssueUtil / 100))
    busy_scalar: >-
      MIN(1, COALESCE(SQ_ACTIVE_INST_SCA / scheduler_cycles, SQ_INST_CYCLES_SALU / scheduler_cycles, SALUBusy / 100,
      ScaPipeIssueUtil / 100))
    busy_tensor: MIN(1, COALESCE(SQ_VALU_MFMA_BUSY_CYCLES / (4 * scheduler_cycles), MfmaUtil / 100))
    busy_shared: >-
      MIN(1, COALESCE(SQ_LDS_IDX_ACTIVE / scheduler_cycles, LdsUtil / 100, conflict_share / (1 - shared_efficiency),
      conflict_share if conflict_share > 0.1 else None))
    # The address unit also counts as busy while it waits for the cache, so the limit is the L1's own look-ups, with the
    # cycles in which they conflict.
    busy_l1: >-
      MIN(1, (TCP_TOTAL_CACHE_ACCESSES_sum + COALESCE(TCP_READ_TAGCONFLICT_STALL_CYCLES_sum, 0) +
      COALESCE(TCP_WRITE_TAGCONFLICT_STALL_CYCLES_sum, 0)) / cu_cycles)
    busy_l2: MIN(1, TCC_REQ_sum / (cycles * $total_l2_chan))
    busy_dram: MIN(1, COALESCE(dram_load, one_way_load if one_way_load > 0.7 and duration_ns > 0 else None))
    address_unit_busy: MIN(1, COALESCE(TA_TA_BUSY_sum / cu_cycles, MemUnitBusy / 100))
    address_unit_stalled: MIN(1, COALESCE(TCP_TCP_TA_DATA_STALL_CYCLES_sum / cu_cycles, MemUnitStalled / 100))

    stall_issue: executing
    stall_pipe: COALESCE((busy_vector + busy_scalar + COALESCE(busy_tensor, 0)) * per_pipeline, not_issued)
    stall_shared_queue: busy_shared * per_pipeline
    stall_memory_queue: busy_l1 * per_pipeline
    stall_memory: COALESCE((vmem_level + COALESCE(smem_level, 0)) * per_level, not_ready)
    stall_shared: lds_level * per_level
    stall_fetch: fetch_level * per_level

  byte:
    shared_bytes: None if has_unseen_limit else LDS_Per_Workgroup
    scratch_bytes: Scratch_Per_Workitem
    # The counters tell lanes of up to 4 bytes from wider ones, but not 8 bytes from 16.
    access_bytes: 4 + MAX(0, MIN(48, access_width - 16)) / 4
    # A look-up of the L1's tags serves up to 64 bytes.
    load_bytes: 64 * TCP_TOTAL_CACHE_ACCESSES_sum * read_share
    store_bytes: 64 * TCP_TOTAL_CACHE_ACCESSES_sum * (1 - read_share)
    l2_read_bytes: $line_bytes * TCP_TCC_READ_REQ_sum
    l2_write_bytes: 64 * (TCP_TCC_WRITE_REQ_sum + COALESCE(l2_atomics, 0))
    l2_bytes: l2_read_bytes + l2_write_bytes
    dram_read_bytes: >-
      COALESCE(128 * long_reads + 32 * short_reads + 64 * COALESCE(TCC_EA0_RDREQ_64B_sum, fabric_reads - long_reads - short_reads),
      None if lost_long_reads else fetched_bytes)
    dram_write_bytes: COALESCE(64 * long_writes + 32 * (fabric_writes - long_writes), 1024 * WRITE_SIZE, 1024 * WriteSize)

  byte/s:
    peak_dram_bytes: 1e9 * $hbmBandwidth

  op/s:
    peak_flops_fp16: cu_hertz * 256
    peak_flops_fp32: cu_hertz * $vector_f32_rate
    peak_flops_fp64: cu_hertz * $vector_f64_rate
    peak_flops_matrix_fp4: cu_hertz * $matrix_f6f4_rate if flops_matrix_fp4 > 0 else None
    peak_flops_matrix_fp8: cu_hertz * $matrix_f8_rate if flops_matrix_fp8 > 0 else None
    peak_flops_matrix_fp16: cu_hertz * $matrix_f16_rate if flops_matrix_fp16 > 0 else None
    peak_flops_matrix_bf16: cu_hertz * $matrix_bf16_rate if flops_matrix_bf16 > 0 else None
    peak_flops_matrix_fp32: cu_hertz * $matrix_f32_rate if flops_matrix_fp32 > 0 else None
    peak_flops_matrix_fp64: cu_hertz * $matrix_f64_rate if flops_matrix_fp64 > 0 else None

# Such a launch gets no tree or memory system, and only the quantities that need no counter.
unsound:
  when: is_unsound
  keeps: [duration_ns, cycles, multiprocessors, blocks, block_threads, warp_threads, warps_max, registers,
          warps_by_registers, warps_by_shared, warps_limit, shared_bytes, scratch_bytes]

# The columns of `counters` that every dispatch has, whatever was collected.
shape: [launch, Grid_Size, Workgroup_Size, LDS_Per_Workgroup, Scratch_Per_Workitem, Arch_VGPR, Accum_VGPR, SGPR]

# Parents come first. A node of 0 is left out, unless it says keep_zero.
tree:
  - node: wave_time
    label: Wave time
    value: ROUND(executing + not_issued + not_ready, 0)
    details:
      - {text: "{} waves per busy CU", value: "ROUND(warps, 1)"}
      - {text: "room for {}", value: warps_limit}
  - {node: executing, parent: wave_time, label: Executing, value: executing, keep_zero: true}
  - node: executing_vector
    parent: executing
    label: Vector ALU
    value: SQ_ACTIVE_INST_VALU / wave_time
    details: [{text: "{} of the lanes active", value: thread_share, unit: share}]
  - {node: executing_scalar, parent: executing, label: Scalar, value: SQ_ACTIVE_INST_SCA / wave_time}
  - {node: executing_buffer, parent: executing, label: Buffer memory, value: SQ_ACTIVE_INST_VMEM / wave_time}
  - {node: executing_flat, parent: executing, label: Global and flat memory, value: SQ_ACTIVE_INST_FLAT / wave_time}
  - {node: executing_lds, parent: executing, label: LDS, value: SQ_ACTIVE_INST_LDS / wave_time}
  - {node: executing_branch, parent: executing, label: Branches and messages, value: SQ_ACTIVE_INST_MISC / wave_time}
  - {node: executing_export, parent: executing, label: Export and GDS, value: SQ_ACTIVE_INST_EXP_GDS / wave_time}

  - {node: not_issued, parent: wave_time, label: "Ready, not issued", value: not_issued, keep_zero: true}
  - node: behind_lds
    parent: not_issued
    label: LDS (estimate)
    basis: derived
    value: stall_shared_queue
    details:
      - {text: "{} busy", value: busy_shared, unit: share}
      - {text: "{} of that in bank conflicts", value: 1 - shared_efficiency, unit: share}
  - node: behind_vector
    parent: not_issued
    label: Vector ALU (estimate)
    basis: derived
    value: busy_vector * per_pipeline
    details: [{text: "{} busy", value: busy_vector, unit: share}]
  - node: behind_matrix
    parent: not_issued
    label: Matrix pipe (estimate)
    basis: derived
    value: busy_tensor * per_pipeline
    details: [{text: "{} busy", value: busy_tensor, unit: share}]
  - node: behind_memory
    parent: not_issued
    label: Vector L1 (estimate)
    basis: derived
    value: stall_memory_queue
    details: [{text: "{} busy", value: busy_l1, unit: share}]
  - node: behind_scalar
    parent: not_issued
    label: Scalar unit (estimate)
    basis: derived
    value: busy_scalar * per_pipeline
    details: [{text: "{} busy", value: busy_scalar, unit: share}]

  - {node: not_ready, parent: wave_time, label: "Not ready: memory or barrier", value: not_ready, keep_zero: true}
  - node: waiting_memory
    parent: not_ready
    label: Vector memory (estimate)
    basis: derived
    value: vmem_level * per_level
    details:
      - {text: "{} cycles each", value: "ROUND(memory_latency, 0)"}
      - {text: "L2 hits {}", value: l2_hit_rate, unit: share}
  - node: waiting_lds
    parent: not_ready
    label: LDS (estimate)
    basis: derived
    value: stall_shared
    details: [{text: "{} cycles each", value: "ROUND(lds_cycles, 0) if lds_cycles <= longest_latency else None"}]
  - node: waiting_scalar_memory
    parent: not_ready
    label: Scalar memory (estimate)
    basis: derived
    value: smem_level * per_level
    details: [{text: "{} cycles each", value: "ROUND(smem_cycles, 0) if smem_cycles <= longest_latency else None"}]
  - node: waiting_instructions
    parent: not_ready
    label: Instruction fetch (estimate)
    basis: derived
    value: stall_fetch
    details: [{text: "{} cycles each", value: "ROUND(fetch_latency, 0)"}]

# Arrows point away from the waves. An entry with no `to` is a figure inside its box.
memory_system:
  - {from: Waves, label: vector ALU busy, value: busy_vector, unit: share}
  - {from: Waves, label: matrix pipe busy, value: busy_tensor, unit: share}
  - {from: Waves, to: LDS, label: served, value: lds_bytes, unit: byte, busy: busy_shared}
  - {from: Waves, to: Vector L1, label: instructions, value: global_accesses, unit: "", busy: busy_l1}
  - {from: Waves, to: Scalar cache, label: requests, value: SQC_DCACHE_REQ, unit: ""}
  - {from: Waves, to: Instruction cache, label: requests, value: SQC_ICACHE_REQ, unit: ""}
  - {from: LDS, label: bank conflicts, value: 1 - shared_efficiency, unit: share}
  - {from: Vector L1, label: hit rate, value: l1_hit_rate, unit: share}
  - {from: Vector L1, label: coalescing, value: global_efficiency, unit: share}
  - {from: Scalar cache, label: hit rate, value: SQC_DCACHE_HITS / SQC_DCACHE_REQ, unit: share}
  - {from: Instruction cache, label: hit rate, value: SQC_ICACHE_HITS / SQC_ICACHE_REQ, unit: share}
  - {from: Vector L1, to: L2, label: read, value: l2_read_bytes, unit: byte, busy: busy_l2}
  - {from: Vector L1, to: L2, label: written, value: l2_write_bytes, unit: byte, busy: busy_l2}
  - {from: Scalar cache, to: L2, label: read, value: 64 * SQC_TC_DATA_READ_REQ, unit: byte}
  - {from: Instruction cache, to: L2, label: read, value: 64 * SQC_TC_INST_REQ, unit: byte}
  - {from: L2, label: hit rate, value: l2_hit_rate, unit: share}
  - {from: L2, to: Fabric and HBM, label: read, value: dram_read_bytes, unit: byte, busy: busy_dram}
  - {from: L2, to: Fabric and HBM, label: written, value: dram_write_bytes, unit: byte, busy: busy_dram}
  - {from: Fabric and HBM, label: traffic, value: 1e9 * (dram_read_bytes + dram_write_bytes) / duration_ns, unit: byte/s}
  - {from: Fabric and HBM, label: of the peak, value: busy_dram, unit: share}

checks:
  - when: wave_time > 0 and ABS(wave_time / SQ_WAVE_CYCLES - 1) > 0.25
    severity: warning
    message: >-
      in {launches} the three wave states add up to over 25% more or less than SQ_WAVE_CYCLES. The passes ran
      differently, as short dispatches do, so those trees are rough
  - when: wave_time == 0
    message: "{launches} have no tree: their wave-state counters are all 0"
  - when: COALESCE(wave_time, wave_percent, -1) < 0
    message: >-
      {launches} have no tree. To collect it: rocprofv3 --pmc SQ_WAVE_CYCLES SQ_ACTIVE_INST_ANY SQ_WAIT_INST_ANY
      SQ_WAIT_ANY -- PROGRAM; for a whole diagnosis: rocprof-compute profile -n NAME -- PROGRAM
  - when: is_mistimed
    message: >-
      {launches} took over four times as long when they were timed as when they were counted, so only their time and
      size were diagnosed
  - when: is_impossible
    severity: warning
    message: >-
      {launches} count more work than the GPU can do in their time, so their counters are not sound. Only their time
      and size were diagnosed
  - when: vmem_cycles > longest_latency and SQ_INSTS_VMEM > 0 and not is_unsound
    message: >-
      in {launches} a memory access seems to take over 10,000 cycles, so no latency is given. Page faults on first touch
      can do that, as can passes that ran differently: judge by a later launch
  - when: wave_time > 0 and COALESCE(duration_ns, 0) <= 0
    message: "{launches} have no duration, so their causes have no speedup"
  - when: wave_time > 0 and duration_ns > 0 and COALESCE(dram_read_bytes + busy_l1 + busy_shared + vmem_level, -1) < 0
    message: >-
      {launches} lack some memory counters or levels, so not every limit is known. To collect them:
      rocprof-compute profile -n NAME -- PROGRAM
  - when: lost_long_reads and COALESCE(dram_read_bytes, -1) < 0 and COALESCE(fabric_reads, fetched_bytes, -1) >= 0
    message: >-
      the bytes that {launches} read from HBM are unknown: on this chip FETCH_SIZE and TCC_BUBBLE miss the reads of 128
      bytes. To collect them: rocprofv3 --pmc TCC_EA0_RDREQ_32B_sum TCC_EA0_RDREQ_64B_sum TCC_EA0_RDREQ_128B_sum -- PROGRAM
  - when: has_unseen_limit
    message: >-
      {launches} hold far fewer waves than their recorded registers and LDS allow, so their limit is taken from the
      waves measured. rocprofv3's CSV leaves out dynamic LDS; its rocpd database has it
  - when: busy_tensor > 0.01 and matrix_flops == 0 and COALESCE(SQ_INSTS_VALU_MFMA_MOPS_I8, 0) == 0
    message: >-
      {launches} use the matrix pipe on a type that was not counted, so the roofline lacks that work. To collect FP8:
      rocprofv3 --pmc SQ_INSTS_VALU_MFMA_MOPS_F8 -- PROGRAM
