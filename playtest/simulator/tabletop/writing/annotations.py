"""The names with which a State says what each field holds, and who can see it."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.tabletop.running.codes import Sight, Sort

MAX_CELLS = 400
MAX_DICE, MAX_SIDES = 32, 100
_EXAMPLES = "int, bool, str, Seat, Pile, Dice[5] or Grid[3, 3], perhaps inside PerSeat, Private or Hidden"


class Seat(int):
    """A seat is a number, counting from 0. A field of this type is None until it is set."""


@dataclass(frozen=True)
class Shape:
    holds: Sort
    width: int = 1
    columns: int = 0
    """This is 0 unless the field is a grid."""
    sides: int = 0
    """This is 0 unless the field is dice."""
    per_seat: bool = False
    sight: Sight = Sight.PUBLIC
    announced: bool = False

    @property
    def is_pile(self) -> bool:
        return self.holds == Sort.CARD

    @property
    def is_single(self) -> bool:
        return not (self.columns or self.sides or self.is_pile)

    @property
    def may_be_none(self) -> bool:
        return bool(self.columns) or self.holds in (Sort.SEAT, Sort.WORD)

    def __getitem__(self, card: object) -> "Shape":
        """`Pile[Card]` is just `Pile`."""
        return self


_SORTS = {int: Sort.NUMBER, bool: Sort.FLAG, str: Sort.WORD, Seat: Sort.SEAT}
Pile = Shape(Sort.CARD)


def shape_of(annotation: Any) -> Shape:
    if isinstance(annotation, Shape):
        return annotation
    if isinstance(annotation, type) and annotation in _SORTS:
        return Shape(_SORTS[annotation])
    raise InputError(f"a field cannot be {getattr(annotation, '__name__', annotation)}: make it {_EXAMPLES}.")


def _is_count(number: Any, most: int) -> bool:
    return isinstance(number, int) and 1 <= number <= most


class PerSeat:
    """`PerSeat[int]` gives each seat its own number, and likewise for any other type of field."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        return dataclasses.replace(shape_of(inner), per_seat=True)


class Private:
    """`Private[Pile]` gives each seat a pile that only that seat sees, and likewise for any other type of field."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        return dataclasses.replace(shape_of(inner), per_seat=True, sight=Sight.PRIVATE)


class Hidden:
    """`Hidden[Pile]` is a pile that nobody sees, and likewise for any other type of field."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        return dataclasses.replace(shape_of(inner), sight=Sight.HIDDEN)


class Announced:
    """An announced field is public, and is meant to give something away about what is unseen."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        return dataclasses.replace(shape_of(inner), announced=True)


class Dice:
    """`Dice[5]` is five dice with six sides, and `Dice[2, 20]` is two with twenty."""

    def __class_getitem__(cls, numbers: Any) -> Shape:
        count, sides, *rest = (*numbers, 6)[: max(len(numbers), 2)] if isinstance(numbers, tuple) else (numbers, 6)
        if rest or not (_is_count(count, MAX_DICE) and _is_count(sides, MAX_SIDES)):
            raise InputError(f"write Dice[5] or Dice[2, 20], for up to {MAX_DICE} dice of up to {MAX_SIDES} sides.")
        return Shape(Sort.NUMBER, count, sides=sides)


class Grid:
    """`Grid[rows, columns]` holds numbers. `Grid[rows, columns, Seat]` holds seats, and likewise for str or bool."""

    def __class_getitem__(cls, parts: Any) -> Shape:
        given: tuple[Any, ...] = (*parts, int, int) if isinstance(parts, tuple) else (0, 0, int)
        rows, columns, inner = given[:3]
        is_sized = _is_count(rows, MAX_CELLS) and _is_count(columns, MAX_CELLS // rows)
        if not is_sized or not shape_of(inner).is_single:
            raise InputError(f"write Grid[3, 3] or Grid[3, 3, Seat], with up to {MAX_CELLS} cells.")
        return Shape(shape_of(inner).holds, rows * columns, columns)
