"""Starting a second Python that sees the same playtest."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any


def start_python(function: Callable[..., None], *numbers: int, **streams: Any) -> subprocess.Popen[bytes]:
    """Call a module's function in it. A terminal's Ctrl-C does not reach it, so the caller must end it."""
    code = f"from {function.__module__} import {function.__name__}; {function.__name__}(*{numbers})"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **streams,
    )
