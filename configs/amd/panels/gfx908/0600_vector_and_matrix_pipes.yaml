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
  - metric_table:
      id: 602
      title: Operations done
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric: {}
