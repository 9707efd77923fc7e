#!/bin/bash
# 40 assembly files on two cores, against the same llvm-mca calls one after another; and what the two plots add.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
needs "$(command -v llvm-mca || echo llvm-mca)"

loops=("$ROOT"/examples/mca/dot-*.s)
for ((file = 0; file < 40 * SCALE; file++)); do
    cp "${loops[file % 2]}" "$WORK/loop$file.s"
done
compare=("$STALLSCOPE" mca "$WORK"/loop*.s --cpu skylake --jobs 2)

"${compare[@]}" -v 2>&1 >/dev/null | sed -n 's/.*: run: //p' >"$WORK/calls.sh"
measure bash -e "$WORK/calls.sh"
serial=$WALL
measure "${compare[@]}"
tables=$WALL peak=$PEAK
measure "${compare[@]}" -plot -plot-resource-pressure --plot-path "$WORK"

figure "time, over the same calls one after another" "$tables / $serial" max 0.6
figure "seconds that both plots add, for each 40 files" "($WALL - $tables) / $SCALE" max 0.5
figure "peak memory with llvm-mca's, MB" "$peak / 1e6"
