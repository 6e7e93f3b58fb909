"""What each card is worth, by a game's `CardTrial`.

A card that is chosen is forbidden to one seat in a fork. A card that is dealt is set against those that might have come
in its place, which the shuffle does without any fork. In a draft, a pick that is made at random does the same.
"""

import functools
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.reports.decks.card_record import (
    A_CHOICE,
    ABOUT_RIGHT,
    BLANK,
    NEEDED,
    STAPLE,
    TOO_CHEAP,
    UNCLEAR,
    CardRecord,
)
from playtest.reports.decks.roles import does_nothing, trial_of
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card, DeckRoles
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.readings import WHOLE_WIN, by_second_twin, has_twins, in_parts
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import with_second_look
from playtest.reports.statistics.rows import grouped
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_BY_TWIN, _DEALS_BY_CARD = "twin_cards", "deals_by_card"
_MOMENTS = ("early", "late")
_LISTENING_EFFORT = 1.5
OVER_THE_MIDDLE, _FEWEST_FOR_A_MIDDLE = 1.5, 4


def _room(rules: Rules) -> int:
    return int(rules.game.state_type["intervention"]["untested"].shape[0])


def _testing(rules: Rules, ids: Collection[str]) -> dict[str, object]:
    return {"untested": [card.id not in ids for card in rules.deck] + [True] * (_room(rules) - len(rules.deck))}


def offers_job(request: Request, rules: Rules, player: Player, ids: Collection[str], is_forcing: bool = False) -> Job:
    room, intervention = _room(rules), _testing(rules, ids)
    if trial_of(rules.game).can_force:
        rows, instead = {card.id: row for row, card in enumerate(rules.deck)}, request.deck_roles.substitutes
        substitutes = [1 + rows[instead[card.id]] if card.id in instead else 0 for card in rules.deck]
        intervention |= {"is_forcing": is_forcing, "substitutes": substitutes + [0] * (room - len(rules.deck))}
    job = alike(rules, player, request.seed, watcher=trial_of(rules.game).watcher(rules), intervention=intervention)
    return request.bots.with_control_variate(job, paired=True)


def offers_effort(roles: DeckRoles, rules: Rules, cards: int) -> float:
    """A few cards that are singled out are mostly those that are taken most, so they get twice their share."""
    share = cards / max(len(rules.deck) - len(roles.dealt), 1)
    return 1.1 + roles.forks * (min(2 * share, 1) if roles.shops else share)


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
    in_the_market = shown, buyers != 0, buyers & winners != 0, offers["copies"], np.zeros_like(shown)
    tally["market"] = np.array([each.sum(axis=0) for each in in_the_market])
    if has_twins([job]):
        is_twins = by_second_twin(games, job)
        tally[_BY_TWIN] = np.array([each[is_twins].sum(axis=0) for each in (shown, gains)])
    return {**tally, "won_buying": (picked & (games["winner"][:, None] == offers["seat"])).sum(axis=0)}


def count_first_job(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return count_offers(rows[0], jobs[0])


def _count_draws(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Count the cards that were dealt, in the form in which `count_offers` does.

    A seat's excess of a kind averages 0, and owes nothing to how the game stood. So what its payoff has in common with
    that is the effect of getting this kind and not another. An even payoff is taken off only to lessen the noise.
    """
    (games,), (job,) = rows, jobs
    draws, players = games["notes"]["draws"][:, : len(job.rules.deck)], job.rules.players
    payoffs = games["seat_payoffs"].astype("f8") - job.rules.game.objective.even_payoff(players)
    gains = in_parts(np.sum([draws["excess"][:, :, seat] * payoffs[:, seat, None] for seat in range(players)], axis=0))
    every, none = np.ones_like(gains), np.zeros_like(gains)
    counts = {
        _MOMENTS[0]: (none, none, gains, gains * gains),
        _MOMENTS[1]: (none, none, none, none),
        "market": (every, none, none, none, draws["dealt"]),
    }
    if has_twins(jobs):
        is_twins = by_second_twin(games, job)
        counts[_BY_TWIN] = every[is_twins], gains[is_twins]
    return {name: np.array([each.sum(axis=0) for each in own], "i8") for name, own in counts.items()}


def _deals_by_card(tally: Mapping[str, np.ndarray]) -> np.ndarray:
    """Count each card's deals. They differ once some cards have had a second look."""
    return tally.get(_DEALS_BY_CARD, np.full(tally["market"].shape[1], tally["deals"]))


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
    price: int | None
    deck: str
    trial: str
    limit_for_a_copy: float
    shown_in: float
    """It was on show in this share of the games."""

    @property
    def limit(self) -> float:
        """Its worth matters if it is more than this."""
        return self.limit_for_a_copy * self.record.copies_each

    @functools.cached_property
    def estimate(self) -> Estimate:
        return self.record.worth(self.comparisons)

    @property
    def place_in_a_list(self) -> tuple[bool, float]:
        """The best card comes first. Staples come last, since they are not in the running."""
        return self.verdict == STAPLE, -self.estimate.value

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
    roles: DeckRoles = field(default_factory=DeckRoles)

    @functools.cached_property
    def prices(self) -> dict[str, int]:
        return self.roles.prices_in(self.rules)

    def limits(self, records: Mapping[Card, CardRecord]) -> dict[Card, float]:
        """Return the most that one copy of each card should be worth.

        Where most of a deck is worth a lot, taking cards is just how the game is won. A card is then held against the
        deck's middle one.
        """
        limits, usual = dict.fromkeys(self.cards, self.tolerance), self.tolerance * trial_of(self.rules.game).slack
        chosen = [card for card in self.cards if card.id not in self.roles.dealt]
        for own in grouped(chosen, self.roles.deck_of).values():
            judged = [records[card] for card in own if card.id not in self.roles.staples and records[card].shown]
            worths = [each.worth().value / each.copies_each for each in judged]
            middle = statistics.median_low(worths) if len(worths) >= _FEWEST_FOR_A_MIDDLE else 0
            limits |= dict.fromkeys(own, max(usual, OVER_THE_MIDDLE * middle))
        return limits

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

    def verdict(self, card: Card, record: CardRecord, limit: float) -> str:
        comparisons = self.looks * len(self.cards)
        if card.id in self.roles.dealt:
            return record.standing_out(self.tolerance, comparisons) if record.dealt else UNCLEAR
        if does_nothing(card):
            return BLANK
        if card.id in self.roles.staples:
            return STAPLE
        verdict = record.verdict(self.prices.get(card.id, 0), limit, comparisons)
        if card.id not in self.prices:
            return {TOO_CHEAP: NEEDED, ABOUT_RIGHT: A_CHOICE}.get(verdict, verdict)
        return verdict

    def verdicts(self, records: Mapping[Card, CardRecord]) -> dict[Card, str]:
        return {card: self.verdict(card, records[card], limit) for card, limit in self.limits(records).items()}

    def values(self, tally: Mapping[str, np.ndarray]) -> list[CardValue]:
        """Return the cards that were shown, with the best first. Their intervals hold together."""
        records, by_moment = self.records(tally), {moment: self.records(tally, [moment]) for moment in _MOMENTS}
        limits, deals = self.limits(records), dict(zip(self.rules.deck, _deals_by_card(tally), strict=True))
        values = [
            CardValue(
                self.rules.players,
                self.strategy,
                card,
                records[card],
                {moment: each[card] for moment, each in by_moment.items()},
                self.looks * len(self.cards),
                self.verdict(card, records[card], limits[card]),
                self.prices.get(card.id),
                self.roles.deck_of(card),
                self.roles.trial_of(card),
                limits[card],
                records[card].shown / max(int(deals[card]), 1),
            )
            for card in self.cards
            if (records[card].dealt if card.id in self.roles.dealt else records[card].shown)
        ]
        return sorted(values, key=lambda each: -each.estimate.value)


def _following_draws(rules: Rules, roles: DeckRoles, ids: Collection[str]) -> dict[str, Any]:
    """Return the settings of a job that follows these cards as they are drafted or dealt. Chosen cards have none."""
    trial = trial_of(rules.game)
    if trial.drafter and roles.drafted.issuperset(ids):
        return {"watcher": trial.drafter(rules), "intervention": _testing(rules, roles.drafted)}
    if trial.listener and roles.dealt.issuperset(ids):
        return {"listener": trial.listener(rules), "intervention": _testing(rules, roles.dealt)}
    return {}


class Offers(Experiment[CardValue]):
    """This values the cards with these ids, which must all be in one of the groups of `by_trial`."""

    def __init__(
        self, request: Request, rules: Rules, player: Player, ids: Collection[str], weight: float = 1, looks: int = 1
    ) -> None:
        roles = request.deck_roles
        self.valuation = Valuation(rules, player.name, ids, request.tolerance, looks, roles)
        if following := _following_draws(rules, roles, ids):
            super().__init__(weight, also=_count_draws, effort=_LISTENING_EFFORT)
            self.add(alike(rules, player, request.seed, **following))
        else:
            effort = offers_effort(roles, rules, len(self.valuation.cards))
            super().__init__(weight, also=count_first_job, effort=effort)
            self.add(offers_job(request, rules, player, ids))

    def measured(self, sample: Sample) -> list[CardValue]:
        return self.valuation.values(sample.tally)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


def by_trial(roles: DeckRoles, ids: Collection[str]) -> list[list[str]]:
    """Split some cards into those that are chosen, dealt and drafted, leaving out an empty group."""
    return list(grouped(sorted(ids), lambda card: (card in roles.dealt, card in roles.drafted)).values())


def with_cards_from(earlier: Sample, later: Sample, rules: Rules, ids: Collection[str], is_pooled: bool) -> Sample:
    """Return a sample in which some cards have a later one's counts, on top of their own or in their place."""
    tested = np.array([card.id in ids for card in rules.deck])
    kept = np.ones_like(tested) if is_pooled else ~tested
    by_card = earlier.tally.keys() & later.tally.keys() & {*_MOMENTS, "market", "won_buying", _BY_TWIN}
    counts = {name: earlier.tally[name] * kept + later.tally[name] * tested for name in by_card}
    counts[_DEALS_BY_CARD] = _deals_by_card(earlier.tally) * kept + _deals_by_card(later.tally) * tested
    return Sample({**earlier.tally, **counts})


def with_unclear_played_on(request: Request, size: Size, play: Play, first: Valuation, sample: Sample) -> Sample:
    """Give further games to the cards that have no verdict. With few of them, a game needs few forks."""
    verdicts = first.verdicts(first.records(sample.tally))
    unclear = {card.id for card, verdict in verdicts.items() if verdict == UNCLEAR}

    def look(counts: Sequence[int], seed: int, size: Size) -> dict[int, Sample]:
        (more,) = play([Offers(request.with_seed(seed), first.rules, request.bots.main, unclear)], size).samples
        return {counts[0]: more}

    def pool(earlier: Sample, later: Sample) -> Sample:
        return with_cards_from(earlier, later, first.rules, unclear, is_pooled=True)

    count = first.rules.players
    return with_second_look({count: sample}, [count] if unclear else [], look, request.seed, size, pool)[count]


def variance_saved(sample: Sample) -> float:
    """Say what pairing saved among the offers that were taken, against two separate games with their luck left in."""
    if "won_buying" not in sample.tally:
        return 0.0
    _, picks, total, squares = np.sum([sample.tally[each] for each in _MOMENTS], axis=(0, 2))
    rate = sample.tally["won_buying"].sum() / max(picks, 1)
    if not 0 < rate < 1:
        return 0.0
    return float(1 - (squares / picks - (total / picks) ** 2) / WHOLE_WIN**2 / (2 * rate * (1 - rate)))
