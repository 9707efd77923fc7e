# Where the simulator departs from the rules. It is loaded after them.

resources:
  l1: {label: the load-store unit}

sums:
  all_transactions: transactions if space != "shared" else None
  # The statistics time each instruction from issue to completion, which is all that shows a slow pipe.
  in_flight: executions * latency_each
  fp64_in_flight: executions * latency_each * (kind == "fp64")
  special_in_flight: executions * latency_each * (kind == "special")

terms:
  # The simulator starts a kernel after a delay that its configuration sets, and has no other fixed cost.
  overhead: COALESCE(MIN(0.95, launch_latency / cycles), 0)
  is_too_short: False
  is_code_only: False # its statistics were counted, not inferred
  least_latency: 0
  # Inputs are cut down until they simulate in reasonable time, so the first trip to memory weighs far more than it
  # would at full size.
  memory_wait_threshold: 0.5
  dependency_threshold: 1 # never: the scoreboard's count does not say which result is awaited
  math_threshold: 0.4 # of the time that instructions spend in flight
  atomic_threshold: 0.1 # of the transactions

rules:
  # A simulated core does nothing else while its load-store unit stalls, so a fix saves no more than those cycles.
  uncoalesced-access:
    least_latency: 1 - overhead - crowding * (busy_l1 - busy_shared) * (1 - global_efficiency)

  bank-conflicts:
    least_latency: 1 - overhead - crowding * busy_shared * (1 - shared_efficiency)

  # These would judge the cut-down input, not the kernel.
  load-imbalance: {when: False}
  narrow-access: {when: False}
  small-grid:
    when: blocks < multiprocessors
    speedup: None
    rough: None

  # No atomic unit and no pipe has a counter, so these three rest on the per-line statistics.
  atomic-contention:
    when: global_atomic_passes >= 2.5 * global_atomics and global_atomic_passes >= atomic_threshold * all_transactions

  double-precision:
    when: fp64_in_flight > 0.4 * in_flight
    evidence: FP64 instructions take {fp64_in_flight / in_flight:%} of the time that instructions spend in flight.

  expensive-math:
    when: special_in_flight > math_threshold * in_flight
    evidence: Divisions and special functions take {special_in_flight / in_flight:%} of the time that instructions spend in flight.
