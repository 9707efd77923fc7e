# What sqtt-explain assumes about the chips.

# Peaks are bytes per cycle for each SIMD: its part of what the compute unit, or the whole chip, can move. A trace does
# not name its chip, so they are those of each family's fastest member (MI355X; Radeon RX 7900 XTX).
families:
  cdna: {lanes: 64, simds: 4, lds_bytes: 64, cache_bytes: 16, dram_bytes: 3.25}
  rdna: {lanes: 32, simds: 2, lds_bytes: 64, cache_bytes: 32, dram_bytes: 2}
