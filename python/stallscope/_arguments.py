"""Python's values as the engine takes them."""

import os
from collections.abc import Iterable
from typing import TypeAlias, TypeVar

StrPath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = StrPath | Iterable[StrPath]
Names: TypeAlias = str | Iterable[str]

_T = TypeVar("_T")


def listed(value: _T | Iterable[_T] | None) -> list[_T]:
    """One value, several or none, as a list."""
    if value is None:
        return []
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def encoded(values: object) -> list[bytes]:
    """Paths, texts, numbers or booleans, as they would be typed."""
    return [os.fsencode(item if isinstance(item, bytes | os.PathLike) else str(item)) for item in listed(values)]
