#!/usr/bin/env bash
# run.sh BUILD [SECONDS [TARGET...]]: fuzzes the targets of targets.yaml, one on each processor.
set -euo pipefail
FUZZ_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export FUZZ_SOURCE BUILD=$1 DURATION=${2:-300}
# Recording where each block was allocated would take a third of the time; a replay of the case shows it.
export ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32
targets=("${@:3}")
((${#targets[@]})) || mapfile -t targets < <(sed -n 's/^\([a-z-]*\):$/\1/p' "$FUZZ_SOURCE/tests/fuzz/targets.yaml")

fuzz_one() {
    export FUZZ_TARGET=$1 FUZZ_FOLDER=$BUILD/fuzz/$1
    rm -rf "$FUZZ_FOLDER/files"
    mkdir -p "$FUZZ_FOLDER/corpus"
    if "$BUILD/bin/fuzz" "$FUZZ_FOLDER/corpus" -max_total_time="$DURATION" -timeout=20 -rss_limit_mb=2048 \
        -max_len=65536 -close_fd_mask=3 -detect_leaks=0 -artifact_prefix="$FUZZ_FOLDER/" >"$FUZZ_FOLDER/log" 2>&1; then
        echo "$1: $(grep '^Done' "$FUZZ_FOLDER/log"), nothing found"
    else
        echo "$1: FOUND a fault; see $FUZZ_FOLDER/log. Fix it, and keep the case in tests/fuzz/findings/$1/"
        return 1
    fi
}
export -f fuzz_one

printf '%s\n' "${targets[@]}" | xargs -P "${FUZZ_JOBS:-$(nproc)}" -I '{}' bash -c 'fuzz_one {}'
