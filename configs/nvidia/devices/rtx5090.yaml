name: Blackwell GB20x
compute_capabilities: [11.0, 12.0, 12.1]
aliases: [rtx5080, gb10]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 48

# Cycles. An estimate, not a measurement: the figures of h100.yaml, the nearest earlier chip that has figures.
l1_latency: 23
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 160
dram_latency: 379
