"""Second prices. A dearer card is also bought later, so a mispriced one is played again at another price."""

import dataclasses
import math
from collections.abc import Mapping

from playtest.reports.findings.sections import Row
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import apart, quotient
from playtest.reports.statistics.sample import Sample
from playtest.reports.tokyo.offers import TOO_CHEAP, TOO_DEAR, Offers
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.deck_columns import MAX_NUMBER

STEP = 3
_STEPS = {TOO_CHEAP: STEP, TOO_DEAR: -STEP}
UNPRICED: Row = dict.fromkeys(("second_cost", "second_verdict", "break_even", "break_even_low", "break_even_high"))
_MOST_REPRICED = 1 / 6  # of the deck in one game, so that the rest of the market stays as printed


def break_even(price: int, effect: Estimate, other_price: int, other_effect: Estimate) -> Estimate | None:
    """Where the line through two independent measurements crosses zero.

    None unless it is clearly above at the lower price and below at the higher: nothing is known beyond them.
    """
    if effect.sign != -other_effect.sign or effect.sign * (other_price - price) <= 0:
        return None
    drop = apart(effect, other_effect)
    share = quotient(effect, drop, effect.margin / drop.margin)
    return share and share.within(0, 1) * (other_price - price) + price


def second_prices(
    request: Request, size: Size, play: Play, rules: Rules, printed: Offers, sample: Sample
) -> Mapping[str, Row]:
    """Further columns for each card that does something, and is too cheap or too dear."""
    found = {row["card"]: row["verdict"] for row in printed.rows(sample)}
    steps = {card: _STEPS.get(found.get(card.id, ""), 0) for card in printed.cards if not card.does_nothing}
    trial = {card: min(max(card.cost + step, 0), MAX_NUMBER) for card, step in steps.items()}
    trial = {card: price for card, price in trial.items() if price != card.cost}
    count = math.ceil(len(trial) / max(int(_MOST_REPRICED * len(rules.deck)), 1))
    fresh, groups = dataclasses.replace(request, seed=fresh_seed(request.seed, "prices")), {}
    for cards in (list(trial)[start::count] for start in range(count)):
        repriced = rules.nudged({f"{card.id}.cost": trial[card] for card in cards})
        groups[Offers(fresh, repriced, fresh.bots.main, [card.id for card in cards])] = cards
    results = play(list(groups), size.to_explore())
    verdicts = {row["card"]: row["verdict"] for row in results.rows()}
    columns = {}
    for offers, cards in groups.items():
        for card in cards:
            columns[card.id] = {"second_cost": trial[card], "second_verdict": verdicts.get(card.id)}
            if card.id in verdicts:
                here, there = printed.effect(sample, card), offers.effect(results[offers], card)
                price = break_even(card.cost, here + -request.tolerance, trial[card], there + -request.tolerance)
                columns[card.id] |= {**there.row("at_second_cost"), **(price.row("break_even") if price else {})}
    return columns
