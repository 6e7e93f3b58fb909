"""Whether a bomb helps, and a second one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.monkey.bombs.measure import TileValue
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped, where
from playtest.simulator.monkey.state import BOMB


@dataclass(frozen=True)
class BombClaims:
    """Each has a claim for every player count at which the swap could be made."""

    first: Mapping[int, Mapping[int, Claim]]
    """Within a count, each seat has its own."""
    second: Mapping[int, Claim]


def judge(rows: Sequence[TileValue], main: str, tolerance: float) -> BombClaims:
    def claims(own: Sequence[TileValue], key: Callable[[TileValue], int]) -> dict[int, Claim]:
        levels = {name: by_level(each) for name, each in grouped(own, key).items()}
        return {name: Claim(each, main, Band.around(tolerance)) for name, each in levels.items() if main in each}

    by_count = grouped(where(rows, tiles=(BOMB,)), lambda each: each.players)
    first = {count: claims(own, lambda each: each.seat) for count, own in by_count.items()}
    second = claims(where(rows, tiles=(BOMB, BOMB)), lambda each: each.players)
    return BombClaims({count: own for count, own in first.items() if own}, second)
