"""An option of one of a game's questions, as studies know it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KnownOption:
    question: str
    label: str
    question_code: int
    code: int
    """Compiled code knows the question and the option by these. No two options share a code, and neither is 0."""
