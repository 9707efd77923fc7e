# Causes particular to matrix products and the tensor pipe.

terms:
  # Some chips also run paired FP16 multiply-adds on the tensor pipe, and load constants with them: a few percent mean nothing.
  is_vector_fp16: tensor_instructions == 0 if has_code else flops_fp16 / 4 / warp_threads / instructions > 0.3
  tensor_share: busy_tensor if busy_tensor > (0 if tensor_instructions > 0 else 0.06) and not is_vector_fp16 else 0
  # Library kernels keep the pipe between half and nine tenths busy.
  tensor_roof: 0.45
  # Kernels built round the tensor pipe have few warps, idle producer warps and long waits on purpose.
  is_tensor_design: tensor_share >= 0.25 or tensor_share > 0.06 and pressure > 0.65
  is_plain: not is_tensor_design
  multiply_add_share: warp_multiply_adds / instructions
  # A tile of results in each thread's registers gives a few warps enough independent work.
  is_tiled: registers >= 96 and (tensor_share > 0 or multiply_add_share > 0.5 or busy_fp32 > 0.8 * busy_issue)

  # A matrix product is nearly all multiply-adds, on operands that are loaded and then reused many times.
  # A staged operand is stored once and read at least twice: three shared accesses to each global load.
  is_vector_product: >-
    tensor_share == 0 and multiply_add_share > 0.45 and warp_multiply_adds < 40 * (shared_accesses + global_accesses) and
    multiply_adds > 10 * dram_bytes and specials < 0.005 * instructions and not flops_fp32 >= 2.2 * multiply_adds and
    shared_accesses >= 3 * COALESCE(global_loads, global_accesses) and (busy_tensor >= 0 or has_code)
  # Whether the tensor pipe takes this kernel's operands as they are. FP32 it would round to TF32.
  tensor_is_exact: flops_fp16 > flops_fp32 or access_bytes <= 2
  # Hand-written and library kernels attain between a third and three quarters of the tensor peak.
  on_tensor_pipe: MIN(0.5, 2 / tensor_advantage)
  outside_share: time_outside_loops / sampled_time

rules:
  tensor-cores-unused:
    when: is_vector_product and tensor_is_exact and not tensor_advantage <= 1
    work:
      issue vector fp32 fp16 fp64 tensor integer load_store shared l1 l1_return: on_tensor_pipe
    waits:
      issue dependency shared memory fetch: on_tensor_pipe
    lifetime: on_tensor_pipe
    least_latency: least_latency * on_tensor_pipe
    symptom_of: [poor-reuse, bank-conflicts, uncoalesced-access]
    blame: &products executions * is_multiply_add
    evidence: &vector_product >-
      {multiply_add_share:%} of the instructions are multiply-adds on operands staged in shared memory, as in a matrix
      product, yet no matrix instructions run.
    advice: If this is a matrix product or convolution, use the matrix instructions, or let the library do so.

  # That changes the results, so it is no fix to promise a gain for.
  tensor-cores-at-lower-precision:
    cause: tensor-cores-unused
    when: is_vector_product and not tensor_is_exact and doubles < 0.1 * instructions
    blame: *products
    evidence: *vector_product
    advice: >-
      If this is a matrix product or convolution and TF32, BF16 or FP16 inputs are accurate enough, use the matrix
      instructions, or let the library do so. Their peak is {tensor_advantage:0} times that of FP32.

  fragment-loads:
    cause: poor-reuse
    when: >-
      tensor_share > 0 and tensor_share < tensor_roof and is_staged and busiest_on_loads >= MAX(0.5, busiest) and
      not shared_efficiency < 0.8
    work: {shared load_store l1 l1_return: 0.55}
    waits: {shared shared_queue: 0.55}
    lifetime: 0.7
    blame: COALESCE(transactions, executions) * is_shared * (kind == "load")
    evidence: "Loading fragments keeps shared memory {busiest_on_loads:%} busy, and the tensor pipe only {tensor_share:%}."
    advice: Give each warp a larger tile, such as 64 × 64, so that a fragment in registers feeds several matrix instructions.

  epilogue:
    cause: no-overlap
    when: tensor_share > 0 and has_slack and outside_share > 0.35 and grid_warps > 2 * multiprocessors * warps_limit
    # Another block's main loop can hide about half of it.
    waits: {memory shared dependency fetch other: 1 - outside_share / 2}
    symptom_of: [uncoalesced-access, bank-conflicts, poor-reuse]
    blame: time * (depth == 0)
    evidence: "Warps spend {outside_share:%} of their time before and after the main loop, while the tensor pipe idles."
    advice: >-
      Overlap one tile's epilogue with the next tile's main loop: keep blocks resident and loop over tiles, or make room
      for a second block on each multiprocessor.
