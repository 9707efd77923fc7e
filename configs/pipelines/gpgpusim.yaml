help: GPGPU-Sim and Accel-Sim runs, with their visualizer logs, per-line statistics and standard output
main_table: variables
params:
  input: {help: "A run's folder, or one of its files", type: path, positional: true, many: true, required: true}
  ptx: {help: "The PTX that the line numbers refer to, if it is not in or above the run's folder", type: path, repeat: true}
  source: {help: "A CUDA source file, or a folder of them", type: path, repeat: true}
  variables: {help: "AerialVision's variables.txt, which defines further keys of the log", type: path}
  plot: {help: "Plot VARIABLE[:line|heatmap|sum|stacked|scatter][:dydx] instead of the usual set; or all", repeat: true}
  bookmarks: {help: "Draw the plots of AerialVision's bookmarks.txt", type: path}
  points: {help: "Average a plot down to this many points in time; 0 keeps every sample", type: integer}
  ratio: {help: "A further figure for each line, as COLUMN/COLUMN", repeat: true}
  line_metric: {help: "The column that ranks and colours lines, such as count, max_latency or latency/count"}
  demangle: {help: Show kernels under their C++ names, type: bool}
  rules: {help: "A rule file that adds to the bundled rules, or changes them", type: path, repeat: true}
  explain: {help: "Show the arithmetic behind each speedup", type: bool}
read:
  - use: gpgpusim
    path: "${input}"
    ptx: "${ptx}"
    source: "${source}"
    variables: "${variables}"
    plot: "${plot}"
    bookmarks: "${bookmarks}"
    points: "${points}"
    demangle: "${demangle}"
analyze:
  - {use: gpgpusim-lines, ratio: "${ratio}", metric: "${line_metric}"}
  - {use: gpgpusim-topdown}
  - {use: gpgpusim-causes}
  - {use: diagnose, rules: "${rules}", explain: "${explain}"}
