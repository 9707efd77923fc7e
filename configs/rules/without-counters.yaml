# Judging a kernel by its code alone, as a cubin holds it. Each `from_code` is the share of the kernel's effort that the
# fix would spare. It decides whether the flaw is worth naming, and in what order; it is never shown as a gain.

instruction_terms:
  # Effort is counted in issue slots, of which a multiprocessor has four a cycle. It takes a cycle for a pass through
  # shared memory, two for a special function, and two and a half for its share of DRAM to deliver a sector.
  sector_effort: 2 if reuse >= 4 else 10
  collides: is_atomic and (pattern == "uniform" or reuse >= 2 or pattern == "gather" and space == "global")
  turns: >-
    lane_count if collides and (space == "global" or idiom == "retry-loop") else
    executions * warp_threads / 2 if pattern == "gather" and space != "shared" else COALESCE(transactions, executions)
  access_effort: >-
    turns * sector_effort if is_global else 10 * turns if is_atomic and space == "global" else
    20 * turns if idiom == "retry-loop" and is_atomic else 4 * turns if bytes > 0 else 0
  own_effort: >-
    8 if kind == "special" or kind == "conversion" else 12 if kind == "barrier" else 400 if kind == "fence" else
    16 if kind == "tensor" else 1
  effort: executions * own_effort + access_effort
  is_lone: warp_share <= 0.25

sums:
  summed_effort: effort
  scattered_effort: waste * sector_effort * is_global * (not misaligned > 0)
  straddling_effort: waste * sector_effort * is_global * (misaligned > 0) * (not reuse >= 1.5)
  narrow_effort: effort * is_global * (bytes <= 2) * (pattern == "contiguous") * (not reuse >= 1.5)
  reloading_effort: effort * is_global_load * (reuse >= 4)
  conflict_effort: 4 * waste * is_shared
  constant_effort: 4 * (turns - executions) * (space == "constant")
  local_effort: effort * (space == "local")
  global_collisions: turns * collides * (space == "global")
  shared_collision_effort: access_effort * (1 - executions / turns) * collides * (space == "shared")
  math_effort: effort * is_math
  widening_effort: effort * is_double
  fences: executions * (kind == "fence")
  idle_lane_effort: executions * (1 - active) * (active > 0) * (not is_math)
  lone_effort: effort * is_lone
  chained_instructions: executions * (serial > 0)
  chained_loops: (serial > 0) * (runs > 4) / loop_size
  loop_overhead: executions * is_in_loop * (is_overhead or invariant > 0)
  oversized_loops: executions * (loop_size > 8192) # 128 KiB, the largest instruction cache

terms:
  slow_double_effort: fp64_instructions * (COALESCE(fp64_slowdown, 2) - 1)
  # While a few warps work before a barrier, the others hold their places, and nothing hides the workers' latencies.
  waiting_effort: 3 * lone_effort if barriers > 0 else 0
  all_effort: summed_effort + slow_double_effort + waiting_effort

rules:
  uncoalesced-access: {from_code: scattered_effort / all_effort}
  straddled-sectors: {from_code: straddling_effort / all_effort}
  narrow-access: {from_code: 0.6 * narrow_effort / all_effort}
  bank-conflicts: {from_code: conflict_effort / all_effort}
  constant-access: {from_code: constant_effort / all_effort}
  local-memory: {from_code: local_effort / all_effort}
  # The L1 serves a small stencil as well as a tile would.
  poor-reuse: {from_code: 0.5 * reloading_effort / all_effort if reused_loads > 16 else 0}
  no-overlap:
    # Beside a thousand instructions for each load, the wait for it is under a tenth of a step.
    from_code: >-
      0.1 if staged_loads >= 8 and multiply_adds > warp_threads * staged_loads and code_runs < 1000 * staged_loads else 0
  # A warp needs an atomic or two of its own, and one fence.
  atomic-contention: {from_code: 10 * (global_collisions - 2) / all_effort}
  shared-atomics: {from_code: shared_collision_effort / all_effort}
  memory-fence: {from_code: 400 * (fences - 1) / all_effort}
  barrier-wait:
    # Some thread must finish any reduction, and a tile needs its two barriers.
    from_code: >-
      (waiting_effort + 8 * MAX(0, barriers - 2)) / all_effort
      if tensor_instructions == 0 and (waiting_effort > 0.25 * all_effort or barriers > 4 and barrier_part > 0.3) else 0
  divergence:
    from_code: idle_lane_effort / all_effort if idle_lane_effort > 0.3 * code_runs else 0
  double-precision:
    from_code: (widening_effort + slow_double_effort) / all_effort if is_mixed_precision else 0
  expensive-math:
    from_code: math_effort / all_effort if is_sequence and math_effort > 0.2 * all_effort else 0
  excess-instructions:
    from_code: 0.5 * loop_overhead / all_effort if loop_overhead > MAX(0.45 * code_runs, 0.25 * all_effort) else 0
  dependency-chain:
    # Other warps fill the gaps, unless there are few. Chains that run one after another could fill each other's.
    from_code: >-
      0.4 * chained_instructions / all_effort
      if chained_instructions > 0.6 * all_effort and (block_warps <= 4 or warps_limit <= 16 or chained_loops > 2) else 0
  instruction-fetch: {from_code: 0.3 * oversized_loops / all_effort}
  low-occupancy:
    from_code: >-
      0.5 * (1 - warps_limit / warps_max)
      if not is_tiled and tensor_instructions == 0 and (warps_limit < 0.35 * warps_max or block_warps == 1) else 0
  tensor-cores-unused:
    from_code: >-
      0.5 if tensor_instructions == 0 and access_bytes <= 2 and multiply_add_share > 0.2 and
      shared_accesses > 3 * global_loads else 0
