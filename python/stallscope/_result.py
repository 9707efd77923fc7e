"""What a call found: tables for other libraries, and reports for people."""

from __future__ import annotations

import html
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _engine
from ._arguments import Names, StrPath, encoded, listed
from ._errors import InputError, is_no_match, warn_of

if TYPE_CHECKING:
    import pyarrow

_FRAME = (
    '<iframe title="stallscope report" sandbox="allow-scripts allow-downloads" '
    'style="width:100%;height:720px;border:0;resize:vertical" srcdoc="{}"></iframe>'
)


class _Stream:
    """One table, for whatever takes Arrow's C stream interface."""

    def __init__(self, result: _engine.Result, name: str) -> None:
        self._result = result
        self._name = name

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._result.stream(self._name)


class Result(Mapping[str, "pyarrow.Table"]):
    """Tables by name. Printed, it is the terminal's report; in Jupyter, the page. It can be pickled.

    A table's absent cells are nulls, and a field's metadata holds its `unit` and `basis`.
    """

    status: int
    """The command line's exit status: 0, 1 if a gate tripped, 2 after bad input, 3 after a fault."""
    errors: list[str]
    """Why inputs failed."""
    gates: list[str]
    """The `fail_on` gates that tripped."""

    def __init__(self, native: _engine.Result) -> None:
        self._native = native
        self._names = native.table_names()
        self.status = native.status()
        self.errors = [message for severity, message in native.diagnostics() if severity == "error"]
        self.gates = native.tripped_gates()
        self._run_id = ""

    def __getitem__(self, name: str) -> pyarrow.Table:
        import pyarrow  # here, so that the `stallscope` command need not wait for it

        try:
            return pyarrow.RecordBatchReader.from_stream(_Stream(self._native, name)).read_all()
        except InputError as error:
            raise KeyError(str(error)) from None

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def write(
        self,
        *paths: StrPath,
        tables: Names | None = None,
        view: Names | None = None,
        all: bool = False,
        format: str = "",
    ) -> None:
        """Writes a report to each path, as `-o` does: the name picks the kind, and a folder gets a CSV per table.

        With no path, it writes the pipeline's own reports, or else the terminal's to standard output.
        """
        if sys.stdout is not None:
            sys.stdout.flush()
        warn_of(self._native.write(encoded(paths), format, listed(view), listed(tables), all, 100), stacklevel=2)

    def to_parquet(self, folder: StrPath, tables: Names | None = None) -> None:
        """Adds each table to the dataset FOLDER/TABLE. Writing the same result again replaces its files.

        Rows gain the `input`, `kernel` and `process_rank` of their launch, and a `run_id`.
        """
        from ._parquet import Datasets, new_run_id

        self._run_id = self._run_id or new_run_id()
        datasets = Datasets(Path(folder), self._run_id)
        try:
            datasets.stage_whole(self, listed(tables) or self)
            datasets.publish()
        except KeyError as error:
            raise InputError(error.args[0]) from None
        finally:
            datasets.discard()

    def text(self, *, view: Names | None = None, all: bool = False, width: int | None = None) -> str:
        """The terminal's report."""
        columns = width or shutil.get_terminal_size((100, 0)).columns
        return self._report("txt", view=view, all=all, width=max(40, min(columns, 1000))).decode()

    def html(self) -> str:
        """The page, which needs no other file."""
        return self._report("html").decode()

    def dumps(self, tables: Names | None = None) -> bytes:
        """The saved JSON, compressed, for `loads` and `merge`."""
        return self._report("json.zst", tables=tables)

    def _report(
        self,
        suffix: str,
        *,
        tables: Names | None = None,
        view: Names | None = None,
        all: bool = False,
        width: int = 100,
    ) -> bytes:
        with tempfile.TemporaryDirectory(prefix="stallscope-") as folder:
            path = Path(folder) / f"report.{suffix}"
            warn_of(self._native.write(encoded(path), "", listed(view), listed(tables), all, width), stacklevel=3)
            return path.read_bytes()

    def _has_tables(self) -> bool:
        """Whether anything was analysed. Saved results do not say so themselves."""
        if any(map(is_no_match, self.errors)):
            return "launches" in self and len(self["launches"]) > 0
        return any(name not in ("diagnostics", "labels") for name in self)

    def __repr__(self) -> str:
        return f"<stallscope.Result with status {self.status}: {', '.join(self)}>"

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        # Without a base of its own, the page's links would lead to the notebook's address.
        return _FRAME.format(html.escape(self.html().replace("<head>", '<head><base href="about:srcdoc">', 1)))

    def __reduce__(self) -> tuple[Any, ...]:
        from ._api import loads

        return loads, (self.dumps(),), {"status": self.status, "gates": self.gates}
