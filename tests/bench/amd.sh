#!/bin/bash
# All of AMD's panels over mi200_vcopy, repeated to 10,000 dispatches times SCALE, against md5sum of the same files.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

SOURCE=$CORPUS/amd/workloads/mi200_vcopy
PANELS=$CORPUS/amd/definitions/analysis_configs
needs "$SOURCE"

# repeat DISPATCHES: makes the workload $WORK/DISPATCHES.
repeat() {
    mkdir "$WORK/$1"
    cp "$SOURCE"/{sysinfo,roofline}.csv "$WORK/$1"
    for file in "$SOURCE"/{pmc_perf,timestamps,SQ_*}.csv; do
        awk -v count="$1" 'NR == 1 { print; next } { sub(/^[0-9]+/, ""); rows[kept++] = $0 }
            END { for (id = 0; id < count; id++) print id rows[id % kept] }' "$file" >"$WORK/$1/$(basename "$file")"
    done
}

panels() { measure "$STALLSCOPE" amd -p "$WORK/$1" --config-dir "$PANELS" -o "$WORK/metrics.csv"; }

DISPATCHES=$((10000 * SCALE))
repeat "$DISPATCHES"
measure md5sum "$WORK/$DISPATCHES"/*.csv
MD5=$WALL MD5_CPU=$CPU
panels "$DISPATCHES"
figure "all panels, $DISPATCHES dispatches: time / md5sum" "$WALL / $MD5" max 6
figure "  CPU time / md5sum" "$CPU / $MD5_CPU"
figure "  peak memory, MB" "$PEAK / 1e6" max $((250 * SCALE))

if ((SCALE > 1)); then
    LARGE=$WALL
    repeat 10000
    panels 10000
    figure "  time per dispatch / that at 10,000" "$LARGE / $WALL / $SCALE" max 1.25
fi
