# What the rules read from a kernel's instructions. A sum that is named like a quantity stands in for it only where it
# was not measured.

instruction_terms:
  is_global: space == "global" and (kind == "load" or kind == "store" or kind == "copy")
  is_global_load: space == "global" and (kind == "load" or kind == "copy")
  is_shared: space == "shared" and (kind == "load" or kind == "store")
  is_atomic: kind == "atomic"
  is_math: idiom == "integer-division" or idiom == "float-division" or idiom == "root" or idiom == "library-math"
  is_double: kind == "fp64" or COALESCE(idiom == "to-double", 0)
  # Indexing, tests and loop control; a division that indexes is priced as a division.
  is_overhead: (role == "address" or role == "loop" or role == "test") and not is_math
  is_multiply_add: >-
    (kind == "fp32" or kind == "fp16" or kind == "fp64") and CONTAINS(COALESCE(opcode, text), "FMA") and not is_math
  is_in_loop: depth > 0
  waste: MAX(0, transactions - needed)
  lane_count: COALESCE(threads, executions * warp_threads)
  # The code alone cannot say how scattered a gather is. Half its lanes in sectors of their own is the usual order.
  sectors: COALESCE(transactions, executions * warp_threads / 2 if runs >= 0 else None)
  needed_sectors: COALESCE(needed, executions * bytes * warp_threads / 32)
  # Threads on one address take turns, whatever the sectors say.
  atomic_turns: lane_count if pattern == "uniform" and not warp_share < 1 else sectors
  # What is most in need of a fix: where the time goes if that was sampled, else what runs most.
  cost: COALESCE(caused, executions)
  load_cost: is_global_load * COALESCE(caused_memory, executions)

sums:
  code_runs: executions * (runs >= 0)
  guessed_runs: executions * (open_loops > 0) * (not COALESCE(hits, -1) >= 0)
  instructions: executions
  global_loads: executions * is_global_load
  global_stores: executions * (is_global and kind == "store")
  shared_accesses: executions * is_shared
  local_accesses: executions * (space == "local")
  global_atomics: executions * is_atomic * (space == "global")
  global_atomic_passes: atomic_turns * is_atomic * (space == "global")
  shared_atomics: executions * is_atomic * (space == "shared")
  multiply_adds: lane_count * is_multiply_add
  fp64_instructions: executions * (kind == "fp64")
  special_instructions: executions * (kind == "special" or kind == "conversion")
  load_bytes: 32 * sectors * is_global_load
  store_bytes: 32 * sectors * (is_global and kind == "store")

  code_shared: executions * is_shared
  code_lanes: lane_count * (runs >= 0)
  code_accesses: executions * is_global * (bytes > 0)
  code_access_bytes: executions * is_global * bytes
  code_sectors: sectors * is_global
  code_needed_sectors: needed_sectors * is_global
  code_waste: waste * is_global
  gathered_waste: MAX(0, sectors - needed_sectors) * is_global * (pattern == "gather")
  misaligned_waste: waste * is_global * (misaligned > 0)
  reused_loads: executions * is_global_load * (reuse >= 4)
  code_passes: COALESCE(transactions, executions) * is_shared
  code_needed_passes: COALESCE(needed, executions) * is_shared
  constant_turns: (space == "constant") * (executions * warp_threads / 2 if pattern == "gather" else transactions)
  constant_reads: executions * (space == "constant")

  overhead_instructions: executions * is_overhead
  invariant_instructions: executions * (invariant > 0) * is_in_loop * (not is_overhead)
  math_instructions: executions * is_math
  math_specials: executions * (kind == "special" or kind == "conversion" and is_math)
  root_instructions: executions * (idiom == "root")
  root_refinements: executions * (idiom == "root") * CONTAINS(COALESCE(opcode, text), "FMA")
  double_conversions: executions * (idiom == "to-double")
  tensor_instructions: executions * (kind == "tensor")
  staged_loads: executions * (idiom == "staged-copy") * is_in_loop
  prefetched_loads: executions * (idiom == "prefetch") * is_in_loop
  async_copies: executions * (kind == "copy")
  barriers: executions * (kind == "barrier")
  loop_fences: executions * (kind == "fence") * is_in_loop
  divergent_instructions: executions * (divergent > 0)
  lone_instructions: executions * (warp_share <= 0.25)
  serial_instructions: executions * (serial > 0) * is_in_loop
  sampled_time: time
  time_outside_loops: time * (depth == 0)

terms:
  has_code: code_runs > 0
  # The counters leave out the tensor pipe's fragment loads.
  shared_accesses: MAX(shared_accesses, code_shared) if tensor_instructions > 0 else shared_accesses
  # Totals from the code are as good as measured if no loop's length had to be guessed.
  busy_issue: >-
    COALESCE(busy_issue, instructions / (cycles * multiprocessors * schedulers) if guessed_runs < 0.2 * code_runs else None)
  thread_share: COALESCE(thread_share, code_lanes / code_runs / warp_threads)
  global_efficiency: COALESCE(global_efficiency, code_needed_sectors / code_sectors)
  shared_efficiency: COALESCE(shared_efficiency, code_needed_passes / code_passes)
  local_share: COALESCE(local_share, 4 * local_accesses / (4 * local_accesses + code_sectors))
  busy_shared: COALESCE(busy_shared, MIN(busy_l1, code_passes / (cycles * multiprocessors)))
