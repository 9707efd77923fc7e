# The keys of a visualizer log, under the names that AerialVision gives them.
#
#   key           in the log, in any letter case; the name by default
#   kind          scalar (default), vector, stackedbar, vector2d or sparse
#   organisation  what a line holds: scalar (default), implicit, index, index2d or sparse
#   over_time     total: grows over the run. kernel: restarts with each kernel, and is stitched.
#                 interval: since the previous sample. level: the current value
#   row           what a row stands for; `legend` names the rows instead

globalCycle: {key: globalcyclecount, over_time: kernel, meaning: core cycles}
globalInsn: {key: globalinsncount, over_time: kernel, meaning: thread instructions}
globalTotInsn: {key: globaltotinsncount, over_time: total, meaning: thread instructions of finished kernels}
ctas_completed: {over_time: interval, meaning: thread blocks finished}
gpgpu_n_shmem_bkconflict: {over_time: total, meaning: cycles lost to shared-memory bank conflicts}
gpgpu_n_l1cache_bkconflict: {over_time: total, meaning: cycles in which the L1 cache refused an access}
gpgpu_n_cache_bkconflict: {over_time: total, meaning: cycles in which the L1 cache refused an access}
L2ReadHit: {key: ltworeadhit, over_time: interval, meaning: L2 reads that hit}
L2ReadMiss: {key: ltworeadmiss, over_time: interval, meaning: L2 reads that missed}
L2WriteHit: {key: ltwowritehit, over_time: interval, meaning: L2 writes that hit}
L2WriteMiss: {key: ltwowritemiss, over_time: interval, meaning: L2 writes that missed}
averagemflatency: {over_time: level, meaning: "mean memory round trip so far, cycles"}

shaderInsn:
  {key: shaderinsncount, kind: vector, organisation: implicit, row: core, over_time: total,
   meaning: thread instructions}
shaderwarpinsncount: {kind: vector, organisation: implicit, row: core, over_time: total, meaning: warp instructions}
shaderWarpDiv: {kind: vector, organisation: implicit, row: core, over_time: total, meaning: warp divergences}
shdrctacount: {kind: vector, organisation: implicit, row: core, over_time: level, meaning: resident thread blocks}

dramncmd: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: DRAM cycles}
dramNOP: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: idle DRAM cycles}
dramNACT: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: activate commands}
dramNPRE: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: precharge commands}
dramNREQ: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: DRAM requests}
dramAveMRQS: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: mean request queue length}
dramUtil: {kind: vector, organisation: index, row: channel, over_time: interval, meaning: "data-bus use, % of all cycles"}
dramEff:
  {kind: vector, organisation: index, row: channel, over_time: interval,
   meaning: "data-bus use, % of cycles with work pending"}

dramglobal_acc_r: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: global reads}
dramglobal_acc_w: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: global writes}
dramlocal_acc_r: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: local reads}
dramlocal_acc_w: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: local writes}
dramconst_acc_r: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: constant reads}
dramtexture_acc_r: {kind: vector2d, organisation: index2d, row: channel.bank, over_time: total, meaning: texture reads}

WarpDivergenceBreakdown:
  kind: stackedbar
  organisation: implicit
  over_time: interval
  meaning: scheduler slots of a core
  legend: [Idle, Data Hazard, Stall, "W1:4", "W5:8", "W9:12", "W13:16", "W17:20", "W21:24", "W25:28", "W29:32"]
WarpIssueSlotBreakdown:
  {kind: stackedbar, organisation: implicit, row: warp slot, over_time: interval, meaning: issues on one core}
WarpIssueDynamicIdBreakdown:
  {kind: stackedbar, organisation: implicit, row: group of 32 warps, over_time: interval, meaning: issues on one core}
LDmemlatdist: {kind: stackedbar, organisation: implicit, row: stage, over_time: interval, meaning: load latency}
STmemlatdist: {kind: stackedbar, organisation: implicit, row: stage, over_time: interval, meaning: store latency}

# Written by older simulators.
L1ReadMiss: {key: lonereadmiss, meaning: L1 read misses}
L1WriteMiss: {key: lonewritemiss, meaning: L1 write misses}
L1ConstMiss: {key: loneconstmiss, meaning: constant cache misses}
L1TextMiss: {key: lonetexturemiss, meaning: texture cache misses}
globalCompletedThreads: {key: gpucompletedthreads, over_time: kernel, meaning: threads finished}
globalSentWrites: {key: gpgpunsentwrites, meaning: writes sent}
globalProcessedWrites: {key: gpgpunprocessedwrites, meaning: writes processed}
gpu_stall_by_MSHRwb: {meaning: stalls on write-backs}
dram_reads_per_cycle: {meaning: DRAM reads per cycle}
dram_writes_per_cycle: {meaning: DRAM writes per cycle}
dramCMD: {kind: vector, organisation: index, row: channel, meaning: DRAM cycles}
dramMaxMRQS: {kind: vector, organisation: index, row: channel, meaning: longest request queue}
cacheMissRate_globalL1_all:
  {key: cachemissrate_globallocall1_all, kind: vector, organisation: implicit, row: core, meaning: L1 miss rate}
cacheMissRate_globalL1_noMgHt:
  {key: cachemissrate_globallocall1_nomght, kind: vector, organisation: implicit, row: core, meaning: L1 miss rate}
cacheMissRate_textureL1_all: {kind: vector, organisation: implicit, row: core, meaning: texture cache miss rate}
cacheMissRate_textureL1_noMgHt: {kind: vector, organisation: implicit, row: core, meaning: texture cache miss rate}
cacheMissRate_constL1_all: {kind: vector, organisation: implicit, row: core, meaning: constant cache miss rate}
cacheMissRate_constL1_noMgHt: {kind: vector, organisation: implicit, row: core, meaning: constant cache miss rate}
