# The causes that AMD's counters can show, over the quantities of ../model.yaml. docs/diagnosis.md describes the keys.
# A rule with neither `work` nor `waits` gives no speedup: the counters do not say how much of the time is its fault.

resources:
  vector: {label: the vector ALU}
  scalar: {label: the scalar unit}
  tensor: {label: the matrix pipe}
  shared: {label: the LDS}
  l1: {label: the vector L1}
  l2: {label: L2, device_wide: true}
  dram: {label: HBM, device_wide: true, reach: 0.85} # what AMD's roofline benchmark attains on MI200

queues: [pipe, memory_queue, shared_queue]

terms:
  worthwhile: 1.1
  doubt: 0.4
  margin: 1.1
  # A gain is bounded by the next limit, so every limit must have been measured.
  can_estimate: COALESCE(busy_vector + busy_shared + busy_l1 + busy_dram + active_share + stall_shared >= 0, 0)

  launch_cycles: 6000 # starting the first workgroup and retiring the last
  overhead: COALESCE(MIN(0.95, 1 - active_share, launch_cycles / cycles), 0)
  crowding: COALESCE(MAX(1, (1 - overhead) / MAX(active_share, 0.001)), 1)
  pressure: saturation / (1 - overhead)
  busy_between: MIN(1, busiest / (1 - overhead))
  has_slack: COALESCE(pressure, 0) < 0.85
  least_latency: 0

  # Kernels built round the matrix pipe hold few waves with many registers on purpose.
  is_matrix_design: COALESCE(busy_tensor, 0) >= 0.4
  is_small_grid: blocks < multiprocessors
  waiting_on_memory: waiting_memory + waiting_memory_queue
  dram_bytes: dram_read_bytes + dram_write_bytes
  fp64_share: fp64_instructions / vector_instructions
  # A transcendental holds the ALU four times as long as other instructions.
  special_time: 4 * special_instructions / (vector_instructions + 3 * special_instructions)
  reuse: l2_read_bytes / dram_read_bytes
  largest_memory: 288e9 # bytes, of an MI355X
  is_too_short: overhead > 0.5 or cycles < 2 * launch_cycles

rules:
  at-limit:
    when: saturation >= 0.85 or (pressure >= 0.85 and not is_too_short) or COALESCE(busy_tensor, 0) >= 0.6
    speedup: 1
    evidence:
      - {when: overhead <= 0.1, text: "The limit is {busiest_resource}, {busiest:%} busy."}
      - when: overhead > 0.1
        text: >-
          Starting and draining the launch takes about {overhead:%} of its time. In between, the limit is
          {busiest_resource}, about {busy_between:%} busy.
    advice:
      - {when: overhead > 0.25, text: "Fuse it with its neighbours, or give each launch more work."}
      - when: busiest == busy_dram
        text: "To go faster, move fewer bytes: use narrower types, or keep results on the chip for the next step."
      - when: busiest != COALESCE(busy_dram, -1)
        text: "To go faster, give {busiest_resource} less to do, by another algorithm or a lower precision."

  too-short:
    cause: at-limit
    when: is_too_short and COALESCE(saturation, 0) < 0.85
    speedup: 1
    evidence: "The launch lasts {duration_ns:ns}, little more than the fixed cost of any launch."
    advice: Fuse it with its neighbours, or give each launch more work.

  bank-conflicts:
    when: shared_efficiency < 0.8
    work: {shared: shared_efficiency}
    waits: {shared shared_queue: shared_efficiency}
    evidence:
      - "Bank conflicts take {1 - shared_efficiency:%} of the LDS's time."
      - "The LDS is {busy_shared:%} busy."
    advice: &spread_over_banks >-
      Give neighbouring lanes different LDS banks: pad each row of the __shared__ array by one access's width, or
      swizzle the column index with an XOR of the row.

  bank-conflicts-by-instruction:
    cause: bank-conflicts
    when: COALESCE(shared_efficiency, -1) < 0 and conflict_cycles > shared_accesses
    evidence: >-
      Each LDS instruction loses {conflict_cycles / shared_accesses:1} cycles to bank conflicts. Collect
      SQ_LDS_IDX_ACTIVE too for their share of its time.
    advice: *spread_over_banks

  uncoalesced-access:
    when: global_efficiency < 0.7 and not is_too_short
    work: {l1: global_efficiency}
    waits: {memory_queue: global_efficiency, memory: (1 + global_efficiency) / 2}
    evidence:
      - "Global accesses make {1 / global_efficiency:1} times the L1 look-ups that they need."
      - "The address unit is {address_unit_busy:%} busy."
    advice: >-
      Make neighbouring lanes touch neighbouring addresses: let threadIdx.x run along the contiguous dimension, split an
      array of structures into arrays, or pass the data through an LDS tile.

  narrow-access:
    # A streaming kernel: what it reads comes from HBM.
    when: >-
      access_width < 24 and global_efficiency >= 0.7 and thread_share > 0.8 and has_slack and not is_too_short and
      not is_small_grid and waiting_on_memory > 0.5 and l2_read_bytes + l2_write_bytes < 2 * dram_bytes
    work: {vector scalar: 0.5}
    waits: {memory issue: 0.25}
    evidence:
      - "Lanes move 4 bytes or less per access, too few in flight to fill HBM, which is {busy_dram:%} busy."
      - "Waves wait on memory about {waiting_on_memory:%} of the time."
    advice: Move 16 bytes per access (float4, uint4), so that each lane handles several neighbouring elements.

  poor-reuse:
    when: >-
      reuse > 4 and l1_hit_rate < 0.6 and waiting_on_memory > 0.3 and has_slack and not is_too_short and
      not is_matrix_design
    evidence: "Each byte from HBM goes from L2 to an L1 {reuse:0} times; the L1 hits {l1_hit_rate:%} and L2 {l2_hit_rate:%}."
    advice: Load each tile once into LDS, make the tiles larger, and compute several results per lane from registers.

  reread-memory:
    cause: poor-reuse
    when: dram_read_bytes > 2 * largest_memory and not is_matrix_design
    # Tiling also spares the loads themselves, but the counters do not say how many.
    work: {dram l2: largest_memory / dram_read_bytes}
    waits: {memory memory_queue: largest_memory / dram_read_bytes}
    evidence: "The launch reads {dram_read_bytes:byte} from HBM, far more than HBM holds: the same data, again and again."
    advice: Load each tile once into LDS, make the tiles larger, and compute several results per lane from registers.

  local-memory:
    when: scratch_bytes > 0
    evidence:
      - "Each work-item has {scratch_bytes:byte} of scratch memory."
      - "The kernel uses {registers:0} vector registers."
    advice: >-
      Keep the data in registers: index private arrays only with constants, and inline calls. If registers spill, allow
      more with __launch_bounds__, or keep fewer values live.

  atomic-contention:
    when: atomic_share > 0.2 and waiting_on_memory > 0.3 and not is_too_short
    evidence:
      - "Atomics are {atomic_share:%} of L2's requests. The heat map of channels shows whether they crowd on a few."
    advice: >-
      Combine values first, in a register, across the wave with __shfl_down or in LDS, then make one atomic per
      workgroup. For floats, -munsafe-fp-atomics replaces the compare-and-swap loop by a hardware atomic.

  divergence:
    when: thread_share < 0.8 and not is_too_short and not is_matrix_design
    work: {vector scalar: thread_share}
    waits: {issue: thread_share}
    evidence: "On average {thread_share * warp_threads:0} of a wave's {warp_threads:0} lanes are active."
    advice:
      - Give the lanes of a wave the same path and trip count, by sorting or grouping the work.
      - when: block_threads % warp_threads > 0
        text: "Make the workgroup of {block_threads:0} a multiple of {warp_threads:0}."

  double-precision:
    when: fp64_share > 0.3 and busy_vector > 0.5
    work: {vector: 1 - fp64_share / 2}
    waits: {issue: 1 - fp64_share / 2}
    evidence: "FP64 is {fp64_share:%} of the vector instructions, and the vector ALU is {busy_vector:%} busy."
    advice: "Where single precision is enough, use float throughout: packed FP32 instructions do twice the work."

  expensive-math:
    when: special_time > 0.25 and busy_vector > 0.5
    work: {vector: 1 - special_time}
    waits: {issue: 1 - special_time}
    evidence: >-
      Reciprocals, roots and transcendentals take about {special_time:%} of the vector ALU, which is {busy_vector:%} busy.
    advice: >-
      Hoist reciprocals out of loops and multiply, and use the fast forms (__expf, __fdividef, rsqrtf) where their
      accuracy is enough.

  tensor-cores-unused:
    # A matrix product is nearly all multiply-adds, on operands that it reuses many times through LDS.
    when: >-
      busy_tensor < 0.01 and multiply_adds > 0.6 * vector_instructions and shared_accesses > 0.02 * multiply_adds and
      warp_threads * multiply_adds > 10 * dram_bytes
    evidence: >-
      Multiply-adds are {multiply_adds / vector_instructions:%} of the vector instructions, on operands reused through
      LDS, while the matrix pipe idles.
    advice: If this is a matrix product, use MFMA instructions, through rocWMMA, hipBLASLt or Composable Kernel.

  small-grid:
    when: is_small_grid and not is_too_short
    crowding: 1
    evidence: "{blocks:0} workgroups of {block_threads:0} run on {multiprocessors:0} CUs."
    advice: >-
      Launch enough workgroups to fill the GPU: make the tiles smaller, split the longest dimension, or batch several
      launches.

  load-imbalance:
    when: crowding > 1.2 and not is_small_grid and not is_too_short and cycles > 10 * launch_cycles
    crowding: 1
    evidence:
      - "The average CU is idle {1 - active_share:%} of the time."
      - "There are {blocks / multiprocessors:1} workgroups for each CU."
    advice: Cut the work into more and equal workgroups, so that the last ones do not leave most CUs idle.

  low-occupancy:
    when: >-
      warps_limit <= warps_max / 2 and warps > 0.6 * warps_limit and waiting_on_memory + waiting_shared > 0.3 and
      has_slack and not is_matrix_design and not is_too_short
    warps: 1.5 # what trimming registers or LDS usually gains
    symptom_of: [bank-conflicts]
    evidence: "A busy CU holds {warps:1} waves; this kernel has room for {warps_limit:0} of the hardware's {warps_max:0}."
    advice:
      - when: warps_by_shared <= warps_by_registers
        text: "LDS sets the limit: use less than {shared_bytes:byte} per workgroup."
      - when: warps_by_registers <= warps_by_shared
        text: "Registers set the limit: use fewer than {registers:0} per lane, with __launch_bounds__ or fewer live values."

  instruction-fetch:
    when: fetch_miss_rate > 0.02 and waiting_fetch > 0.1 and not is_too_short
    evidence: "The instruction cache misses {fetch_miss_rate:%} of its requests, and a fetch takes {fetch_latency:0} cycles."
    advice: "Shrink the hot loop's code: unroll and inline less, and move rare paths out of line."

  memory-latency:
    when: waiting_memory > 0.4 and busy_dram < 0.7 and has_slack and not is_too_short and not is_matrix_design
    symptom_of: [uncoalesced-access, narrow-access, low-occupancy, small-grid, load-imbalance, bank-conflicts]
    evidence:
      - "Waves wait on memory, or at a barrier, about {waiting_memory:%} of the time."
      - "An access takes {memory_latency:0} cycles."
      - "HBM is {busy_dram:%} busy."
    advice: >-
      Keep more loads in flight: issue several independent ones before using the first (unroll, mark pointers
      __restrict__), or prefetch the next tile while working on this one.

  # No counter shows these two. PC samples do, and take their advice from here.
  barrier-wait:
    when: False
    advice: >-
      Spread the work before the barrier evenly over the waves, or double-buffer the LDS tile so that one barrier per
      step is enough.

  dependency-chain:
    when: False
    advice: "Interleave independent work: unroll, and keep several accumulators in place of one."
