"""What `--out` names, and whether a file that is already there may be replaced."""

import re
from collections.abc import Sequence
from pathlib import Path

from playtest.simulator.errors import InputError

# Short, as .xlsx is, or well known. The endings of v1.2, v1.2b and rules.v2 are not among them.
_FILE_SUFFIX = re.compile(
    r"\.(?!v\d)([a-z][a-z\d]{0,3}|7z|arrow|duckdb|excel|feather|ipynb|jsonl|markdown|ndjson|numbers|pages|parquet"
    r"|pickle|sqlite3?)"
)


def named_file(out: Path | None, kinds: Sequence[str]) -> Path | None:
    """Return `out` if it names a file, and None if it names a folder. Refuse a suffix that is not in `kinds`."""
    if out is None or out.is_dir() or not _FILE_SUFFIX.fullmatch(out.suffix.lower()):
        return None
    if out.suffix.lower() not in kinds:
        files = f", or a file that ends in {' or '.join(kinds)}" if kinds else ""
        raise InputError(
            f"This command writes no {out.suffix} file: give --out a folder{files}."
            f" If {out} is meant as a folder, make it first."
        )
    return out


def refuse_to_replace(path: Path, overwrite: bool) -> None:
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError(
            f"{path} already exists: choose another --out{'' if path.is_dir() else ', or add --overwrite'}."
        )
