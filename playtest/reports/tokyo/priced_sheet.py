"""The designer's own deck file, with new prices."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.rewriting import kind_of, rewritten, table_as
from playtest.simulator.files.sheets import Row, Sheet, read_sheet
from playtest.simulator.files.text_files import located
from playtest.simulator.model.rule_files import deck_table
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.deck import read_cards
from playtest.simulator.tokyo.deck_columns import COLUMNS

KINDS = (".csv", ".xlsx", ".json")


def with_prices(rules: Rules, prices: Mapping[str, int]) -> Rules:
    """As a small variation, which a learned bot plays without training."""
    deck = tuple(replace(card, cost=prices.get(card.id, card.cost)) for card in rules.deck)
    return replace(rules, deck=deck, home=rules.home or rules)


@dataclass(frozen=True)
class PricedSheet:
    rules: Rules
    kind: str
    original: tuple[Sheet, Mapping[Card, Row]] | None
    """Read before any play, so that a later edit of the file cannot get these prices."""

    @property
    def name(self) -> str:
        return f"repriced{self.kind}"

    def content(self, prices: Mapping[str, int]) -> bytes:
        if not self.original:
            return table_as(deck_table(with_prices(self.rules, prices)), self.kind)
        sheet, rows = self.original
        edits = {
            (row.number, row.positions["cost"]): prices[card.id]
            for card, row in rows.items()
            if prices.get(card.id, card.cost) != card.cost
        }
        with located(str(sheet.path)):
            return rewritten(sheet, edits, self.kind)

    @property
    def caveats(self) -> list[str]:
        if not self.original:
            return []
        sheet, rows = self.original
        played, written = ({replace(card, cost=0) for card in deck if card.copies} for deck in (self.rules.deck, rows))
        caveats = {
            f"Changes to cards that are not in {sheet.path.name} were played, but only prices are written to the new"
            " sheet.": played != written,
            f"A CSV holds only the cells of the tab '{sheet.page.tab}'. Ask for .xlsx to keep the whole workbook.": (
                sheet.page.tab and self.kind != kind_of(sheet)
            ),
        }
        return [text for text, applies in caveats.items() if applies]


def _read(path: str) -> tuple[Sheet, dict[Card, Row]]:
    with warnings.catch_warnings(action="ignore", category=PlaytestWarning):  # they were given with the rules
        sheet = read_sheet(Path(path), COLUMNS)
        return sheet, read_cards(sheet)


def priced_sheet(rules: Rules, out: Path | None) -> PricedSheet:
    """Of the kind that `out` names, or else the original's. One that cannot be written is refused before any play."""
    original = _read(rules.deck_file) if rules.deck_file else None
    own = kind_of(original[0]) if original else KINDS[0]
    asked = out.suffix.lower() if out and out.suffix.lower() in KINDS and not out.is_dir() else own
    if asked == ".json" != own:
        raise InputError("Only a JSON deck is written back as JSON: give --out a file that ends in .csv or .xlsx.")
    sheet = PricedSheet(rules, asked, original)
    sheet.content({card.id: card.cost + 1 for card in rules.deck})
    return sheet
