"""`analyze` on a Dask cluster: batches of inputs, merged as a tree. Dask places the work, and repeats what is lost."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import distributed
from distributed.comm.addressing import get_address_host

from . import _cluster_parquet as to_parquet
from ._api import loads
from ._arguments import StrPath
from ._cluster_tasks import Job, Saved, analyze_batch, find_each, merge_parts
from ._errors import InputError, InputWarning
from ._parquet import Datasets, new_run_id
from ._progress import Hook
from ._result import Result

_T = TypeVar("_T")

_FAN_IN = 64  # each level of the tree reads and writes every row again, so it is wide
_LARGEST_BATCH = 100
_BATCHES_PER_THREAD = 4


@dataclass(frozen=True)
class _Batch:
    inputs: list[str]
    hosts: tuple[str, ...]  # those that have the files; none if every worker does


def _chunks(items: Sequence[_T], size: int) -> Iterator[list[_T]]:
    return (list(items[start : start + size]) for start in range(0, len(items), size))


def _batches(client: Any, paths: list[str], job: Job) -> list[_Batch]:
    """One worker looks for every path, and all workers for those that it lacks: they may be on a node's own disk."""
    found = client.submit(find_each, paths, job, pure=False).result()
    hosts: dict[str, set[str]] = {}
    if missing := [path for path in paths if path not in found]:
        for worker, own in client.run(find_each, missing, job).items():
            found.update(own)
            for path in own:
                hosts.setdefault(path, set()).add(get_address_host(worker))
    placed: list[tuple[str, tuple[str, ...]]] = []
    for path in paths:
        inputs, remarks = found.get(path, ([path], []))
        placed += [(name, tuple(sorted(hosts.get(path, ())))) for name in inputs]
        for remark in remarks:
            warnings.warn(remark, InputWarning, stacklevel=2)
    threads = max(sum(client.nthreads().values()), 2)
    size = min(-(-len(placed) // (_BATCHES_PER_THREAD * threads)), _LARGEST_BATCH)
    return [
        _Batch(chunk, where)
        for where, group in groupby(placed, key=lambda entry: entry[1])
        for chunk in _chunks([name for name, _ in group], size)
    ]


def _submit(client: Any, task: object, batches: list[_Batch], job: Job) -> list[Any]:
    return [client.submit(task, batch.inputs, job, workers=list(batch.hosts) or None, pure=False) for batch in batches]


def _narrowed(client: Any, parts: list[Any], job: Job) -> list[Any]:
    """Merges neighbours until one task can take the rest."""
    while len(parts) > _FAN_IN:
        parts = [client.submit(merge_parts, chunk, job, pure=False) for chunk in _chunks(parts, _FAN_IN)]
    return parts


def _wait(root: Any, watched: list[Any], hook: Hook) -> Saved:
    while not root.done():
        with suppress(TimeoutError):
            distributed.wait(root, timeout=0.2)  # type: ignore[no-untyped-call]
        hook(sum(future.done() for future in watched) / (len(watched) + 1))
    saved: Saved = root.result()
    return saved


def _in_memory(client: Any, batches: list[_Batch], job: Job, hook: Hook) -> Saved:
    unlabelled = replace(job, labels=None)
    parts = _submit(client, analyze_batch, batches, unlabelled)
    return _wait(client.submit(merge_parts, _narrowed(client, parts, unlabelled), job, pure=False), parts, hook)


def _through_parquet(client: Any, batches: list[_Batch], job: Job, hook: Hook, folder: Path) -> Saved:
    datasets = Datasets(folder, new_run_id())
    parts = _submit(client, to_parquet.analyze_part, batches, job)
    censuses = client.map(to_parquet.census_of, parts, pure=False)
    layout = client.submit(to_parquet.layout_of, censuses, datasets, pure=False)
    rests = client.map(to_parquet.write_part, parts, range(len(parts)), layout=layout, datasets=datasets, pure=False)
    root = client.submit(to_parquet.finish, _narrowed(client, rests, job), job, datasets, pure=False)
    del parts  # so that a worker drops each as soon as it is written
    try:
        return _wait(root, censuses + rests, hook)
    except BaseException:
        client.cancel([root, layout, *rests, *censuses])
        datasets.discard()
        raise


def analyze(client: Any, paths: list[str], job: Job, hook: Hook, parquet: StrPath | None) -> Result:
    if not paths:
        raise InputError("no input was given")
    batches = _batches(client, paths, job)
    if parquet is None:
        saved = _in_memory(client, batches, job, hook)
    else:
        saved = _through_parquet(client, batches, job, hook, Path(parquet).absolute())
    result = loads(saved.content)
    result.status = saved.status
    return result
