"""A card's power: what it gives the first seat when it comes for nothing."""

import dataclasses
import math
import statistics
from collections.abc import Collection, Sequence

import numpy as np

from playtest.reports.decks.roles import does_nothing, trial_of
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.cards import Card, Hand
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size, at_most_as_asked
from playtest.reports.statistics.intervals import apart
from playtest.reports.statistics.items import moments_of_one_item_each, reading, sample_of_item
from playtest.reports.statistics.sample import UNBOUNDED, Ratio, Sample
from playtest.reports.studies.catalogue import studies_of
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_ENOUGH_TO_COMPARE = 3


def count_payoffs_by_hand(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Tally the first seat's payoffs in a job that deals out its hands in turn."""
    (games,), (job,) = rows, jobs
    hands, payoffs = job.intervention["hand_count"], readings.in_parts(readings.payoffs_less_luck(games, job)[:, 0])
    return moments_of_one_item_each(games["game"] % hands, hands, payoffs, readings.twin_mask(games, job))


def payoff_with(sample: Sample, hand: int) -> Estimate | None:
    """Estimate the first seat's payoff with one of the hands, or return None if that was never dealt."""
    return sample_of_item(sample, hand).estimate(Ratio(reading(0) * (1 / readings.WHOLE_WIN), reading(1)), UNBOUNDED)


def power_player(request: Request) -> Player:
    """Return the bot whose games measure power. A market has too many cards for any but a fast one."""
    return request.bots.usual if studies_of(request.game).market else request.bots.main


class _Gifts(Experiment[Estimate | None]):
    def __init__(self, request: Request, rules: Rules, hands: Sequence[Hand], weight: float) -> None:
        super().__init__(weight, also=count_payoffs_by_hand, counts_as=1 / len(hands))
        job = request.bots.with_control_variate(alike(rules, power_player(request), request.seed))
        self._count = len(hands)
        self.add(trial_of(rules.game).hands.dealing(job, request.deck_roles, hands, 1))

    def measured(self, sample: Sample) -> list[Estimate | None]:
        return [payoff_with(sample, hand) for hand in range(self._count)]


def _powers(request: Request, size: Size, play: Play, rules: Rules, cards: Sequence[Card]) -> dict[Card, Estimate]:
    """Return the wins that each card adds. The intervals hold together."""
    if not cards:
        return {}
    request, most = request.on_fresh_deals("power"), trial_of(rules.game).hands.most
    groups = [[(card.id,) for card in cards[start : start + most]] for start in range(0, len(cards), most)]
    experiments = [_Gifts(request, rules, hands, len(hands)) for hands in groups]
    experiments.append(_Gifts(request.on_fresh_deals("no gift"), rules, [()], math.sqrt(len(cards))))
    *with_each, without = measure_all(play, experiments, at_most_as_asked(experiments, size))
    pairs = zip(cards, with_each, strict=True)
    return {card: apart(each, without, len(cards)).within(-1, 1) for card, each in pairs if each and without}


def powers(request: Request, size: Size, play: Play, ids: Collection[str]) -> dict[Card, Estimate]:
    """Measure these cards' powers at the first player count. If one is a staple, measure the whole deck's.

    Power differs from worth only where there is a price. A card that is turned up for all cannot be given to one.
    """
    roles, rules = request.deck_roles, request.rule_sets()[0]
    prices = roles.prices_in(rules) if len(rules.deck) <= trial_of(rules.game).hands.most_kinds else {}
    wanted = (prices.keys() if roles.staples & set(ids) else prices.keys() & ids) - roles.turned_up
    cards = [card for card in rules.deck if card.id in wanted and card.copies and not does_nothing(card)]
    return _powers(request, size, play, rules, cards)


def with_powers(request: Request, found: dict[Card, Estimate]) -> Request:
    """Add the powers to the deck's roles. A card with more power than most dearer ones is a bargain, and no staple."""
    roles, prices, bargains = request.deck_roles, request.deck_roles.prices_in(request.rules), set()
    for card, power in found.items():
        peers = [other for other in found if roles.deck_of(other) == roles.deck_of(card)]
        dearer = [found[other].value for other in peers if prices[other.id] > prices[card.id]]
        if len(dearer) >= _ENOUGH_TO_COMPARE and (power.value > max(dearer) or power.low > statistics.median(dearer)):
            bargains.add(card.id)
    return dataclasses.replace(
        request,
        deck_roles=dataclasses.replace(
            roles, staples=roles.staples - bargains, powers={card.id: power for card, power in found.items()}
        ),
    )
