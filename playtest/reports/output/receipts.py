"""Knowing a lone file again as a run's own. A CSV has no room for a manifest, so a receipt is kept in the cache."""

import hashlib
import json
from pathlib import Path
from typing import Any

from playtest.simulator.engine.job import digest
from playtest.simulator.jit import cache


def _key(file: Path, run: str) -> str:
    with file.open("rb") as content:
        return digest(["receipt", run, hashlib.file_digest(content, "sha256").hexdigest()])


def keep_receipt(file: Path, run: str, receipt: dict[str, Any]) -> None:
    """Record that this run wrote the file. `receipt` holds the seed, and whatever shows the result again."""
    cache.save(_key(file, run), json.dumps(receipt).encode())


def find_receipt(file: Path, run: str, seed: int | None) -> dict[str, Any] | None:
    """Return the file's receipt if the file is, byte for byte, what this run wrote. Otherwise return None."""
    kept = cache.load(_key(file, run)) if file.is_file() else None
    receipt = json.loads(kept) if kept else None
    return receipt if receipt and seed in (None, receipt["seed"]) else None
