"""Changing a file so that readers see the old one or the new one, never half of either."""

import contextlib
import functools
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from playtest.simulator.errors import PlaytestError

DRAFT_PREFIX = ".playtest-draft-"
_PAUSES = (0, 0.01, 0.05, 0.2, 0.5)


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
    """Before changing several files. Renaming one to itself does nothing, but fails as replacing it would."""
    for path in paths:
        if path.exists():
            _change(path, functools.partial(path.replace, path))


def remove(paths: Iterable[Path]) -> None:
    """All of them, or none if one is in use."""
    paths = list(paths)
    refuse_if_in_use(paths)
    for path in paths:
        _change(path, functools.partial(path.unlink, missing_ok=True))


@contextlib.contextmanager
def replacing(path: Path, workspace: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` once the block ends without an error."""
    draft = (workspace or path.parent) / f"{DRAFT_PREFIX}{secrets.token_hex(6)}{path.suffix}"
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        _change(path, lambda: draft.replace(path))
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
