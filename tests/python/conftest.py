"""The module under test is the build tree's, where the package is made of links."""

import subprocess
from pathlib import Path

import pytest

import stallscope


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture(scope="session")
def build():
    return (Path(stallscope.__file__).parent / "bin").resolve().parent


@pytest.fixture(scope="session")
def command_line(build):
    """Runs the program."""
    return lambda *words: subprocess.run([build / "bin/stallscope", *words], capture_output=True, text=True)


@pytest.fixture(scope="session")
def acme_folder(build):
    """Holds the example plugin, for whose made-up chip a cycle is a nanosecond."""
    return build / "tests/fixtures/acme"


@pytest.fixture
def acme(tmp_path):
    """Writes a constructed profile from lines of `kernel,cycles,waiting`."""

    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("ACME PROFILE\nkernel,cycles,waiting\n" + rows)
        return path

    return write
