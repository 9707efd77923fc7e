"""Tables as Arrow."""

import csv
import gc
import io

import duckdb
import polars
import pyarrow
import pytest

import stallscope


def test_types_nulls_units_and_bases(acme, acme_folder):
    path = acme("run", "blür,1000,900\n" * 8 + "sum,,\n")
    result = stallscope.analyze(path, plugin_path=acme_folder, clock=500)
    launches = result["launches"]
    del result
    gc.collect()
    launches.validate(full=True)
    assert launches["launch"].type == pyarrow.int64()
    assert launches["kernel"].to_pylist() == ["blür"] * 8 + ["sum"]
    assert launches["duration_ns"].to_pylist() == [2000.0] * 8 + [None]
    assert launches["arch"].null_count == 9
    assert launches.schema.field("duration_ns").metadata == {b"unit": b"ns", b"basis": b"derived"}


@pytest.mark.parametrize("name", ["nvidia/transpose.before.csv", "amd/before", "sqtt/row_sum.att"])
def test_every_table_is_what_the_command_line_writes(examples, command_line, tmp_path, name):
    assert command_line("analyze", examples / name, "-o", f"{tmp_path}/").returncode == 0
    result = stallscope.analyze(examples / name, errors="keep")
    assert sorted(result) == sorted(path.stem for path in tmp_path.glob("*.csv"))
    for table_name, table in result.items():
        table.validate(full=True)
        header, *rows = csv.reader(io.StringIO((tmp_path / f"{table_name}.csv").read_text()))
        assert header == table.column_names
        assert len(rows) == table.num_rows
        for position, column in enumerate(table.columns):
            cells = [row[position].removeprefix("'") if row else "" for row in rows]
            if pyarrow.types.is_string(column.type):
                assert [(text or "").removeprefix("'") for text in column.to_pylist()] == cells
            else:
                parse = int if pyarrow.types.is_integer(column.type) else float
                assert column.to_pylist() == [parse(cell) if cell else None for cell in cells]


def test_pandas_polars_and_duckdb_take_a_table(acme, acme_folder):
    launches = stallscope.analyze(acme("run", "a,10,1\nb,20,1\na,30,1\nb,,\n"), plugin_path=acme_folder)["launches"]
    totals = {"a": 40, "b": 20}
    assert launches.to_pandas().groupby("kernel")["duration_ns"].sum().to_dict() == totals
    assert dict(polars.DataFrame(launches).group_by("kernel").agg(polars.sum("duration_ns")).rows()) == totals
    assert dict(duckdb.sql("select kernel, sum(duration_ns) from launches group by kernel").fetchall()) == totals


def test_a_missing_table_gets_the_nearest_name(acme, acme_folder):
    result = stallscope.analyze(acme("run", "a,10,1\n"), plugin_path=acme_folder)
    assert "lanches" not in result
    assert result.get("lanches") is None
    with pytest.raises(KeyError, match='did you mean "launches"'):
        result["lanches"]


def test_each_write_of_a_result_takes_its_own_options(examples):
    result = stallscope.analyze(examples / "nvidia/transpose.before.csv")
    assert list(stallscope.loads(result.dumps("launches"))) == ["launches", "diagnostics"]
    assert "counters" in stallscope.loads(result.dumps())
