"""The commands, as functions."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _engine
from ._arguments import Names, Paths, StrPath, encoded, listed
from ._errors import InputError, InputWarning, PluginError, warn_of
from ._progress import Hook, progress_hook
from ._result import Result

_Command: TypeAlias = Callable[[_engine.Engine, _engine.Request, Hook], _engine.Result]
_Errors: TypeAlias = Literal["warn", "raise", "keep"]

_FAULT = 3


def analyze(
    inputs: Paths,
    *,
    kernel: Names | None = None,
    launch: int | Iterable[int] | None = None,
    labels: Mapping[str, object] | None = None,
    jobs: int | None = None,
    plugin_path: Paths | None = None,
    limits: Mapping[str, int | str] | None = None,
    progress: Hook | bool | None = None,
    errors: _Errors = "warn",
    client: object = None,
    parquet: StrPath | None = None,
    **params: object,
) -> Result:
    """Recognises each file or folder, and explains it.

    kernel: keep the launches whose kernel matches this regular expression.
    launch: keep these launches of each input, counted from 0.
    labels: columns to add to the tables, such as `{"commit": "abc123"}`.
    jobs: threads to use; by default one for each processor.
    plugin_path: more folders of plugins, pipelines and configuration.
    limits: as `--limit`, such as `{"line-bytes": "1G"}`.
    progress: a function of the share that is done, or whether to show a bar; by default where someone watches.
    errors: "warn" raises `InputError` only if every input fails, and "raise" if any does. "keep" neither raises
        nor warns, and leaves it all in the result.
    client: a `distributed.Client`, whose workers then do the work, with one thread for a task unless `jobs` says more.
    parquet: a folder to add the tables to, as `Result.to_parquet` does. With `client`, the workers write them, and
        the result holds only the summary.
    params: the flags of the input's pipeline, such as `rules="mine.yaml"` or `source_root=["src"]`.
    """
    if client is not None:
        from . import _cluster  # here, because Dask is an extra
        from ._cluster_tasks import Job

        _check_options(jobs, errors)
        kernels: list[str] = listed(kernel)
        of_inputs = {"kernel": kernels, "launch": listed(launch), **params}
        job = Job(str(Path.cwd()), _absolute(plugin_path), limits, labels, jobs or 1, of_inputs)
        with progress_hook(progress) as hook:
            result = _cluster.analyze(client, [os.fsdecode(path) for path in encoded(inputs)], job, hook, parquet)
        _raise_or_warn(result, errors, has_results=result._has_tables(), stacklevel=3)
        return result
    result = _call(
        _engine.Engine.analyze,
        inputs,
        kernel=kernel,
        launch=launch,
        labels=labels,
        jobs=jobs,
        plugin_path=plugin_path,
        limits=limits,
        progress=progress,
        errors=errors,
        **params,
    )
    if parquet is not None and result._has_tables():
        result.to_parquet(parquet)
    return result


def run(pipeline: StrPath, inputs: Paths = (), **options: Any) -> Result:
    """Runs a pipeline: a file, or a name such as "amd". Takes the options of `analyze`."""
    return _call(_engine.Engine.run, inputs, pipeline, **options)


def diff(
    base: StrPath | Result,
    new: StrPath | Result,
    *,
    fail_on: Names | None = None,
    pipeline: StrPath = "",
    **options: Any,
) -> Result:
    """Compares two inputs or results. A gate that trips shows in `status` and `gates`. Takes `analyze`'s options."""
    with _as_paths([base, new]) as paths:
        return _call(_engine.Engine.diff, paths, pipeline, [_name(base), _name(new)], fail_on=fail_on, **options)


def trend(
    runs: StrPath | Iterable[StrPath | Result], *, fail_on: Names | None = None, pipeline: StrPath = "", **options: Any
) -> Result:
    """Finds the lasting steps and slow creep in runs or results, oldest first. Takes the options of `analyze`."""
    in_order: list[StrPath | Result] = listed(runs)
    with _as_paths(in_order) as paths:
        return _call(_engine.Engine.trend, paths, pipeline, map(_name, in_order), fail_on=fail_on, **options)


def load(saved: Paths, **options: Any) -> Result:
    """Opens results that were saved as JSON. Several are merged. Takes the options of `analyze`."""
    return _call(_engine.Engine.analyze, saved, **options)


def loads(saved: bytes) -> Result:
    """Opens what `Result.dumps` gave."""
    return merge([saved], errors="keep", progress=False)


def merge(results: Iterable[Result | bytes], **options: Any) -> Result:
    """Joins results, or their `dumps`, as if their inputs had been analysed together. Takes `analyze`'s options."""
    with _as_paths(results) as paths:
        return _call(_engine.Engine.analyze, paths, **options)


def find_inputs(paths: Paths, *, plugin_path: Paths | None = None) -> list[str]:
    """The inputs that `analyze` would read, in its order: each folder is replaced by those in it."""
    inputs, remarks = walk(paths, plugin_path)
    for remark in remarks:
        warnings.warn(remark, InputWarning, stacklevel=2)
    return inputs


def walk(paths: Paths, plugin_path: Paths | None) -> tuple[list[str], list[str]]:
    """The inputs, and remarks on the files that were passed over."""
    request = _engine.Request(encoded(paths), b"", {}, "", [], [], 0)
    inputs, remarks = _engine_of(plugin_path, None).find_inputs(request)
    return [os.fsdecode(path) for path in inputs], [os.fsdecode(remark) for remark in remarks]


@contextmanager
def _as_paths(inputs: Iterable[StrPath | Result | bytes]) -> Iterator[list[StrPath]]:
    """Saves those that are results, for as long as the context lasts."""
    with tempfile.TemporaryDirectory(prefix="stallscope-") as folder:
        paths: list[StrPath] = []
        for position, item in enumerate(inputs):
            if isinstance(item, Result | bytes):
                path = Path(folder) / f"result-{position}"
                path.write_bytes(item if isinstance(item, bytes) else item.dumps())
                paths.append(path)
            else:
                paths.append(item)
        yield paths


def _name(item: StrPath | Result) -> StrPath:
    """A result goes by its first input."""
    if not isinstance(item, Result):
        return item
    inputs = item["launches"]["input"] if "launches" in item else []
    return str(inputs[0]) if len(inputs) else "a result"


def _engine_of(plugin_path: Paths | None, limits: Mapping[str, int | str] | None) -> _engine.Engine:
    return _engine.Engine(
        encoded(_absolute(plugin_path)), [f"{name}={value}" for name, value in (limits or {}).items()]
    )


def _absolute(folders: Paths | None) -> list[str]:
    """A result may load its reporters after the working directory has changed."""
    return [str(Path(os.fsdecode(folder)).absolute()) for folder in encoded(folders)]


def _check_options(jobs: int | None, errors: _Errors) -> None:
    if errors not in ("warn", "raise", "keep"):
        raise InputError(f'errors: expected "warn", "raise" or "keep", not {errors!r}')
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs: expected a whole number from 1, not {jobs}")


def _raise_or_warn(result: Result, errors: _Errors, *, has_results: bool, stacklevel: int) -> None:
    if errors != "keep":
        if not has_results or (errors == "raise" and result.errors):
            raise (PluginError if result.status == _FAULT else InputError)("\n".join(result.errors))
        warn_of(result._native.diagnostics(), stacklevel=stacklevel)


def _call(
    command: _Command,
    inputs: Paths,
    pipeline: StrPath = "",
    run_names: Paths = (),
    /,
    *,
    kernel: Names | None = None,
    launch: int | Iterable[int] | None = None,
    labels: Mapping[str, object] | None = None,
    jobs: int | None = None,
    plugin_path: Paths | None = None,
    limits: Mapping[str, int | str] | None = None,
    progress: Hook | bool | None = None,
    errors: _Errors = "warn",
    **params: object,
) -> Result:
    _check_options(jobs, errors)
    request = _engine.Request(
        encoded(inputs),
        os.fsencode(pipeline),
        {name: values for name, value in params.items() if (values := encoded(value))},
        "|".join(listed(kernel)),
        listed(launch),
        [(name, str(value)) for name, value in (labels or {}).items()],
        jobs or 0,
    )
    request.run_names = encoded(run_names)
    with progress_hook(progress) as hook:
        native = command(_engine_of(plugin_path, limits), request, hook)
    result = Result(native)
    _raise_or_warn(result, errors, has_results=native.has_results(), stacklevel=4)
    if native.has_results():
        native.publish()
    return result
