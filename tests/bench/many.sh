#!/bin/bash
# A profile for each of a thousand ranks through one command, directly and as saved results.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

EXPORT=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv
needs "$EXPORT"
RANKS=$((1000 * SCALE))
cd "$WORK"
"$STALLSCOPE" analyze "$EXPORT" -o part.json.zst
for ((rank = 0; rank < RANKS; rank++)); do
    ln -s "$EXPORT" "rank-$rank.csv"
    ln part.json.zst "part-$rank.json.zst"
done

measure "$STALLSCOPE" analyze rank-*.csv -o tree.csv
figure "$RANKS inputs: CPU for each, ms" "1000 * $CPU / $RANKS" max 2
figure "$RANKS inputs: peak memory, MB" "$PEAK / 1e6"
figure "$RANKS inputs: peak memory / their size" "$PEAK / $RANKS / $(stat -c %s "$EXPORT")"
measure "$STALLSCOPE" analyze part-*.json.zst -o tree.csv
figure "$RANKS saved results: CPU for each, ms" "1000 * $CPU / $RANKS"
figure "$RANKS saved results: peak memory, MB" "$PEAK / 1e6"
