# Causes in arithmetic and control flow.

terms:
  # Beside barriers, predicated-off instructions belong to whole warps that sit a step out: that is barrier-wait.
  lanes: thread_share if COALESCE(waiting_barrier, 0) > 0.1 else COALESCE(useful_thread_share, thread_share)
  working_warps: COALESCE(useful_thread_share / thread_share, 1)

  specials: COALESCE(special_instructions, 0)
  doubles: COALESCE(fp64_instructions, 0)
  # FP64 that was not meant shows as narrower data, or as a conversion on each side of the arithmetic.
  data_bytes: COALESCE(access_bytes, 16)
  is_mixed_precision: data_bytes < 4.5 or specials > 0.4 * doubles and (data_bytes < 6 or data_bytes > 9)
  conversions: MIN(specials, 2 * doubles) if is_mixed_precision else 0
  without_conversions: 1 - conversions / instructions

  functions: specials - conversions
  fp32_instructions: COALESCE((flops_fp32 - multiply_adds) / warp_threads / thread_share, 0)
  bookkeeping: >-
    MAX(0, instructions - specials - doubles - MAX(0, fp32_instructions) - COALESCE(global_accesses + shared_accesses, 0))
  # An exact division, root or remainder is a sequence, in which about nine instructions refine and check each
  # approximation. It shows by a branch to its slow path or, for integers, by the lack of FP32 arithmetic.
  is_sequence: >-
    bookkeeping > 1.5 * functions and (COALESCE(branches, functions) > 0.4 * functions or fp32_instructions < functions)
  math_share: MIN(0.85, (functions + MIN((9 if is_sequence else 3) * functions, 2 * bookkeeping)) / instructions)
  without_math: 1 - math_share
  # In FP64 the refinement is about eight multiply-adds.
  fp64_math_share: MIN(0.85, 8 * functions / doubles)

  multiply_add_share: warp_multiply_adds / instructions
  operand_loads: shared_accesses + global_loads
  # Hand-written and library kernels attain between a third and three quarters of the tensor peak.
  on_tensor_pipe: 2 / tensor_advantage

rules:
  divergence:
    when: is_plain and lanes < 0.8
    work:
      issue fp32 integer fp16 fp64 special control load_store: lanes
    waits:
      issue dependency branch fetch shared: lanes
      memory: thread_share
    least_latency: least_latency * MIN(1, block_threads / warp_threads)
    symptom_of: [atomic-contention, barrier-wait]
    evidence: "On average {lanes * warp_threads:1} of a warp's {warp_threads:0} threads are active."
    advice:
      - Give the threads of a warp the same path and trip count, by sorting or grouping the work.
      - when: block_threads % warp_threads > 0
        text: "Make the block of {block_threads:0} threads a multiple of {warp_threads:0}."

  barrier-wait:
    when: is_plain and waiting_barrier > 0.15
    work:
      issue integer load_store control: working_warps
    waits:
      # Waiting for another warp's load stays, whatever it is called.
      barrier: MIN(1, 0.5 * waiting_on_memory / waiting_barrier)
      issue dependency shared: working_warps
    symptom_of: [bank-conflicts, uncoalesced-access, atomic-contention, expensive-math, double-precision,
                 local-memory, constant-access, memory-fence, small-grid, load-imbalance]
    evidence: "Warps wait at barriers {waiting_barrier:%} of the time, in blocks of {block_warps:0} warps."
    advice: >-
      Spread the work before the barrier over all warps of the block. Where one warp finishes a job alone, as in the last
      steps of a reduction, use shuffles and drop the barriers.

  double-precision:
    # On chips with fast FP64, a kernel that is FP64 throughout means it.
    when: doubles > 0.005 * instructions and (is_mixed_precision or fp64_slowdown > 4)
    work:
      fp64: 0
      special: 1 - conversions / specials
      issue: without_conversions
    waits:
      # Warps queue for whichever pipe is fullest, and conversions may make that the special-function pipe.
      pipe: MAX(0, 1 - MAX(busy_fp64, COALESCE(busy_special * conversions / specials, 0)) / busiest)
      shared shared_queue: >-
        COALESCE(shared_accesses + functions, 0) / (COALESCE(shared_accesses + functions, 0) + conversions +
        (doubles if fp64_slowdown > 4 else 1))
      dependency: 1 - 0.5 * doubles / instructions
    least_time: crowding * (COALESCE(busy_fp32, 0) + busy_fp64 / fp64_slowdown) / 0.9
    evidence:
      - "The FP64 pipe is {busy_fp64:%} busy, and {fp64_slowdown:0} times slower than FP32 on this chip."
      - when: conversions > 0.5 * specials and busy_special > busy_fp64
        text: "Conversions keep the special-function pipe {busy_special:%} busy."
    advice: >-
      Where single precision is enough, use float throughout: write 0.5f for 0.5 and sqrtf for sqrt, since one double
      promotes the whole expression.

  expensive-math:
    when: >-
      is_plain and functions > 0.5 * specials and math_share > 0.1 and
      (is_sequence and busy_issue > 0.4 * busiest or busy_special > 0.8 * busiest)
    work:
      special: conversions / specials
      issue fp32 integer control: without_math
    waits:
      issue dependency branch fetch: without_math
      shared shared_queue: COALESCE(shared_accesses, 0) / (COALESCE(shared_accesses, 0) + functions)
    symptom_of: [double-precision]
    evidence: >-
      The special-function pipe is {busy_special:%} busy. Divisions, roots and transcendentals take about {math_share:%} of
      the instructions.
    advice: >-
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
    evidence: "FP64 divisions and roots take about {fp64_math_share:%} of the FP64 pipe, which is {busy_fp64:%} busy."
    advice: Compute a reciprocal once and multiply by it, and use rsqrt for one over a root.

  tensor-cores-unused:
    # A matrix product is nearly all multiply-adds, on operands that are loaded and then reused many times.
    # A staged operand is stored once and read at least twice: three shared accesses to each global load.
    when: >-
      tensor_share == 0 and busy_tensor >= 0 and multiply_add_share > 0.45 and warp_multiply_adds < 40 * operand_loads and
      multiply_adds > 10 * dram_bytes and specials < 0.005 * instructions and doubles < 0.1 * instructions and
      flops_fp32 < 2.2 * multiply_adds and shared_accesses >= 3 * global_loads
    work:
      issue fp32 fp16 tensor integer load_store shared l1 l1_return: on_tensor_pipe
    waits:
      issue dependency shared memory: on_tensor_pipe
    least_latency: least_latency * on_tensor_pipe
    symptom_of: [poor-reuse, bank-conflicts, uncoalesced-access]
    evidence: >-
      {multiply_add_share:%} of the instructions are multiply-adds on operands staged in shared memory, as in a matrix
      product, yet no matrix instructions run.
    advice: >-
      If this is a matrix product or convolution and TF32, BF16 or FP16 inputs are accurate enough, use the matrix
      instructions, or let the library do so.

  dependency-chain:
    when: is_plain and has_slack and waiting_dependency + waiting_shared > 0.35
    waits: {dependency: 0.1, shared: 0.5}
    symptom_of: [divergence, expensive-math, double-precision, barrier-wait, load-imbalance, bank-conflicts,
                 constant-access, atomic-contention, poor-reuse]
    evidence: >-
      Warps wait for their previous result {waiting_dependency + waiting_shared:%} of the time, with {warps:1} warps per multiprocessor to
      fill the gaps.
    advice: Interleave independent chains in each thread, with several accumulators or several elements at once.

  instruction-fetch:
    # Every kernel misses on its first pass; only a long one can be said to thrash.
    when: has_slack and waiting_fetch > 0.2 and instructions > 500 * grid_warps
    waits: {fetch: 0.1}
    symptom_of: [divergence, small-grid]
    evidence: "Warps wait for instructions {waiting_fetch:%} of the time."
    advice: Make the hot loop fit the instruction cache, by unrolling and inlining less.
