"""The prices that a quick search found for the cards that are too cheap, and whether they are confirmed."""

from playtest.reports.decks.card_record import FLAGS, TOO_CHEAP
from playtest.reports.decks.reprice.measure import NewPrices
from playtest.reports.decks.reprice.words import best_card_text
from playtest.reports.findings.prose import counted, listed, number
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import Finding, Recommendation, Section, commands
from playtest.reports.measure.request import Request
from playtest.simulator.model.decks import find_card


def _is_confirmed(found: NewPrices, raised: list[str]) -> bool:
    """The prices were played together, so they stand or fall together. Each card must still be taken, and be better."""
    for card in raised:
        before, after = found.before.best(card), found.after.best(card)
        if found.after.verdict(card) in FLAGS:
            return False
        if found.before.verdict(card) == TOO_CHEAP and after.worth.high >= before.worth.value:
            return False
    return all(found.after.verdict(card) != TOO_CHEAP for card in found.after.by_card)


def new_prices_section(request: Request, found: NewPrices | None, players: int) -> list[Section]:
    if not found:
        return []
    scale, names = (
        Scale(request.game.objective),
        {card: find_card(request.rules.deck, card).name for card in found.prices},
    )
    raised = [card for card, price in found.prices.items() if price != found.before.best(card).price]
    rule = " ".join(
        f"{names[card]} costs {found.prices[card]}, not {found.before.best(card).price}." for card in raised
    )
    factor, recommendations = scale.factor * scale.objective.payoff_span, []
    before, after = (
        listed([number(factor * look.best(card).worth.value, 0) for card in raised])
        for look in (found.before, found.after)
    )
    effect = (
        f"With {counted(players, 'players')}, {'their' if raised[1:] else 'its'} worth goes from {before} to {after}"
    )
    effect += f" {scale.noun}. {best_card_text(request, found.after)}"
    if not raised:
        text = "A quick search found no higher prices that mend the cards that are too cheap."
    elif _is_confirmed(found, raised):
        text, recommendations = (
            f"A bot that had practised these prices confirmed them: {rule} {effect}",
            [Recommendation(rule, effect)],
        )
    else:
        text = f"These prices were tried, but some card was then still mispriced: {rule} {effect}"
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
