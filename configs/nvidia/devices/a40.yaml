name: Ampere GA10x
compute_capabilities: [8.6, 8.7]
aliases: [a10, rtx3060, rtx3080, rtx3090]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 48

# Cycles. An estimate, not a measurement: the figures of a100.yaml, the same generation with other memory.
l1_latency: 34
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 275
dram_latency: 290
