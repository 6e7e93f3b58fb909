"""The most extreme turn of each kind in some games, and where to find it again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.decks.power import count_payoffs_by_hand
from playtest.reports.decks.roles import trial_of
from playtest.reports.measure import readings
from playtest.reports.measure.cards import Extremity, Hand
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job

ENDLESS = Extremity("endless", "Most games that never ended", "games in 100", 0)
"""A game that was stopped unfinished counts as a further feat."""
_GAME_BITS, _TURN_BITS = 25, 17


@dataclass(frozen=True)
class Sighting:
    feat: Extremity
    amount: float
    job: Job
    hand: Hand
    game: int
    turn: int
    games: int
    """Among so many games it was the most extreme."""


def _best(amounts: np.ndarray, games: np.ndarray, turns: np.ndarray, hands: int) -> np.ndarray:
    """Pack each hand's best into one number, so that the largest of several chunks' is the largest of all."""
    numbers, best = games["game"], np.zeros(hands, "i8")
    packed = (amounts.astype("i8") << _GAME_BITS | numbers) << _TURN_BITS | turns
    np.maximum.at(best, numbers % hands, packed * ((amounts > 0) & (numbers < 1 << _GAME_BITS)))
    return best


def _unpacked(best: int) -> tuple[int, int, int]:
    rest, turn = divmod(best, 1 << _TURN_BITS)
    return *divmod(rest, 1 << _GAME_BITS), turn


def count_by_hand(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Count the games of a job that is followed, and that deals out its hands in turn."""
    (games,), hands = rows, jobs[0].intervention["hand_count"]
    is_endless, hand, bests = ~readings.finished(games, jobs[0]), games["game"] % hands, []
    for feat in range(len(trial_of(jobs[0].rules.game).hands.feats)):
        bests.append(_best(games["feats"]["most"][:, feat], games, games["feats"]["turn"][:, feat], hands))
    counted = {"played": hand, "endless": hand[is_endless]}
    counts = {name: np.bincount(each, minlength=hands) for name, each in counted.items()}
    counts |= count_payoffs_by_hand(rows, jobs)
    return {**counts, "max_feats": np.array([*bests, _best(is_endless, games, games["length"], hands)]).T}


def sightings(job: Job, hands: Sequence[Hand], sample: Sample) -> list[Sighting]:
    """The amount of `ENDLESS` is the share of the games."""
    by_hand = zip(hands, *(sample.tally[name].tolist() for name in ("max_feats", "endless", "played")), strict=True)
    return [
        Sighting(feat, endless / played if feat == ENDLESS else amount, job, hand, game, turn, played)
        for hand, bests, endless, played in by_hand
        for feat, (amount, game, turn) in zip(
            (*trial_of(job.rules.game).hands.feats, ENDLESS), map(_unpacked, bests), strict=True
        )
        if amount
    ]


def note_quickest_wins(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    speeds = (((1 << _TURN_BITS) - games["length"]) * (games["winner"] == 0) for games in rows)
    return {
        "max_speed": np.concatenate(
            [_best(s, games, games["length"], 1) for s, games in zip(speeds, rows, strict=True)]
        )
    }


def quickest_win(sample: Sample, job: int) -> int:
    """Return the number of a job's shortest game that the first seat won, or 0."""
    return _unpacked(int(sample.tally["max_speed"][job]))[1]
