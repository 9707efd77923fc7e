#!/bin/bash
# A visualizer log of 65 MB (20 copies of the example's) against zcat, and against a log a tenth as long.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

logs=("$ROOT"/examples/gpgpusim/gtx480-gto/gpgpusim_visualizer*.log.gz)
repeat() { for ((copy = 0; copy < $1; copy++)); do cat "${logs[0]}"; done; }
repeat $((20 * SCALE)) >"$WORK/long.log.gz"
repeat $((2 * SCALE)) >"$WORK/short.log.gz"

measure zcat "$WORK/long.log.gz"
unpacking=$WALL
measure "$STALLSCOPE" gpgpusim "$WORK/short.log.gz" -o "$WORK/short.csv"
short_time=$WALL short_peak=$PEAK
measure "$STALLSCOPE" gpgpusim "$WORK/long.log.gz" -o "$WORK/long.csv"

# A variable has rows x samples numbers.
numbers() { awk -F, 'NR > 1 { count += $4 * $5 } END { print count }' "$1"; }
added=$(($(numbers "$WORK/long.csv") - $(numbers "$WORK/short.csv")))

figure "time, over zcat's" "$WALL / $unpacking" max 2
figure "time, over that of a tenth of the log" "$WALL / $short_time" max 11
figure "further memory for each further number, bytes" "($PEAK - $short_peak) / $added" max 8
figure "peak memory, MB" "$PEAK / 1e6"
