# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 900
  title: Vector L1
  metrics_description:
    Hit rate: The share of line accesses that send nothing to L2; a streaming kernel
      gets some just from neighbouring lanes.
    Coalescing: Runs from 25, when each lane is handled alone, to 100, when four go
      together; wide accesses can score low even if contiguous.
    Line accesses per instruction: Approaches the wave size when every lane touches
      a line of its own.
    L2 requests per instruction: Far above a wave's useful bytes divided by the line
      size, most of each fetched line is wasted.
    Line accesses: The tag look-ups that remain after coalescing.
    Read accesses: What the address unit asks to read, before accesses to one line
      are merged.
    Write accesses: What the address unit asks to write; all of it goes through to
      L2.
    Atomic accesses: This cache only passes them on, so none can hit.
    Invalidations: More than a few for each compute unit mean that fences keep emptying
      the cache.
    Cache active: The share of its clocked time in which the cache has any request
      in hand.
    Waiting for data from L2: Accesses are held up behind a line that is still on
      its way, so the cause lies further out.
    Waiting to send to L2: L2 is not taking requests as fast as they come.
    Tag conflicts on reads: Lanes read lines that share a tag bank, which strides
      of a large power of two bring about.
    Tag conflicts on writes: Lanes write lines that share a tag bank; padding the
      rows spreads them.
    Tag conflicts on atomics: Lanes update lines that share a tag bank.
    Addresses held up by the cache: The part of the address unit's busy time that
      is really the cache's.
    Store data held up by the cache: Stores arrive faster than the cache can pass
      them on.
    Addresses held up by the return path: So many loads are outstanding that no more
      can be accepted.
    Return path busy: The time in which loaded data is awaited or being written to
      registers.
    Return path waiting for the cache: Close to the busy figure, the path is mostly
      waiting on misses and is no limit itself.
    Bandwidth to L2: What all the vector L1 caches together ask of L2.
    Reads sent to L2: The read misses; tiling through LDS reduces them.
    Writes sent to L2: Fewest when each wave writes whole lines.
    Atomics sent to L2: Those for one address are served one after another.
    Read latency to L2: What a miss costs, including any trip beyond L2.
    Write latency to L2: How long a fence must wait for the last store.
  data source:
  - metric_table:
      id: 901
      title: Access pattern
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Hit rate:
          avg: AVG(100 - 100 * RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum
            + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum),
            TCP_TOTAL_CACHE_ACCESSES_sum))
          min: MIN(100 - 100 * RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum
            + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum),
            TCP_TOTAL_CACHE_ACCESSES_sum))
          max: MAX(100 - 100 * RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum
            + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum),
            TCP_TOTAL_CACHE_ACCESSES_sum))
          unit: '%'
        Coalescing:
          avg: AVG(1600 * RATIO(TA_TOTAL_WAVEFRONTS_sum, TCP_TOTAL_ACCESSES_sum))
          min: MIN(1600 * RATIO(TA_TOTAL_WAVEFRONTS_sum, TCP_TOTAL_ACCESSES_sum))
          max: MAX(1600 * RATIO(TA_TOTAL_WAVEFRONTS_sum, TCP_TOTAL_ACCESSES_sum))
          unit: '%'
        Line accesses per instruction:
          avg: AVG(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, TA_TOTAL_WAVEFRONTS_sum))
          min: MIN(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, TA_TOTAL_WAVEFRONTS_sum))
          max: MAX(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, TA_TOTAL_WAVEFRONTS_sum))
          unit: accesses
        L2 requests per instruction:
          avg: AVG(RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum
            + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum), TA_TOTAL_WAVEFRONTS_sum))
          min: MIN(RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum
            + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum), TA_TOTAL_WAVEFRONTS_sum))
          max: MAX(RATIO(TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + (TCP_TCC_ATOMIC_WITH_RET_REQ_sum
            + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum), TA_TOTAL_WAVEFRONTS_sum))
          unit: requests
        Line accesses:
          avg: AVG(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, $denom))
          min: MIN(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, $denom))
          max: MAX(RATIO(TCP_TOTAL_CACHE_ACCESSES_sum, $denom))
          unit: (accesses + $normUnit)
        Read accesses:
          avg: AVG(RATIO(TCP_TOTAL_READ_sum, $denom))
          min: MIN(RATIO(TCP_TOTAL_READ_sum, $denom))
          max: MAX(RATIO(TCP_TOTAL_READ_sum, $denom))
          unit: (accesses + $normUnit)
        Write accesses:
          avg: AVG(RATIO(TCP_TOTAL_WRITE_sum, $denom))
          min: MIN(RATIO(TCP_TOTAL_WRITE_sum, $denom))
          max: MAX(RATIO(TCP_TOTAL_WRITE_sum, $denom))
          unit: (accesses + $normUnit)
        Atomic accesses:
          avg: AVG(RATIO(TCP_TOTAL_ATOMIC_WITH_RET_sum + TCP_TOTAL_ATOMIC_WITHOUT_RET_sum,
            $denom))
          min: MIN(RATIO(TCP_TOTAL_ATOMIC_WITH_RET_sum + TCP_TOTAL_ATOMIC_WITHOUT_RET_sum,
            $denom))
          max: MAX(RATIO(TCP_TOTAL_ATOMIC_WITH_RET_sum + TCP_TOTAL_ATOMIC_WITHOUT_RET_sum,
            $denom))
          unit: (accesses + $normUnit)
        Invalidations:
          avg: AVG(RATIO(TCP_TOTAL_WRITEBACK_INVALIDATES_sum, $denom))
          min: MIN(RATIO(TCP_TOTAL_WRITEBACK_INVALIDATES_sum, $denom))
          max: MAX(RATIO(TCP_TOTAL_WRITEBACK_INVALIDATES_sum, $denom))
          unit: (events + $normUnit)
  - metric_table:
      id: 902
      title: Stalls along the memory pipe
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Cache active:
          avg: AVG(100 * RATIO(TCP_GATE_EN2_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_GATE_EN2_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_GATE_EN2_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Waiting for data from L2:
          avg: AVG(100 * RATIO(TCP_PENDING_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_PENDING_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_PENDING_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Waiting to send to L2:
          avg: AVG(100 * RATIO(TCP_TCR_TCP_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_TCR_TCP_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_TCR_TCP_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Tag conflicts on reads:
          avg: AVG(100 * RATIO(TCP_READ_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_READ_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_READ_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Tag conflicts on writes:
          avg: AVG(100 * RATIO(TCP_WRITE_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_WRITE_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_WRITE_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Tag conflicts on atomics:
          avg: AVG(100 * RATIO(TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          min: MIN(100 * RATIO(TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          max: MAX(100 * RATIO(TCP_ATOMIC_TAGCONFLICT_STALL_CYCLES_sum, TCP_GATE_EN1_sum))
          unit: '%'
        Addresses held up by the cache:
          avg: AVG(100 * RATIO(TA_ADDR_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(TA_ADDR_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(TA_ADDR_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Store data held up by the cache:
          avg: AVG(100 * RATIO(TA_DATA_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(TA_DATA_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(TA_DATA_STALLED_BY_TC_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Addresses held up by the return path:
          avg: AVG(100 * RATIO(TA_ADDR_STALLED_BY_TD_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          min: MIN(100 * RATIO(TA_ADDR_STALLED_BY_TD_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          max: MAX(100 * RATIO(TA_ADDR_STALLED_BY_TD_CYCLES_sum, $GRBM_GUI_ACTIVE_PER_XCD
            * $cu_per_gpu))
          unit: '%'
        Return path busy:
          avg: AVG(100 * RATIO(TD_TD_BUSY_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          min: MIN(100 * RATIO(TD_TD_BUSY_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          max: MAX(100 * RATIO(TD_TD_BUSY_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
        Return path waiting for the cache:
          avg: AVG(100 * RATIO(TD_TC_STALL_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          min: MIN(100 * RATIO(TD_TC_STALL_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          max: MAX(100 * RATIO(TD_TC_STALL_sum, $GRBM_GUI_ACTIVE_PER_XCD * $cu_per_gpu))
          unit: '%'
  - metric_table:
      id: 903
      title: Traffic to L2
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Bandwidth to L2:
          avg: AVG(RATIO(64 * TCP_TCC_READ_REQ_sum + 64 * (TCP_TCC_WRITE_REQ_sum +
            (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum)),
            End_Timestamp - Start_Timestamp))
          min: MIN(RATIO(64 * TCP_TCC_READ_REQ_sum + 64 * (TCP_TCC_WRITE_REQ_sum +
            (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum)),
            End_Timestamp - Start_Timestamp))
          max: MAX(RATIO(64 * TCP_TCC_READ_REQ_sum + 64 * (TCP_TCC_WRITE_REQ_sum +
            (TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum)),
            End_Timestamp - Start_Timestamp))
          unit: GB/s
        Reads sent to L2:
          avg: AVG(RATIO(TCP_TCC_READ_REQ_sum, $denom))
          min: MIN(RATIO(TCP_TCC_READ_REQ_sum, $denom))
          max: MAX(RATIO(TCP_TCC_READ_REQ_sum, $denom))
          unit: (requests + $normUnit)
        Writes sent to L2:
          avg: AVG(RATIO(TCP_TCC_WRITE_REQ_sum, $denom))
          min: MIN(RATIO(TCP_TCC_WRITE_REQ_sum, $denom))
          max: MAX(RATIO(TCP_TCC_WRITE_REQ_sum, $denom))
          unit: (requests + $normUnit)
        Atomics sent to L2:
          avg: AVG(RATIO(TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum,
            $denom))
          min: MIN(RATIO(TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum,
            $denom))
          max: MAX(RATIO(TCP_TCC_ATOMIC_WITH_RET_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum,
            $denom))
          unit: (requests + $normUnit)
        Read latency to L2:
          avg: AVG(RATIO(TCP_TCC_READ_REQ_LATENCY_sum, TCP_TCC_READ_REQ_sum + TCP_TCC_ATOMIC_WITH_RET_REQ_sum))
          min: MIN(RATIO(TCP_TCC_READ_REQ_LATENCY_sum, TCP_TCC_READ_REQ_sum + TCP_TCC_ATOMIC_WITH_RET_REQ_sum))
          max: MAX(RATIO(TCP_TCC_READ_REQ_LATENCY_sum, TCP_TCC_READ_REQ_sum + TCP_TCC_ATOMIC_WITH_RET_REQ_sum))
          unit: cycles
        Write latency to L2:
          avg: AVG(RATIO(TCP_TCC_WRITE_REQ_LATENCY_sum, TCP_TCC_WRITE_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum))
          min: MIN(RATIO(TCP_TCC_WRITE_REQ_LATENCY_sum, TCP_TCC_WRITE_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum))
          max: MAX(RATIO(TCP_TCC_WRITE_REQ_LATENCY_sum, TCP_TCC_WRITE_REQ_sum + TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum))
          unit: cycles
