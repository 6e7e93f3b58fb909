"""Importing a user's Python file, and pointing to the line when their code goes wrong."""

import contextlib
import functools
import os
import sysconfig
import traceback
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, PlaytestError, RuleError
from playtest.simulator.files.neighbours import Neighbourhood
from playtest.simulator.files.text_files import FILE_FORMAT, check_format, located, read_text

_STANDARD_LIBRARY = os.path.normcase(sysconfig.get_path("stdlib")) + os.sep
_PACKAGE = Path(__file__).resolve().parents[2]
SHELF = _PACKAGE / "shelf"
"""The games here ship with playtest, but are written and treated just as a user's are."""


@dataclass(frozen=True)
class UserCode:
    module: types.ModuleType
    sources: dict[str, str]
    """This holds the text of the file, and of each file beside it that it imported."""


def _is_on_the_shelf(filename: str | None) -> bool:
    return Path(str(filename)).resolve().parent == SHELF


@functools.cache
def is_library_file(filename: str | None) -> bool:
    path = os.path.normcase(filename or "<frozen")
    installed = not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))
    return (installed or path.startswith((_STANDARD_LIBRARY, "<frozen"))) and not _is_on_the_shelf(filename)


def _is_playtests(filename: str | None) -> bool:
    return _PACKAGE in Path(str(filename)).resolve().parents and not _is_on_the_shelf(filename)


@functools.cache
def is_users(filename: str | None) -> bool:
    return not is_library_file(filename) and not _is_playtests(filename)


def where_raised(error: BaseException, fallback: str) -> str:
    """Name the innermost file and line of the user's own code in a traceback, or return `fallback` if there is none."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}"
    if isinstance(error, RuleError) and error.place:
        return error.place
    own = [(file, line) for file, line in _lines_of(error) if is_users(file) and Path(file).suffix == ".py"]
    return "{}, line {}".format(*own[-1]) if own else fallback


def _lines_of(error: BaseException) -> list[tuple[str, int]]:
    return [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]


def _innermost_line(error: BaseException) -> tuple[str, int]:
    """Return a traceback's innermost file and line. Libraries are skipped, as they only do as they are told."""
    lines = [(file, line) for file, line in _lines_of(error) if _is_playtests(file) or is_users(file)]
    return lines[-1] if lines else (__file__, 0)


def raised_by_playtest(error: BaseException) -> bool:
    return _is_playtests(_innermost_line(error)[0])


def own_fault(error: BaseException) -> PlaytestError:
    """Return the error to show for an exception that playtest did not mean to raise.

    It takes the blame, so that the designer does not go looking in their own files.
    """
    file, line = _innermost_line(error)
    place = f"{Path(file).name}:{line}"
    return PlaytestError(f"playtest failed at {place}, through a fault of its own ({describe_exception(error)}).")


def describe_exception(error: BaseException) -> str:
    if isinstance(error, RuleError):
        return str(error)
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
