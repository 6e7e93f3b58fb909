"""What lies on the table, as one seat sees it or with nothing hidden."""

import itertools
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.jit import Record
from playtest.simulator.model.briefs import with_counts
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Form, Sight, Sort, text_of
from playtest.simulator.tabletop.running.core import NONE, core_of
from playtest.simulator.tabletop.running.observation import unknown_cards
from playtest.simulator.tabletop.running.stores import FACE_DOWN
from playtest.simulator.tabletop.telling.wording import Wording, name_of
from playtest.simulator.tabletop.writing.annotations import Item, Part
from playtest.simulator.tabletop.writing.layout import Field, Layout, in_a_view

_MOST_KINDS, _MOST_KINDS_IN_PLAY = 16, 60
"""A pile is named card by card up to so many kinds. One who is playing needs more than one who is watching."""
_LONGEST_ROW = 8
"""A face-up pile of up to so many cards is listed in its order, which may set their prices."""
_WIDEST_MAP = 20
_NOTHING = ("empty", "none")


def numbers_in_store(state: Record, field: Field, seat: int, viewer: int | None) -> list[int]:
    """Return a collection's numbers, with each card as its row of the deck if the viewer knows it."""
    store, parts = state.stores[field.place + seat], field.collection.parts
    numbers = store.numbers[: store.count].tolist()
    for index, token in enumerate(numbers):
        if parts[index % len(parts)].holds == Sort.CARD and token != NONE:
            is_known = viewer is None or state.cards[token].known >> viewer & 1
            numbers[index] = int(state.cards[token].kind) if is_known else FACE_DOWN
    return list(numbers)


def counters_on(words: Wording, state: Record, token: int) -> list[str]:
    told = []
    for place, (field, seat) in enumerate(words.layout.stores):
        if field.collection.form == Form.PER_CARD:
            numbers = state.stores[place].numbers[: state.stores[place].count].tolist()
            if count := dict(zip(numbers[::2], numbers[1::2], strict=True)).get(token):
                label = field.label if seat is None else name_of(field, seat)
                told.append(label if field.collection.parts[1].holds == Sort.FLAG else f"{label} {count}")
    return told


def _in_columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.rjust, row, widths)) for row in rows]


@dataclass(frozen=True)
class _View:
    words: Wording
    state: Record
    viewer: int | None

    def _with_counters(self, token: int) -> str:
        counters = ", ".join(counters_on(self.words, self.state, token))
        return self.words.value(Sort.CARD, self.state.cards[token].kind) + (f" ({counters})" if counters else "")

    def _pile(self, place: int) -> tuple[list[str], int]:
        """Return the names of the cards that the viewer knows to be in a pile, and the number of the rest."""
        pile, viewer = self.state.piles[place], self.viewer
        cards = pile.cards[: pile.count].tolist()
        known = [token for token in cards if viewer is None or self.state.cards[token].known >> viewer & 1]
        names = list(map(self._with_counters, known))
        if viewer is not None and pile.sight == Sight.PRIVATE and pile.owner != viewer:
            names.sort()  # it cannot see how a rival holds them
        return names, len(cards) - len(names)

    def _face_down(self, place: int, count: int) -> str:
        """Tell of the cards that the viewer does not know in a pile, with what they may be if that is worth telling.

        It is if they are all in one pile or in one player's keeping, as after a shuffle of that player's discards.
        """
        if self.viewer is None:
            return f"{count} face down"
        unknown, among = unknown_cards(core_of(self.state), self.viewer), Counter[str]()
        for index in range(unknown.count):
            mix = unknown.mixes[unknown.mix_of[index]]
            if mix.piles >> place & 1:
                if mix.owner < 0 and mix.pile != place:
                    return f"{count} face down"
                among[self.words.value(Sort.CARD, self.state.cards[unknown.tokens[index]].kind)] += 1
        if len(among) > _MOST_KINDS:
            return f"{count} face down"
        faces = with_counts(sorted(among.elements()))
        return f"{count} face down ({'from among ' if among.total() > count else ''}{faces})"

    def _cards(self, field: Field, seat: int) -> str:
        names, unseen = self._pile(field.place + seat)
        if field.shape.sight == Sight.HIDDEN and self.viewer is None:
            names, unseen = [], len(names)
        is_a_row = field.shape.sight == Sight.PUBLIC and len(names) <= _LONGEST_ROW
        told = [with_counts(copies) for _, copies in itertools.groupby(names, lambda name: is_a_row and name)]
        if len(set(names)) > (_MOST_KINDS if self.viewer is None else _MOST_KINDS_IN_PLAY):
            told = [f"{len(names)} cards"]
        if field.shape.sight == Sight.PUBLIC and not is_a_row:
            told.append(f"with {names[-1]} on top")
        if unseen:
            told.append(self._face_down(field.place + seat, unseen))
        return ", ".join(told) or "empty"

    def _numbers(self, field: Field, seat: int) -> list[int]:
        values = self.state["visible" if field.shape.sight == Sight.PUBLIC else "secret"][in_a_view(field.name)]
        return list(np.atleast_1d(values[seat] if field.shape.per_seat else values).tolist())

    def _grid(self, field: Field, numbers: list[int]) -> list[str]:
        """Draw a grid, with a line for each row. A seat is shown as its number, counting from 1."""
        part = field.shape.part
        cells = [
            "." if each == NONE else str(each + 1) if part.holds == Sort.SEAT else self.words.held(part, each)
            for each in numbers
        ]
        columns = field.shape.columns
        return _in_columns([cells[at : at + columns] for at in range(0, len(cells), columns)])

    def _map(self, field: Field, numbers: list[int]) -> list[str]:
        """Draw a dictionary whose keys are pairs of numbers, with those along its edges. Anything else has no lines."""
        key, value = field.collection.key, field.collection.value
        if key.parts != (Part(Sort.NUMBER),) * 2 or len(value.parts) != 1 or not numbers:
            return []
        held = {tuple(numbers[at : at + 2]): numbers[at + 2] for at in range(0, len(numbers), 3)}
        rows, columns = (range(min(along), max(along) + 1) for along in zip(*held, strict=True))
        if rows[_WIDEST_MAP:] or columns[_WIDEST_MAP:]:
            return []
        cells = {place: self.words.held(value.parts[0], number) for place, number in held.items()}
        lines = [[str(row), *(cells.get((row, column), ".") for column in columns)] for row in rows]
        return _in_columns([["", *map(str, columns)], *lines])

    def lines(self, field: Field, seat: int) -> list[str]:
        shape, viewer = field.shape, self.viewer
        if shape.is_pile:
            return [self._cards(field, seat)]
        if viewer is not None and shape.sight != Sight.PUBLIC and (shape.sight == Sight.HIDDEN or viewer != seat):
            return ["?"]
        if shape.collection and shape.collection.form == Form.PER_CARD:  # which is shown with the cards
            return ["none"]
        if shape.collection:
            numbers = numbers_in_store(self.state, field, seat, viewer)
            return self._map(field, numbers) or [", ".join(self.words.entries(field, numbers)) or "none"]
        if shape.columns:
            return self._grid(field, self._numbers(field, seat))
        return [" ".join(self.words.held(shape.part, each) for each in self._numbers(field, seat))]

    def _plain_part(self, part: Part, number: int) -> Any:
        if number == NONE:
            return None
        if part.cls or part.holds == Sort.CARD:
            return self.words.held(part, number)
        return {Sort.WORD: text_of, Sort.FLAG: bool}.get(part.holds, int)(number)

    def _plain_item(self, item: Item, numbers: list[int]) -> Any:
        parts = list(map(self._plain_part, item.parts, numbers))
        return parts if item.cls else parts[0]

    def plain(self, field: Field, seat: int) -> Any:
        """Return a field as plain data. A dictionary is a list of pairs, since its keys may have parts."""
        if field.shape.is_pile:
            pile = self.state.piles[field.place + seat]
            return [self.words.value(Sort.CARD, card.kind) for card in self.state.cards[pile.cards[: pile.count]]]
        if not field.shape.collection:
            values = [self._plain_part(field.shape.part, each) for each in self._numbers(field, seat)]
            return values[0] if field.shape.is_single else values
        collection, numbers, entries = field.collection, numbers_in_store(self.state, field, seat, None), []
        for start in range(0, len(numbers), len(collection.parts)):
            key = self._plain_item(collection.key, numbers[start:][: len(collection.key.parts)])
            rest = numbers[start + len(collection.key.parts) : start + len(collection.parts)]
            entries.append([key, self._plain_item(collection.value, rest)] if rest else key)
        return next(iter(entries), None) if collection.form == Form.ONE else entries


def standings(layout: Layout, payout_unit: str, state: Record, rules: Rules, viewer: int | None) -> list[str]:
    """Return a line for each seat, with those of its own fields that hold anything."""
    view, lines = _View(Wording(layout, rules), state, viewer), []
    for seat in range(rules.players):
        held = [(field, " / ".join(view.lines(field, seat))) for field in layout.fields if field.shape.per_seat]
        parts = [f"{field.label}: {text}" for field, text in held if text not in _NOTHING]
        if int(state.out) >> seat & 1:
            parts.insert(0, "out")
        if payout_unit and state.ending:
            parts.append(f"{state.scores[seat]:+} {payout_unit}")
        lines.append("; ".join(parts))
    return lines if any(lines) else []


def shared_fields(layout: Layout, state: Record, rules: Rules, viewer: int | None) -> list[str]:
    """Return one line for the fields that the seats share, and then the lines of any grids."""
    view, parts, grids = _View(Wording(layout, rules), state, viewer), [], []
    for field in (field for field in layout.fields if not field.shape.per_seat):
        lines = view.lines(field, 0)
        if lines[1:]:
            grids += [f"{field.label}:", *(f"  {each}" for each in lines)]
        elif lines[0] not in _NOTHING:
            parts.append(f"{field.label}: {lines[0]}")
    return ["; ".join(parts), *grids] if parts else grids


def snapshot(layout: Layout, state: Record, rules: Rules) -> dict[str, Any]:
    view = _View(Wording(layout, rules), state, None)
    return {
        field.name: [view.plain(field, seat) for seat in range(rules.players)]
        if field.shape.per_seat
        else view.plain(field, 0)
        for field in layout.fields
    }
