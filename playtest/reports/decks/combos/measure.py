"""Pairs of cards that are worth more together than apart. The first seat starts with both, one or neither.

A card that does harm alone counts as gaining nothing, since nobody has to buy it.
"""

import dataclasses
import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from playtest.reports.decks.combos.feats import Sighting, count_by_hand, note_quickest_wins, quickest_win, sightings
from playtest.reports.decks.roles import buyers, trial_of
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.cards import DeckRoles, Hand
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, at_most_as_asked
from playtest.reports.measure.stages import Stage, screen
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.intervals import extreme
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, UNBOUNDED, Sample
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.decks import find_card
from playtest.simulator.model.rules import Rules
from playtest.strategies.roster import RANDOM

_STAGES = ((0.55, 1 / 8), (0.3, 1 / 6), (0.15, 0))  # each one's share of the time, and of the pairs that go on
SCREEN_SHARE = 0.4
_FINALISTS, _PAIR = 12, 2
_PAIRS_IN_THE_USUAL_TIME, _PAIRS_FOR_A_MASTER, _LEAST_TIME = 2000, 100, 0.03
_ALONE_SHARE = 0.15  # of a stage's time, at least, since every pair is measured against the cards alone


def pairs_in(rules: Rules, roles: DeckRoles, ids: Collection[str] = ()) -> list[Hand]:
    """List every pair or, if some cards are given, every pair that has one of them."""
    cards = [card for card in rules.deck if card.copies and card.id not in roles.turned_up]
    cards.sort(key=trial_of(rules.game).hands.order)
    pairs = [*itertools.combinations(cards, 2), *((card, card) for card in cards if card.copies > 1)]
    return [(one.id, other.id) for one, other in pairs if not ids or one.id in ids or other.id in ids]


def _parts(pairs: Sequence[Hand]) -> list[Hand]:
    return [(), *dict.fromkeys((card,) for pair in pairs for card in pair)]


def _starting_with(request: Request, job: Job, hand: Hand) -> Job:
    hands = trial_of(request.game).hands
    if hands.option:
        return dataclasses.replace(job, rules=job.rules.nudged({hands.option: [hand]}))
    return hands.dealing(job, request.deck_roles, [hand], _PAIR)


class _Screen(Experiment[None]):
    """One job tries many hands, since a job for each would take longer to set up than to play."""

    def __init__(self, job: Job, roles: DeckRoles, hands: Sequence[Hand], weight: float) -> None:
        super().__init__(weight * len(hands), also=count_by_hand, counts_as=1 / len(hands))
        self.hands, self.job = hands, trial_of(job.rules.game).hands.dealing(job, roles, hands, _PAIR)
        self.add(self.job)

    def payoffs(self, sample: Sample) -> dict[Hand, float]:
        totals, games = sample.tally["item_sums"].T
        return dict(zip(self.hands, (totals / games.clip(1)).tolist(), strict=True))


@dataclass(frozen=True)
class Screening:
    finalists: list[Hand]
    sightings: list[Sighting]
    strategy: str
    fewest_games: int
    """Every pair was given at least so many."""


def _screens(job: Job, roles: DeckRoles, pairs: Sequence[Hand]) -> list[_Screen]:
    parts, most = _parts(pairs), trial_of(job.rules.game).hands.most
    return [
        _Screen(job, roles, hands[start : start + most], weight)
        for hands, weight in ((parts, max(_ALONE_SHARE * len(pairs) / len(parts), 1)), (pairs, 1))
        for start in range(0, len(hands), most)
    ]


def _likeliest_first(pairs: Sequence[Hand], rates: Mapping[Hand, float]) -> list[Hand]:
    gains = {hand: rate - rates[()] for hand, rate in rates.items()}
    return sorted(pairs, key=lambda pair: max(gains[pair[:1]], 0) + max(gains[pair[1:]], 0) - gains[pair])


def screen_pairs(
    request: Request, size: Size, play: Play, rules: Rules, pairs: Sequence[Hand], finalists: int
) -> Screening:
    """The quickest good bot screens the pairs, in stages that each drop most of them."""
    bots, seen, fewest = request.bots, list[Sighting](), list[int]()
    player = bots.load(bots.roster.default) if bots.usual.searches else bots.usual
    if (
        player.searches or bots.roster.by_name.get(player.name, RANDOM).borrows
    ):  # then none is quicker than the main one
        player = bots.main

    def narrow(going_on: float, left: list[Hand], seed: int, size: Size) -> list[Hand]:
        screens = _screens(alike(rules, player, seed, following=True), request.deck_roles, left)
        results = play(screens, at_most_as_asked(screens, size))
        seen.extend(found for each in screens for found in sightings(each.job, each.hands, results[each]))
        fewest.append(min(int(sample.tally["played"].min()) for sample in results.samples))
        rates = {hand: rate for each in screens for hand, rate in each.payoffs(results[each]).items()}
        return _likeliest_first(left, rates)[: max(math.ceil(going_on * len(left)), finalists)]

    # The first stage is played however few the pairs, since the extreme turns come from its games.
    stages = [
        Stage(time, partial(narrow, going_on), f"screen {number}", idle_up_to=finalists if number else 0)
        for number, (time, going_on) in enumerate(_STAGES)
    ]
    return Screening(screen(pairs, stages, request.seed, size), seen, player.name, fewest[0])


@dataclass(frozen=True)
class PairValue:
    players: int
    strategy: str
    hand: Hand
    names: list[str]
    estimate: Estimate
    """Together the two gain this much more than they do apart."""
    gains: dict[str, Estimate]
    """These are the gains of both `together`, of the `card_alone`, and of the `partner_alone`."""
    job: Job
    quick_win: int
    """The pair won this game of the job soonest."""


class Confirmation(Experiment[PairValue]):
    """It takes fresh deals, so the number of pairs that were screened cannot flatter it."""

    def __init__(
        self, request: Request, rules: Rules, pairs: Sequence[Hand], player: Player, weight: float = 1
    ) -> None:
        super().__init__(weight, also=note_quickest_wins)
        self._rules, self._pairs, self._strategy = rules, pairs, player.name
        seed = fresh_seed(request.seed, "pairs")
        plain = request.bots.with_control_variate(alike(rules, player, seed), paired=True)
        self._jobs_by_hand = {hand: _starting_with(request, plain, hand) for hand in (*_parts(pairs), *pairs)}
        side = next(seats for seats in rules.game.objective.sides(rules.players) if 0 in seats)
        self._wins = {hand: Takings.of_side(self, job, side).own for hand, job in self._jobs_by_hand.items()}

    def _value(self, sample: Sample, pair: Hand) -> PairValue:
        names, neither = {card.id: card.name for card in self._rules.deck}, self._wins[()]
        one, other, both = (self._wins[hand] - neither for hand in (pair[:1], pair[1:], pair))
        beyond = (both - one - other, both - one, both - other, both)
        gains = {"together": both, "card_alone": one, "partner_alone": other}
        return PairValue(
            self._rules.players,
            self._strategy,
            pair,
            [names[card] for card in pair],
            extreme(min, [sample.mean(each, UNBOUNDED, len(self._pairs)) for each in beyond]),
            {name: sample.mean(gain, CHANGE_OF_SHARE) for name, gain in gains.items()},
            self._jobs_by_hand[pair],
            quickest_win(sample, list(self._jobs_by_hand).index(pair)),
        )

    def measured(self, sample: Sample) -> list[PairValue]:
        return sorted((self._value(sample, pair) for pair in self._pairs), key=lambda each: -each.estimate.value)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample)]


@dataclass(frozen=True)
class Combos:
    tried: int
    screenings: list[Screening]
    rows: list[PairValue]


def measure(request: Request, size: Size, play: Play) -> Combos:
    rule_sets, bots = request.rule_sets(), request.bots
    ids = {find_card(request.rules.deck, name).id for name in request.options.get("cards", ())}
    if not (pairs := pairs_in(request.rules, request.deck_roles, ids)):
        return Combos(0, [], [])
    usual = _PAIRS_IN_THE_USUAL_TIME if studies_of(request.game).market else _PAIRS_FOR_A_MASTER
    time = min(max(len(pairs) / usual, _LEAST_TIME), 2)
    each_size = size.part(SCREEN_SHARE).scaled(time).part(1 / len(rule_sets))
    screenings = [screen_pairs(request, each_size, play, rules, pairs, _FINALISTS) for rules in rule_sets]
    experiments = [
        Confirmation(request, rules, screening.finalists, player, bots.weight(player))
        for rules, screening in zip(rule_sets, screenings, strict=True)
        for player in buyers(bots, rules, search=False)
    ]
    confirming = size.part(1 - SCREEN_SHARE).scaled(min(len(pairs) / _FINALISTS, 1))
    return Combos(len(pairs), screenings, measure_all(play, experiments, confirming))
