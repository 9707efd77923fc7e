# How the causes of a slow run are priced and worded. docs/traces.md describes the replay.

worthwhile: 1.1        # with no larger gain on the timeline, a busy GPU is `gpu-bound` and nothing else
gpu_bound_share: 0.8   # of the step spent computing, from which a GPU counts as busy
least_gain: 1.02       # smaller gains are only in the table `replays`

# A range whose name has one of these, in any letter case, fetches a batch.
loader_ranges: [dataloader, data_load, data load, data-load, dataload, load_data, load data, load_batch, get_batch,
                next_batch, fetch_batch]

# `removed` is the share of a cause's time that its fix takes away: low, likely and high.
causes:
  host-bound:
    removed: [0.5, 0.95, 0.99]   # from less Python, through a graph that still needs its launch
    advice: Capture the step in a graph (torch.compile with mode="reduce-overhead"), or give each launch more work.
  input-wait:
    removed: [0.6, 0.9, 1]       # workers still hand each batch over
    advice: Prepare batches in the background (DataLoader's num_workers, persistent_workers and pin_memory).
  host-sync:
    removed: [0.5, 0.95, 1]
    advice: Keep values on the GPU, read them back less often (.item(), .cpu(), print), and copy with non_blocking=True.
  pageable-copy:
    removed: [0.4, 0.75, 0.99]   # pinning about halves a copy, and lets the rest overlap
    advice: Copy from pinned memory (pin_memory=True, cudaHostAlloc), asynchronously and on a stream of its own.
  exposed-copy:
    advice: Keep the data on the GPU, move less of it, or copy the next piece on another stream while this one computes.
  page-faults:
    removed: [0.6, 0.95, 1]
    advice: Copy explicitly, or prefetch managed memory (cudaMemPrefetchAsync), and keep the host off it between kernels.
  allocator:
    removed: [0.6, 0.95, 1]
    advice: Allocate before the loop or from a pool (cudaMallocAsync), and avoid empty_cache(). If this is first use, trace after a warm-up.
  exposed-communication:
    advice: Start collectives earlier beside computation (bucket sizes, prefetch), send fewer bytes, or reduce less often (no_sync).
  straggler:
    advice: Even out the ranks' work and input, and check the late rank's CPU binding and clocks. Its own trace shows more.
  small-kernels:
    removed: [0.25, 0.5, 0.75]   # fusing pairs halves the launches
    worthwhile: 1.2              # it takes new kernels, and many of them
    advice: Fuse them (torch.compile, fused or foreach optimisers), or replay them from a graph.
  gpu-bound:
    advice: The kernels are the place to look. Profile those that take most time.
