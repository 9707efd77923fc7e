# The roofline of the busiest kernels. Expressions run over one kernel's dispatches, and may use model.yaml's terms.

operations: SUM(vector_flops + matrix_flops)
timed_operations: SUM(vector_flops + matrix_flops if duration_ns > 0 else None) # for the rate

# Each L1 and L2 request counts as a whole line, as in rocprof-compute from 3.7 on.
levels:
  L1: SUM($line_bytes * TCP_TOTAL_CACHE_ACCESSES_sum)
  L2: SUM($line_bytes * (TCP_TCC_READ_REQ_sum + TCP_TCC_WRITE_REQ_sum + l2_atomics))
  HBM: SUM(dram_read_bytes + dram_write_bytes)

# In GB/s, or in Gop/s for those with a type. `measured` comes from roofline.csv; without it, `assumed` is drawn.
# A type's peaks are drawn if -R names it, or else if `done` is a tenth of some kernel's operations.
ceilings:
  - {label: HBM, measured: $HBMBw_empirical_peak, assumed: $hbmBandwidth}
  - {label: L2, measured: $L2Bw_empirical_peak, assumed: $max_sclk / 1000 * $total_l2_chan * $line_bytes}
  - {label: L1, measured: $L1Bw_empirical_peak, assumed: cu_gigacycles * $line_bytes}
  - {label: vector FP16, type: FP16, done: SUM(flops_fp16), measured: $FP16Flops_empirical_peak,
     assumed: cu_gigacycles * 256}
  - {label: vector BF16, type: BF16, measured: $BF16Flops_empirical_peak}
  - {label: vector FP32, type: FP32, measured: $FP32Flops_empirical_peak, assumed: cu_gigacycles * $vector_f32_rate}
  - {label: vector FP64, type: FP64, done: SUM(flops_fp64), measured: $FP64Flops_empirical_peak,
     assumed: cu_gigacycles * $vector_f64_rate}
  - {label: vector FP8, type: FP8, measured: $FP8Flops_empirical_peak}
  - {label: vector I8, type: I8, measured: $I8Ops_empirical_peak}
  - {label: vector I32, type: I32, measured: $I32Ops_empirical_peak, assumed: cu_gigacycles * 128}
  - {label: vector I64, type: I64, measured: $I64Ops_empirical_peak}
  - {label: matrix FP4, type: FP4, done: SUM(flops_matrix_fp4), measured: $MFMAF4Flops_empirical_peak,
     assumed: cu_gigacycles * $matrix_f6f4_rate}
  - {label: matrix FP6, type: FP6, measured: $MFMAF6Flops_empirical_peak, assumed: cu_gigacycles * $matrix_f6f4_rate}
  - {label: matrix FP8, type: FP8, done: SUM(flops_matrix_fp8), measured: $MFMAF8Flops_empirical_peak,
     assumed: cu_gigacycles * $matrix_f8_rate}
  - {label: matrix FP16, type: FP16, done: SUM(flops_matrix_fp16), measured: $MFMAF16Flops_empirical_peak,
     assumed: cu_gigacycles * $matrix_f16_rate}
  - {label: matrix BF16, type: BF16, done: SUM(flops_matrix_bf16), measured: $MFMABF16Flops_empirical_peak,
     assumed: cu_gigacycles * $matrix_bf16_rate}
  - {label: matrix FP32, type: FP32, measured: $MFMAF32Flops_empirical_peak, assumed: cu_gigacycles * $matrix_f32_rate}
  - {label: matrix FP64, type: FP64, done: SUM(flops_matrix_fp64), measured: $MFMAF64Flops_empirical_peak,
     assumed: cu_gigacycles * $matrix_f64_rate}
  - {label: matrix I8, type: I8, measured: $MFMAI8Ops_empirical_peak, assumed: cu_gigacycles * $matrix_i8_rate}
