# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 300
  title: Launch and occupancy
  metrics_description:
    Duration: Below some ten microseconds, launch cost distorts every busy share in
      these panels.
    Cycles: The time base of every busy share; it is wrong if the number of dies is.
    Work-items: All the parallelism that the launch offers.
    Workgroup size: Unless it is a multiple of the wave size, one wave of each group
      runs partly empty.
    Workgroups: As the launcher counted them; each stays on one compute unit.
    Workgroups per CU: Below 1 some compute units get no work, and just above a small
      whole number the last round is nearly empty.
    Waves: Compare it with the peak of resident waves to see how many times the launch
      fills the device.
    Lanes filled at launch: The share of lanes that get a work-item at all, before
      any branch.
    Waves switched out: Above 0 the kernel was pre-empted, and its timings include
      other work.
    Waves switched back in: Each had to reload its registers from memory after a pre-emption.
    Vector registers: Usually the first thing to limit how many waves fit.
    Accumulator registers: They hold matrix results or spilled values, and limit occupancy
      too.
    Scalar registers: They rarely limit occupancy, but running out of them spills
      into vector registers.
    LDS allocated: Limits how many workgroups share a compute unit.
    Scratch allocated: Above 0, spilled registers or private arrays live in memory.
    Waves per CU: The mean over the whole kernel and device; far below both limits,
      the grid is small or uneven.
    Limit set by registers: The most waves, in whole workgroups, whose vector and
      accumulator registers fit a compute unit.
    Limit set by LDS: The most waves whose workgroups fit the LDS, going by the allocation
      that the profiler recorded.
    Compute units busy: The share of time in which a compute unit has any wave; low
      with a large grid, some groups run far longer than others.
    Shader engines busy: Well above the figure for compute units, a few stragglers
      keep each engine going.
    No room for it: How often work was waiting for any resource, which is normal for
      a grid larger than the device.
    No wave slot: If this is the largest reason, occupancy is already as high as the
      hardware allows.
    No vector registers: If this is the largest reason, fewer registers per lane would
      let more waves in.
    No scalar registers: If this is the largest reason, look for many kernel arguments
      or uniform values kept live.
    No LDS: If this is the largest reason, smaller tiles would let more workgroups
      in.
    No barrier: Each group of several waves takes a barrier, so fewer and larger groups
      avoid this.
    Workgroup cap reached: A compute unit held as many groups as it may, so larger
      groups would fill it better.
    Wave cap reached: A configured cap on waves, and no real shortage, held work back.
    No scratch space: Waves waited for private memory, so a smaller stack would let
      more run.
    Device active: Well below 100, the measured interval includes idle time.
    Launcher busy: The rest of the kernel's cycles pass before the first wave starts
      or after the last one ends.
    Packet processor busy: The share of time in which a dispatch packet is being handled;
      it matters only for very short kernels.
    Packet processor stalled: The part of that busy time spent waiting on another
      unit.
    Packet fetcher stalled: High when reading the command queue from memory delays
      the launch.
  data source:
  - metric_table:
      id: 301
      title: Size of the launch
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Duration:
          avg: AVG(End_Timestamp - Start_Timestamp)
          min: MIN(End_Timestamp - Start_Timestamp)
          max: MAX(End_Timestamp - Start_Timestamp)
          unit: ns
        Cycles:
          avg: AVG($GRBM_GUI_ACTIVE_PER_XCD)
          min: MIN($GRBM_GUI_ACTIVE_PER_XCD)
          max: MAX($GRBM_GUI_ACTIVE_PER_XCD)
          unit: cycles
        Work-items:
          avg: AVG(Grid_Size)
          min: MIN(Grid_Size)
          max: MAX(Grid_Size)
          unit: work-items
        Workgroup size:
          avg: AVG(Workgroup_Size)
          min: MIN(Workgroup_Size)
          max: MAX(Workgroup_Size)
          unit: work-items
        Workgroups:
          avg: AVG(SPI_CSN_NUM_THREADGROUPS)
          min: MIN(SPI_CSN_NUM_THREADGROUPS)
          max: MAX(SPI_CSN_NUM_THREADGROUPS)
          unit: workgroups
        Workgroups per CU:
          avg: AVG(RATIO(Grid_Size, Workgroup_Size * $cu_per_gpu))
          min: MIN(RATIO(Grid_Size, Workgroup_Size * $cu_per_gpu))
          max: MAX(RATIO(Grid_Size, Workgroup_Size * $cu_per_gpu))
          unit: workgroups
        Waves:
          avg: AVG(SPI_CSN_WAVE)
          min: MIN(SPI_CSN_WAVE)
          max: MAX(SPI_CSN_WAVE)
          unit: waves
        Lanes filled at launch:
          avg: AVG(100 * RATIO(Workgroup_Size, CEIL(Workgroup_Size / $wave_size) *
            $wave_size))
          min: MIN(100 * RATIO(Workgroup_Size, CEIL(Workgroup_Size / $wave_size) *
            $wave_size))
          max: MAX(100 * RATIO(Workgroup_Size, CEIL(Workgroup_Size / $wave_size) *
            $wave_size))
          unit: '%'
        Waves switched out:
          avg: AVG(SQ_WAVES_SAVED)
          min: MIN(SQ_WAVES_SAVED)
          max: MAX(SQ_WAVES_SAVED)
          unit: waves
        Waves switched back in:
          avg: AVG(SQ_WAVES_RESTORED)
          min: MIN(SQ_WAVES_RESTORED)
          max: MAX(SQ_WAVES_RESTORED)
          unit: waves
  - metric_table:
      id: 302
      title: What each wave holds
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Vector registers:
          avg: AVG(Arch_VGPR)
          min: MIN(Arch_VGPR)
          max: MAX(Arch_VGPR)
          unit: per lane
        Accumulator registers:
          avg: AVG(Accum_VGPR)
          min: MIN(Accum_VGPR)
          max: MAX(Accum_VGPR)
          unit: per lane
        Scalar registers:
          avg: AVG(SGPR)
          min: MIN(SGPR)
          max: MAX(SGPR)
          unit: per wave
        LDS allocated:
          avg: AVG(LDS_Per_Workgroup)
          min: MIN(LDS_Per_Workgroup)
          max: MAX(LDS_Per_Workgroup)
          unit: bytes per workgroup
        Scratch allocated:
          avg: AVG(Scratch_Per_Workitem)
          min: MIN(Scratch_Per_Workitem)
          max: MAX(Scratch_Per_Workitem)
          unit: bytes per work-item
  - metric_table:
      id: 303
      title: Occupancy
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Waves per CU:
          avg: AVG(RATIO(4 * SQ_WAVE_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          min: MIN(RATIO(4 * SQ_WAVE_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          max: MAX(RATIO(4 * SQ_WAVE_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: waves
        Limit set by registers:
          avg: AVG(MIN($max_waves_per_cu, $simd_per_cu * (512 // (8 * CEIL((Arch_VGPR
            + Accum_VGPR) / 8)))) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          min: MIN(MIN($max_waves_per_cu, $simd_per_cu * (512 // (8 * CEIL((Arch_VGPR
            + Accum_VGPR) / 8)))) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          max: MAX(MIN($max_waves_per_cu, $simd_per_cu * (512 // (8 * CEIL((Arch_VGPR
            + Accum_VGPR) / 8)))) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          unit: waves per CU
        Limit set by LDS:
          avg: AVG(MIN($max_waves_per_cu, 65536 // LDS_Per_Workgroup * CEIL(Workgroup_Size
            / $wave_size)) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          min: MIN(MIN($max_waves_per_cu, 65536 // LDS_Per_Workgroup * CEIL(Workgroup_Size
            / $wave_size)) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          max: MAX(MIN($max_waves_per_cu, 65536 // LDS_Per_Workgroup * CEIL(Workgroup_Size
            / $wave_size)) // CEIL(Workgroup_Size / $wave_size) * CEIL(Workgroup_Size
            / $wave_size))
          unit: waves per CU
        Compute units busy:
          avg: AVG(100 * RATIO(SQ_BUSY_CU_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          min: MIN(100 * RATIO(SQ_BUSY_CU_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          max: MAX(100 * RATIO(SQ_BUSY_CU_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
        Shader engines busy:
          avg: AVG(100 * RATIO(SQ_BUSY_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $se_per_gpu))
          min: MIN(100 * RATIO(SQ_BUSY_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $se_per_gpu))
          max: MAX(100 * RATIO(SQ_BUSY_CYCLES, $GRBM_GUI_ACTIVE_PER_XCD * $se_per_gpu))
          unit: '%'
  - metric_table:
      id: 304
      title: Why the next workgroup had to wait
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        No room for it:
          avg: AVG(100 * RATIO(SPI_RA_RES_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          min: MIN(100 * RATIO(SPI_RA_RES_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          max: MAX(100 * RATIO(SPI_RA_RES_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          unit: '%'
        No wave slot:
          avg: AVG(100 * RATIO(SPI_RA_WAVE_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(SPI_RA_WAVE_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(SPI_RA_WAVE_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        No vector registers:
          avg: AVG(100 * RATIO(SPI_RA_VGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(SPI_RA_VGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(SPI_RA_VGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        No scalar registers:
          avg: AVG(100 * RATIO(SPI_RA_SGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(SPI_RA_SGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(SPI_RA_SGPR_SIMD_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        No LDS:
          avg: AVG(100 * RATIO(4 * SPI_RA_LDS_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(4 * SPI_RA_LDS_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(4 * SPI_RA_LDS_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        No barrier:
          avg: AVG(100 * RATIO(4 * SPI_RA_BAR_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(4 * SPI_RA_BAR_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(4 * SPI_RA_BAR_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Workgroup cap reached:
          avg: AVG(100 * RATIO(4 * SPI_RA_TGLIM_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(4 * SPI_RA_TGLIM_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(4 * SPI_RA_TGLIM_CU_FULL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Wave cap reached:
          avg: AVG(100 * RATIO(4 * SPI_RA_WVLIM_STALL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(4 * SPI_RA_WVLIM_STALL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(4 * SPI_RA_WVLIM_STALL_CSN, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        No scratch space:
          avg: AVG(100 * RATIO(SPI_RA_TMP_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          min: MIN(100 * RATIO(SPI_RA_TMP_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          max: MAX(100 * RATIO(SPI_RA_TMP_STALL_CSN, $GRBM_SPI_BUSY_PER_XCD * $se_per_gpu))
          unit: '%'
  - metric_table:
      id: 305
      title: Getting work onto the device
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Device active:
          avg: AVG(100 * RATIO($GRBM_GUI_ACTIVE_PER_XCD, $GRBM_COUNT_PER_XCD))
          min: MIN(100 * RATIO($GRBM_GUI_ACTIVE_PER_XCD, $GRBM_COUNT_PER_XCD))
          max: MAX(100 * RATIO($GRBM_GUI_ACTIVE_PER_XCD, $GRBM_COUNT_PER_XCD))
          unit: '%'
        Launcher busy:
          avg: AVG(100 * RATIO($GRBM_SPI_BUSY_PER_XCD, $GRBM_GUI_ACTIVE_PER_XCD))
          min: MIN(100 * RATIO($GRBM_SPI_BUSY_PER_XCD, $GRBM_GUI_ACTIVE_PER_XCD))
          max: MAX(100 * RATIO($GRBM_SPI_BUSY_PER_XCD, $GRBM_GUI_ACTIVE_PER_XCD))
          unit: '%'
        Packet processor busy:
          avg: AVG(100 * RATIO(CPC_CPC_STAT_BUSY, CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE))
          min: MIN(100 * RATIO(CPC_CPC_STAT_BUSY, CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE))
          max: MAX(100 * RATIO(CPC_CPC_STAT_BUSY, CPC_CPC_STAT_BUSY + CPC_CPC_STAT_IDLE))
          unit: '%'
        Packet processor stalled:
          avg: AVG(100 * RATIO(CPC_CPC_STAT_STALL, CPC_CPC_STAT_BUSY))
          min: MIN(100 * RATIO(CPC_CPC_STAT_STALL, CPC_CPC_STAT_BUSY))
          max: MAX(100 * RATIO(CPC_CPC_STAT_STALL, CPC_CPC_STAT_BUSY))
          unit: '%'
        Packet fetcher stalled:
          avg: AVG(100 * RATIO(CPF_CPF_STAT_STALL, CPF_CPF_STAT_BUSY))
          min: MIN(100 * RATIO(CPF_CPF_STAT_STALL, CPF_CPF_STAT_BUSY))
          max: MAX(100 * RATIO(CPF_CPF_STAT_STALL, CPF_CPF_STAT_BUSY))
          unit: '%'
