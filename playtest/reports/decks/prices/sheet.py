"""The designer's own deck file, holding the deck that was priced."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from playtest.reports.decks.market import market_of
from playtest.reports.measure.cards import Card
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.formulas import Place
from playtest.simulator.files.rewriting import kind_of, rewritten, table_as, width_of
from playtest.simulator.files.sheets import Sheet
from playtest.simulator.files.text_files import located
from playtest.simulator.model.decks import SheetOfCards
from playtest.simulator.model.rule_files import deck_table
from playtest.simulator.model.rules import Rules

KINDS = (".csv", ".xlsx", ".json")


def with_prices(rules: Rules, prices: Mapping[str, int]) -> Rules:
    """Return these prices as a small variation, which a learned bot plays without training."""
    deck = tuple(replace(card, cost=prices.get(card.id, card.cost)) for card in rules.deck)
    return rules if deck == rules.deck else replace(rules, deck=deck, home=rules.home or rules)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The remarks on the sheet were made as the rules were read."""
    with warnings.catch_warnings(action="ignore", category=PlaytestWarning):
        yield


def _edits(sheet: Sheet, cards: SheetOfCards[Card], priced: Rules) -> dict[Place, int | str]:
    """Return the edits that give the sheet these rules' deck. A change under a column that it lacks adds that."""
    before = dict(zip(cards.rows, replace(priced, deck=tuple(cards.rows)).deck_rows(), strict=True))
    after = {cells["id"]: cells for cells in priced.deck_rows()}
    changes = {
        card: {column: cell for column, cell in (after.get(card.id) or cells).items() if cell != cells[column]}
        for card, cells in before.items()
    }
    needed = {column for each in changes.values() for column in each}
    needed |= market_of(priced.game).needed_with(needed)
    positions = sheet.rows[0].positions
    added = {column: at for at, column in enumerate(sorted(needed - positions.keys()), start=width_of(sheet))}
    edits: dict[Place, int | str] = {(sheet.header[0], at): column for column, at in added.items()}
    for card, rows in cards.rows.items():
        cells = {column: before[card][column] for column in added} | changes[card]
        edits |= {(row.number, {**positions, **added}[name]): cell for row in rows for name, cell in cells.items()}
    return edits


def _holds(content: bytes, kind: str, priced: Rules) -> bool:
    try:
        with _quietly():
            read = market_of(priced.game).read_deck(Path(f"repriced{kind}"), content)
    except InputError:
        return False
    return [card for card in read if card.copies] == [card for card in priced.deck if card.copies]


@dataclass(frozen=True)
class PricedSheet:
    rules: Rules
    kind: str
    original: tuple[Sheet, SheetOfCards[Card]] | None
    """It is read before any play, so that a later edit of the file cannot get these prices."""

    @property
    def name(self) -> str:
        return f"repriced{self.kind}"

    def _in_own_layout(self, priced: Rules) -> bytes | None:
        """Return None unless the edited sheet, read again, is the very deck that was priced."""
        if not self.original:
            return None
        sheet, cards = self.original
        with located(str(sheet.path)), _quietly():
            content = rewritten(sheet, _edits(sheet, cards, priced), cards.totals, self.kind)
        return content if _holds(content, self.kind, priced) else None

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


def priced_sheet(rules: Rules, out: Path | None) -> PricedSheet:
    """Its kind is the one that `out` names, or else the original's. One that cannot be written is refused now."""
    with _quietly():
        original = market_of(rules.game).read_sheet(Path(rules.deck_file)) if rules.deck_file else None
    own = kind_of(original[0]) if original else KINDS[0]
    asked = out.suffix.lower() if out and out.suffix.lower() in KINDS and not out.is_dir() else own
    if asked == ".json" != own:
        raise InputError("Only a JSON deck is written back as JSON: give --out a file that ends in .csv or .xlsx.")
    sheet = PricedSheet(rules, asked, original)
    sheet.content({card.id: card.cost + 1 for card in rules.deck})
    return sheet
