"""What it is worth to be able to buy a card, and how often a bot then does."""

from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.readings import WHOLE_WIN, in_parts
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import wilson
from playtest.reports.statistics.sample import Sample
from playtest.reports.tokyo.buy_or_pass import BUY_OR_PASS
from playtest.simulator.batch.estimates import Estimate, mean_of
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.state import MAX_CARDS

TOO_CHEAP, TOO_DEAR, SITUATIONAL, ABOUT_RIGHT = "too cheap", "too dear", "situational", "about right"
HARMFUL, BORDERLINE, UNCLEAR = "not worth having", "borderline", "not clear yet"
HARDLY_EVER, SELDOM = 0.03, 0.2
"""Shares of a card's offers that are taken."""
_MOMENTS = ("early", "late")
_GAMES_FOR_ALL_CARDS = 2  # the work of one game's forks


def needs_cards(rules: Rules) -> None:
    if not rules["cards"]:
        raise InputError("This study is about buying cards, but the rules say cards = false.")


def buyers(bots: Bots, rules: Rules) -> list[Player]:
    return bots.levels(rules, without=("brawler",))


def offers_job(request: Request, rules: Rules, player: Player, ids: Collection[str]) -> Job:
    untested = [card.id not in ids for card in rules.deck] + [True] * (MAX_CARDS - len(rules.deck))
    job = alike(rules, player, request.seed, watcher=BUY_OR_PASS, intervention={"untested": untested})
    return request.bots.judged(job, paired=True)


def offers_effort(rules: Rules, cards: int) -> float:
    return 1.1 + _GAMES_FOR_ALL_CARDS * cards / len(rules.deck)


def read_offers(games: np.ndarray, job: Job) -> tuple[np.ndarray, np.ndarray]:
    """By game and kind of card: the offer, and what being able to take it gained, in parts of a win."""
    offers = games["notes"]["offers"][:, : len(job.rules.deck)]
    buying = (games["winner"][:, None] == offers["seat"]).astype("f4")
    if job.judge:
        buying -= np.take_along_axis(games["luck"], offers["seat"].astype("i8"), axis=1)
    return offers, in_parts(buying - offers["passing"]) * offers["picked"]


def _count_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    offers, gains = read_offers(rows[0], jobs[0])
    made, picked, late = (np.ascontiguousarray(offers[name]) for name in ("made", "picked", "late"))
    counts = made, picked, gains, gains * gains
    tally = {
        name: np.array([(each * when).sum(axis=0) for each in counts])
        for name, when in zip(_MOMENTS, (~late, late), strict=True)
    }
    return {**tally, "won_buying": (picked & (rows[0]["winner"][:, None] == offers["seat"])).sum(axis=0)}


def _mean_gain(count: int, total: int, squares: int, comparisons: int = 1) -> Estimate:
    if not count:
        return Estimate(0.0, -1.0, 1.0, 0)
    mean = total / count / WHOLE_WIN
    return mean_of(mean, squares / count / WHOLE_WIN**2 - mean * mean, count, comparisons).within(-1, 1)


def judge(row: Row, tolerance: float) -> str:
    """A card is too cheap if being able to buy it is worth too much. Otherwise it goes by how often it is bought."""
    if row["low"] > tolerance:
        return TOO_CHEAP
    if row["high"] > tolerance:
        return BORDERLINE if row["high"] <= 2 * tolerance else UNCLEAR
    if row["pick_rate_high"] < HARDLY_EVER:
        return TOO_DEAR if row["cost"] else HARMFUL
    return SITUATIONAL if row["pick_rate"] < SELDOM else ABOUT_RIGHT


class Offers(Experiment):
    """The offers of the cards with these ids. A game offers a card once, so a card's offers are independent."""

    def __init__(self, request: Request, rules: Rules, player: Player, ids: Collection[str], weight: float = 1) -> None:
        self.cards = [card for card in rules.deck if card.id in ids and card.copies]
        super().__init__(weight, also=_count_offers, effort=offers_effort(rules, len(self.cards)))
        self.players, self.strategy, self._tolerance = rules.players, player.name, request.tolerance
        self._kinds = {card.id: kind for kind, card in enumerate(rules.deck)}
        self.add(offers_job(request, rules, player, ids))

    def _counts(self, sample: Sample, card: Card, moments: Sequence[str] = _MOMENTS) -> list[int]:
        """Offers, picks, and the sums of the gains and of their squares."""
        return list(np.sum([sample.tally[each][:, self._kinds[card.id]] for each in moments], axis=0).tolist())

    def effect(self, sample: Sample, card: Card, moments: Sequence[str] = _MOMENTS, comparisons: int = 1) -> Estimate:
        offers, _, total, squares = self._counts(sample, card, moments)
        return _mean_gain(offers, total, squares, comparisons)

    def _row(self, sample: Sample, card: Card, effect: Estimate) -> Row:
        offers, picks, total, squares = self._counts(sample, card)
        further = {moment: self.effect(sample, card, [moment]) for moment in _MOMENTS}
        further |= {"wanted": _mean_gain(picks, total, squares), "reach_rate": wilson(offers, sample.deals)}
        further |= {"pick_rate": wilson(picks, offers, len(self.cards))}
        row = {"players": self.players, "card": card.id, "name": card.name, "strategy": self.strategy}
        row |= {"cost": card.cost, **effect.row()}
        row |= {key: value for name, each in further.items() if each.games for key, value in each.row(name).items()}
        return {**row, "verdict": judge(row, self._tolerance), "reference": 0.0, "unit": RATE}

    def rows(self, sample: Sample) -> list[Row]:
        """Best first, with intervals that hold together. A card could have any rank from its best to its worst."""
        effects = {card: self.effect(sample, card, comparisons=len(self.cards)) for card in self.cards}
        effects = {card: effect for card, effect in effects.items() if effect.games}
        return [
            {
                **self._row(sample, card, effect),
                "best_rank": 1 + sum(other.low > effect.high for other in effects.values()),
                "worst_rank": sum(other.high >= effect.low for other in effects.values()),
            }
            for card, effect in sorted(effects.items(), key=lambda item: -item[1].value)
        ]


def variance_saved(sample: Sample) -> float:
    """Among the offers that were taken, against two separate games with their luck left in."""
    _, picks, total, squares = np.sum([sample.tally[each] for each in _MOMENTS], axis=(0, 2))
    rate = sample.tally["won_buying"].sum() / max(picks, 1)
    if not 0 < rate < 1:
        return 0.0
    return float(1 - (squares / picks - (total / picks) ** 2) / WHOLE_WIN**2 / (2 * rate * (1 - rate)))
