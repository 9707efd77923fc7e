help: The DRAM bandwidth of each launch that ran long enough to matter
main_table: launches
params:
  input: {help: Nsight Compute report or export, flags: [-i, --report-path]}
  least_ns: {help: leave out shorter launches, type: number, default: 1000}
read:
  - {use: ncu, path: "${input}"}
analyze:
  - {use: filter, table: launches, where: "duration_ns >= ${least_ns}"}
  - use: derive
    table: launches
    columns:
      gigabytes_per_second: (dram__bytes_read.sum + dram__bytes_write.sum) / duration_ns
