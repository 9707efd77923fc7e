# Causes in how a warp's threads address memory.

terms:
  global_bytes: COALESCE(global_bytes, load_bytes + store_bytes)
  access_bytes: >-
    COALESCE(code_access_bytes / code_accesses, access_bytes,
    global_bytes * COALESCE(global_efficiency, 1) / global_accesses / warp_threads)
  # No reindexing mends a gather; sorting or blocking its indices mends a part.
  mendable: 1 - 0.6 * COALESCE(MIN(1, gathered_waste / (code_sectors - code_needed_sectors)), 0)
  coalesced: 1 - (1 - global_efficiency) * mendable
  needed_bytes: global_bytes * coalesced
  wasted_bytes: global_bytes - needed_bytes
  link_bytes: COALESCE(l2_read_bytes + MIN(store_bytes, l2_write_bytes), l2_read_bytes + store_bytes, l2_bytes, global_bytes)
  # Caches absorb much of the waste. Only traffic beyond what the threads need can go, and DRAM fetches sectors in pairs.
  coalesced_link: 1 - MAX(0, MIN(wasted_bytes, link_bytes - needed_bytes)) / link_bytes
  # Waste that was only inferred, and that the link to L2 does not bear out, is not believed to reach DRAM.
  coalesced_dram: >-
    1 if not has_waits and link_bytes < 0.5 * global_bytes else
    1 - MAX(0, MIN(2 * (1 - coalesced_link) * link_bytes, dram_bytes - needed_bytes)) / dram_bytes
  # Bulk copies and textures bypass the counted loads.
  coalesced_requests: 1 - (1 - coalesced) * COALESCE(MIN(1, global_bytes / link_bytes), 1)
  coalesced_waits: (coalesced_requests + COALESCE(coalesced_link, 1)) / 2
  is_misaligned: misaligned_waste > 0.7 * code_waste
  shared_part_of_l1: COALESCE(MIN(1, busy_shared / busy_l1), 0) if l1_holds_shared else 0
  l1_holds_shared: True
  shared_part_of_accesses: COALESCE(shared_accesses / (shared_accesses + global_accesses), 0)
  # Where no wait was measured: the part of a warp's life that it waits for global memory, at about ten instructions' time
  # for each sector that leaves L1.
  memory_part: COALESCE(10 * link_bytes / 32 / (10 * link_bytes / 32 + 4 * instructions), 0.5)

  widening: 16 / access_bytes
  # An access brings about five instructions of indexing and bounds checks with it.
  widened_instructions: 1 - MIN(0.9, 6 * global_accesses / instructions) * (1 - 1 / widening)
  is_streaming: COALESCE(global_bytes, link_bytes) < 2.5 * dram_bytes

  # A warp's first few passes fetch the kernel's parameters.
  constant_rate: MAX(0, constant_passes - 6 * grid_warps) / instructions
  constant_ways: constant_turns / constant_reads
  # Uniform reads take a pass each, and are rarely more than one instruction in seven.
  uniform_constant: 1 / constant_ways if constant_ways > 2 else MIN(0.3, 0.15 / constant_rate)

rules:
  uncoalesced-access:
    when: global_efficiency < 0.8 and not is_misaligned
    work: &coalesced_work
      l1: shared_part_of_l1 + (1 - shared_part_of_l1) * coalesced
      l1_link l2: coalesced_link
      dram: coalesced_dram
    waits: &coalesced_waits
      memory_queue: coalesced_requests
      memory: coalesced_waits if is_plain else 1
    lifetime: &coalesced_lifetime 1 - memory_part * (1 - coalesced_waits)
    doubt: 0.35 # the waste is counted, and the usual fix removes all of it
    rough: 1 / SQRT(global_efficiency)
    symptom_of: [atomic-contention]
    blame: [waste * is_global, sectors * is_global * (pattern == "gather"), load_cost]
    evidence:
      - "Global accesses touch {1 / global_efficiency:1} times the sectors that they use."
      - &neighbours_apart
        when: ABS(guilty_stride) > guilty_bytes
        text: "At {guilty_place}, neighbouring threads {guilty_kind} {guilty_bytes:byte} each, {guilty_stride:byte} apart."
      - when: guilty_pattern == "contiguous"
        text: "At {guilty_place}, a warp's addresses form short runs, which leave their sectors partly unused."
      - when: guilty_pattern == "row"
        text: "At {guilty_place}, neighbouring threads {guilty_kind} a whole row apart."
      - {when: coalesced_dram < 0.9, text: "That is {1 - coalesced_dram:%} of the DRAM traffic."}
    advice:
      # A stride of hundreds of bytes is a row whose length the compiler knew, not a structure.
      - when: guilty_pattern == "row" or guilty_pattern == "strided" and guilty_stride >= 256
        text: >-
          Let threadIdx.x run along the row: swap the roles of the two indices or, if another access needs them as they
          are, pass this {guilty_kind} through a shared-memory tile.
      - when: guilty_pattern == "strided" and guilty_sector_use > 0.7 and guilty_stride <= 16
        text: "Each thread owns {guilty_stride:0} adjacent bytes: move them with one vector {guilty_kind}, or give neighbouring threads neighbouring elements."
      - when: guilty_pattern == "strided" and guilty_sector_use > 0.7 and guilty_stride > 16 and guilty_stride < 256
        text: >-
          Each thread walks its own run of {guilty_stride:0} bytes. Interleave them, so that thread t takes elements t,
          t + blockDim.x and so on, or {guilty_kind} 16 bytes at a time.
      - when: guilty_pattern == "strided" and not guilty_sector_use > 0.7 and not guilty_stride >= 256
        text: "Only {guilty_bytes:0} of every {guilty_stride:0} bytes are used here: keep that field in an array of its own."
      - when: guilty_pattern == "gather"
        text: The addresses come from data, so no reindexing helps. Sort or group the indices, or reorder the table.
      - when: guilty_pattern == "contiguous" and tensor_instructions > 0
        text: >-
          A matrix fragment is laid out in short runs. Move whole rows, 16 bytes per thread, between global and shared
          memory, and let the fragments touch only shared memory.
      - when: >-
          not COALESCE(guilty_pattern == "row" or guilty_pattern == "strided" or guilty_pattern == "gather" or
          guilty_pattern == "contiguous" and tensor_instructions > 0, 0)
        text: >-
          Make neighbouring threads touch neighbouring addresses: let threadIdx.x run along the contiguous dimension,
          split an array of structures into arrays, or pass the data through a shared-memory tile.

  straddled-sectors:
    cause: misaligned-access
    when: global_efficiency < 0.9 and is_misaligned
    work: *coalesced_work
    waits: *coalesced_waits
    lifetime: *coalesced_lifetime
    blame: waste * is_global * (misaligned > 0)
    evidence: "Contiguous accesses start inside a sector, and so touch {1 / global_efficiency:2} times the sectors that they use."
    advice: Pad the rows, or shift the tile, so that each warp's first address is a multiple of 32 bytes.

  misaligned-access:
    when: misaligned_share > 0.1
    work: {shared: 1 - misaligned_share}
    waits: {shared shared_queue: 1 - misaligned_share}
    blame: is_shared * cost
    evidence: "Misaligned accesses take {misaligned_share:%} of shared memory's cycles, and it is {busy_shared:%} busy."
    advice: >-
      Keep each shared-memory access aligned to its own width: pad rows by a whole access, never by one element under
      8- or 16-byte accesses, or swizzle instead of padding.

  narrow-access:
    when: >-
      is_plain and has_slack and not is_too_short and not global_efficiency < 0.8 and not thread_share <= 0.8 and
      is_streaming and (access_bytes < 3 or access_bytes < 5 and COALESCE(waiting_on_memory, memory_part) > 0.5)
    work:
      issue vector scalar integer fp32 constant control: widened_instructions
      load_store l1 l1_return: shared_part_of_accesses + (1 - shared_part_of_accesses) / widening
      l1_link l2: MAX(0.5, MIN(1, access_bytes / 4))
    waits:
      memory: 1 / widening
      issue dependency shared fetch branch other: widened_instructions
    lifetime: memory_part / widening + (1 - memory_part) * widened_instructions
    least_latency: least_latency / widening
    rough: 1.5
    symptom_of: [small-grid, load-imbalance, low-occupancy, memory-fence, barrier-wait, atomic-contention,
                 bank-conflicts, constant-access, local-memory, double-precision, expensive-math, misaligned-access]
    blame: [load_cost, is_global * executions]
    evidence:
      - "A thread moves {access_bytes:1} bytes per access, too few in flight to fill the memory system."
      - "Warps wait on memory {waiting_on_memory:%} of the time."
    advice: >-
      Move 16 bytes per access (float4, uint4), so that each thread handles {ROUND(widening):0} neighbouring elements.

  bank-conflicts:
    when: shared_efficiency < 0.8
    work:
      shared: shared_efficiency
      l1: 1 - shared_part_of_l1 * (1 - shared_efficiency)
    waits:
      shared shared_queue: shared_efficiency
    lifetime: 1 - (1 - shared_efficiency) * MIN(1, busy_shared * crowding)
    doubt: 0.35
    rough: 1 / SQRT(shared_efficiency)
    symptom_of: [atomic-contention]
    blame: [conflicts, waste * is_shared, is_shared * cost]
    evidence:
      - "Shared-memory accesses take {1 / shared_efficiency:1} times the passes that they need."
      - *neighbours_apart
      - "Shared memory is {busy_shared:%} busy."
    advice:
      - when: guilty_stride >= 64 and guilty_bytes <= 4
        text: "Pad each row of the shared array by 4 bytes, to {guilty_stride + 4:0}, or XOR the column with the row."
      - when: guilty_stride >= 64 and guilty_bytes > 4
        text: >-
          XOR the column with the row, or pad each row by a whole access of {guilty_bytes:0} bytes; less would misalign it.
      - when: guilty_stride > guilty_bytes and guilty_stride < 64
        text: Give neighbouring threads neighbouring elements, so that thread t takes t, t + blockDim.x and so on.
      - when: not COALESCE(guilty_stride > guilty_bytes, 0)
        text: &spread_over_banks >-
          Give the threads of a warp different banks: pad each row of the shared array by one access's width, swizzle the
          column index, or use consecutive rather than strided indices.

  # The cycles lost were counted, but not those that were needed.
  bank-conflicts-by-cycles:
    cause: bank-conflicts
    when: >-
      not shared_efficiency >= 0 and
      (conflict_share > 0.1 or conflict_cycles > shared_accesses and not conflict_share < 0.01)
    work: {shared: 0.25}
    lifetime: 1 - 0.75 * conflict_share
    rough: 1 / (1 - 0.75 * conflict_share)
    evidence:
      - "Shared memory spends {conflict_share:%} of the launch in bank conflicts."
      - "Each shared-memory instruction loses {conflict_cycles / shared_accesses:1} cycles to conflicts."
    advice: *spread_over_banks

  constant-access:
    when: >-
      busy_constant > 0.25 * busiest and (constant_rate > 0.5 or constant_ways > 2) or
      busy_constant > 0.75 and busy_issue < 0.6
    work:
      constant control: uniform_constant
      issue: MIN(1, instructions / (busy_issue * cycles * multiprocessors * schedulers))
    waits:
      shared shared_queue other: uniform_constant
    lifetime: 1 - busy_constant * (1 - uniform_constant)
    # The same reads then go through the L1, at a fraction of the cost.
    least_time: 0.3 * busy_constant
    rough: SQRT(constant_ways)
    blame:
      - (space == "constant") * (executions * warp_threads if pattern == "gather" else waste)
      - (space == "constant") * cost
    evidence:
      - The constant cache serves one address at a time, and the threads of a warp ask for different ones.
      - "It is {busy_constant:%} busy."
    advice: Move a table that threads index differently from constant memory to shared or global memory.
