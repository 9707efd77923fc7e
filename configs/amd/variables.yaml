# Names that panel files may use, besides counters and the columns of sysinfo.csv. They follow the filters.

$GRBM_GUI_ACTIVE_PER_XCD: GRBM_GUI_ACTIVE / $num_xcd
$GRBM_COUNT_PER_XCD: GRBM_COUNT / $num_xcd
$GRBM_SPI_BUSY_PER_XCD: GRBM_SPI_BUSY / $num_xcd
$hbmBandwidth: $max_mclk / 1000 * 32 * $num_hbm_channels # GB/s
$kernelBusyCycles: ROUND(AVG((End_Timestamp - Start_Timestamp) / 1000 * $max_sclk), 0)
$busyWaveSlots: ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / $GRBM_GUI_ACTIVE_PER_XCD), 0)
$numActiveCUs: >-
  TO_INT(MIN($busyWaveSlots / $max_waves_per_cu * 8 + MIN($busyWaveSlots % $max_waves_per_cu, 8), $cu_per_gpu))

# Times count from the first dispatch, so that a double holds them exactly.
# Panels count a recorded time of 0, as rocprof-compute does.
panel_duration: COALESCE(duration_ns, 0 if recorded_ns == 0 else None)
Start_Timestamp: COALESCE(start_ns, 0 * panel_duration)
End_Timestamp: Start_Timestamp + panel_duration
Dispatch_ID: dispatch
GPU_ID: gpu_id
