# Where thread traces depart from the rules. It is loaded after configs/amd/machine.yaml.
# A trace times every instruction of a few waves, but sees no grid, no cache and no lane. So what the rules estimate
# from counters is summed here from the instructions' own cycles.

instruction_terms:
  awaited: (caused_memory + caused_shared) * (kind == "load" and space != "local")

sums:
  traced_cycles: time
  issuing_cycles: stall_issue
  memory_waits: stall_memory
  vector_load_waits: awaited * (space == "global")
  scalar_load_waits: awaited * (space == "constant")
  lds_waits: awaited * (space == "shared")
  lineless_waits: awaited * (not line > 0)
  scratch_waits: caused_memory * (space == "local")
  scratch_cycles: caused * (space == "local")
  atomic_waits: caused_memory * is_atomic
  atomic_cycles: caused * is_atomic * (space == "global")
  special_cycles: stall_issue * (kind == "special")
  narrow_queue_cycles: stall_memory_queue * is_global * (bytes <= 4)

terms:
  least_share: 0.05 # of the waves' cycles, for a cause to be worth naming
  memory_wait_threshold: least_share
  barrier_threshold: least_share
  dependency_threshold: least_share
  fetch_threshold: 2 * least_share
  math_threshold: least_share
  local_threshold: least_share
  atomic_threshold: least_share
  # The clock runs from the first wave's start to the last one's end, without the launch's fixed cost.
  overhead: 0
  # Where the trace does not bound the traffic to HBM, that may be the next limit, and the range starts at no gain.
  can_estimate: busy_vector >= 0
  doubt: usual_doubt if busy_dram >= 0 else 1

  load_share: (vector_load_waits + scalar_load_waits + lds_waits) / traced_cycles
  global_part_of_waits: 1 - COALESCE(scratch_waits / memory_waits, 0)
  math_share: special_cycles / issuing_cycles
  is_below_roof: not tensor_share >= tensor_roof

rules:
  # Counters lump all waits for memory together. A trace knows the load behind each, so only those waits shrink.
  memory-latency:
    when: load_share >= memory_wait_threshold and is_below_roof
    waits:
      memory: 1 - 0.5 * (vector_load_waits + scalar_load_waits) / memory_waits
      shared: 0.5
    rough: 1 / (1 - load_share / 2)
    blame: awaited
    evidence:
      - "Waves wait for loads {load_share:%} of the time."
      - {when: vector_load_waits >= 0.02 * traced_cycles, text: "Vector loads take {vector_load_waits / traced_cycles:%}."}
      - {when: scalar_load_waits >= 0.02 * traced_cycles, text: "Scalar loads take {scalar_load_waits / traced_cycles:%}."}
      - {when: lds_waits >= 0.02 * traced_cycles, text: "LDS reads take {lds_waits / traced_cycles:%}."}
      - "At {guilty_place} it is {guilty_share * load_share:%}."
      - when: guilty_line > 0 and lineless_waits > guilty_share * guilty_total
        text: Loads that the compiler gave no line of their own take {lineless_waits / traced_cycles:%} together.
      - {when: busy_vector >= 0 and not busy_dram >= 0, text: "The trace cannot show whether HBM has room for more."}
    advice:
      - when: guilty_space == "constant"
        text: >-
          A scalar load fetches kernel arguments, or a value that all lanes share. Read such values together and early,
          and avoid a chain in which one gives the address of the next.
      - when: guilty_space != "constant"
        text: >-
          Issue loads earlier and wait later: fetch the next tile or iteration before using this one, and wait with a
          count above 0.
      - More resident waves hide what is left.

  # These three count cycles, since a trace sees neither the traffic nor the atomic unit that their rules read.
  local-memory:
    when: scratch_cycles >= local_threshold * traced_cycles
    rough: 1 / (1 - scratch_cycles / traced_cycles)
    blame: caused * (space == "local")
    evidence: Waves spend {scratch_cycles / traced_cycles:%} of their time on scratch accesses and waiting for them.

  atomic-contention:
    when: atomic_cycles >= atomic_threshold * traced_cycles
    # Combining within the wave first leaves one atomic in several.
    waits:
      memory: 1 - 0.75 * atomic_waits / memory_waits
      memory_queue: 1 - 0.75 * global_atomics / (global_atomics + global_accesses)
    rough: 1 / (1 - 0.75 * atomic_cycles / traced_cycles)
    evidence: Waves spend {atomic_cycles / traced_cycles:%} of their time on atomics and waiting for them.

  narrow-access:
    when: narrow_queue_cycles >= least_share * traced_cycles and is_below_roof
    work: {}
    waits: {memory_queue: 1 - 0.75 * narrow_queue_cycles / traced_cycles / waiting_memory_queue}
    blame: stall_memory_queue * is_global * (bytes <= 4)
    evidence: >-
      Accesses of at most 4 bytes a lane queue for the memory unit {narrow_queue_cycles / traced_cycles:%} of the time.
    advice: Move 16 bytes per lane (float4, dwordx4), so that a quarter as many instructions queue.

  # These three hold in matrix kernels too, up to the roof: a trace tells their waits from a turn at the matrix pipe.
  barrier-wait:
    when: waiting_barrier >= barrier_threshold and is_below_roof
    rough: 1 / (1 - waiting_barrier / 2)
    advice: Even out the work between barriers, or double-buffer the LDS so that one barrier per iteration is enough.

  expensive-math:
    when: math_share * MAX(waiting_issue, COALESCE(busy_vector, 0)) >= math_threshold and is_below_roof
    work: {vector: without_math}
    waits: {issue: without_math}
    evidence: Divisions, roots and transcendentals take {math_share:%} of the cycles in which waves execute.

  dependency-chain:
    when: waiting_dependency >= dependency_threshold and is_below_roof
    waits: {dependency: 0.1}
    rough: 1 / (1 - waiting_dependency)
    blame: stall_dependency
    evidence: Waves sit in s_nop {waiting_dependency:%} of the time, until an earlier result is ready.

  instruction-fetch:
    when: waiting_fetch >= fetch_threshold
    evidence: Waves are idle after taken branches {waiting_fetch:%} of the time.
    advice: Unroll short loops, and turn short branches into selects.

  bank-conflicts:
    # A full queue is what conflicts look like, but sheer traffic fills it too; so there is no estimate.
    when: waiting_shared_queue >= 2 * least_share
    work: {}
    waits: {}
    rough: None
    symptom_of: []
    blame: stall_shared_queue
    evidence: >-
      LDS instructions cannot issue {waiting_shared_queue:%} of the time, which may be bank conflicts; a trace cannot tell.
    advice: >-
      Collect SQ_LDS_BANK_CONFLICT with rocprofv3 --pmc. If it is high, swizzle the rows or pad them by a whole access;
      if not, use wider accesses and spread them between the arithmetic.

  # A trace shows the resident waves, but not what limits them.
  few-traced-waves:
    cause: low-occupancy
    when: warps <= 2 * schedulers and waiting_issue + waiting_pipe < 0.4 and is_plain and not busiest >= 0.5
    evidence: Each traced SIMD holds {warps / schedulers:1} waves, too few to hide their waits.
    advice: Launch more workgroups, or use fewer registers or less LDS in each, so that more waves are resident.
