help: Compare loops across files, CPUs and options with llvm-mca, and say what limits each
main_table: regions
in_folders: alone
params:
  input: {help: "Assembly, C or C++ files, or saved output of llvm-mca -json", type: path, positional: true, many: true, required: true}
  cpu: {help: "A CPU to model; by default this machine's", repeat: true}
  args: {help: "Options for llvm-mca; each use is one more set to compare", repeat: true}
  llvm_mca_binary: {help: "The llvm-mca to run; by default the one on PATH"}
  loops: {help: "Where a file has no markers, make each innermost loop a region", type: bool}
  bottlenecks: {help: "Add llvm-mca's own bottleneck analysis, which takes a second run", type: bool}
  compiler: {help: "A compiler for C and C++ files; by default cc", repeat: true}
  cflags: {help: "Its flags, by default -O2; each use is one more set to compare", repeat: true}
  timeout: {help: "Seconds that each run of llvm-mca or the compiler may take; by default 60", type: number}
  verbose: {help: Print each command and its simulation parameters, type: bool, flags: [-v, --verbose]}
  plot: {help: Write llvm-mca-plot.png instead of the tables, type: bool, flags: [-plot, --plot]}
  plot_resource_pressure:
    help: Write llvm-mca-plot-resource-pressure.png instead of the tables
    type: bool
    flags: [-plot-resource-pressure, --plot-resource-pressure]
  plot_path: {help: The folder for the plots, type: path, default: ., only_with: [plot, plot_resource_pressure]}
  rules: {help: "A rule file that adds to the bundled rules, or changes them", type: path, repeat: true}
  explain: {help: "Show the arithmetic behind each speedup", type: bool}
read:
  - use: mca
    path: "${input}"
    cpu: "${cpu}"
    args: "${args}"
    binary: "${llvm_mca_binary}"
    loops: "${loops}"
    bottlenecks: "${bottlenecks}"
    compiler: "${compiler}"
    cflags: "${cflags}"
    timeout: "${timeout}"
    verbose: "${verbose}"
analyze:
  - {use: mca-limits}
  - {use: diagnose, rules: "${rules}", explain: "${explain}"}
  - {use: mca-compare}
  - {use: summary, alternatives: true}
report:
  - {use: text, unless: [plot, plot_resource_pressure]}
  - {use: image, if: plot, view: plot, scale: 1.5, path: "${plot_path}/llvm-mca-plot.png"}
  - use: image
    if: plot_resource_pressure
    view: plot-resource-pressure
    scale: 1.5
    path: "${plot_path}/llvm-mca-plot-resource-pressure.png"
