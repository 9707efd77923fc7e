# shellcheck shell=bash
# Sourced by each benchmark. SCALE multiplies the size of its input; WORK is a folder that is removed afterwards.
set -euo pipefail
export LC_ALL=C

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export STALLSCOPE=${STALLSCOPE:-$ROOT/build/bin/stallscope}
export CORPUS=${STALLSCOPE_CORPUS:-$ROOT/../shared/corpus}
SCALE=${SCALE:-1}
RUNS=${RUNS:-3}
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# needs PATH: ends the benchmark, visibly, if that file is not there.
needs() {
    [[ -e $1 ]] || { echo "skipped $(basename "$0" .sh): no $1"; exit 0; }
}

calc() { awk "BEGIN { printf \"%.6g\", $1 }"; }

# measure COMMAND...: sets WALL and CPU (seconds) and PEAK (bytes) from the quickest of RUNS runs.
measure() {
    local TIMEFORMAT='%3R %3U %3S' user system kilobytes
    for ((run = 0; run < RUNS; run++)); do
        { time /usr/bin/time -f %M -o "$WORK/peak" "$@" >/dev/null 2>"$WORK/errors"; } 2>"$WORK/time" ||
            { cat "$WORK/errors" >&2; return 1; }
        echo "$(<"$WORK/time") $(<"$WORK/peak")"
    done >"$WORK/runs"
    read -r WALL user system kilobytes < <(sort -n "$WORK/runs")
    export WALL CPU PEAK=$((kilobytes * 1024))
    CPU=$(calc "$user + $system")
}

# figure LABEL FORMULA [max|min LIMIT]: prints one line of the report.
figure() {
    local value verdict=""
    value=$(calc "$2")
    if (($# > 2)); then
        verdict=$(awk "BEGIN { print (\"$3\" == \"max\" ? $value <= $4 : $value >= $4) ? \"ok\" : \"MISS\" }")
    fi
    printf '%-10s x%-3s %-60s %10.4g  %-9s %s\n' "$(basename "$0" .sh)" "$SCALE" "$1" "$value" "${3:-} ${4:-}" "$verdict"
}
