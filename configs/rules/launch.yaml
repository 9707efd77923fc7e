# Causes in the shape of the launch.

terms:
  # An export may lack the device's size; few devices have under 16 multiprocessors.
  is_small_grid: >-
    blocks < COALESCE(multiprocessors, 16) or COALESCE(grid_warps / multiprocessors / warps_limit, 1) < 0.6
  refilled_warps: MAX(1, filled * warps_limit / warps) if is_plain else 1
  limited_by_registers: COALESCE(warps_by_registers, warps_max) <= warps_limit
  limited_by_shared: COALESCE(warps_by_shared, warps_max) <= warps_limit
  # Small blocks of short warps retire faster than the device starts new ones.
  limited_by_blocks: >-
    COALESCE(warps_by_blocks, warps_max + 1) < warps_max or block_warps <= 2 and warps < 0.5 * warps_limit
  # Beyond halving its registers, a kernel spills more than it gains.
  attainable_warps: >-
    MIN(warps_max, grid_warps / multiprocessors, 2 * warps_limit if limited_by_registers else warps_max)

rules:
  small-grid:
    when: is_small_grid and has_slack and (is_plain or crowding > 1.1)
    crowding: 1
    warps: refilled_warps
    # However finely the work is cut, a warp needs its first trip.
    least_latency: first_trip_ns / duration_ns
    symptom_of: [atomic-contention]
    evidence:
      - "The grid has {blocks:0} × {block_threads:0} threads."
      - "The {multiprocessors:0} multiprocessors have room for {multiprocessors * warps_limit / block_warps:0} such blocks."
      - {when: crowding > 1.1, text: "The average multiprocessor is idle {1 - active_share:%} of the time."}
    advice: >-
      Launch enough blocks to fill the device: give each thread less work, split the longest dimension across blocks, or
      batch several launches.

  load-imbalance:
    when: crowding > 1.1 and has_slack and blocks >= multiprocessors
    crowding: 1
    warps: MAX(1, filled * fitting_warps / warps) if is_plain else 1
    least_latency: least_latency
    symptom_of: [atomic-contention]
    evidence:
      - "The average multiprocessor is idle {1 - active_share:%} of the time, while the last blocks finish."
      - "The grid is {grid_warps / multiprocessors / warps_limit:2} times what the device holds at once."
    advice: >-
      Cut the work into more and equal blocks, start the longest first, or let resident blocks take work from a queue.

  low-occupancy:
    when: >-
      is_plain and has_slack and not is_small_grid and (attainable_warps >= 1.3 * warps_limit or limited_by_blocks)
    warps: MAX(1, attainable_warps / warps_limit, filled * attainable_warps / warps if limited_by_blocks else 1)
    least_latency: least_latency * warps_limit / attainable_warps
    symptom_of: [load-imbalance]
    evidence: >-
      A multiprocessor holds {warps:1} warps on average; this kernel may have {warps_limit:0} of the hardware's {warps_max:0}.
    advice:
      - Make room for more resident warps.
      - when: limited_by_shared
        text: "Shared memory sets the limit: use less than {shared_bytes:byte} per block."
      - when: limited_by_registers
        text: "Registers set the limit: use fewer than {registers:0} per thread, with __launch_bounds__ or fewer live values."
      - when: limited_by_blocks
        text: "Blocks of {block_threads:0} threads are too small: use 128 or 256."
