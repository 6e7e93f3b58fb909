"""The prices that a quick search found for the cards that are too cheap, and whether they are confirmed."""

from collections.abc import Collection, Sequence

from playtest.reports.decks.card_record import ABOUT_RIGHT, SELDOM_TAKEN, TOO_CHEAP, TOO_DEAR, WORTHLESS
from playtest.reports.decks.reprice.measure import NewPrices
from playtest.reports.decks.reprice.words import best_card_text
from playtest.reports.findings.prose import number, with_players
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Finding, Recommendation, Section, commands
from playtest.reports.measure.request import Request
from playtest.simulator.model.decks import find_card

_FAR_LESS = 0.6


def _is_confirmed(found: NewPrices, raised: list[str], staples: Collection[str]) -> bool:
    """The prices were played together, so they stand or fall together.

    Each card that was raised must still be taken, and the new deck's best card must be worth less than the old's: far
    less, unless every new price is then shown to be right.
    """
    if any(found.after.verdict(card) in (TOO_DEAR, WORTHLESS, SELDOM_TAKEN) for card in raised):
        return False
    before, after = (
        max((look.best(card).worth for card in found.prices if card not in staples), key=lambda each: each.value)
        for look in (found.before, found.after)
    )
    are_right = all(found.after.verdict(card) == ABOUT_RIGHT for card in raised)
    is_mended = are_right and all(found.after.verdict(card) != TOO_CHEAP for card in found.prices)
    return after.high < before.low and (is_mended or after.value < _FAR_LESS * before.value)


def _span(figures: Sequence[float]) -> str:
    least, most = number(min(figures, default=0), 0), number(max(figures, default=0), 0)
    return least if least == most else f"between {least} and {most}"


def _name(request: Request, card: str) -> str:
    return find_card(request.rules.deck, card).name


def _change_in_worth(request: Request, found: NewPrices, raised: Sequence[str], players: int) -> str:
    scale = Scale(request.game.objective)
    factor = scale.factor * scale.objective.payoff_span
    before, after = (
        _span([factor * look.best(card).worth.value for card in raised]) for look in (found.before, found.after)
    )
    subject, dealt = "one of them" if raised[1:] else "it", request.deck_roles.dealt.intersection(raised)
    if not dealt:
        figure = f"what a player loses by going without {subject}"
    elif len(dealt) == len(raised):
        figure = f"what {subject} is worth beyond an average card"
    else:
        figure = f"what {subject} is worth"
    return (
        f"In {request.bots.play} {with_players([players])}, {figure} then goes from {before} to {after} {scale.noun}."
    )


def _next_bargain(request: Request, found: NewPrices, raised: Sequence[str]) -> str:
    """Say what to do about the card that the new prices leave on top, if its own price was not raised."""
    top, scale = found.after.best_card(request.deck_roles.staples), Scale(request.game.objective)
    if not top or top in raised or not found.after.is_needed(top):
        return ""
    text = ""
    if top in found.before.by_card:  # which has only the decks of any cards that were named
        today = scale.factor * scale.objective.payoff_span * found.before.best(top).worth.value
        text = f" At today's prices that figure is {number(today, 0)}."
    if found.after.verdict(top) == TOO_CHEAP:
        return f"{text} So {_name(request, top)} is too cheap in its turn: look at its price next."
    return f"{text} {_name(request, top)} is not yet shown to be too cheap, so leave its price until your next test."


def _still_bought(request: Request, found: NewPrices, raised: Sequence[str]) -> str:
    """Say how often the cards are bought at their new prices. That is not counted for a card that is dealt."""
    if request.deck_roles.dealt.intersection(raised):
        return ""
    bought = _span([100 * found.after.best(card).record.buy_rate().value for card in raised])
    subject = "At the new prices, each" if raised[1:] else "At the new price, it"
    return f"{subject} is still bought in {bought} games in 100. "


def new_prices_section(request: Request, found: NewPrices | None, players: int) -> list[Section]:
    if not found:
        return []
    raised = [card for card, price in found.prices.items() if price != found.before.best(card).price]
    names, recommendations = {card: _name(request, card) for card in raised}, []
    rule = " ".join(f"{names[card]} costs {found.prices[card]}." for card in raised)
    today = " ".join(f"{names[card]} costs {found.before.best(card).price}." for card in raised)
    effect = f"{_change_in_worth(request, found, raised, players)} {best_card_text(request, found.after)}"
    effect += _next_bargain(request, found, raised)
    if not raised:
        text = "A quick search found no higher prices that mend the cards that are too cheap."
    elif _is_confirmed(found, raised, request.deck_roles.staples):
        effect = _still_bought(request, found, raised) + effect
        text = f"We tried new prices, and they help: {rule} {effect}"
        recommendations = [Recommendation(rule, effect, today)]
    else:
        text = f"These prices were tried, but are not shown to mend the deck, so do not print them yet: {rule} {effect}"
    column = ["--column", request.options["column"]] if request.options.get("column") else []
    return [
        Section(
            "reprice",
            "What should be repriced?",
            [Finding(text)],
            method="The prices of the cards that are too cheap were raised in a few rounds. The bot practised each"
            " round's prices, and then played the last ones on fresh deals.",
            data={"reprice": [{"card": card, "name": names[card], "new_cost": found.prices[card]} for card in raised]},
            commands=commands(
                {"Get your sheets back with new prices": request.follow_up("reprice", [players], *column)}
            ),
            joins="cards",
            recommendations=recommendations,
            proposes=True,
        )
    ]
