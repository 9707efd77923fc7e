name: Ada
compute_capabilities: [8.9]
aliases: [ada, l4, l40s, rtx4090]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 48

# Cycles. An estimate, not a measurement: the figures of a100.yaml, the nearest earlier chip that has figures.
l1_latency: 34
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 275
dram_latency: 290
