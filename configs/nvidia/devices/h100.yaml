name: Hopper
compute_capabilities: [9.0]
aliases: [hopper, h200, h800, gh200]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 64

# Cycles. These are the figures that DrGPU (Hao et al., ICPE 2023) uses for the H100. We have not measured them.
l1_latency: 23
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 160
dram_latency: 379
