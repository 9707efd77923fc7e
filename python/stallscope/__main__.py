"""The `stallscope` command, which hands over to the program that the package holds."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).parent / "bin" / "stallscope", ["stallscope", *sys.argv[1:]])


if __name__ == "__main__":
    main()
