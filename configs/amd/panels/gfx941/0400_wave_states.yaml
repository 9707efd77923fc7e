# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 400
  title: Wave states
  metrics_description:
    Executing: Time in which the wave has an instruction in a pipe; it falls as more
      waves share the pipes.
    Ready but not issued: 'The wave could run, but its pipe is taken: look for the
      busiest pipe, since more waves will not help.'
    Not ready: 'The wave waits for memory or at a barrier: look at latencies and occupancy.'
    Agreement between passes: The three states over all wave time; far from 100, the
      profiler's runs differed and these shares are rough.
    Wave lifetime: Waves that live only a few hundred cycles spend much of that starting
      up, and could each take more elements.
    Resident: The lifetimes of all waves added up, for comparing two versions of a
      kernel.
    Cycles executing: Falls only with fewer or cheaper instructions.
    Cycles waiting to issue: Falls when work moves off the busiest pipe.
    Cycles waiting for results: Falls with better hit rates, earlier loads and fewer
      barriers.
    Vector and matrix work: In a kernel bound by arithmetic this should be most of
      the executing time.
    Scalar work: Loop counters, uniform addresses and scalar loads; unrolling reduces
      it.
    Vector memory work: Time spent sending loads and stores, without the wait for
      their data.
    LDS work: Time spent sending LDS instructions; wider ones reduce it.
    Branches and messages: A large share points to short loop bodies or many conditions.
    Vector memory latency: The time that other waves or independent instructions must
      cover after each load or store.
    Scalar memory latency: Every wave pays this at least once, to read its arguments.
    LDS latency: Grows with bank conflicts and with the queue of other waves' accesses.
    Instruction fetch latency: Rises when the hot code no longer fits the instruction
      cache.
  data source:
  - metric_table:
      id: 401
      title: Where a wave's time goes
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Executing:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          unit: '%'
        Ready but not issued:
          avg: AVG(100 * RATIO(SQ_WAIT_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          min: MIN(100 * RATIO(SQ_WAIT_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          max: MAX(100 * RATIO(SQ_WAIT_INST_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          unit: '%'
        Not ready:
          avg: AVG(100 * RATIO(SQ_WAIT_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          min: MIN(100 * RATIO(SQ_WAIT_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          max: MAX(100 * RATIO(SQ_WAIT_ANY, SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY
            + SQ_WAIT_ANY))
          unit: '%'
        Agreement between passes:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY + SQ_WAIT_ANY,
            SQ_WAVE_CYCLES))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY + SQ_WAIT_ANY,
            SQ_WAVE_CYCLES))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_ANY + SQ_WAIT_INST_ANY + SQ_WAIT_ANY,
            SQ_WAVE_CYCLES))
          unit: '%'
        Wave lifetime:
          avg: AVG(RATIO(4 * SQ_WAVE_CYCLES, SQ_WAVES))
          min: MIN(RATIO(4 * SQ_WAVE_CYCLES, SQ_WAVES))
          max: MAX(RATIO(4 * SQ_WAVE_CYCLES, SQ_WAVES))
          unit: cycles
  - metric_table:
      id: 402
      title: Wave cycles
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Resident:
          avg: AVG(RATIO(4 * SQ_WAVE_CYCLES, $denom))
          min: MIN(RATIO(4 * SQ_WAVE_CYCLES, $denom))
          max: MAX(RATIO(4 * SQ_WAVE_CYCLES, $denom))
          unit: (cycles + $normUnit)
        Cycles executing:
          avg: AVG(RATIO(4 * SQ_ACTIVE_INST_ANY, $denom))
          min: MIN(RATIO(4 * SQ_ACTIVE_INST_ANY, $denom))
          max: MAX(RATIO(4 * SQ_ACTIVE_INST_ANY, $denom))
          unit: (cycles + $normUnit)
        Cycles waiting to issue:
          avg: AVG(RATIO(4 * SQ_WAIT_INST_ANY, $denom))
          min: MIN(RATIO(4 * SQ_WAIT_INST_ANY, $denom))
          max: MAX(RATIO(4 * SQ_WAIT_INST_ANY, $denom))
          unit: (cycles + $normUnit)
        Cycles waiting for results:
          avg: AVG(RATIO(4 * SQ_WAIT_ANY, $denom))
          min: MIN(RATIO(4 * SQ_WAIT_ANY, $denom))
          max: MAX(RATIO(4 * SQ_WAIT_ANY, $denom))
          unit: (cycles + $normUnit)
  - metric_table:
      id: 403
      title: What an executing wave is doing
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Vector and matrix work:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_VALU, SQ_ACTIVE_INST_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_VALU, SQ_ACTIVE_INST_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_VALU, SQ_ACTIVE_INST_ANY))
          unit: '%'
        Scalar work:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_SCA, SQ_ACTIVE_INST_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_SCA, SQ_ACTIVE_INST_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_SCA, SQ_ACTIVE_INST_ANY))
          unit: '%'
        Vector memory work:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_VMEM + SQ_ACTIVE_INST_FLAT, SQ_ACTIVE_INST_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_VMEM + SQ_ACTIVE_INST_FLAT, SQ_ACTIVE_INST_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_VMEM + SQ_ACTIVE_INST_FLAT, SQ_ACTIVE_INST_ANY))
          unit: '%'
        LDS work:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_LDS, SQ_ACTIVE_INST_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_LDS, SQ_ACTIVE_INST_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_LDS, SQ_ACTIVE_INST_ANY))
          unit: '%'
        Branches and messages:
          avg: AVG(100 * RATIO(SQ_ACTIVE_INST_MISC, SQ_ACTIVE_INST_ANY))
          min: MIN(100 * RATIO(SQ_ACTIVE_INST_MISC, SQ_ACTIVE_INST_ANY))
          max: MAX(100 * RATIO(SQ_ACTIVE_INST_MISC, SQ_ACTIVE_INST_ANY))
          unit: '%'
  - metric_table:
      id: 404
      title: How long results take
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Vector memory latency:
          avg: AVG(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_VMEM))
          min: MIN(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_VMEM))
          max: MAX(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_VMEM))
          unit: cycles
          coll_level: SQ_INST_LEVEL_VMEM
        Scalar memory latency:
          avg: AVG(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_SMEM))
          min: MIN(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_SMEM))
          max: MAX(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_SMEM))
          unit: cycles
          coll_level: SQ_INST_LEVEL_SMEM
        LDS latency:
          avg: AVG(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_LDS))
          min: MIN(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_LDS))
          max: MAX(RATIO(SQ_ACCUM_PREV_HIRES, SQ_INSTS_LDS))
          unit: cycles
          coll_level: SQ_INST_LEVEL_LDS
        Instruction fetch latency:
          avg: AVG(RATIO(SQ_ACCUM_PREV_HIRES, SQ_IFETCH))
          min: MIN(RATIO(SQ_ACCUM_PREV_HIRES, SQ_IFETCH))
          max: MAX(RATIO(SQ_ACCUM_PREV_HIRES, SQ_IFETCH))
          unit: cycles
          coll_level: SQ_IFETCH_LEVEL
