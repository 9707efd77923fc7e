"""The commands, their errors, and their manners."""

import html
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stallscope


def test_reports_are_the_command_lines(examples, command_line, tmp_path):
    profile = examples / "nvidia/transpose.before.csv"
    result = stallscope.analyze([profile], kernel="transpose", rules=examples / "nvidia/rules.yaml")
    for name in ["report.json", "report.md", "tree.csv"]:
        ours, theirs = tmp_path / name, tmp_path / f"cli-{name}"
        result.write(ours)
        command_line("analyze", profile, "--kernel=transpose", "--rules", examples / "nvidia/rules.yaml", "-o", theirs)
        assert ours.read_bytes() == theirs.read_bytes()
    assert "bank" in str(result).lower()


def test_an_edited_rule_file_counts_from_the_next_call(examples, tmp_path):
    rules = tmp_path / "team.yaml"
    for advice in ["Ask first.", "Ask later.", "Ask first."]:
        rules.write_text(f"rules: {{bank-conflicts: {{advice: {advice}}}}}")
        assert advice in str(stallscope.analyze(examples / "nvidia/transpose.before.csv", rules=rules))


def test_jupyter_gets_the_page_in_a_frame(acme, acme_folder):
    result = stallscope.analyze(acme("run", '"</iframe><b>",10,1\n'), plugin_path=acme_folder)
    frame = result._repr_html_()
    assert frame.count("<") == 2
    assert '<head><base href="about:srcdoc">' in html.unescape(frame)


def test_bad_input_has_the_command_lines_message(command_line, tmp_path, acme, acme_folder):
    junk = tmp_path / "junk"
    junk.write_text("no profile")
    for path in [junk, tmp_path / "missing"]:
        with pytest.raises(stallscope.InputError) as caught:
            stallscope.analyze(path)
        assert command_line("analyze", path).stderr == f"stallscope: error: {caught.value}\n"
    good = acme("run", "a,10,1\n")
    with pytest.raises(stallscope.InputError, match='did you mean "clock"'):
        stallscope.analyze(good, plugin_path=acme_folder, clok=5)
    with pytest.raises(stallscope.InputError, match="line-bytes"):
        stallscope.analyze(good, limits={"line-byte": 1})
    with pytest.raises(stallscope.InputError, match="also an input"):
        stallscope.analyze(good, plugin_path=acme_folder).write(good, format="csv")


def test_one_bad_input_costs_only_itself(tmp_path, acme, acme_folder):
    inputs = [tmp_path / "missing", acme("run", "a,10,1\n")]
    with pytest.warns(stallscope.InputWarning, match="missing") as caught:
        result = stallscope.analyze(inputs, plugin_path=acme_folder)
    assert caught[0].filename == __file__
    assert (result.status, len(result.errors), result["launches"].num_rows) == (2, 1, 1)
    with pytest.raises(stallscope.InputError, match="missing"):
        stallscope.analyze(inputs, plugin_path=acme_folder, errors="raise")
    merged = stallscope.merge(
        [stallscope.analyze(path, plugin_path=acme_folder, errors="keep") for path in inputs], errors="keep"
    )
    assert (merged.status, merged.errors, merged["launches"]) == (2, result.errors, result["launches"])


def test_a_plugins_fault_is_no_input_error(acme, acme_folder, build, tmp_path):
    pipeline = tmp_path / "p.yaml"
    pipeline.write_text("extends: acme\nanalyze: [{use: thrower}]\n")
    with pytest.raises(stallscope.PluginError, match="out of ideas"):
        stallscope.run(pipeline, acme("run", "a,10,1\n"), plugin_path=[acme_folder, build / "tests/fixtures/fixtures"])


def test_results_are_saved_pickled_and_merged(acme, acme_folder, tmp_path):
    acme("ranks/10", "a,10,1\n")
    acme("ranks/2", "a,30,1\nb,5,\n")
    paths = stallscope.find_inputs(tmp_path / "ranks", plugin_path=acme_folder)
    assert paths == [str(tmp_path / "ranks/2"), str(tmp_path / "ranks/10")]
    whole = stallscope.run("acme", paths, plugin_path=acme_folder)
    whole.write(tmp_path / "saved.json.gz")
    assert stallscope.load(tmp_path / "saved.json.gz") == whole
    assert pickle.loads(pickle.dumps(whole)) == whole
    assert stallscope.merge(stallscope.analyze(path, plugin_path=acme_folder) for path in paths) == whole


def test_labels_become_columns(acme, acme_folder):
    result = stallscope.analyze(acme("run", "a,10,1\n"), plugin_path=acme_folder, labels={"tile": 32})
    assert result["tree"]["tile"].to_pylist() == ["32"] * 3


@pytest.mark.filterwarnings("ignore::stallscope.InputWarning")
def test_diff_takes_paths_and_results_and_reports_its_gate(acme, acme_folder):
    base = stallscope.analyze(acme("base", "a,1000,1\n" * 30), plugin_path=acme_folder)
    result = stallscope.diff(base, acme("new", "a,3000,1\n" * 30), fail_on="duration_ns > 5%", plugin_path=acme_folder)
    changes = result["changes"].to_pandas()
    assert changes.query("kernel == 'a' and metric == 'duration_ns'")["ratio"].item() == pytest.approx(3)
    assert result.status == pickle.loads(pickle.dumps(result)).status == 1
    assert "duration_ns" in result.gates[0]


def test_threads_call_at_once_and_share_a_result(acme, acme_folder):
    path = acme("run", "a,1000,1\n" * 200)
    shared = stallscope.analyze(path, plugin_path=acme_folder)

    def work(clock):
        own = stallscope.analyze(path, plugin_path=acme_folder, clock=clock)
        return own["launches"]["duration_ns"][0].as_py(), shared.dumps()

    clocks = [100, 200, 250, 500] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, clocks)) == [(1e6 / clock, shared.dumps()) for clock in clocks]


def test_a_kept_result_holds_no_thread(acme, acme_folder):
    paths = [acme(name, "a,1,1\n") for name in "abcd"]
    before = len(list(Path("/proc/self/task").iterdir()))
    results = [stallscope.analyze(paths, plugin_path=acme_folder, jobs=4) for _ in range(10)]
    assert len(list(Path("/proc/self/task").iterdir())) < before + len(results)


@pytest.fixture
def endless(tmp_path, examples):
    """The options of a call that waits ten minutes for a child process, and a file that appears when it does."""
    started = tmp_path / "started"
    program = tmp_path / "llvm-mca"
    program.write_text(f"#!/bin/sh\ntouch {started}\nexec sleep 600\n")
    program.chmod(0o755)
    return {"inputs": examples / "mca/dot-serial.s", "llvm_mca_binary": program, "timeout": 600}, started


def test_other_threads_run_and_ctrl_c_stops_the_work(endless):
    options, started = endless

    def interrupt():
        while not started.exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            stallscope.analyze(**options)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_progress_reaches_one_and_its_exception_stops_the_work(acme, acme_folder, endless):
    shares = []
    stallscope.analyze(acme("run", "a,1,1\n"), plugin_path=acme_folder, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        stallscope.analyze(**endless[0], progress=lambda share: share / 0)


def test_the_package_runs_the_program_without_loading_pyarrow():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "stallscope", "--version"], capture_output=True)
    assert done.stdout.decode() == f"stallscope {stallscope.__version__}\n"
    assert b"pyarrow" not in done.stderr
