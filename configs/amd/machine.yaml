# What the rules must know of AMD's GPUs. It is loaded after them, for any input whose quantities name this machine.

words:
  warp: wave
  thread: lane
  block: workgroup
  multiprocessor: CU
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
  least_latency: 0
  l1_holds_shared: False
  # Each unit has counters of its own, and any may be the next limit.
  can_estimate: COALESCE(can_estimate, busy_vector + busy_shared + busy_l1 + busy_dram >= 0)
  is_explained: True
  # MFMA instructions take FP32 and FP64 as they are, and the pipe's counter counts nothing else.
  tensor_is_exact: True
  tensor_roof: 0.6
  is_tensor_design: tensor_share >= 0.4
  # FP64 runs on the vector ALU, at half the rate of packed FP32.
  is_mixed_precision: doubles > 0.3 * vector_instructions and busy_vector > 0.5
