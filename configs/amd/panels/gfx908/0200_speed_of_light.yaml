# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 200
  title: Speed of light
  metrics_description:
    Vector pipes busy: Near the peak, only fewer or cheaper vector instructions help.
    Scalar pipe busy: All waves of a compute unit share one scalar pipe, so heavy
      loop and address logic can queue here.
    LDS busy: Includes the cycles lost to bank conflicts, so compare it with LDS bandwidth.
    Address unit busy: Every vector memory instruction passes this unit; if it is
      busy at low bandwidth, accesses are narrow or scattered.
    LDS bandwidth: An upper bound on the data moved, as if every conflict-free cycle
      used all banks.
    Vector L1 bandwidth: Counts whole cache lines, so scattered accesses raise it
      without moving more useful data.
    L2 bandwidth: Near the peak, keep more of the working set in LDS or registers.
    Memory bandwidth: All traffic beyond L2 against the HBM peak; near it, only moving
      fewer bytes helps.
    Resident waves: If no resource is near its limit, more waves are the first way
      to hide latency.
    Issue rate: For each busy compute unit; the peak needs five kinds of instruction
      at once, so about 1 already fills any one pipe.
  data source:
  - metric_table:
      id: 201
      title: How close each resource is to its limit
      header:
        metric: Metric
        avg: Avg
        unit: Unit
        peak: Peak
        pop: Pct of Peak
      metric:
        Vector pipes busy:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_VALU, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(SQ_ACTIVE_INST_VALU, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu)), 100)
        Scalar pipe busy:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_SCA, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(SQ_ACTIVE_INST_SCA, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu)), 100)
        LDS busy:
          avg: AVG(100 * RATIO(SQ_LDS_IDX_ACTIVE, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(SQ_LDS_IDX_ACTIVE, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu)), 100)
        Address unit busy:
          avg: AVG(100 * RATIO(TA_TA_BUSY_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(TA_TA_BUSY_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu)), 100)
        LDS bandwidth:
          avg: AVG(RATIO(4 * $lds_banks_per_cu * (SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT),
            End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 4 * $lds_banks_per_cu
          pop: 100 * RATIO(AVG(RATIO(4 * $lds_banks_per_cu * (SQ_LDS_IDX_ACTIVE -
            SQ_LDS_BANK_CONFLICT), End_Timestamp - Start_Timestamp)), ($max_sclk /
            1000) * $cu_per_gpu * 4 * $lds_banks_per_cu)
        Vector L1 bandwidth:
          avg: AVG(RATIO(64 * TCP_TOTAL_CACHE_ACCESSES_sum, End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 64
          pop: 100 * RATIO(AVG(RATIO(64 * TCP_TOTAL_CACHE_ACCESSES_sum, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 64)
        L2 bandwidth:
          avg: AVG(RATIO(64 * TCC_REQ_sum, End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: ($max_sclk / 1000) * 64 * $total_l2_chan
          pop: 100 * RATIO(AVG(RATIO(64 * TCC_REQ_sum, End_Timestamp - Start_Timestamp)),
            ($max_sclk / 1000) * 64 * $total_l2_chan)
        Memory bandwidth:
          avg: AVG(RATIO((64 * COALESCE(TCC_EA_RDREQ_sum, TCC_EA0_RDREQ_sum) - 32
            * COALESCE(TCC_EA_RDREQ_32B_sum, TCC_EA0_RDREQ_32B_sum)) + (32 * (COALESCE(TCC_EA_WRREQ_sum,
            TCC_EA0_WRREQ_sum) + COALESCE(TCC_EA_WRREQ_64B_sum, TCC_EA0_WRREQ_64B_sum))),
            End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: $hbmBandwidth
          pop: 100 * RATIO(AVG(RATIO((64 * COALESCE(TCC_EA_RDREQ_sum, TCC_EA0_RDREQ_sum)
            - 32 * COALESCE(TCC_EA_RDREQ_32B_sum, TCC_EA0_RDREQ_32B_sum)) + (32 *
            (COALESCE(TCC_EA_WRREQ_sum, TCC_EA0_WRREQ_sum) + COALESCE(TCC_EA_WRREQ_64B_sum,
            TCC_EA0_WRREQ_64B_sum))), End_Timestamp - Start_Timestamp)), $hbmBandwidth)
        Resident waves:
          avg: AVG(RATIO(SQ_ACCUM_PREV_HIRES, $GRBM_GUI_ACTIVE_PER_XCD))
          unit: waves
          peak: $max_waves_per_cu * $cu_per_gpu
          pop: 100 * RATIO(AVG(RATIO(SQ_ACCUM_PREV_HIRES, $GRBM_GUI_ACTIVE_PER_XCD)),
            $max_waves_per_cu * $cu_per_gpu)
          coll_level: SQ_LEVEL_WAVES
        Issue rate:
          avg: AVG(RATIO(SQ_INSTS, SQ_BUSY_CU_CYCLES))
          unit: instr/cycle
          peak: '5'
          pop: 100 * RATIO(AVG(RATIO(SQ_INSTS, SQ_BUSY_CU_CYCLES)), 5)
  - metric_table:
      id: 202
      title: Arithmetic per byte
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric: {}
