name: Turing
compute_capabilities: [7.5]
aliases: [turing, gtx1650, rtx2080ti]

# From the occupancy calculator of Nsight Compute 2026.1. A report's own figure comes first.
max_warps: 32

# Cycles. An estimate, not a measurement: the figures of v100.yaml, whose multiprocessor Turing derives from.
l1_latency: 28
utlb_latency: 1
l1_tlb_latency: 10
l2_latency: 200
dram_latency: 250
