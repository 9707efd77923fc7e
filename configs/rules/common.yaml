# What the model and all rules share. docs/rules.md describes the keys, and docs/evidence.md the quantities.
# Times are shares of the launch's present duration, unless a name says otherwise. What an input lacks is absent here,
# and a comparison with it is false.

# `reach` is the share of its peak that well-written kernels attain: 0.9 unless given.
resources:
  issue: {label: instruction issue}
  vector: {label: the vector ALU}
  scalar: {label: the scalar unit}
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

# Takes the place of a flaw's advice. The name decides only this wording, never a cause or a gain.
other_advice:
  - when: >-
      STARTS_WITH(kernel, "Cijk_") or STARTS_WITH(kernel, "nvjet_") or CONTAINS(kernel, "_xmma_") or
      CONTAINS(kernel, "cudnn") or CONTAINS(kernel, "cublas") or CONTAINS(kernel, "cutlass_80_") or
      (STARTS_WITH(kernel, "volta_") or STARTS_WITH(kernel, "turing_") or STARTS_WITH(kernel, "ampere_")) and
      CONTAINS(kernel, "gemm")
    text: >-
      This kernel is a library's, so change the call: batch it, pad its sizes to multiples of 64, change the layout or
      the precision, or let the library search for another algorithm.
  - when: CONTAINS(kernel, "at::native::")
    text: >-
      This kernel is PyTorch's, so change the call: make its tensors contiguous and of one type, give it more work at
      once, or let torch.compile fuse it with its neighbours.
  - when: STARTS_WITH(kernel, "void regular_fft") or STARTS_WITH(kernel, "void vector_fft")
    text: "This kernel is cuFFT's, so change the plan: batch it, keep its data contiguous, and use sizes with small factors."
  - when: STARTS_WITH(kernel, "__amd_rocclr_")
    text: This kernel is the runtime's own fill or copy, so make fewer and larger calls of hipMemset or hipMemcpy.

terms:
  worthwhile: 1.1 # a smaller gain is within the model's error
  # The share from which a cause is named. A machine that measures one otherwise gives it another value.
  memory_wait_threshold: 0.15
  barrier_threshold: 0.15
  dependency_threshold: 0.35
  fetch_threshold: 0.2
  math_threshold: 0.1
  local_threshold: 0.05
  atomic_threshold: 0.2
  # A gain's range: speedup^(1 - doubt) if the fix is done poorly, speedup^(1 + doubt) if well, give or take the margin.
  usual_doubt: 0.43
  usual_margin: 1.15
  doubt: usual_doubt
  margin: usual_margin if has_waits else 1.05 * usual_margin

  has_waits: stall_total > 0
  has_counters: COALESCE(busiest, stall_total, -1) >= 0
  is_code_only: has_code and not has_counters
  # A gain is bounded by the next limit, so the memory and the multiprocessor must both be known.
  can_estimate: COALESCE(can_estimate, busy_dram + COALESCE(busy_issue, busy_vector, busy_compute) >= 0)
  busy_issuing: COALESCE(busy_issue, busy_vector, busy_compute)

  # Starting the first block and retiring the last takes about this long on any recent GPU.
  launch_cycles: 4000
  # A warp's first load, with its own start and its last store; and each later dependent load.
  first_trip_ns: 700
  later_trip_ns: 400

  overhead: >-
    COALESCE(MIN(0.95, COALESCE(1 - active_share, 1), MAX(launch_cycles / cycles, COALESCE(1 - busiest_active_share, 0))), 0)
  crowding: COALESCE(MAX(1, (1 - overhead) / MAX(active_share, 0.001)), MAX(1, multiprocessors / blocks), 1)
  # How near the busiest resource is to its reach while the kernel runs.
  pressure: saturation / (1 - overhead)
  has_slack: not pressure >= 0.85
  is_too_short: overhead > 0.5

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

  # A busy cache or pipe may be busy with waste. Only the stalls, the units' own counters or the code can tell.
  is_explained: (has_waits or has_code) and busiest != busy_compute

  global_accesses: COALESCE(global_loads + global_stores, global_accesses)
  dram_bytes: COALESCE(dram_read_bytes + dram_write_bytes, dram_bytes)
  waiting_on_memory: waiting_memory + waiting_memory_queue

rules:
  at-limit:
    # It is dropped if any fix is worthwhile.
    when: >-
      pressure >= 0.75 and (is_explained or busiest == busy_dram or busiest == busy_fp32 and busiest > 0.9) and
      not (is_too_short and saturation < 0.75) or tensor_share >= tensor_roof
    speedup: 1
    evidence:
      - {when: not overhead > 0.25, text: "The limit is {busiest_resource}, {busiest:%} busy."}
      - when: overhead > 0.25
        text: >-
          Starting and draining the launch takes about {overhead:%} of its time. In between, the limit is
          {busiest_resource}, about {MIN(1, busiest / (1 - overhead)):%} busy.
      - when: not global_efficiency >= 0 and not is_explained
        text: This input cannot show whether all of that work is needed.
      - {when: is_tensor_design, text: "Few resident warps and long waits are normal round a busy tensor pipe."}
    advice:
      - No flaw that this input shows would gain much.
      - when: busiest == busy_dram
        text: "To go faster, move fewer bytes: use narrower types, or fuse this kernel with its neighbours."
      - when: busiest != busy_dram
        text: "To go faster, give {busiest_resource} less to do, by another algorithm or a lower precision."

  too-short:
    cause: at-limit
    when: is_too_short and not saturation >= 0.75
    speedup: 1
    evidence: "The launch lasts {duration_ns:ns}, and about {overhead:%} of that is the fixed cost of any launch."
    advice: Fuse it with its neighbours, or give each launch more work.

  debug-build:
    when: debug_build > 0
    alone: true
    # Unoptimised code moves every value through registers or the stack, and waits for each instruction in turn.
    work:
      issue vector scalar integer fp32 control load_store l1 l1_return l1_link l2: 0.08
    waits:
      issue dependency shared memory branch fetch other: 0.08
    lifetime: 0.08
    least_latency: 0
    doubt: 0.6
    rough: 10
    evidence: The kernel was compiled with -G, which turns optimisation off. Its profile says nothing of the real kernel.
    advice: Compile without -G, with -lineinfo if you want source lines, and profile again.
