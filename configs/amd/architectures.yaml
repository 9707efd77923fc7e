# What a capture does not say about its GPU. To add an architecture, add it here and give it panels.
#
# defaults       supplied, as assumed, where the capture has no such column
# usual_clocks   MHz that are taken where the capture has 0 or nothing
# chips          known by the first name that the model's holds, or by PCI id; with their own defaults and clocks
# hbm_channels   of the whole chip, 32 bytes wide, where L2's channels are not the same in number
# constants      $variables of the expressions: sizes in bytes, and operations per CU and cycle

gfx908: # MI100
  l2_channels_per_die: 32
  defaults: &defaults {pipes_per_gpu: 4, lds_banks_per_cu: 32}
  usual_clocks: {max_sclk: 1502, max_mclk: 1200}
  chips:
    MI100: {ids: [29580], defaults: {cu_per_gpu: 120, se_per_gpu: 8, max_waves_per_cu: 40}}
  constants: {line_bytes: 64, lds_bytes_per_cu: 65536, vgprs_per_simd: 256, shares_agprs: 0, vgpr_scale: 1,
              vector_f32_rate: 128, vector_f64_rate: 64,
              matrix_f16_rate: 1024, matrix_bf16_rate: 512, matrix_f32_rate: 256, matrix_i8_rate: 1024}

gfx90a: # MI210, MI250, MI250X
  l2_channels_per_die: 32
  defaults: *defaults
  usual_clocks: {max_sclk: 1700, max_mclk: 1600}
  chips: # an MI250 is two GPUs
    MI210: {ids: [29711], defaults: {cu_per_gpu: 104, se_per_gpu: 8}}
    MI250X: {ids: [29704], defaults: {cu_per_gpu: 110, se_per_gpu: 8}}
    MI250: {ids: [29708], defaults: {cu_per_gpu: 104, se_per_gpu: 8}}
  constants: {line_bytes: 64, lds_bytes_per_cu: 65536, vgprs_per_simd: 512, shares_agprs: 1, vgpr_scale: 1,
              vector_f32_rate: 128, vector_f64_rate: 128,
              matrix_f16_rate: 1024, matrix_bf16_rate: 1024, matrix_f32_rate: 256, matrix_f64_rate: 256,
              matrix_i8_rate: 1024}

gfx940: &cdna3 # early MI300A
  l2_channels_per_die: 16
  engines_per_die: 4
  hbm_channels: 128
  defaults: *defaults
  usual_clocks: {max_sclk: 2100, max_mclk: 1300}
  chips:
    MI300A: {ids: [29856, 29876], defaults: {cu_per_gpu: 228, se_per_gpu: 24}}
    MI300X: {ids: [29857, 29877], defaults: {cu_per_gpu: 304, se_per_gpu: 32}}
    MI325X: {ids: [29861, 29881], defaults: {cu_per_gpu: 304, se_per_gpu: 32}, max_mclk: 1500}
  constants: {line_bytes: 128, lds_bytes_per_cu: 65536, vgprs_per_simd: 512, shares_agprs: 1, vgpr_scale: 1,
              vector_f32_rate: 256, vector_f64_rate: 128,
              matrix_f8_rate: 4096, matrix_f16_rate: 2048, matrix_bf16_rate: 2048, matrix_f32_rate: 256,
              matrix_f64_rate: 256, matrix_i8_rate: 4096}

gfx941: *cdna3 # early MI300X

gfx942: *cdna3 # MI300A, MI300X, MI308X, MI325X

gfx950: # MI350, MI355
  l2_channels_per_die: 16
  engines_per_die: 4
  hbm_channels: 128
  defaults: *defaults
  usual_clocks: {max_sclk: 2200, max_mclk: 2000}
  chips:
    MI350: {ids: [30112], defaults: {cu_per_gpu: 256, se_per_gpu: 32}}
    MI355: {ids: [30115, 30131], defaults: {cu_per_gpu: 256, se_per_gpu: 32}, max_sclk: 2400}
  vgprs_may_be_halved: true # the reader supplies $vgpr_scale where it can tell
  constants: {line_bytes: 128, lds_bytes_per_cu: 163840, vgprs_per_simd: 512, shares_agprs: 1, counts_long_reads: 0,
              vector_f32_rate: 256, vector_f64_rate: 128,
              matrix_f6f4_rate: 16384, matrix_f8_rate: 8192, matrix_f16_rate: 4096, matrix_bf16_rate: 4096,
              matrix_f32_rate: 256, matrix_f64_rate: 128, matrix_i8_rate: 8192}
