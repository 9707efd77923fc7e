"""Shows how far a call has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Hook: TypeAlias = Callable[[float], object]

_WIDTH = 30
_PATIENCE_SECONDS = 0.3


def _is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"))


@contextmanager
def progress_hook(choice: Hook | bool | None) -> Iterator[Hook]:
    """The caller's own hook, or a bar that appears once the work has taken a while and leaves no trace."""
    if callable(choice):
        yield choice
        choice(1.0)
        return
    start = time.monotonic()
    shown = ""

    def draw(share: float) -> None:
        nonlocal shown
        line = f"analysing [{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}"
        visible = _is_watched() if choice is None else choice
        if visible and line != shown and time.monotonic() - start > _PATIENCE_SECONDS:
            shown = line
            print("\r" + line, end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if shown:
            print("\r" + " " * len(shown) + "\r", end="", file=sys.stderr, flush=True)
