"""A figure that a game's own rules record. Its numbers are in each row, under `recorded.numbers`."""

import re
from dataclasses import dataclass

import numpy as np

from playtest.simulator.files.columns import simplified

LARGEST_RECORDED = 100_000
"""The squares of many games' numbers must add up without overflow. A number beyond this was never recorded."""


@dataclass(frozen=True)
class Recorded:
    name: str
    is_by_seat: bool
    start: int
    """Its numbers begin at this position among those of all the figures."""

    @property
    def column(self) -> str:
        return re.sub(r"\W+", "_", simplified(self.name)).strip("_")

    def numbers_in(self, rows: np.ndarray, players: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the numbers, with a column for each seat or only one, and whether each of them was recorded."""
        numbers = rows["recorded"]["numbers"][:, self.start : self.start + (players if self.is_by_seat else 1)]
        return numbers, abs(numbers) <= LARGEST_RECORDED
