#!/usr/bin/env bash
# python_test.sh wheel|git PYTHON SOURCE WERROR: installs the package in a new environment, and uses it once its sources
# are gone. No package index is needed: the build's tools are PYTHON's own, and the environment borrows only pyarrow.
set -euo pipefail
way=$1 python=$2 source=$3 werror=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH

fail() {
    echo "FAILED: $*"
    exit 1
}

# The working tree, as a repository of its own.
mkdir checkout
git -C "$source" ls-files -z --cached --others --exclude-standard |
    tar -C "$source" --null --ignore-failed-read -cT - | tar -xC checkout
git -C checkout init -q
git -C checkout add -A
git -C checkout -c user.name=test -c user.email=test@localhost commit -qm test

"$python" -m venv --without-pip "an environment"
inside="$work/an environment/bin"
tools=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
packages=$("$inside/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -s "$tools"/pyarrow "$tools"/pyarrow-*-info "$packages"

# With the main build's compiler name, flags and relative paths, the compiler cache has every object.
export CXX=${CXX:-c++} CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 TMPDIR=$work
setting=cmake.define.STALLSCOPE_WERROR=$werror
if [[ $way == wheel ]]; then
    "$python" -m build --wheel --no-isolation "-C$setting" --outdir . checkout >log 2>&1 || fail "$(tail -40 log)"
    "$python" -m pip --python "$inside/python" install -q --no-index stallscope-*.whl
else
    PYTHONPATH=$tools "$inside/python" -m pip install -q --no-index --no-build-isolation "-C$setting" \
        "git+file://$work/checkout"
fi
rm -rf checkout

[[ -z $(find "$packages/stallscope" -type l) ]] || fail "the package holds links"
[[ $(grep -v 'extra ==' "$packages"/stallscope-*-info/METADATA | grep '^Requires-Dist') == "Requires-Dist: pyarrow"[\>=0-9]* ]] ||
    fail "pyarrow is not its one requirement"
profile=$packages/stallscope/share/stallscope/examples/nvidia/transpose.before.csv
"$inside/stallscope" analyze "$profile" -o saved.json
"$inside/python" - "$profile" <<'END'
import pathlib, sys, stallscope
package = pathlib.Path(stallscope.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists() and (package / "_engine.pyi").exists()
result = stallscope.analyze(sys.argv[1])
assert result["findings"]["cause"][0].as_py() == "bank-conflicts"
assert result["findings"] == stallscope.load("saved.json")["findings"]
result.write("page.html", "tree.svg")
END
[[ -s page.html && -s tree.svg ]] || fail "a report is missing"
