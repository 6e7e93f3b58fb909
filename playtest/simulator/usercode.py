"""Importing a user's Python file without letting it clash with, or linger among, other modules."""

import sys
import traceback
import types
from dataclasses import dataclass
from pathlib import Path

from playtest.simulator.errors import InputError
from playtest.simulator.jit.fingerprint import is_library_file
from playtest.simulator.textfiles import FILE_FORMAT, check_format, located, read_text

_PACKAGE = Path(__file__).resolve().parents[1]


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


def import_file(path: Path) -> UserCode:
    """Run a file as a module. Neither it nor its neighbours stay in `sys.modules`, so they are pickled by value."""
    source = read_text(path)
    module = types.ModuleType(f"playtest_user_{path.stem}")
    module.__file__ = str(path)
    folder = path.resolve().parent
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sources = {path.name: source}
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module
    sys.dont_write_bytecode = True  # a .pyc misses an edit made within the same second
    try:
        exec(compile(source, str(path), "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise InputError(f"{where_raised(error, str(path))}: {describe_exception(error)}") from None
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        del sys.modules[module.__name__]
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and file.endswith(".py") and is_users(file) and folder in Path(file).resolve().parents:
                sources[Path(file).resolve().relative_to(folder).as_posix()] = read_text(Path(file))
                del sys.modules[name]
    with located(str(path)):
        check_format(getattr(module, "PLAYTEST_FORMAT", FILE_FORMAT))
    return UserCode(module, sources)
