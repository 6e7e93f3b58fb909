"""Break-even prices. A dearer card is also bought later, so each card is played again at a second price."""

from collections.abc import Mapping

from playtest.reports.findings.sections import Row
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import Estimate, apart, quotient
from playtest.reports.statistics.sample import Sample
from playtest.reports.tokyo.offers import Offers
from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.deck_columns import MAX_NUMBER

STEP = 3
UNPRICED: Row = dict.fromkeys(("second_cost", "second_verdict", "break_even", "break_even_low", "break_even_high"))
_GROUPS = 6  # only one group of cards is repriced in a game, so the rest of the market stays as printed


def break_even(price: int, effect: Estimate, other_price: int, other_effect: Estimate) -> Estimate | None:
    """Where the line through two independent measurements crosses zero.

    None unless the card clearly gains at the lower price and loses at the higher: nothing is known beyond them.
    """
    if effect.sign != -other_effect.sign or effect.sign * (other_price - price) <= 0:
        return None
    drop = apart(effect, other_effect)
    share = quotient(effect, drop, effect.margin / drop.margin)
    return share and share.within(0, 1) * (other_price - price) + price


def second_prices(
    request: Request, size: Size, play: Play, rules: Rules, printed: Offers, sample: Sample
) -> Mapping[str, Row]:
    """Further columns for each card that was offered, and that does something."""
    effects = {card: printed.effect(sample, card) for card in printed.cards if not card.does_nothing}
    trial = {
        card: max(card.cost - STEP, 0) if effect.value < 0 else min(card.cost + STEP, MAX_NUMBER)
        for card, effect in effects.items()
        if effect.games
    }
    trial = {card: price for card, price in trial.items() if price != card.cost}
    groups = {}
    for cards in filter(None, (list(trial)[start::_GROUPS] for start in range(_GROUPS))):
        repriced, ids = rules.changed({f"{card.id}.cost": trial[card] for card in cards}), [card.id for card in cards]
        groups[Offers(repriced, request.bots.main, ids, fresh_seed(request.seed, "prices"), request.tolerance)] = cards
    results = play(list(groups), size.to_explore())
    verdicts = {row["card"]: row["verdict"] for row in results.rows()}
    columns = {}
    for offers, cards in groups.items():
        for card in cards:
            columns[card.id] = {"second_cost": trial[card], "second_verdict": verdicts.get(card.id)}
            if card.id in verdicts:
                there = offers.effect(results[offers], card)
                price = break_even(card.cost, effects[card], trial[card], there)
                columns[card.id] |= {**there.row("at_second_cost"), **(price.row("break_even") if price else {})}
    return columns
