# Causes in threads that wait for each other.

terms:
  working_warps: COALESCE(useful_thread_share / thread_share, 1)
  # Where no wait was measured: a barrier costs a warp about the time of 30 instructions, and more if it idles while others work.
  barrier_part: >-
    MAX(30 * barriers / (30 * barriers + instructions + 30 * global_loads), lone_instructions / code_runs if barriers > 0 else 0)
  at_barriers: COALESCE(waiting_barrier, barrier_part)

  # One L2 slice serves an address, at about one atomic in 2.5 cycles. A wait far beyond DRAM's latency is a queue too.
  atomic_wait_cycles: waiting_on_memory * stall_total * instructions / (global_accesses + global_atomics)
  atomic_time: >-
    MIN(1, MAX(COALESCE(2.5 * COALESCE(global_atomic_passes, global_atomics) / cycles, 0),
    COALESCE(1 - 5000 / atomic_wait_cycles if busiest < 0.4 and 100 * global_atomics > cycles / 10 else 0, 0)))
  # Each thread sums its own share first, then each warp. Atomics that keep many slices busy go to many addresses, and
  # only a private copy for each block spares them.
  atomic_lanes: COALESCE(global_atomic_passes / global_atomics, warp_threads)
  merged_atomics: >-
    0.2 if busy_atomic > 0.3 else 1 / MAX(atomic_lanes, block_warps) / MAX(1, global_atomics / grid_warps)
  # A queue that accounts for half the time sets the pace; the rest overlaps with it.
  without_atomic_queue: 1 - MIN(1, 2 * atomic_time) * (1 - merged_atomics)
  shared_atomic_ways: shared_atomic_passes / shared_atomics
  # An atomic that the hardware lacks is a loop of about five instructions, which retries until each thread has won.
  retry_share: MIN(0.95, 5 * shared_atomics / instructions) if thread_share < 0.75 else 0
  without_shared_atomics: 1 - 0.95 * MAX(retry_share, MIN(1, shared_atomic_passes / shared_passes))

rules:
  barrier-wait:
    when: is_plain and (waiting_barrier > barrier_threshold or not has_waits and barrier_part > 2 * barrier_threshold)
    work:
      issue vector integer load_store control: COALESCE(useful_thread_share / thread_share, 1 - barrier_part / 2, 1)
    waits:
      # Waiting for another warp's load stays, whatever it is called.
      barrier: MIN(1, 0.5 * waiting_on_memory / waiting_barrier)
      issue dependency shared: working_warps
    lifetime: 1 - 0.6 * barrier_part
    rough: 1 + 2 * at_barriers
    symptom_of: [bank-conflicts, uncoalesced-access, atomic-contention, double-precision, local-memory, constant-access,
                 memory-fence, small-grid, load-imbalance, misaligned-access]
    blame: [caused_barrier, executions * (warp_share <= 0.25), executions * (kind == "barrier")]
    evidence:
      - "Warps wait at barriers {waiting_barrier:%} of the time."
      - {when: not is_code_only, text: "Each of a block's {block_warps:0} warps passes {barriers / grid_warps:0} barriers."}
      - when: lone_instructions > 0.3 * code_runs
        text: "A quarter of the warps or fewer run {lone_instructions / code_runs:%} of the instructions."
    advice: >-
      Spread the work before the barrier over all warps of the block. Where one warp finishes a job alone, as in the last
      steps of a reduction, use shuffles and drop the barriers.

  atomic-contention:
    when: >-
      global_atomics > 0 and (atomic_time > atomic_threshold or atomic_share > atomic_threshold and waiting_on_memory > 0.3)
    work:
      atomic: merged_atomics
      l1 l1_link l2: >-
        1 - (1 - merged_atomics) * global_atomic_passes / (global_atomic_passes + MIN(global_bytes, link_bytes) / 32)
    waits:
      memory memory_queue shared shared_queue issue dependency fetch branch other: without_atomic_queue
    lifetime: without_atomic_queue
    crowding: 1 + (crowding - 1) * without_atomic_queue
    rough: 8
    blame: &atomics [is_atomic * cost, is_atomic * executions]
    evidence:
      - {when: not is_code_only, text: "{global_atomic_passes:0} atomic operations queue at L2, which serves those on one address one at a time."}
      - {when: guilty_pattern == "uniform", text: "At {guilty_place}, all threads of a warp update the same address."}
      - "Warps wait on memory {waiting_on_memory:%} of the time."
    advice:
      - when: guilty_pattern == "gather"
        text: Count in a copy in shared memory for each block, and add the copies to the result at the end.
      - when: not COALESCE(guilty_pattern == "gather", 0)
        text: >-
          Combine values first, in a register, across the warp with shuffles or in shared memory, and then make one
          atomic per warp or block.

  shared-atomics:
    cause: atomic-contention
    when: shared_atomic_ways >= 5 and shared_atomic_passes > 0.3 * shared_passes or retry_share > 0.3
    work:
      shared l1 l1_return load_store: without_shared_atomics
      issue vector integer fp32 control: 1 - retry_share
    waits:
      shared shared_queue: without_shared_atomics
      issue dependency branch: 1 - retry_share
    blame: *atomics
    evidence: >-
      Shared-memory atomics take {shared_atomic_passes / grid_warps:0} passes per warp, because its threads hit the same
      addresses.
    advice: Combine values across the warp with shuffles first, or give each warp its own copy of the counters.

  memory-fence:
    when: is_plain and (waiting_fence > 0.1 or not has_waits and loop_fences > 0.1 * global_accesses)
    waits: {fence: 0}
    # A fence waits for a trip to L2 and back, as a load does.
    lifetime: global_loads / (global_loads + loop_fences)
    rough: 2.5
    blame: [caused_fence, executions * (kind == "fence")]
    evidence:
      - "Warps wait on fences {waiting_fence:%} of the time."
      - {when: guilty_is_in_loop, text: "The fence at {guilty_place} runs on every trip of its loop."}
    advice: Fence once, after the last store that others must see, and at the narrowest scope that is correct.
