# A team's own rules; docs/diagnosis.md describes the keys.
terms:
  worthwhile: 1.2
rules:
  bank-conflicts:
    advice: Use the swizzled tile of common/tile.cuh.
  half-precision-storage:
    when: busy_dram > 0.7 and CONTAINS(kernel, "transpose")
    work: {dram l2: 0.5}
    waits: {memory: 0.5}
    evidence: "DRAM is {busy_dram:%} busy."
    advice: Store the matrix as BF16.
