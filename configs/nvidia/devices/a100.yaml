name: Ampere GA100
compute_capabilities: [8.0]
aliases: [ampere, a30, a800]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 64

# Cycles. These are the figures that DrGPU (Hao et al., ICPE 2023) uses for the A100. We have not measured them.
l1_latency: 34
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 275
dram_latency: 290
