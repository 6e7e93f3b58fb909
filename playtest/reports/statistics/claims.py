"""A claim is data: a quantity at each skill level, and the band that it is held against.

A sentence and its badge are both read from one claim, so they cannot disagree.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from playtest.simulator.batch.estimates import Estimate

HOLDS, PARTLY, UNCONFIRMED, DEPENDS = "holds", "partly confirmed", "not confirmed", "depends on who plays"
_ENOUGH_LEVELS = 3


class Position(IntEnum):
    ABOVE = 0
    BELOW = 1
    INSIDE = 2
    UNCLEAR = 3


@dataclass(frozen=True)
class Band:
    least: float
    most: float

    @classmethod
    def around(cls, tolerance: float, centre: float = 0) -> "Band":
        return cls(centre - tolerance, centre + tolerance)

    def side(self, estimate: Estimate) -> Position:
        """Say where the whole interval lies."""
        if estimate.low > self.most:
            return Position.ABOVE
        if estimate.high < self.least:
            return Position.BELOW
        return Position.INSIDE if self.least <= estimate.low and estimate.high <= self.most else Position.UNCLEAR

    def rules_out(self, estimate: Estimate, side: Position) -> bool:
        """Say whether no part of the interval lies on a side."""
        if side == Position.INSIDE:
            return self.side(estimate) in (Position.ABOVE, Position.BELOW)
        return estimate.high <= self.most if side == Position.ABOVE else estimate.low >= self.least


@dataclass(frozen=True)
class Claim:
    levels: Mapping[str, Estimate]
    """This holds the quantity at each skill level."""
    quoted: str
    """The sentence speaks for this level."""
    band: Band

    @property
    def estimate(self) -> Estimate:
        return self.levels[self.quoted]

    @property
    def side(self) -> Position:
        return self.band.side(self.estimate)

    @property
    def agreeing(self) -> list[str]:
        """These levels, the quoted one among them, would each give its verdict by themselves."""
        if self.side == Position.UNCLEAR:
            return []
        return [level for level, estimate in self.levels.items() if self.band.side(estimate) == self.side]

    @property
    def against(self) -> list[str]:
        """These levels rule the verdict out. While there is none, they are those whose own verdicts differ."""
        if self.side == Position.UNCLEAR:
            sides = {level: self.band.side(estimate) for level, estimate in self.levels.items()}
            clear = [level for level in sides if sides[level] != Position.UNCLEAR and level != self.quoted]
            return clear if len({sides[level] for level in clear}) > 1 else []
        return [level for level, estimate in self.levels.items() if self.band.rules_out(estimate, self.side)]

    @property
    def reversing(self) -> list[str]:
        """These levels lie wholly on the far side of the band from the quoted one."""
        far = {Position.ABOVE: Position.BELOW, Position.BELOW: Position.ABOVE}.get(self.side)
        return [level for level, estimate in self.levels.items() if self.band.side(estimate) == far]

    @property
    def status(self) -> str:
        if self.against:
            return DEPENDS
        if len(self.agreeing) >= _ENOUGH_LEVELS:
            return HOLDS
        return PARTLY if self.agreeing[1:] else UNCONFIRMED

    @property
    def is_confirmed(self) -> bool:
        """A change may be recommended on it: it holds, or too few levels played for that and all of them agree."""
        return not self.against and len(self.agreeing) >= min(_ENOUGH_LEVELS, len(self.levels))
