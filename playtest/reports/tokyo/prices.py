"""Break-even prices. A dearer card is also bought later, so each card is played again at a second price."""

import math
from collections.abc import Mapping

from playtest.reports.findings import Row
from playtest.reports.lab import Lab
from playtest.reports.stats import Estimate, quotient
from playtest.reports.tokyo.offers import Offers, change_in
from playtest.simulator.job import fresh_seed
from playtest.simulator.rules import Rules
from playtest.simulator.tokyo.deck import MAX_NUMBER

STEP = 3
_GROUPS = 6  # only one group of cards is repriced in a game, so the rest of the market stays as printed


def break_even(price: int, effect: Estimate, other_price: int, other_effect: Estimate) -> Estimate | None:
    """Where the line through two independent measurements crosses zero. None unless it clearly falls with the price."""
    drop = change_in(effect, other_effect)
    share = quotient(effect, drop, effect.margin / drop.margin)
    if share is None or drop.sign * (other_price - price) <= 0:
        return None
    return (share * (other_price - price) + price).within(0, math.inf)


def second_prices(lab: Lab, rules: Rules, printed: Offers, seconds: float) -> Mapping[str, Row]:
    """Further columns for each card that was offered."""
    trial = {
        card: max(card.cost - STEP, 0)
        if card.cost and printed.effect(card).value < 0
        else min(card.cost + STEP, MAX_NUMBER)
        for card in printed.offered
    }
    groups = []
    for cards in filter(None, (list(trial)[start::_GROUPS] for start in range(_GROUPS))):
        repriced = rules.changed({f"{card.id}.cost": trial[card] for card in cards})
        groups.append(
            (cards, Offers(lab, repriced, lab.main, [card.id for card in cards], seed=fresh_seed(lab.seed, "prices")))
        )
    with lab.asking(games=min(lab.request.games, printed.experiment.deals) if lab.request.games else None):
        lab.play([offers.experiment for _, offers in groups], seconds, exploring=True)
    columns = {}
    for cards, offers in groups:
        for card in (card for card in cards if offers.effect(card).games):
            there = offers.effect(card, alone=True)
            price = break_even(card.cost, printed.effect(card, alone=True), trial[card], there)
            columns[card.id] = {
                "second_cost": trial[card],
                **there.row("at_second_cost"),
                **(price.row("break_even") if price else {}),
            }
    return columns
