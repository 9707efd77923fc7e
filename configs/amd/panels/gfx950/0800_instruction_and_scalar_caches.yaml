# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 800
  title: Instruction and scalar caches
  metrics_description:
    Instruction hit rate: Close to 100 in any long kernel, unless unrolling or inlining
      has outgrown the cache.
    Instruction requests: Each brings several instructions; taken branches cause extra
      ones.
    Instruction misses: Lines read from L2; beyond the code's size for each cache,
      code is being evicted.
    Instruction misses already pending: Waves that waited for a line another had asked
      for, as at the start of a kernel.
    Instruction cache load: Requests against the one per cycle that a cache, shared
      by neighbouring compute units, can serve.
    Instruction traffic from L2: The L2 bandwidth that code takes from data.
    Scalar hit rate: Low when waves read large tables through uniform addresses.
    Scalar requests: Many per wave suggest that constants are read again inside a
      loop.
    Scalar misses: Each stops a whole wave for a trip to L2.
    Scalar misses already pending: They wait like a miss, but add no traffic.
    Single-word scalar reads: If these are most requests, placing constants side by
      side lets one read fetch several.
    Scalar cache load: Requests against the one per cycle that each cache can serve.
    Scalar traffic with L2: The L2 bandwidth that uniform data takes.
    Cycles blocked by L2: Time in which these caches could not send a miss on, because
      the path to L2 was full.
  data source:
  - metric_table:
      id: 801
      title: Instruction cache
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Instruction hit rate:
          avg: AVG(100 * RATIO(SQC_ICACHE_HITS, SQC_ICACHE_HITS + SQC_ICACHE_MISSES
            + SQC_ICACHE_MISSES_DUPLICATE))
          min: MIN(100 * RATIO(SQC_ICACHE_HITS, SQC_ICACHE_HITS + SQC_ICACHE_MISSES
            + SQC_ICACHE_MISSES_DUPLICATE))
          max: MAX(100 * RATIO(SQC_ICACHE_HITS, SQC_ICACHE_HITS + SQC_ICACHE_MISSES
            + SQC_ICACHE_MISSES_DUPLICATE))
          unit: '%'
        Instruction requests:
          avg: AVG(RATIO(SQC_ICACHE_REQ, $denom))
          min: MIN(RATIO(SQC_ICACHE_REQ, $denom))
          max: MAX(RATIO(SQC_ICACHE_REQ, $denom))
          unit: (requests + $normUnit)
        Instruction misses:
          avg: AVG(RATIO(SQC_ICACHE_MISSES, $denom))
          min: MIN(RATIO(SQC_ICACHE_MISSES, $denom))
          max: MAX(RATIO(SQC_ICACHE_MISSES, $denom))
          unit: (requests + $normUnit)
        Instruction misses already pending:
          avg: AVG(RATIO(SQC_ICACHE_MISSES_DUPLICATE, $denom))
          min: MIN(RATIO(SQC_ICACHE_MISSES_DUPLICATE, $denom))
          max: MAX(RATIO(SQC_ICACHE_MISSES_DUPLICATE, $denom))
          unit: (requests + $normUnit)
        Instruction cache load:
          avg: AVG(100 * RATIO(RATIO(SQC_ICACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          min: MIN(100 * RATIO(RATIO(SQC_ICACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          max: MAX(100 * RATIO(RATIO(SQC_ICACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          unit: '%'
        Instruction traffic from L2:
          avg: AVG(RATIO(64 * SQC_TC_INST_REQ, End_Timestamp - Start_Timestamp))
          min: MIN(RATIO(64 * SQC_TC_INST_REQ, End_Timestamp - Start_Timestamp))
          max: MAX(RATIO(64 * SQC_TC_INST_REQ, End_Timestamp - Start_Timestamp))
          unit: GB/s
  - metric_table:
      id: 802
      title: Scalar data cache
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Scalar hit rate:
          avg: AVG(100 * RATIO(SQC_DCACHE_HITS, SQC_DCACHE_HITS + SQC_DCACHE_MISSES
            + SQC_DCACHE_MISSES_DUPLICATE))
          min: MIN(100 * RATIO(SQC_DCACHE_HITS, SQC_DCACHE_HITS + SQC_DCACHE_MISSES
            + SQC_DCACHE_MISSES_DUPLICATE))
          max: MAX(100 * RATIO(SQC_DCACHE_HITS, SQC_DCACHE_HITS + SQC_DCACHE_MISSES
            + SQC_DCACHE_MISSES_DUPLICATE))
          unit: '%'
        Scalar requests:
          avg: AVG(RATIO(SQC_DCACHE_REQ, $denom))
          min: MIN(RATIO(SQC_DCACHE_REQ, $denom))
          max: MAX(RATIO(SQC_DCACHE_REQ, $denom))
          unit: (requests + $normUnit)
        Scalar misses:
          avg: AVG(RATIO(SQC_DCACHE_MISSES, $denom))
          min: MIN(RATIO(SQC_DCACHE_MISSES, $denom))
          max: MAX(RATIO(SQC_DCACHE_MISSES, $denom))
          unit: (requests + $normUnit)
        Scalar misses already pending:
          avg: AVG(RATIO(SQC_DCACHE_MISSES_DUPLICATE, $denom))
          min: MIN(RATIO(SQC_DCACHE_MISSES_DUPLICATE, $denom))
          max: MAX(RATIO(SQC_DCACHE_MISSES_DUPLICATE, $denom))
          unit: (requests + $normUnit)
        Single-word scalar reads:
          avg: AVG(RATIO(SQC_DCACHE_REQ_READ_1, $denom))
          min: MIN(RATIO(SQC_DCACHE_REQ_READ_1, $denom))
          max: MAX(RATIO(SQC_DCACHE_REQ_READ_1, $denom))
          unit: (requests + $normUnit)
        Scalar cache load:
          avg: AVG(100 * RATIO(RATIO(SQC_DCACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          min: MIN(100 * RATIO(RATIO(SQC_DCACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          max: MAX(100 * RATIO(RATIO(SQC_DCACHE_REQ, End_Timestamp - Start_Timestamp),
            ($max_sclk / 1000) * $sqc_per_gpu))
          unit: '%'
        Scalar traffic with L2:
          avg: AVG(RATIO(64 * (SQC_TC_DATA_READ_REQ + SQC_TC_DATA_WRITE_REQ + SQC_TC_DATA_ATOMIC_REQ),
            End_Timestamp - Start_Timestamp))
          min: MIN(RATIO(64 * (SQC_TC_DATA_READ_REQ + SQC_TC_DATA_WRITE_REQ + SQC_TC_DATA_ATOMIC_REQ),
            End_Timestamp - Start_Timestamp))
          max: MAX(RATIO(64 * (SQC_TC_DATA_READ_REQ + SQC_TC_DATA_WRITE_REQ + SQC_TC_DATA_ATOMIC_REQ),
            End_Timestamp - Start_Timestamp))
          unit: GB/s
        Cycles blocked by L2:
          avg: AVG(RATIO(SQC_TC_STALL, $denom))
          min: MIN(RATIO(SQC_TC_STALL, $denom))
          max: MAX(RATIO(SQC_TC_STALL, $denom))
          unit: (cycles + $normUnit)
