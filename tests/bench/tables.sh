#!/bin/bash
# Ten million rows of 20 bytes, appended in small parts and in one.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

PLUGINS=$(dirname "$STALLSCOPE")/../tests/fixtures/scripted
needs "$PLUGINS/scripted.so"
ROWS=$((10000000 * SCALE))
cd "$WORK"
echo >input
for at_once in 1000 "$ROWS"; do
    echo "read: [{use: flood, rows: $ROWS, at_once: $at_once}]" >flood.yaml
    measure "$STALLSCOPE" run flood.yaml input --plugin-path "$PLUGINS" -o launches.csv
    figure "$ROWS rows, $at_once at once: peak memory / their size" "$PEAK / (20 * $ROWS)" max 1.5
    figure "$ROWS rows, $at_once at once: CPU for each, ns" "1e9 * $CPU / $ROWS"
done
