# Causes in the shape of the launch.

terms:
  resident_warps: COALESCE(warps, fitting_warps)
  # An export may lack the device's size; few devices have under 16 multiprocessors.
  is_small_grid: blocks < COALESCE(multiprocessors, 16) or rounds < 0.6
  rounds: grid_warps / multiprocessors / warps_limit
  # More warps queue behind each other, so each adds less than the last; and a register tile needs few.
  warp_return: 0 if is_tensor_design else 0.25 if is_tiled else 1
  refilled_warps: MAX(resident_warps, filled * warps_limit)
  refilled_gain: >-
    (refilled_warps / resident_warps * (resident_warps + warps_max) / (refilled_warps + warps_max)) **
    (warp_return * (0.5 if resident_warps >= 16 else 1))

  limited_by_registers: warps_by_registers <= warps_limit and warps_limit < warps_max
  limited_by_shared: warps_by_shared <= warps_limit and warps_limit < warps_max and shared_bytes != 0
  # Small blocks of short warps retire faster than the device starts new ones.
  limited_by_blocks: warps_by_blocks < warps_max or block_warps <= 2 and warps < 0.5 * warps_limit
  # With one block to a multiprocessor, no new warp starts until the last has ended.
  limited_by_one_block: 2 * block_warps > warps_limit and block_threads > 512 and not limited_by_shared and not warps > 0.8 * warps_max
  # Beyond halving its registers, a kernel spills more than it gains.
  attainable_warps: >-
    MIN(warps_max, grid_warps / multiprocessors,
    2 * warps_limit if limited_by_registers and not limited_by_one_block else warps_max)
  # Far fewer warps than every stated limit allows: something else caps them, such as shared memory sized at the launch.
  is_capped_unseen: >-
    not warps_by_blocks >= 0 and warps < 0.4 * COALESCE(warps_limit, warps_max) and block_warps > 2 and crowding < 1.1 and
    grid_warps > 4 * multiprocessors * warps_max and cycles * warps * multiprocessors / grid_warps > 2000
  raised_warps: >-
    MAX(resident_warps, 2 * warps if is_capped_unseen else
    filled * attainable_warps if limited_by_blocks or limited_by_one_block else resident_warps * attainable_warps / warps_limit)
  raised_gain: >-
    (raised_warps / resident_warps * (resident_warps + 2 * warps_max) / (raised_warps + 2 * warps_max)) ** warp_return

rules:
  page-faults:
    # Cold caches and a clock that is still rising cost a small factor, for microseconds. A fault costs tens of
    # microseconds, in which the launch does the same work as later and no unit is busy.
    when: >-
      duration_ns > 5 * repeats_duration_ns and duration_ns - repeats_duration_ns > 200000 and not saturation > 0.3 and
      not instructions > 2 * repeats_instructions and (instructions >= 0 or duration_ns > 20 * repeats_duration_ns)
    alone: true
    speedup: duration_ns / repeats_duration_ns
    doubt: 0.1
    evidence:
      - "This first launch takes {duration_ns:ns}, and its repeats {repeats_duration_ns:ns}, so it probably touches its pages first."
      - {when: instructions >= 0, text: "They execute as many instructions."}
    advice: >-
      Judge the kernel by a later launch. To spare this one, allocate on the device and copy, or prefetch managed memory
      (cudaMemPrefetchAsync, hipMemPrefetchAsync); where the host and the GPU share memory, touch the pages beforehand.

  small-grid:
    when: is_small_grid and has_slack and (is_plain or crowding > 1.1) and not is_code_only and not is_too_short
    # Smaller tiles fill the device, but each loads more for a result and its main loop stays as long.
    crowding: crowding ** 0.5 if is_tiled else 1
    warps: refilled_gain
    # However finely the work is cut, a warp needs its first trip.
    least_latency: least_latency / SQRT(crowding) if is_tiled else first_trip_ns / duration_ns
    rough: 1 / (overhead + (1 - overhead) / crowding)
    symptom_of: [atomic-contention]
    blame: &most_time {weight: time, note: most of the time is spent here}
    evidence:
      - "The grid has {blocks:0} × {block_threads:0} threads."
      - "The {multiprocessors:0} multiprocessors have room for {multiprocessors * warps_limit / block_warps:0} such blocks."
      - {when: crowding > 1.1, text: "The average multiprocessor is idle {1 - active_share:%} of the time."}
    advice:
      - when: is_tiled
        text: Make more blocks, with smaller tiles or by splitting the summed dimension (split-K), or batch several products.
      - when: not is_tiled
        text: >-
          Launch enough blocks to fill the device: give each thread less work, split the longest dimension across blocks,
          or batch several launches.

  load-imbalance:
    when: (crowding > 1.1 and blocks >= multiprocessors or tail_share >= 0.25) and has_slack and not is_too_short
    crowding: crowding ** 0.25
    warps: MAX(1, filled * fitting_warps / warps) ** (0.7 * warp_return)
    least_latency: least_latency
    symptom_of: [atomic-contention]
    blame: *most_time
    evidence:
      - "The average multiprocessor is idle {1 - active_share:%} of the time, while the last blocks finish."
      - "For the last {tail_share:%} of the launch, at most half the warps remain."
      - "The grid is {rounds:2} times what the device holds at once."
    advice:
      # After many rounds, a partial one is too small a part of the time to be the cause.
      - when: is_tiled and not rounds > 8
        text: >-
          The last round of tiles is only partly full. Choose a tile whose count is a multiple of the multiprocessors, or
          split the remainder along the summed dimension (stream-K).
      - when: not is_tiled or rounds > 8
        text: Cut the work into more and equal blocks, start the longest first, or let resident blocks take work from a queue.

  low-occupancy:
    when: >-
      is_plain and has_slack and not is_too_short and not is_small_grid and
      (attainable_warps >= 1.3 * warps_limit or limited_by_blocks or limited_by_one_block or is_capped_unseen)
    warps: raised_gain
    least_latency: least_latency / raised_gain
    symptom_of: [load-imbalance, bank-conflicts]
    blame: *most_time
    evidence:
      - "A multiprocessor holds {warps:1} of the hardware's {warps_max:0} warps on average."
      - {when: not is_capped_unseen, text: "This kernel's resources allow {warps_limit:0} resident warps."}
    advice:
      - Make room for more resident warps.
      - when: limited_by_shared + limited_by_registers + limited_by_blocks > 1
        text: Several limits hold at once, and all must lift.
      - when: limited_by_shared
        text: "Shared memory sets a limit: use less than {shared_bytes:byte} per block."
      - when: limited_by_registers and not limited_by_one_block
        text: "Registers set a limit: use fewer than {registers:0} per thread, with __launch_bounds__ or fewer live values."
      - when: limited_by_blocks
        text: "Blocks of {block_threads:0} threads are too small: use 128 or 256."
      - when: limited_by_one_block
        text: "Only one block of {block_threads:0} threads fits at a time: use 256."
      - when: is_capped_unseen
        text: This input does not show the limit. Check the shared memory that the launch asks for, and the registers.
