# The stall tree below its first level. Expressions use the quantities of counters.yaml. See docs/stall-tree.md.

# A device file may override any of these.
settings:
  schedulers: 4
  max_children: 5
  max_share: 0.99
  busy_pipe_percent: 50
  saturated_percent: 80
  conflict_threshold: 0.1
  many_warps: 16
  advice_share: 0.1 # a reason with a smaller share of the stalls gets no advice
  max_lines: 10
  lines_share: 0.95

# While DRAM is saturated only the memory reasons get advice, because shorter waits elsewhere would gain nothing.
reasons:
  long_scoreboard:
    label: Long scoreboard
    detail: waiting for global, local or texture memory
    children:
      - &latency
        node: latency
        label: Load latency
        detail: modelled from miss rates, for {device}
        value: chain_cycles
        unit: cycles
        basis: assumed
        children:
          - {figure: load_latency, label: Measured for global loads, unit: cycles}
          - {figure: generic_load_latency, label: Measured for generic loads, unit: cycles}
          - node: l1
            label: L1
            value: l1_cycles / chain_cycles
            unit: share
            basis: assumed
            children:
              - figure: l1_utilisation
                label: Utilisation (busiest level)
                value: l1_percent / 100
                unit: share
                when: l1_percent == memory_percent
              - {figure: l1_hit_rate, label: L1 hit rate, unit: share, collect: --set full}
              - figure: lines_per_load
                label: Lines per access
                basis: derived
                collect: --set full
                when: not (global_requests == 0)
              - {figure: bytes_per_load, label: Fetched per load, unit: byte, basis: derived}
              - {figure: set_conflicts, label: Set conflicts per load, basis: derived, when: set_conflicts > 0}
              - {figure: sectors_needed, label: Sectors needed, unit: share, basis: derived, when: sectors_needed < 0.9}
              - advice: Have neighbouring threads access neighbouring addresses, so that a warp uses all that it fetches.
                when: sectors_needed < 0.6
              - advice: Each load spans many cache lines. Index by thread in the innermost dimension.
                when: lines_per_load > 4 and not (sectors_needed >= 0)
              - advice: Loads compete for the same cache sets. Pad rows so that their stride is no power of two.
                when: set_conflicts > 1
          - node: tlb
            label: TLB
            value: tlb_cycles / chain_cycles
            unit: share
            basis: assumed
            children:
              - figure: tlb_utilisation
                label: Utilisation (busiest level)
                value: tlb_percent / 100
                unit: share
                when: tlb_percent == memory_percent
              - {figure: utlb_miss_rate, label: Micro-TLB miss rate, unit: share, basis: derived}
              - {figure: l1_tlb_miss_rate, label: L1 TLB miss rate, unit: share, basis: derived}
              - advice: Accesses are scattered over many pages. Sort or tile the work so that a block stays within a few.
                when: utlb_miss_rate > 0.2
          - node: l2
            label: L2
            value: l2_cycles / chain_cycles
            unit: share
            basis: assumed
            children:
              - figure: l2_utilisation
                label: Utilisation (busiest level)
                value: l2_percent / 100
                unit: share
                when: l2_percent == memory_percent
              - {figure: coalescing, label: Requests merged into one, basis: derived}
              - {figure: l2_bank_conflicts, label: Bank conflicts, unit: share, basis: derived}
              - advice: Data that L2 holds is fetched again and again. Keep it in shared memory or registers.
                when: l2_miss_rate < 0.3 and l1_hit_rate < 0.5 and l2_percent > 50
              - advice: Requests collide on L2 banks. Change the stride between the addresses of concurrent blocks.
                when: l2_bank_conflicts > $conflict_threshold
          - node: dram
            label: DRAM
            value: dram_cycles / chain_cycles
            unit: share
            basis: assumed
            children:
              - figure: dram_utilisation
                label: Utilisation (busiest level)
                value: dram_percent / 100
                unit: share
                when: dram_percent == memory_percent
              - {figure: l2_miss_rate, label: L2 miss rate, unit: share, basis: derived, collect: --set full}
              - {figure: dram_bytes_read, label: Read, unit: byte}
              - {figure: accesses_per_activate, label: Accesses per activate}
              - {figure: dram_banks, label: Banks in use}
              - {figure: dram_turnarounds, label: Turnarounds}
              - {figure: dram_without_request, label: No request waiting}
              - advice: "DRAM is saturated, so only moving fewer bytes helps: fuse kernels or use narrower types."
                when: dram_percent >= $saturated_percent
              - advice: DRAM rows are opened for few accesses. Read longer contiguous runs.
                when: accesses_per_activate < 4
      - &occupancy
        node: occupancy
        label: Occupancy
        value: achieved_warps / max_warps
        unit: share
        children:
          - {figure: achieved_warps, label: Achieved warps, collect: --set full}
          - {figure: theoretical_warps, label: Theoretical warps}
          - figure: max_warps
            label: Maximum warps
            when: achieved_warps >= 0 or theoretical_warps >= 0
            assumed_when: not (max_warps == reported_max_warps)
          - {figure: registers, label: Registers per thread}
          - {figure: block_size, label: Threads per block}
          - {figure: limit_registers, label: Block limit set by registers, when: limit_registers == lowest_limit}
          - figure: limit_shared_memory
            label: Block limit set by shared memory
            when: limit_shared_memory == lowest_limit
          - {figure: limit_warps, label: Block limit set by warp slots, when: limit_warps == lowest_limit}
          - {figure: limit_blocks, label: Block limit set by block slots, when: limit_blocks == lowest_limit}
          - {figure: limit_barriers, label: Block limit set by barriers, when: limit_barriers == lowest_limit}
          - advice: Use fewer registers (__launch_bounds__ or -maxrregcount), as far as nothing spills.
            when: more_warps_help and limit_registers == lowest_limit
          - advice: Use less shared memory per block, so that more blocks fit.
            when: more_warps_help and limit_shared_memory == lowest_limit
          - advice: Choose a block size that divides the multiprocessor's threads evenly, such as 128 or 256.
            when: more_warps_help and limit_warps == lowest_limit
          - advice: Small blocks use up the block slots. Put 128 or more threads in each.
            when: more_warps_help and limit_blocks == lowest_limit
          - advice: Far fewer warps run than would fit. Launch more blocks, and give them equal work.
            when: achieved_warps < 0.5 * theoretical_warps and memory_has_room
      - advice: Start several independent loads before using any, or make each load wider.
        when: memory_percent < 60
  short_scoreboard:
    label: Short scoreboard
    detail: waiting for shared memory or a special unit
    advice_when: dram_has_room
    children:
      - figure: shared_load_conflicts
        label: Bank conflicts per shared load
        basis: derived
        when: not (shared_load_conflicts <= $conflict_threshold)
        collect: --set full
      - figure: shared_store_conflicts
        label: Bank conflicts per shared store
        basis: derived
        when: not (shared_store_conflicts <= $conflict_threshold)
        collect: --set full
      - advice: Pad or swizzle the shared array, so that a warp's threads reach different banks.
        when: shared_load_conflicts > $conflict_threshold or shared_store_conflicts > $conflict_threshold
      - advice: FP64 results are slow to arrive on this chip. Use float where its precision is enough.
        when: fp64_percent > $busy_pipe_percent
      - advice: Use fewer divisions, roots and conversions, or their fast approximations.
        when: special_percent > $busy_pipe_percent
  mio_throttle:
    label: MIO throttle
    detail: the shared-memory and special queue is full
    advice_when: dram_has_room
    children:
      - figure: mio_shared_load_conflicts
        label: Bank conflicts per shared load
        value: shared_load_conflicts
        basis: derived
        when: shared_load_conflicts > $conflict_threshold
      - advice: Conflicting loads hold the queue. Pad or swizzle the shared array.
        when: shared_load_conflicts > $conflict_threshold
      - advice: Make fewer, wider shared accesses, and keep values that are used again in registers.
        when: shared_loads + shared_stores > 0 and not (shared_load_conflicts > $conflict_threshold)
  lg_throttle:
    label: LG throttle
    detail: the queue to global and local memory is full
    children:
      - {figure: concurrent_warps, label: Concurrent warps, value: achieved_warps, when: achieved_warps > $many_warps}
      - advice: Make fewer, wider and coalesced global accesses. More warps would only lengthen the queue.
      - advice: Much of the traffic is local memory. Avoid spills, and arrays with a computed index.
        when: local_accesses > 0.25 * global_accesses
  tex_throttle:
    label: Texture throttle
    detail: the texture queue is full
    advice_when: dram_has_room
    children:
      - advice: On chips with few FP64 units, doubles pass through this queue. Use float where you can.
        when: fp64_percent > 20
      - advice: Make fewer, wider texture and surface accesses, or plain loads in their place.
        when: not (fp64_percent > 20)
  math_pipe_throttle:
    label: Math pipe throttle
    detail: waiting for a busy pipe
    advice_when: dram_has_room
    children:
      - {figure: tensor_utilisation, label: Tensor cores busy, value: tensor_percent / 100, unit: share, when: tensor_percent > 5}
      - ranked: [pipes]
        by: utilisation
        label: Utilisation of each pipe
        collect: --set full
      - advice: The FP64 pipe sets the pace. Use float, in literals too (1.0f), where its precision is enough.
        when: fp64_percent > $busy_pipe_percent
      - advice: Do less work on the busiest pipe, or move some of it to an idle one.
        when: not (fp64_percent > $busy_pipe_percent or tensor_percent > $busy_pipe_percent)
  wait:
    label: Wait
    detail: waiting for the previous instruction's result
    advice_when: dram_has_room
    children:
      - ranked: [instruction_classes, opcodes]
        label: Instruction mix
        collect: --set full (the report itself, or its raw page with --print-metric-instances details)
      - advice: Give each thread independent work to interleave, by unrolling or with several accumulators.
  dispatch_stall:
    label: Dispatch stall
    detail: the dispatcher holds the instruction back
    advice_when: dram_has_room
    children:
      - ranked: [dispatch]
      - advice: Mix instructions of different kinds, and reuse operands so that fewer registers are read at once.
  barrier:
    label: Barrier
    detail: waiting for the block's other warps
    advice_when: dram_has_room
    children:
      - advice: Give warps equal work between barriers, and use smaller blocks or warp shuffles where you can.
        when: not (tensor_percent > $busy_pipe_percent)
  membar:
    label: Memory barrier
    detail: waiting at a fence for earlier accesses
    children:
      - advice: Fence once after a batch of stores, and with the narrowest scope that is correct.
  branch_resolving:
    label: Branch resolving
    detail: waiting for a branch's target
    advice_when: dram_has_room
    children:
      - advice: Unroll short loops, and turn small branches into selects.
  no_instruction:
    label: No instruction
    detail: waiting for the next instruction to be fetched
    advice_when: dram_has_room
    children:
      - advice: Unroll and inline less so that the hot code fits its cache. In a tiny kernel, give each thread more work.
  imc_miss:
    label: Constant miss
    detail: waiting for the constant cache
    advice_when: dram_has_room
    children:
      - advice: Keep constant data small and read alike by a whole warp. In a tiny kernel this is the cost of starting.
  drain:
    label: Drain
    detail: finished, but its stores have not
    children:
      - advice: Coalesce the final stores, or give each thread more work before it ends.
  sleeping:
    label: Sleeping
    detail: asleep, or yielding to other threads
    advice_when: dram_has_room
    children:
      - advice: Shorten or remove __nanosleep calls and polling loops.
        when: not (tensor_percent > $busy_pipe_percent)
  gmma: &tensor_wait
    label: Warp-group MMA
    detail: waiting for tensor cores
    advice_when: dram_has_room
    children:
      - advice: Keep a second matrix operation in flight while waiting for the first.
        when: tensor_percent < $busy_pipe_percent
  warpgroup_arrive: *tensor_wait
  misc:
    label: Miscellaneous
    detail: reasons that the hardware does not tell apart

# What the root holds when the report has no stall reasons.
without_reasons:
  node: not_collected
  label: Stall reasons not collected
  detail: what the other counters show
  children: [*latency, *occupancy]
