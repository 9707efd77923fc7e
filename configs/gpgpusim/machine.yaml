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

rules:
  # A simulated core does nothing else while its load-store unit stalls, so a fix saves no more than those cycles.
  uncoalesced-access:
    least_latency: 1 - overhead - crowding * (busy_l1 - busy_shared) * (1 - global_efficiency)

  bank-conflicts:
    least_latency: 1 - overhead - crowding * busy_shared * (1 - shared_efficiency)

  # Inputs are cut down until they simulate in reasonable time. The last round of blocks and the first trip to memory
  # then weigh far more than they would at full size.
  load-imbalance: {when: False}
  narrow-access: {when: False}
  memory-latency:
    when: has_slack and waiting_memory >= 0.5 and not is_too_short
  small-grid:
    when: blocks < multiprocessors
    speedup: None
    rough: None

  # The scoreboard's count does not say which result is awaited.
  dependency-chain: {when: False}

  atomic-contention:
    when: global_atomic_passes >= 2.5 * global_atomics and global_atomic_passes >= 0.1 * all_transactions

  double-precision:
    when: fp64_in_flight > 0.4 * in_flight
    evidence: FP64 instructions take {fp64_in_flight / in_flight:%} of the time that instructions spend in flight.

  expensive-math:
    when: special_in_flight > 0.4 * in_flight
    evidence: Divisions and special functions take {special_in_flight / in_flight:%} of the time that instructions spend in flight.
