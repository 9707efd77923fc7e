# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 1100
  title: L2
  metrics_description:
    L2 hit rate: Low although data is reused, the workgroups that share it run too
      far apart in time or on different dies.
    Channels busy: The share of time in which a channel has any request in hand, waiting
      included.
    Bytes passed on: Traffic beyond L2 as a share of the lines asked of it; the rest
      is what L2 saves.
    Atomic share: If it is large, look at the spread over channels for a contended
      address.
    All requests: From the vector, scalar and instruction caches together.
    Reads: Times the line size and over the size of the input, how often that input
      is read.
    Writes: Far more than the output has lines, stores are partial or repeated.
    Atomics: Updates that reach L2, after those of a wave to one line are merged.
    Hits: Requests that caused no new trip to memory.
    Misses: At least one for each line that the kernel touches; the excess is lost
      reuse.
    Streaming requests: Marked as not worth keeping, so this shows whether non-temporal
      hints took effect.
    Uncached requests: They go past the cache every time, as accesses to fine-grained
      allocations may.
    Coherence probes: Another device or the host is touching lines held here.
    Lines written back: More than the output has, lines leave before they are complete
      and are written twice.
    Evicted for room: Above 0, the working set does not fit.
    Written back on request: Flushed by a release fence or by the end of the kernel.
    Invalidated on request: Dropped by an acquire fence, and so read again if still
      needed.
  data source:
  - metric_table:
      id: 1101
      title: Hits and load
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        L2 hit rate:
          avg: AVG(100 * RATIO(TCC_HIT_sum, TCC_HIT_sum + TCC_MISS_sum))
          min: MIN(100 * RATIO(TCC_HIT_sum, TCC_HIT_sum + TCC_MISS_sum))
          max: MAX(100 * RATIO(TCC_HIT_sum, TCC_HIT_sum + TCC_MISS_sum))
          unit: '%'
        Channels busy:
          avg: AVG(100 * RATIO(TCC_BUSY_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          min: MIN(100 * RATIO(TCC_BUSY_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          max: MAX(100 * RATIO(TCC_BUSY_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          unit: '%'
        Bytes passed on:
          avg: AVG(100 * RATIO(((64 * TCC_EA0_RDREQ_sum - 32 * TCC_EA0_RDREQ_32B_sum)
            + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum + TCC_EA0_WRREQ_64B_sum)),
            128 * TCC_REQ_sum))
          min: MIN(100 * RATIO(((64 * TCC_EA0_RDREQ_sum - 32 * TCC_EA0_RDREQ_32B_sum)
            + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum + TCC_EA0_WRREQ_64B_sum)),
            128 * TCC_REQ_sum))
          max: MAX(100 * RATIO(((64 * TCC_EA0_RDREQ_sum - 32 * TCC_EA0_RDREQ_32B_sum)
            + 64 * TCC_BUBBLE_sum) + (32 * (TCC_EA0_WRREQ_sum + TCC_EA0_WRREQ_64B_sum)),
            128 * TCC_REQ_sum))
          unit: '%'
        Atomic share:
          avg: AVG(100 * RATIO(TCC_ATOMIC_sum, TCC_REQ_sum))
          min: MIN(100 * RATIO(TCC_ATOMIC_sum, TCC_REQ_sum))
          max: MAX(100 * RATIO(TCC_ATOMIC_sum, TCC_REQ_sum))
          unit: '%'
  - metric_table:
      id: 1102
      title: Requests
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        All requests:
          avg: AVG(RATIO(TCC_REQ_sum, $denom))
          min: MIN(RATIO(TCC_REQ_sum, $denom))
          max: MAX(RATIO(TCC_REQ_sum, $denom))
          unit: (requests + $normUnit)
        Reads:
          avg: AVG(RATIO(TCC_READ_sum, $denom))
          min: MIN(RATIO(TCC_READ_sum, $denom))
          max: MAX(RATIO(TCC_READ_sum, $denom))
          unit: (requests + $normUnit)
        Writes:
          avg: AVG(RATIO(TCC_WRITE_sum, $denom))
          min: MIN(RATIO(TCC_WRITE_sum, $denom))
          max: MAX(RATIO(TCC_WRITE_sum, $denom))
          unit: (requests + $normUnit)
        Atomics:
          avg: AVG(RATIO(TCC_ATOMIC_sum, $denom))
          min: MIN(RATIO(TCC_ATOMIC_sum, $denom))
          max: MAX(RATIO(TCC_ATOMIC_sum, $denom))
          unit: (requests + $normUnit)
        Hits:
          avg: AVG(RATIO(TCC_HIT_sum, $denom))
          min: MIN(RATIO(TCC_HIT_sum, $denom))
          max: MAX(RATIO(TCC_HIT_sum, $denom))
          unit: (requests + $normUnit)
        Misses:
          avg: AVG(RATIO(TCC_MISS_sum, $denom))
          min: MIN(RATIO(TCC_MISS_sum, $denom))
          max: MAX(RATIO(TCC_MISS_sum, $denom))
          unit: (requests + $normUnit)
        Streaming requests:
          avg: AVG(RATIO(TCC_STREAMING_REQ_sum, $denom))
          min: MIN(RATIO(TCC_STREAMING_REQ_sum, $denom))
          max: MAX(RATIO(TCC_STREAMING_REQ_sum, $denom))
          unit: (requests + $normUnit)
        Uncached requests:
          avg: AVG(RATIO(TCC_UC_REQ_sum, $denom))
          min: MIN(RATIO(TCC_UC_REQ_sum, $denom))
          max: MAX(RATIO(TCC_UC_REQ_sum, $denom))
          unit: (requests + $normUnit)
        Coherence probes:
          avg: AVG(RATIO(TCC_PROBE_sum, $denom))
          min: MIN(RATIO(TCC_PROBE_sum, $denom))
          max: MAX(RATIO(TCC_PROBE_sum, $denom))
          unit: (requests + $normUnit)
  - metric_table:
      id: 1103
      title: Lines leaving
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Lines written back:
          avg: AVG(RATIO(TCC_WRITEBACK_sum, $denom))
          min: MIN(RATIO(TCC_WRITEBACK_sum, $denom))
          max: MAX(RATIO(TCC_WRITEBACK_sum, $denom))
          unit: (lines + $normUnit)
        Evicted for room:
          avg: AVG(RATIO(TCC_NORMAL_EVICT_sum, $denom))
          min: MIN(RATIO(TCC_NORMAL_EVICT_sum, $denom))
          max: MAX(RATIO(TCC_NORMAL_EVICT_sum, $denom))
          unit: (lines + $normUnit)
        Written back on request:
          avg: AVG(RATIO(TCC_ALL_TC_OP_WB_WRITEBACK_sum, $denom))
          min: MIN(RATIO(TCC_ALL_TC_OP_WB_WRITEBACK_sum, $denom))
          max: MAX(RATIO(TCC_ALL_TC_OP_WB_WRITEBACK_sum, $denom))
          unit: (lines + $normUnit)
        Invalidated on request:
          avg: AVG(RATIO(TCC_ALL_TC_OP_INV_EVICT_sum, $denom))
          min: MIN(RATIO(TCC_ALL_TC_OP_INV_EVICT_sum, $denom))
          max: MAX(RATIO(TCC_ALL_TC_OP_INV_EVICT_sum, $denom))
          unit: (lines + $normUnit)
