"""Where each part of an author's State lies in a game's memory."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.errors import InputError
from playtest.simulator.jit.marks import offset_of
from playtest.simulator.model.declaration import Forking
from playtest.simulator.model.options import BySeat, Option, Switch, Word
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import (
    HEAD,
    MAX_CARDS,
    MAX_FIELDS,
    MAX_PILES,
    MAX_STORED,
    MAX_STORES,
    NONE,
    SHARED_FIELDS,
    SHOWN_HISTORY,
    SHOWN_PARTS,
    SHOWN_PILE,
    STORE,
)
from playtest.simulator.tabletop.running.secrets import redeal
from playtest.simulator.tabletop.writing.annotations import Collection, Shape
from playtest.simulator.tabletop.writing.deck import CardColumn, Columns, Deck, DeckRow
from playtest.simulator.tabletop.writing.encoding import as_collection, numbers_of, stored
from playtest.simulator.tabletop.writing.figures import NO_FIGURES, Figures
from playtest.simulator.tabletop.writing.sheets import Sheets

BUILT_IN = ("rules", "players", "seats", "turn", "cards")
"""Every `s` has these attributes."""
RESERVED = (*BUILT_IN, *(HEAD.names or ()))


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    place: int
    """This is the index of its first pile among the piles, or its first store among the stores, or else of the field
    among those that are neither."""
    initial: int
    initial_entries: tuple[int, ...] = ()
    """A collection starts with these numbers."""

    @property
    def collection(self) -> Collection:
        assert self.shape.collection
        return self.shape.collection

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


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


def _family(shape: Shape) -> tuple[str, int]:
    """Return the name of the fields among which one of this shape is counted, and the most that there may be."""
    if shape.is_pile:
        return "piles, counting each seat's", MAX_PILES
    return ("collections, counting each seat's", MAX_STORES) if shape.collection else ("other fields", MAX_FIELDS)


def next_field(earlier: Sequence[Field], name: str, shape: Shape, initials: Mapping[str, Any], seats: int) -> Field:
    """Return a field of the State, given those that come before it."""

    def room_for(shape: Shape) -> int:
        return seats if shape.per_seat and (shape.is_pile or shape.collection) else 1

    if shape.fault:
        raise InputError(f"{name}: {shape.fault}")
    if name in RESERVED or name.startswith("_"):
        raise InputError(f"the State cannot have a field named {name}, which playtest uses: rename it.")
    if name in initials and (shape.is_pile or shape.sides):
        raise InputError(f"{name} cannot have a starting value here: fill it in the set-up.")
    family, most = _family(shape)
    place = sum(room_for(each.shape) for each in earlier if _family(each.shape) == (family, most))
    if place + room_for(shape) > most:
        raise InputError(f"a State has at most {most} {family}, and {name} is past that: join some, or drop some.")
    if not shape.collection:
        initial = stored(name, shape.part, initials[name]) if name in initials else NONE * shape.may_be_none
        return Field(name, shape, place, initial)
    if shape.sight != Sight.PUBLIC and any(part.holds == Sort.CARD for part in shape.collection.parts):
        raise InputError(f"{name} cannot be secret and hold cards: keep them in a Private or Hidden pile.")
    if initials.get(name) is None:
        return Field(name, shape, place, 0)
    held = as_collection(name, shape.collection, initials[name])
    return Field(name, shape, place, 0, tuple(numbers_of(name, shape.collection, held)))


def _shown_store(collection: Collection) -> np.dtype:
    """Return the type that a collection has in a view. It lies over a `STORE`."""
    width = len(collection.parts)
    entries = ("i8", (MAX_STORED // width, width) if width > 1 else (MAX_STORED,))
    return np.dtype({"names": ["count", "entries"], "formats": ["i8", entries], "itemsize": STORE.itemsize}, align=True)


@dataclass(frozen=True, eq=False)
class Layout:
    fields: Sequence[Field]
    options: Sequence[Option]
    sheets: Sheets
    seats: int
    """This is the most players that the game can have."""
    figures: Figures = NO_FIGURES

    @property
    def columns(self) -> Columns:
        return self.sheets.columns

    @functools.cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @functools.cached_property
    def numbers(self) -> list[Field]:
        return [field for field in self.fields if not (field.shape.is_pile or field.shape.collection)]

    def _with_seats(self, fields: Iterable[Field]) -> list[tuple[Field, int | None]]:
        return [(field, seat) for field in fields for seat in (range(self.seats) if field.shape.per_seat else [None])]

    @functools.cached_property
    def piles(self) -> list[tuple[Field, int | None]]:
        """List each pile's field, and its seat if the field has a pile for each."""
        return self._with_seats(field for field in self.fields if field.shape.is_pile)

    @functools.cached_property
    def stores(self) -> list[tuple[Field, int | None]]:
        """List each collection's field, and its seat if the field has one for each."""
        return self._with_seats(field for field in self.fields if field.shape.collection)

    @functools.cached_property
    def card_columns(self) -> dict[str, CardColumn]:
        return {column.name: column for column in (CardColumn("name", Sort.WORD), *self.columns.own)}

    @functools.cached_property
    def shown_copies(self) -> dict[str, Any]:
        """Return the types of the view's copies of all but the public numbers. Play never reads these."""
        piles = {
            field.name: (SHOWN_PILE, self.seats) if field.shape.per_seat else SHOWN_PILE for field, _ in self.piles
        }
        private = [field for field in self.numbers if field.shape.sight == Sight.PRIVATE]
        own = {field.name: _numbers(field.shape, 0) for field in private}
        stores = {
            field.name: (_shown_store(field.collection), (self.seats,) if field.shape.per_seat else ())
            for field, _ in self.stores
        }
        of_the_question = {self.free_name("history"): SHOWN_HISTORY, self.free_name("parts"): SHOWN_PARTS}
        return {**piles, **stores, **own, **of_the_question}

    def free_name(self, name: str) -> str:
        """A field of the view's own takes an underscore if the author has one of that name."""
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
        scratch = ("lists", "choices", "unknown", "scratch", "opened", "indexes")
        counted = {"cards": "card_count", "history": "history_count", "recorded": "recorded_count"}
        counted["stock"] = "stock_count"
        for name, used in (("piles", self.piles), ("stores", self.stores)):
            counted |= {f"{name}.{place}": f"{name}.{place}.count" for place in range(len(used))}
        return Forking(redeal, ("intervention", "settings", "piles", "stores", *scratch, *shown), counted)

    def starting_pile(self, card: DeckRow) -> Field:
        if into := self.sheets.sheet_of(card).into:
            return self.by_name[into]
        return next(field for field, seat in self.piles if seat is None)

    def card_count(self, deck: Deck, players: int) -> int:
        return sum(card.copies * (players if self.starting_pile(card).shape.per_seat else 1) for card in deck)

    @functools.cached_property
    def column_starts(self) -> dict[str, int]:
        """Return where the first card's cell of each column lies."""
        return {name: self.offset("visible", "cards", name) for name in self.card_columns}

    def offset(self, *path: str) -> int:
        start, kind = 0, self.state_type
        for name in map(in_a_view, path):
            start, kind = start + offset_of(kind, name), kind[name].base
        return start

    def start_of(self, field: Field) -> int:
        return self.offset("visible" if field.shape.sight == Sight.PUBLIC else "secret", field.name)
