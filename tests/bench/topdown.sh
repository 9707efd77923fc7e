#!/bin/bash
# What the stall tree adds to reading a raw page, and what drawing adds to a run.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

export=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv
launches=$((10000 * SCALE))
needs "$export"

awk -v launches="$launches" 'NR < 3 { print } NR == 3 { while (launches--) print }' "$export" >"$WORK/raw.csv"
echo 'read: [{use: ncu}]' >"$WORK/read.yaml"
echo '{read: [{use: ncu}], analyze: [{use: nvidia-topdown}]}' >"$WORK/tree.yaml"
measure "$STALLSCOPE" run "$WORK/read.yaml" "$WORK/raw.csv" --tables launches -o "$WORK/out.json"
reading=$CPU
measure "$STALLSCOPE" run "$WORK/tree.yaml" "$WORK/raw.csv" --tables launches -o "$WORK/out.json"
figure "stall trees of $launches launches: CPU / reading's" "($CPU - $reading) / $reading"
figure "stall trees of $launches launches: peak memory, MB" "$PEAK / 1e6"

measure "$STALLSCOPE" analyze "$export" -o "$WORK/out.csv"
plain=$CPU
for view in stall-tree roofline; do
    measure "$STALLSCOPE" analyze "$export" --view "$view" -o "$WORK/out.png"
    figure "$view as PNG: added CPU, ms" "($CPU - $plain) * 1000"
done
