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
    Vector only: In a matrix product these are overhead, and compete with it for issue
      slots.
    Matrix: At 0 in a matrix product, the fastest pipes are unused.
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
    F16 add: Half-precision additions that were not fused with a product.
    F16 multiply: Half-precision products that were not fused with an addition.
    F16 fused multiply-add: Two half-precision operations for the cost of one instruction.
    F16 transcendental: Half-precision roots, reciprocals, exponentials and the like,
      which take the pipe for longer.
    F32 add: With as many separate products, the compiler may have been kept from
      fusing them.
    F32 multiply: Single-precision products that were not fused with an addition.
    F32 fused multiply-add: The vector peak assumes that all arithmetic is of this
      kind.
    F32 transcendental: Roots, reciprocals, exponentials and the like; every division
      needs one.
    F64 add: In a single-precision kernel, look for a constant written without its
      f.
    F64 multiply: Double-precision products that were not fused with an addition.
    F64 fused multiply-add: Also counts the refinement steps of double-precision division
      and roots.
    F64 transcendental: Each usually starts a long sequence for one division or root.
    32-bit integer: Mostly index arithmetic, which can often move out of the inner
      loop.
    64-bit integer: Mostly pointer arithmetic; 32-bit offsets from a shared base are
      cheaper.
    Conversions: Changes of type, which take a slot and do no arithmetic.
    Matrix on F16: Tile products of half-precision inputs.
    Matrix on BF16: Tile products of bfloat16 inputs.
    Matrix on F32: Tile products of single-precision inputs, several times slower
      than those of 16 bits.
    Matrix on F64: Tile products of double-precision inputs.
    Matrix on I8: Tile products of 8-bit integers.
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
        Vector only:
          avg: AVG(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU - SQ_INSTS_MFMA, $denom))
          unit: (instr + $normUnit)
        Matrix:
          avg: AVG(RATIO(SQ_INSTS_MFMA, $denom))
          min: MIN(RATIO(SQ_INSTS_MFMA, $denom))
          max: MAX(RATIO(SQ_INSTS_MFMA, $denom))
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
      metric:
        F16 add:
          avg: AVG(RATIO(SQ_INSTS_VALU_ADD_F16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_ADD_F16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_ADD_F16, $denom))
          unit: (instr + $normUnit)
        F16 multiply:
          avg: AVG(RATIO(SQ_INSTS_VALU_MUL_F16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MUL_F16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MUL_F16, $denom))
          unit: (instr + $normUnit)
        F16 fused multiply-add:
          avg: AVG(RATIO(SQ_INSTS_VALU_FMA_F16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_FMA_F16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_FMA_F16, $denom))
          unit: (instr + $normUnit)
        F16 transcendental:
          avg: AVG(RATIO(SQ_INSTS_VALU_TRANS_F16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_TRANS_F16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_TRANS_F16, $denom))
          unit: (instr + $normUnit)
        F32 add:
          avg: AVG(RATIO(SQ_INSTS_VALU_ADD_F32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_ADD_F32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_ADD_F32, $denom))
          unit: (instr + $normUnit)
        F32 multiply:
          avg: AVG(RATIO(SQ_INSTS_VALU_MUL_F32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MUL_F32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MUL_F32, $denom))
          unit: (instr + $normUnit)
        F32 fused multiply-add:
          avg: AVG(RATIO(SQ_INSTS_VALU_FMA_F32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_FMA_F32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_FMA_F32, $denom))
          unit: (instr + $normUnit)
        F32 transcendental:
          avg: AVG(RATIO(SQ_INSTS_VALU_TRANS_F32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_TRANS_F32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_TRANS_F32, $denom))
          unit: (instr + $normUnit)
        F64 add:
          avg: AVG(RATIO(SQ_INSTS_VALU_ADD_F64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_ADD_F64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_ADD_F64, $denom))
          unit: (instr + $normUnit)
        F64 multiply:
          avg: AVG(RATIO(SQ_INSTS_VALU_MUL_F64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MUL_F64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MUL_F64, $denom))
          unit: (instr + $normUnit)
        F64 fused multiply-add:
          avg: AVG(RATIO(SQ_INSTS_VALU_FMA_F64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_FMA_F64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_FMA_F64, $denom))
          unit: (instr + $normUnit)
        F64 transcendental:
          avg: AVG(RATIO(SQ_INSTS_VALU_TRANS_F64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_TRANS_F64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_TRANS_F64, $denom))
          unit: (instr + $normUnit)
        32-bit integer:
          avg: AVG(RATIO(SQ_INSTS_VALU_INT32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_INT32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_INT32, $denom))
          unit: (instr + $normUnit)
        64-bit integer:
          avg: AVG(RATIO(SQ_INSTS_VALU_INT64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_INT64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_INT64, $denom))
          unit: (instr + $normUnit)
        Conversions:
          avg: AVG(RATIO(SQ_INSTS_VALU_CVT, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_CVT, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_CVT, $denom))
          unit: (instr + $normUnit)
  - metric_table:
      id: 504
      title: Matrix instructions by input type
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Matrix on F16:
          avg: AVG(RATIO(SQ_INSTS_VALU_MFMA_F16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MFMA_F16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MFMA_F16, $denom))
          unit: (instr + $normUnit)
        Matrix on BF16:
          avg: AVG(RATIO(SQ_INSTS_VALU_MFMA_BF16, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MFMA_BF16, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MFMA_BF16, $denom))
          unit: (instr + $normUnit)
        Matrix on F32:
          avg: AVG(RATIO(SQ_INSTS_VALU_MFMA_F32, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MFMA_F32, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MFMA_F32, $denom))
          unit: (instr + $normUnit)
        Matrix on F64:
          avg: AVG(RATIO(SQ_INSTS_VALU_MFMA_F64, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MFMA_F64, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MFMA_F64, $denom))
          unit: (instr + $normUnit)
        Matrix on I8:
          avg: AVG(RATIO(SQ_INSTS_VALU_MFMA_I8, $denom))
          min: MIN(RATIO(SQ_INSTS_VALU_MFMA_I8, $denom))
          max: MAX(RATIO(SQ_INSTS_VALU_MFMA_I8, $denom))
          unit: (instr + $normUnit)
