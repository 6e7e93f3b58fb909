"""The deck, with prices at which every card is sometimes worth buying and none always is."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playtest.reports.decks.market import needs_cards
from playtest.reports.decks.prices.sheet import PricedSheet, priced_sheet
from playtest.reports.decks.reprice import measure, words
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import Answer
from playtest.simulator.engine.job import digest

_SECONDS, _SECONDS_FOR_FAST_BOTS = 600, 60


@dataclass(frozen=True)
class Repricing:
    answer: Answer
    seconds: float
    file: str
    """It leaves the deck in the results folder under this name."""
    details: str
    """This stands for whatever decides that file, beyond the request."""


def _reprice(request: Request, size: Size, play: Play, sheet: PricedSheet) -> list[Section]:
    return words.pages(request, measure.measure(request, size, play), sheet)


def repricing(request: Request, out: Path | None) -> Repricing:
    needs_cards(request.rules)
    sheet = priced_sheet(request.rules, out)
    original = sheet.original and sheet.original[0].content.hex()
    seconds = _SECONDS if request.bots.main.searches else _SECONDS_FOR_FAST_BOTS
    return Repricing(partial(_reprice, sheet=sheet), seconds, sheet.name, digest([sheet.name, original]))
