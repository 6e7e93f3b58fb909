"""The names with which a State says what each field holds, and who can see it."""

import dataclasses
import enum
import functools
import types
import typing
from collections import Counter
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.tabletop.running.codes import Form, Sight, Sort, word_of_member
from playtest.simulator.tabletop.running.core import MAX_PARTS

MAX_CELLS = 400
MAX_DICE, MAX_SIDES = 32, 100
_EXAMPLES = "int, bool, str, Seat, Card, an Enum, Pile, Dice[5], Grid[3, 3], list[int], set[str] or dict[str, int]"


class Seat(int):
    """A seat is a number, counting from 0. A field of this type is None until it is set."""


class Card:
    """A field of this type points to a card, which stays in its pile. It is None until it is set."""


@dataclass(frozen=True)
class Part:
    """A part is one thing that is kept as one number."""

    holds: Sort
    may_be_none: bool = False
    cls: Any = None
    """If the thing is a member of an Enum, this is that Enum, and `holds` is `WORD`."""

    @functools.cached_property
    def members(self) -> dict[int, Any]:
        return {code_of_member(each): each for each in self.cls}


def code_of_member(member: enum.Enum) -> int:
    """Return the number that stands for a member of an Enum, which is what it would be as an `int` or a `str`."""
    if isinstance(member, int):
        return int(member)
    return word_of_member(member)


@dataclass(frozen=True)
class Item:
    """This describes an item of a list or a set, or a dictionary's key or value."""

    parts: tuple[Part, ...]
    cls: Any = None
    """This is `tuple`, a named tuple or a dataclass. It is None if the item is its one part."""


@dataclass(frozen=True)
class Collection:
    form: Form
    key: Item
    value: Item = Item(())
    """Only a dictionary's has any parts."""

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.key.parts + self.value.parts

    @property
    def cls(self) -> Any:
        return {Form.LIST: list, Form.SET: set, Form.DICT: dict}.get(self.form, Counter)


@dataclass(frozen=True)
class Shape:
    part: Part
    """This is what the field holds, or each of its cells or dice. A pile's is a card."""
    width: int = 1
    columns: int = 0
    """This is 0 unless the field is a grid."""
    sides: int = 0
    """This is 0 unless the field is dice."""
    per_seat: bool = False
    sight: Sight = Sight.PUBLIC
    announced: bool = False
    collection: Collection | None = None
    fault: str = ""
    """This says why the annotation is no type at all. It is told later, so that it hides no other faults."""

    @property
    def holds(self) -> Sort:
        return self.part.holds

    @property
    def may_be_none(self) -> bool:
        return self.part.may_be_none

    @property
    def is_pile(self) -> bool:
        return self.holds == Sort.CARD

    @property
    def is_single(self) -> bool:
        return not (self.columns or self.sides or self.is_pile or self.collection)

    def __getitem__(self, card: object) -> "Shape":
        """`Pile[Card]` is just `Pile`."""
        return self


_SORTS = {int: Sort.NUMBER, bool: Sort.FLAG, str: Sort.WORD, Seat: Sort.SEAT, Card: Sort.CARD}
_FORMS = {list: Form.LIST, set: Form.SET, dict: Form.DICT, Counter: Form.COUNTER}
Pile = Shape(Part(Sort.CARD))


def _named(annotation: Any) -> str:
    if isinstance(annotation, Shape):
        return "a pile, a grid, dice, or what is PerSeat or secret,"
    return annotation.__name__ if isinstance(annotation, type) else str(annotation).replace("typing.", "")


def _without_none(annotation: Any) -> tuple[Any, bool]:
    """Given `X | None` or `X`, return `X`, and whether None was allowed."""
    others = [each for each in typing.get_args(annotation) if each is not type(None)]
    if typing.get_origin(annotation) in (typing.Union, types.UnionType) and len(others) == 1:
        return others[0], True
    return annotation, False


def _part_of(annotation: Any) -> Part | None:
    kind, may_be_none = _without_none(annotation)
    if isinstance(kind, enum.EnumMeta) and not issubclass(kind, enum.Flag):
        return Part(Sort.WORD, may_be_none, kind)
    return Part(_SORTS[kind], may_be_none) if isinstance(kind, type) and kind in _SORTS else None


def _types_of_parts(kind: Any) -> list[Any] | None:
    """Return the type of each part of a tuple or a record, or None if this is neither."""
    if typing.get_origin(kind) is tuple and Ellipsis not in typing.get_args(kind):
        return list(typing.get_args(kind))
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        if not kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
            raise InputError(f"the State can keep a {kind.__name__} only if it never changes: add frozen=True.")
        return [typing.get_type_hints(kind)[each.name] for each in dataclasses.fields(kind)]
    if isinstance(kind, type) and hasattr(kind, "_fields"):
        return [typing.get_type_hints(kind).get(name, "a part with no type") for name in kind._fields]
    return None


def _item_of(annotation: Any) -> Item:
    kinds = _types_of_parts(annotation)
    parts = [(kind, _part_of(kind)) for kind in kinds or [annotation]]
    for kind, part in parts:
        if not part:
            raise InputError(
                f"the State cannot keep {_named(kind)} inside something else. An item may be an int, bool, str, Seat,"
                " Card or Enum, or a tuple or frozen dataclass of those, as in set[tuple[Seat, str]]."
            )
    cls = (typing.get_origin(annotation) or annotation) if kinds else None
    return Item(tuple(part for _, part in parts if part), cls)


def _holding(collection: Collection) -> Shape:
    if len(collection.parts) > MAX_PARTS:
        raise InputError(f"an item in the State has at most {MAX_PARTS} parts: keep its position in a table instead.")
    return Shape(Part(Sort.PARTS), collection=collection)


def _collection_of(form: Form, annotation: Any) -> Shape:
    items = [*map(_item_of, typing.get_args(annotation))]
    if len(items) != (2 if form == Form.DICT else 1):
        raise InputError("say what it holds, as in list[int], set[str], Counter[str] or dict[str, int].")
    return _holding(Collection(form, *items, *([_item_of(int)] if form == Form.COUNTER else [])))


def _shape_of(annotation: Any) -> Shape:
    if isinstance(annotation, Shape):
        return annotation
    kind, part = _without_none(annotation)[0], _part_of(annotation)
    if typing.get_origin(kind) in (list, dict) and Pile in typing.get_args(kind):
        raise InputError("each pile needs a field of its own: name them, or keep one and tell its cards by a column.")
    if part and part.holds != Sort.CARD:
        return Shape(dataclasses.replace(part, may_be_none=part.may_be_none or part.holds in (Sort.WORD, Sort.SEAT)))
    if part or _types_of_parts(kind):
        return _holding(Collection(Form.ONE, _item_of(kind)))
    for cls, form in _FORMS.items():
        if cls is (typing.get_origin(annotation) or annotation):
            return _collection_of(form, annotation)
    hint = "count in halves or tenths, as an int" if kind is float else f"make it {_EXAMPLES}"
    raise InputError(f"a field cannot be {_named(annotation)}: {hint}.")


def _faulty(fault: str) -> Shape:
    return Shape(Part(Sort.NUMBER), fault=fault)


def shape_of(annotation: Any) -> Shape:
    try:
        return _shape_of(annotation)
    except InputError as error:
        return _faulty(str(error))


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


class PerCard:
    """`PerCard[int]` gives each card a counter of its own, which starts at 0. `PerCard[bool]` gives it a mark."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        if inner not in (int, bool):
            return _faulty("write PerCard[int] or PerCard[bool]. For anything else, write dict[Card, str] or the like.")
        return _holding(Collection(Form.PER_CARD, _item_of(Card), _item_of(inner)))


class Announced:
    """An announced field is public, and is meant to give something away about what is unseen."""

    def __class_getitem__(cls, inner: Any) -> Shape:
        return dataclasses.replace(shape_of(inner), announced=True)


class Dice:
    """`Dice[5]` is five dice with six sides, and `Dice[2, 20]` is two with twenty."""

    def __class_getitem__(cls, numbers: Any) -> Shape:
        given = numbers if isinstance(numbers, tuple) else (numbers,)
        count, sides, *rest = given if len(given) > 1 else (*given, 6)
        if rest or not (_is_count(count, MAX_DICE) and _is_count(sides, MAX_SIDES)):
            return _faulty(f"write Dice[5] or Dice[2, 20], for up to {MAX_DICE} dice of up to {MAX_SIDES} sides.")
        return Shape(Part(Sort.NUMBER), count, sides=sides)


class Grid:
    """`Grid[rows, columns]` holds numbers. `Grid[rows, columns, Seat]` holds seats, and likewise for str or bool."""

    def __class_getitem__(cls, parts: Any) -> Shape:
        given: tuple[Any, ...] = (*parts, int, int) if isinstance(parts, tuple) else (0, 0, int)
        rows, columns, inner = given[:3]
        is_sized = _is_count(rows, MAX_CELLS) and _is_count(columns, MAX_CELLS // rows)
        if not is_sized or not shape_of(inner).is_single or shape_of(inner).fault:
            return _faulty(f"write Grid[3, 3] or Grid[3, 3, Seat], with up to {MAX_CELLS} cells.")
        return Shape(dataclasses.replace(shape_of(inner).part, may_be_none=True), rows * columns, columns)
