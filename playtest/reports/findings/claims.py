"""A claim is data: a quantity at each skill level, and the band that it is held against.

Its verdict and its badge are both read from that data, and no badge is made anywhere else, so they cannot disagree.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from playtest.reports.findings.prose import listed, number, wins
from playtest.reports.findings.sections import RATE, Finding, Row, rows_where
from playtest.reports.statistics.intervals import estimate_in
from playtest.simulator.batch.estimates import Estimate

HOLDS, DEPENDS, UNCONFIRMED = "holds", "depends on who plays", "not confirmed"
CASUAL = "casual"
"""The level that stands for most tables, and so is always given beside the quoted one."""
_ENOUGH_LEVELS = 3
_MOST_NAMED = 7


Title = Callable[[str], str]
"""From a strategy's name to what sentences call it."""


class Side(IntEnum):
    ABOVE = 0
    BELOW = 1
    INSIDE = 2
    UNCLEAR = 3


class Wording(NamedTuple):
    """The verdict in words, for each `Side`."""

    above: str
    below: str
    inside: str
    unclear: str


EFFECT = Wording("helps", "hurts", "matters little", "may or may not matter")


@dataclass(frozen=True)
class Band:
    least: float
    most: float

    @classmethod
    def around(cls, tolerance: float, centre: float = 0) -> "Band":
        return cls(centre - tolerance, centre + tolerance)

    def side(self, estimate: Estimate) -> Side:
        """Where the whole interval lies."""
        if estimate.low > self.most:
            return Side.ABOVE
        if estimate.high < self.least:
            return Side.BELOW
        return Side.INSIDE if self.least <= estimate.low and estimate.high <= self.most else Side.UNCLEAR

    def rules_out(self, estimate: Estimate, side: Side) -> bool:
        """Whether no part of the interval lies on a side."""
        if side == Side.INSIDE:
            return self.side(estimate) in (Side.ABOVE, Side.BELOW)
        return estimate.high <= self.most if side == Side.ABOVE else estimate.low >= self.least


@dataclass(frozen=True)
class Claim:
    subject: str
    wording: Wording
    levels: Mapping[str, Estimate]
    """The quantity, at each skill level."""
    quoted: str
    """The level that the sentence speaks for."""
    band: Band
    evidence: str = ""
    """What follows the verdict: figures, and no further judgement. By default, the quantity as a change in wins."""
    unit: str = RATE
    quantity: str = "The figure"

    @property
    def side(self) -> Side:
        return self.band.side(self.levels[self.quoted])

    @property
    def verdict(self) -> str:
        return f"{self.subject} {self.wording[self.side]}"

    @property
    def sentence(self) -> str:
        return self.verdict + (self.evidence or f": {wins(self.levels[self.quoted])}.")

    @property
    def _for(self) -> list[str]:
        if self.side == Side.UNCLEAR:
            return []
        return [level for level, estimate in self.levels.items() if self.band.side(estimate) == self.side]

    @property
    def against(self) -> list[str]:
        """While the quoted level has no verdict: the levels whose own verdicts differ among themselves."""
        if self.side == Side.UNCLEAR:
            sides = {level: self.band.side(estimate) for level, estimate in self.levels.items()}
            clear = [level for level in sides if sides[level] != Side.UNCLEAR and level != self.quoted]
            return clear if len({sides[level] for level in clear}) > 1 else []
        return [level for level, estimate in self.levels.items() if self.band.rules_out(estimate, self.side)]

    @property
    def status(self) -> str:
        return DEPENDS if self.against else HOLDS if len(self._for) >= _ENOUGH_LEVELS else UNCONFIRMED

    def _agreement(self, title: Title) -> str:
        def play(levels: Sequence[str]) -> str:
            return f"{listed([title(level) for level in levels])} play"

        if self.against:
            how = "it differs between" if self.side == Side.UNCLEAR else "it is not so for"
            return f"This depends on who plays: {how} {play(self.against)}."
        if not self._for:
            return ""
        unknown = [level for level in self.levels if level not in self._for]
        opening = "This holds for" if self.status == HOLDS else "So far this is shown only for"
        return f"{opening} {play(self._for)}." + (f" It is not clear for {play(unknown)}." if unknown else "")

    def _other_figures(self, title: Title) -> str:
        """Of casual play, and of each level that disagrees or whose interval is clearly apart from the quoted one."""
        quoted, scale = self.levels[self.quoted], 100 if self.unit == RATE else 1
        signed = self.band.least < 0 or self.band.most == 0
        figures = [
            f"{number(scale * estimate.value, signed=signed)} \u00b1{number(scale * estimate.margin)}"
            f" for {title(level)}"
            for level, estimate in self.levels.items()
            if estimate.low > quoted.high
            or estimate.high < quoted.low
            or level in self.against
            or level == CASUAL != self.quoted
        ]
        return f"{self.quantity} is {listed(figures)}." if figures else ""

    def finding(self, title: Title = str) -> Finding:
        return Finding(self.sentence, self.status, f"{self._agreement(title)} {self._other_figures(title)}".strip())


def by_level(rows: Sequence[Row]) -> dict[str, Estimate]:
    return {row["strategy"]: estimate_in(row) for row in rows}


def jointly(text: str, parts: Mapping[str, Claim], noun: str, title: Title = str) -> Finding:
    """For a sentence that sums up several claims, by name. It has a badge only if every one of them has that badge."""
    by_status: dict[str, list[str]] = {HOLDS: [], DEPENDS: [], UNCONFIRMED: []}
    for name, claim in parts.items():
        by_status[claim.status].append(name)
    found = {status: names for status, names in by_status.items() if names}
    if not found:
        return Finding(text)
    if list(found) == [DEPENDS]:
        levels = dict.fromkeys(title(level) for claim in parts.values() for level in claim.against)
        return Finding(
            text, DEPENDS, f"This depends on who plays: some of it is not so for {listed(list(levels))} play."
        )
    briefly = len(parts) > _MOST_NAMED or sum(map(len, parts)) > 60
    clauses = [
        f"{'is ' * (status == UNCONFIRMED)}{status}"
        + (f" for {len(names)} of the {len(parts)}" if briefly else f" with {listed(names)}{noun}") * (len(found) > 1)
        for status, names in found.items()
    ]
    return Finding(text, next(iter(found)) if len(found) == 1 else "", f"Across skill levels this {listed(clauses)}.")


def casual_beside(rows: Sequence[Row], quoted: str) -> list[Row]:
    """Casual play's rows, unless that is the level which is quoted."""
    return [] if quoted == CASUAL else rows_where(rows, strategy=CASUAL)
