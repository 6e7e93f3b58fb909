"""Changing a file so that readers see the old one or the new one, never half of either."""

import contextlib
import functools
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from playtest.simulator.errors import PlaytestError

DRAFT_PREFIX = ".playtest-draft-"
_PAUSES = (0, 0.01, 0.05, 0.2, 0.5)
_ANYONES, _OWNERS = 0o666, 0o600
_modes_of_removed: dict[Path, int] = {}


class FileInUse(PlaytestError, OSError):
    """Windows will not replace or delete a file that a viewer has open."""


def _change(path: Path, action: Callable[[], object]) -> None:
    for pause in _PAUSES:  # virus scanners and indexers hold a new file for a moment
        time.sleep(pause)
        with contextlib.suppress(PermissionError):
            action()
            return
    raise FileInUse(f"{path} is open in another program, or read-only: close it, then repeat the command to go on.")


def refuse_if_in_use(paths: Iterable[Path]) -> None:
    """Raise `FileInUse` if any of the files is in use. Call this before changing several files together.

    Renaming a file to itself does nothing, but fails just as replacing it would.
    """
    for path in paths:
        if path.exists():
            _change(path, functools.partial(path.replace, path))


def remove(paths: Iterable[Path]) -> None:
    """Delete all of the files, or none if one is in use.

    If this process later writes a file in the place of one of them, the new file gets the old one's mode.
    """
    paths = list(paths)
    refuse_if_in_use(paths)
    for path in paths:
        if not path.is_symlink() and (mode := _mode_of(path.resolve())) is not None:
            _modes_of_removed[path.resolve()] = mode
        _change(path, functools.partial(path.unlink, missing_ok=True))


def _mode_of(path: Path) -> int | None:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else _modes_of_removed.get(path)


@contextlib.contextmanager
def replacing(path: Path, workspace: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` once the block ends without an error.

    If that is a link, the link stays and its target is replaced. The new file is as private as the old one.
    """
    target = Path(os.path.realpath(path))
    folder = workspace if workspace and not path.is_symlink() else target.parent  # a link may lead to another disk
    # It is absolute, since Arrow reads a name such as ~old as somebody's home folder.
    draft = folder.absolute() / f"{DRAFT_PREFIX}{secrets.token_hex(6)}{path.suffix}"
    try:
        mode = _mode_of(target)
        draft.touch(_ANYONES if mode is None else _OWNERS)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if mode is not None:
            with contextlib.suppress(PermissionError):  # as on a memory stick, which has no modes
                draft.chmod(mode | stat.S_IWUSR if os.name == "nt" else mode)
        _change(path, lambda: draft.replace(target))
    except OSError as error:
        if error.errno:  # name the user's file, since the draft will be gone
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
