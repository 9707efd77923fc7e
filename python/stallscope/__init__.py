"""Why a GPU or CPU kernel is slow, on which line, and what fixing it would gain.

>>> result = stallscope.analyze("report.ncu-rep")
>>> result["findings"].to_pandas()
>>> result.write("report.html")
"""

import os
from pathlib import Path

from . import _engine
from ._api import analyze, diff, find_inputs, load, loads, merge, run, trend
from ._errors import Error, InputError, InputWarning, PluginError
from ._result import Result

__all__ = [
    "Error",
    "InputError",
    "InputWarning",
    "PluginError",
    "Result",
    "analyze",
    "diff",
    "find_inputs",
    "load",
    "loads",
    "merge",
    "run",
    "trend",
]
__version__ = _engine.version

_engine.locate_installation(os.fsencode(Path(__file__).parent))
