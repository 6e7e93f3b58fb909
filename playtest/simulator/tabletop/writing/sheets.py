"""A game's sheets of cards, which together make its one deck.

If there are several, the deck has all of their columns, and one more that names each card's sheet.
"""

import dataclasses
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from playtest.simulator.errors import InputError, remark
from playtest.simulator.files.columns import NAME, Column, folded, named, simplified
from playtest.simulator.files.sheets import Row, read_sheet, tabs_of
from playtest.simulator.files.text_files import located
from playtest.simulator.files.totals import without_totals
from playtest.simulator.model.decks import check_size
from playtest.simulator.model.declaration import DeckFormat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import MAX_CARDS
from playtest.simulator.tabletop.writing.deck import MAX_COLUMNS, CardColumn, Columns, Deck, DeckRow

SHEET = "sheet"


@dataclass(frozen=True)
class CardSheet:
    name: str
    """This is the name of its tab, or else of its file."""
    into: str
    """Its cards start in the pile of this name. If it is empty, that is the first pile that the seats share."""
    columns: Columns
    cards: Deck
    path: Path
    tab: str

    @classmethod
    def read(cls, path: Path, tab: str, into: str, columns: Columns) -> "CardSheet":
        cards = columns.cards_on(read_sheet(path, columns.headings, tab=tab))
        with located(str(path)):
            return cls(tab or path.stem, into, columns, _in_order(cards), path, tab)


def _in_order(cards: Sequence[DeckRow]) -> Deck:
    """Sort cards by their ids, so that the order of the rows changes no game."""
    kept = [card for card in cards if card.copies or len(cards) <= MAX_CARDS]
    return check_size(tuple(sorted(kept, key=lambda card: card.id)), MAX_CARDS)


def _joined(one: CardColumn, other: CardColumn) -> CardColumn:
    if one.holds != other.holds:
        raise InputError(f"the column {one.name} has another type on an earlier sheet: make them agree, or rename one.")
    words = tuple(dict.fromkeys((*one.words, *other.words))) if one.words and other.words else ()
    return dataclasses.replace(one, words=words)


@dataclass(frozen=True)
class Sheets:
    each: tuple[CardSheet, ...] = ()

    def with_another(self, sheet: CardSheet) -> "Sheets":
        if folded(sheet.name) in (folded(each.name) for each in self.each):
            raise InputError(f"two sheets are named {sheet.name}: rename a file, or give each its tab=.")
        sheets = Sheets((*self.each, sheet))
        _ = sheets.deck  # which refuses sheets that do not go together
        return sheets

    @functools.cached_property
    def columns(self) -> Columns:
        by_name: dict[str, CardColumn] = {}
        for column in (column for sheet in self.each for column in sheet.columns.own):
            by_name[column.name] = _joined(by_name.get(column.name, column), column)
        if len(self.each) > 1:
            if SHEET in by_name:
                raise InputError(f"with several sheets, the column {SHEET} says which a card is from: rename yours.")
            by_name[SHEET] = CardColumn(SHEET, Sort.WORD, tuple(sheet.name for sheet in self.each))
            if len(by_name) > MAX_COLUMNS:
                raise InputError(f"several sheets can have at most {MAX_COLUMNS - 1} different columns between them.")
        return Columns(tuple(by_name.values()))

    @functools.cached_property
    def deck(self) -> Deck:
        return self._together({}) if self.each else ()

    def sheet_of(self, card: DeckRow) -> CardSheet:
        if len(self.each) == 1:
            return self.each[0]
        return next((sheet for sheet in self.each if sheet.name == card.cells[-1]), self.each[0])

    def _together(self, edited: Mapping[str, Deck]) -> Deck:
        """Make one deck of all the sheets. Those that are named in `edited` have the cards there."""
        cards, homes = [], dict[str, str]()
        for sheet in self.each:
            if len(self.each) > 1 and not edited.get(sheet.name, sheet.cards):
                raise InputError(f"the sheet {sheet.name} has no cards: add some.")
            for card in edited.get(sheet.name, sheet.cards):
                for key in (card.id, simplified(card.name)):
                    if homes.setdefault(key, sheet.name) != sheet.name:
                        raise InputError(f"'{card.name}' is in both {homes[key]} and {sheet.name}: rename one.")
                own = {SHEET: sheet.name, **sheet.columns.cells_of(card)}
                cells = tuple(own[each.name] if each.name in own else each.read("") for each in self.columns.own)
                cards.append(dataclasses.replace(card, cells=cells))
        return _in_order(cards)

    def _from_all_in_one(self, path: Path) -> dict[str, Deck]:
        """Read a sheet such as `init` writes, whose column `sheet` says where each card belongs."""
        whole, rows = read_sheet(path, self.columns.headings), {sheet.name: list[Row]() for sheet in self.each}
        for row in without_totals(whole, whole.rows)[0]:
            with located(f"{path}, {row.label}"):
                name = str(self.columns.own[-1].read(row.cells[SHEET]))
                if not name:
                    raise InputError(f"the {SHEET} is blank: write one of {named(list(rows))}, or delete the row.")
            rows[name].append(row)
        return {
            each.name: each.columns.cards_on(dataclasses.replace(whole, rows=rows[each.name])) for each in self.each
        }

    def _sheet_like(self, path: Path, names: set[str]) -> CardSheet:
        """Return the sheet of which a file is an edited copy, going by its cards' names and then by its own."""
        alike = [each for each in self.each if names & {simplified(card.name) for card in each.cards}]
        alike = alike or [each for each in self.each if folded(each.name) in folded(path.stem)]
        if len(alike) != 1:
            raise InputError(
                f"{path} could be any of the sheets {named([each.name for each in alike or self.each])}: give it the"
                f" columns of them all, and a column '{SHEET}' that says which each card is in."
            )
        return alike[0]

    def _tabs_in(self, path: Path) -> dict[CardSheet, str]:
        """Return the sheets that a file stands for, each with its tab; or nothing if it has them all in one table."""
        tabs = {folded(tab): tab for tab in tabs_of(path)}
        if found := {sheet: tabs[folded(sheet.name)] for sheet in self.each if folded(sheet.name) in tabs}:
            return found
        if len(self.each) == 1:
            return {self.each[0]: ""}
        rows = read_sheet(path, [NAME, Column(SHEET, may_be_misspelt=False)], quietly=True).rows
        if rows and SHEET in rows[0].cells:
            return {}
        return {self._sheet_like(path, {simplified(row.cells["name"]) for row in rows}): ""}

    def sources(self, edited: Path | None) -> list[tuple[Path, str, Columns]]:
        """List the file, the tab and the columns of each table that the deck was read from, given any edited file."""
        tabs = self._tabs_in(edited) if edited else {}
        if edited and not tabs:
            return [(edited, "", self.columns)]
        return [
            (edited, tabs[each], each.columns) if edited and each in tabs else (each.path, each.tab, each.columns)
            for each in self.each
        ]

    def _edited_in(self, path: Path) -> dict[str, Deck]:
        if not (found := self._tabs_in(path)):
            return self._from_all_in_one(path)
        if len(found) < len(self.each):
            remark(f"{path} takes the place of {named([each.name for each in found])}, and the other cards stay.")
        return {
            sheet.name: sheet.columns.cards_on(read_sheet(path, sheet.columns.headings, tab=tab))
            for sheet, tab in found.items()
        }

    def read(self, path: Path) -> Deck:
        """Return the deck, with a file in place of the sheets that it stands for."""
        edited = self._edited_in(path)
        with located(str(path)):
            return self._together(edited)

    def remark_on_idle_edits(self, read: Collection[str], rules: Rules) -> None:
        """Warn of a change to a column that the rules never read. It would seem to have been tried in vain."""
        before = {card.id: card.cells for card in self.deck}
        for at, column in enumerate(self.columns.own if rules.deck_is_edited else ()):
            is_edited = any(card.cells[at] != before.get(card.id, card.cells)[at] for card in rules.deck)
            if is_edited and column.name not in (*read, "text", SHEET):
                remark(f"the rules never read the column {column.name}, so changing it does nothing.")

    def card_text(self, card: DeckRow) -> str:
        own = self.columns.own[:-1] if len(self.each) > 1 else self.columns.own
        return Columns(own).card_text(dataclasses.replace(card, cells=card.cells[: len(own)]))

    def deck_format(self) -> DeckFormat:
        columns = self.columns
        words = {column.name: column.words for column in columns.own if column.words}
        return DeckFormat(self.deck, self.read, columns.rows, columns.edit, self.card_text, {}, words)
