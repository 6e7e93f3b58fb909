"""The deck as a spreadsheet: one row for each card."""

import dataclasses
import difflib
import re
import unicodedata
import warnings
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError, PlaytestWarning, suggest
from playtest.simulator.options import one_of, whole_number
from playtest.simulator.sheets import Sheet, read_sheet, simplified
from playtest.simulator.textfiles import FILE_FORMAT, check_format, located
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, Card, Stacking
from playtest.simulator.tokyo.state import MAX_CARD_EFFECTS, MAX_CARDS

MAX_NUMBER = 99
MAX_NAME_LENGTH = 60
_REQUIRED = ("name", "cost", "type")
_EDITABLE = ("cost", "type", "copies", *NUMBER_COLUMNS, "effects")
_COLUMNS = ("id", "name", *_EDITABLE, "format")
_CHARGED = ("battery_monster", "smoke_cloud")
_PRINTED_NAMES = {card.id: card.name for card in CARDS}
_PRINTED_ORDER = {card.id: position for position, card in enumerate(CARDS)}


def deck_rows(deck: tuple[Card, ...]) -> list[dict[str, Any]]:
    return [
        {
            "id": card.id,
            "name": card.name,
            "cost": card.cost,
            "type": "keep" if card.keep else "discard",
            "copies": card.copies,
            **{column: getattr(card, column) for column in NUMBER_COLUMNS},
            "effects": " ".join(f"{name}={n}" if "{n}" in EFFECTS[name].text else name for name, n in card.effects),
            "format": FILE_FORMAT,
        }
        for card in deck
    ]


def _number(column: str, cell: Any, least: int = 0) -> int:
    text = re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", str(cell).strip().lstrip("'"))
    scientific = re.fullmatch(r"\d(\.\d+)?[eE]\+\d{1,2}", text)
    return whole_number(column, float(text) if scientific else text, least, MAX_NUMBER)


def _effects(cell: str) -> tuple[tuple[str, int], ...]:
    effects: dict[str, int] = {}
    for item in filter(None, re.split(r"[\s;+]+|,(?!\d)", re.sub(r"\s*[=:]\s*", "=", cell))):
        word, _, amount = item.partition("=")
        name = simplified(word)
        if name not in EFFECTS:
            raise InputError(f"there is no effect '{word}': {suggest(name, EFFECTS)}")
        if name in effects:
            raise InputError(f"the effect {name} appears twice: write it once, with a larger amount.")
        effects[name] = _number(f"the amount of {name}", amount, 1) if amount else EFFECTS[name].amount
        if "{n}" not in EFFECTS[name].text and effects[name] != 1:
            raise InputError(f"the effect {name} has no amount: write just its name.")
    if len(effects) > MAX_CARD_EFFECTS:
        raise InputError(f"a card can have at most {MAX_CARD_EFFECTS} effects.")
    return tuple(effects.items())


def _with_cell(card: Card, column: str, cell: Any) -> Card:
    if column == "type":
        return dataclasses.replace(card, keep=one_of("type", cell, ("keep", "discard")) == "keep")
    value: Any = _effects(str(cell)) if column == "effects" else _number(column, cell)
    return dataclasses.replace(card, **{column: value})


def _checked(card: Card) -> Card:
    names = [name for name, _ in card.effects]
    lasting = [name for name in names if EFFECTS[name].stacking != Stacking.INSTANT]
    charged = [name for name in names if name in _CHARGED]
    if lasting and not card.keep:
        raise InputError(f"{card.name} is a discard card, but {lasting[0]} only works on a kept one: make it keep.")
    if len(charged) + ("mimic" in names) > 1:
        raise InputError(f"{card.name} can have only one of mimic, {' and '.join(_CHARGED)}: each uses its charges.")
    if bool(charged) != bool(card.charges):
        raise InputError(f"{card.name} needs both charges and one of {' or '.join(_CHARGED)}, or neither.")
    return card


def _check_size(deck: tuple[Card, ...]) -> tuple[Card, ...]:
    copies = sum(card.copies for card in deck)
    if max(copies, len(deck)) > MAX_CARDS:
        raise InputError(f"the deck has {max(copies, len(deck))} cards, over the limit of {MAX_CARDS}: remove some.")
    if copies == 0:
        raise InputError("the deck has no cards: add some, or play with cards = false.")
    return deck


def _read_card(cells: dict[str, str]) -> Card:
    for column in _REQUIRED:
        if not cells[column]:
            raise InputError(f"the {column} is blank: fill it in, or delete the row.")
    name, card_id = cells["name"], simplified(cells.get("id") or cells["name"])
    if max(len(name), len(card_id)) > MAX_NAME_LENGTH or any(unicodedata.category(c) == "Cc" for c in name + card_id):
        raise InputError(f"a name or id must be plain text of at most {MAX_NAME_LENGTH} characters.")
    if cells.get("format"):
        check_format(_number("format", cells["format"]))
    card = Card(card_id, _PRINTED_NAMES.get(simplified(name), name), 0, False)
    for column in _EDITABLE:
        if cells.get(column):
            card = _with_cell(card, column, cells[column])
    return _checked(card)


def _check_header(path: Path, sheet: Sheet) -> None:
    """A column of notes is fine, but a misspelt column would silently drop its numbers."""
    missing = [column for column in _COLUMNS if column not in sheet.header]
    extra = [name for name in sheet.header if name and name not in _COLUMNS]
    for name in extra:
        if close := difflib.get_close_matches(name, missing, n=1, cutoff=0.7):
            raise InputError(f"there is no column '{name}': did you mean '{close[0]}'?")
    for column in _COLUMNS:
        if sheet.header.count(column) > 1:
            raise InputError(f"the column '{column}' appears twice: keep one.")
        if column in _REQUIRED and column in missing:
            raise InputError(f"the column '{column}' is missing: add it.")
    if extra:
        warnings.warn(f"{path}: these columns are taken as notes: {', '.join(extra)}.", PlaytestWarning, stacklevel=1)


def read_deck(path: Path) -> tuple[Card, ...]:
    sheet = read_sheet(path, _REQUIRED)
    with located(f"{path}, line {sheet.header_line}"):
        _check_header(path, sheet)
    deck: list[Card] = []
    lines: dict[str, int] = {}
    for line, cells in sheet.rows[: MAX_CARDS + 1]:
        with located(f"{path}, line {line}"):
            if any(cells[len(sheet.header) :]):
                raise InputError("this row has more cells than the header: put quotes round any text with a comma.")
            card = _read_card(dict(zip(sheet.header, cells + [""] * len(sheet.header), strict=False)))
            for key in {card.id, simplified(card.name)}:
                if lines.setdefault(key, line) != line:
                    raise InputError(f"'{key}' is also on line {lines[key]}: rename one, or raise its copies.")
            deck.append(card)
    with located(str(path)):
        return _check_size(_in_standard_order(deck))


def _in_standard_order(deck: list[Card]) -> tuple[Card, ...]:
    """Sorting the spreadsheet must not change the shuffle."""
    return tuple(sorted(deck, key=lambda card: (_PRINTED_ORDER.get(card.id, MAX_CARDS), card.id)))


def find_card(deck: tuple[Card, ...], name: str) -> Card:
    by_name = {key: card for card in deck for key in (simplified(card.name), card.id)}
    if simplified(name) not in by_name:
        raise InputError(f"the deck has no card '{name}': {suggest(simplified(name), by_name)}")
    return by_name[simplified(name)]


def edit_deck(deck: tuple[Card, ...], name: str, column: str, value: Any) -> tuple[Card, ...]:
    card = find_card(deck, name)
    edited = _checked(_with_cell(card, one_of("a card's column", column, _EDITABLE), value))
    return _check_size(tuple(edited if each is card else each for each in deck))
