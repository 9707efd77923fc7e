"""On a real scheduler, with two worker processes on loopback."""

import os
import signal

import dask
import distributed
import pyarrow.parquet as pq
import pytest

import stallscope
from stallscope import _cluster


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        # On a busy machine a killed worker takes longer to come back than the cluster would wait.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "10m"}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture(autouse=True)
def deep_tree(monkeypatch):
    monkeypatch.setattr(_cluster, "_FAN_IN", 3)


@pytest.fixture
def ranks(examples, tmp_path):
    """A folder of 11 constructed profiles, in which rank 10 is the slow one."""
    (tmp_path / "ranks").mkdir()
    text = (examples / "nvidia/transpose.before.csv").read_text()
    for rank in range(11):
        duration = 600000 if rank == 10 else 294706 + rank
        (tmp_path / f"ranks/rank-{rank}.csv").write_text(text.replace('"294706"', f'"{duration}"'))
    return tmp_path / "ranks"


def assert_same(result, expected):
    assert sorted(result) == sorted(expected)
    for name in expected:
        assert result[name].to_pylist() == expected[name].to_pylist(), name
    assert (result.status, result.text()) == (expected.status, expected.text())


def assert_same_datasets(folder, expected):
    assert sorted(path.name for path in folder.iterdir()) == sorted(path.name for path in expected.iterdir())
    for table in expected.iterdir():
        rows, wanted = (pq.read_table(root / table.name).drop_columns("run_id") for root in (folder, expected))
        assert rows.to_pylist() == wanted.to_pylist(), table.name
    assert not list(folder.glob("*/.*"))


def test_the_result_equals_one_machines(client, ranks):
    result = stallscope.analyze(ranks, labels={"commit": "abc"}, client=client)
    assert_same(result, stallscope.analyze(ranks, labels={"commit": "abc"}))
    assert result["input_spread"]["slowest"].to_pylist() == [str(ranks / "rank-10.csv")]


def test_tables_go_straight_to_parquet_and_the_client_holds_the_summary(client, ranks, tmp_path):
    alone = stallscope.analyze(ranks, labels={"commit": "abc"}, parquet=tmp_path / "alone")
    result = stallscope.analyze(ranks, labels={"commit": "abc"}, client=client, parquet=tmp_path / "cluster")
    assert_same_datasets(tmp_path / "cluster", tmp_path / "alone")
    assert not {"launches", "counters", "tree"} & set(result)
    for name in ("kernels", "savings", "input_spread"):
        assert result[name].to_pylist() == alone[name].to_pylist()
    assert "bank-conflicts" in result.text()


@pytest.mark.filterwarnings("ignore::stallscope.InputWarning")
@pytest.mark.parametrize(
    "names",
    [
        ["nvidia/transpose.before.csv"],
        ["amd/before", "amd/after"],
        ["trace/train.pt.trace.json", "nvidia/transpose.before.csv"],
    ],
)
def test_other_kinds_of_input(client, examples, tmp_path, names):
    inputs = [examples / name for name in names]
    alone = stallscope.analyze(inputs, parquet=tmp_path / "alone")
    assert_same(stallscope.analyze(inputs, client=client), alone)
    stallscope.analyze(inputs, client=client, parquet=tmp_path / "cluster")
    assert_same_datasets(tmp_path / "cluster", tmp_path / "alone")


def test_bad_inputs_are_reported_while_the_others_finish(client, ranks, tmp_path):
    (tmp_path / "junk.csv").write_text("nothing,known\n")
    inputs = [tmp_path / "junk.csv", ranks, tmp_path / "missing.csv"]
    for options in ({}, {"parquet": tmp_path / "tables"}):
        with pytest.warns(stallscope.InputWarning):
            result = stallscope.analyze(inputs, client=client, **options)
        assert result.status == 2
        assert result.errors == stallscope.analyze(inputs, errors="keep").errors
        assert result["kernels"]["launches"].to_pylist() == [11]
    with pytest.raises(stallscope.InputError, match="missing"):
        stallscope.analyze(tmp_path / "missing.csv", client=client)
    with pytest.raises(stallscope.InputError, match="colour"):
        stallscope.analyze(ranks, client=client, colour="red")


def test_a_kernel_that_only_some_inputs_have(client, acme, acme_folder):
    inputs = [acme(f"run-{number}", "a,100,1\n" + ("b,7,1\n" if number % 3 == 2 else "")) for number in range(7)]
    options = {"kernel": "b", "plugin_path": acme_folder}
    result = stallscope.analyze(inputs, client=client, **options)
    assert result.status == 0
    assert result["launches"]["input"].to_pylist() == [str(inputs[2]), str(inputs[5])]
    with pytest.raises(stallscope.InputError, match="no launch matches"):
        stallscope.analyze(inputs, client=client, kernel="c", plugin_path=acme_folder)


def test_relative_paths_start_at_the_client(client, ranks, monkeypatch):
    monkeypatch.chdir(ranks)
    assert len(stallscope.analyze(["rank-1.csv", "rank-2.csv"], client=client)["launches"]) == 2


class DiesOnce(distributed.WorkerPlugin):
    """Kills the first worker that finishes its second task of some kind, and with it what that worker holds."""

    def __init__(self, task, marker):
        self.task, self.marker, self.finished = task, marker, 0

    def transition(self, key, start, finish, **_):
        if (start, finish) == ("executing", "memory") and key.startswith(self.task):
            self.finished += 1
            if self.finished == 2 and not self.marker.exists():
                self.marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("task", ["analyze_batch", "write_part"])
def test_a_lost_workers_part_is_done_again(client, ranks, tmp_path, task):
    alone = stallscope.analyze(ranks, parquet=tmp_path / "alone")
    client.wait_for_workers(2, timeout=200)
    client.register_plugin(DiesOnce(task, tmp_path / "died"), name="dies-once")
    if task == "write_part":
        stallscope.analyze(ranks, client=client, parquet=tmp_path / "cluster")
        assert_same_datasets(tmp_path / "cluster", tmp_path / "alone")
    else:
        assert_same(stallscope.analyze(ranks, client=client), alone)
    assert (tmp_path / "died").exists()


def test_a_file_that_is_passed_over_is_named(client, ranks):
    (ranks / "rank-5.csv").write_text("the node ran out of disk\n")
    with pytest.warns(stallscope.InputWarning, match="not read: .*rank-5.csv"):
        result = stallscope.analyze(ranks, client=client)
    assert result["launches"].num_rows == 10
