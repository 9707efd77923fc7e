#!/bin/bash
# How the text report of --all grows with the number of distinct kernels.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

EXPORT=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv
needs "$EXPORT"

# all COUNT: a real launch with every counter, repeated under that many kernel names.
all() {
    awk -v count="$1" '
        NR < 3 { print }
        NR == 3 {
            name = index($0, "vector_add(")
            for (id = 0; id < count; id++) print "\"" id substr($0, 3, name - 3) "k" id "_" substr($0, name)
        }' "$EXPORT" >"$WORK/raw.csv"
    measure "$STALLSCOPE" analyze "$WORK/raw.csv" --all
    figure "--all of $1 kernels: CPU, s" "$CPU"
}

all $((300 * SCALE))
FEW=$CPU
all $((3000 * SCALE))
figure "ten times the kernels: CPU, ratio" "$CPU / $FEW" max 12
