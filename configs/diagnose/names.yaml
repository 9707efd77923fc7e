# The names of docs/evidence.md. With those in the bundled rules, they tell a typing mistake in a user's rule file from
# a figure that the input lacks.
machines: [amd, amd/sqtt, gpgpusim] # whose machine.yaml has further names

stalls: [issue, ready, memory, memory_queue, shared, shared_queue, dependency, pipe, store, barrier, fence, fetch, branch,
         tensor, sleep, other]

figures: [duration_ns, cycles, multiprocessors, blocks, block_threads, warp_threads, active_share, busiest_active_share,
          tail_share, warps, warps_limit, warps_max, warps_by_registers, warps_by_shared, warps_by_blocks, registers,
          scratch_bytes, shared_bytes, schedulers, instructions, branches, thread_share, useful_thread_share,
          global_loads, global_stores, shared_accesses, local_accesses, global_atomics, shared_atomics,
          vector_instructions, special_instructions, integer_instructions, fp64_instructions, conversion_instructions,
          multiply_adds, global_efficiency, shared_efficiency, misaligned_share, access_bytes, load_bytes, store_bytes,
          global_accesses, global_bytes, dram_bytes, local_share, shared_passes, shared_atomic_passes,
          global_atomic_passes, constant_passes, fp64_slowdown, tensor_advantage, l2_bytes, l2_read_bytes,
          dram_read_bytes, dram_write_bytes, flops_fp16, flops_fp32, flops_fp64, flops_tensor, peak_flops_fp16,
          peak_flops_fp32, peak_flops_fp64, peak_flops_tensor, peak_dram_bytes, unsound,
          executions, threads, transactions, needed, time, caused, guilty_share, guilty_total, guilty_place, guilty_others]
