help: Explain a slow step from a trace of PyTorch's profiler, Nsight Systems or rocprofv3
main_table: activity
params:
  input: {help: "A trace, or a folder with one for each rank", type: path, positional: true, many: true, required: true}
  step: {help: "The start of the name of the range that makes a step; by default ProfilerStep, step, iteration or batch"}
read:
  - {use: [kineto, nsys, trace-stats, rocprofv3-trace], path: "${input}"}
analyze:
  - {use: timeline, step: "${step}"}
  - {use: diagnose}
  - {use: trace-join, step: "${step}"}
