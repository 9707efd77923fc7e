#!/bin/bash
# The HTML report's size, and the time until it is usable in headless Chromium.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

OPENER=$(dirname "$STALLSCOPE")/../tests/browser/page/out/bench.js
needs "$OPENER"
needs "$(command -v chromium || echo chromium)"

# report LABEL INPUT
report() {
    local seconds cpu
    measure "$STALLSCOPE" analyze "$2" -o "$WORK/report.html"
    figure "$1: analysed and written, s" "$WALL"
    figure "$1: peak memory, MB" "$PEAK / 1e6"
    figure "$1: page, MB" "$(stat -c %s "$WORK/report.html") / 1e6" max 15
    RUNS=$RUNS node "$OPENER" "$WORK/report.html" >"$WORK/opened"
    read -r seconds cpu <"$WORK/opened"
    figure "$1: usable after, s" "$seconds" max $((2 * SCALE))
    figure "$1: the page's CPU until then, s" "$cpu"
    rm "$2"
}

# A real launch with every counter, repeated under 1,000 kernel names.
launches() {
    local export=$CORPUS/nvidia/public/raw_rtx3060_2022.1.csv count=$((10000 * SCALE))
    needs "$export"
    awk -v count="$count" '
        NR < 3 { print }
        NR == 3 {
            name = index($0, "vector_add(")
            for (id = 0; id < count; id++) print "\"" id substr($0, 3, name - 3) "k" id % 1000 "_" substr($0, name)
        }' "$export" >"$WORK/raw.csv"
    report "$count launches" "$WORK/raw.csv"
}

# saved COUNT VIEW_KEYS PRINTF_ARGUMENTS [TABLE]: constructed results with one table, whose row i is printed by awk.
saved() {
    printf '{"schema":1,"views":[{"name":"t","table":"%s","title":"Constructed",%s}],"tables":{"%s":[\n' \
        "${4:-t}" "$2" "${4:-t}"
    awk -v count="$1" "BEGIN { for (i = 0; i < count; i++) { if (i) print \",\"; printf $3 } }"
    echo ']}}'
}

(launches)

saved $((2000000 * SCALE)) '"kind":"table"' \
    '"{\"launch\":%d,\"kernel\":\"kernel_%d\",\"duration_ns\":%d}", i, i%5000, 1000+i%9973' launches >"$WORK/many.json"
report "$((2 * SCALE)) million launches" "$WORK/many.json"

saved $((1000000 * SCALE)) '"kind":"timeline","track":"track","start":"at","duration":"length","category":"track"' \
    '"{\"track\":\"stream %d\",\"at\":%.0f,\"length\":%d}", i%8, 1000*i, 100+i%7919' >"$WORK/spans.json"
report "$SCALE million spans" "$WORK/spans.json"

saved $((50000 * SCALE)) '"kind":"listing","text":"text","heat":"heat","address":"address","line":"line"' \
    '"{\"address\":%d,\"line\":%d,\"heat\":%d,\"text\":\"FMA R%d, R%d, 0x%x\"}", 16*i, i/8, i%1009, i%200, i%13, i' \
    >"$WORK/listing.json"
report "$((50000 * SCALE))-line listing" "$WORK/listing.json"

saved $((1000000 * SCALE)) '"kind":"lines","x":"x","values":["y"]' \
    '"{\"x\":%d,\"y\":%.17g}", i, sin(i / 5000) * cos(i)' >"$WORK/series.json"
report "$SCALE million points" "$WORK/series.json"
