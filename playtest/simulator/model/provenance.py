"""Which playtest this is, exactly. Chunks played by different code must never be added together."""

import functools
import hashlib
from pathlib import Path


@functools.cache
def code_version() -> str:
    package = Path(__file__).resolve().parents[2]
    files = sorted((path for path in package.rglob("*") if path.suffix in (".py", ".toml", ".net")), key=Path.as_posix)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)).hexdigest()[:16]
