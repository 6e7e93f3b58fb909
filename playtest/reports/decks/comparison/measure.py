"""The cards and the pairs of two decks, on the same deals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.decks.card_record import CardRecord
from playtest.reports.decks.combos.measure import SCREEN_SHARE, Confirmation, PairValue, pairs_in, screen_pairs
from playtest.reports.decks.offers import CardValue, Valuation, count_offers, offers_effort, offers_job, read_offers
from playtest.reports.measure.bench import Play
from playtest.reports.measure.cards import Card, Hand
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.readings import WHOLE_WIN
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Quantity, Ratio, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.rules import Rules

_FEW_CHANGES = 8
_WHOLE_DECK_TIME = 3.5  # as a multiple of the time for a few cards
_PAIRS_SHARE = 0.5
_FINALISTS = 4
_SIDES = ("before", "after")
_BEFORE, _AFTER = (Ratio(Quantity({first: 1 / WHOLE_WIN}), Quantity({first + 1: 1})) for first in (0, 2))
"""One card has four readings: its gain and whether it was shown, on each side."""


def _shared_ids(jobs: Sequence[Job]) -> list[str]:
    tested = [
        [card.id for card, untested in zip(job.rules.deck, job.intervention["untested"], strict=False) if not untested]
        for job in jobs
    ]
    return [card for card in tested[0] if card in tested[-1]]


def _pair_offers(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Return each side's counts, and the sums and cross-products of each card's own readings."""
    readings = []
    for games, job in zip(rows, jobs, strict=True):
        kinds = {card.id: kind for kind, card in enumerate(job.rules.deck)}
        (offers, gains), shared = read_offers(games, job), [kinds[card] for card in _shared_ids(jobs)]
        readings += [gains[:, shared], offers["shown"][:, shared].astype("i8")]
    values, sides = np.array(readings), zip(_SIDES, rows, jobs, strict=True)
    counts = {f"{side} {name}": each for side, games, job in sides for name, each in count_offers(games, job).items()}
    return {**counts, "card_sums": values.sum(axis=1).T, "card_products": np.einsum("igc,jgc->cij", values, values)}


class TwoDecks(Experiment[CardValue]):
    """It values the cards with these ids, in two decks that meet the same deals."""

    def __init__(self, request: Request, pair: tuple[Rules, Rules], ids: Collection[str]) -> None:
        main = request.bots.main
        super().__init__(
            also=_pair_offers, effort=offers_effort(request.deck_roles, pair[1], min(len(ids), len(pair[1].deck)))
        )
        self.valuations = [Valuation(rules, main.name, ids, request.tolerance) for rules in pair]
        for rules in pair:
            self.add(offers_job(request, rules, main, ids))

    @staticmethod
    def _tally(sample: Sample, side: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(f"{side} "): each for name, each in sample.tally.items()}

    def records(self, sample: Sample) -> list[dict[Card, CardRecord]]:
        """Return those before the change, and those after it."""
        return [each.records(self._tally(sample, side)) for side, each in zip(_SIDES, self.valuations, strict=True)]

    def values(self, sample: Sample) -> list[list[CardValue]]:
        return [each.values(self._tally(sample, side)) for side, each in zip(_SIDES, self.valuations, strict=True)]

    def changes(self, sample: Sample) -> dict[str, Estimate]:
        """Return the change in the worth of each card that both decks have, by its id."""
        tally, shared, changes = sample.tally, _shared_ids(self.task.jobs), {}
        for card, sums, products in zip(shared, tally["card_sums"], tally["card_products"], strict=True):
            own = Sample({"deals": tally["deals"], "sums": sums, "products": products})
            if change := own.difference(_AFTER, _BEFORE, CHANGE_OF_SHARE, len(shared)):
                changes[card] = change
        return changes

    def rates(self, sample: Sample) -> list[Estimate]:
        return [*(each.estimate for side in self.values(sample) for each in side), *self.changes(sample).values()]


def differing(rule_sets: Sequence[Rules]) -> set[str]:
    decks = [set(rules.deck) for rules in rule_sets]
    return {card.id for card in set.union(*decks) - set.intersection(*decks)}


def _pair_rows(
    request: Request, size: Size, play: Play, pair: tuple[Rules, Rules], ids: Collection[str]
) -> list[list[PairValue]]:
    """Each side's likeliest pairs are played in both decks."""
    tried, finalists = [pairs_in(rules, request.deck_roles, ids) for rules in pair], dict[Hand, None]()
    for rules, own in zip(pair, tried, strict=True):
        if own:
            screening = size.part(SCREEN_SHARE / len(pair))
            finalists |= dict.fromkeys(screen_pairs(request, screening, play, rules, own, _FINALISTS).finalists)
    chosen = [[hand for hand in finalists if hand in set(own)] for own in tried]
    sides = [
        hands and Confirmation(request, rules, hands, request.bots.main)
        for rules, hands in zip(pair, chosen, strict=True)
    ]
    results = play([each for each in sides if each], size.part(1 - SCREEN_SHARE))
    return [results.of(each) if each else [] for each in sides]


@dataclass(frozen=True)
class BothDecks:
    """These are the figures at one player count. Each list has the old deck's and then the new one's."""

    rules: tuple[Rules, Rules]
    deals: int
    records: list[dict[Card, CardRecord]]
    values: list[list[CardValue]]
    changes: dict[str, Estimate]
    pairs: list[list[PairValue]]
    valued: Collection[str]
    is_narrowed: bool
    """So few cards were changed that only those were valued."""


def measure(request: Request, size: Size, play: Play, pairs: Sequence[tuple[Rules, Rules]]) -> list[BothDecks]:
    changed = differing(pairs[0])
    few = changed if len(changed) <= _FEW_CHANGES else set()
    ids = few or {card.id for rules in pairs[0] for card in rules.deck}
    size = size.scaled(1 + len(few) / _FEW_CHANGES if few else _WHOLE_DECK_TIME)
    decks = [TwoDecks(request, pair, ids) for pair in pairs]
    results, found = play(decks, size.part(1 - _PAIRS_SHARE)), []
    for pair, each in zip(pairs, decks, strict=True):
        sample, hands = results[each], _pair_rows(request, size.part(_PAIRS_SHARE / len(pairs)), play, pair, few)
        figures = each.records(sample), each.values(sample), each.changes(sample)
        found.append(BothDecks(pair, sample.deals, *figures, hands, ids, bool(few)))
    return found
