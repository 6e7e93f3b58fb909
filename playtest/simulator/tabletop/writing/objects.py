"""The state, piles, cards, dice and grids that the rules handle when they run as Python.

`verbs.py` gives them their methods.
"""

import dataclasses
import functools
import itertools
import numbers
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import PastALimit, RuleError, suggest
from playtest.simulator.jit import Record
from playtest.simulator.model.options import BySeat
from playtest.simulator.tabletop.running import dicts, lists, piles, swaps
from playtest.simulator.tabletop.running import numbers as fields
from playtest.simulator.tabletop.running.arithmetic import checked
from playtest.simulator.tabletop.running.checks import position_in, seat_or_none
from playtest.simulator.tabletop.running.codes import Sort, text_of
from playtest.simulator.tabletop.running.core import LIST_ROOM, NONE, fraction_slot, slot
from playtest.simulator.tabletop.writing import annotations
from playtest.simulator.tabletop.writing.annotations import Part, Seat
from playtest.simulator.tabletop.writing.encoding import NO_ORDER, as_collection, stored
from playtest.simulator.tabletop.writing.layout import BUILT_IN, Field, Layout, sort_of
from playtest.simulator.tabletop.writing.open_stores import OpenStores
from playtest.simulator.tabletop.writing.wordings import Wordings

_PLAIN_VALUES: dict[int, Callable[[int], Any]] = {
    Sort.NUMBER: int,
    Sort.FLAG: bool,
    Sort.WORD: text_of,
    Sort.SEAT: Seat,
}


def lacks(owner: str, name: str, known: Iterable[str]) -> str:
    return f"{owner} has no '{name}': {suggest(name, known).rstrip('.')}"


def whole(number: Any, what: str) -> int:
    if not isinstance(number, numbers.Integral):
        raise RuleError(f"{what} must be a whole number, not {repr(number)[:40]}")
    return checked(int(number))


def as_items(values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise RuleError(f"a list, a range or a pile is needed here, not {repr(values)[:40]}")
    if isinstance(values, set | frozenset):
        raise RuleError(NO_ORDER)
    items = list(itertools.islice(values, LIST_ROOM + 1))
    if len(items) > LIST_ROOM:
        raise PastALimit(lists.NO_ROOM)
    return items


@dataclass(frozen=True, eq=False)
class Live:
    """This is one game in play. It turns the numbers in the state into the objects that the rules handle."""

    core: Record
    layout: Layout
    wordings: Wordings
    _printed: dict[tuple[int, str], Any] = dataclasses.field(default_factory=dict, init=False)

    @functools.cached_property
    def stores(self) -> OpenStores:
        return OpenStores(self.core, self.layout, self.held)

    def printed(self, row: int, column: str) -> Any:
        """Return a cell of the sheet. Rules that look through a supply ask for each one many times, so it is kept."""
        if (row, column) not in self._printed:
            layout = self.layout
            holds, start = layout.card_columns[column].holds, layout.column_starts[column]
            index = row * len(layout.card_columns)
            if holds == Sort.FRACTION:
                self._printed[row, column] = fraction_slot(self.core, start, index).value
            else:
                self._printed[row, column] = self.value(holds, slot(self.core, start, index).value)
        return self._printed[row, column]

    def value(self, sort: int, number: int) -> Any:
        if number == NONE:
            return None
        if sort >= Sort.CELL:
            return Cell(number, sort)
        if sort == Sort.CARD:
            return Card(self, number)
        return _PLAIN_VALUES[sort](number)

    def held(self, part: Part, number: int) -> Any:
        return part.members.get(number) if part.cls else self.value(part.holds, number)

    def values(self, sort: int, handle: int) -> list[Any]:
        return [self.value(sort, number) for number in self.core.lists[lists.extent(self.core, handle)].tolist()]

    def listed(self, values: Sequence[int]) -> int:
        return lists.from_python(self.core, values)


class Cell(int):
    """A cell is a number that also knows which grid it belongs to."""

    sort: int

    def __new__(cls, number: int, sort: int) -> "Cell":
        cell = super().__new__(cls, number)
        cell.sort = sort
        return cell


class Thing:
    """This is the base of the objects that rules handle.

    Their own attributes begin with an underscore, which an author's never do.
    """

    _noun = ""
    _live: Live

    def _names(self) -> Iterable[str]:
        return [name for name in dir(type(self)) if not name.startswith("_")]

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("_") else RuleError(lacks(self._noun, name, self._names()))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise RuleError(f"{self._noun} cannot be changed like this: keep what changes in a field of the State")
        object.__setattr__(self, name, value)


class _HasColumns(Thing):
    _noun = "a card"

    def _row(self) -> int:
        raise NotImplementedError

    def _names(self) -> Iterable[str]:
        return self._live.layout.card_columns

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._live.layout.card_columns:
            return super().__getattr__(name)
        return self._live.printed(self._row(), name)

    def __repr__(self) -> str:
        return str(self.name)


class Design(_HasColumns):
    """A design is a row of the sheet, as `s.cards` has it. It lies in no pile, and its columns are no secret."""

    def __init__(self, live: Live, row: int) -> None:
        self._live, self._number = live, row

    def _row(self) -> int:
        return self._number

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            raise RuleError("a card of s.cards is never equal to one in play: compare their names")
        return isinstance(other, Design) and other._number == self._number

    def __hash__(self) -> int:
        return self._number


class Card(_HasColumns, annotations.Card):
    _token: int

    def __init__(self, live: Live, token: int) -> None:
        vars(self).update(_live=live, _token=token)  # which is quicker than to have `__setattr__` check each

    def _row(self) -> int:
        return piles.face_of(self._live.core, self._token)

    def __eq__(self, other: object) -> bool:
        if not (other is None or isinstance(other, Card)):
            raise RuleError(f"a card is never equal to {other!r}: compare one of its columns, such as card.name")
        return other is not None and other._token == self._token

    def __hash__(self) -> int:
        return self._token


def token_of(card: Any) -> int:
    if not (card is None or isinstance(card, Card)):
        raise RuleError(f"a card is needed here, not {repr(card)[:40]}")
    return NONE if card is None else card._token


class ListLike(Thing, Sequence[Any]):
    """The rules read this like a list. It is a pile, dice, a grid, or a field with a part for each seat."""

    def _at(self, index: Any) -> Any:
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._at(index)
        ends = [end if end is None else whole(end, "a position") for end in (index.start, index.stop, index.step)]
        if ends[-1] == 0:
            raise RuleError("a slice cannot have a step of 0")
        return list(self)[slice(*ends)]

    def __iter__(self) -> Iterator[Any]:
        """Iterate over a copy of what it holds now, so that the rules may change it as they go."""
        return iter([self._at(index) for index in range(len(self))])

    def __reversed__(self) -> Iterator[Any]:
        return reversed(list(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ListLike | list | tuple | range) and list(self) == list(other)

    def index(self, value: Any, *ends: int) -> int:
        try:
            return list(self).index(value, *ends)
        except ValueError:
            raise RuleError("that is not in the list") from None

    def __repr__(self) -> str:
        return repr(list(self))


class Pile(ListLike):
    """A pile reads as a list of cards, from the bottom one to the top one."""

    _noun = "a pile"

    def __init__(self, live: Live, place: int) -> None:
        self._live, self._place = live, place

    def __len__(self) -> int:
        return piles.size(self._live.core, self._place)

    def _at(self, index: Any) -> Card:
        return Card(self._live, piles.card_at(self._live.core, self._place, whole(index, "a position")))

    def __iter__(self) -> Iterator[Card]:
        tokens = self._live.core.piles[self._place].cards[: len(self)].tolist()
        return iter([Card(self._live, token) for token in tokens])

    def __contains__(self, card: object) -> bool:
        return piles.holds(self._live.core, self._place, token_of(card))

    def __eq__(self, other: object) -> bool:
        """Two piles are equal only if they are the same one, even when both are empty."""
        return other._place == self._place if isinstance(other, Pile) else super().__eq__(other)

    def __hash__(self) -> int:
        return self._place

    @property
    def top(self) -> Card | None:
        return self._live.value(Sort.CARD, piles.top(self._live.core, self._place))


def place_of(pile: Any) -> int:
    if not isinstance(pile, Pile):
        if isinstance(pile, ForEachSeat):
            raise RuleError("a pile is needed here, not one for each seat: say whose, as in s.hand[me]")
        raise RuleError(f"a pile is needed here, not {type(pile).__name__}")
    return pile._place


class _Numbers(ListLike):
    def __init__(self, live: Live, field: Field, seat: int) -> None:
        self._live, self._field, self._seat = live, field, seat

    def __len__(self) -> int:
        return self._field.shape.width

    def _position(self, index: Any) -> int:
        return whole(index, "a position")

    def _at(self, index: Any) -> Any:
        number = fields.read(self._live.core, self._field.place, self._seat, self._position(index))
        return self._live.held(self._field.shape.part, number)

    def _stored(self, value: Any) -> int:
        number = stored(self._field.name, self._field.shape.part, value)
        return seat_or_none(self._live.core, number) if self._field.shape.holds == Sort.SEAT else number

    def __setitem__(self, index: Any, value: Any) -> None:
        fields.write(self._live.core, self._field.place, self._seat, self._position(index), self._stored(value))


class DicePool(_Numbers):
    _noun = "a set of dice"


class Board(_Numbers):
    _noun = "a grid"

    def _position(self, index: Any) -> int:
        if not (isinstance(index, tuple) and len(index) == 2):
            return whole(index, "a cell")
        return fields.cell_at(self._live.core, self._field.place, whole(index[0], "a row"), whole(index[1], "a column"))


def _part(live: Live, field: Field, seat: int) -> Any:
    if field.shape.is_pile:
        return Pile(live, field.place + seat)
    if field.shape.collection:
        return live.stores.opened_at(field.place + seat)
    numbers = (Board if field.shape.columns else DicePool)(live, field, seat)
    return numbers[0] if field.shape.is_single else numbers


def _set(live: Live, field: Field, seat: int, value: Any) -> None:
    if field.shape.is_pile and isinstance(value, Pile):
        swaps.assign(live.core, field.place + seat, value._place)
    elif field.shape.collection:
        live.stores.collections[field.place + seat] = as_collection(field.name, field.collection, value)
    elif field.shape.is_single:
        _Numbers(live, field, seat)[0] = value
    else:
        raise RuleError(f"{field.name} cannot be replaced as a whole: move its cards, or set its parts one by one")


class ForEachSeat(ListLike):
    def __init__(self, live: Live, field: Field) -> None:
        self._live, self._field = live, field

    def __len__(self) -> int:
        return int(self._live.core.session.players)

    def _at(self, seat: Any) -> Any:
        return _part(self._live, self._field, position_in(whole(seat, "a seat"), len(self)))

    def __setitem__(self, seat: Any, value: Any) -> None:
        _set(self._live, self._field, position_in(whole(seat, "a seat"), len(self)), value)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("_") else RuleError(whose(self._field))


def whose(field: Field) -> str:
    return f"there is one {field.name} for each seat: say whose, as in s.{field.name}[me]"


class Options(Thing):
    _noun = "s.rules"

    def __init__(self, live: Live) -> None:
        self._live = live

    def _names(self) -> Iterable[str]:
        return [option.name for option in self._live.layout.options]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._names():
            return super().__getattr__(name)
        live = self._live
        option, start = (
            next(o for o in live.layout.options if o.name == name),
            live.layout.offset("visible", "rules", name),
        )
        if isinstance(option, BySeat):
            return live.values(Sort.NUMBER, fields.option_by_seat(live.core, start))
        return live.value(sort_of(option), slot(live.core, start, 0).value)


class State(Thing):
    """The rules get this object as `s`."""

    _noun = "the State"

    def __init__(self, live: Live) -> None:
        self._live = live

    def _names(self) -> Iterable[str]:
        return [*self._live.layout.by_name, *BUILT_IN]

    @property
    def rules(self) -> Options:
        return Options(self._live)

    @property
    def players(self) -> int:
        return int(self._live.core.session.players)

    @property
    def seats(self) -> list[Seat]:
        return list(map(Seat, range(self.players)))

    @property
    def cards(self) -> Mapping[str, Design]:
        live = self._live
        names = live.values(Sort.WORD, dicts.keys(live.core, live.core.settings.designs))
        return types.MappingProxyType({name: Design(live, row) for row, name in enumerate(names)})

    @property
    def turn(self) -> int:
        return int(self._live.core.visible.turn)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not (field := self._live.layout.by_name.get(name)):
            return super().__getattr__(name)
        return ForEachSeat(self._live, field) if field.shape.per_seat else _part(self._live, field, 0)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or name in BUILT_IN:
            return super().__setattr__(name, value)
        if not (field := self._live.layout.by_name.get(name)):
            raise RuleError(lacks(self._noun, name, self._live.layout.by_name))
        are_piles = isinstance(value, list | tuple) and value and all(isinstance(each, Pile) for each in value)
        if field.shape.per_seat and field.shape.is_pile and are_piles:
            return swaps.assign_all(self._live.core, field.place, self._live.listed(list(map(place_of, value))))
        if field.shape.per_seat:
            raise RuleError(whose(field))
        return _set(self._live, field, 0, value)
