"""A deck with the author's own columns."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.columns import COPIES, NAME, Column, simplified, split_count
from playtest.simulator.files.sheets import Row, Sheet
from playtest.simulator.files.text_files import FILE_FORMAT
from playtest.simulator.model.decks import (
    COUNTED,
    UNCOUNTED,
    SheetOfCards,
    cards_in,
    check_row,
    check_size,
    find_card,
    number_in,
)
from playtest.simulator.model.options import Switch, one_of, real_number, spell
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import MAX_CARDS

MAX_COLUMNS = 32
_LARGEST = 10**9
_OWN_COLUMNS = (Column("id"), NAME, COPIES, Column("format"))
_SORTS = {int: Sort.NUMBER, float: Sort.FRACTION, bool: Sort.FLAG, str: Sort.WORD}
Cell = int | float | bool | str


@dataclass(frozen=True)
class CardColumn:
    name: str
    holds: Sort
    words: tuple[str, ...] = ()
    """These are the only words that the column takes. There are none if it is free text."""

    @classmethod
    def declared(cls, name: str, kind: Any) -> "CardColumn":
        if name != simplified(name) or name in (column.name for column in _OWN_COLUMNS):
            raise InputError(
                f"leave the column {name} out if it is id, name, copies or format, or else use lower case."
            )
        if isinstance(kind, tuple | list) and kind and all(isinstance(each, str) for each in kind):
            return cls(name, Sort.WORD, tuple(kind))
        if not (isinstance(kind, type) and kind in _SORTS):
            raise InputError(f'the column {name} must be int, float, bool, str, or its words, such as ("red", "blue").')
        return cls(name, _SORTS[kind])

    def read(self, cell: Any) -> Cell:
        """Return the value of a cell in this column. A blank is 0, false, or no text."""
        text = spell(cell).strip()
        if self.holds == Sort.NUMBER:
            return number_in(self.name, text or 0, -_LARGEST, _LARGEST)
        if self.holds == Sort.FRACTION:
            return real_number(self.name, text or 0, -_LARGEST, _LARGEST)
        if self.holds == Sort.FLAG:
            return Switch(self.name, False, "").parse(text or "no")
        known = {simplified(each): each for each in self.words}
        if known and text and simplified(text) not in known:
            raise InputError(f"{self.name} cannot be '{text[:40]}': {suggest(text, self.words)}")
        return known.get(simplified(text), text)


@dataclass(frozen=True)
class DeckRow:
    id: str
    name: str
    copies: int
    cells: tuple[Cell, ...]


Deck = tuple[DeckRow, ...]


@dataclass(frozen=True)
class Columns:
    own: tuple[CardColumn, ...]

    @classmethod
    def declared(cls, kinds: Mapping[str, Any]) -> "Columns":
        if len(kinds) > MAX_COLUMNS:
            raise InputError(f"cards can have at most {MAX_COLUMNS} columns.")
        return cls(tuple(CardColumn.declared(name, kind) for name, kind in kinds.items()))

    def _read_row(self, row: Row) -> tuple[DeckRow, list[str]]:
        check_row(row, [NAME])
        name, copies, counted = row.cells["name"], row.cells.get("copies"), split_count(row.cells["name"])
        remarks = [UNCOUNTED] if counted.count and not copies else []
        if remarks and counted.bracketed:
            name, copies, remarks = counted.name, counted.count, [COUNTED]
        cells = tuple(column.read(row.cells[column.name]) for column in self.own)
        card_id = simplified(row.cells.get("id") or name)
        return DeckRow(card_id, name, number_in("copies", copies or 1, 0, MAX_CARDS), cells), remarks

    @property
    def headings(self) -> list[Column]:
        return [*(Column(column.name, required=True) for column in self.own), *_OWN_COLUMNS]

    def rows_on(self, sheet: Sheet) -> SheetOfCards[DeckRow]:
        return cards_in(sheet, self._read_row)

    def cards_on(self, sheet: Sheet) -> Deck:
        return tuple(self.rows_on(sheet).rows)

    def cells_of(self, card: DeckRow) -> dict[str, Any]:
        return {column.name: cell for column, cell in zip(self.own, card.cells, strict=True)}

    def rows(self, deck: Deck) -> list[dict[str, Any]]:
        return [
            {"id": card.id, "name": card.name, "copies": card.copies, **self.cells_of(card), "format": FILE_FORMAT}
            for card in deck
        ]

    def edit(self, deck: Deck, name: str, column: str, value: Any) -> Deck:
        card = find_card(deck, name)
        column = one_of("a card's column", column, ("copies", *(each.name for each in self.own)))
        cells = [
            own.read(value) if own.name == column else cell for own, cell in zip(self.own, card.cells, strict=True)
        ]
        copies = number_in(column, value, 0, MAX_CARDS) if column == "copies" else card.copies
        edited = dataclasses.replace(card, copies=copies, cells=tuple(cells))
        return check_size(tuple(edited if each is card else each for each in deck), MAX_CARDS)

    def card_text(self, card: DeckRow) -> str:
        """List a card's cells that are not blank. Those of a column named `text` come last, as they stand."""
        cells = {name: cell for name, cell in self.cells_of(card).items() if cell}
        text = " ".join(str(cells.pop("text")).split()) if isinstance(cells.get("text"), str) else ""
        listed = ", ".join(name if cell is True else f"{name} {cell}" for name, cell in cells.items())
        return " ".join(filter(None, (listed, text and f'"{text}"')))
