# The built-in AMD panels, for all six architectures. docs/amd-panels.md describes the keys.
# The build splits this file into a folder for each architecture.

layouts:
  range:
    header: {metric: Metric, avg: Avg, min: Min, max: Max, unit: Unit}
    cells: {avg: "AVG(${value})", min: "MIN(${value})", max: "MAX(${value})", unit: "${unit}"}
  against_peak:
    header: {metric: Metric, avg: Avg, unit: Unit, peak: Peak, pop: Pct of Peak}
    cells: {avg: "AVG(${value})", unit: "${unit}", peak: "${peak}", pop: "100 * RATIO(AVG(${value}), ${peak})"}
  channel_load:
    header: {metric: Channel, load: Share (%), hits: Hit rate (%), reads: Reads, writes: Writes, atomics: Atomics}
    cells:
      load: AVG(${load})
      hits: AVG(${hits})
      reads: AVG(${each ${reads}})
      writes: AVG(${each ${writes}})
      atomics: AVG(${each ${atomics}})
  channel_fabric:
    header:
      metric: Channel
      reads: Reads
      writes: Writes
      read_latency: Read latency (cycles)
      write_latency: Write latency (cycles)
    cells:
      reads: AVG(${each ${reads}})
      writes: AVG(${each ${writes}})
      read_latency: AVG(RATIO(${reads_in_flight}, ${reads}))
      write_latency: AVG(RATIO(${writes_in_flight}, ${writes}))

# %% stands for the argument in ${name argument}. A metric is left out where one of its formulas has no variant.
formulas:
  ns: End_Timestamp - Start_Timestamp
  ghz: $max_sclk / 1000
  cycles: $GRBM_GUI_ACTIVE_PER_XCD
  cu_cycles: ${cycles} * $cu_per_gpu
  each: RATIO(%%, $denom)
  per_ns: RATIO(%%, ${ns})
  of_cu_time: 100 * RATIO(%%, ${cu_cycles})
  of_launcher_time: 100 * RATIO(%%, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu)
  of_l1_time: 100 * RATIO(%%, TCP_GATE_EN1_sum)
  of_l2_time: 100 * RATIO(%%, TCC_BUSY_sum)
  # The three states come from different passes, so their sum is a safer whole than SQ_WAVE_CYCLES.
  wave_time: SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY + SQ_WAIT_ANY
  of_wave_time: 100 * RATIO(%%, ${wave_time})
  of_executing: 100 * RATIO(%%, SQ_ACTIVE_INST_ANY)

  launched:
    gfx950: SPI_CS0_%% + SPI_CS1_%% + SPI_CS2_%% + SPI_CS3_%%
    other: SPI_CSN_%%
  waves_per_group: CEIL(Workgroup_Size / $wave_size)
  in_whole_groups: MIN($max_waves_per_cu, %%) // ${waves_per_group} * ${waves_per_group}
  # gfx908 has a file of 256 registers for each kind; later chips share 512, in steps of 8.
  register_waves_per_simd:
    gfx908: 256 // MAX(Arch_VGPR, Accum_VGPR)
    other: 512 // (8 * CEIL((${vgprs} + Accum_VGPR) / 8))
  vgprs:
    gfx950: Arch_VGPR * COALESCE($vgpr_scale, 1)
    other: Arch_VGPR
  lds_capacity: {gfx950: 163840, other: 65536}

  valu:
    gfx90a gfx940 gfx941 gfx942 gfx950: SQ_INSTS_VALU_%%
  mfma_instructions:
    gfx90a gfx940 gfx941 gfx942 gfx950: SQ_INSTS_MFMA
  mfma_cycles:
    gfx90a gfx940 gfx941 gfx942 gfx950: SQ_VALU_MFMA_BUSY_CYCLES
  vector_flop: 64 * (${valu ADD_%%} + ${valu MUL_%%} + ${valu TRANS_%%} + 2 * ${valu FMA_%%})
  all_vector_flop: ${vector_flop F16} + ${vector_flop F32} + ${vector_flop F64}
  matrix_ops: 512 * ${valu MFMA_MOPS_%%}
  wide_matrix_flop: >-
    512 * (${valu MFMA_MOPS_F16} + ${valu MFMA_MOPS_BF16} + ${valu MFMA_MOPS_F32} + ${valu MFMA_MOPS_F64})
  # The argument is what one compute unit does in a cycle.
  all_cus: ${ghz} * $cu_per_gpu * %%
  matrix_16_bit_ops: {gfx90a: 1024, gfx950: 4096, other: 2048}
  matrix_8_bit_ops: {gfx90a: 1024, gfx950: 8192, other: 4096}
  matrix_f64_ops: {gfx950: 128, other: 256}

  lds_useful_cycles: SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT
  lds_bytes: 4 * $lds_banks_per_cu * ${lds_useful_cycles}
  l1_line: {gfx908 gfx90a: 64, other: 128}
  l1_bytes: ${l1_line} * TCP_TOTAL_CACHE_ACCESSES_sum
  l1_atomics_to_l2: TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum
  l1_requests_to_l2: TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + ${l1_atomics_to_l2}
  l2_line: {gfx908: 64, other: 128}
  l2_bytes: ${l2_line} * TCC_REQ_sum

  # Captures of gfx908 spell these counters either way, depending on the ROCm release.
  fabric:
    gfx908: COALESCE(TCC_EA_%%, TCC_EA0_%%)
    gfx90a: TCC_EA_%%
    other: TCC_EA0_%%
  read_bytes_to_64: 64 * ${fabric RDREQ_sum} - 32 * ${fabric RDREQ_32B_sum}
  # TCC_BUBBLE counts the reads of 128 bytes, but is always 0 on gfx950.
  read_bytes:
    gfx908 gfx90a: ${read_bytes_to_64}
    gfx950: >-
      COALESCE(32 * ${fabric RDREQ_32B_sum} + 64 * ${fabric RDREQ_64B_sum} + 128 * ${fabric RDREQ_128B_sum},
      ${read_bytes_to_64} + 64 * COALESCE(${fabric RDREQ_128B_sum}, TCC_BUBBLE_sum if TCC_BUBBLE_sum > 0 else None))
    other: ${read_bytes_to_64} + 64 * TCC_BUBBLE_sum
  write_bytes: 32 * (${fabric WRREQ_sum} + ${fabric WRREQ_64B_sum})
  of_fabric_reads: 100 * RATIO(%%, ${fabric RDREQ_sum})
  of_fabric_writes: 100 * RATIO(%%, ${fabric WRREQ_sum})

panels:
- id: 200
  title: Speed of light
  data source:
  - metric_table:
      id: 201
      title: How close each resource is to its limit
      layout: against_peak
      metric:
        Vector FP:
          about: >-
            The rate of the vector pipes over all widths, against one fused multiply-add per lane and cycle; packed
            instructions can pass that.
          value: ${per_ns ${all_vector_flop}}
          unit: GFLOP/s
          peak: ${all_cus 128}
          same_as: 201 VALU FLOPs
        Vector integer:
          about: A high rate in a floating-point kernel usually means costly index arithmetic.
          value: ${per_ns 64 * (${valu INT32} + ${valu INT64})}
          unit: GOP/s
          peak: ${all_cus 128}
          same_as: 201 VALU IOPs
        Matrix F16:
          about: How much of the matrix pipes' dense half-precision rate the kernel reaches.
          value: ${per_ns ${matrix_ops F16}}
          unit: GFLOP/s
          peak: ${all_cus ${matrix_16_bit_ops}}
          same_as: 201 MFMA FLOPs (F16)
        Matrix BF16:
          about: How much of the matrix pipes' dense bfloat16 rate the kernel reaches.
          value: ${per_ns ${matrix_ops BF16}}
          unit: GFLOP/s
          peak: ${all_cus ${matrix_16_bit_ops}}
          same_as: 201 MFMA FLOPs (BF16)
        Matrix F32:
          about: Near its peak, only a narrower type makes the product faster.
          value: ${per_ns ${matrix_ops F32}}
          unit: GFLOP/s
          peak: ${all_cus 256}
          same_as: 201 MFMA FLOPs (F32)
        Matrix F64:
          about: How much of the matrix pipes' double-precision rate the kernel reaches.
          value: ${per_ns ${matrix_ops F64}}
          unit: GFLOP/s
          peak: ${all_cus ${matrix_f64_ops}}
          same_as: 201 MFMA FLOPs (F64)
        Matrix I8:
          about: How much of the matrix pipes' 8-bit integer rate the kernel reaches.
          value: ${per_ns ${matrix_ops I8}}
          unit: GOP/s
          peak: ${all_cus ${matrix_8_bit_ops}}
          same_as: 201 MFMA IOPs (Int8)
        Matrix F8:
          about: How much of the 8-bit floating-point rate the kernel reaches; older profilers do not collect it.
          value: ${per_ns ${matrix_ops F8}}
          unit: GFLOP/s
          only: [gfx940, gfx941, gfx942, gfx950]
          peak: ${all_cus ${matrix_8_bit_ops}}
          same_as: 201 MFMA FLOPs (F8)
        Matrix F6 and F4:
          about: How much of the rate for 6-bit and 4-bit floating point the kernel reaches.
          value: ${per_ns ${matrix_ops F6F4}}
          unit: GFLOP/s
          only: gfx950
          peak: ${all_cus 16384}
        Vector pipes busy:
          about: Near the peak, only fewer or cheaper vector instructions help.
          value: ${of_cu_time SQ_ACTIVE_INST_VALU}
          unit: "%"
          peak: 100
          same_as: 201 VALU Utilization
        Matrix pipes busy:
          about: In a matrix product, the rest of the time goes to feeding these pipes.
          value: ${of_cu_time ${mfma_cycles} / 4}
          unit: "%"
          peak: 100
          same_as: 201 MFMA Utilization
        Scalar pipe busy:
          about: All waves of a compute unit share one scalar pipe, so heavy loop and address logic can queue here.
          value: ${of_cu_time SQ_ACTIVE_INST_SCA}
          unit: "%"
          peak: 100
          same_as: 201 SALU Utilization
        LDS busy:
          about: Includes the cycles lost to bank conflicts, so compare it with LDS bandwidth.
          value: ${of_cu_time SQ_LDS_IDX_ACTIVE}
          unit: "%"
          peak: 100
          same_as: 1201 Utilization
        Address unit busy:
          about: >-
            Every vector memory instruction passes this unit; if it is busy at low bandwidth, accesses are narrow or
            scattered.
          value: ${of_cu_time TA_TA_BUSY_sum}
          unit: "%"
          peak: 100
          same_as: 1501 Address Processing Unit Busy
        LDS bandwidth:
          about: An upper bound on the data moved, as if every conflict-free cycle used all banks.
          value: ${per_ns ${lds_bytes}}
          unit: GB/s
          peak: ${all_cus 4 * $lds_banks_per_cu}
          same_as: 201 Theoretical LDS Bandwidth
        Vector L1 bandwidth:
          about: Counts whole cache lines, so scattered accesses raise it without moving more useful data.
          value: ${per_ns ${l1_bytes}}
          unit: GB/s
          peak: ${all_cus ${l1_line}}
          same_as: 201 vL1D Cache BW
        L2 bandwidth:
          about: Near the peak, keep more of the working set in LDS or registers.
          value: ${per_ns ${l2_bytes}}
          unit: GB/s
          peak: ${ghz} * ${l2_line} * $total_l2_chan
          same_as: 1703 Bandwidth
        Memory bandwidth:
          about: All traffic beyond L2 against the HBM peak; near it, only moving fewer bytes helps.
          value: ${per_ns ${read_bytes} + ${write_bytes}}
          unit: GB/s
          peak: $hbmBandwidth
        Resident waves:
          about: If no resource is near its limit, more waves are the first way to hide latency.
          value: RATIO(SQ_ACCUM_PREV_HIRES, ${cycles})
          unit: waves
          coll_level: SQ_LEVEL_WAVES
          peak: $max_waves_per_cu * $cu_per_gpu
          same_as: 201 Wavefront Occupancy
        Issue rate:
          about: >-
            For each busy compute unit; the peak needs five kinds of instruction at once, so about 1 already fills any
            one pipe.
          value: RATIO(SQ_INSTS, SQ_BUSY_CU_CYCLES)
          unit: instr/cycle
          peak: 5
          same_as: 201 IPC
  - metric_table:
      id: 202
      title: Arithmetic per byte
      layout: range
      metric:
        FLOP per L1 byte:
          about: How much arithmetic of 16 bits or wider each line touched in the vector L1 pays for.
          value: RATIO(${all_vector_flop} + ${wide_matrix_flop}, ${l1_bytes})
          unit: FLOP/byte
        FLOP per L2 byte:
          about: Its gain over the L1 figure is the reuse that the vector L1 provides.
          value: RATIO(${all_vector_flop} + ${wide_matrix_flop}, ${l2_bytes})
          unit: FLOP/byte
        FLOP per memory byte:
          about: Below the arithmetic peak divided by the memory peak, memory sets the best possible time.
          value: RATIO(${all_vector_flop} + ${wide_matrix_flop}, ${read_bytes} + ${write_bytes})
          unit: FLOP/byte

- id: 300
  title: Launch and occupancy
  data source:
  - metric_table:
      id: 301
      title: Size of the launch
      layout: range
      metric:
        Duration:
          about: Below some ten microseconds, launch cost distorts every busy share in these panels.
          value: ${ns}
          unit: ns
          same_as: 702 Kernel Time
        Cycles:
          about: The time base of every busy share; it is wrong if the number of dies is.
          value: ${cycles}
          unit: cycles
          same_as: 702 Kernel Time (Cycles)
        Work-items:
          about: All the parallelism that the launch offers.
          value: Grid_Size
          unit: work-items
          same_as: 701 Grid Size
        Workgroup size:
          about: Unless it is a multiple of the wave size, one wave of each group runs partly empty.
          value: Workgroup_Size
          unit: work-items
          same_as: 701 Workgroup Size
        Workgroups:
          about: As the launcher counted them; each stays on one compute unit.
          value: ${launched NUM_THREADGROUPS}
          unit: workgroups
          same_as: 601 Dispatched Workgroups
        Workgroups per CU:
          about: >-
            Below 1 some compute units get no work, and just above a small whole number the last round is nearly empty.
          value: RATIO(Grid_Size, Workgroup_Size * $cu_per_gpu)
          unit: workgroups
        Waves:
          about: Compare it with the peak of resident waves to see how many times the launch fills the device.
          value: ${launched WAVE}
          unit: waves
          same_as: 701 Total Wavefronts
        Lanes filled at launch:
          about: The share of lanes that get a work-item at all, before any branch.
          value: 100 * RATIO(Workgroup_Size, ${waves_per_group} * $wave_size)
          unit: "%"
        Waves switched out:
          about: Above 0 the kernel was pre-empted, and its timings include other work.
          value: SQ_WAVES_SAVED
          unit: waves
          same_as: 701 Saved Wavefronts
        Waves switched back in:
          about: Each had to reload its registers from memory after a pre-emption.
          value: SQ_WAVES_RESTORED
          unit: waves
          same_as: 701 Restored Wavefronts
  - metric_table:
      id: 302
      title: What each wave holds
      layout: range
      metric:
        Vector registers:
          about: Usually the first thing to limit how many waves fit.
          value: ${vgprs}
          unit: per lane
          same_as: 701 VGPRs
        Accumulator registers:
          about: They hold matrix results or spilled values, and limit occupancy too.
          value: Accum_VGPR
          unit: per lane
          same_as: 701 AGPRs
        Scalar registers:
          about: They rarely limit occupancy, but running out of them spills into vector registers.
          value: SGPR
          unit: per wave
          same_as: 701 SGPRs
        LDS allocated:
          about: Limits how many workgroups share a compute unit.
          value: LDS_Per_Workgroup
          unit: bytes per workgroup
          same_as: 701 LDS Allocation
        Scratch allocated:
          about: Above 0, spilled registers or private arrays live in memory.
          value: Scratch_Per_Workitem
          unit: bytes per work-item
          same_as: 701 Scratch Allocation
  - metric_table:
      id: 303
      title: Occupancy
      layout: range
      metric:
        Waves per CU:
          about: The mean over the whole kernel and device; far below both limits, the grid is small or uneven.
          value: RATIO(4 * SQ_WAVE_CYCLES, ${cu_cycles})
          unit: waves
        Limit set by registers:
          about: The most waves, in whole workgroups, whose vector and accumulator registers fit a compute unit.
          value: ${in_whole_groups $simd_per_cu * ${register_waves_per_simd}}
          unit: waves per CU
        Limit set by LDS:
          about: The most waves whose workgroups fit the LDS, going by the allocation that the profiler recorded.
          value: ${in_whole_groups ${lds_capacity} // LDS_Per_Workgroup * ${waves_per_group}}
          unit: waves per CU
        Compute units busy:
          about: >-
            The share of time in which a compute unit has any wave; low with a large grid, some groups run far longer
            than others.
          value: ${of_cu_time SQ_BUSY_CU_CYCLES}
          unit: "%"
          same_as: 601 SIMD Utilization
        Shader engines busy:
          about: Well above the figure for compute units, a few stragglers keep each engine going.
          value: 100 * RATIO(SQ_BUSY_CYCLES, ${cycles} * $se_per_gpu)
          unit: "%"
          same_as: 601 Shader Engine Utilization
  - metric_table:
      id: 304
      title: Why the next workgroup had to wait
      layout: range
      metric:
        No room for it:
          about: How often work was waiting for any resource, which is normal for a grid larger than the device.
          value: ${of_launcher_time SPI_RA_RES_STALL_CSN}
          unit: "%"
          same_as: 602 Scheduler-Pipe Stall Rate
        No wave slot:
          about: If this is the largest reason, occupancy is already as high as the hardware allows.
          value: ${of_cu_time SPI_RA_WAVE_SIMD_FULL_CSN}
          unit: "%"
          same_as: 602 Insufficient SIMD Waveslots
        No vector registers:
          about: If this is the largest reason, fewer registers per lane would let more waves in.
          value: ${of_cu_time SPI_RA_VGPR_SIMD_FULL_CSN}
          unit: "%"
          same_as: 602 Insufficient SIMD VGPRs
        No scalar registers:
          about: If this is the largest reason, look for many kernel arguments or uniform values kept live.
          value: ${of_cu_time SPI_RA_SGPR_SIMD_FULL_CSN}
          unit: "%"
          same_as: 602 Insufficient SIMD SGPRs
        No LDS:
          about: If this is the largest reason, smaller tiles would let more workgroups in.
          value: ${of_cu_time 4 * SPI_RA_LDS_CU_FULL_CSN}
          unit: "%"
          same_as: 602 Insufficient CU LDS
        No barrier:
          about: Each group of several waves takes a barrier, so fewer and larger groups avoid this.
          value: ${of_cu_time 4 * SPI_RA_BAR_CU_FULL_CSN}
          unit: "%"
          same_as: 602 Insufficient CU Barriers
        Workgroup cap reached:
          about: A compute unit held as many groups as it may, so larger groups would fill it better.
          value: ${of_cu_time 4 * SPI_RA_TGLIM_CU_FULL_CSN}
          unit: "%"
          same_as: 602 Reached CU Workgroup Limit
        Wave cap reached:
          about: A configured cap on waves, and no real shortage, held work back.
          value: ${of_cu_time 4 * SPI_RA_WVLIM_STALL_CSN}
          unit: "%"
          same_as: 602 Reached CU Wavefront Limit
        No scratch space:
          about: Waves waited for private memory, so a smaller stack would let more run.
          value: ${of_launcher_time SPI_RA_TMP_STALL_CSN}
          unit: "%"
          same_as: 602 Scratch Stall Rate
  - metric_table:
      id: 305
      title: Getting work onto the device
      layout: range
      metric:
        Device active:
          about: Well below 100, the measured interval includes idle time.
          value: 100 * RATIO(${cycles}, $GRBM_COUNT_PER_XCD)
          unit: "%"
          same_as: 601 Accelerator Utilization
        Launcher busy:
          about: The rest of the kernel's cycles pass before the first wave starts or after the last one ends.
          value: 100 * RATIO($GRBM_SPI_BUSY_PER_XCD, ${cycles})
          unit: "%"
          same_as: 601 Workgroup Manager Utilization
        Packet processor busy:
          about: The share of time in which a dispatch packet is being handled; it matters only for very short kernels.
          value: 100 * RATIO(CPC_CPC_STAT_BUSY, CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE)
          unit: "%"
          same_as: 502 CPC Utilization
        Packet processor stalled:
          about: The part of that busy time spent waiting on another unit.
          value: 100 * RATIO(CPC_CPC_STAT_STALL, CPC_CPC_STAT_BUSY)
          unit: "%"
          same_as: 502 CPC Stall Rate
        Packet fetcher stalled:
          about: High when reading the command queue from memory delays the launch.
          value: 100 * RATIO(CPF_CPF_STAT_STALL, CPF_CPF_STAT_BUSY)
          unit: "%"
          same_as: 501 CPF Stall

- id: 400
  title: Wave states
  data source:
  - metric_table:
      id: 401
      title: Where a wave's time goes
      layout: range
      metric:
        Executing:
          about: Time in which the wave has an instruction in a pipe; it falls as more waves share the pipes.
          value: ${of_wave_time SQ_ACTIVE_INST_ANY}
          unit: "%"
        Ready but not issued:
          about: >-
            The wave could run, but its pipe is taken: look for the busiest pipe, since more waves will not help.
          value: ${of_wave_time SQ_WAIT_INST_ANY}
          unit: "%"
        Not ready:
          about: >-
            The wave waits for memory or at a barrier: look at latencies and occupancy.
          value: ${of_wave_time SQ_WAIT_ANY}
          unit: "%"
        Agreement between passes:
          about: >-
            The three states over all wave time; far from 100, the profiler's runs differed and these shares are rough.
          value: 100 * RATIO(${wave_time}, SQ_WAVE_CYCLES)
          unit: "%"
        Wave lifetime:
          about: >-
            Waves that live only a few hundred cycles spend much of that starting up, and could each take more elements.
          value: RATIO(4 * SQ_WAVE_CYCLES, SQ_WAVES)
          unit: cycles
  - metric_table:
      id: 402
      title: Wave cycles
      layout: range
      metric:
        Resident:
          about: The lifetimes of all waves added up, for comparing two versions of a kernel.
          value: ${each 4 * SQ_WAVE_CYCLES}
          unit: (cycles + $normUnit)
          same_as: 702 Wave Cycles
        Cycles executing:
          about: Falls only with fewer or cheaper instructions.
          value: ${each 4 * SQ_ACTIVE_INST_ANY}
          unit: (cycles + $normUnit)
          same_as: 702 Active Cycles
        Cycles waiting to issue:
          about: Falls when work moves off the busiest pipe.
          value: ${each 4 * SQ_WAIT_INST_ANY}
          unit: (cycles + $normUnit)
          same_as: 702 Issue Wait Cycles
        Cycles waiting for results:
          about: Falls with better hit rates, earlier loads and fewer barriers.
          value: ${each 4 * SQ_WAIT_ANY}
          unit: (cycles + $normUnit)
          same_as: 702 Dependency Wait Cycles
  - metric_table:
      id: 403
      title: What an executing wave is doing
      layout: range
      metric:
        Vector and matrix work:
          about: In a kernel bound by arithmetic this should be most of the executing time.
          value: ${of_executing SQ_ACTIVE_INST_VALU}
          unit: "%"
        Scalar work:
          about: Loop counters, uniform addresses and scalar loads; unrolling reduces it.
          value: ${of_executing SQ_ACTIVE_INST_SCA}
          unit: "%"
        Vector memory work:
          about: Time spent sending loads and stores, without the wait for their data.
          value: ${of_executing SQ_ACTIVE_INST_VMEM + SQ_ACTIVE_INST_FLAT}
          unit: "%"
        LDS work:
          about: Time spent sending LDS instructions; wider ones reduce it.
          value: ${of_executing SQ_ACTIVE_INST_LDS}
          unit: "%"
        Branches and messages:
          about: A large share points to short loop bodies or many conditions.
          value: ${of_executing SQ_ACTIVE_INST_MISC}
          unit: "%"
  - metric_table:
      id: 404
      title: How long results take
      layout: range
      metric:
        Vector memory latency:
          about: The time that other waves or independent instructions must cover after each load or store.
          value: RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_VMEM)
          unit: cycles
          coll_level: SQ_INST_LEVEL_VMEM
          same_as: 1102 VMEM Latency
        Scalar memory latency:
          about: Every wave pays this at least once, to read its arguments.
          value: RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_SMEM)
          unit: cycles
          coll_level: SQ_INST_LEVEL_SMEM
          same_as: 1102 SMEM Latency
        LDS latency:
          about: Grows with bank conflicts and with the queue of other waves' accesses.
          value: RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_LDS)
          unit: cycles
          coll_level: SQ_INST_LEVEL_LDS
          same_as: 1202 LDS Latency
        Instruction fetch latency:
          about: Rises when the hot code no longer fits the instruction cache.
          value: RATIO(SQ_ACCUM_PREV_HIRES, SQ_IFETCH)
          unit: cycles
          coll_level: SQ_IFETCH_LEVEL
          same_as: 1302 Instruction Fetch Latency

- id: 500
  title: Instruction mix
  data source:
  - metric_table:
      id: 501
      title: Instructions by pipe
      layout: range
      metric:
        Instructions per wave:
          about: The length of the path that a wave takes through the kernel, loops included.
          value: RATIO(SQ_INSTS, SQ_WAVES)
          unit: instructions
          same_as: 702 Instructions per wavefront
        All instructions:
          about: Each counts once for its wave, however many lanes are active.
          value: ${each SQ_INSTS}
          unit: (instr + $normUnit)
        Vector and matrix:
          about: Everything issued to the vector pipes, moves and comparisons included.
          value: ${each SQ_INSTS_VALU}
          unit: (instr + $normUnit)
        Vector only:
          about: In a matrix product these are overhead, and compete with it for issue slots.
          value: ${each SQ_INSTS_VALU - ${mfma_instructions}}
          unit: (instr + $normUnit)
          same_as: 1001 VALU
        Matrix:
          about: At 0 in a matrix product, the fastest pipes are unused.
          value: ${each ${mfma_instructions}}
          unit: (instr + $normUnit)
          same_as: 1001 MFMA
        Scalar arithmetic:
          about: Work done once for a whole wave, including the masks of divergent branches.
          value: ${each SQ_INSTS_SALU}
          unit: (instr + $normUnit)
          same_as: 1001 SALU
        Scalar memory:
          about: Reads of arguments and of values that all lanes share.
          value: ${each SQ_INSTS_SMEM}
          unit: (instr + $normUnit)
          same_as: 1001 SMEM
        Vector memory:
          about: Loads, stores and atomics with an address for each lane; wider accesses need fewer.
          value: ${each SQ_INSTS_VMEM}
          unit: (instr + $normUnit)
        LDS:
          about: Shared-memory accesses, and the lane exchanges that go through the same unit.
          value: ${each SQ_INSTS_LDS}
          unit: (instr + $normUnit)
          same_as: 1001 LDS
        Branches:
          about: Many for each arithmetic instruction suggest unrolling.
          value: ${each SQ_INSTS_BRANCH}
          unit: (instr + $normUnit)
          same_as: 1001 Branch
        Arithmetic per memory instruction:
          about: How much vector work there is to overlap with each access.
          value: RATIO(SQ_INSTS_VALU, SQ_INSTS_VMEM)
          unit: instructions
  - metric_table:
      id: 502
      title: Vector memory instructions
      layout: range
      metric:
        Global loads:
          about: Reads through ordinary pointers.
          value: ${each TA_FLAT_READ_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Global/Generic Read
        Global stores:
          about: Writes through ordinary pointers.
          value: ${each TA_FLAT_WRITE_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Global/Generic Write
        Global atomics:
          about: Each goes at least to L2, so combining them within the workgroup first usually pays.
          value: ${each TA_FLAT_ATOMIC_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Global/Generic Atomic
        Buffer loads:
          about: >-
            Reloads of spilled values if the kernel has scratch; otherwise ordinary loads, as tuned libraries write
            them.
          value: ${each TA_BUFFER_READ_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Spill/Stack Read
        Buffer stores:
          about: Spills if the kernel has scratch; otherwise ordinary stores through a buffer descriptor.
          value: ${each TA_BUFFER_WRITE_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Spill/Stack Write
        Buffer atomics:
          about: Atomics through a buffer descriptor, which cost as much as global ones.
          value: ${each TA_BUFFER_ATOMIC_WAVEFRONTS_sum}
          unit: (instr + $normUnit)
          same_as: 1003 Spill/Stack Atomic
  - metric_table:
      id: 503
      title: Vector arithmetic by kind
      layout: range
      metric:
        F16 add:
          about: Half-precision additions that were not fused with a product.
          value: ${each ${valu ADD_F16}}
          unit: (instr + $normUnit)
          same_as: 1002 F16-ADD
        F16 multiply:
          about: Half-precision products that were not fused with an addition.
          value: ${each ${valu MUL_F16}}
          unit: (instr + $normUnit)
          same_as: 1002 F16-MUL
        F16 fused multiply-add:
          about: Two half-precision operations for the cost of one instruction.
          value: ${each ${valu FMA_F16}}
          unit: (instr + $normUnit)
          same_as: 1002 F16-FMA
        F16 transcendental:
          about: Half-precision roots, reciprocals, exponentials and the like, which take the pipe for longer.
          value: ${each ${valu TRANS_F16}}
          unit: (instr + $normUnit)
          same_as: 1002 F16-Trans
        F32 add:
          about: With as many separate products, the compiler may have been kept from fusing them.
          value: ${each ${valu ADD_F32}}
          unit: (instr + $normUnit)
          same_as: 1002 F32-ADD
        F32 multiply:
          about: Single-precision products that were not fused with an addition.
          value: ${each ${valu MUL_F32}}
          unit: (instr + $normUnit)
          same_as: 1002 F32-MUL
        F32 fused multiply-add:
          about: The vector peak assumes that all arithmetic is of this kind.
          value: ${each ${valu FMA_F32}}
          unit: (instr + $normUnit)
          same_as: 1002 F32-FMA
        F32 transcendental:
          about: Roots, reciprocals, exponentials and the like; every division needs one.
          value: ${each ${valu TRANS_F32}}
          unit: (instr + $normUnit)
          same_as: 1002 F32-Trans
        F64 add:
          about: In a single-precision kernel, look for a constant written without its f.
          value: ${each ${valu ADD_F64}}
          unit: (instr + $normUnit)
          same_as: 1002 F64-ADD
        F64 multiply:
          about: Double-precision products that were not fused with an addition.
          value: ${each ${valu MUL_F64}}
          unit: (instr + $normUnit)
          same_as: 1002 F64-MUL
        F64 fused multiply-add:
          about: Also counts the refinement steps of double-precision division and roots.
          value: ${each ${valu FMA_F64}}
          unit: (instr + $normUnit)
          same_as: 1002 F64-FMA
        F64 transcendental:
          about: Each usually starts a long sequence for one division or root.
          value: ${each ${valu TRANS_F64}}
          unit: (instr + $normUnit)
          same_as: 1002 F64-Trans
        32-bit integer:
          about: Mostly index arithmetic, which can often move out of the inner loop.
          value: ${each ${valu INT32}}
          unit: (instr + $normUnit)
          same_as: 1002 INT32
        64-bit integer:
          about: Mostly pointer arithmetic; 32-bit offsets from a shared base are cheaper.
          value: ${each ${valu INT64}}
          unit: (instr + $normUnit)
          same_as: 1002 INT64
        Conversions:
          about: Changes of type, which take a slot and do no arithmetic.
          value: ${each ${valu CVT}}
          unit: (instr + $normUnit)
          same_as: 1002 Conversion
  - metric_table:
      id: 504
      title: Matrix instructions by input type
      layout: range
      metric:
        Matrix on F16:
          about: Tile products of half-precision inputs.
          value: ${each ${valu MFMA_F16}}
          unit: (instr + $normUnit)
          same_as: 1004 MFMA-F16
        Matrix on BF16:
          about: Tile products of bfloat16 inputs.
          value: ${each ${valu MFMA_BF16}}
          unit: (instr + $normUnit)
          same_as: 1004 MFMA-BF16
        Matrix on F32:
          about: Tile products of single-precision inputs, several times slower than those of 16 bits.
          value: ${each ${valu MFMA_F32}}
          unit: (instr + $normUnit)
          same_as: 1004 MFMA-F32
        Matrix on F64:
          about: Tile products of double-precision inputs.
          value: ${each ${valu MFMA_F64}}
          unit: (instr + $normUnit)
          same_as: 1004 MFMA-F64
        Matrix on I8:
          about: Tile products of 8-bit integers.
          value: ${each ${valu MFMA_I8}}
          unit: (instr + $normUnit)
          same_as: 1004 MFMA-I8
        Matrix on F8:
          about: Tile products of 8-bit floating-point inputs.
          value: ${each ${valu MFMA_F8}}
          unit: (instr + $normUnit)
          only: [gfx940, gfx941, gfx942, gfx950]
          same_as: 1004 MFMA-F8
        Matrix on F6 and F4:
          about: Tile products of 6-bit and 4-bit floating-point inputs.
          value: ${each ${valu MFMA_F6F4}}
          unit: (instr + $normUnit)
          only: gfx950
          same_as: 1004 MFMA-F6F4

- id: 600
  title: Vector and matrix pipes
  data source:
  - metric_table:
      id: 601
      title: Use of the pipes
      layout: range
      metric:
        Cycles per vector instruction:
          about: Most take 4; more means transcendentals or other slow instructions.
          value: RATIO(4 * SQ_ACTIVE_INST_VALU, SQ_INSTS_VALU)
          unit: cycles
        Active lanes:
          about: Lanes missing from the average vector instruction are lost to divergence or to partly filled waves.
          value: RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU)
          unit: lanes
          same_as: 1102 VALU Active Threads
        Lanes switched off:
          about: The share of vector pipe time that regrouping the work by branch could win back.
          value: 100 - 100 * RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU * $wave_size)
          unit: "%"
        Vector memory issue busy:
          about: How much of the time goes to handing addresses and data to the memory pipe.
          value: ${of_cu_time SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM}
          unit: "%"
          same_as: 1102 VMEM Utilization
        Branch unit busy:
          about: Significant only where control flow outweighs arithmetic.
          value: ${of_cu_time SQ_ACTIVE_INST_MISC}
          unit: "%"
          same_as: 1102 Branch Utilization
        Cycles per matrix instruction:
          about: Shows the tile size in use; longer instructions leave more room to issue loads beside them.
          value: RATIO(${mfma_cycles}, ${mfma_instructions})
          unit: cycles
          same_as: 1102 MFMA Instruction Cycles
        Vector instructions per matrix one:
          about: At 4 cycles each, these must fit within a matrix instruction's cycles to keep that pipe fed.
          value: RATIO(SQ_INSTS_VALU - ${mfma_instructions}, ${mfma_instructions})
          unit: instructions
        Double-precision share:
          about: The part of the vector floating-point work that a narrower type could speed up.
          value: 100 * RATIO(${vector_flop F64}, ${all_vector_flop})
          unit: "%"
        Transcendental share:
          about: These take several times as long as an addition, so a small share can fill much of the pipe.
          value: 100 * RATIO(${valu TRANS_F16} + ${valu TRANS_F32} + ${valu TRANS_F64}, SQ_INSTS_VALU)
          unit: "%"
  - metric_table:
      id: 602
      title: Operations done
      layout: range
      metric:
        F16 operations:
          about: Half-precision work on both kinds of pipe, counting inactive lanes too.
          value: ${each ${vector_flop F16} + ${matrix_ops F16}}
          unit: (ops + $normUnit)
          same_as: 1103 F16 OPs
        BF16 operations:
          about: Counted on the matrix pipes only.
          value: ${each ${matrix_ops BF16}}
          unit: (ops + $normUnit)
          same_as: 1103 BF16 OPs
        F32 operations:
          about: Far above what the algorithm needs, work is repeated or padded.
          value: ${each ${vector_flop F32} + ${matrix_ops F32}}
          unit: (ops + $normUnit)
          same_as: 1103 F32 OPs
        F64 operations:
          about: Should be 0 in a kernel that is meant to be single precision.
          value: ${each ${vector_flop F64} + ${matrix_ops F64}}
          unit: (ops + $normUnit)
          same_as: 1103 F64 OPs
        Integer operations:
          about: Index arithmetic and 8-bit matrix work together.
          value: ${each 64 * (${valu INT32} + ${valu INT64}) + ${matrix_ops I8}}
          unit: (ops + $normUnit)
          same_as: 1103 IOPs (Total)

- id: 700
  title: LDS
  data source:
  - metric_table:
      id: 701
      title: Conflicts and cost of shared memory
      layout: range
      metric:
        Lost to conflicts:
          about: The share of the LDS's busy time that padding or swizzling the layout could remove.
          value: 100 * RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE)
          unit: "%"
        Conflicts per access:
          about: 1 means that two lanes meet in a bank on average, and 31 that all of a half wave do.
          value: RATIO(SQ_LDS_BANK_CONFLICT, ${lds_useful_cycles})
          unit: extra cycles
          same_as: 1202 Bank Conflicts/Access
        Cycles per instruction:
          about: Grows with the width of the access, which is good, and with conflicts, which is not.
          value: RATIO(SQ_LDS_IDX_ACTIVE, SQ_INSTS_LDS)
          unit: cycles
        Busy cycles:
          about: All the time that the LDS spends on accesses, conflicts included.
          value: ${each SQ_LDS_IDX_ACTIVE}
          unit: (cycles + $normUnit)
          same_as: 1202 Index Accesses
        Bank conflict cycles:
          about: Spent because lanes wanted different words of one bank.
          value: ${each SQ_LDS_BANK_CONFLICT}
          unit: (cycles + $normUnit)
          same_as: 1202 Bank Conflict
        Address conflict cycles:
          about: Spent because lanes updated the very same word, as in a histogram.
          value: ${each SQ_LDS_ADDR_CONFLICT}
          unit: (cycles + $normUnit)
          same_as: 1202 Addr Conflict
        Misalignment cycles:
          about: Spent on wide accesses that do not start at a multiple of their size.
          value: ${each SQ_LDS_UNALIGNED_STALL}
          unit: (cycles + $normUnit)
          same_as: 1202 Unaligned Stall
        Returning atomic cycles:
          about: Spent on atomics whose old value is used; those that discard it are cheaper.
          value: ${each SQ_LDS_ATOMIC_RETURN}
          unit: (cycles + $normUnit)
          same_as: 1202 Atomic Return Cycles
        Accesses out of range:
          about: Anything above 0 suggests an indexing bug.
          value: ${each SQ_LDS_MEM_VIOLATIONS}
          unit: (accesses + $normUnit)
          same_as: 1202 Mem Violations
        LDS loads:
          about: Their ratio to stores shows how often each staged value is reused.
          value: ${each SQ_INSTS_LDS_LOAD}
          unit: (instr + $normUnit)
          only: gfx950
          same_as: 1202 LDS LOAD
        LDS stores:
          about: The cost of staging data through registers.
          value: ${each SQ_INSTS_LDS_STORE}
          unit: (instr + $normUnit)
          only: gfx950
          same_as: 1202 LDS STORE
        LDS atomics:
          about: Updates within a workgroup, far cheaper than global atomics.
          value: ${each SQ_INSTS_LDS_ATOMIC}
          unit: (instr + $normUnit)
          only: gfx950
          same_as: 1202 LDS ATOMIC

- id: 800
  title: Instruction and scalar caches
  data source:
  - metric_table:
      id: 801
      title: Instruction cache
      layout: range
      metric:
        Instruction hit rate:
          about: Close to 100 in any long kernel, unless unrolling or inlining has outgrown the cache.
          value: 100 * RATIO(SQC_ICACHE_HITS, SQC_ICACHE_HITS + SQC_ICACHE_MISSES + SQC_ICACHE_MISSES_DUPLICATE)
          unit: "%"
          same_as: 1302 Cache Hit Rate
        Instruction requests:
          about: Each brings several instructions; taken branches cause extra ones.
          value: ${each SQC_ICACHE_REQ}
          unit: (requests + $normUnit)
          same_as: 1302 Req
        Instruction misses:
          about: Lines read from L2; beyond the code's size for each cache, code is being evicted.
          value: ${each SQC_ICACHE_MISSES}
          unit: (requests + $normUnit)
          same_as: 1302 Misses - Non Duplicated
        Instruction misses already pending:
          about: Waves that waited for a line another had asked for, as at the start of a kernel.
          value: ${each SQC_ICACHE_MISSES_DUPLICATE}
          unit: (requests + $normUnit)
          same_as: 1302 Misses - Duplicated
        Instruction cache load:
          about: Requests against the one per cycle that a cache, shared by neighbouring compute units, can serve.
          value: 100 * RATIO(${per_ns SQC_ICACHE_REQ}, ${ghz} * $sqc_per_gpu)
          unit: "%"
          same_as: 1301 Bandwidth Utilization
        Instruction traffic from L2:
          about: The L2 bandwidth that code takes from data.
          value: ${per_ns 64 * SQC_TC_INST_REQ}
          unit: GB/s
          same_as: 1303 L1I-L2 Bandwidth
  - metric_table:
      id: 802
      title: Scalar data cache
      layout: range
      metric:
        Scalar hit rate:
          about: Low when waves read large tables through uniform addresses.
          value: 100 * RATIO(SQC_DCACHE_HITS, SQC_DCACHE_HITS + SQC_DCACHE_MISSES + SQC_DCACHE_MISSES_DUPLICATE)
          unit: "%"
          same_as: 1402 Cache Hit Rate
        Scalar requests:
          about: Many per wave suggest that constants are read again inside a loop.
          value: ${each SQC_DCACHE_REQ}
          unit: (requests + $normUnit)
          same_as: 1402 Req
        Scalar misses:
          about: Each stops a whole wave for a trip to L2.
          value: ${each SQC_DCACHE_MISSES}
          unit: (requests + $normUnit)
          same_as: 1402 Misses - Non Duplicated
        Scalar misses already pending:
          about: They wait like a miss, but add no traffic.
          value: ${each SQC_DCACHE_MISSES_DUPLICATE}
          unit: (requests + $normUnit)
          same_as: 1402 Misses- Duplicated
        Single-word scalar reads:
          about: If these are most requests, placing constants side by side lets one read fetch several.
          value: ${each SQC_DCACHE_REQ_READ_1}
          unit: (requests + $normUnit)
          same_as: 1402 Read Req (1 DWord)
        Scalar cache load:
          about: Requests against the one per cycle that each cache can serve.
          value: 100 * RATIO(${per_ns SQC_DCACHE_REQ}, ${ghz} * $sqc_per_gpu)
          unit: "%"
          same_as: 1401 Bandwidth Utilization
        Scalar traffic with L2:
          about: The L2 bandwidth that uniform data takes.
          value: ${per_ns 64 * (SQC_TC_DATA_READ_REQ + SQC_TC_DATA_WRITE_REQ + SQC_TC_DATA_ATOMIC_REQ)}
          unit: GB/s
          same_as: 1403 sL1D-L2 BW
        Cycles blocked by L2:
          about: Time in which these caches could not send a miss on, because the path to L2 was full.
          value: ${each SQC_TC_STALL}
          unit: (cycles + $normUnit)
          same_as: 1403 Stall Cycles

- id: 900
  title: Vector L1
  data source:
  - metric_table:
      id: 901
      title: Access pattern
      layout: range
      metric:
        Hit rate:
          about: >-
            The share of line accesses that send nothing to L2; a streaming kernel gets some just from neighbouring
            lanes.
          value: 100 - 100 * RATIO(${l1_requests_to_l2}, TCP_TOTAL_CACHE_ACCESSES_sum)
          unit: "%"
          same_as: 1603 Cache Hit Rate
        Coalescing:
          about: >-
            Runs from 25, when each lane is handled alone, to 100, when four go together; wide accesses can score low
            even if contiguous.
          value: 1600 * RATIO(TA_TOTAL_WAVEFRONTS_sum, TCP_TOTAL_ACCESSES_sum)
          unit: "%"
          same_as: 1601 Coalescing
        Line accesses per instruction:
          about: Approaches the wave size when every lane touches a line of its own.
          value: RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, TA_TOTAL_WAVEFRONTS_sum)
          unit: accesses
        L2 requests per instruction:
          about: Far above a wave's useful bytes divided by the line size, most of each fetched line is wasted.
          value: RATIO(${l1_requests_to_l2}, TA_TOTAL_WAVEFRONTS_sum)
          unit: requests
        Line accesses:
          about: The tag look-ups that remain after coalescing.
          value: ${each TCP_TOTAL_CACHE_ACCESSES_sum}
          unit: (accesses + $normUnit)
          same_as: 1603 Cache Accesses
        Read accesses:
          about: What the address unit asks to read, before accesses to one line are merged.
          value: ${each TCP_TOTAL_READ_sum}
          unit: (accesses + $normUnit)
          same_as: 1603 Read Req
        Write accesses:
          about: What the address unit asks to write; all of it goes through to L2.
          value: ${each TCP_TOTAL_WRITE_sum}
          unit: (accesses + $normUnit)
          same_as: 1603 Write Req
        Atomic accesses:
          about: This cache only passes them on, so none can hit.
          value: ${each TCP_TOTAL_ATOMIC_WITH_RET_sum + TCP_TOTAL_ATOMIC_WITHOUT_RET_sum}
          unit: (accesses + $normUnit)
          same_as: 1603 Atomic Req
        Invalidations:
          about: More than a few for each compute unit mean that fences keep emptying the cache.
          value: ${each TCP_TOTAL_WRITEBACK_INVALIDATES_sum}
          unit: (events + $normUnit)
          same_as: 1603 Invalidations
  - metric_table:
      id: 902
      title: Stalls along the memory pipe
      layout: range
      metric:
        Cache active:
          about: The share of its clocked time in which the cache has any request in hand.
          value: ${of_l1_time TCP_GATE_EN2_sum}
          unit: "%"
          same_as: 1601 Utilization
        Waiting for data from L2:
          about: Accesses are held up behind a line that is still on its way, so the cause lies further out.
          value: ${of_l1_time TCP_PENDING_STALL_CYCLES_sum}
          unit: "%"
          same_as: 1602 Stalled on L2 Data
        Waiting to send to L2:
          about: L2 is not taking requests as fast as they come.
          value: ${of_l1_time TCP_TCR_TCP_STALL_CYCLES_sum}
          unit: "%"
          same_as: 1602 Stalled on L2 Req
        Tag conflicts on reads:
          about: Lanes read lines that share a tag bank, which strides of a large power of two bring about.
          value: ${of_l1_time TCP_READ_TAGCONFLICT_STALL_CYCLES_sum}
          unit: "%"
          same_as: 1602 Tag RAM Stall (Read)
        Tag conflicts on writes:
          about: Lanes write lines that share a tag bank; padding the rows spreads them.
          value: ${of_l1_time TCP_WRITE_TAGCONFLICT_STALL_CYCLES_sum}
          unit: "%"
          same_as: 1602 Tag RAM Stall (Write)
        Tag conflicts on atomics:
          about: Lanes update lines that share a tag bank.
          value: ${of_l1_time TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES_sum}
          unit: "%"
          same_as: 1602 Tag RAM Stall (Atomic)
        Addresses held up by the cache:
          about: The part of the address unit's busy time that is really the cache's.
          value: ${of_cu_time TA_ADDR_STALLED_BY_TC_CYCLES_sum}
          unit: "%"
          same_as: 1501 Address Stall
        Store data held up by the cache:
          about: Stores arrive faster than the cache can pass them on.
          value: ${of_cu_time TA_DATA_STALLED_BY_TC_CYCLES_sum}
          unit: "%"
          same_as: 1501 Data Stall
        Addresses held up by the return path:
          about: So many loads are outstanding that no more can be accepted.
          value: ${of_cu_time TA_ADDR_STALLED_BY_TD_CYCLES_sum}
          unit: "%"
          same_as: 1501 Data-Processor → Address Stall
        Return path busy:
          about: The time in which loaded data is awaited or being written to registers.
          value: ${of_cu_time TD_TD_BUSY_sum}
          unit: "%"
          same_as: 1504 Data-Return Busy
        Return path waiting for the cache:
          about: Close to the busy figure, the path is mostly waiting on misses and is no limit itself.
          value: ${of_cu_time TD_TC_STALL_sum}
          unit: "%"
          same_as: 1504 Cache RAM → Data-Return Stall
  - metric_table:
      id: 903
      title: Traffic to L2
      layout: range
      metric:
        Bandwidth to L2:
          about: What all the vector L1 caches together ask of L2.
          value: ${per_ns ${l1_line} * TCP_TCC_READ_REQ_sum + 64 * (TCP_TCC_WRITE_REQ_sum + ${l1_atomics_to_l2})}
          unit: GB/s
          same_as: 1603 L1-L2 BW
        Reads sent to L2:
          about: The read misses; tiling through LDS reduces them.
          value: ${each TCP_TCC_READ_REQ_sum}
          unit: (requests + $normUnit)
          same_as: 1603 L1-L2 Read
        Writes sent to L2:
          about: Fewest when each wave writes whole lines.
          value: ${each TCP_TCC_WRITE_REQ_sum}
          unit: (requests + $normUnit)
          same_as: 1603 L1-L2 Write
        Atomics sent to L2:
          about: Those for one address are served one after another.
          value: ${each ${l1_atomics_to_l2}}
          unit: (requests + $normUnit)
          same_as: 1603 L1-L2 Atomic
        Read latency to L2:
          about: What a miss costs, including any trip beyond L2.
          value: RATIO(TCP_TCC_READ_REQ_LATENCY_sum, TCP_TCC_READ_REQ_sum + TCP_TCC_ATOMIC_WITH_RET_REQ_sum)
          unit: cycles
          only: [gfx908, gfx90a]
          same_as: 1603 L1-L2 Read Latency
        Write latency to L2:
          about: How long a fence must wait for the last store.
          value: RATIO(TCP_TCC_WRITE_REQ_LATENCY_sum, TCP_TCC_WRITE_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum)
          unit: cycles
          only: [gfx908, gfx90a]
          same_as: 1603 L1-L2 Write Latency

- id: 1000
  title: Address translation
  data source:
  - metric_table:
      id: 1001
      title: First-level translation cache
      layout: range
      metric:
        Translation hit rate:
          about: Falls when a compute unit touches many pages at once, as gathers over a large array do.
          value: 100 * RATIO(TCP_UTCL1_TRANSLATION_HIT_sum, TCP_UTCL1_REQUEST_sum)
          unit: "%"
          same_as: 1605 Hit Ratio
        Translations:
          about: Every vector memory access needs one before the cache is searched.
          value: ${each TCP_UTCL1_REQUEST_sum}
          unit: (requests + $normUnit)
          same_as: 1605 Req
        Translation misses:
          about: Each adds a trip to the shared translation cache, or a page walk, to its access.
          value: ${each TCP_UTCL1_TRANSLATION_MISS_sum}
          unit: (requests + $normUnit)
          same_as: 1605 Translation Misses
        Misses per thousand instructions:
          about: How often a memory instruction pays for that; sorting indices or using larger pages lowers it.
          value: 1000 * RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, TA_TOTAL_WAVEFRONTS_sum)
          unit: misses
        Permission misses:
          about: The page was known, but not for this kind of access; expect 0.
          value: ${each TCP_UTCL1_PERMISSION_MISS_sum}
          unit: (requests + $normUnit)
          same_as: 1605 Permission Misses
        Stalled by thrashing:
          about: More pages are in use at once than the cache can hold.
          value: ${each TCP_UTCL1_THRASHING_STALL_sum}
          unit: (cycles + $normUnit)
          only: gfx950
          same_as: 1606 Thrashing Stall
        Stalled by the second level:
          about: The shared translation cache could take no more misses.
          value: ${each TCP_UTCL1_STALL_UTCL2_REQ_OUT_OF_CREDITS_sum}
          unit: (cycles + $normUnit)
          only: gfx950
          same_as: 1606 UTCL2 Stall

- id: 1100
  title: L2
  data source:
  - metric_table:
      id: 1101
      title: Hits and load
      layout: range
      metric:
        L2 hit rate:
          about: >-
            Low although data is reused, the workgroups that share it run too far apart in time or on different dies.
          value: 100 * RATIO(TCC_HIT_sum, TCC_HIT_sum + TCC_MISS_sum)
          unit: "%"
          same_as: 1703 Cache Hit
        Channels busy:
          about: The share of time in which a channel has any request in hand, waiting included.
          value: 100 * RATIO(TCC_BUSY_sum, $total_l2_chan * ${cycles})
          unit: "%"
          same_as: 1701 Utilization
        Bytes passed on:
          about: Traffic beyond L2 as a share of the lines asked of it; the rest is what L2 saves.
          value: 100 * RATIO(${read_bytes} + ${write_bytes}, ${l2_bytes})
          unit: "%"
        Atomic share:
          about: If it is large, look at the spread over channels for a contended address.
          value: 100 * RATIO(TCC_ATOMIC_sum, TCC_REQ_sum)
          unit: "%"
  - metric_table:
      id: 1102
      title: Requests
      layout: range
      metric:
        All requests:
          about: From the vector, scalar and instruction caches together.
          value: ${each TCC_REQ_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Req
        Reads:
          about: Times the line size and over the size of the input, how often that input is read.
          value: ${each TCC_READ_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Read Req
        Writes:
          about: Far more than the output has lines, stores are partial or repeated.
          value: ${each TCC_WRITE_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Write Req
        Atomics:
          about: Updates that reach L2, after those of a wave to one line are merged.
          value: ${each TCC_ATOMIC_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Atomic Req
        Hits:
          about: Requests that caused no new trip to memory.
          value: ${each TCC_HIT_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Hits
        Misses:
          about: At least one for each line that the kernel touches; the excess is lost reuse.
          value: ${each TCC_MISS_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Misses
        Streaming requests:
          about: Marked as not worth keeping, so this shows whether non-temporal hints took effect.
          value: ${each TCC_STREAMING_REQ_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Streaming Req
        Uncached requests:
          about: They go past the cache every time, as accesses to fine-grained allocations may.
          value: ${each TCC_UC_REQ_sum}
          unit: (requests + $normUnit)
          same_as: 1703 UC Req
        Coherence probes:
          about: Another device or the host is touching lines held here.
          value: ${each TCC_PROBE_sum}
          unit: (requests + $normUnit)
          same_as: 1703 Probe Req
  - metric_table:
      id: 1103
      title: Lines leaving
      layout: range
      metric:
        Lines written back:
          about: More than the output has, lines leave before they are complete and are written twice.
          value: ${each TCC_WRITEBACK_sum}
          unit: (lines + $normUnit)
          same_as: 1703 Writeback
        Evicted for room:
          about: Above 0, the working set does not fit.
          value: ${each TCC_NORMAL_EVICT_sum}
          unit: (lines + $normUnit)
          same_as: 1703 Evict (Internal)
        Written back on request:
          about: Flushed by a release fence or by the end of the kernel.
          value: ${each TCC_ALL_TC_OP_WB_WRITEBACK_sum}
          unit: (lines + $normUnit)
          same_as: 1703 Writeback (vL1D Req)
        Invalidated on request:
          about: Dropped by an acquire fence, and so read again if still needed.
          value: ${each TCC_ALL_TC_OP_INV_EVICT_sum}
          unit: (lines + $normUnit)
          same_as: 1703 Evict (vL1D Req)

- id: 1200
  title: Fabric and HBM
  data source:
  - metric_table:
      id: 1201
      title: Traffic beyond L2
      layout: range
      metric:
        Read bandwidth:
          about: >-
            What L2 reads from HBM, the host or other devices; a last-level cache, where there is one, serves part of
            it.
          value: ${per_ns ${read_bytes}}
          unit: GB/s
          same_as: 201 L2-Fabric Read BW
        Write bandwidth:
          about: Write-backs, uncached stores and atomics, which share the memory peak with reads.
          value: ${per_ns ${write_bytes}}
          unit: GB/s
          same_as: 201 L2-Fabric Write BW
        Bytes read:
          about: Over the size of the input, how many times it is fetched.
          value: ${each ${read_bytes}}
          unit: (bytes + $normUnit)
        Bytes written:
          about: Beyond the size of the output, look for spills or partly written lines.
          value: ${each ${write_bytes}}
          unit: (bytes + $normUnit)
        Bytes per read:
          about: Small requests reach less of the peak bandwidth.
          value: RATIO(${read_bytes}, ${fabric RDREQ_sum})
          unit: bytes
        Bytes per write:
          about: 64 when lines are written whole, and 32 when stores are scattered.
          value: RATIO(${write_bytes}, ${fabric WRREQ_sum})
          unit: bytes
        Atomics sent on:
          about: Atomics that L2 could not perform itself, each a round trip to memory.
          value: ${each ${fabric ATOMIC_sum}}
          unit: (requests + $normUnit)
          same_as: 1706 Atomic
  - metric_table:
      id: 1202
      title: Where it goes
      layout: range
      metric:
        Reads from local memory:
          about: >-
            The rest come from the host or another device, over a far slower link; noise between passes can lift it past
            100.
          value: ${of_fabric_reads ${fabric RDREQ_DRAM_sum}}
          unit: "%"
          same_as: 1702 HBM Read Traffic
        Writes to local memory:
          about: The rest go to the host or another device.
          value: ${of_fabric_writes ${fabric WRREQ_DRAM_sum}}
          unit: "%"
          same_as: 1702 HBM Write and Atomic Traffic
        Remote reads:
          about: A few fetch the arguments; many mean that an input was never moved to this device.
          value: ${each MAX(${fabric RDREQ_sum} - ${fabric RDREQ_DRAM_sum}, 0)}
          unit: (requests + $normUnit)
          same_as: 1706 Remote Read
        Remote writes:
          about: Many mean that an output lives on the host or another device.
          value: ${each MAX(${fabric WRREQ_sum} - ${fabric WRREQ_DRAM_sum}, 0)}
          unit: (requests + $normUnit)
          same_as: 1706 Remote Write and Atomic
        Uncached reads:
          about: Reads of memory that L2 may not keep, so every reuse is paid again.
          value: ${each ${fabric RD_UNCACHED_32B_sum}}
          unit: (32-byte pieces + $normUnit)
          same_as: 1706 Read (Uncached)
        Uncached writes:
          about: Writes that L2 may not gather into whole lines.
          value: ${each ${fabric WR_UNCACHED_32B_sum}}
          unit: (32-byte pieces + $normUnit)
          same_as: 1706 Write and Atomic (Uncached)
  - metric_table:
      id: 1203
      title: Latency and queues
      layout: range
      metric:
        Read latency:
          about: Rises steeply as memory nears its bandwidth, and is high throughout for remote data.
          value: RATIO(${fabric RDREQ_LEVEL_sum}, ${fabric RDREQ_sum})
          unit: cycles
          same_as: 1702 Read Latency
        Write latency:
          about: Waves feel it only at fences, or once the write queues fill.
          value: RATIO(${fabric WRREQ_LEVEL_sum}, ${fabric WRREQ_sum})
          unit: cycles
          same_as: 1702 Write and Atomic Latency
        Atomic latency:
          about: Far above the read latency, atomics are queuing for the same addresses.
          value: RATIO(${fabric ATOMIC_LEVEL_sum}, ${fabric ATOMIC_sum})
          unit: cycles
          same_as: 1702 Atomic Latency
        Reads in flight per channel:
          about: Bandwidth is this over the latency, so if both are low the kernel needs more loads under way at once.
          value: RATIO(${fabric RDREQ_LEVEL_sum}, $total_l2_chan * ${cycles})
          unit: requests
        Write queue full:
          about: The share of L2's busy time in which it had as many writes outstanding as it can.
          value: ${of_l2_time TCC_TOO_MANY_EA_WRREQS_STALL_sum}
          unit: "%"
          same_as: 1705 Write - Credit Starvation
        Reads held up by HBM:
          about: Local memory could take no more reads, which is direct evidence of its limit.
          value: ${of_l2_time ${fabric RDREQ_DRAM_CREDIT_STALL_sum}}
          unit: "%"
          only: [gfx908, gfx950]
          same_as: 1705 Read - HBM Stall
        Writes held up by HBM:
          about: Local memory could take no more writes.
          value: ${of_l2_time ${fabric WRREQ_DRAM_CREDIT_STALL_sum}}
          unit: "%"
          only: [gfx908, gfx950]
          same_as: 1705 Write - HBM Stall

- id: 1300
  title: L2 channels
  data source:
  - metric_table:
      id: 1301
      title: Requests to each channel (counts per normal unit)
      layout: channel_load
      metric:
        "::_1":
          about: >-
            Addresses are dealt out over the channels, so one with a far larger share of the requests than the others
            points to a contended address or to a stride of a large power of two.
          load: 100 * RATIO(TCC_REQ[::_1], TCC_REQ_sum)
          hits: 100 * RATIO(TCC_HIT[::_1], TCC_HIT[::_1] + TCC_MISS[::_1])
          reads: TCC_READ[::_1]
          writes: TCC_WRITE[::_1]
          atomics: TCC_ATOMIC[::_1]
        placeholder_range: {"::_1": $total_l2_chan}
  - metric_table:
      id: 1302
      title: Requests from each channel to memory (counts per normal unit)
      layout: channel_fabric
      metric:
        "::_1":
          reads: ${fabric RDREQ[::_1]}
          writes: ${fabric WRREQ[::_1]}
          reads_in_flight: ${fabric RDREQ_LEVEL[::_1]}
          writes_in_flight: ${fabric WRREQ_LEVEL[::_1]}
        placeholder_range: {"::_1": $total_l2_chan}
