"""The key to a table of cards. Each meaning restates a rule of `CardRecord`, and must change with it."""

from collections.abc import Collection

from playtest.reports.decks import card_record as verdicts
from playtest.reports.decks.card_record import HARDLY_EVER
from playtest.reports.decks.offers import OVER_THE_MIDDLE
from playtest.reports.findings.prose import capitalised

_HARDLY_EVER = f"under {100 * HARDLY_EVER:g} of 100 games that show it"


def verdict_terms(
    used: Collection[str], limit: float, noun: str, *, per_copy: bool = False, is_relative: bool = False
) -> dict[str, str]:
    """Explain the verdicts that are used. A card that is chosen should be worth at most `limit` of the `noun`."""
    most = f"{limit:g} {noun}" + (" for each copy that a player takes" if per_copy else "")
    if is_relative:
        most += f", and over {OVER_THE_MIDDLE:g} times the worth of its deck's middle card"
    meanings = {
        verdicts.TOO_CHEAP: f"Its worth is surely over {most}, so taking it is hardly a decision.",
        verdicts.NEEDED: f"It has no price, and its worth is surely over {most}.",
        verdicts.STAPLE: "Players take several in most games. The game runs on it, so its price is not judged.",
        verdicts.BORDERLINE: "It may be a little too strong or too weak, but surely not by much.",
        verdicts.ABOUT_RIGHT: "It is surely not too cheap, and it is often taken.",
        verdicts.A_CHOICE: "It is taken, but a player can do without it.",
        verdicts.SITUATIONAL: "It is surely not too cheap. This bot seldom takes it, so it may be too dear, but that is"
        " not sure, and other players may like it more.",
        verdicts.SELDOM_TAKEN: "This bot hardly ever takes it, but is not shown to lose when it is made to.",
        verdicts.TOO_DEAR: f"It is surely taken in {_HARDLY_EVER}.",
        verdicts.WORTHLESS: f"Even for nothing, it is surely taken in {_HARDLY_EVER}.",
        verdicts.USELESS: "It does as well without the card, and even a free copy gives far less than most cards do."
        " People may find a use that it has missed.",
        verdicts.STRONG: "Getting it is clearly better than getting an average card of its deck.",
        verdicts.WEAK: "Getting it is clearly worse than getting an average card of its deck.",
        verdicts.AVERAGE: "It is surely near an average card of its deck.",
        verdicts.UNCLEAR: "Too few games were played to judge it.",
    }
    if not per_copy:
        meanings[verdicts.BORDERLINE] = "It may be a little too cheap, but surely not by much."
    return {capitalised(verdict): meaning for verdict, meaning in meanings.items() if verdict in used}
