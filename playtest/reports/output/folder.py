"""A results folder: owned by one run, written by one process, and picked up again after an interruption."""

import contextlib
import itertools
import json
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.atomic import DRAFT_PREFIX, remove, write_text

FORMAT = 1
MANIFEST = "manifest.json"
DEFAULT_PARENT = Path("playtest-out")
PROGRESS = ".playtest-progress"
PART_PREFIX = ".playtest-rows-"
_LOCK = ".playtest-lock"
_READS_FILES = "since your code may read a file as it plays, and not only at the top of its own"


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8-sig"))
    except OSError:
        raise InputError(f"{folder} holds no playtest results: it has no {MANIFEST}.") from None
    except ValueError:
        raise InputError(f"{folder / MANIFEST} is damaged: copy it again, or use another folder.") from None
    if not isinstance(manifest, dict) or "playtest_format" not in manifest:
        raise InputError(f"{folder / MANIFEST} was not written by playtest: use another folder.")
    if manifest["playtest_format"] != FORMAT:
        raise InputError(
            f"{folder} has results of format {manifest['playtest_format']}: upgrade playtest to read them."
        )
    return manifest


class Folder:
    """A folder holds the results of one run. `run` identifies what was asked, apart from the seed."""

    def __init__(self, path: Path, run: str) -> None:
        self.path, self.run = path, run
        self.earlier: dict[str, Any] | None = None
        """This is the manifest that the same command left here, if there is one."""
        self.owned: list[str] = []

    def same_run(self, manifest: dict[str, Any], seed: int | None) -> bool:
        return (
            manifest.get("run") == self.run
            and seed in (None, manifest.get("seed"))
            and isinstance(manifest.get("seed"), int)
        )

    def save(self, content: dict[str, Any]) -> None:
        manifest = {"playtest_format": FORMAT, **content, "run": self.run, "files": self.owned}
        write_text(self.path / MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))

    def remove_working_files(self) -> None:
        patterns = (f"{PROGRESS}*", f"{PART_PREFIX}*", f"{DRAFT_PREFIX}*")
        remove(file for pattern in patterns for file in self.path.glob(pattern))

    def abandon(self) -> None:
        """Remove what the run put here. If that empties the folder, it goes when it is closed."""
        self.remove_working_files()
        remove([self.path / MANIFEST])

    def claim(self, seed: int | None, patterns: Sequence[str], overwrite: bool, may_read_files: bool) -> None:
        manifest = read_manifest(self.path) if (self.path / MANIFEST).exists() else None
        if manifest and self.same_run(manifest, seed):
            is_complete = manifest.get("status") == "complete"
            if not may_read_files and not (overwrite and is_complete):
                self.earlier, self.owned = manifest, list(manifest.get("files", []))
                return
            if is_complete and not overwrite:
                raise InputError(f"The result in {self.path} may be out of date, {_READS_FILES}: add --overwrite.")
            if not is_complete:
                warnings.warn(f"The run in {self.path} begins again, {_READS_FILES}.", PlaytestWarning, stacklevel=1)
                overwrite = True
        clashes = [file for pattern in patterns for file in self.path.glob(pattern)]
        if (manifest or clashes) and not overwrite:
            held = "another run's results" if manifest else f"a file named {clashes[0].name}"
            raise InputError(f"{self.path} holds {held}: choose another --out, or add --overwrite.")
        names = [*manifest.get("files", []), MANIFEST] if manifest else []
        remove(self.path / name for name in names if Path(str(name)).name == name)
        self.remove_working_files()


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Make and lock the folder for the block. If it ends up without a manifest, it is left as it was found."""
    try:
        ours = not path.exists() or (path / MANIFEST).exists()
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK)
        lock.acquire(timeout=0)
    except Timeout:
        raise
    except OSError as error:
        raise InputError(f"Cannot write to the folder {path} ({error.strerror}): choose another with --out.") from None
    try:
        yield
    finally:
        lock.release()
        if not (path / MANIFEST).exists():
            with contextlib.suppress(OSError):
                (path / _LOCK).unlink(missing_ok=True)
                if ours:
                    path.rmdir()


def _default_paths(name: str, run: str, seed: int | None) -> Iterator[tuple[Path, bool]]:
    """Yield the unfinished folders of the same command, and then unused names.

    Each path comes with a flag that says whether the folder must be new.
    """
    for path in sorted(DEFAULT_PARENT.glob(f"{name}*/{PROGRESS}")):
        with contextlib.suppress(InputError):
            manifest = read_manifest(path.parent)
            if manifest.get("status") == "partial" and Folder(path.parent, run).same_run(manifest, seed):
                yield path.parent, False
    for number in itertools.count(1):
        path = DEFAULT_PARENT / (name if number == 1 else f"{name}-{number}")
        if not path.exists():
            yield path, True


@contextlib.contextmanager
def open_folder(
    out: Path | None,
    name: str,
    run: str,
    seed: int | None,
    patterns: Sequence[str],
    overwrite: bool,
    may_read_files: bool,
) -> Iterator[Folder]:
    """Lock and claim the folder `out`, or else a default one, for the length of the block.

    `patterns` match the files that the run may write, which must not be the user's own.
    """
    if out and (out / MANIFEST).exists():
        read_manifest(out)  # so that a folder that is not playtest's is refused before a lock is left in it
    for path, new in [(out, False)] if out else _default_paths(name, run, seed):
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(_locked(path))
            except Timeout:
                if out:
                    raise InputError(
                        f"Another playtest is writing to {path}: wait for it, or choose another --out."
                    ) from None
                continue
            if new and (path / MANIFEST).exists():  # another process got there first
                continue
            folder = Folder(path, run)
            folder.claim(seed, patterns, overwrite, may_read_files)
            yield folder
            return
