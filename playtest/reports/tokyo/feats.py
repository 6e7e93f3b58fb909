"""The most extreme turn of each kind in some games, and where to find it again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.tokyo.state import Ending, Feat

ENDLESS = len(Feat)
"""As a further feat: the game was stopped unfinished."""
_GAME_BITS, _TURN_BITS = 25, 17


@dataclass(frozen=True)
class Sighting:
    feat: int
    amount: float
    job: Job
    game: int
    turn: int
    games: int
    """Among which it was the most extreme."""


def _best(amounts: np.ndarray, games: np.ndarray, turns: np.ndarray) -> int:
    """As one number, so that the largest of several chunks' is the largest of all."""
    numbers = games["game"]
    packed = (amounts.astype("i8") << _GAME_BITS | numbers) << _TURN_BITS | turns
    return int(np.max(packed, initial=0, where=(amounts > 0) & (numbers < 1 << _GAME_BITS)))


def _unpacked(best: int) -> tuple[int, int, int]:
    rest, turn = divmod(best, 1 << _TURN_BITS)
    return *divmod(rest, 1 << _GAME_BITS), turn


def count_feats(rows: Sequence[np.ndarray]) -> Tally:
    """By job. The games must have been followed."""
    bests, wins, endless = [], [], []
    for games in rows:
        feats, is_endless, length = games["feats"], games["ending"] == Ending.UNFINISHED, games["length"]
        bests.append([_best(feats["most"][:, feat], games, feats["turn"][:, feat]) for feat in Feat])
        bests[-1].append(_best(is_endless, games, length))
        wins.append(_best(((1 << _TURN_BITS) - length) * (games["winner"] == 0), games, length))
        endless.append(np.count_nonzero(is_endless))
    return {"max_feats": np.array(bests), "max_speed": np.array(wins), "endless": np.array(endless)}


def quickest_win(sample: Sample, job: int) -> int:
    """The number of the shortest game that the first seat won, or 0."""
    return _unpacked(int(sample.tally["max_speed"][job]))[1]


def sightings(jobs: Sequence[Job], sample: Sample) -> list[Sighting]:
    """The amount of `ENDLESS` is the share of the games."""
    found = []
    for job, bests, endless in zip(jobs, sample.tally["max_feats"].tolist(), sample.tally["endless"], strict=True):
        for feat, (amount, game, turn) in enumerate(map(_unpacked, bests)):
            if amount:
                share = int(endless) / sample.deals
                found.append(Sighting(feat, share if feat == ENDLESS else amount, job, game, turn, sample.deals))
    return found
