# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 500
  title: Instruction mix
  metrics_description:
    Instructions per wave: The length of the path that a wave takes through the kernel,
      loops included.
    All instructions: Each counts once for its wave, however many lanes are active.
    Vector and matrix: Everything issued to the vector pipes, moves and comparisons
      included.
    Scalar arithmetic: Work done once for a whole wave, including the masks of divergent
      branches.
    Scalar memory: Reads of arguments and of values that all lanes share.
    Vector memory: Loads, stores and atomics with an address for each lane; wider
      accesses need fewer.
    LDS: Shared-memory accesses, and the lane exchanges that go through the same unit.
    Branches: Many for each arithmetic instruction suggest unrolling.
    Arithmetic per memory instruction: How much vector work there is to overlap with
      each access.
    Global loads: Reads through ordinary pointers.
    Global stores: Writes through ordinary pointers.
    Global atomics: Each goes at least to L2, so combining them within the workgroup
      first usually pays.
    Buffer loads: Reloads of spilled values if the kernel has scratch; otherwise ordinary
      loads, as tuned libraries write them.
    Buffer stores: Spills if the kernel has scratch; otherwise ordinary stores through
      a buffer descriptor.
    Buffer atomics: Atomics through a buffer descriptor, which cost as much as global
      ones.
  data source:
  - metric_table:
      id: 501
      title: Instructions by pipe
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Instructions per wave:
          avg: AVG(RATIO(SQ_INSTS, SQ_WAVES))
          min: MIN(RATIO(SQ_INSTS, SQ_WAVES))
          max: MAX(RATIO(SQ_INSTS, SQ_WAVES))
          unit: instructions
        All instructions:
          avg: AVG(RATIO(SQ_INSTS, $denom))
          min: MIN(RATIO(SQ_INSTS, $denom))
          max: MAX(RATIO(SQ_INSTS, $denom))
          unit: (instr + $normUnit)
        Vector and matrix:
          avg: AVG(RATIO(SQ_INSTS_VALU, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU, $denom))
          unit: (instr + $normUnit)
        Scalar arithmetic:
          avg: AVG(RATIO(SQ_INSTS_SALU, $denom))
          min: MIN(RATIO(SQ_INSTS_SALU, $denom))
          max: MAX(RATIO(SQ_INSTS_SALU, $denom))
          unit: (instr + $normUnit)
        Scalar memory:
          avg: AVG(RATIO(SQ_INSTS_SMEM, $denom))
          min: MIN(RATIO(SQ_INSTS_SMEM, $denom))
          max: MAX(RATIO(SQ_INSTS_SMEM, $denom))
          unit: (instr + $normUnit)
        Vector memory:
          avg: AVG(RATIO(SQ_INSTS_VMEM, $denom))
          min: MIN(RATIO(SQ_INSTS_VMEM, $denom))
          max: MAX(RATIO(SQ_INSTS_VMEM, $denom))
          unit: (instr + $normUnit)
        LDS:
          avg: AVG(RATIO(SQ_INSTS_LDS, $denom))
          min: MIN(RATIO(SQ_INSTS_LDS, $denom))
          max: MAX(RATIO(SQ_INSTS_LDS, $denom))
          unit: (instr + $normUnit)
        Branches:
          avg: AVG(RATIO(SQ_INSTS_BRANCH, $denom))
          min: MIN(RATIO(SQ_INSTS_BRANCH, $denom))
          max: MAX(RATIO(SQ_INSTS_BRANCH, $denom))
          unit: (instr + $normUnit)
        Arithmetic per memory instruction:
          avg: AVG(RATIO(SQ_INSTS_VALU, SQ_INSTS_VMEM))
          min: MIN(RATIO(SQ_INSTS_VALU, SQ_INSTS_VMEM))
          max: MAX(RATIO(SQ_INSTS_VALU, SQ_INSTS_VMEM))
          unit: instructions
  - metric_table:
      id: 502
      title: Vector memory instructions
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Global loads:
          avg: AVG(RATIO(TA_FLAT_READ_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_FLAT_READ_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_FLAT_READ_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
        Global stores:
          avg: AVG(RATIO(TA_FLAT_WRITE_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_FLAT_WRITE_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_FLAT_WRITE_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
        Global atomics:
          avg: AVG(RATIO(TA_FLAT_ATOMIC_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_FLAT_ATOMIC_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_FLAT_ATOMIC_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
        Buffer loads:
          avg: AVG(RATIO(TA_BUFFER_READ_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_BUFFER_READ_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_BUFFER_READ_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
        Buffer stores:
          avg: AVG(RATIO(TA_BUFFER_WRITE_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_BUFFER_WRITE_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_BUFFER_WRITE_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
        Buffer atomics:
          avg: AVG(RATIO(TA_BUFFER_ATOMIC_WAVEFRONTS_sum, $denom))
          min: MIN(RATIO(TA_BUFFER_ATOMIC_WAVEFRONTS_sum, $denom))
          max: MAX(RATIO(TA_BUFFER_ATOMIC_WAVEFRONTS_sum, $denom))
          unit: (instr + $normUnit)
  - metric_table:
      id: 503
      title: Vector arithmetic by kind
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric: {}
  - metric_table:
      id: 504
      title: Matrix instructions by input type
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric: {}
