"""The designer's own deck file, holding the deck that was priced."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.formulas import Place
from playtest.simulator.files.rewriting import kind_of, rewritten, table_as, width_of
from playtest.simulator.files.sheets import Sheet, read_sheet
from playtest.simulator.files.text_files import located
from playtest.simulator.model.decks import SheetOfCards
from playtest.simulator.model.rule_files import deck_table
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.deck import deck_rows, read_cards, read_deck
from playtest.simulator.tokyo.deck_columns import COLUMNS

KINDS = (".csv", ".xlsx", ".json")
_RULE_COLUMNS = {"when", "do"}
"""A sheet needs both before either of them, or `if`, is read."""


def with_prices(rules: Rules, prices: Mapping[str, int]) -> Rules:
    """As a small variation, which a learned bot plays without training."""
    deck = tuple(replace(card, cost=prices.get(card.id, card.cost)) for card in rules.deck)
    return replace(rules, deck=deck, home=rules.home or rules)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The remarks on the sheet were made as the rules were read."""
    with warnings.catch_warnings(action="ignore", category=PlaytestWarning):
        yield


def _edits(sheet: Sheet, cards: SheetOfCards[Card], deck: tuple[Card, ...]) -> dict[Place, int | str]:
    """From the sheet's cards to these. A change under a column that the sheet lacks adds it, for every card."""
    before = dict(zip(cards.rows, deck_rows(tuple(cards.rows)), strict=True))
    after = {cells["id"]: cells for cells in deck_rows(deck)}
    changes = {
        card: {column: cell for column, cell in after.get(card.id, cells).items() if cell != cells[column]}
        for card, cells in before.items()
    }
    needed = {column for each in changes.values() for column in each}
    if needed & {"if", *_RULE_COLUMNS}:
        needed |= _RULE_COLUMNS
    positions = sheet.rows[0].positions
    added = {column: at for at, column in enumerate(sorted(needed - positions.keys()), start=width_of(sheet))}
    edits: dict[Place, int | str] = {(sheet.header[0], at): column for column, at in added.items()}
    for card, rows in cards.rows.items():
        cells = {column: before[card][column] for column in added} | changes[card]
        edits |= {(row.number, {**positions, **added}[name]): cell for row in rows for name, cell in cells.items()}
    return edits


def _holds(content: bytes, kind: str, deck: tuple[Card, ...]) -> bool:
    try:
        with _quietly():
            read = read_deck(Path(f"repriced{kind}"), content)
    except InputError:
        return False
    return [card for card in read if card.copies] == [card for card in deck if card.copies]


@dataclass(frozen=True)
class PricedSheet:
    rules: Rules
    kind: str
    original: tuple[Sheet, SheetOfCards[Card]] | None
    """Read before any play, so that a later edit of the file cannot get these prices."""

    @property
    def name(self) -> str:
        return f"repriced{self.kind}"

    def _in_own_layout(self, priced: Rules) -> bytes | None:
        """None unless the edited sheet, read again, is the very deck that was priced."""
        if not self.original:
            return None
        sheet, cards = self.original
        with located(str(sheet.path)), _quietly():
            content = rewritten(sheet, _edits(sheet, cards, priced.deck), cards.totals, self.kind)
        return content if _holds(content, self.kind, priced.deck) else None

    def content(self, prices: Mapping[str, int]) -> bytes:
        priced = with_prices(self.rules, prices)
        return self._in_own_layout(priced) or table_as(deck_table(priced), self.kind)

    def caveats(self, prices: Mapping[str, int]) -> list[str]:
        if not self.original:
            return []
        sheet = self.original[0]
        if not self._in_own_layout(with_prices(self.rules, prices)):
            return [f"{sheet.path.name} has no room for these changes, so the new deck is in playtest's own columns."]
        if sheet.page.tab and self.kind != kind_of(sheet):
            return [f"A CSV holds only the cells of the tab '{sheet.page.tab}'. Ask for .xlsx to keep the workbook."]
        return []


def _read(path: str) -> tuple[Sheet, SheetOfCards[Card]]:
    with _quietly():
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
