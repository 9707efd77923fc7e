# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 600
  title: Vector and matrix pipes
  metrics_description:
    Cycles per vector instruction: Most take 4; more means transcendentals or other
      slow instructions.
    Active lanes: Lanes missing from the average vector instruction are lost to divergence
      or to partly filled waves.
    Lanes switched off: The share of vector pipe time that regrouping the work by
      branch could win back.
    Vector memory issue busy: How much of the time goes to handing addresses and data
      to the memory pipe.
    Branch unit busy: Significant only where control flow outweighs arithmetic.
    Cycles per matrix instruction: Shows the tile size in use; longer instructions
      leave more room to issue loads beside them.
    Vector instructions per matrix one: At 4 cycles each, these must fit within a
      matrix instruction's cycles to keep that pipe fed.
    Double-precision share: The part of the vector floating-point work that a narrower
      type could speed up.
    Transcendental share: These take several times as long as an addition, so a small
      share can fill much of the pipe.
    F16 operations: Half-precision work on both kinds of pipe, counting inactive lanes
      too.
    BF16 operations: Counted on the matrix pipes only.
    F32 operations: Far above what the algorithm needs, work is repeated or padded.
    F64 operations: Should be 0 in a kernel that is meant to be single precision.
    Integer operations: Index arithmetic and 8-bit matrix work together.
  data source:
  - metric_table:
      id: 601
      title: Use of the pipes
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Cycles per vector instruction:
          avg: AVG(RATIO(4 * SQ_ACTIVE_INST_VALU, SQ_INSTS_VALU))
          min: MIN(RATIO(4 * SQ_ACTIVE_INST_VALU, SQ_INSTS_VALU))
          max: MAX(RATIO(4 * SQ_ACTIVE_INST_VALU, SQ_INSTS_VALU))
          unit: cycles
        Active lanes:
          avg: AVG(RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU))
          min: MIN(RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU))
          max: MAX(RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU))
          unit: lanes
        Lanes switched off:
          avg: AVG(100 - 100 * RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU *
            $wave_size))
          min: MIN(100 - 100 * RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU *
            $wave_size))
          max: MAX(100 - 100 * RATIO(SQ_THREAD_CYCLES_VALU, SQ_ACTIVE_INST_VALU *
            $wave_size))
          unit: '%'
        Vector memory issue busy:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_FLAT + SQ_ACTIVE_INST_VMEM, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Branch unit busy:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_MISC, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_MISC, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_MISC, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
        Cycles per matrix instruction:
          avg: AVG(RATIO(SQ_VALU_MFMA_BUSY_CYCLES, SQ_INSTS_MFMA))
          min: MIN(RATIO(SQ_VALU_MFMA_BUSY_CYCLES, SQ_INSTS_MFMA))
          max: MAX(RATIO(SQ_VALU_MFMA_BUSY_CYCLES, SQ_INSTS_MFMA))
          unit: cycles
        Vector instructions per matrix one:
          avg: AVG(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, SQ_INSTS_MFMA))
          min: MIN(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, SQ_INSTS_MFMA))
          max: MAX(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, SQ_INSTS_MFMA))
          unit: instructions
        Double-precision share:
          avg: AVG(100 * RATIO(64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64), (64 * (SQ_INSTS_VALU_ADD_F16
            + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16))
            + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64))))
          min: MIN(100 * RATIO(64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64), (64 * (SQ_INSTS_VALU_ADD_F16
            + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16))
            + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64))))
          max: MAX(100 * RATIO(64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64), (64 * (SQ_INSTS_VALU_ADD_F16
            + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16 + 2 * SQ_INSTS_VALU_FMA_F16))
            + (64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64
            + SQ_INSTS_VALU_TRANS_F64 + 2 * SQ_INSTS_VALU_FMA_F64))))
          unit: '%'
        Transcendental share:
          avg: AVG(100 * RATIO(SQ_INSTS_VALU_TRANS_F16 + SQ_INSTS_VALU_TRANS_F32 +
            SQ_INSTS_VALU_TRANS_F64, SQ_INSTS_VALU))
          min: MIN(100 * RATIO(SQ_INSTS_VALU_TRANS_F16 + SQ_INSTS_VALU_TRANS_F32 +
            SQ_INSTS_VALU_TRANS_F64, SQ_INSTS_VALU))
          max: MAX(100 * RATIO(SQ_INSTS_VALU_TRANS_F16 + SQ_INSTS_VALU_TRANS_F32 +
            SQ_INSTS_VALU_TRANS_F64, SQ_INSTS_VALU))
          unit: '%'
  - metric_table:
      id: 602
      title: Operations done
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        F16 operations:
          avg: AVG(RATIO((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F16), $denom))
          min: MIN(RATIO((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F16), $denom))
          max: MAX(RATIO((64 * (SQ_INSTS_VALU_ADD_F16 + SQ_INSTS_VALU_MUL_F16 + SQ_INSTS_VALU_TRANS_F16
            + 2 * SQ_INSTS_VALU_FMA_F16)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F16), $denom))
          unit: (ops + $normUnit)
        BF16 operations:
          avg: AVG(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, $denom))
          min: MIN(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, $denom))
          max: MAX(RATIO(512 * SQ_INSTS_VALU_MFMA_MOPS_BF16, $denom))
          unit: (ops + $normUnit)
        F32 operations:
          avg: AVG(RATIO((64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F32), $denom))
          min: MIN(RATIO((64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F32), $denom))
          max: MAX(RATIO((64 * (SQ_INSTS_VALU_ADD_F32 + SQ_INSTS_VALU_MUL_F32 + SQ_INSTS_VALU_TRANS_F32
            + 2 * SQ_INSTS_VALU_FMA_F32)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F32), $denom))
          unit: (ops + $normUnit)
        F64 operations:
          avg: AVG(RATIO((64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64
            + 2 * SQ_INSTS_VALU_FMA_F64)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F64), $denom))
          min: MIN(RATIO((64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64
            + 2 * SQ_INSTS_VALU_FMA_F64)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F64), $denom))
          max: MAX(RATIO((64 * (SQ_INSTS_VALU_ADD_F64 + SQ_INSTS_VALU_MUL_F64 + SQ_INSTS_VALU_TRANS_F64
            + 2 * SQ_INSTS_VALU_FMA_F64)) + (512 * SQ_INSTS_VALU_MFMA_MOPS_F64), $denom))
          unit: (ops + $normUnit)
        Integer operations:
          avg: AVG(RATIO(64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64) + (512 *
            SQ_INSTS_VALU_MFMA_MOPS_I8), $denom))
          min: MIN(RATIO(64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64) + (512 *
            SQ_INSTS_VALU_MFMA_MOPS_I8), $denom))
          max: MAX(RATIO(64 * (SQ_INSTS_VALU_INT32 + SQ_INSTS_VALU_INT64) + (512 *
            SQ_INSTS_VALU_MFMA_MOPS_I8), $denom))
          unit: (ops + $normUnit)
