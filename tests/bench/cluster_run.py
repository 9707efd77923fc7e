"""cluster_run.py PROFILE FOLDER RANKS WORKERS: prints what cluster.sh turns into figures.

The client's process also holds the scheduler, as with dask-jobqueue.
"""

import resource
import sys
import time
from pathlib import Path

import distributed

import stallscope


def peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    profile, folder, ranks, workers = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
    folder.mkdir()
    paths = [folder / f"rank-{rank}.csv" for rank in range(ranks)]
    for path in paths:
        path.symlink_to(profile.absolute())
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        stallscope.analyze(paths[:8], client=client, parquet=folder / "warm-up", errors="keep")
        cpu_before = client.run(time.process_time)
        start = time.perf_counter()
        result = stallscope.analyze(paths, client=client, parquet=folder / "tables", errors="keep")
        wall = time.perf_counter() - start
        cpu = [seconds - cpu_before[worker] for worker, seconds in client.run(time.process_time).items()]
        assert len(result["inputs"]) == ranks
        disk = sum(path.stat().st_size for path in folder.glob("tables/*/*"))
        print(wall, sum(cpu), max(cpu), peak_bytes(), sum(client.run(peak_bytes).values()), disk)


if __name__ == "__main__":
    main()
