# What sqtt-explain assumes about the chips, when it reports a cause, and what it advises.

# Peaks are bytes per cycle for each SIMD: its part of what the compute unit, or the whole chip, can move. A trace does
# not name its chip, so they are those of each family's fastest member (MI355X; Radeon RX 7900 XTX).
families:
  cdna: {lanes: 64, lds_bytes: 64, cache_bytes: 16, dram_bytes: 3.25}
  rdna: {lanes: 32, lds_bytes: 64, cache_bytes: 32, dram_bytes: 2}

# Cycles for which an MFMA holds the matrix pipe; the trace shows only its issue. The first entry that is part of the
# mnemonic counts. MI200's mnemonics have no underscore before the type.
matrix_cycles:
  _4x4x: 8
  f64_16x16x4: 32
  16x16x4_f32: 32
  16x16x4f32: 32
  32x32x2_f32: 64
  32x32x2f32: 64
  16x16x16f16: 32
  16x16x16bf16: 32
  16x16x16i8: 32
  32x32x8f16: 64
  32x32x8bf16: 64
  32x32x8i8: 64
  _4b_: 32
  _2b_: 64
  16x16x128_f8f6f4: 32
  32x32x64_f8f6f4: 64
  _16x16x: 16
  _32x32x: 32

least_share: 0.05  # of the waves' cycles, for a cause to be reported
at_limit: 0.8      # a resource this busy is the limit
few_waves: 2       # per SIMD; with no more than this, nothing hides a wait

advice:
  memory-latency: >-
    Issue loads earlier and wait later: fetch the next tile or iteration before using this one, and wait with a count
    above 0. More resident waves hide what is left.
  local-memory: >-
    Keep private data in registers: shorten live ranges or shrink the tile, index arrays only with constants, or allow
    more registers with __launch_bounds__ or amdgpu_waves_per_eu.
  narrow-access: >-
    Move 16 bytes per lane (float4, dwordx4), so that a quarter as many instructions queue for the memory unit.
  bank-conflicts: >-
    Check SQ_LDS_BANK_CONFLICT with rocprofv3 --pmc. If it is high, pad or swizzle the rows; if not, use wider accesses
    and spread them between the arithmetic.
  barrier-wait: >-
    Even out the work between barriers, or double-buffer the LDS so that one barrier per iteration is enough.
  atomic-contention: >-
    Reduce within the wave or workgroup first, and issue one atomic for each; do not ask for the old value if it is
    not needed.
  memory-fence: Fence less often, or at a narrower scope.
  expensive-math: >-
    Hoist divisions and roots out of the loop, multiply by a reciprocal, or compile with -ffast-math.
  double-precision: Use float where it is accurate enough, and give constants an f suffix.
  dependency-chain: >-
    Interleave independent work, such as a second accumulator or reduction, so that the compiler has no need for s_nop.
  instruction-fetch: Unroll short loops and turn short branches into selects.
  low-occupancy: >-
    Launch more workgroups, or use fewer registers or less LDS in each, so that more waves are resident.
  load-imbalance: Give workgroups equal work, start the longest first, or split them so that the last ones are short.
  at-limit: Only less work for that resource makes the kernel faster.
