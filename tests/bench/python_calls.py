"""python_calls.py FOLDER SCALE: prints the seconds of CPU that python.sh turns into figures."""

import resource
import subprocess
import sys
from pathlib import Path

import pandas

import stallscope

folder, scale = Path(sys.argv[1]), int(sys.argv[2])
package = Path(stallscope.__file__).parent
build = (package / "bin").resolve().parent
report = Path(__file__).parents[2] / "examples/nvidia/transpose.before.csv"
CALLS = 50


def cpu() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def quickest(work, times=1):
    def once():
        start = cpu()
        for _ in range(times):
            work()
        return (cpu() - start) / times

    return min(once() for _ in range(5))


def engine_alone():
    words = [build / "tests/bench/engine_calls", build, report, str(CALLS)]
    return min(float(subprocess.check_output(words)) for _ in range(5))


def through_csv():
    result.write(folder / "launches.csv", tables="launches")
    return pandas.read_csv(folder / "launches.csv")


print(quickest(lambda: stallscope.analyze(report), CALLS), engine_alone(), end=" ")
program = [build / "bin/stallscope", "analyze", report, "-o", folder / "tree.csv"]
print(quickest(lambda: subprocess.run(program, check=True), 5), end=" ")

with (folder / "run").open("w") as profile:
    profile.write("ACME PROFILE\nkernel,cycles,waiting\n")
    profile.writelines(f"kernel_{row % 100},{1000 + row % 9973},900\n" for row in range(scale * 1_000_000))
result = stallscope.analyze(folder / "run", plugin_path=build / "tests/fixtures/acme", clock=1410)
print(quickest(lambda: result["launches"].to_pandas()), quickest(through_csv))
