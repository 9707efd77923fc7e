#!/bin/bash
# Thread traces of 10^8 tokens times SCALE: gfx950_randn's raw stream over and over, and four endless waves.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

needs "$CORPUS/sqtt/rocprofv3/gfx950_randn.tar.gz"
tar -xzf "$CORPUS/sqtt/rocprofv3/gfx950_randn.tar.gz" -C "$WORK"
STREAM=$(echo "$WORK"/gfx950_randn/host/*.att)
CODE=$(echo "$WORK"/gfx950_randn/ui_output*/code.json)
TOKENS=$(calc "100000000 * $SCALE")
CORES=$(nproc)

# repeat COUNT FILE: that many copies of the file.
repeat() { yes "$2" | head -n "$1" | xargs -d '\n' cat || true; }

# placed: how many tokens the last run put on an instruction.
placed() { awk -F, 'NR == 1 { while ($(++column) != "instructions"); } NR == 2 { print $column }' "$WORK/out/counters.csv"; }
totals() { measure "$STALLSCOPE" sqtt "$WORK/large.att" --isa "$1" --jobs "$2" --tables counters -o "$WORK/out/"; }

cp "$STREAM" "$WORK/large.att"
totals "$CODE" 1
tail -c +9 "$STREAM" >"$WORK/body"
repeat "$(awk "BEGIN { print int($TOKENS / $(placed)) }")" "$WORK/body" >>"$WORK/large.att"

# stitch STEPS: decodes once, and has each of these stitchers place every token.
stitch() {
    cat >"$WORK/stitch.yaml" <<END
params: {trace: {type: path}}
read: [{use: sqtt, path: "\${trace}", isa: "$CODE"}]
analyze: [$1]
END
    measure "$STALLSCOPE" run "$WORK/stitch.yaml" "$WORK/large.att" --jobs 1 --tables launches -o "$WORK/out/"
}

measure md5sum "$WORK/large.att"
MD5=$CPU
totals "$CODE" 1
ALONE=$WALL
COUNT=$(placed)
figure "decode, stitch, sum, charge waits: M tokens / CPU second" "$COUNT / $CPU / 1e6"
figure "  CPU time / md5sum" "$CPU / $MD5"
stitch ""
DECODING=$CPU
figure "decode alone: M tokens / CPU second" "$COUNT / $DECODING / 1e6"
# Four at once, so that their time stands out from the decoder's.
stitch "{use: sqtt-stitch}, {use: sqtt-stitch}, {use: sqtt-stitch}, {use: sqtt-stitch}"
figure "stitch alone: M tokens / CPU second" "4 * $COUNT / ($CPU - $DECODING) / 1e6" min 25
totals "$CODE" "$CORES"
figure "all of it: speed on $CORES cores / on one" "$ALONE / $WALL"
figure "  peak memory for $COUNT tokens, MB" "$PEAK / 1e6" max 1000

# One wave on each SIMD. In each trip it issues a VALU instruction and takes the branch back.
printf 'top:\n v_nop\n s_branch top\n' >"$WORK/loop.s"
{
    printf '\x11\x80\x0f\0\0\0\0\0'
    printf '\x03%b\0\0' '\x00' '\x40' '\x80' '\xc0'
} >"$WORK/large.att"
for ((trip = 0; trip < 12500; trip++)); do
    printf '%b\x02\0\0\x0a%b' '\x1d' '\x28' '\x2d' '\x2a' '\x4d' '\x2c' '\x6d' '\x2e' \
        '\x1d' '\x60' '\x2d' '\x62' '\x4d' '\x64' '\x6d' '\x66'
done >"$WORK/body"
repeat $((1000 * SCALE)) "$WORK/body" >>"$WORK/large.att"
totals "$WORK/loop.s" "$CORES"
figure "four waves, $(placed) tokens: peak memory, MB" "$PEAK / 1e6" max 1000
