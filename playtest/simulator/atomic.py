"""Writing a file so that readers see the old one or the new one, never half of either."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

DRAFT_PREFIX = ".playtest-draft-"


@contextlib.contextmanager
def replacing(path: Path, workspace: Path | None = None) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` once the block ends without an error."""
    draft = (workspace or path.parent) / f"{DRAFT_PREFIX}{secrets.token_hex(6)}{path.suffix}"
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
