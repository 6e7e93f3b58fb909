"""The designer's own deck file, holding the deck that was priced."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from playtest.reports.decks.roles import trial_of
from playtest.reports.findings.prose import listed
from playtest.reports.measure.cards import Original
from playtest.reports.statistics.rows import grouped
from playtest.simulator.errors import InputError, PlaytestWarning
from playtest.simulator.files.columns import simplified
from playtest.simulator.files.formulas import Place
from playtest.simulator.files.rewriting import kind_of, rewritten, table_as, width_of
from playtest.simulator.files.text_files import located
from playtest.simulator.model.rule_files import deck_table
from playtest.simulator.model.rules import Rules

KINDS = (".csv", ".xlsx", ".json")


def with_prices(rules: Rules, column: str, prices: Mapping[str, int]) -> Rules:
    """Return these prices as a small variation of the rules."""
    priced = rules
    for row in rules.deck_rows():
        if (price := prices.get(row["id"], row[column])) != row[column]:
            priced = priced.with_value(f"{row['id']}.{column}", price)
    return rules if priced is rules else replace(priced, home=rules.home or rules)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The remarks on the sheet were made as the rules were read."""
    with warnings.catch_warnings(action="ignore", category=PlaytestWarning):
        yield


def _edits(original: Original, priced: Rules) -> dict[Place, int | str]:
    """Return the edits that give the sheet these rules' cards. A change under a column that it lacks adds that."""
    sheet, cards = original.sheet, original.cards
    before = dict(zip(cards.rows, original.cells(tuple(cards.rows)), strict=True))
    after = {cells["id"]: cells for cells in priced.deck_rows()}
    changes = {
        card: {column: after[card.id][column] for column, cell in cells.items() if after[card.id][column] != cell}
        for card, cells in before.items()
        if card.id in after
    }
    needed = {column for each in changes.values() for column in each}
    needed |= original.needed_with(needed)
    positions = sheet.rows[0].positions
    added = {column: at for at, column in enumerate(sorted(needed - positions.keys()), start=width_of(sheet))}
    edits: dict[Place, int | str] = {(sheet.header[0], at): column for column, at in added.items()}
    for card, rows in cards.rows.items():
        cells = {column: before[card][column] for column in added} | changes.get(card, {})
        edits |= {(row.number, {**positions, **added}[name]): cell for row in rows for name, cell in cells.items()}
    return edits


def _holds(original: Original, content: bytes, kind: str, priced: Rules) -> bool:
    """Say whether a new file, read as the original was, has the very cards that were priced."""
    try:
        with _quietly():
            read = original.read_again(Path(f"repriced{kind}"), content)
    except InputError:
        return False
    found = {row["id"]: row for row in read.cells(tuple(read.cards.rows)) if row["copies"]}
    wanted = {row["id"]: row for row in priced.deck_rows() if row["copies"]}
    if original.is_whole_deck and found.keys() != wanted.keys():
        return False
    return all(card in wanted and row.items() <= wanted[card].items() for card, row in found.items())


def _in_own_layout(tables: Sequence[Original], priced: Rules, kind: str) -> bytes | None:
    """Return one of the designer's files with its tables edited, or None if it cannot hold these cards."""
    path, content = tables[0].sheet.path, tables[0].sheet.content
    if tables[1:] and kind != kind_of(tables[0].sheet):
        return None
    with located(str(path)), _quietly():
        for position, table in enumerate(tables):
            edited = table.read_again(path, content) if position else table
            content = rewritten(edited.sheet, _edits(edited, priced), edited.cards.totals, kind)
    return content if all(_holds(table, content, kind, priced) for table in tables) else None


@dataclass(frozen=True)
class PricedSheet:
    rules: Rules
    column: str
    kind: str
    files: Sequence[Sequence[Original]]
    """These are the designer's files that have prices, each with its tables.

    They are read before any play, so that a later edit of one cannot get these prices.
    """

    @property
    def name(self) -> str:
        return f"repriced{self.kind}"

    @property
    def further_names(self) -> list[str]:
        """If prices lie in several files, each comes back too, beside one table of the whole deck."""
        sheets = [tables[0].sheet for tables in self.files] if self.files[1:] else []
        return [
            f"repriced-{number}-{simplified(each.path.stem)}{kind_of(each)}" for number, each in enumerate(sheets, 1)
        ]

    def _own(self, priced: Rules) -> bytes | None:
        return _in_own_layout(self.files[0], priced, self.kind) if len(self.files) == 1 else None

    def content(self, prices: Mapping[str, int]) -> bytes:
        priced = with_prices(self.rules, self.column, prices)
        return self._own(priced) or table_as(deck_table(priced), self.kind)

    def contents(self, prices: Mapping[str, int]) -> dict[str, bytes]:
        priced, files = with_prices(self.rules, self.column, prices), {self.name: self.content(prices)}
        for name, tables in zip(self.further_names, self.files, strict=False):
            if content := _in_own_layout(tables, priced, kind_of(tables[0].sheet)):
                files[name] = content
        return files

    def caveats(self, prices: Mapping[str, int]) -> list[str]:
        if not self.files:
            return []
        if self.further_names:
            own = list(self.contents(prices))[1:]
            return [f"{self.name} has the whole deck in one table. Your own sheets come back as {listed(own)}."]
        sheet = self.files[0][0].sheet
        if not self._own(with_prices(self.rules, self.column, prices)):
            return [f"{sheet.path.name} has no room for these changes, so the new deck is in playtest's own columns."]
        if sheet.page.tab and self.kind != kind_of(sheet):
            return [f"A CSV holds only the cells of the tab '{sheet.page.tab}'. Ask for .xlsx to keep the workbook."]
        return []


def priced_sheet(rules: Rules, out: Path | None, column: str = "cost") -> PricedSheet:
    """Its kind is the one that `out` names, or else the original's. One that cannot be written is refused now."""
    with _quietly():
        originals = trial_of(rules.game).originals(rules)
    # A sheet without prices comes back only if the rules have changed its cards.
    edited = [each for each in originals if column in each.sheet.rows[0].positions or _edits(each, rules)]
    files = list(grouped(edited or originals, lambda each: each.sheet.path).values())
    own = kind_of(files[0][0].sheet) if files else KINDS[0]
    asked = out.suffix.lower() if out and out.suffix.lower() in KINDS and not out.is_dir() else own
    if asked == ".json" != own:
        raise InputError("Only a JSON deck is written back as JSON: give --out a file that ends in .csv or .xlsx.")
    sheet, prices = (
        PricedSheet(rules, column, asked, files),
        trial_of(rules.game).pricing(rules, column).prices_in(rules),
    )
    sheet.contents({card: price + (1 if price < 1 else -1) for card, price in prices.items()})
    return sheet
