read: [{use: ncu}]
analyze:
  - use: derive
    table: launches
    columns:
      a: ROUND(AVG((dram__bytes_read.sum / duration_ns) if (duration_ns != 0) else None) ** -2 // .5 % 1e9, 2)
      b: COALESCE(TCC_HIT[3], $denom, `gpu__time_duration.sum`) + SUM(a by kernel) - QUANTILE(a, 0.25) * STD(a)
      c: not (kernel == "x" or CONTAINS(kernel, 'trans')) and MIN(a, b, 3) <= TO_INT(MEDIAN(b))
      d: CONCAT(kernel, arch) if RATIO(ABS(a), SQRT(COUNT(b))) > LOG2(8) else device
  - {use: filter, table: launches, where: duration_ns >= 0}
