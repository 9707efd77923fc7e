help: Explain AMD kernels from the files of rocprof-compute, Omniperf and rocprofv3
params:
  path:
    help: workload folder, rocprofv3 file or folder, or rocpd database; repeat it to compare with the first
    type: path
    flags: [-p, --path]
    positional: true
    repeat: true
  kernels:
    help: keep the kernels at these positions of --list-stats, or those that match a regular expression
    type: integer
    flags: [-k, --kernel]
    repeat: true
    many: true
    grouped: true
  dispatches:
    help: keep these dispatches, counted from 0, or with "> N" those after N
    flags: [-d, --dispatch]
    repeat: true
    many: true
    grouped: true
  gpu_id: {help: keep the dispatches of these GPUs, repeat: true, many: true, grouped: true}
  block:
    help: print these panels (17), tables (17.2) or metrics (17.2.3), or those with a word in their title (lds)
    flags: [-b, --block]
    repeat: true
    many: true
  normal_unit:
    help: what counts are divided by
    flags: [-n, --normal-unit]
    choices: [per_kernel, per_wave, per_cycle, per_second]
    default: per_kernel
  specs_correction: {help: "override figures of sysinfo.csv, as name:value,...", repeat: true}
  time_unit: {help: the unit of times in panels, flags: [-t, --time-unit], choices: [s, ms, us, ns], default: ns}
  save_dfs: {help: folder for a rounded CSV file of each panel table, type: path}
  decimal: {help: decimals printed in panels, type: integer, default: 2}
  max_stat_num: {help: rows printed of the top kernels and the dispatches, type: integer, default: 10}
  list_stats: {help: list the kernels and dispatches, type: bool}
  list_metrics: {help: "list the metric ids of an architecture, such as gfx942"}
  cols: {help: "print only these columns of the panels, by position from 0", type: integer, many: true}
  include_cols: {help: Description prints what each metric means, many: true}
  config_dir:
    help: panel files in AMD's format, in a folder per architecture or one set for all; "rocm" finds the installed ones
    type: path
  kernel_verbose: {help: "1 to 4 demangle names and cut template arguments that deep", type: integer, default: 5}
  roofline_data_type:
    help: the types whose peaks the roofline draws, such as FP64 or BF16
    flags: [-R, --roofline-data-type]
    many: true
  source_root: {help: folder in which to look for the source files of PC samples, type: path, repeat: true}
  pc_sampling_sorting_type: {help: the order of sampled instructions, choices: [offset, count], default: offset}
  nodes: {help: read only these node folders, many: true}
  list_nodes: {help: list the node folders, type: bool}
  top: {help: how many of the busiest kernels get panels of their own, type: integer, default: 0, default_in_analyze: 10}
  max_launches:
    help: with more launches than this, only each kernel's median and slowest are diagnosed
    type: integer
    default: 1000
  compare: {help: set later paths against the first, type: bool, default: true, default_in_analyze: false}
  rules: {help: rule file that adds to the diagnosis or changes it, type: path, repeat: true}
  explain: {help: show the arithmetic behind each speedup, type: bool}
  step: {help: "the start of the name of the range that makes a step of a rocprofv3 trace"}
  timeline: {help: "explain the timeline of a rocprofv3 trace that has no counters", type: bool, default: false, default_in_analyze: true}

read:
  - use: [amd-counters, rocprofv3, rocpd, rocprofv3-json]
    path: "${path}"
    specs_correction: "${specs_correction}"
    nodes: "${nodes}"
    unless: list_metrics
  - {use: amd-architecture, path: "${list_metrics}", if: list_metrics}

analyze:
  - use: amd-select
    unless: list_metrics
    kernels: "${kernels}"
    dispatches: "${dispatches}"
    gpus: "${gpu_id}"
    kernel_verbose: "${kernel_verbose}"
    max_stat_num: "${max_stat_num}"
    list_stats: "${list_stats}"
    list_nodes: "${list_nodes}"
    time_unit: "${time_unit}"
    decimal: "${decimal}"
    blocks: "${block}"
  - {use: amd-panels, if: list_metrics, list: true, config_dir: "${config_dir}", blocks: "${block}",
     include_cols: "${include_cols}"}
  - use: amd-panels
    unless: &listing [list_metrics, list_stats, list_nodes]
    config_dir: "${config_dir}"
    blocks: "${block}"
    normal_unit: "${normal_unit}"
    kernels: "${top}"
    cols: "${cols}"
    include_cols: "${include_cols}"
    compared: "${compare}"
    time_unit: "${time_unit}"
    decimal: "${decimal}"
    cells: "${save_dfs}"
  - {use: amd-topdown, unless: *listing, max_launches: "${max_launches}"}
  - {use: amd-charts, unless: *listing, roofline_types: "${roofline_data_type}"}
  - {use: amd-samples, unless: *listing, sort: "${pc_sampling_sorting_type}", kernels: "${kernels}"}
  - {use: rocprofv3-spans, if: timeline, unless: *listing}
  - {use: timeline, step: "${step}", if: timeline, unless: *listing}
  - {use: diagnose, unless: *listing, rules: "${rules}", explain: "${explain}", source_root: "${source_root}"}
  - {use: amd-compare, if: compare, unless: *listing, blocks: "${block}", decimal: "${decimal}"}
  - {use: trace-join, step: "${step}", if: timeline, unless: *listing}

report:
  - {use: amd-tables, if: save_dfs, always: true, path: "${save_dfs}", decimal: "${decimal}"}

main_table: metrics
plain_output: {use: text}
