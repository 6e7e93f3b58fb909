"""Reading the cards of any game from the rows of a sheet."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

from playtest.simulator.errors import InputError, suggest, together
from playtest.simulator.files.cells import bare_count, is_blank, number_of
from playtest.simulator.files.columns import Column, folded, named, simplified
from playtest.simulator.files.sheets import Row, Sheet
from playtest.simulator.files.text_files import check_format
from playtest.simulator.files.totals import Total, without_totals
from playtest.simulator.model.options import whole_number

MAX_NAME_LENGTH = 200
_VARYING = ("x", "*", "?")
COUNTED = "the number in these names is read as their copies: {}."
UNCOUNTED = "the number in these names is not read as their copies, which go in the column 'copies': {}."


class DeckCard(Protocol):
    """A card is one row of a deck."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def copies(self) -> int: ...


Kind = TypeVar("Kind", bound=DeckCard)


def number_in(column: str, cell: Any, least: int, most: int) -> int:
    text = str(cell).strip()
    if text.casefold() in _VARYING:
        raise InputError(
            f"{column} must be a whole number, not '{text}'. If it varies, write 0 here. Then mark the card in another"
            " column, and let a rule work the number out."
        )
    return whole_number(column, bare_count(text) if column == "copies" else text, least, most)


def check_row(row: Row, filled: Sequence[Column]) -> None:
    cells = row.cells
    for column in filled:
        if not cells[column.name]:
            raise InputError(f"the {column.name} is blank: fill it in, or delete the row.")
    for text in (cells["name"], cells.get("id", "")):
        if len(text) > MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise InputError(f"a name or id must be plain text of at most {MAX_NAME_LENGTH} characters.")
    if cells.get("format"):
        check_format(cells["format"])


@dataclass(frozen=True)
class SheetOfCards(Generic[Kind]):
    rows: dict[Kind, list[Row]]
    """A card has several rows if the sheet has a row for each copy."""
    totals: list[Total]


def _is_no_card(row: Row) -> bool:
    """Say whether a row is only a line of dashes, a note, or what formulas leave below the last card."""
    if row.cells.get("id") or folded(row.cells["name"]):
        return False
    return sum(not is_blank(cell) and number_of(cell) != 0 for cell in row.cells.values()) <= 1


def _as_copies(cards: Sequence[tuple[Kind, Row]]) -> Kind:
    """Merge rows that have one name into one card with that many copies. They must be alike but for their ids."""
    (first, first_row), *others = cards
    for card, row in others:
        if replace(card, id=first.id, name=first.name) != first or card.copies != 1:  # type: ignore[type-var]
            raise InputError(
                f"{row.label}: '{simplified(card.name)}' is also on {first_row.label}: rename one, or raise its copies."
            )
    return replace(first, id=min(card.id for card, _ in cards), copies=len(cards)) if others else first  # type: ignore[type-var]


def cards_in(sheet: Sheet, read_card: Callable[[Row], tuple[Kind, list[str]]]) -> SheetOfCards[Kind]:
    """Read the cards and the totals of a sheet.

    `read_card` gives a row's card and the remarks that it calls for, each with a {} for the cards' names.
    """
    rows, totals = without_totals(sheet, sheet.rows)
    if left_out := [row.label for row in rows if _is_no_card(row)]:
        sheet.remark(f"leaving out what looks like no card: {named(left_out)}. If it is one, give it an id.")
    by_name, names_by_remark, faults = defaultdict(list), defaultdict(list), []
    for row in itertools.filterfalse(_is_no_card, rows):
        try:
            card, remarks = read_card(row)
        except InputError as error:
            if number_of(bare_count(row.cells.get("copies", ""))) != 0:  # a card out of play may be unfinished
                faults.append(f"{sheet.path}, {row.label}: {error}")
            continue
        by_name[simplified(card.name)].append((card, row))
        for remark in remarks if card.copies else ():
            names_by_remark[remark].append(row.cells["name"])
    if faults:
        raise InputError(together(faults))
    for remark, names in names_by_remark.items():
        sheet.remark(remark.format(named(list(dict.fromkeys(names)))))
    return SheetOfCards(_by_card(sheet, by_name), totals)


def _by_card(sheet: Sheet, by_name: Mapping[str, Sequence[tuple[Kind, Row]]]) -> dict[Kind, list[Row]]:
    cards, owners = {}, {name: rows[0][1] for name, rows in by_name.items()}
    for alike in by_name.values():
        try:
            card, row = _as_copies(alike), alike[0][1]
        except InputError as error:
            raise InputError(f"{sheet.path}, {error}") from None
        if (owner := owners.setdefault(card.id, row)) is not row:
            raise InputError(f"{sheet.path}, {row.label}: '{card.id}' is also on {owner.label}: rename one.")
        cards[card] = [row for _, row in alike]
    return cards


def check_size(deck: tuple[Kind, ...], most: int, if_empty: str = "add some") -> tuple[Kind, ...]:
    copies = sum(card.copies for card in deck)
    if copies > most:
        raise InputError(f"the deck has {copies:,} cards, over the limit of {most:,}: remove some.")
    if copies == 0:
        raise InputError(f"the deck has no cards: {if_empty}.")
    return deck


def find_card(deck: Sequence[Kind], name: str) -> Kind:
    by_name = {key: card for card in deck for key in (simplified(card.name), card.id)}
    if simplified(name) not in by_name:
        raise InputError(f"the deck has no card '{name}': {suggest(simplified(name), by_name)}")
    return by_name[simplified(name)]
