# Causes in what is moved through the memory system, and in waiting for it.

terms:
  reuse: load_bytes * COALESCE(global_efficiency, 1) / COALESCE(dram_read_bytes, dram_bytes)
  l2_reuse: l2_read_bytes / COALESCE(dram_read_bytes, dram_bytes)
  is_staged: shared_accesses > 2 * global_loads
  # Staged in shared memory, an operand still crosses the L1 data stage, but needs no tags, and neighbours come four at a time.
  staged: 0.62
  # With one result to a thread, 2 by 4 results load 6 operands for 8 products instead of 16. A thread that has a row of
  # results already gains less from a square of them, and pays for it in resident warps.
  products_per_load: warp_multiply_adds / shared_accesses
  register_tiled: 0.38 if products_per_load < 1.5 else 0.55
  warp_multiply_adds: multiply_adds / warp_threads / COALESCE(thread_share, 1)
  busiest_on_loads: MAX(COALESCE(busy_l1, 0), COALESCE(busy_load_store, 0), COALESCE(busy_shared, 0))
  largest_memory: 288e9 # bytes, of any one GPU

  without_local: 1 - local_share
  # An index known only at run time is computed, then scaled to an address. A spill needs neither.
  local_indexing: COALESCE(MIN(2 * local_accesses, integer_instructions), local_accesses)
  # Local accesses mostly hit in L1, so each causes a fraction of a global one's wait.
  global_part_of_waits: without_local / (without_local + local_share / 3) if is_plain else 1

rules:
  poor-reuse:
    when: >-
      not tensor_share >= tensor_roof and not global_loads <= shared_accesses and
      reuse > 6 and COALESCE(global_loads, load_bytes / 16 / warp_threads) > 8 * grid_warps and
      not reused_loads < 0.3 * global_loads
    # No instruction goes: a load from shared memory takes the place of each global one.
    work:
      load_store l1 l1_return: staged
      l1_link l2: MAX(1 / 16, dram_bytes / link_bytes)
    waits:
      memory memory_queue: 0.3
    lifetime: staged
    least_latency: least_latency / 8
    rough: 1.6
    symptom_of: [uncoalesced-access, small-grid, local-memory]
    blame: [sectors * is_global_load * (reuse >= 4), sectors * is_global_load, load_cost]
    evidence:
      - "Each byte that comes from DRAM is loaded {reuse:0} times."
      - "At {guilty_place}, {guilty_reuse:0} threads of a block load each address."
    advice: &tile >-
      Load each tile once into shared memory and reuse it from there. Computing several results per thread, from
      operands held in registers, gains more again.

  poor-register-reuse:
    cause: poor-reuse
    when: >-
      is_plain and shared_accesses > 4 * global_loads and busiest_on_loads >= MAX(0.45, 0.95 * busiest) and
      multiply_add_share > 0.2 and products_per_load > 0.4 and products_per_load < 6 and not shared_efficiency < 0.8
    work:
      shared load_store l1 l1_return l1_link l2: register_tiled
      issue vector integer: 1 - (1 - register_tiled) * (1 - warp_multiply_adds / instructions)
    waits:
      shared shared_queue memory: register_tiled
    lifetime: register_tiled
    least_latency: least_latency * register_tiled
    blame: COALESCE(transactions, executions) * is_shared * (kind == "load")
    evidence: "Each shared-memory access feeds only {products_per_load:1} multiply-adds."
    advice:
      - when: products_per_load < 1.5
        text: Each thread computes about one result. Give it 2 × 4 or more, so that an operand in a register is used several times.
      - when: products_per_load >= 1.5
        text: Each thread reuses only one of its operands. Give it a square of 8 × 8 results, so that both stay in registers.

  refetched-tiles:
    cause: poor-reuse
    when: >-
      not tensor_share >= tensor_roof and l2_reuse > 4 and not is_too_short and
      (is_staged and MAX(busy_l2, COALESCE(busy_l1_link, 0)) >= MAX(0.5, busiest) or
      not load_bytes >= 0 and l1_hit_rate < 0.6 and waiting_on_memory > 0.3 and has_slack)
    work: {l1_link l2 l1: 0.6}
    waits: {memory memory_queue: 0.6}
    lifetime: 0.75
    least_latency: least_latency * 0.6
    symptom_of: [uncoalesced-access]
    blame: [sectors * is_global_load, load_cost]
    evidence: "Each byte from DRAM goes from L2 to a multiprocessor {l2_reuse:0} times, and L2 is {busy_l2:%} busy."
    advice: Give each block a larger tile in shared memory. Twice the side halves this traffic.

  reread-memory:
    cause: poor-reuse
    when: dram_read_bytes > 2 * largest_memory and is_plain and not is_staged
    # Tiling also spares the loads themselves, but the counters do not say how many.
    work: {dram l2: largest_memory / dram_read_bytes}
    waits: {memory memory_queue: largest_memory / dram_read_bytes}
    symptom_of: [uncoalesced-access, local-memory]
    blame: load_cost
    evidence: "The launch reads {dram_read_bytes:byte} from DRAM, far more than DRAM holds: the same data, again and again."
    advice: *tile

  local-memory:
    when: local_share > local_threshold or scratch_bytes > 0 and not local_share >= 0
    work:
      l1: shared_part_of_l1 + (1 - shared_part_of_l1) * without_local
      load_store l1_return: 1 - local_accesses / (local_accesses + global_accesses + COALESCE(shared_accesses, 0))
      l1_link l2: without_local
      dram: MAX(without_local, MIN(1, global_bytes / dram_bytes))
      issue vector integer: MAX(0.2, 1 - (local_accesses + local_indexing) / instructions)
    waits:
      memory: global_part_of_waits
      memory_queue: without_local
    lifetime: 1 - 0.7 * local_share
    rough: 1 + 3 * local_share
    blame: [(space == "local") * executions, (space == "local") * cost]
    evidence:
      - "Local memory makes {local_share:%} of the L1's traffic."
      - {when: not is_code_only, text: "That is {local_accesses / grid_warps:0} accesses per thread."}
      - "Each thread has {scratch_bytes:byte} of local memory."
      - "The kernel has {registers:0} registers per thread."
    advice:
      - when: not COALESCE(guilty_idiom == "spill", 0)
        text: "Keep the data in registers: index private arrays only with constants, by unrolling their loops fully."
      - when: not COALESCE(guilty_idiom == "indexed-array", 0)
        text: If registers spill, allow more with __launch_bounds__, or keep fewer values live.

  no-overlap:
    # A loop copies a tile through registers to shared memory, waits at a barrier, and only then computes.
    when: >-
      has_slack and not tensor_share >= tensor_roof and not async_copies > 0 and
      global_loads > 8 * grid_warps and COALESCE(staged_loads + prefetched_loads > 0, is_tiled and is_staged) and
      not waiting_memory < 0.15
    waits: {memory: 0.35}
    lifetime: 0.88
    least_latency: least_latency / 2
    symptom_of: [poor-reuse, uncoalesced-access, bank-conflicts, local-memory]
    blame: [load_cost * is_in_loop, load_cost]
    evidence:
      - when: not prefetched_loads > 0
        text: Each step loads its tile through registers, and the block computes only once it has arrived.
      - {when: prefetched_loads > 0, text: "Each step loads the next tile through registers, and must wait for it at its end."}
      - "Warps wait for those loads {waiting_memory:%} of the time."
    advice:
      - when: not prefetched_loads > 0
        text: Load the next tile into registers before computing on this one, and keep two buffers in shared memory.
      - when: prefetched_loads > 0
        text: One tile is prefetched already, which does not cover the latency.
      - {when: has_async_copies, text: "Asynchronous copies (cp.async, or TMA) can keep three or more tiles in flight."}

  memory-latency:
    when: >-
      has_slack and waiting_memory > memory_wait_threshold and waiting_on_memory > MIN(0.25, 2 * memory_wait_threshold) and
      not tensor_share >= tensor_roof and not is_too_short and not global_loads < 0.1 * global_stores
    # Twice the loads in flight.
    waits: {memory: 0.5}
    least_latency: least_latency / 2
    rough: 1 + 3 * waiting_memory if not busiest >= 0 else None
    symptom_of: [uncoalesced-access, narrow-access, poor-reuse, local-memory, atomic-contention, memory-fence,
                 low-occupancy, small-grid, load-imbalance, bank-conflicts, constant-access, barrier-wait, divergence,
                 double-precision, expensive-math, no-overlap, misaligned-access, excess-instructions]
    blame: [caused_memory * (kind == "load" or kind == "copy"), {weight: stall_memory, note: warps wait here}, load_cost]
    evidence:
      - "Warps wait on memory {waiting_on_memory:%} of the time."
      - {when: busy_dram >= 0, text: "No resource is more than {busiest:%} busy."}
      - {when: busy_l2 >= 0 and not busy_dram >= 0, text: "DRAM was not measured, and may itself be the limit."}
      - "An access takes {memory_latency:0} cycles."
    advice: >-
      Keep more loads in flight: issue several independent ones before using the first (unroll, mark pointers
      __restrict__), or prefetch the next tile while working on this one.

  unmeasured-waits:
    cause: memory-latency
    when: >-
      not has_waits and pressure < 0.75 and crowding < 1.1 and busy_dram > busy_issuing and not global_efficiency < 0.8 and
      not is_too_short
    symptom_of: [narrow-access, poor-reuse, low-occupancy, barrier-wait, atomic-contention, bank-conflicts]
    blame: load_cost
    evidence: >-
      No resource is more than {busiest:%} busy, and memory is busier than instruction issue, so warps probably wait on
      memory. This input lacks the counters that would tell why.
    advice: Collect the full set of counters before changing the kernel.
