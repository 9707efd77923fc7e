#!/bin/bash
# Nsight Compute's raw page and binary reports, through the whole pipeline.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

NCU_DIR=${STALLSCOPE_NCU_DIR:-$ROOT/.tools/nsight-compute}

# against_md5sum LABEL FILE TIME_LIMIT MEMORY_LIMIT
against_md5sum() {
    local baseline
    measure md5sum "$2"
    baseline=$WALL
    measure "$STALLSCOPE" analyze "$2" -o "$WORK/tree.csv"
    figure "$1: time / md5sum's" "$WALL / $baseline" max "$3"
    figure "$1: CPU / md5sum's" "$CPU / $baseline"
    figure "$1: peak memory / file size" "$PEAK / $(stat -c %s "$2")" max "$4"
    figure "$1: peak memory, MB" "$PEAK / 1e6"
    rm "$2"
}

raw_page() {
    local export=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv launches=$((10000 * SCALE))
    needs "$export"
    measure "$STALLSCOPE" analyze "$export"
    figure "raw page, one launch: CPU, ms" "$CPU * 1000" max 12

    awk -v launches="$launches" '
        NR < 3 { print }
        NR == 3 { for (id = 0; id < launches; id++) print "\"" id substr($0, 3) }' "$export" >"$WORK/raw.csv"
    against_md5sum "raw page, $launches launches" "$WORK/raw.csv" 2.5 3
}

size_at() { od -An -tu4 -j "$2" -N4 "$1" | tr -d ' '; }

report() {
    local sample=$NCU_DIR/extras/samples/sharedBankConflicts/transposeCoalesced.ncu-rep launches=$((1000 * SCALE))
    local theirs
    needs "$sample"
    measure "$NCU_DIR/ncu" -i "$sample"
    theirs=$WALL
    measure "$STALLSCOPE" analyze "$sample"
    figure "sample report: ncu -i's time / ours" "$theirs / $WALL" min 20

    # The sample's third block holds its launch. The blocks after it name some of that launch's metrics.
    local start=22289 end=559043
    if (($(size_at "$sample" $start) != 43545)); then
        echo "skipped ncu: $sample is not that of Nsight Compute 2026.1"
        return
    fi
    head -c $end "$sample" | tail -c +$((start + 1)) >"$WORK/block"
    {
        cat "$sample"
        for ((launch = 1; launch < launches; launch++)); do echo "$WORK/block"; done | xargs -d '\n' cat
    } >"$WORK/many.ncu-rep"
    against_md5sum "report, $launches launches" "$WORK/many.ncu-rep" 3 1
}

# Each part skips by itself.
(raw_page)
(report)
