#!/usr/bin/env bash
# install_test.sh prefix|package BUILD SOURCE: installs, moves the installation, and uses it from another directory.
set -euo pipefail
way=$1 build=$2 source=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved here"
cd "$work"

fail() {
    echo "FAILED: $*"
    exit 1
}

build_example_plugin() {
    cmake -S "$prefix/share/stallscope/examples/plugin" -B acme -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build acme >/dev/null
    local profile=$prefix/share/stallscope/examples/plugin/run.acme
    ! stallscope analyze "$profile" 2>/dev/null || fail "the host knew the made-up format by itself"
    stallscope plugins --check acme/acme.so
    # 90,000 of the first launch's 120,000 cycles wait.
    [[ $(stallscope analyze "$profile" --plugin-path acme) == *"75.00% Waiting for memory"* ]] || fail "no tree"
    # Overlapping that with the 30,000 that work would leave 90,000.
    stallscope acme-why "$profile" --launch 0 --plugin-path acme | grep '^1.33×.*no-overlap' || fail "no finding"
    ctest --test-dir acme --output-on-failure --no-tests=error
    (($(wc -l <"$prefix/share/stallscope/examples/plugin/acme.cpp") < 80)) || fail "the example has grown too long"
}

# Every command in the examples' own guide.
run_examples() {
    cp -r "$prefix/share/stallscope/examples" examples
    local command count=0
    while read -r command; do
        echo "$command"
        bash -c "$command" >output </dev/null || fail "$command"
        [[ -s output || $command == *" -o "* ]] || fail "it printed nothing"
        count=$((count + 1))
    done < <(grep '^stallscope ' examples/README.md)
    ((count > 5)) || fail "found only $count example commands"
}

if [[ $way == prefix ]]; then
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv first "$prefix"
else
    command -v dpkg-shlibdeps >/dev/null || { echo "SKIPPED the package: needs dpkg-dev" && exit 77; }
    cpack --config "$build/CPackConfig.cmake" -B "$work" >/dev/null
    for needed in libboost-iostreams libyaml-cpp libdw libsqlite3 libcairo graphviz; do
        [[ $(dpkg-deb --field stallscope_*.deb Depends) == *$needed* ]] || fail "the package does not depend on $needed"
    done
    dpkg-deb --extract stallscope_*.deb root
    mv root/usr "$prefix"
fi

export PATH="$prefix/bin:$PATH"
for file in share/man/man1/stallscope.1 share/bash-completion/completions/stallscope; do
    grep -q 'fail.\{1,2\}on' "$prefix/$file" || fail "$file lacks a declared flag"
done
! grep -rlF -e "$source/" -e "$build/" "$prefix" || fail "those files name the checkout"
[[ -z $(find "$prefix" -type l) ]] || fail "the installation holds links"

if [[ $way == prefix ]]; then
    build_example_plugin
else
    run_examples
fi
