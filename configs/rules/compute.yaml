# Causes in arithmetic and control flow.

terms:
  # Beside barriers, predicated-off instructions belong to whole warps that sit a step out: that is barrier-wait.
  lanes: thread_share if at_barriers > 0.1 else COALESCE(useful_thread_share, thread_share)
  # A larger block fills every lane. Regrouping work round edges and branches recovers only a part, and adds work of its own.
  refilled_lanes: lanes if block_threads < warp_threads else lanes ** 0.7

  specials: COALESCE(special_instructions, 0)
  doubles: COALESCE(fp64_instructions, 0)
  # FP64 that was not meant shows as narrower data, or as a conversion on each side of the arithmetic.
  data_bytes: COALESCE(access_bytes, 16)
  is_mixed_precision: >-
    double_conversions > 0.02 * doubles or data_bytes < 4.5 or
    not has_code and specials > 0.4 * doubles and (data_bytes < 6 or data_bytes > 9)
  conversions: MIN(specials, COALESCE(double_conversions, 2 * doubles)) if is_mixed_precision else 0
  without_conversions: 1 - conversions / instructions
  fp64_is_remote: fp64_slowdown > 4

  functions: MIN(specials, math_specials) if has_code else specials - conversions
  fp32_instructions: COALESCE((flops_fp32 - multiply_adds) / warp_threads / thread_share, 0)
  bookkeeping: >-
    MAX(0, instructions - specials - doubles - MAX(0, fp32_instructions) - COALESCE(global_accesses + shared_accesses, 0))
  # A root that no multiply-add refines is the fast form already, with its scaling of tiny arguments.
  fast_root_instructions: root_instructions if root_refinements < 0.01 * root_instructions else 0
  # An exact division, root or remainder is a sequence, in which about nine instructions refine and check each
  # approximation. Without the code it shows by a branch to its slow path or, for integers, by the lack of FP32 arithmetic.
  is_sequence: >-
    math_instructions - fast_root_instructions > 3 * functions if has_code else
    bookkeeping > 1.5 * functions and (COALESCE(branches, functions) > 0.4 * functions or fp32_instructions < functions)
  math_share: >-
    MIN(0.85, MAX(math_instructions, 2 * functions) / instructions if has_code else
    (functions + MIN((9 if is_sequence else 3) * functions, 2 * bookkeeping)) / instructions)
  without_math: 1 - math_share
  # In FP64 the refinement is about eight multiply-adds.
  fp64_math_share: MIN(0.85, 8 * functions / doubles)

  # Unrolling, hoisting and incremental addresses remove about half the overhead; work that never changes goes whole.
  overhead_share: >-
    overhead_instructions / code_runs if has_code else
    (bookkeeping / instructions if fp32_instructions > 0.02 * instructions else None)
  without_excess: 1 - 0.5 * overhead_share - COALESCE(invariant_instructions / code_runs, 0)
  busiest_on_issue: MAX(busy_issuing, COALESCE(busy_integer, 0), COALESCE(busy_scalar, 0))

  serial_share: serial_instructions / code_runs

rules:
  divergence:
    when: is_plain and not is_too_short and lanes < 0.8
    work:
      issue vector scalar fp32 integer fp16 fp64 special control load_store l1_return: refilled_lanes
      l1: refilled_lanes if block_threads < warp_threads else 1
    waits:
      issue dependency branch fetch shared: refilled_lanes
      memory: MAX(thread_share, refilled_lanes)
    lifetime: refilled_lanes
    least_latency: least_latency * MIN(1, block_threads / warp_threads)
    rough: 1 / refilled_lanes
    symptom_of: [atomic-contention, barrier-wait]
    blame:
      - executions * splits_each
      - executions * warp_threads - threads
      - executions * (divergent > 0)
    evidence:
      - {when: lanes < 0.8, text: "On average {lanes * warp_threads:1} of a warp's {warp_threads:0} threads are active."}
      - when: divergent_instructions > 0.3 * code_runs
        text: "Branches on each thread's own data lead to {divergent_instructions / code_runs:%} of the instructions."
    advice:
      - {when: not block_threads < warp_threads, text: "Give the threads of a warp the same path and trip count, by sorting or grouping the work."}
      - when: not block_threads < warp_threads and lanes < 0.2 and not divergent_instructions > 0.3 * code_runs
        text: Where one thread does a job while its warp waits, as in a sum or a scan, share the job out and combine with shuffles.
      - when: block_threads % warp_threads > 0
        text: "Make the block's size, now {block_threads:0}, a multiple of {warp_threads:0}."

  excess-instructions:
    when: is_plain and overhead_share > 0.4 and busiest_on_issue > MAX(0.5, 0.8 * busiest)
    work:
      issue vector scalar control: without_excess
      integer: without_excess
      # The FP32 pipe also multiplies integers, as indexing does.
      fp32: MAX(without_excess, MIN(1, COALESCE(warp_multiply_adds, 0) / instructions / busy_fp32 * busy_issuing))
    waits:
      issue dependency branch fetch: without_excess
    lifetime: (1 + without_excess) / 2
    blame: [executions * (is_overhead or invariant > 0), executions * (kind == "integer")]
    evidence:
      - "Indexing, tests and loop control make {overhead_share:%} of the instructions, and issue is {busy_issuing:%} busy."
      - {when: guilty_is_in_loop, text: "The loop at {guilty_place} takes {guilty_loop_size:0} instructions a trip."}
    advice:
      - when: COALESCE(guilty_is_in_loop, 1)
        text: >-
          Give the inner loop constant bounds so that it unrolls, move bounds tests out of it, and step pointers instead
          of computing each index afresh.
      - when: not COALESCE(guilty_is_in_loop, 1)
        text: Give each thread several elements, so that they share one index calculation and one bounds test.

  double-precision:
    # On chips with fast FP64, a kernel that is FP64 throughout means it.
    when: doubles > 0.005 * instructions and (is_mixed_precision or fp64_slowdown > 4)
    work:
      fp64: 0
      special: 1 - conversions / specials
      issue: without_conversions
      vector: without_conversions - doubles / instructions / 2
    waits:
      # Warps queue for whichever pipe is fullest, and conversions may make that the special-function pipe.
      pipe: MAX(0, 1 - MAX(busy_fp64, COALESCE(busy_special * conversions / specials, 0)) / busiest)
      shared shared_queue: >-
        COALESCE(shared_accesses + functions, 0) / (COALESCE(shared_accesses + functions, 0) + conversions +
        (doubles if fp64_is_remote else 1))
      # Few FP64 units are reached through the memory pipe, and waiting for them looks like waiting for a load.
      memory: 1 - 0.8 * busy_fp64 if fp64_is_remote and busy_fp64 == busiest else 1
      dependency: 1 - 0.5 * doubles / instructions
    lifetime: 1 - 0.85 * MAX(busy_fp64, busy_special * conversions / MAX(1, specials))
    least_time: crowding * (COALESCE(busy_fp32, 0) + busy_fp64 / fp64_slowdown) / 0.9
    doubt: 0.55 # one literal or library call that is missed keeps much of the cost
    rough: 1 + 10 * (doubles + conversions) / instructions
    blame: [is_double * executions, is_double * cost]
    evidence:
      - "The FP64 pipe is {busy_fp64:%} busy, and {fp64_slowdown:0} times slower than FP32 on this chip."
      - {when: double_conversions > 0, text: "Floats are widened to double and back, {guilty_share:%} of that work at {guilty_place}."}
      - when: conversions > 0.5 * specials and busy_special > busy_fp64
        text: "Conversions keep the special-function pipe {busy_special:%} busy."
    advice: >-
      Where single precision is enough, use float throughout: write 0.5f for 0.5 and sqrtf for sqrt, since one double
      promotes the whole expression.

  expensive-math:
    when: >-
      is_plain and functions > 0.3 * specials and math_share > math_threshold and
      (is_sequence and busy_issuing > 0.4 * busiest or busy_special > 0.8 * busiest)
    work:
      special: 1 - functions / specials
      issue vector fp32 integer control: without_math
    waits:
      issue dependency branch fetch: without_math
      shared shared_queue: COALESCE(shared_accesses, 0) / (COALESCE(shared_accesses, 0) + functions)
    lifetime: 1 - math_share * (1 - memory_part)
    rough: 1 / without_math
    symptom_of: [double-precision]
    blame: [is_math * executions, (kind == "special") * executions, (kind == "special") * cost]
    evidence:
      - "Divisions, roots and transcendentals take about {math_share:%} of the instructions."
      - "The special-function pipe is {busy_special:%} busy."
    advice:
      - when: guilty_idiom == "integer-division"
        text: "The integer division at {guilty_place} takes about 20 instructions: make the divisor a constant or a power of two, or take the quotient from another dimension of the grid."
      - when: guilty_idiom == "float-division"
        text: "At {guilty_place}, multiply by a reciprocal that is computed once, or use __fdividef."
      - when: guilty_idiom == "root" and fast_root_instructions == 0
        text: "At {guilty_place}, use rsqrtf for one over a root, or compare squares."
      - when: guilty_idiom == "root" and fast_root_instructions > 0
        text: "The root at {guilty_place} is the fast form already. Take fewer: reuse each one, or compare squares."
      - when: not COALESCE(guilty_idiom == "integer-division" or guilty_idiom == "float-division" or guilty_idiom == "root", 0)
        text: >-
          Hoist reciprocals out of loops and multiply, make integer divisors constants or powers of two, and use the fast
          forms (rsqrtf, __fdividef, __expf) where their accuracy is enough.

  expensive-fp64-math:
    cause: expensive-math
    when: is_plain and not is_mixed_precision and busy_fp64 > 0.8 * busiest and fp64_math_share > 0.3
    work:
      fp64 issue integer: 1 - fp64_math_share
      special: 0
    waits:
      issue dependency shared branch: 1 - fp64_math_share
    lifetime: 1 - fp64_math_share
    blame: [is_math * executions, (kind == "special") * executions]
    evidence: "FP64 divisions and roots take about {fp64_math_share:%} of the FP64 pipe, which is {busy_fp64:%} busy."
    advice: Compute a reciprocal once and multiply by it, and use rsqrt for one over a root.

  dependency-chain:
    when: >-
      tensor_share == 0 and has_slack and not is_too_short and
      (waiting_dependency + waiting_shared > dependency_threshold or
      not has_waits and serial_share > 2 * dependency_threshold and not warps > 16)
    waits: {dependency: 0.1, shared: 0.5}
    lifetime: 1 - 0.75 * serial_share
    rough: 1.3
    symptom_of: [divergence, expensive-math, double-precision, barrier-wait, load-imbalance, bank-conflicts,
                 constant-access, atomic-contention, poor-reuse, excess-instructions, misaligned-access]
    blame: [stall_dependency + caused_shared, executions * (serial > 0)]
    evidence:
      - "Warps wait for their previous result {waiting_dependency + waiting_shared:%} of the time."
      - {when: serial_share > 0.5, text: "{serial_share:%} of the instructions need the result of the one before."}
      - "A multiprocessor has {warps:1} warps to fill the gaps."
    advice: Interleave independent chains in each thread, with several accumulators or several elements at once.

  instruction-fetch:
    # Every kernel misses on its first pass; only a long one can be said to thrash.
    when: >-
      has_slack and waiting_fetch > fetch_threshold and not instructions <= 500 * grid_warps and
      not fetch_miss_rate < 0.02
    waits: {fetch: 0.1}
    symptom_of: [divergence, small-grid]
    blame: {weight: stall_fetch, note: warps wait here}
    evidence: "Warps wait for instructions {waiting_fetch:%} of the time."
    advice: Make the hot loop fit the instruction cache, by unrolling and inlining less.
