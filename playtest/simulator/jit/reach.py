"""What a user's code could do as it plays that no fingerprint of it would show."""

import re
from dataclasses import dataclass
from typing import Self

from playtest.simulator.jit.fingerprint import Fingerprint

_UNSEEDED_LUCK = re.compile(r"(_?random|numpy\.random|secrets|os\.urandom)\b")
_SELF_CONTAINED = re.compile(
    r"(None|print|builtins|_?(abc|bisect|collections|functools|heapq|operator|random|statistics|thread)|c?math|copy"
    r"|dataclasses|decimal|enum|fractions|itertools|numba|numpy|playtest|secrets|time|types|typing)\b|$"
)
_NUMPYS_READERS = re.compile(r"numpy\b.*\b(load|loadtxt|genfromtxt|fromfile|fromregex|memmap|open_memmap|_npyio_impl)$")


@dataclass(frozen=True)
class Reach:
    digest: str = ""
    """This is the digest of the code's fingerprint."""
    may_read_files: bool = False
    """This is true unless the code keeps to libraries that are known not to read files.

    Any other library might open one without Python's knowledge.
    """
    takes_unseeded_luck: bool = False
    names: frozenset[str] = frozenset()
    """The code holds these names and strings."""

    @classmethod
    def of(cls, subject: object) -> Self:
        code = Fingerprint(subject)
        libraries = code.outside - code.users_modules
        may_read_files = any(not _SELF_CONTAINED.match(name) or _NUMPYS_READERS.match(name) for name in libraries)
        return cls(code.digest, may_read_files, any(map(_UNSEEDED_LUCK.match, libraries)), frozenset(code.names))

    def remarks(self, origin: str) -> list[str]:
        if self.takes_unseeded_luck:
            return [f"{origin}: games will not repeat from their seed. Take all luck from random_below."]
        return []
