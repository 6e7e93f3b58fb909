"""Pairs of cards that are worth more together than apart. The first monster starts with both, one or neither.

A card that does harm alone counts as gaining nothing, since nobody has to buy it.
"""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, at_most_as_asked
from playtest.reports.statistics.intervals import extreme
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, UNBOUNDED, Sample
from playtest.reports.tokyo.feats import Hand, Sighting, count_by_hand, note_quickest_wins, quickest_win, sightings
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import each_copy
from playtest.simulator.tokyo.state import MAX_HANDS, NO_CARD

_STAGES = ((0.55, 1 / 8), (0.3, 1 / 6), (0.15, 0))  # each one's share of the time, and of the pairs that go on
_ALONE_SHARE = 0.15  # of a stage's time, at least, since every pair is measured against the cards alone


def pairs_in(rules: Rules, ids: Collection[str] = ()) -> list[Hand]:
    """Those with one of these cards, if any are given. A kept card comes first, so that it acts on the other."""
    cards = sorted((card for card in rules.deck if card.copies), key=lambda card: not card.keep)
    pairs = [*itertools.combinations(cards, 2), *((card, card) for card in cards if card.copies > 1)]
    return [(one.id, other.id) for one, other in pairs if not ids or one.id in ids or other.id in ids]


def _parts(pairs: Sequence[Hand]) -> list[Hand]:
    return [(), *dict.fromkeys((card,) for pair in pairs for card in pair)]


def _starting_with(rules: Rules, hand: Hand) -> Rules:
    return rules.nudged({"start_cards": [hand]})


def replay_command(request: Request, job: Job, hand: Hand, game: int, turns: int = 0) -> str:
    words = ["-p", job.rules.players, "-s", job.players[0].name, "--set", f"start_cards={spell(hand)}"]
    return request.command("replay", *words, "--seed", job.seed, "--game", game, *["--turns", turns] * (turns > 0))


class _Screen(Experiment):
    """One job tries many hands, since a job for each would take longer to set up than to play."""

    def __init__(self, rules: Rules, hands: Sequence[Hand], player: Player, seed: int, weight: float) -> None:
        super().__init__(weight * len(hands), also=count_by_hand, counts_as=1 / len(hands))
        ids, numbers = [card.id for card in each_copy(rules.deck)], [NO_CARD] * (2 * MAX_HANDS)
        for index, hand in enumerate(hands):
            for place, card in enumerate(hand):
                numbers[2 * index + place] = ids.index(card) + hand[:place].count(card)
        dealing = {"hand_count": len(hands), "hands": numbers}
        self.hands, self.job = (
            hands,
            alike(_starting_with(rules, ()), player, seed, following=True, intervention=dealing),
        )
        self.add(self.job)

    def win_rates(self, sample: Sample) -> dict[Hand, float]:
        return dict(zip(self.hands, (sample.tally["wins"] / sample.tally["played"].clip(1)).tolist(), strict=True))


@dataclass(frozen=True)
class Screening:
    finalists: list[Hand]
    sightings: list[Sighting]
    fewest_games: int
    """That any pair was given."""


def _screens(rules: Rules, pairs: Sequence[Hand], player: Player, seed: int) -> list[_Screen]:
    parts = _parts(pairs)
    return [
        _Screen(rules, hands[start : start + MAX_HANDS], player, seed, weight)
        for hands, weight in ((parts, max(_ALONE_SHARE * len(pairs) / len(parts), 1)), (pairs, 1))
        for start in range(0, len(hands), MAX_HANDS)
    ]


def _likeliest_first(pairs: Sequence[Hand], rates: Mapping[Hand, float]) -> list[Hand]:
    gains = {hand: rate - rates[()] for hand, rate in rates.items()}
    return sorted(pairs, key=lambda pair: max(gains[pair[:1]], 0) + max(gains[pair[1:]], 0) - gains[pair])


def screen(request: Request, size: Size, play: Play, rules: Rules, pairs: Sequence[Hand], finalists: int) -> Screening:
    """By a fast bot, in stages that each drop most of the pairs."""
    bots, seen, fewest = request.bots, [], []
    player = bots.load(bots.roster.default) if bots.usual.searches else bots.usual
    for stage, (time, going_on) in enumerate(_STAGES):
        screens = _screens(rules, pairs, player, fresh_seed(request.seed, f"screen {stage}"))
        results = play(screens, at_most_as_asked(screens, size.part(time)))
        seen += [found for each in screens for found in sightings(each.job, each.hands, results[each])]
        fewest.append(min(int(sample.tally["played"].min()) for sample in results.samples))
        rates = {hand: rate for each in screens for hand, rate in each.win_rates(results[each]).items()}
        pairs = _likeliest_first(pairs, rates)[: max(math.ceil(going_on * len(pairs)), finalists)]
        if len(pairs) <= finalists:
            break
    return Screening(list(pairs), seen, fewest[0])


class Confirmation(Experiment):
    """On fresh deals, so the number of pairs that were screened cannot flatter it."""

    def __init__(
        self, request: Request, rules: Rules, pairs: Sequence[Hand], player: Player, weight: float = 1
    ) -> None:
        super().__init__(weight, also=note_quickest_wins)
        self._request, self._rules, self._pairs, self._strategy = request, rules, pairs, player.name
        seed = fresh_seed(request.seed, "pairs")
        self._jobs_by_hand = {
            hand: request.bots.with_control_variate(alike(_starting_with(rules, hand), player, seed), paired=True)
            for hand in (*_parts(pairs), *pairs)
        }
        self._wins = {hand: self.read_wins(job, readings.seat_won, 0) for hand, job in self._jobs_by_hand.items()}

    def _row(self, sample: Sample, pair: Hand) -> Row:
        names, neither = {card.id: card.name for card in self._rules.deck}, self._wins[()]
        one, other, both = (self._wins[hand] - neither for hand in (pair[:1], pair[1:], pair))
        row = {"players": self._rules.players, "strategy": self._strategy, "card": pair[0], "partner": pair[1]}
        row |= {"name": names[pair[0]], "partner_name": names[pair[1]]}
        beyond = (both - one - other, both - one, both - other, both)
        row |= extreme(min, [sample.mean(each, UNBOUNDED, len(self._pairs)) for each in beyond]).row()
        for name, gain in (("together", both), ("card_alone", one), ("partner_alone", other)):
            row |= sample.mean(gain, CHANGE_OF_SHARE).row(name)
        job = self._jobs_by_hand[pair]
        game = quickest_win(sample, list(self._jobs_by_hand).index(pair))
        return {**row, "replay": replay_command(self._request, job, pair, game), "reference": 0.0, "unit": RATE}

    def rows(self, sample: Sample) -> list[Row]:
        return sorted((self._row(sample, pair) for pair in self._pairs), key=lambda row: -row["estimate"])
