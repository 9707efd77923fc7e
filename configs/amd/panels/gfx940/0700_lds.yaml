# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 700
  title: LDS
  metrics_description:
    Lost to conflicts: The share of the LDS's busy time that padding or swizzling
      the layout could remove.
    Conflicts per access: 1 means that two lanes meet in a bank on average, and 31
      that all of a half wave do.
    Cycles per instruction: Grows with the width of the access, which is good, and
      with conflicts, which is not.
    Busy cycles: All the time that the LDS spends on accesses, conflicts included.
    Bank conflict cycles: Spent because lanes wanted different words of one bank.
    Address conflict cycles: Spent because lanes updated the very same word, as in
      a histogram.
    Misalignment cycles: Spent on wide accesses that do not start at a multiple of
      their size.
    Returning atomic cycles: Spent on atomics whose old value is used; those that
      discard it are cheaper.
    Accesses out of range: Anything above 0 suggests an indexing bug.
  data source:
  - metric_table:
      id: 701
      title: Conflicts and cost of shared memory
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Lost to conflicts:
          avg: AVG(100 * RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE))
          min: MIN(100 * RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE))
          max: MAX(100 * RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE))
          unit: '%'
        Conflicts per access:
          avg: AVG(RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT))
          min: MIN(RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT))
          max: MAX(RATIO(SQ_LDS_BANK_CONFLICT, SQ_LDS_IDX_ACTIVE - SQ_LDS_BANK_CONFLICT))
          unit: extra cycles
        Cycles per instruction:
          avg: AVG(RATIO(SQ_LDS_IDX_ACTIVE, SQ_INSTS_LDS))
          min: MIN(RATIO(SQ_LDS_IDX_ACTIVE, SQ_INSTS_LDS))
          max: MAX(RATIO(SQ_LDS_IDX_ACTIVE, SQ_INSTS_LDS))
          unit: cycles
        Busy cycles:
          avg: AVG(RATIO(SQ_LDS_IDX_ACTIVE, $denom))
          min: MIN(RATIO(SQ_LDS_IDX_ACTIVE, $denom))
          max: MAX(RATIO(SQ_LDS_IDX_ACTIVE, $denom))
          unit: (cycles + $normUnit)
        Bank conflict cycles:
          avg: AVG(RATIO(SQ_LDS_BANK_CONFLICT, $denom))
          min: MIN(RATIO(SQ_LDS_BANK_CONFLICT, $denom))
          max: MAX(RATIO(SQ_LDS_BANK_CONFLICT, $denom))
          unit: (cycles + $normUnit)
        Address conflict cycles:
          avg: AVG(RATIO(SQ_LDS_ADDR_CONFLICT, $denom))
          min: MIN(RATIO(SQ_LDS_ADDR_CONFLICT, $denom))
          max: MAX(RATIO(SQ_LDS_ADDR_CONFLICT, $denom))
          unit: (cycles + $normUnit)
        Misalignment cycles:
          avg: AVG(RATIO(SQ_LDS_UNALIGNED_STALL, $denom))
          min: MIN(RATIO(SQ_LDS_UNALIGNED_STALL, $denom))
          max: MAX(RATIO(SQ_LDS_UNALIGNED_STALL, $denom))
          unit: (cycles + $normUnit)
        Returning atomic cycles:
          avg: AVG(RATIO(SQ_LDS_ATOMIC_RETURN, $denom))
          min: MIN(RATIO(SQ_LDS_ATOMIC_RETURN, $denom))
          max: MAX(RATIO(SQ_LDS_ATOMIC_RETURN, $denom))
          unit: (cycles + $normUnit)
        Accesses out of range:
          avg: AVG(RATIO(SQ_LDS_MEM_VIOLATIONS, $denom))
          min: MIN(RATIO(SQ_LDS_MEM_VIOLATIONS, $denom))
          max: MAX(RATIO(SQ_LDS_MEM_VIOLATIONS, $denom))
          unit: (accesses + $normUnit)
