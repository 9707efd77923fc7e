# Causes in the memory system.

terms:
  global_bytes: COALESCE(load_bytes + store_bytes, global_bytes)
  needed_bytes: global_bytes * global_efficiency
  wasted_bytes: global_bytes - needed_bytes
  link_bytes: COALESCE(l2_read_bytes + store_bytes, l2_bytes, global_bytes)
  # Caches absorb much of the waste. Only traffic beyond what the threads need can go, and DRAM fetches sectors in pairs.
  coalesced_link: 1 - MAX(0, MIN(wasted_bytes, link_bytes - needed_bytes)) / link_bytes
  coalesced_dram: 1 - MAX(0, MIN(2 * wasted_bytes, dram_bytes - needed_bytes)) / dram_bytes
  # Bulk copies and textures bypass the counted loads.
  coalesced_requests: 1 - (1 - global_efficiency) * COALESCE(MIN(1, global_bytes / link_bytes), 1)
  shared_part_of_l1: COALESCE(MIN(1, busy_shared / busy_l1), 0)
  shared_part_of_accesses: COALESCE(shared_accesses / (shared_accesses + global_accesses), 0)

  widening: 16 / access_bytes
  # An access brings about five instructions of indexing and bounds checks with it.
  widened_instructions: 1 - MIN(0.9, 6 * global_accesses / instructions) * (1 - 1 / widening)

  reuse: load_bytes * COALESCE(global_efficiency, 1) / dram_read_bytes
  # Staged in shared memory, an operand still crosses the L1 data stage, but needs no tags or 64-bit address.
  staged: 0.6
  # A thread that computes 2 by 4 results loads 6 operands for 8 products, instead of 16.
  register_tiled: 0.4
  warp_multiply_adds: multiply_adds / warp_threads / COALESCE(thread_share, 1)
  busiest_on_loads: MAX(busy_l1, COALESCE(busy_load_store, 0))

  without_local: 1 - local_share
  # An index known only at run time is computed, then scaled to an address. A spill needs neither.
  local_indexing: COALESCE(MIN(2 * local_accesses, integer_instructions), local_accesses)
  # Local accesses mostly hit in L1, so each causes a fraction of a global one's wait.
  global_part_of_waits: without_local / (without_local + local_share / 3) if is_plain else 1
  # A warp's first few passes fetch the kernel's parameters.
  constant_rate: MAX(0, constant_passes - 6 * grid_warps) / instructions
  # Uniform reads take a pass each, and are rarely more than one instruction in seven.
  uniform_constant: 0.15 / constant_rate

  # One L2 slice serves an address, at about one atomic in 2.5 cycles. A wait far beyond DRAM's latency is a queue too.
  atomic_wait_cycles: waiting_on_memory * stall_total * instructions / (global_accesses + global_atomics)
  atomic_time: >-
    MIN(1, MAX(2.5 * COALESCE(global_atomic_passes, global_atomics) / cycles,
    COALESCE(1 - 5000 / atomic_wait_cycles if busiest < 0.4 and 100 * global_atomics > cycles / 10 else 0, 0)))
  # Each thread sums its own share first, then each warp. Atomics that keep many slices busy are spread out already.
  atomic_lanes: COALESCE(global_atomic_passes / global_atomics, warp_threads)
  merged_atomics: >-
    0.5 if COALESCE(busy_atomic, 0) > 0.4 else 1 / MAX(atomic_lanes, block_warps) / MAX(1, global_atomics / grid_warps)
  # A queue that accounts for half the time sets the pace; the rest overlaps with it.
  without_atomic_queue: 1 - MIN(1, 2 * atomic_time) * (1 - merged_atomics)
  shared_atomic_ways: shared_atomic_passes / shared_atomics
  # An atomic that the hardware lacks is a loop of about five instructions, which retries until each thread has won.
  retry_share: MIN(0.95, 5 * shared_atomics / instructions) if thread_share < 0.75 else 0
  without_shared_atomics: 1 - 0.95 * MAX(retry_share, MIN(1, shared_atomic_passes / shared_passes))

rules:
  uncoalesced-access:
    when: global_efficiency < 0.8
    work:
      l1: shared_part_of_l1 + (1 - shared_part_of_l1) * global_efficiency
      l1_link l2: coalesced_link
      dram: coalesced_dram
    waits:
      memory_queue: coalesced_requests
      memory: (coalesced_requests + COALESCE(coalesced_link, 1)) / 2 if is_plain else 1
    symptom_of: [atomic-contention]
    evidence:
      - "Global accesses touch {1 / global_efficiency:1} times the sectors that they use."
      - {when: coalesced_dram < 0.9, text: "That is {1 - coalesced_dram:%} of the DRAM traffic."}
    advice: >-
      Make neighbouring threads touch neighbouring addresses: let threadIdx.x run along the contiguous dimension, split an
      array of structures into arrays, or pass the data through a shared-memory tile.

  narrow-access:
    when: >-
      is_plain and has_slack and COALESCE(global_efficiency, 1) >= 0.8 and COALESCE(thread_share, 1) > 0.8 and
      global_bytes < 2.5 * dram_bytes and (access_bytes < 3 or access_bytes < 5 and waiting_on_memory > 0.5)
    work:
      issue integer fp32 constant control: widened_instructions
      load_store l1 l1_return: shared_part_of_accesses + (1 - shared_part_of_accesses) / widening
      l1_link l2: MAX(0.5, MIN(1, access_bytes / 4))
    waits:
      memory: 1 / widening
      issue dependency shared fetch branch other: widened_instructions
    least_latency: least_latency / widening
    symptom_of: [small-grid, load-imbalance, low-occupancy, memory-fence, barrier-wait, atomic-contention,
                 bank-conflicts, constant-access, local-memory, double-precision, expensive-math]
    evidence:
      - "A thread moves {access_bytes:1} bytes per access, too few in flight to fill the memory system."
      - "Warps wait on memory {waiting_on_memory:%} of the time."
    advice: Move 16 bytes per access (float4, uint4), so that each thread handles several neighbouring elements.

  poor-reuse:
    when: >-
      is_plain and reuse > 6 and global_loads > 8 * grid_warps and global_loads > COALESCE(shared_accesses, 0)
    work:
      issue integer load_store l1 l1_return: staged
      fp32: 0.9
      l1_link l2: MAX(1 / 16, dram_bytes / link_bytes)
    waits:
      memory memory_queue: 0.3
    least_latency: least_latency / 8
    symptom_of: [uncoalesced-access, small-grid, local-memory]
    evidence: "Each byte that comes from DRAM is loaded {reuse:0} times."
    advice: >-
      Load each tile once into shared memory and reuse it from there. Computing several results per thread, from
      operands held in registers, gains more again.

  poor-register-reuse:
    cause: poor-reuse
    when: >-
      is_plain and shared_accesses > 4 * global_loads and busiest_on_loads >= busiest and
      warp_multiply_adds > 0.4 * shared_accesses and warp_multiply_adds < 6 * shared_accesses and shared_efficiency >= 0.8
    work:
      shared load_store l1 l1_return l1_link l2: register_tiled
      issue integer: 1 - (1 - register_tiled) * (1 - warp_multiply_adds / instructions)
    waits:
      shared shared_queue memory: register_tiled
    least_latency: least_latency * register_tiled
    evidence: "Each shared-memory access feeds only {warp_multiply_adds / shared_accesses:1} multiply-adds."
    advice: Compute several results per thread, so that an operand loaded into a register is used several times.

  bank-conflicts:
    when: shared_efficiency < 0.8
    work:
      shared: shared_efficiency
      l1: 1 - MIN(1, busy_shared / busy_l1) * (1 - shared_efficiency)
    waits:
      shared shared_queue: shared_efficiency
    symptom_of: [atomic-contention]
    evidence:
      - "Shared-memory accesses take {1 / shared_efficiency:1} times the passes that they need."
      - "Shared memory is {busy_shared:%} busy."
    advice: >-
      Give the threads of a warp different banks: pad each row of the shared array by one element, swizzle the column
      index, or use consecutive rather than strided indices.

  local-memory:
    when: local_share > 0.05
    work:
      l1: shared_part_of_l1 + (1 - shared_part_of_l1) * without_local
      load_store l1_return: 1 - local_accesses / (local_accesses + global_accesses + COALESCE(shared_accesses, 0))
      l1_link l2: without_local
      dram: MAX(without_local, MIN(1, global_bytes / dram_bytes))
      issue integer: MAX(0.2, 1 - (local_accesses + local_indexing) / instructions)
    waits:
      memory: global_part_of_waits
      memory_queue: without_local
    evidence:
      - "Local memory makes {local_share:%} of the L1's traffic: {local_accesses / grid_warps:0} accesses per thread."
      - "The kernel has {registers:0} registers per thread."
    advice: >-
      Keep the data in registers: index private arrays only with constants, by unrolling their loops fully. If registers
      spill, allow more with __launch_bounds__, or keep fewer values live.

  constant-access:
    when: constant_rate > 0.5 and busy_constant > 0.25 * busiest
    work:
      constant control: uniform_constant
      issue: MIN(1, instructions / (busy_issue * cycles * multiprocessors * schedulers))
    waits:
      shared shared_queue other: uniform_constant
    evidence: >-
      The constant cache makes {constant_rate:1} passes per instruction executed: it serves one address at a time, and the
      threads of a warp ask for different ones.
    advice: Move a table that threads index differently from constant memory to shared or global memory.

  atomic-contention:
    when: global_atomics > 0 and atomic_time > 0.2
    work:
      atomic: merged_atomics
      l1 l1_link l2: >-
        1 - (1 - merged_atomics) * global_atomic_passes / (global_atomic_passes + global_bytes / 32)
    waits:
      memory memory_queue shared shared_queue issue dependency fetch branch other: without_atomic_queue
    crowding: 1 + (crowding - 1) * without_atomic_queue
    evidence:
      - "{global_atomic_passes:0} atomic operations queue at L2, which serves those on one address one at a time."
      - "Warps wait on memory {waiting_on_memory:%} of the time."
    advice: >-
      Combine values first, in a register, across the warp with shuffles or in shared memory, and then make one atomic
      per warp or block.

  shared-atomics:
    cause: atomic-contention
    when: shared_atomic_ways >= 5 and shared_atomic_passes > 0.3 * shared_passes or retry_share > 0.3
    work:
      shared l1 l1_return load_store: without_shared_atomics
      issue integer fp32 control: 1 - retry_share
    waits:
      shared shared_queue: without_shared_atomics
      issue dependency branch: 1 - retry_share
    evidence: >-
      Shared-memory atomics take {shared_atomic_passes / grid_warps:0} passes per warp, because its threads hit the same
      addresses.
    advice: Combine values across the warp with shuffles first, or give each warp its own copy of the counters.

  memory-fence:
    when: is_plain and waiting_fence > 0.1
    waits: {fence: 0}
    evidence: "Warps wait on fences {waiting_fence:%} of the time."
    advice: Fence once, after the last store that others must see, and at the narrowest scope that is correct.

  memory-latency:
    when: has_slack and waiting_on_memory > 0.25 and tensor_share < 0.45
    # Twice the loads in flight.
    waits: {memory: 0.5}
    least_latency: least_latency / 2
    symptom_of: [uncoalesced-access, narrow-access, poor-reuse, local-memory, atomic-contention, memory-fence,
                 low-occupancy, small-grid, load-imbalance, bank-conflicts, constant-access, barrier-wait,
                 divergence, double-precision, expensive-math]
    evidence: "Warps wait on memory {waiting_on_memory:%} of the time, yet no resource is more than {busiest:%} busy."
    advice: >-
      Keep more loads in flight: issue several independent ones before using the first (unroll, mark pointers
      __restrict__), or prefetch the next tile while working on this one.

  unmeasured-waits:
    cause: memory-latency
    when: >-
      COALESCE(stall_total, 0) == 0 and pressure < 0.75 and crowding < 1.1 and busy_dram > busy_issue and
      COALESCE(global_efficiency, 1) >= 0.8
    evidence: >-
      No resource is more than {busiest:%} busy, and memory is busier than instruction issue, so warps probably wait on
      memory. This input lacks the counters that would tell why.
    advice: Collect the full set of counters before changing the kernel.
