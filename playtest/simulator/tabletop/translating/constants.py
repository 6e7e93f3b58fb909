"""Values from outside the rules, such as the tables at the top of the file. They lie at the start of a game's lists."""

import enum
import math
import numbers
from collections import Counter, OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from playtest.simulator.tabletop.running.arithmetic import TOO_LARGE, WHOLE_LIMIT
from playtest.simulator.tabletop.running.codes import word
from playtest.simulator.tabletop.running.core import LIST_ROOM, NONE
from playtest.simulator.tabletop.running.dicts import ANY_KEY
from playtest.simulator.tabletop.running.lists import laid_out
from playtest.simulator.tabletop.translating import classes
from playtest.simulator.tabletop.translating.inference import Inference
from playtest.simulator.tabletop.translating.kinds import (
    FLAG,
    FRACTION,
    NOTHING,
    UNKNOWN,
    Is,
    Kind,
    ListForm,
    Untranslatable,
    Value,
    cannot_hold,
    common,
    joined,
    list_of,
    tuple_of,
)
from playtest.simulator.tabletop.translating.literals import literal, value_of
from playtest.simulator.tabletop.writing.annotations import code_of_member

_TOO_LONG = "a fixed list this long cannot be compiled: work its items out as they are needed"


@dataclass
class Constants:
    inference: Inference
    numbers: list[int] = field(default_factory=list)
    """These are the fixed lists, as they lie in a game's room for lists."""
    texts: dict[str, None] = field(default_factory=dict)
    """These are the words that the rules name."""
    functions: list[Any] = field(default_factory=list)
    """A function that is used as a value is its position here."""
    _places: dict[tuple[int, ...], int] = field(default_factory=dict)

    def fixed(self, value: Any) -> Value:
        if value is None:
            return Value(str(NONE), NOTHING)
        cls = type(value) if classes.is_enum(type(value)) else None
        if cls:
            classes.check_plain(cls)
        if isinstance(value, numbers.Integral):
            if abs(int(value)) >= WHOLE_LIMIT:
                raise Untranslatable(TOO_LARGE)
            return Value(literal(int(value)), FLAG if isinstance(value, bool) else Kind(Is.NUMBER, cls=cls), value)
        if isinstance(value, str):
            text = value.value if isinstance(value, enum.Enum) else value
            self.texts[text] = None
            return Value(str(word(text)), Kind(Is.WORD, cls=cls), value)
        if cls:  # as a player is offered it
            return Value(str(code_of_member(value)), Kind(Is.MEMBER, cls=cls), value)
        if isinstance(value, float) and not math.isnan(value):
            return Value(f"({float(value)!r})".replace("inf", "1e999"), FRACTION, value)
        if classes.is_authors(value):
            if value not in self.functions:
                self.functions.append(value)
            return Value(str(self.functions.index(value)), Kind(Is.FUNCTION, functions=frozenset([value])), value)
        return self._compound(value)

    def _compound(self, value: Any) -> Value:
        cls = type(value)
        if classes.is_named_tuple(cls) or classes.is_dataclass(cls):
            classes.check_plain(cls)
        if isinstance(value, tuple):
            handle, kinds = self._laid(value)
            kind = tuple_of(kinds, cls if classes.is_named_tuple(cls) else None)
        elif isinstance(value, list | range) or classes.is_enum(value):
            handle, kinds = self._laid(value if isinstance(value, range) else list(value))
            kind = list_of(common(kinds), ListForm.LIST if isinstance(value, list) else ListForm.OTHER)
        elif cls in (set, frozenset):
            handle, kinds = self._laid(sorted(value, key=repr))
            kind = Kind(Is.SET, item=reduce(joined, kinds, UNKNOWN), cls=cls)
        elif cls in (dict, OrderedDict, Counter):
            keys, key_kinds = self._laid(list(value))
            try:
                values, kinds = self._laid(list(value.values()))
            except Untranslatable:  # its keys can still be read, and the value for a fixed key
                values, kinds = keys, [Kind(Is.MIXED)]
            handle, key = self._place((keys, values, ANY_KEY)), reduce(joined, key_kinds, UNKNOWN)
            kind = Kind(Is.DICT, item=common(kinds), key=key, cls=Counter if cls is Counter else dict)
        elif classes.is_dataclass(cls):
            names = classes.field_names(cls)
            handle, kinds = self._laid([getattr(value, name) for name in names])
            for name, each in zip(names, kinds, strict=True):
                self.inference.set_part(cls, name, each)
            kind = Kind(Is.RECORD, cls=cls)
        else:
            return Value("0", Kind(Is.OUTSIDE), value)
        return Value(str(handle), kind, value)

    def _laid(self, values: Sequence[Any]) -> tuple[int, list[Kind]]:
        """Lay values out as a list, and return its handle and the kind of each."""
        if values[LIST_ROOM // 2 :]:
            raise Untranslatable(_TOO_LONG)
        parts = [self.fixed(each) for each in values]
        if odd := [each for each in parts if each.kind.what in (Is.FRACTION, Is.OUTSIDE)]:
            raise Untranslatable(cannot_hold(odd[0].kind))
        return self._place(tuple(value_of(each.code) for each in parts)), [each.kind for each in parts]

    def _place(self, codes: tuple[int, ...]) -> int:
        if codes not in self._places:
            if len(codes) + len(self.numbers) > LIST_ROOM // 2:
                raise Untranslatable(_TOO_LONG)
            self._places[codes] = len(self.numbers)
            self.numbers += laid_out(list(codes), len(self.numbers))
        return self._places[codes]
