"""The numbers that stand for the values which the rules keep in the State."""

import dataclasses
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.tabletop.running.arithmetic import checked
from playtest.simulator.tabletop.running.codes import Form, Sort, word
from playtest.simulator.tabletop.running.core import MAX_STORED, NONE
from playtest.simulator.tabletop.running.stores import TOO_FULL
from playtest.simulator.tabletop.writing.annotations import Card, Collection, Item, Part, code_of_member

NO_ORDER = "a set has no fixed order, so games would not repeat: use sorted(...)"
_NEEDS = {
    Sort.NUMBER: "a whole number",
    Sort.FLAG: "True or False",
    Sort.WORD: "a word",
    Sort.SEAT: "a seat",
    Sort.CARD: "a card",
}


def stored(name: str, part: Part, value: Any) -> int:
    """Return the number that stands for a value in the field of this name."""
    if value is None and part.may_be_none:
        return NONE
    if part.cls:
        if isinstance(value, part.cls):
            return code_of_member(value)
    elif part.holds == Sort.WORD:
        if isinstance(value, str):
            return word(value)
    elif part.holds == Sort.CARD:
        if isinstance(value, Card):
            return hash(value)
    elif isinstance(value, numbers.Integral | np.bool_):
        return int(bool(value)) if part.holds == Sort.FLAG else checked(int(value))
    needs = f"a {part.cls.__name__}" if part.cls else _NEEDS[part.holds]
    hint = ": divide with // to keep it whole" if isinstance(value, float) else ""
    hint = ": add | None to its type" if value is None else hint
    raise RuleError(f"{name} holds {needs}, not {repr(value)[:40]}{hint}")


def _numbers_of_item(name: str, item: Item, value: Any) -> list[int]:
    values = value if item.cls else (value,)
    if dataclasses.is_dataclass(item.cls):
        is_one = type(value) is item.cls
        values = tuple(getattr(value, each.name) for each in dataclasses.fields(value)) if is_one else ()
    if not isinstance(values, tuple) or len(values) != len(item.parts):
        needs = f"a tuple of {len(item.parts)}" if item.cls is tuple else f"a {item.cls.__name__}"
        raise RuleError(f"{name} holds {needs}, not {repr(value)[:40]}")
    return [stored(name, part, each) for part, each in zip(item.parts, values, strict=True)]


def numbers_of(name: str, collection: Collection, held: Any) -> list[int]:
    """Return the parts of each entry of a collection, end to end."""
    if collection.form == Form.ONE:
        return [] if held is None else _numbers_of_item(name, collection.key, held)
    if len(held) * len(collection.parts) > MAX_STORED:
        raise PastALimit(f"{name} is too full: {TOO_FULL}")
    entries = []
    for key in held:
        value = _numbers_of_item(name, collection.value, held[key]) if collection.value.parts else []
        entries.append(_numbers_of_item(name, collection.key, key) + value)
    return [number for entry in (sorted(entries) if collection.form == Form.SET else entries) for number in entry]


def as_collection(name: str, collection: Collection, value: Any) -> Any:
    """Return what a field holds once it is given this value. That is the value itself, if it is of the right class."""
    cls = collection.cls
    if collection.form == Form.ONE or type(value) is cls:
        return value
    if cls is list and isinstance(value, set | frozenset):
        raise RuleError(NO_ORDER)
    fits = isinstance(value, Mapping) if collection.value.parts else hasattr(value, "__len__")
    if not fits or isinstance(value, str):
        raise RuleError(f"{name} holds a {cls.__name__}, not {repr(value)[:40]}")
    return cls(value)
