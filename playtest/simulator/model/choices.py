"""The options of a game's questions, as studies know them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.jit import Record, compiled
from playtest.simulator.model.records import MAX_OPTIONS

NOT_FOLLOWED = -1


@dataclass(frozen=True)
class KnownOption:
    question: str
    label: str
    question_code: int
    code: int
    """Compiled code knows the question and the option by these. No two options share a code, and neither is 0."""


def trial_following(codes: Sequence[int], halfway: int = 0, is_trying: bool = False) -> tuple[Any, ...]:
    """Return the fields of a `CHOICE_TRIAL`. The codes must be in rising order."""
    return len(codes), [*codes, *[0] * (MAX_OPTIONS - len(codes))], halfway, is_trying, 0, 0


@compiled
def position_of(trial: Record, code: int) -> int:
    """Find a code among those that a `CHOICE_TRIAL` follows."""
    low, high = 0, trial.count
    while low < high:
        middle = (low + high) // 2
        if trial.codes[middle] < code:
            low = middle + 1
        else:
            high = middle
    return low if low < trial.count and trial.codes[low] == code else NOT_FOLLOWED
