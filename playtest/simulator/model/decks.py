"""Reading the cards of any game from the rows of a sheet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.columns import Column, bare_count, named, simplified
from playtest.simulator.files.sheets import Row, Sheet
from playtest.simulator.files.text_files import check_format, located
from playtest.simulator.model.options import whole_number

MAX_NAME_LENGTH = 200
COUNTED = "the number in these names is read as their copies: {}."
UNCOUNTED = "the number in these names is not read as their copies, which go in the column 'copies': {}."


class DeckCard(Protocol):
    """One row of a deck."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def copies(self) -> int: ...


Kind = TypeVar("Kind", bound=DeckCard)


def number_in(column: str, cell: Any, least: int, most: int) -> int:
    """As a spreadsheet may have saved it."""
    text = str(cell).strip().lstrip("'")
    text = re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", bare_count(text) if column == "copies" else text)
    scientific = re.fullmatch(r"-?\d(\.\d+)?[eE]\+\d{1,2}", text)
    return whole_number(column, float(text) if scientific else text, least, most)


def check_row(row: Row, filled: Sequence[Column]) -> None:
    cells = row.cells
    for column in filled:
        if not cells[column.name]:
            raise InputError(f"the {column.name} is blank: fill it in, or delete the row.")
    for text in (cells["name"], cells.get("id", "")):
        if len(text) > MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise InputError(f"a name or id must be plain text of at most {MAX_NAME_LENGTH} characters.")
    if cells.get("format"):
        check_format(number_in("format", cells["format"], 0, 99))


def cards_in(sheet: Sheet, read_card: Callable[[Row], tuple[Kind, list[str]]]) -> dict[Kind, Row]:
    """`read_card` gives a row's card, and the remarks that it calls for, each with a {} for the cards' names."""
    cards, first_rows, names_by_remark = {}, dict[str, str](), defaultdict(list)
    for row in sheet.rows:
        with located(f"{sheet.path}, {row.label}"):
            try:
                card, remarks = read_card(row)
            except InputError:
                if re.fullmatch(r"0([.,]0+)?", row.cells.get("copies", "")):  # a card out of play may be unfinished
                    continue
                raise
            for key in (card.id, simplified(card.name)):
                if first_rows.setdefault(key, row.label) != row.label:
                    raise InputError(f"'{key}' is also on {first_rows[key]}: rename one, or raise its copies.")
        cards[card] = row
        for remark in remarks if card.copies else ():
            names_by_remark[remark].append(row.cells["name"])
    for remark, names in names_by_remark.items():
        sheet.remark(remark.format(named(names)))
    return cards


def check_size(deck: tuple[Kind, ...], most: int, if_empty: str = "add some") -> tuple[Kind, ...]:
    copies = sum(card.copies for card in deck)
    if copies > most:
        raise InputError(f"the deck has {copies:,} cards, over the limit of {most}: remove some.")
    if copies == 0:
        raise InputError(f"the deck has no cards: {if_empty}.")
    return deck


def find_card(deck: Sequence[Kind], name: str) -> Kind:
    by_name = {key: card for card in deck for key in (simplified(card.name), card.id)}
    if simplified(name) not in by_name:
        raise InputError(f"the deck has no card '{name}': {suggest(simplified(name), by_name)}")
    return by_name[simplified(name)]
