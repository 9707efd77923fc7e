# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 200
  title: Speed of light
  metrics_description:
    Vector FP: The rate of the vector pipes over all widths, against one fused multiply-add
      per lane and cycle; packed instructions can pass that.
    Vector integer: A high rate in a floating-point kernel usually means costly index
      arithmetic.
    Matrix F16: How much of the matrix pipes' dense half-precision rate the kernel
      reaches.
    Matrix BF16: How much of the matrix pipes' dense bfloat16 rate the kernel reaches.
    Matrix F32: Near its peak, only a narrower type makes the product faster.
    Matrix F64: How much of the matrix pipes' double-precision rate the kernel reaches.
    Matrix I8: How much of the matrix pipes' 8-bit integer rate the kernel reaches.
    Matrix F8: How much of the 8-bit floating-point rate the kernel reaches; older
      profilers do not collect it.
    Vector pipes busy: Near the peak, only fewer or cheaper vector instructions help.
    Matrix pipes busy: In a matrix product, the rest of the time goes to feeding these
      pipes.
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
    FLOP per L1 byte: How much arithmetic of 16 bits or wider each line touched in
      the vector L1 pays for.
    FLOP per L2 byte: Its gain over the L1 figure is the reuse that the vector L1
      provides.
    FLOP per memory byte: Below the arithmetic peak divided by the memory peak, memory
      sets the best possible time.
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
        Vector FP:
          avg: AVG(RATIO((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)),
            End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 128
          pop: 100 * RATIO(AVG(RATIO((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16
            + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32
            + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32))
            + (64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64
            + 2 * SQ_INSTS_VALU_FMA_F64)), End_Timestamp - Start_Timestamp)), ($max_sclk
            / 1000) * $cu_per_gpu * 128)
        Vector integer:
          avg: AVG(RATIO(64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64), End_Timestamp
            - Start_Timestamp))
          unit: GOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 128
          pop: 100 * RATIO(AVG(RATIO(64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64),
            End_Timestamp - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu *
            128)
        Matrix F16:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F16, End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 2048
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F16, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 2048)
        Matrix BF16:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 2048
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 2048)
        Matrix F32:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F32, End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 256
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F32, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 256)
        Matrix F64:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F64, End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 256
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F64, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 256)
        Matrix I8:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_I8, End_Timestamp - Start_Timestamp))
          unit: GOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 4096
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_I8, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 4096)
        Matrix F8:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F8, End_Timestamp - Start_Timestamp))
          unit: GFLOP/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 4096
          pop: 100 * RATIO(AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_F8, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 4096)
        Vector pipes busy:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_VALU, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(SQ_ACTIVE_INST_VALU, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu)), 100)
        Matrix pipes busy:
          avg: AVG(100 * RATIO(SQ_VALU_MFMA_BUSY_CYCLES / 4, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
          peak: '100'
          pop: 100 * RATIO(AVG(100 * RATIO(SQ_VALU_MFMA_BUSY_CYCLES / 4, $GRBM_GUI_ACTIVE_PER_XCD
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
          avg: AVG(RATIO(128 * TCP_TOTAL_CACHE_ACCESSES_sum, End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: ($max_sclk / 1000) * $cu_per_gpu * 128
          pop: 100 * RATIO(AVG(RATIO(128 * TCP_TOTAL_CACHE_ACCESSES_sum, End_Timestamp
            - Start_Timestamp)), ($max_sclk / 1000) * $cu_per_gpu * 128)
        L2 bandwidth:
          avg: AVG(RATIO(128 * TCC_REQ_sum, End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: ($max_sclk / 1000) * 128 * $total_l2_chan
          pop: 100 * RATIO(AVG(RATIO(128 * TCC_REQ_sum, End_Timestamp - Start_Timestamp)),
            ($max_sclk / 1000) * 128 * $total_l2_chan)
        Memory bandwidth:
          avg: AVG(RATIO(((64 * TCC_EA0_RDREQ_sum - 32 * TCC_EA0_RDREQ_32B_sum) +
            64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum + TCC_EA0_WRREQ_64B_sum)),
            End_Timestamp - Start_Timestamp))
          unit: GB/s
          peak: $hbmBandwidth
          pop: 100 * RATIO(AVG(RATIO(((64 * TCC_EA0_RDREQ_sum - 32 * TCC_EA0_RDREQ_32B_sum)
            + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum + TCC_EA0_WRREQ_64B_sum)),
            End_Timestamp - Start_Timestamp)), $hbmBandwidth)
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
      metric:
        FLOP per L1 byte:
          avg: AVG(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCP_TOTAL_CACHE_ACCESSES_sum))
          min: MIN(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCP_TOTAL_CACHE_ACCESSES_sum))
          max: MAX(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCP_TOTAL_CACHE_ACCESSES_sum))
          unit: FLOP/byte
        FLOP per L2 byte:
          avg: AVG(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCC_REQ_sum))
          min: MIN(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCC_REQ_sum))
          max: MAX(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), 128 * TCC_REQ_sum))
          unit: FLOP/byte
        FLOP per memory byte:
          avg: AVG(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), ((64 * TCC_EA0_RDREQ_sum
            - 32 * TCC_EA0_RDREQ_32B_sum) + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum
            + TCC_EA0_WRREQ_64B_sum))))
          min: MIN(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), ((64 * TCC_EA0_RDREQ_sum
            - 32 * TCC_EA0_RDREQ_32B_sum) + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum
            + TCC_EA0_WRREQ_64B_sum))))
          max: MAX(RATIO(((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32
            + SQ_INSTS_VALU_TRANS_F32 + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64
            + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64)))
            + (512 * (SQ_INSTS_VALU_MFMA_MOPS_F16 + SQ_INSTS_VALU_MFMA_MOPS_BF16 +
            SQ_INSTS_VALU_MFMA_MOPS_F32 + SQ_INSTS_VALU_MFMA_MOPS_F64)), ((64 * TCC_EA0_RDREQ_sum
            - 32 * TCC_EA0_RDREQ_32B_sum) + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum
            + TCC_EA0_WRREQ_64B_sum))))
          unit: FLOP/byte
