"""Where each part of an author's State lies in a game's memory."""

import functools
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.errors import InputError, RuleError
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.model.declaration import Forking
from playtest.simulator.model.options import BySeat, Option, Switch, Word
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.running.arithmetic import checked
from playtest.simulator.tabletop.running.codes import Sight, Sort, word
from playtest.simulator.tabletop.running.core import (
    HEAD,
    MAX_CARDS,
    MAX_FIELDS,
    MAX_PILES,
    NONE,
    SHARED_FIELDS,
    SHOWN_HISTORY,
    SHOWN_PILE,
)
from playtest.simulator.tabletop.running.secrets import redeal
from playtest.simulator.tabletop.writing.annotations import Shape
from playtest.simulator.tabletop.writing.deck import CardColumn, Columns, Deck, DeckRow
from playtest.simulator.tabletop.writing.sheets import Sheets

BUILT_IN = ("rules", "players", "seats", "turn")
"""Every `s` has these attributes."""
RESERVED = (*BUILT_IN, "cards", *(HEAD.names or ()))
_NEEDS = {Sort.NUMBER: "a whole number", Sort.FLAG: "True or False", Sort.WORD: "a word", Sort.SEAT: "a seat"}


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    place: int
    """This is its index among the fields that are not piles, or else the index of its first pile among the piles."""
    initial: int

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


def stored(name: str, shape: Shape, value: Any) -> int:
    """Return the number that stands for a value in a field."""
    if value is None and shape.may_be_none:
        return NONE
    if shape.holds == Sort.WORD and isinstance(value, str):
        return word(value)
    if shape.holds != Sort.WORD and isinstance(value, numbers.Integral | np.bool_):
        return int(bool(value)) if shape.holds == Sort.FLAG else checked(int(value))
    hint = ": divide with // to keep it whole" if isinstance(value, float) else ""
    raise RuleError(f"{name} holds {_NEEDS[shape.holds]}, not {repr(value)[:40]}{hint}")


def sort_of(option: Option) -> Sort:
    return Sort.WORD if isinstance(option, Word) else Sort.FLAG if isinstance(option, Switch) else Sort.NUMBER


def in_a_view(name: str) -> str:
    """Return the name that a field has in a view. numpy hides a field that is named like one of its own methods."""
    return f"{name}_" if hasattr(np.void, name) else name


def _record(fields: Mapping[str, Any]) -> np.dtype:
    specs = [(name, *kind) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    return np.dtype([(in_a_view(name), *kind) for name, *kind in specs or [("unused", "i8")]], align=True)


def _numbers(shape: Shape, seats: int) -> Any:
    """Return a field's numpy type, with room for so many seats if it has a part for each."""
    for_seats = (seats,) if shape.per_seat and seats else ()
    lengths = for_seats if shape.is_single else (*for_seats, shape.width)
    return ("i8", lengths) if lengths else "i8"


def fields_of(shapes: Mapping[str, Shape], initials: Mapping[str, Any], seats: int) -> tuple[Field, ...]:
    fields, piles, others = [], 0, 0
    for name, shape in shapes.items():
        if name in RESERVED or name.startswith("_"):
            raise InputError(f"the State cannot have a field named {name}, which playtest uses: rename it.")
        if name in initials and (shape.is_pile or shape.sides):
            raise InputError(f"{name} cannot have a starting value here: fill it in the set-up.")
        initial = stored(name, shape, initials[name]) if name in initials else NONE * shape.may_be_none
        fields.append(Field(name, shape, piles if shape.is_pile else others, initial))
        piles, others = piles + shape.is_pile * (seats if shape.per_seat else 1), others + (not shape.is_pile)
    if piles > MAX_PILES or others > MAX_FIELDS:
        raise InputError(f"a State has at most {MAX_PILES} piles, counting each seat's, and {MAX_FIELDS} other fields.")
    return tuple(fields)


@dataclass(frozen=True, eq=False)
class Layout:
    fields: Sequence[Field]
    options: Sequence[Option]
    sheets: Sheets
    seats: int
    """This is the most players that the game can have."""

    @property
    def columns(self) -> Columns:
        return self.sheets.columns

    @functools.cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @functools.cached_property
    def numbers(self) -> list[Field]:
        return [field for field in self.fields if not field.shape.is_pile]

    @functools.cached_property
    def piles(self) -> list[tuple[Field, int | None]]:
        """List each pile's field, and its seat if the field has a pile for each."""
        fields = [field for field in self.fields if field.shape.is_pile]
        return [(field, seat) for field in fields for seat in (range(self.seats) if field.shape.per_seat else [None])]

    @functools.cached_property
    def card_columns(self) -> dict[str, CardColumn]:
        return {column.name: column for column in (CardColumn("name", Sort.WORD), *self.columns.own)}

    @functools.cached_property
    def shown_copies(self) -> dict[str, Any]:
        """Return the types of the view's copies of piles, private fields and the history. Play never reads these."""
        piles = {
            field.name: (SHOWN_PILE, self.seats) if field.shape.per_seat else SHOWN_PILE for field, _ in self.piles
        }
        private = [field for field in self.numbers if field.shape.sight == Sight.PRIVATE]
        own = {field.name: _numbers(field.shape, 0) for field in private}
        return {**piles, **own, self.history_name: SHOWN_HISTORY}

    @functools.cached_property
    def history_name(self) -> str:
        """The view's history takes an underscore if the author has a field of that name."""
        name = "history"
        while name in self.by_name:
            name += "_"
        return name

    @functools.cached_property
    def state_type(self) -> np.dtype:
        options = {each.name: ("i8", MAX_PLAYERS) if isinstance(each, BySeat) else "i8" for each in self.options}
        face = {name: "f8" if each.holds == Sort.FRACTION else "i8" for name, each in self.card_columns.items()}
        fixed = {"rules": _record(options), "cards": (_record(face), MAX_CARDS)}
        public, secret = (
            {
                field.name: _numbers(field.shape, self.seats)
                for field in self.numbers
                if (field.shape.sight == Sight.PUBLIC) == is_public
            }
            for is_public in (True, False)
        )
        view = _record({**{name: HEAD[name] for name in HEAD.names or ()}, **public, **fixed, **self.shown_copies})
        return _record({**SHARED_FIELDS, "visible": view, "secret": _record(secret)})

    @functools.cached_property
    def forking(self) -> Forking:
        shown = [f"visible.{in_a_view(name)}" for name in ("rules", "cards", *self.shown_copies)]
        left_out = ("intervention", "settings", "lists", "choices", "unknown", "scratch", "piles", *shown)
        piles = {f"piles.{place}": f"piles.{place}.count" for place in range(len(self.piles))}
        return Forking(redeal, left_out, {"cards": "card_count", "history": "history_count", **piles})

    def starting_pile(self, card: DeckRow) -> Field:
        if into := self.sheets.sheet_of(card).into:
            return self.by_name[into]
        return next(field for field, seat in self.piles if seat is None)

    def card_count(self, deck: Deck, players: int) -> int:
        return sum(card.copies * (players if self.starting_pile(card).shape.per_seat else 1) for card in deck)

    def offset(self, *path: str) -> int:
        start, kind = 0, self.state_type
        for name in map(in_a_view, path):
            start, kind = start + offset_of(kind, name), kind[name].base
        return start

    def start_of(self, field: Field) -> int:
        return self.offset("visible" if field.shape.sight == Sight.PUBLIC else "secret", field.name)
