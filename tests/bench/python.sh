#!/bin/bash
# What the Python module adds to the engine's time, and how quickly a large table reaches pandas.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

BUILD=$(dirname "$STALLSCOPE")/..
needs "$BUILD/python/stallscope"
PYTHON=$(sed -n 's/^Python_EXECUTABLE:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
read -r call engine program arrow csv < <(PYTHONPATH=$BUILD/python "$PYTHON" "$(dirname "$0")/python_calls.py" "$WORK" "$SCALE")
figure "one small report: CPU of a call, ms" "1000 * $call"
figure "one small report: a call / the engine alone" "$call / $engine" max 1.2
figure "one small report: a call / the program" "$call / $program"
figure "$SCALE million rows to pandas: CPU, ms" "1000 * $arrow"
figure "$SCALE million rows to pandas: through CSV / through Arrow" "$csv / $arrow" min 10
