"""The disk cache: checksummed files, written atomically, and simply absent when anything is wrong with them."""

import contextlib
import functools
import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from playtest.simulator.files.atomic import write_bytes

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_KEPT_FOR_SECONDS = 60 * 24 * 3600
_SUFFIX, _LOCK_SUFFIX = ".playtest-cache", ".playtest-lock"
_LONGEST_MAKING = 120  # seconds


def folder() -> Path:
    return Path(os.environ.get("PLAYTEST_CACHE") or platformdirs.user_cache_dir("playtest", appauthor=False))


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def _path(key: str) -> Path:
    return folder() / (key + _SUFFIX)


def has(key: str) -> bool:
    return os.path.exists(_path(key))


@contextlib.contextmanager
def making(key: str, patience: float = _LONGEST_MAKING) -> Iterator[bool]:
    """Hold a lock that keeps other processes from making the same file.

    Wait up to `patience` seconds for the lock, then yield whether another process still holds it.
    """
    import filelock

    lock, by_another = filelock.FileLock(folder() / (key + _LOCK_SUFFIX)), False
    try:
        lock.acquire(patience)
    except (OSError, NotImplementedError) as error:  # a folder without locks only costs some work twice
        by_another = isinstance(error, filelock.Timeout)
    try:
        yield by_another
    finally:
        if lock.is_locked:
            lock.release()
            with contextlib.suppress(OSError):
                os.unlink(lock.lock_file)


def is_being_made(key: str) -> bool:
    with making(key, patience=0) as by_another:
        return by_another


def load(key: str) -> bytes | None:
    path = _path(key)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def drop(key: str) -> None:
    with contextlib.suppress(OSError):
        _path(key).unlink()


@functools.cache
def _drop_unused(place: Path) -> None:
    for old in place.glob("*" + _SUFFIX):
        with contextlib.suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_FOR_SECONDS:
                old.unlink()


def save(key: str, content: bytes) -> bool:
    """Store a file. The first time, also drop those that nothing has used for two months.

    Return False if the folder cannot be written.
    """
    try:
        folder().mkdir(parents=True, exist_ok=True)
        write_bytes(_path(key), _checksum(key, content) + content)
    except OSError:
        return False
    _drop_unused(folder())
    return True
