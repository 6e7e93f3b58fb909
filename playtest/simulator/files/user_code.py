"""Importing a user's Python file, and pointing to the line when their code goes wrong."""

import contextlib
import re
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, PlaytestError, PlaytestWarning
from playtest.simulator.files.neighbours import Neighbourhood
from playtest.simulator.files.text_files import FILE_FORMAT, check_format, located, read_text
from playtest.simulator.jit import CompileError, Entry
from playtest.simulator.jit.fingerprint import is_library_file

_UNSEEDED_LUCK = re.compile(r"(_?random|numpy\.random|secrets|os\.urandom)\b")
_PACKAGE = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class UserCode:
    module: types.ModuleType
    sources: dict[str, str]
    """The text of the file, and of each file beside it that it imported."""


def is_users(filename: str | None) -> bool:
    return not is_library_file(filename) and _PACKAGE not in Path(str(filename)).resolve().parents


def where_raised(error: BaseException, fallback: str) -> str:
    """The innermost file and line of the user's own code in a traceback."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
    inner = [frame for frame in frames[::-1] if Path(frame.filename).suffix == ".py"]
    return f"{inner[0].filename}, line {inner[0].lineno}" if inner else fallback


def describe_exception(error: BaseException) -> str:
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def origin_of(function: Callable[..., Any]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


@contextlib.contextmanager
def faults_located(circumstance: Callable[[], str]) -> Iterator[None]:
    """Turn an exception that passes through a user's code into a sentence with its file and line."""
    try:
        yield
    except PlaytestError:
        raise
    except Exception as error:
        if place := where_raised(error, ""):
            raise PlaytestError(f"{place}: {describe_exception(error)} ({circumstance()}).") from error
        raise


def compile_problem(entry: Entry, origin: str) -> tuple[str, str] | None:
    """Compile a user's code. If numba cannot, give the line that it objects to and the first of its reasons."""
    outside = entry.fingerprint.outside
    if any(map(_UNSEEDED_LUCK.match, outside)):
        problem = f"{origin}: games will not repeat from their seed. Take all luck from random_below."
        warnings.warn(problem, PlaytestWarning, stacklevel=1)
    if "print" in outside:
        return origin, "it prints"
    try:
        _ = entry.address
    except CompileError as error:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    else:
        return None
    # numba tells of the innermost function first, under a heading for each of its callers.
    places = re.findall(r'File "([^"<]+)", line (\d+)', text) + re.findall(r" at (\S+\.py) \((\d+)\)", text)
    own = [f"{file}, line {line}" for file, line in places if is_users(file)]
    innermost = text.rpartition("mode pipeline")[2].partition("\n")[2] if "mode pipeline" in text else text
    first_line = innermost.strip().partition("\n")[0] or "unsupported"
    reason = re.split(r" of type | found for signature|: Cannot determine", first_line)[0]
    return own[0] if own else origin, reason[:100].rstrip(".:")


def import_file(path: Path) -> UserCode:
    """Run a file as a module. Neither it nor its neighbours stay in `sys.modules`, so they are pickled by value."""
    read_text(path)  # so that a missing file is not taken for a fault in it
    module = types.ModuleType(f"playtest_user_{path.stem}")
    module.__file__ = str(path)
    neighbourhood = Neighbourhood(path.resolve().parent, is_users)
    try:
        neighbourhood.run(module)
    except (Exception, SystemExit) as error:
        problem = error if isinstance(error, InputError) else describe_exception(error)
        raise InputError(f"{where_raised(error, str(path))}: {problem}") from None
    with located(str(path)):
        check_format(getattr(module, "PLAYTEST_FORMAT", FILE_FORMAT))
    return UserCode(module, neighbourhood.sources)
