import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stallscope
from stallscope._parquet import united


@pytest.fixture
def analyze(acme_folder):
    return lambda inputs, **options: stallscope.analyze(inputs, plugin_path=acme_folder, **options)


def query(sql):
    return duckdb.sql(sql).fetchall()


def test_a_dataset_keeps_values_units_and_absent_cells(analyze, acme, tmp_path):
    analyze(acme("run", "a,100,50\nb,,1\n")).to_parquet(tmp_path / "tables")
    launches = pq.read_table(tmp_path / "tables/launches")
    assert launches["duration_ns"].to_pylist() == [100, None]
    assert launches.schema.field("duration_ns").metadata[b"unit"] == b"ns"
    assert (launches["kernel"].type, launches["launch"].type) == (pa.string(), pa.int64())
    assert not list((tmp_path / "tables").glob("*/.*"))


def test_rows_carry_what_people_group_by_and_rank_2_sorts_before_rank_10(analyze, acme, tmp_path):
    paths = [acme("rank-10", "a,100,10\n"), acme("rank-2", "b,100,2\n"), acme("crank7", "c,100,7\n")]
    analyze(paths, labels={"commit": "abc"}).to_parquet(tmp_path / "t")
    rows = query(
        f"SELECT process_rank, kernel, input, commit, waiting FROM '{tmp_path}/t/counters/*.parquet' ORDER BY 1"
    )
    assert rows == [
        (2, "b", str(paths[1]), "abc", 2),
        (10, "a", str(paths[0]), "abc", 10),
        (None, "c", str(paths[2]), "abc", 7),
    ]


def test_later_runs_are_added_and_join_by_run_id(analyze, acme, tmp_path):
    first = analyze(acme("one", "a,100,1\n"), labels={"commit": "abc", "machine_name": "m"})
    first.to_parquet(tmp_path / "t")
    first.to_parquet(tmp_path / "t")  # the same run, which must not count twice
    analyze(acme("two", "a,200,2\n"), labels={"commit": "def"}).to_parquet(tmp_path / "t")
    assert query(
        f"""SELECT l.commit, l.machine_name, duration_ns, waiting FROM '{tmp_path}/t/launches/*.parquet' l
        JOIN '{tmp_path}/t/counters/*.parquet' USING (run_id, launch) ORDER BY run_id"""
    ) == [("abc", "m", 100, 1), ("def", None, 200, 2)]


def test_every_kind_of_input_and_a_comparison_share_one_folder(examples, tmp_path):
    inputs = ["nvidia/transpose.before.csv", "amd/before", "gpgpusim/gtx480-gto", "trace/train.pt.trace.json"]
    results = [stallscope.analyze(examples / name, errors="keep") for name in inputs]
    results.append(stallscope.diff(examples / "amd/before", examples / "amd/after", errors="keep"))
    for result in results:
        result.to_parquet(tmp_path)
    for name in {name for result in results for name in result}:
        rows = sum(len(result[name]) for result in results if name in result)
        assert query(f"SELECT count(*) FROM read_parquet('{tmp_path}/{name}/*.parquet', union_by_name=true)") == [
            (rows,)
        ]


def test_a_failed_write_adds_nothing(analyze, acme, tmp_path):
    result = analyze(acme("run", "a,100,50\n"))
    (tmp_path / "t").mkdir()
    (tmp_path / "t/counters").write_text("in the way")
    with pytest.raises(stallscope.InputError, match="counters"):
        result.to_parquet(tmp_path / "t", tables=["launches", "counters"])
    with pytest.raises(stallscope.InputError, match='did you mean "launches"'):
        result.to_parquet(tmp_path / "t", tables="launchs")
    assert [path.name for path in (tmp_path / "t").rglob("*") if path.is_file()] == ["counters"]


def test_a_column_widens_but_does_not_turn_to_text():
    whole, real, text = (pa.schema([("x", kind)]) for kind in (pa.int64(), pa.float64(), pa.string()))
    assert united("t", [whole, real]) == real
    with pytest.raises(stallscope.InputError, match='"x" holds numbers'):
        united("t", [real, text])
