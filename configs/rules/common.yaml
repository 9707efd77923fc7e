# What the model and all rules share. docs/diagnosis.md describes the keys and the quantities.
# Times are shares of the launch's present duration, unless a name says otherwise.

# `reach` is the share of its peak that well-written kernels attain: 0.9 unless given.
resources:
  issue: {label: instruction issue}
  fp32: {label: the FP32 pipe}
  integer: {label: the integer pipe}
  fp16: {label: the FP16 pipe}
  fp64: {label: the FP64 pipe}
  special: {label: the special-function pipe}
  tensor: {label: the tensor pipe}
  control: {label: the barrier and constant-address unit}
  compute: {label: the busiest compute unit}
  load_store: {label: the load/store unit}
  shared: {label: shared memory}
  l1: {label: the L1 data stage}
  l1_return: {label: the path from L1 to registers}
  l1_link: {label: the link from L1 to L2}
  texture: {label: the texture unit}
  constant: {label: the constant cache}
  l2: {label: L2, device_wide: true, reach: 1} # its links count a part-filled cycle as busy
  atomic: {label: the atomic units, device_wide: true}
  dram: {label: DRAM, device_wide: true}

# Waits behind other warps. They shrink along with whatever delays those.
queues: [ready, pipe, memory_queue, shared_queue, barrier, sleep]

terms:
  worthwhile: 1.1 # a smaller gain is within the model's error
  # The range of a gain: speedup^(1 - doubt) for a fix done poorly, speedup^(1 + doubt) done well, give or take the margin.
  usual_doubt: 0.4
  usual_margin: 1.1
  doubt: usual_doubt
  margin: usual_margin
  # Starting the first block and retiring the last takes about this long on any recent GPU.
  launch_cycles: 4000
  # A warp's first load, with its own start and its last store; and each later dependent load.
  first_trip_ns: 700
  later_trip_ns: 400

  overhead: >-
    COALESCE(MIN(0.95, 1 - active_share, MAX(launch_cycles / cycles, COALESCE(1 - busiest_active_share, 0))), 0)
  crowding: COALESCE(MAX(1, (1 - overhead) / MAX(active_share, 0.001)), 1)
  # How near the busiest resource is to its reach while the kernel runs.
  pressure: saturation / (1 - overhead)
  has_slack: COALESCE(pressure, 0) < 0.85

  block_warps: (block_threads + warp_threads - 1) // warp_threads
  grid_warps: blocks * block_warps
  # Warps per multiprocessor that both the grid and the kernel's resources allow.
  fitting_warps: MIN(warps_limit, MAX(block_warps, grid_warps / multiprocessors))
  # As blocks come and go, about this share of the allowed warps is resident.
  filled: 0.85

  # Compilers keep about four loads of a loop in flight, and L1 hits make no trip.
  trips: COALESCE(global_loads / grid_warps / 4 * MIN(1, COALESCE(l2_read_bytes / load_bytes, 1)), 0)
  least_warp_ns: first_trip_ns + later_trip_ns * MAX(0, trips - 1)
  least_latency: least_warp_ns * MAX(1, grid_warps / multiprocessors / fitting_warps) / duration_ns

  # Kernels built round the tensor pipe have few warps, idle producer warps and long waits on purpose.
  # Some chips also run paired FP16 multiply-adds there, and load constants with them: a few percent mean nothing.
  is_vector_fp16: COALESCE(flops_fp16 / 4 / warp_threads / instructions, 0) > 0.3
  tensor_share: COALESCE(busy_tensor, 0) if COALESCE(busy_tensor, 0) > 0.06 and not is_vector_fp16 else 0
  is_tensor_design: tensor_share >= 0.25 or tensor_share > 0 and COALESCE(pressure, 0) > 0.65
  is_plain: not is_tensor_design

  # A busy cache or pipe may be busy with waste. Only the stalls and the units' own counters can tell.
  is_explained: COALESCE(stall_total, 0) > 0 and busiest != COALESCE(busy_compute, -1)

  global_accesses: global_loads + global_stores
  access_bytes: global_bytes * COALESCE(global_efficiency, 1) / global_accesses / warp_threads
  dram_bytes: COALESCE(dram_read_bytes + dram_write_bytes, dram_bytes)
  waiting_on_memory: waiting_memory + waiting_memory_queue

rules:
  at-limit:
    # It is dropped if any fix is worthwhile.
    when: pressure >= 0.75 and (is_explained or busiest == COALESCE(busy_dram, -1)) or tensor_share >= 0.45
    speedup: 1
    evidence:
      - "The limit is {busiest_resource}, {busiest:%} busy."
      - when: COALESCE(global_efficiency, -1) < 0 and not is_explained
        text: This input cannot show whether all of that work is needed.
      - {when: is_tensor_design, text: "Few resident warps and long waits are normal round a busy tensor pipe."}
    advice:
      - No flaw that the counters show would gain much.
      - when: busiest == busy_dram
        text: "To go faster, move fewer bytes: use narrower types, or fuse this kernel with its neighbours."
      - when: busiest != COALESCE(busy_dram, -1)
        text: "To go faster, give {busiest_resource} less to do, by another algorithm or a lower precision."

  too-short:
    cause: at-limit
    when: overhead > 0.5 and has_slack
    speedup: 1
    evidence: "The launch lasts {duration_ns:ns}, and about {overhead:%} of that is the fixed cost of any launch."
    advice: Fuse it with its neighbours, or give each launch more work.
