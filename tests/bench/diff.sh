#!/bin/bash
# diff of thousands of renamed kernels, and trend over many runs. The inputs are constructed from the transpose example.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

cd "$WORK"

# export_of KERNELS TILE SEED: the example's launch under that many names, each with 3% of noise on its time.
export_of() {
    awk -v kernels="$1" -v tile="$2" -v seed="$3" 'BEGIN { FS = OFS = "\",\""; srand(seed) }
        NR == 1 { for (at = 1; at <= NF; at++) column[$at] = at }
        NR < 3 { print; next }
        { time = $column["gpu__time_duration.sum"]; gsub(",", "", time)
          for (kernel = 0; kernel < kernels; kernel++) {
              $1 = "\"" kernel
              $column["Kernel Name"] = "void stage<" kernel ", " tile ">(float *, int)"
              $column["gpu__time_duration.sum"] = time * (0.95 + rand() / 10)
              print } }' "$ROOT/examples/nvidia/transpose.before.csv"
}

KERNELS=$((5000 * SCALE))
export_of "$KERNELS" 16 1 >base.csv
export_of "$KERNELS" 32 2 >new.csv
measure "$STALLSCOPE" analyze base.csv new.csv
ANALYSIS=$CPU
measure "$STALLSCOPE" diff base.csv new.csv
figure "$KERNELS renamed kernels: CPU of diff / analysing both" "$CPU / $ANALYSIS" max 3

for ((run = 0; run < 10; run++)); do
    export_of 20 16 "$run" >run.csv
    "$STALLSCOPE" analyze run.csv -o "seed-$run.json.zst"
done
HISTORY=()
for ((run = 0; run < 1000 * SCALE; run++)); do
    ln "seed-$((run * run / 7 % 10)).json.zst" "run-$run.json.zst"
    HISTORY+=("run-$run.json.zst")
done
measure "$STALLSCOPE" trend "${HISTORY[@]:0:100*SCALE}"
FEW=$CPU
measure "$STALLSCOPE" trend "${HISTORY[@]}"
figure "trend of ${#HISTORY[@]} runs of 20 kernels: CPU, s" "$CPU"
figure "trend of ${#HISTORY[@]} runs of 20 kernels: peak memory, MB" "$PEAK / 1e6"
figure "trend: CPU for each run / that with a tenth of the runs" "$CPU / $FEW / 10" max 1.5
