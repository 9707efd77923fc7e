#!/usr/bin/env bash
# Compares the report on each kind of input with the one in reports/, so that a change shows its effect as a diff.
# These files prove only that nothing changed; the other tests check the figures.
#
# usage: run.sh BUILD [--refresh]
set -euo pipefail

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PROGRAM=$(realpath "$1")/bin/stallscope
cd "$HERE/../.."
export COLUMNS=120 NO_COLOR=1

changed=0
while read -r name line; do
    [[ -n $name && $name != \#* ]] || continue
    read -ra arguments <<<"$line"
    report=$(
        echo "\$ stallscope $line"
        "$PROGRAM" "${arguments[@]}" 2>&1 </dev/null || echo "status $?"
    )
    if [[ ${2:-} == --refresh ]]; then
        echo "$report" >"$HERE/reports/$name.txt"
    else
        diff -u "$HERE/reports/$name.txt" - <<<"$report" || changed=1
    fi
done <"$HERE/commands.txt"
((changed == 0)) || echo "If these changes are meant, run ./dev expect"
exit "$changed"
