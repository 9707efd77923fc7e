# The plots of a visualizer log when neither --plot nor --bookmarks chooses others. `plot` is what --plot takes,
# and `--plot ipc` picks one of these by name.
ipc: {plot: "globalInsn:line:dydx", title: Thread instructions per cycle (IPC), headline: true}
warp-issue: {plot: "WarpDivergenceBreakdown:stacked", title: Warp issue breakdown}
dram-use: {plot: "dramUtil:heatmap", title: DRAM use by channel}
l2-read-misses: {plot: "L2ReadMiss:line", title: L2 read misses}
l2-write-misses: {plot: "L2WriteMiss:line", title: L2 write misses}
core-ipc: {plot: "shaderInsn:heatmap:dydx", title: IPC by core}
threads-by-line: {plot: "CFLOGglobalCUDA:heatmap", title: "Where the threads are, by CUDA line"}
