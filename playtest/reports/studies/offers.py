"""What each card is worth to the first seat that it is offered to, by the forks of a game's `CardTrial`."""

import dataclasses
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure.bench import Play
from playtest.reports.measure.card_record import UNCLEAR, CardRecord
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.readings import WHOLE_WIN, in_parts
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import Sample
from playtest.reports.studies.catalogue import CardTrial, studies_of
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

Card = Any
"""A row of the game's deck."""

_MOMENTS = ("early", "late")


def _trial(rules: Rules) -> CardTrial:
    trial = studies_of(rules.game).card_trial
    assert trial
    return trial


def offers_job(request: Request, rules: Rules, player: Player, ids: Collection[str]) -> Job:
    room = rules.game.state_type["intervention"]["untested"].shape[0]
    untested = [card.id not in ids for card in rules.deck] + [True] * (room - len(rules.deck))
    job = alike(rules, player, request.seed, watcher=_trial(rules).watcher, intervention={"untested": untested})
    return request.bots.with_control_variate(job, paired=True)


def offers_effort(rules: Rules, cards: int) -> float:
    return 1.1 + _trial(rules).effort(rules) * cards / len(rules.deck)


def read_offers(games: np.ndarray, job: Job) -> tuple[np.ndarray, np.ndarray]:
    """By game and kind of card: the offer, and what being able to take it gained, in parts of a win."""
    offers = games["notes"]["offers"][:, : len(job.rules.deck)]
    buying = np.take_along_axis(games["seat_payoffs"], offers["seat"].astype("i8"), axis=1)
    if job.critic:
        buying -= np.take_along_axis(games["luck"], offers["seat"].astype("i8"), axis=1)
    return offers, in_parts(buying - offers["passing"]) * offers["picked"]


def count_offers(games: np.ndarray, job: Job) -> Tally:
    """By the fields of a `CardRecord`, and then by kind of card."""
    offers, gains = read_offers(games, job)
    made, picked, late, shown, buyers = (
        np.ascontiguousarray(offers[name]) for name in ("made", "picked", "late", "shown", "buyers")
    )
    winners = np.where(games["winner"] >= 0, 1 << games["winner"].clip(0).astype("i8"), 0)[:, None]
    counts = made, picked, gains, gains * gains
    tally = {
        name: np.array([(each * when).sum(axis=0) for each in counts])
        for name, when in zip(_MOMENTS, (~late, late), strict=True)
    }
    tally["market"] = np.array([each.sum(axis=0) for each in (shown, buyers != 0, buyers & winners != 0)])
    return {**tally, "won_buying": (picked & (games["winner"][:, None] == offers["seat"])).sum(axis=0)}


def _count_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return count_offers(rows[0], jobs[0])


@dataclass(frozen=True)
class Valuation:
    """Reads the counts of the cards with these ids. A game counts once for each, so a card's counts are independent."""

    rules: Rules
    strategy: str
    ids: Collection[str]
    tolerance: float
    looks: int = 1
    """How many times the counts may be judged, as more games are added."""

    @functools.cached_property
    def cards(self) -> list[Card]:
        return [card for card in self.rules.deck if card.id in self.ids and card.copies]

    def records(self, tally: Mapping[str, np.ndarray], moments: Sequence[str] = _MOMENTS) -> dict[Card, CardRecord]:
        """Of the whole deck. The moments narrow only the offers."""
        counts = np.vstack([np.sum([tally[moment] for moment in moments], axis=0), tally["market"]]).T.tolist()
        return {card: CardRecord(*each) for card, each in zip(self.rules.deck, counts, strict=True)}

    def verdict(self, card: Card, record: CardRecord) -> str:
        return _trial(self.rules).verdict(card, record, self.tolerance, self.looks * len(self.cards))

    def _row(self, card: Card, record: CardRecord, by_moment: Mapping[str, CardRecord]) -> Row:
        comparisons = self.looks * len(self.cards)
        further = {moment: each.worth_within_reach() for moment, each in by_moment.items()}
        further |= {"wanted": record.worth_when_taken(), "reach_rate": record.reach_rate()}
        further |= {"pick_rate": record.pick_rate(comparisons), "buy_rate": record.buy_rate(comparisons)}
        row = {"players": self.rules.players, "card": card.id, "name": card.name, "strategy": self.strategy}
        row |= {**_trial(self.rules).columns(card), **record.worth(comparisons).row()}
        row |= {key: value for name, each in further.items() if each.games for key, value in each.row(name).items()}
        return {**row, "verdict": self.verdict(card, record), "reference": 0.0, "unit": RATE}

    def rows(self, tally: Mapping[str, np.ndarray]) -> list[Row]:
        """Best first, with intervals that hold together. A card could have any rank from its best to its worst."""
        records, by_moment = self.records(tally), {moment: self.records(tally, [moment]) for moment in _MOMENTS}
        rows = [
            self._row(card, records[card], {moment: each[card] for moment, each in by_moment.items()})
            for card in self.cards
            if records[card].shown
        ]
        return [
            {
                **row,
                "best_rank": 1 + sum(other["low"] > row["high"] for other in rows),
                "worst_rank": sum(other["high"] >= row["low"] for other in rows),
            }
            for row in sorted(rows, key=lambda row: -row["estimate"])
        ]


class Offers(Experiment):
    def __init__(
        self, request: Request, rules: Rules, player: Player, ids: Collection[str], weight: float = 1, looks: int = 1
    ) -> None:
        self.valuation = Valuation(rules, player.name, ids, request.tolerance, looks)
        super().__init__(weight, also=_count_offers, effort=offers_effort(rules, len(self.valuation.cards)))
        self.add(offers_job(request, rules, player, ids))

    def rows(self, sample: Sample) -> list[Row]:
        return self.valuation.rows(sample.tally)


def with_unclear_played_on(request: Request, size: Size, play: Play, first: Valuation, sample: Sample) -> Sample:
    """The cards that have no verdict get further games. With few of them, a game needs few forks."""
    records = first.records(sample.tally)
    unclear = {card.id for card in first.cards if first.verdict(card, records[card]) == UNCLEAR}
    if not unclear or first.looks == 1:
        return sample
    fresh = dataclasses.replace(request, seed=fresh_seed(request.seed, "second look"))
    (more,) = play([Offers(fresh, first.rules, request.bots.main, unclear)], size).samples
    tested = np.array([card.id in unclear for card in first.rules.deck])
    by_card = (*_MOMENTS, "market", "won_buying")
    return Sample({**sample.tally, **{name: sample.tally[name] + more.tally[name] * tested for name in by_card}})


def variance_saved(sample: Sample) -> float:
    """Among the offers that were taken, against two separate games with their luck left in."""
    _, picks, total, squares = np.sum([sample.tally[each] for each in _MOMENTS], axis=(0, 2))
    rate = sample.tally["won_buying"].sum() / max(picks, 1)
    if not 0 < rate < 1:
        return 0.0
    return float(1 - (squares / picks - (total / picks) ** 2) / WHOLE_WIN**2 / (2 * rate * (1 - rate)))
