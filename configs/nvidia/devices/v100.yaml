name: Volta
compute_capabilities: [7.0, 7.2]
aliases: [volta, titanv, gv100]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 64

# Cycles. These are the figures that DrGPU (Hao et al., ICPE 2023) uses for the V100. We have not measured them.
l1_latency: 28
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 200
dram_latency: 250
