"""What goes wrong, in the command line's words."""

import warnings
from collections.abc import Iterable

_MOST_SHOWN = 10


class Error(Exception):
    """The base of stallscope's exceptions."""


class InputError(Error):
    """Bad input or usage, which the caller can put right. The command line exits with 2."""


class PluginError(Error):
    """A fault in stallscope or in a plugin. The command line exits with 3."""


class InputWarning(UserWarning):
    """An input that failed while others did not, or anything else of which the command line warns."""


def is_no_match(error: str) -> bool:
    """Whether the message says that `kernel` or `launch` kept nothing."""
    return error.endswith("no launch matches")


def warn_of(diagnostics: Iterable[tuple[str, str]], stacklevel: int) -> None:
    """Issues the first few errors and warnings. `stacklevel` counts from the caller."""
    by_severity = sorted(diagnostics, key=lambda entry: (entry[0] != "error", "Cannot be trusted: " not in entry[1]))
    messages = [message for severity, message in by_severity if severity != "note"]
    if len(messages) > _MOST_SHOWN:
        messages[_MOST_SHOWN:] = [f'{len(messages) - _MOST_SHOWN} more are in result["diagnostics"]']
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=stacklevel + 1)
