"""Whether a bomb helps, and a second one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.monkey.bombs.measure import TOLD_SEAT, TileValue
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.rows import by_level, grouped, where
from playtest.simulator.monkey.state import BOMB


@dataclass(frozen=True)
class BombClaims:
    """Each has a claim for every player count at which the swap could be made."""

    first: Mapping[int, Claim]
    second: Mapping[int, Claim]


def judge(rows: Sequence[TileValue], main: str, tolerance: float) -> BombClaims:
    def claims(*tiles: int) -> dict[int, Claim]:
        by_count = grouped(where(rows, seat=TOLD_SEAT, tiles=tiles), lambda each: each.players)
        levels = {count: by_level(own) for count, own in by_count.items()}
        return {count: Claim(own, main, Band.around(tolerance)) for count, own in levels.items() if main in own}

    return BombClaims(claims(BOMB), claims(BOMB, BOMB))
