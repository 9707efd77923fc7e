#!/bin/bash
# A profile for each of a thousand ranks on Dask workers, with the tables going straight to Parquet.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

BUILD=$(dirname "$STALLSCOPE")/..
EXPORT=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv
needs "$BUILD/python/stallscope"
needs "$EXPORT"
PYTHON=$(sed -n 's/^Python_EXECUTABLE:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
RANKS=$((1000 * SCALE))

on_cluster() {
    PYTHONPATH=$BUILD/python "$PYTHON" "$(dirname "$0")/cluster_run.py" "$EXPORT" "$WORK/$1-on-$2" "$1" "$2"
}
read -r _ _ _ few_client few_worker _ < <(on_cluster $((RANKS / 10)) 2)
read -r one_wall one_cpu _ _ _ _ < <(on_cluster "$RANKS" 1)
read -r two_wall _ two_busiest client worker disk < <(on_cluster "$RANKS" 2)
figure "$RANKS ranks: one worker's time / two workers'" "$one_wall / $two_wall" min 1.7
figure "$RANKS ranks: one worker's CPU / the busier of two's" "$one_cpu / $two_busiest"
figure "$RANKS ranks: a worker's CPU for each, ms" "1000 * $one_cpu / $RANKS"
figure "$RANKS ranks: Parquet for each, kB" "$disk / $RANKS / 1000"
figure "$RANKS ranks: the client's peak memory, MB" "$client / 1e6"
figure "$RANKS ranks: the client's memory / that at a tenth" "$client / $few_client" max 2
figure "$RANKS ranks: the client's memory for each more, kB" "($client - $few_client) / $RANKS / 900"
figure "$RANKS ranks: the workers' memory for each more, kB" "($worker - $few_worker) / $RANKS / 900"
