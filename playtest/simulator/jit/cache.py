"""The disk cache: checksummed files, written atomically, and simply absent when anything is wrong with them."""

import contextlib
import hashlib
import os
import time
from pathlib import Path

import platformdirs

from playtest.simulator.files.atomic import write_bytes

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_KEPT_FOR_SECONDS = 60 * 24 * 3600
_SUFFIX = ".playtest-cache"


def folder() -> Path:
    return Path(os.environ.get("PLAYTEST_CACHE") or platformdirs.user_cache_dir("playtest", appauthor=False))


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def load(key: str) -> bytes | None:
    path = folder() / (key + _SUFFIX)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def save(key: str, content: bytes) -> bool:
    """Store a file, and drop those that nothing has used for two months. False if the folder cannot be written."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        write_bytes(folder() / (key + _SUFFIX), _checksum(key, content) + content)
    except OSError:
        return False
    for old in folder().glob("*" + _SUFFIX):
        with contextlib.suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_FOR_SECONDS:
                old.unlink()
    return True
