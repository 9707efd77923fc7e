# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 1200
  title: Fabric and HBM
  metrics_description:
    Read bandwidth: What L2 reads from HBM, the host or other devices; a last-level
      cache, where there is one, serves part of it.
    Write bandwidth: Write-backs, uncached stores and atomics, which share the memory
      peak with reads.
    Bytes read: Over the size of the input, how many times it is fetched.
    Bytes written: Beyond the size of the output, look for spills or partly written
      lines.
    Bytes per read: Small requests reach less of the peak bandwidth.
    Bytes per write: 64 when lines are written whole, and 32 when stores are scattered.
    Atomics sent on: Atomics that L2 could not perform itself, each a round trip to
      memory.
    Reads from local memory: The rest come from the host or another device, over a
      far slower link; noise between passes can lift it past 100.
    Writes to local memory: The rest go to the host or another device.
    Remote reads: A few fetch the arguments; many mean that an input was never moved
      to this device.
    Remote writes: Many mean that an output lives on the host or another device.
    Uncached reads: Reads of memory that L2 may not keep, so every reuse is paid again.
    Uncached writes: Writes that L2 may not gather into whole lines.
    Read latency: Rises steeply as memory nears its bandwidth, and is high throughout
      for remote data.
    Write latency: Waves feel it only at fences, or once the write queues fill.
    Atomic latency: Far above the read latency, atomics are queuing for the same addresses.
    Reads in flight per channel: Bandwidth is this over the latency, so if both are
      low the kernel needs more loads under way at once.
    Write queue full: The share of L2's busy time in which it had as many writes outstanding
      as it can.
  data source:
  - metric_table:
      id: 1201
      title: Traffic beyond L2
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Read bandwidth:
          avg: AVG(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, End_Timestamp
            - Start_Timestamp))
          min: MIN(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, End_Timestamp
            - Start_Timestamp))
          max: MAX(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, End_Timestamp
            - Start_Timestamp))
          unit: GB/s
        Write bandwidth:
          avg: AVG(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), End_Timestamp
            - Start_Timestamp))
          min: MIN(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), End_Timestamp
            - Start_Timestamp))
          max: MAX(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), End_Timestamp
            - Start_Timestamp))
          unit: GB/s
        Bytes read:
          avg: AVG(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, $denom))
          min: MIN(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, $denom))
          max: MAX(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, $denom))
          unit: (bytes + $normUnit)
        Bytes written:
          avg: AVG(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), $denom))
          min: MIN(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), $denom))
          max: MAX(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), $denom))
          unit: (bytes + $normUnit)
        Bytes per read:
          avg: AVG(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, TCC_EA_RDREQ_sum))
          min: MIN(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, TCC_EA_RDREQ_sum))
          max: MAX(RATIO(64 * TCC_EA_RDREQ_sum - 32 * TCC_EA_RDREQ_32B_sum, TCC_EA_RDREQ_sum))
          unit: bytes
        Bytes per write:
          avg: AVG(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), TCC_EA_WRREQ_sum))
          min: MIN(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), TCC_EA_WRREQ_sum))
          max: MAX(RATIO(32 * (TCC_EA_WRREQ_sum + TCC_EA_WRREQ_64B_sum), TCC_EA_WRREQ_sum))
          unit: bytes
        Atomics sent on:
          avg: AVG(RATIO(TCC_EA_ATOMIC_sum, $denom))
          min: MIN(RATIO(TCC_EA_ATOMIC_sum, $denom))
          max: MAX(RATIO(TCC_EA_ATOMIC_sum, $denom))
          unit: (requests + $normUnit)
  - metric_table:
      id: 1202
      title: Where it goes
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Reads from local memory:
          avg: AVG(100 * RATIO(TCC_EA_RDREQ_DRAM_sum, TCC_EA_RDREQ_sum))
          min: MIN(100 * RATIO(TCC_EA_RDREQ_DRAM_sum, TCC_EA_RDREQ_sum))
          max: MAX(100 * RATIO(TCC_EA_RDREQ_DRAM_sum, TCC_EA_RDREQ_sum))
          unit: '%'
        Writes to local memory:
          avg: AVG(100 * RATIO(TCC_EA_WRREQ_DRAM_sum, TCC_EA_WRREQ_sum))
          min: MIN(100 * RATIO(TCC_EA_WRREQ_DRAM_sum, TCC_EA_WRREQ_sum))
          max: MAX(100 * RATIO(TCC_EA_WRREQ_DRAM_sum, TCC_EA_WRREQ_sum))
          unit: '%'
        Remote reads:
          avg: AVG(RATIO(MAX(TCC_EA_RDREQ_sum - TCC_EA_RDREQ_DRAM_sum, 0), $denom))
          min: MIN(RATIO(MAX(TCC_EA_RDREQ_sum - TCC_EA_RDREQ_DRAM_sum, 0), $denom))
          max: MAX(RATIO(MAX(TCC_EA_RDREQ_sum - TCC_EA_RDREQ_DRAM_sum, 0), $denom))
          unit: (requests + $normUnit)
        Remote writes:
          avg: AVG(RATIO(MAX(TCC_EA_WRREQ_sum - TCC_EA_WRREQ_DRAM_sum, 0), $denom))
          min: MIN(RATIO(MAX(TCC_EA_WRREQ_sum - TCC_EA_WRREQ_DRAM_sum, 0), $denom))
          max: MAX(RATIO(MAX(TCC_EA_WRREQ_sum - TCC_EA_WRREQ_DRAM_sum, 0), $denom))
          unit: (requests + $normUnit)
        Uncached reads:
          avg: AVG(RATIO(TCC_EA_RD_UNCACHED_32B_sum, $denom))
          min: MIN(RATIO(TCC_EA_RD_UNCACHED_32B_sum, $denom))
          max: MAX(RATIO(TCC_EA_RD_UNCACHED_32B_sum, $denom))
          unit: (32-byte pieces + $normUnit)
        Uncached writes:
          avg: AVG(RATIO(TCC_EA_WR_UNCACHED_32B_sum, $denom))
          min: MIN(RATIO(TCC_EA_WR_UNCACHED_32B_sum, $denom))
          max: MAX(RATIO(TCC_EA_WR_UNCACHED_32B_sum, $denom))
          unit: (32-byte pieces + $normUnit)
  - metric_table:
      id: 1203
      title: Latency and queues
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Read latency:
          avg: AVG(RATIO(TCC_EA_RDREQ_LEVEL_sum, TCC_EA_RDREQ_sum))
          min: MIN(RATIO(TCC_EA_RDREQ_LEVEL_sum, TCC_EA_RDREQ_sum))
          max: MAX(RATIO(TCC_EA_RDREQ_LEVEL_sum, TCC_EA_RDREQ_sum))
          unit: cycles
        Write latency:
          avg: AVG(RATIO(TCC_EA_WRREQ_LEVEL_sum, TCC_EA_WRREQ_sum))
          min: MIN(RATIO(TCC_EA_WRREQ_LEVEL_sum, TCC_EA_WRREQ_sum))
          max: MAX(RATIO(TCC_EA_WRREQ_LEVEL_sum, TCC_EA_WRREQ_sum))
          unit: cycles
        Atomic latency:
          avg: AVG(RATIO(TCC_EA_ATOMIC_LEVEL_sum, TCC_EA_ATOMIC_sum))
          min: MIN(RATIO(TCC_EA_ATOMIC_LEVEL_sum, TCC_EA_ATOMIC_sum))
          max: MAX(RATIO(TCC_EA_ATOMIC_LEVEL_sum, TCC_EA_ATOMIC_sum))
          unit: cycles
        Reads in flight per channel:
          avg: AVG(RATIO(TCC_EA_RDREQ_LEVEL_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          min: MIN(RATIO(TCC_EA_RDREQ_LEVEL_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          max: MAX(RATIO(TCC_EA_RDREQ_LEVEL_sum, $total_l2_chan * $GRBM_GUI_ACTIVE_PER_XCD))
          unit: requests
        Write queue full:
          avg: AVG(100 * RATIO(TCC_TOO_MANY_EA_WRREQS_STALL_sum, TCC_BUSY_sum))
          min: MIN(100 * RATIO(TCC_TOO_MANY_EA_WRREQS_STALL_sum, TCC_BUSY_sum))
          max: MAX(100 * RATIO(TCC_TOO_MANY_EA_WRREQS_STALL_sum, TCC_BUSY_sum))
          unit: '%'
