"""The deck as a spreadsheet: one row for each card."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.files.columns import named, simplified, split_count
from playtest.simulator.files.sheets import Row, Sheet, read_sheet
from playtest.simulator.files.text_files import FILE_FORMAT, located
from playtest.simulator.model.decks import COUNTED, UNCOUNTED, SheetOfCards, cards_in, check_row, check_size, find_card
from playtest.simulator.model.options import one_of
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import CARDS, EFFECTS, NUMBER_COLUMNS, PRINTED_CHARGES, Card, Stacking
from playtest.simulator.tokyo.deck_columns import COLUMNS, WHERE_PROSE_GOES, read_effects, read_keep, read_number
from playtest.simulator.tokyo.rule_checks import check_rule
from playtest.simulator.tokyo.rule_words import read_deeds, read_tests, read_when, rule_cells
from playtest.simulator.tokyo.state import MAX_CARDS

_BEHAVIOUR = (*NUMBER_COLUMNS, "effects")
_RULE_PARTS = {"when": ("when", read_when), "if": ("tests", read_tests), "do": ("deeds", read_deeds)}
_EDITABLE = ("cost", "type", "copies", *_BEHAVIOUR, *_RULE_PARTS)
_PRINTED = {card.id: card for card in CARDS}
_PRINTED_ORDER = {card.id: position for position, card in enumerate(CARDS)}

_AS_PRINTED = "these cards play as printed, as the sheet has no column for what they do: {}."
_PARTLY_PRINTED = "these cards keep the part of the printed card for which the sheet has no column: {}."
_ACTS_ONCE = "these kept cards act only once, as they are bought: {}. For each later purchase, write 'buy another'."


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
            **rule_cells(card.rule),
            "format": FILE_FORMAT,
        }
        for card in deck
    ]


def _with_cell(card: Card, column: str, cell: Any) -> Card:
    if column == "type":
        return dataclasses.replace(card, keep=read_keep(cell))
    if column in _RULE_PARTS:
        part, read = _RULE_PARTS[column]
        rule = dataclasses.replace(card.rule, **{part: read(cell)})  # type: ignore[arg-type]
        is_implied = rule.deeds and not rule.when and not card.keep
        return dataclasses.replace(card, rule=dataclasses.replace(rule, when=When.BUY) if is_implied else rule)
    value: Any = read_effects(str(cell)) if column == "effects" else read_number(column, cell)
    return dataclasses.replace(card, **{column: value})


def _checked(card: Card) -> Card:
    names = [name for name, _ in card.effects]
    lasting = [name for name in names if EFFECTS[name].stacking != Stacking.INSTANT]
    charged = [name for name in names if name in PRINTED_CHARGES]
    if lasting and not card.keep:
        raise InputError(f"{card.name} is a discard card, but {lasting[0]} only works on a kept one: make it keep.")
    if len(charged) + ("mimic" in names) > 1:
        raise InputError(
            f"{card.name} can have only one of mimic, {' and '.join(PRINTED_CHARGES)}: each uses its charges."
        )
    if bool(charged) != bool(card.charges):
        raise InputError(f"{card.name} needs both charges and one of {' or '.join(PRINTED_CHARGES)}, or neither.")
    return card


def _check_size(deck: tuple[Card, ...]) -> tuple[Card, ...]:
    return check_size(deck, MAX_CARDS, "add some, or play with cards = false")


def _as_written(row: Row) -> Card:
    cells = row.cells
    check_row(row, [column for column in COLUMNS if column.required])
    card = Card("", cells["name"], 0, False)
    for name in _EDITABLE:
        if cells.get(name):
            with located(row.cell_label(name)) if name in _RULE_PARTS else contextlib.nullcontext():
                card = _with_cell(card, name, cells[name])
    check_rule(card.rule, card.name, card.keep)
    return card


def _left_to_the_printed_card(card: Card, printed: Card, cells: Mapping[str, str]) -> dict[str, Any]:
    """Return what a printed card does under the columns that the sheet lacks.

    Return nothing if the card's row blanks it or gives it a new rule.
    """
    does = {column: getattr(printed, column) for column in _BEHAVIOUR if getattr(printed, column)}
    is_blanked = card.does_nothing and any(column in cells for column in does)
    is_rewritten = card.rule.deeds and not any(getattr(card, column) for column in does)
    if "effects" in cells and not any(name in PRINTED_CHARGES for name, _ in card.effects):
        does.pop("charges", None)
    return {} if is_blanked or is_rewritten else {column: does[column] for column in does if column not in cells}


def _read_card(row: Row) -> tuple[Card, list[str]]:
    """Return a row's card, and the remarks that it calls for."""
    cells, card = row.cells, _as_written(row)
    counted = split_count(cells["name"])
    remarks = [_ACTS_ONCE] if card.keep and card.rule.when == When.BUY else []
    printed = _PRINTED.get(simplified(counted.name)) or _PRINTED.get(simplified(cells.get("id", "")))
    unsaid = _left_to_the_printed_card(card, printed, cells) if printed else {}
    as_printed = bool(unsaid) and card.does_nothing
    if unsaid:
        card = dataclasses.replace(card, name=counted.name if as_printed else card.name, **unsaid)
        remarks.append(_AS_PRINTED if as_printed else _PARTLY_PRINTED)
    if counted.count and not cells.get("copies") and (counted.bracketed or as_printed):
        card = dataclasses.replace(card, name=counted.name, copies=read_number("copies", counted.count))
        remarks.append(COUNTED)
    elif counted.count and int(counted.count) != card.copies:
        remarks.append(UNCOUNTED)
    key = simplified(card.name)
    name = _PRINTED[key].name if key in _PRINTED else card.name
    return _checked(dataclasses.replace(card, id=simplified(cells.get("id") or key), name=name)), remarks


def read_cards(sheet: Sheet) -> SheetOfCards[Card]:
    return cards_in(sheet, _read_card)


def _check_behaviour(sheet: Sheet, in_play: Sequence[Card]) -> None:
    idle = [card.name for card in in_play if card.does_nothing]
    if len(idle) == len(in_play):
        raise InputError(f"every card does nothing ({named(idle)}). {WHERE_PROSE_GOES}")
    if idle:
        sheet.remark(f"these cards do nothing: {named(idle)}. {WHERE_PROSE_GOES}")


def read_deck(path: Path, content: bytes | None = None) -> tuple[Card, ...]:
    sheet = read_sheet(path, COLUMNS, content)
    # Sorting the spreadsheet must not change the shuffle.
    deck = tuple(sorted(read_cards(sheet).rows, key=lambda card: (_PRINTED_ORDER.get(card.id, MAX_CARDS), card.id)))
    in_play = tuple(card for card in deck if card.copies)
    with located(str(path)):
        _check_behaviour(sheet, _check_size(in_play))
    # Compiled code has room for this many rows. While they fit, a cut card stays, so that `--set` can bring it back.
    return deck if len(deck) <= MAX_CARDS else in_play


def edit_deck(deck: tuple[Card, ...], name: str, column: str, value: Any) -> tuple[Card, ...]:
    card = find_card(deck, name)
    edited = _checked(_with_cell(card, one_of("a card's column", column, _EDITABLE), value))
    return _check_size(tuple(edited if each is card else each for each in deck))
