"""What Dask's workers run."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _api
from ._errors import InputError, is_no_match
from ._result import Result


@dataclass(frozen=True)
class Job:
    """The arguments of `analyze`."""

    directory: str  # the client's working directory
    plugin_path: list[str]
    limits: Mapping[str, int | str] | None
    labels: Mapping[str, object] | None
    jobs: int
    of_inputs: dict[str, Any]  # those that merging does not take

    def options(self) -> dict[str, Any]:
        shared = {"plugin_path": self.plugin_path, "limits": self.limits, "labels": self.labels, "jobs": self.jobs}
        return {**shared, "errors": "keep", "progress": False}

    def here(self, path: str) -> str:
        """The client's path, which keeps its spelling if this worker has the same working directory."""
        return path if str(Path.cwd()) == self.directory else str(Path(self.directory, path))

    def analyze(self, inputs: list[str]) -> Result:
        return _api.analyze([self.here(path) for path in inputs], **self.options(), **self.of_inputs)


@dataclass(frozen=True)
class Saved:
    """Results on their way between workers."""

    content: bytes
    status: int
    matched_nothing: bool = False  # `kernel` or `launch` kept nothing, which is an error only if all parts say so

    @staticmethod
    def of(result: Result, tables: list[str] | None = None) -> "Saved":
        unmatched = bool(result.errors) and all(map(is_no_match, result.errors))
        return Saved(result.dumps(tables), result.status, unmatched)

    def __sizeof__(self) -> int:
        return len(self.content)


def find_each(paths: list[str], job: Job) -> dict[str, tuple[list[str], list[str]]]:
    """The inputs that each path stands for, if this worker has it, and remarks on the files that were passed over."""
    found: dict[str, tuple[list[str], list[str]]] = {}
    for path in paths:
        own = job.here(path)
        if Path(own).is_dir():
            try:
                inputs, remarks = _api.walk(own, job.plugin_path)
                found[path] = (inputs or [path], remarks)
            except InputError:  # analysing it reports that, in its place among the others
                found[path] = ([path], [])
        elif os.access(own, os.F_OK):
            found[path] = ([path], [])
    return found


def analyze_batch(inputs: list[str], job: Job) -> Saved:
    return Saved.of(job.analyze(inputs))


def merged(parts: list[Saved], job: Job) -> Result:
    parts = [part for part in parts if not part.matched_nothing] or parts[:1]
    result = _api.merge([part.content for part in parts], **job.options())
    result.status = max(result.status, *(part.status for part in parts))
    return result


def merge_parts(parts: list[Saved], job: Job) -> Saved:
    return Saved.of(merged(parts, job))
