"""What Dask's workers run to write their tables straight to Parquet.

Launches are numbered through the whole run, and a dataset's files have one schema. So each part stays on its worker
until all have said what they hold. It is then written, and only the tables that the summary reads are merged.
"""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from ._cluster_tasks import Job, Saved, merged
from ._parquet import Datasets, Grouping
from ._result import Result

# What each bundled step that runs after the merge reads. For any other step, every table is merged.
_READ_BY = {
    "summary": {"launches", "findings", "gains"},
    "amd-compare": {"metrics"},
    "mca-compare": {"regions", "pressure"},
    "trace-join": set[str](),
}
_OF_THE_RUN = {"diagnostics", "labels"}
_OF_A_TRACE = {"activity", "overview", "ranks"}
# The columns that number rows through the whole run, each with the one whose numbers it uses.
_KEYS = {"launch": "launch", "code": "code", "span": "span", "parent": "span"}


@dataclass
class Census:
    """What a part holds."""

    schemas: dict[str, pa.Schema] = field(default_factory=dict)
    key_ends: Counter[str] = field(default_factory=Counter)
    steps: set[str] = field(default_factory=set)
    has_profiles: bool = False
    size: int = 0


@dataclass
class Part:
    result: Result
    census: Census

    def __sizeof__(self) -> int:
        """By which Dask leaves it where it is, or spills it to disk."""
        return self.census.size


@dataclass
class Layout:
    schemas: dict[str, pa.Schema]
    offsets: list[Counter[str]]  # of each part's keys
    merged_tables: set[str] | None  # None for all


def _summary_of(result: Result) -> tuple[list[str], set[str]]:
    """The tables that were made across inputs, and the steps that made them."""
    summary = json.loads(result._report("json", tables="diagnostics")).get("summary", {})
    return summary.get("tables", []), {step["use"] for step in summary.get("steps", [])}


def _keys_of(table: pa.Table) -> list[str]:
    return [one.name for one in table.schema if one.name in _KEYS and pa.types.is_integer(one.type)]


def _has_profiles(result: Result) -> bool:
    return "findings" in result and bool(pc.count(result["findings"]["launch"]).as_py())


def analyze_part(inputs: list[str], job: Job) -> Part:
    result = job.analyze(inputs)
    summary_tables, steps = _summary_of(result)
    census = Census(steps=steps | {"summary"}, has_profiles=_has_profiles(result))
    grouping = Grouping(result, "")
    for name in set(result).difference(summary_tables, _OF_THE_RUN):
        table = result[name]
        census.size += table.nbytes
        census.schemas[name] = grouping.apply(table.slice(0, 0)).schema
        for key in _keys_of(table):
            if (last := pc.max(table[key]).as_py()) is not None:
                census.key_ends[_KEYS[key]] = max(census.key_ends[_KEYS[key]], last + 1)
    return Part(result, census)


def census_of(part: Part) -> Census:
    return part.census


def layout_of(censuses: list[Census], datasets: Datasets) -> Layout:
    schemas = {
        name: datasets.schema_for(name, [census.schemas[name] for census in censuses if name in census.schemas])
        for name in {name for census in censuses for name in census.schemas}
    }
    offsets = [Counter[str]()]
    for census in censuses:
        offsets.append(offsets[-1] + census.key_ends)
    steps = {step for census in censuses for step in census.steps}
    if not steps <= _READ_BY.keys():
        return Layout(schemas, offsets, None)
    tables = _OF_THE_RUN.union(_OF_A_TRACE, *(_READ_BY[step] for step in steps))
    if "spans" in schemas and any(census.has_profiles for census in censuses):
        tables |= {"spans", "quantities"}  # a trace is replayed with the fixes of its kernels
    return Layout(schemas, offsets, tables)


def write_part(part: Part, number: int, layout: Layout, datasets: Datasets) -> Saved:
    """Returns what the summary needs of the part."""
    grouping = Grouping(part.result, datasets.run_id)
    for name in part.census.schemas:
        table = grouping.apply(part.result[name])
        for key in _keys_of(table):
            shifted = pc.add(table[key], layout.offsets[number][_KEYS[key]])
            table = table.set_column(table.column_names.index(key), table.schema.field(key), shifted)
        datasets.stage(name, table, layout.schemas[name], number)
    if layout.merged_tables is None:
        return Saved.of(part.result)
    # A lone part is opened as it is, so it brings its own summary.
    kept = layout.merged_tables.union(_summary_of(part.result)[0])
    return Saved.of(part.result, [name for name in part.result if name in kept])


def finish(parts: list[Saved], job: Job, datasets: Datasets) -> Saved:
    """Writes the tables of the whole run, publishes all, and returns what the client holds."""
    result = merged(parts, job)
    whole = _OF_THE_RUN.union(_summary_of(result)[0])
    if result._has_tables():
        datasets.stage_whole(result, [name for name in result if name in whole])
        datasets.publish()
    datasets.discard()  # what a lost worker left half written
    held = whole | _OF_A_TRACE | (set() if _has_profiles(result) else {"findings"})
    return Saved.of(result, [name for name in result if name in held])
