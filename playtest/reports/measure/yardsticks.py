"""The figures of the games that ship, among which any other game can be placed.

`benchmarks/yardsticks.py` makes the file again.
"""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from playtest.reports.statistics.intervals import apart
from playtest.reports.statistics.rows import grouped
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.declaration import Game

FILE = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class Yardstick:
    """These are one game's figures with best play, at its usual number of players."""

    title: str
    kind: str
    players: int
    skill: Sequence[Estimate]
    """This has its place on the scale of skill, by each of the handicaps."""
    minutes: Estimate
    decided: Estimate | None
    """A co-operative game has none. A table that nearly always wins has no leader who ran away."""


@functools.cache
def _stored() -> list[Yardstick]:
    return [
        Yardstick(
            each["title"],
            each["kind"],
            each["players"],
            [Estimate(*figure) for figure in each["skill"]],
            Estimate(*each["minutes"]),
            Estimate(*each["decided"]) if each["decided"] else None,
        )
        for each in json.loads(FILE.read_text("utf-8"))
    ]


def yardsticks_for(game: Game) -> list[Yardstick]:
    return [each for each in _stored() if each.title != game.title]


@dataclass(frozen=True)
class Place:
    """These are a game's nearest neighbours on one scale: clearly below it, clearly above it, and neither."""

    below: Yardstick | None
    above: Yardstick | None
    alike: Yardstick | None
    share_below: float = 0
    """This share of all the yardsticks is clearly below it, and the next is clearly above."""
    share_above: float = 0


def _order(own: Sequence[Estimate], other: Sequence[Estimate], least_gap: float) -> int:
    """Return 1 or -1 if most measures clearly put a game above or below another and none says otherwise, or else 0."""
    gaps = [apart(one, theirs) for one, theirs in zip(own, other, strict=True)]
    signs = [(gap.low > least_gap) - (gap.high < -least_gap) for gap in gaps]
    if (1 in signs and -1 in signs) or 2 * abs(sum(signs)) <= len(signs):
        return 0
    return 1 if 1 in signs else -1


def place_among(
    own: Sequence[Estimate],
    others: Sequence[Yardstick],
    measures: Callable[[Yardstick], Sequence[Estimate]],
    least_gap: float = 0,
) -> Place:
    """Place a game, given one or more measures of a quality, and the same measures of each yardstick.

    A measure tells two games apart only if they surely differ by over `least_gap`.
    """

    def distance(other: Yardstick) -> float:
        return abs(sum(one.value - theirs.value for one, theirs in zip(own, measures(other), strict=True)))

    by_order = grouped(others, lambda other: _order(own, measures(other), least_gap))
    below, above, alike = (min(by_order.get(order, []), key=distance, default=None) for order in (1, -1, 0))
    return Place(below, above, alike, *(len(by_order.get(order, [])) / max(len(others), 1) for order in (1, -1)))
