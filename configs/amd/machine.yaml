# What the rules must know of AMD's GPUs. It is loaded after them, for any input whose quantities name this machine.

words:
  warp: wave
  thread: lane
  block: workgroup
  multiprocessor: CU
  a shared-memory: an LDS
  shared-memory: LDS
  shared memory's: the LDS's
  shared memory: LDS
  local memory: scratch memory
  tensor pipe: matrix pipe
  DRAM: HBM

resources:
  tensor: {label: the matrix pipe}
  shared: {label: the LDS}
  l1: {label: the vector L1}
  dram: {label: HBM, reach: 0.85} # what AMD's roofline benchmark attains on MI200

terms:
  launch_cycles: 6000
  # Even with every CU at work, a dispatch's time includes about 2 µs in which caches are invalidated and written back.
  overhead: >-
    COALESCE(MIN(0.95, MAX(3500 / cycles, MIN(COALESCE(1 - active_share, 1), launch_cycles / cycles))), 0)
  least_latency: 0
  l1_holds_shared: False
  # Each unit has counters of its own, and any may be the next limit.
  can_estimate: >-
    COALESCE(can_estimate, busy_vector + busy_dram + COALESCE(busy_l1, address_unit_busy) +
    COALESCE(busy_shared, conflict_share, 0 if shared_bytes == 0 else None) >= 0)
  # All of a CU's waves share one address unit. Where it is seldom free, more waves only queue for it.
  warp_return: (0 if is_tensor_design else 0.25 if is_tiled else 1) * COALESCE(MIN(1, 2 * (1 - address_unit_busy)), 1)
  # The model then takes the limit from the waves measured.
  is_capped_unseen: warps_limit < warps_max and not warps_by_shared >= 0
  is_explained: True
  # MFMA instructions take FP32 and FP64 as they are, and the pipe's counter counts nothing else.
  tensor_is_exact: True
  tensor_roof: 0.6
  is_tensor_design: tensor_share >= 0.4
  # FP64 and conversions run on the vector ALU, as fast as FP32 that is not packed. FP64 throughout is meant.
  is_mixed_precision: doubles > 0.1 * vector_instructions and conversion_instructions > 0.3 * doubles
  conversions: MIN(conversion_instructions, 2 * doubles) if is_mixed_precision else 0
  functions: specials

rules:
  double-precision:
    work:
      vector: 1 - (conversions + doubles / 2) / vector_instructions
    waits:
      issue: without_conversions - doubles / instructions / 2
    lifetime: 1 - busy_vector * (conversions + doubles / 2) / vector_instructions
    least_time: 0
    evidence: >-
      FP64 arithmetic and conversions make {(doubles + conversions) / vector_instructions:%} of the vector instructions.
