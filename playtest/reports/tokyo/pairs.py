"""Pairs of cards that are worth more together than apart. The first monster starts with both, one or neither.

A card that does harm alone counts as gaining nothing, since nobody has to buy it.
"""

import dataclasses
import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.sections import RATE, Row
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, at_most_as_asked, searches
from playtest.reports.statistics.intervals import extreme
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, UNBOUNDED, Sample
from playtest.reports.tokyo.feats import Sighting, count_feats, quickest_win, sightings
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules

Hand = tuple[str, ...]
"""The ids of the cards that the first monster starts with."""

_STAGES = ((0.55, 1 / 8), (0.3, 1 / 6), (0.15, 0))  # each one's share of the time, and of the pairs that go on
_HANDS_AT_ONCE = 32
_ALONE_SHARE = 0.15  # of a stage's time, at least, since every pair is measured against the cards alone


def pairs_in(rules: Rules, ids: Collection[str] = ()) -> list[Hand]:
    """Those with one of these cards, if any are given. A kept card comes first, so that it acts on the other."""
    cards = sorted((card for card in rules.deck if card.copies), key=lambda card: not card.keep)
    pairs = [*itertools.combinations(cards, 2), *((card, card) for card in cards if card.copies > 1)]
    return [(one.id, other.id) for one, other in pairs if not ids or one.id in ids or other.id in ids]


def _parts(pairs: Sequence[Hand]) -> list[Hand]:
    return [(), *dict.fromkeys((card,) for pair in pairs for card in pair)]


def _job(rules: Rules, hand: Hand, player: Player, seed: int) -> Job:
    given = dataclasses.replace(rules, values={**rules.values, "start_cards": (hand,) if hand else ()})
    return alike(dataclasses.replace(given, home=rules.home or rules), player, seed, following=True)


def replay_command(request: Request, job: Job, game: int, turns: int = 0) -> str:
    hands, cut = job.rules["start_cards"], ["--turns", turns] * (turns > 0)
    words = ["-p", job.rules.players, "-s", job.players[0].name, "--set", f"start_cards={spell(hands and hands[0])}"]
    return request.command("replay", *words, "--seed", job.seed, "--game", game, *cut)


def _count_wins(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {"wins": np.array([np.count_nonzero(games["winner"] == 0) for games in rows]), **count_feats(rows)}


class _Screen(Experiment):
    def __init__(self, rules: Rules, hands: Sequence[Hand], player: Player, seed: int, weight: float) -> None:
        super().__init__(weight * len(hands), also=_count_wins)
        self.jobs = {hand: _job(rules, hand, player, seed) for hand in hands}
        for job in self.jobs.values():
            self.add(job)


@dataclass(frozen=True)
class Screening:
    finalists: list[Hand]
    sightings: list[Sighting]
    fewest_games: int
    """That any pair was given."""


def _screen_once(
    rules: Rules, pairs: Sequence[Hand], player: Player, seed: int, size: Size, play: Play
) -> tuple[dict[Hand, float], Results]:
    parts = _parts(pairs)
    weighted = ((parts, max(_ALONE_SHARE * len(pairs) / len(parts), 1)), (pairs, 1))
    screens = [
        _Screen(rules, hands[start : start + _HANDS_AT_ONCE], player, seed, weight)
        for hands, weight in weighted
        for start in range(0, len(hands), _HANDS_AT_ONCE)
    ]
    results = play(screens, at_most_as_asked(screens, size))
    rates = {
        hand: int(wins) / results[each].deals
        for each in screens
        for hand, wins in zip(each.jobs, results[each].tally["wins"], strict=True)
    }
    gains = {hand: rate - rates[()] for hand, rate in rates.items()}
    return {pair: gains[pair] - max(gains[pair[:1]], 0) - max(gains[pair[1:]], 0) for pair in pairs}, results


def screen(request: Request, size: Size, play: Play, rules: Rules, pairs: Sequence[Hand], finalists: int) -> Screening:
    """By a fast bot, in stages that each drop most of the pairs."""
    bots, seen, fewest = request.bots, [], []
    player = bots.load(bots.roster.default) if searches(bots.usual) else bots.usual
    for stage, (time, going_on) in enumerate(_STAGES):
        seed = fresh_seed(request.seed, f"screen {stage}")
        gains, results = _screen_once(rules, pairs, player, seed, size.part(time), play)
        seen += [found for each in results.experiments for found in sightings(each.task.jobs, results[each])]
        fewest.append(min(sample.deals for sample in results.samples))
        pairs = sorted(pairs, key=lambda pair: -gains[pair])[: max(math.ceil(going_on * len(pairs)), finalists)]
        if len(pairs) <= finalists:
            break
    return Screening(list(pairs), seen, fewest[0])


def _count_feats(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return count_feats(rows)


class Confirmation(Experiment):
    """On fresh deals, so the number of pairs that were screened cannot flatter it."""

    def __init__(
        self, request: Request, rules: Rules, pairs: Sequence[Hand], player: Player, weight: float = 1
    ) -> None:
        super().__init__(weight, also=_count_feats)
        self._request, self._rules, self._pairs, self._strategy = request, rules, pairs, player.name
        seed = fresh_seed(request.seed, "pairs")
        self._jobs_by_hand = {
            hand: request.bots.judged(_job(rules, hand, player, seed), paired=True) for hand in (*_parts(pairs), *pairs)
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
        return {**row, "replay": replay_command(self._request, job, game), "reference": 0.0, "unit": RATE}

    def rows(self, sample: Sample) -> list[Row]:
        return sorted((self._row(sample, pair) for pair in self._pairs), key=lambda row: -row["estimate"])
