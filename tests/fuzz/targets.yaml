# What ./dev fuzz runs. `copy` lists files, and folders whose content, to copy from the checkout into FOLDER.
# Each case replaces one of `files`, which is then FILE in the command.
# Analysis takes far longer than parsing, so with `read: [READER, INPUT]` most cases go through that reader alone.
pipeline:
  copy: configs/pipelines
  files: [nvidia.yaml, mca.yaml, gpgpusim.yaml]
  command: [check, FILE]
ncu-report:
  read: [ncu, FILE]
  copy: tests/plugins/nvidia/ncu/data
  files: [constructed.ncu-rep]
  command: [analyze, FILE]
cubin:
  read: [cubin, FILE]
  copy: tests/plugins/nvidia/sass/data
  files: [shapes.sm_90.cubin.gz, shapes.sm_70.cubin.gz, shapes.sm_120.cubin.gz]
  command: [analyze, FILE, --block, "32,2"]
ncu-text:
  read: [ncu, FILE]
  copy: tests/plugins/nvidia/ncu/data
  files: [raw.csv, details.csv, gui.csv, plain.txt, source.csv]
  command: [analyze, FILE]
rules:
  copy: examples/nvidia
  files: [rules.yaml]
  command: [analyze, FOLDER/transpose.after.csv, --explain, --rules, FILE]
amd-workload:
  read: [amd-counters, FOLDER]
  copy: examples/amd/before
  files: [pmc_perf.csv, sysinfo.csv, SQ_INST_LEVEL_LDS.csv]
  command: [analyze, FOLDER]
amd-long-form:
  read: [amd-counters, FOLDER]
  copy: tests/plugins/amd/counters/data/long
  files: [pmc_perf.csv, roofline.csv, profiling_config.yaml]
  command: [amd, FOLDER, -b, "2"]
amd-results:
  read: [amd-counters, FOLDER]
  copy: tests/plugins/amd/counters/data/results-layout-levels
  files: [results_pmc_perf_0.csv, results_pmc_perf_SQ_LEVEL_WAVES_ACCUM.csv]
  command: [analyze, FOLDER]
rocprofv3:
  copy: tests/plugins/amd/counters/data/rocprofv3
  files: [1_agent_info.csv, 1_counter_collection.csv, 1_kernel_trace.csv, 1_pc_sampling_stochastic.csv]
  command: [amd, FOLDER, -b, "2"]
rocprofv3-results:
  copy: tests/plugins/amd/counters/data
  files: [1_results.db, 1_results.json, two-ranks.db, counters_results.json, rocprofv2-short-rows.csv]
  command: [amd, FILE, -b, "2"]
unit-dump:
  read: [unit-dump, FOLDER]
  copy: examples/unit-dump
  files: [l1tex.json.gz, fb.json.gz, sm_instances.json.gz, sm.json.gz]
  command: [nvidia, FOLDER, --device, v100, --format, dot]
device-file:
  copy: [examples/my-gpu.ini, configs/nvidia/devices/a100.yaml, examples/unit-dump]
  files: [my-gpu.ini, a100.yaml]
  command: [nvidia, FOLDER, --device, FILE]
sqtt-streams:
  read: [sqtt, FILE]
  copy: [examples/sqtt, tests/plugins/amd/sqtt/constructed]
  files: [row_sum.att, gfx12.att]
  command: [sqtt, FILE]
sqtt-assembly:
  copy: examples/sqtt
  files: [row_sum.s]
  command: [sqtt, FOLDER/row_sum.att, --isa, FILE]
sqtt-listings:
  copy: tests/plugins/amd/sqtt/constructed
  files: [gfx12.txt, gfx12.isa.tsv, code.json]
  command: [sqtt, FOLDER/gfx12.att, --isa, FILE]
sqtt-folder:
  copy: tests/plugins/amd/sqtt/constructed
  files: [filenames.json, code.json, se0_sm0_sl0_wv0.json, occupancy.json]
  command: [sqtt, FOLDER]
sqtt-files:
  copy: tests/plugins/amd/sqtt/constructed
  files: [stats.csv, tokens.json]
  command: [sqtt, FILE]
gpgpusim-log:
  read: [gpgpusim, FOLDER/visualizer.log]
  copy: tests/plugins/gpgpusim/data
  files: [visualizer.log, variables.txt, bookmarks.txt]
  command: [gpgpusim, FOLDER/visualizer.log, --variables, FOLDER/variables.txt, --bookmarks, FOLDER/bookmarks.txt,
            --plot, all, --plot, CFLOGglobalPTX]
gpgpusim-run:
  read: [gpgpusim, FOLDER]
  copy: [tests/plugins/gpgpusim/data/stdout.log, examples/gpgpusim/gtx480-gto/gpgpu_inst_stats.txt,
         examples/gpgpusim/tour.sm_60.ptx, examples/gpgpusim/tour.cu]
  files: [stdout.log, gpgpu_inst_stats.txt, tour.sm_60.ptx]
  command: [gpgpusim, FOLDER]
mca:
  copy: [tests/plugins/mca/data, examples/mca/dot-serial.s]
  files: [saved.json, loop.s, dot-serial.s]
  command: [mca, FILE, --loops, --llvm-mca-binary, FOLDER/replay.sh]
expressions:
  copy: [tests/fuzz/expressions.yaml, examples/nvidia/transpose.before.csv]
  files: [expressions.yaml]
  command: [run, FILE, FOLDER/transpose.before.csv, --format, csv]
saved:
  copy: tests/fuzz/saved.json
  files: [saved.json]
  command: [analyze, FILE, FILE, --all]
kineto:
  copy: tests/plugins/trace/data
  files: [kineto.json]
  command: [trace, FILE]
trace-steps:
  copy: examples/trace
  files: [train.pt.trace.json]
  command: [trace, FILE]
trace-databases:
  copy: tests/plugins/trace/data
  files: [nsys.sqlite, rocpd.db]
  command: [trace, FILE]
trace-stats:
  read: [trace-stats, FILE]
  copy: tests/plugins/trace/data
  files: [gpu_trace.csv, summary.txt]
  command: [trace, FILE]
rocprofv3-trace-json:
  read: [rocprofv3-trace, FILE]
  copy: tests/plugins/trace/data
  files: [results.json]
  command: [trace, FILE]
rocprofv3-trace-csv:
  read: [rocprofv3-trace, FOLDER]
  copy: tests/plugins/trace/data/rocprofv3
  files: [9_kernel_trace.csv, 9_memory_copy_trace.csv, 9_hip_api_trace.csv, 9_marker_api_trace.csv]
  command: [trace, FOLDER]
