"""What each card is worth to the first seat that it is offered to, by the forks of a game's `CardTrial`."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.decks.card_record import BLANK, UNCLEAR, CardRecord
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card, CardTrial
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.readings import WHOLE_WIN, by_second_twin, has_twins, in_parts
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import with_second_look
from playtest.reports.statistics.sample import Sample
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_BY_TWIN = "twin_cards"
_MOMENTS = ("early", "late")


def _trial(rules: Rules) -> CardTrial:
    trial = studies_of(rules.game).card_trial
    assert trial
    return trial


def offers_job(request: Request, rules: Rules, player: Player, ids: Collection[str]) -> Job:
    room = rules.game.state_type["intervention"]["untested"].shape[0]
    untested = [card.id not in ids for card in rules.deck] + [True] * (room - len(rules.deck))
    job = alike(rules, player, request.seed, watcher=_trial(rules).watcher(rules), intervention={"untested": untested})
    return request.bots.with_control_variate(job, paired=True)


def offers_effort(rules: Rules, cards: int) -> float:
    return 1.1 + _trial(rules).effort(rules) * cards / len(rules.deck)


def read_offers(games: np.ndarray, job: Job) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each game and kind of card, the offer and what being able to take it gained, in parts of a win."""
    offers = games["notes"]["offers"][:, : len(job.rules.deck)]
    buying = np.take_along_axis(games["seat_payoffs"], offers["seat"].astype("i8"), axis=1)
    if job.critic:
        buying -= np.take_along_axis(games["luck"], offers["seat"].astype("i8"), axis=1)
    return offers, in_parts(buying - offers["passing"]) * offers["picked"]


def count_offers(games: np.ndarray, job: Job) -> Tally:
    """Count the offers by the fields of a `CardRecord`, and then by kind of card."""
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
    if has_twins([job]):
        is_twins = by_second_twin(games, job)
        tally[_BY_TWIN] = np.array([each[is_twins].sum(axis=0) for each in (shown, gains)])
    return {**tally, "won_buying": (picked & (games["winner"][:, None] == offers["seat"])).sum(axis=0)}


def _count_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return count_offers(rows[0], jobs[0])


@dataclass(frozen=True)
class CardValue:
    """This is what one card is worth to one strategy at one player count."""

    players: int
    strategy: str
    card: Card
    record: CardRecord
    by_moment: Mapping[str, CardRecord]
    comparisons: int
    verdict: str
    has_a_price: bool

    @functools.cached_property
    def estimate(self) -> Estimate:
        return self.record.worth(self.comparisons)

    @property
    def buy_rate(self) -> Estimate:
        return self.record.buy_rate(self.comparisons)

    @property
    def pick_rate(self) -> Estimate:
        return self.record.pick_rate(self.comparisons)


@dataclass(frozen=True)
class Valuation:
    """It reads the counts of the cards with these ids. A game counts once for each, so those are independent."""

    rules: Rules
    strategy: str
    ids: Collection[str]
    tolerance: float
    looks: int = 1
    """The counts may be judged so many times, as more games are added."""

    @functools.cached_property
    def cards(self) -> list[Card]:
        return [card for card in self.rules.deck if card.id in self.ids and card.copies]

    def records(self, tally: Mapping[str, np.ndarray], moments: Sequence[str] = _MOMENTS) -> dict[Card, CardRecord]:
        """Return the whole deck's records. The moments narrow only the offers."""
        fields = [np.sum([tally[moment] for moment in moments], axis=0), tally["market"]]
        if _BY_TWIN in tally and moments == _MOMENTS:
            fields.append(tally[_BY_TWIN])
        counts = np.vstack(fields).T.tolist()
        return {card: CardRecord(*each) for card, each in zip(self.rules.deck, counts, strict=True)}

    def verdict(self, card: Card, record: CardRecord) -> str:
        comparisons = self.looks * len(self.cards)
        if not studies_of(self.rules.game).market:
            return record.standing_out(self.tolerance, comparisons)
        return BLANK if card.does_nothing else record.verdict(card.cost, self.tolerance, comparisons)

    def values(self, tally: Mapping[str, np.ndarray]) -> list[CardValue]:
        """Return the cards that were shown, with the best first. Their intervals hold together."""
        records, by_moment = self.records(tally), {moment: self.records(tally, [moment]) for moment in _MOMENTS}
        values = [
            CardValue(
                self.rules.players,
                self.strategy,
                card,
                records[card],
                {moment: each[card] for moment, each in by_moment.items()},
                self.looks * len(self.cards),
                self.verdict(card, records[card]),
                bool(studies_of(self.rules.game).market),
            )
            for card in self.cards
            if records[card].shown
        ]
        return sorted(values, key=lambda each: -each.estimate.value)


class Offers(Experiment[CardValue]):
    def __init__(
        self, request: Request, rules: Rules, player: Player, ids: Collection[str], weight: float = 1, looks: int = 1
    ) -> None:
        self.valuation = Valuation(rules, player.name, ids, request.tolerance, looks)
        super().__init__(weight, also=_count_offers, effort=offers_effort(rules, len(self.valuation.cards)))
        self.add(offers_job(request, rules, player, ids))

    def measured(self, sample: Sample) -> list[CardValue]:
        return self.valuation.values(sample.tally)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


def with_unclear_played_on(request: Request, size: Size, play: Play, first: Valuation, sample: Sample) -> Sample:
    """Give further games to the cards that have no verdict. With few of them, a game needs few forks."""
    records = first.records(sample.tally)
    unclear = {card.id for card in first.cards if first.verdict(card, records[card]) == UNCLEAR}

    def look(counts: Sequence[int], seed: int, size: Size) -> dict[int, Sample]:
        (more,) = play([Offers(request.with_seed(seed), first.rules, request.bots.main, unclear)], size).samples
        return {counts[0]: more}

    def pool(earlier: Sample, later: Sample) -> Sample:
        tested = np.array([card.id in unclear for card in first.rules.deck])
        by_card = earlier.tally.keys() & {*_MOMENTS, "market", "won_buying", _BY_TWIN}
        return Sample({**earlier.tally, **{name: earlier.tally[name] + later.tally[name] * tested for name in by_card}})

    count = first.rules.players
    return with_second_look({count: sample}, [count] if unclear else [], look, request.seed, size, pool)[count]


def variance_saved(sample: Sample) -> float:
    """Say what pairing saved among the offers that were taken, against two separate games with their luck left in."""
    _, picks, total, squares = np.sum([sample.tally[each] for each in _MOMENTS], axis=(0, 2))
    rate = sample.tally["won_buying"].sum() / max(picks, 1)
    if not 0 < rate < 1:
        return 0.0
    return float(1 - (squares / picks - (total / picks) ** 2) / WHOLE_WIN**2 / (2 * rate * (1 - rate)))
