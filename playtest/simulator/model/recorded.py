"""The figures that a game's own rules record, and the endings that they name. Each row has them under `recorded`."""

import re
from dataclasses import dataclass

import numpy as np

from playtest.simulator.files.columns import simplified

LARGEST_RECORDED = 100_000
"""The squares of many games' numbers must add up without overflow. A number beyond this was never recorded."""


def _column_for(name: str) -> str:
    return re.sub(r"\W+", "_", simplified(name)).strip("_")


@dataclass(frozen=True)
class Reason:
    """A reason is what the rules give as `because` when they end a game."""

    text: str
    code: int
    """A row's `recorded.because` has this."""

    @property
    def column(self) -> str:
        return f"because_{_column_for(self.text)}"


@dataclass(frozen=True)
class Recorded:
    name: str
    is_by_seat: bool
    start: int
    """Its numbers begin at this position among those of all the figures."""

    @property
    def column(self) -> str:
        return _column_for(self.name)

    def numbers_in(self, rows: np.ndarray, players: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the numbers, with a column for each seat or only one, and whether each of them was recorded."""
        numbers = rows["recorded"]["numbers"][:, self.start : self.start + (players if self.is_by_seat else 1)]
        return numbers, abs(numbers) <= LARGEST_RECORDED
