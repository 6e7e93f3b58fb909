"""Which levels could have left the log, and how long the group takes over a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.playing.likeness import Likeness, Tallies, likeness, seconds_per_turn
from playtest.reports.playing.logs import LoggedGame
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.declaration import Game


@dataclass(frozen=True)
class Calibration:
    by_level: dict[str, list[Likeness]]
    nearest: str
    pace: Estimate | None
    """A turn takes the group so many seconds."""


def _distance(rows: Sequence[Likeness]) -> float:
    return sum(((row.people.value - row.bots.value) / (row.could_miss or 1)) ** 2 for row in rows)


def judge(log: Sequence[LoggedGame], tallies: Mapping[str, Tallies], game: Game, seed: int) -> Calibration:
    found = {name: likeness(log, own, game, seed) for name, own in tallies.items()}
    nearest = min(found, key=lambda name: _distance(found[name]))
    return Calibration(found, nearest, seconds_per_turn(log, tallies[nearest]))
