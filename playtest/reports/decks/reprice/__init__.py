"""The deck, with prices at which every card is sometimes worth buying and none always is."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playtest.reports.decks.power import powers, with_powers
from playtest.reports.decks.prices.sheet import PricedSheet, priced_sheet
from playtest.reports.decks.reprice import measure, words
from playtest.reports.decks.roles import needs_cards, pricing_of, with_deck_roles
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import Answer, studies_of
from playtest.simulator.engine.job import digest
from playtest.simulator.errors import InputError

_SECONDS, _SECONDS_FOR_FAST_BOTS = 600, 60
_POWER_SHARE = 0.1


@dataclass(frozen=True)
class Repricing:
    answer: Answer
    seconds: float
    files: list[str]
    """It leaves the deck in the results folder under these names."""
    details: str
    """This stands for whatever decides those files, beyond the request."""


def _reprice(request: Request, size: Size, play: Play, sheet: PricedSheet) -> list[Section]:
    request = with_deck_roles(request, size, play)
    if not studies_of(request.game).market:
        chosen = {card.id for card in request.rules.deck} - request.deck_roles.dealt
        request = with_powers(request, powers(request, size.part(_POWER_SHARE), play, chosen))
    return words.pages(request, measure.measure(request, size, play), sheet)


def repricing(request: Request, out: Path | None) -> Repricing:
    game = request.game
    if not studies_of(game).card_trial:
        raise InputError(f"{game.title} has no cards with prices that playtest can set, so nothing to reprice.")
    needs_cards(request.rules)
    if not (column := pricing_of(request).price):
        raise InputError(f"The cards of {game.title} have no column cost or price: name the price with --column.")
    sheet = priced_sheet(request.rules, out, column)
    originals = [tables[0].sheet.content.hex() for tables in sheet.files]
    seconds = _SECONDS if request.bots.main.searches else _SECONDS_FOR_FAST_BOTS
    files = [sheet.name, *sheet.further_names]
    return Repricing(partial(_reprice, sheet=sheet), seconds, files, digest([files, originals]))
