"""Tables as Parquet datasets: FOLDER/TABLE/RUN-PART.parquet."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._errors import InputError

_RANK_IN_NAME = re.compile(r"(?<![a-z])rank[-_.= ]?(\d{1,9})(?!\d)", re.IGNORECASE)
_STAGED = ".staged"


def new_run_id() -> str:
    """Later ones sort later."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{secrets.token_hex(4)}"


def _plain(table: pa.Table) -> pa.Table:
    """One type for text and one for integers, whichever reader made the column."""

    def widened(field: pa.Field) -> pa.Field:
        if pa.types.is_integer(field.type):
            return field.with_type(pa.int64())
        return field if pa.types.is_floating(field.type) else field.with_type(pa.string())

    return table.cast(pa.schema(map(widened, table.schema), table.schema.metadata))


def _with_column(table: pa.Table, name: str, values: pa.ChunkedArray) -> pa.Table:
    """Adds the column, or fills its gaps."""
    if name not in table.column_names:
        return table.append_column(name, values)
    own = table.schema.field(name)
    if own.type != values.type:
        return table
    return table.set_column(table.column_names.index(name), own, pc.coalesce(table[name], values))


def _rank_in(name: str | None) -> int | None:
    found = _RANK_IN_NAME.findall(name or "")
    return int(found[-1]) if found else None


class Grouping:
    """Gives rows what people group by, from the launch or the input that they belong to."""

    def __init__(self, tables: Mapping[str, pa.Table], run_id: str) -> None:
        self._run_id = run_id
        self._launches = None
        self._several_ranks: set[str] = set()
        if "launches" in tables:
            launches = tables["launches"]
            names = [name for name in ("launch", "input", "kernel", "process_rank") if name in launches.column_names]
            self._launches = _plain(launches.select(names))
            if "process_rank" in names:  # such an input states its ranks, so its name says nothing
                self._several_ranks = set(pc.unique(self._launches.drop_null()["input"]).to_pylist())

    def apply(self, table: pa.Table) -> pa.Table:
        table = _plain(table)
        if self._launches is not None and "launch" in table.column_names:
            rows = pc.index_in(table["launch"], self._launches["launch"])
            for name in self._launches.column_names[1:]:
                table = _with_column(table, name, self._launches[name].take(rows))
        if "input" in table.column_names:
            inputs = pc.unique(table["input"])
            ranks = [None if name in self._several_ranks else _rank_in(name) for name in inputs.to_pylist()]
            table = _with_column(
                table, "process_rank", pa.array(ranks, pa.int64()).take(pc.index_in(table["input"], inputs))
            )
        return _with_column(table, "run_id", pa.repeat(self._run_id, len(table)))


def united(name: str, schemas: Iterable[pa.Schema]) -> pa.Schema:
    """Every column of any of the schemas, in the order of their first appearance."""
    fields: dict[str, pa.Field] = {}
    for schema in schemas:
        for field in schema:
            known = fields.setdefault(field.name, field)
            if known.type == field.type or pa.types.is_string(known.type):
                continue
            if pa.types.is_string(field.type):
                raise InputError(f'{name}: the column "{field.name}" holds numbers, and cannot take text')
            fields[field.name] = known.with_type(pa.float64())
    return pa.schema(fields.values())


class Datasets:
    """One run's files. They stay hidden from readers until `publish`."""

    def __init__(self, folder: Path, run_id: str) -> None:
        self.folder = folder
        self.run_id = run_id

    def schema_for(self, name: str, schemas: Iterable[pa.Schema]) -> pa.Schema:
        """With the columns of the earlier runs too, because readers that go by the first file miss them otherwise."""
        with self._as_input_error():
            newest = max((self.folder / name).glob("[!._]*.parquet"), default=None)
            return united(name, [*([pq.read_schema(newest)] if newest else []), *schemas])

    def stage(self, name: str, table: pa.Table, schema: pa.Schema, part: int = 0) -> None:
        """Writing a part again replaces it."""
        present = set(table.column_names)
        columns = [table[field.name] if field.name in present else pa.nulls(len(table), field.type) for field in schema]
        staged = self.folder / name / f".{self.run_id}-{part:06}{_STAGED}"
        partial = staged.with_suffix("." + secrets.token_hex(4))
        with self._as_input_error():
            staged.parent.mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.table(columns, schema=schema), partial, compression="zstd")
            partial.replace(staged)

    def publish(self) -> None:
        with self._as_input_error():
            for staged in sorted(self.folder.glob(f"*/.{self.run_id}-*{_STAGED}")):
                staged.replace(staged.with_name(staged.stem[1:] + ".parquet"))

    def discard(self) -> None:
        """Removes what is still hidden."""
        for hidden in list(self.folder.glob(f"*/.{self.run_id}-*")):
            hidden.unlink(missing_ok=True)

    def stage_whole(self, tables: Mapping[str, pa.Table], names: Iterable[str]) -> None:
        grouping = Grouping(tables, self.run_id)
        for name in names:
            table = grouping.apply(tables[name])
            self.stage(name, table, self.schema_for(name, [table.schema]))

    @contextmanager
    def _as_input_error(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(f"{self.folder}: {error}") from error
