// The causes that findings name, for every vendor. After a change, run `./dev schema`.
#pragma once

#include <stallscope/schema/terms.hpp>

namespace stallscope::schema {

inline constexpr auto causes = std::to_array<CauseInfo>({
    {"uncoalesced-access", "a warp touches more sectors of global memory than it uses"},
    {"narrow-access", "accesses are coalesced, but move too few bytes for each thread to fill the memory system"},
    {"misaligned-access", "accesses straddle their alignment, and are split or replayed"},
    {"poor-reuse", "the same data is loaded again and again, where a tile would keep it close"},
    {"bank-conflicts", "accesses to shared memory or LDS take turns"},
    {"local-memory", "registers spill, or private arrays are indexed"},
    {"constant-access", "a warp's threads read different constants"},
    {"atomic-contention", "atomics queue on few addresses"},
    {"memory-fence", "warps wait on fences"},
    {"memory-latency", "warps wait on loads, and no other cause explains it"},
    {"no-overlap", "loading and computing take turns"},
    {"barrier-wait", "warps wait for each other at a barrier"},
    {"divergence", "few of a warp's threads are active"},
    {"double-precision", "FP64 arithmetic or conversions set the pace"},
    {"expensive-math", "division, roots or transcendentals set the pace"},
    {"tensor-cores-unused", "matrix arithmetic runs on the vector pipes"},
    {"dependency-chain", "each instruction waits for the one before, with nothing else to run"},
    {"excess-instructions", "indexing, tests, loop overhead or repeated work crowd out the useful instructions"},
    {"instruction-fetch", "warps wait for instructions"},
    {"low-occupancy", "registers, shared memory or the block size leave too few warps resident"},
    {"small-grid", "there are too few blocks to fill the device"},
    {"load-imbalance", "some multiprocessors finish long before others"},
    {"debug-build", "the kernel was compiled without optimisation"},
    {"port-pressure", "one resource of a CPU sets the pace"},
    {"at-limit", "nothing to fix: it is at the hardware limit that `evidence` names"},
    {"host-bound", "a run's GPU waits for the host to launch work"},
    {"input-wait", "it waits for the data loader"},
    {"host-sync", "the host waits for the GPU, and so cannot queue ahead"},
    {"pageable-copy", "copies go through pageable memory"},
    {"exposed-copy", "copies overlap no computation"},
    {"page-faults", "managed or untouched memory is faulted in"},
    {"allocator", "memory is allocated or freed in the loop"},
    {"exposed-communication", "collectives overlap no computation"},
    {"straggler", "collectives wait for one rank"},
    {"small-kernels", "many short kernels could be fused, or replayed from a graph"},
    {"gpu-bound", "the GPU computes nearly all the time, so look at the kernels"},
});

} // namespace stallscope::schema
