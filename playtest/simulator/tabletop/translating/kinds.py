"""What an expression can be. At run time all but a fraction are whole numbers."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import Any

from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.writing.annotations import Part
from playtest.simulator.tabletop.writing.layout import Field
from playtest.simulator.tabletop.writing.objects import whose


class Untranslatable(Exception):
    """The rules do something that cannot be compiled, though Python can run it, or at least might."""

    place = ""


class RulesMistake(Untranslatable):
    """The rules do something that would fail as Python too, or would play wrongly."""


class Consequence(Untranslatable):
    """This most likely follows from another fault, so it is told only if there is no other."""


class Is(Enum):
    UNKNOWN = "something not yet given a value"
    NONE = "None"
    NUMBER = "a number"
    FLAG = "True or False"
    SEAT = "a seat"
    CELL = "a cell"
    FRACTION = "a fraction"
    WORD = "a word"
    WORDING = "an f-string, which compiles only as a question, in say, or as a because"
    CARD = "a card"
    DESIGN = "a card of s.cards, which is in no pile"
    LIST = "a list"
    SET = "a set"
    DICT = "a dictionary"
    RECORD = "a dataclass"
    MEMBER = "a member of an Enum"
    FUNCTION = "a function"
    MIXED = "things of different kinds"
    PILE = "a pile"
    ROW = "a grid or dice"
    BY_SEAT = "one for each seat"
    STATE = "the State"
    RULES = "s.rules"
    OUTSIDE = "something from outside the rules"


class ListForm(Enum):
    """This says what type a list of compiled rules would have in Python, which decides what may be done with it."""

    LIST = "a list"
    TUPLE = "a tuple"
    OTHER = "a range, or either a list or a tuple"
    ITERATOR = "a generator"
    """Python works out its items as they are read. Compiled rules do so at once, where that comes to the same."""


READ_ONCE = "this can be read only once, which cannot be compiled here: put list(...) round it"
WHOLE = (Is.NUMBER, Is.FLAG, Is.SEAT, Is.CELL)
SINGLE = (*WHOLE, Is.WORD, Is.CARD, Is.MEMBER)
KEYS: type = type({}.keys())
CONTAINERS = (Is.LIST, Is.SET, Is.DICT)
COMPOUND = (*CONTAINERS, Is.RECORD)
"""At run time each of these is the handle of a list."""
_MAY_BE_NONE = (*SINGLE, *COMPOUND, Is.FUNCTION, Is.PILE, Is.DESIGN)
PLAIN_VALUES = "keep to numbers, words, lists, dictionaries, dataclasses and Enums"
NEVER_FILLED = "this comes from a list or a variable that nothing is ever put in: remove it, or fill that"
_MIXED = "this holds things of different kinds, so it compiles only with a fixed position or key: use a dataclass"
_SIZES = {Is.LIST: "lists.length", Is.SET: "lists.length", Is.DICT: "dicts.size", Is.PILE: "piles.size"}
_SORTS = {Is.NUMBER: Sort.NUMBER, Is.FLAG: Sort.FLAG, Is.WORD: Sort.WORD, Is.SEAT: Sort.SEAT, Is.CARD: Sort.CARD}


@dataclass(frozen=True)
class Kind:
    what: Is
    maybe: bool = False
    """The value may also be None."""
    item: "Kind | None" = None
    """This is the kind of a list's or a set's items, or of a dictionary's values."""
    key: "Kind | None" = None
    parts: "tuple[Kind, ...] | None" = None
    """If the value is a tuple of a known length, this has the kind of each part."""
    cls: Any = None
    """This is the Python class of a record, a named tuple, an Enum's member, a set or a dictionary, if it is known."""
    functions: frozenset[Any] = frozenset()
    """A function is one of these. For a defaultdict, this has what makes a missing value."""
    sites: frozenset[int] = frozenset()
    """A container was made by one of the expressions with these numbers: see `Inference`."""
    field: Field | None = None
    """This is the field of the State that the value is, is a part of, or is a cell of."""
    words: tuple[str, ...] = ()
    """These are the words that the value is known to take."""
    is_closed: bool = False
    """The value can take no word outside `words`."""
    form: ListForm = ListForm.LIST
    is_settled: bool = False
    """Nothing that happens while this generator is read can change its items, so they may be worked out at once."""

    def __str__(self) -> str:
        if self.cls and self.what in (Is.RECORD, Is.MEMBER):
            return f"a {self.cls.__name__}"
        return str(self.form.value if self.what == Is.LIST else self.what.value)

    @property
    def is_iterator(self) -> bool:
        return self.form == ListForm.ITERATOR

    @classmethod
    def holding(cls, sort: Sort, maybe: bool = False) -> "Kind":
        return cls(next(what for what, each in _SORTS.items() if each == sort), maybe)

    @classmethod
    def of_part(cls, part: Part) -> "Kind":
        if not part.cls:
            return cls.holding(part.holds, part.may_be_none)
        what = Is.NUMBER if issubclass(part.cls, int) else Is.WORD if issubclass(part.cls, str) else Is.MEMBER
        return cls(what, part.may_be_none, cls=part.cls)

    @property
    def sort(self) -> int:
        if self.what == Is.CELL and self.field:
            return Sort.CELL + self.field.place
        if self.what == Is.MEMBER:
            return Sort.WORD
        if self.what not in _SORTS:
            raise Untranslatable(f"{self} cannot be an option here: offer cards in piles, numbers, words or tuples")
        return int(_SORTS[self.what])

    def or_none(self) -> "Kind":
        return joined(self, Kind(Is.NONE))

    @property
    def without_sites(self) -> "Kind":
        item, key = (each and each.without_sites for each in (self.item, self.key))
        parts = self.parts and tuple(each.without_sites for each in self.parts)
        return dataclasses.replace(self, item=item, key=key, parts=parts, sites=frozenset())


UNKNOWN, NOTHING, NUMBER, FLAG, SEAT, CARD = map(Kind, (Is.UNKNOWN, Is.NONE, Is.NUMBER, Is.FLAG, Is.SEAT, Is.CARD))
FRACTION = Kind(Is.FRACTION)


def cannot_hold(kind: Kind) -> str:
    cure = "count in tenths, or round it" if kind.what == Is.FRACTION else "keep to numbers, words, cards and records"
    return f"a list, a table or a field cannot hold {kind}: {cure}"


def list_of(item: Kind, form: ListForm = ListForm.LIST) -> Kind:
    return Kind(Is.LIST, item=item, form=form)


def generator_of(item: Kind, is_settled: bool) -> Kind:
    return Kind(Is.LIST, item=item, form=ListForm.ITERATOR, is_settled=is_settled)


def tuple_of(parts: Sequence[Kind], cls: type | None = None) -> Kind:
    return Kind(Is.LIST, item=common(parts), form=ListForm.TUPLE, parts=tuple(parts), cls=cls)


def common(kinds: Iterable[Kind]) -> Kind:
    """Return the kind that covers all of these, which is `MIXED` if there is no other."""
    try:
        return reduce(joined, kinds, UNKNOWN)
    except Untranslatable:
        return Kind(Is.MIXED)


def _joined_containers(one: Kind, other: Kind) -> Kind:
    assert one.item and other.item
    cls = one.cls if one.cls is other.cls else None
    if one.parts is not None and other.parts is not None and len(one.parts) == len(other.parts):
        return tuple_of(list(map(joined, one.parts, other.parts)), cls)
    if one.is_iterator != other.is_iterator:
        raise Untranslatable(READ_ONCE)
    if one.what == Is.DICT and (one.cls, one.functions) != (other.cls, other.functions):
        raise Untranslatable("this can be either of two sorts of dictionary: put dict(...) round each")
    return dataclasses.replace(
        one,
        item=joined(one.item, other.item),
        key=one.key and other.key and joined(one.key, other.key),
        form=one.form if one.form == other.form else ListForm.OTHER,
        parts=None,
        is_settled=one.is_settled and other.is_settled,
        cls=cls,
        sites=one.sites | other.sites,
    )


def joined(one: Kind, other: Kind) -> Kind:
    """Return the kind of a value that can be of either kind, or raise `Untranslatable` if there is none."""
    if one == other or UNKNOWN in (one, other):
        return other if one == UNKNOWN else one
    maybe, both = one.maybe or other.maybe, {one.what, other.what}
    if Is.NONE in both and (rest := other if one == NOTHING else one).what in _MAY_BE_NONE and not rest.is_iterator:
        return dataclasses.replace(rest, maybe=True)
    if one.what == other.what and one.what in CONTAINERS:
        return dataclasses.replace(_joined_containers(one, other), maybe=maybe)
    if both == {Is.FUNCTION}:
        return Kind(Is.FUNCTION, maybe, functions=one.functions | other.functions)
    if dataclasses.replace(one, maybe=other.maybe) == other:
        return dataclasses.replace(one, maybe=True)
    if both <= set(WHOLE) or both == {Is.WORD}:
        return Kind(Is.WORD if Is.WORD in both else Is.NUMBER, maybe)
    if both <= {*WHOLE, Is.FRACTION} and not maybe:
        return FRACTION
    cure = "put list(...) round the pile" if both == {Is.LIST, Is.PILE} else "use a separate name or list for each"
    raise Untranslatable(f"this can be either {one} or {other}: {cure}")


@dataclass(frozen=True)
class Value:
    code: str
    kind: Kind
    constant: Any = None
    """This is the Python value, if it is fixed."""
    bare: str = ""
    """This code is cheaper. It serves for a list that will only be read, or for a call whose result is dropped."""
    acts: bool = False
    """Working the value out may change the state, a list or a variable, so it matters when that happens."""
    is_fresh: bool = False
    """The code makes a list that nothing else holds, so a copy of it can be the list itself."""

    @classmethod
    def of_a_call(cls, code: str, gives: Kind) -> "Value":
        return cls(f"({code}, NONE)[1]", gives, bare=code) if gives == NOTHING else cls(code, gives)

    def needs(self, *what: Is) -> "Value":
        if self.kind.what == Is.BY_SEAT:
            raise RulesMistake(whose(self.field))
        if self.kind.what not in (*what, Is.UNKNOWN):  # as the result of a function that calls itself is at first
            cure = ": make it whole with round(...)" if self.kind.what == Is.FRACTION else ""
            raise Untranslatable(f"{what[0].value} is needed here, but this is {self.kind}{cure}")
        return self

    @property
    def lasting(self) -> "Value":
        """Return the value for code that keeps it. A generator is refused, since it could be read late or twice."""
        if self.kind.is_iterator:
            raise Untranslatable(READ_ONCE)
        return self

    @property
    def present(self) -> "Value":
        """Return the value for code that cannot do with None."""
        if not self.kind.maybe:
            return self
        return Value(f"given({self.code})", dataclasses.replace(self.kind, maybe=False), acts=self.acts)

    def after(self, codes: Sequence[str]) -> "Value":
        """Return the same value, with code that runs `codes` first."""
        return Value(f"({', '.join(codes)}, {self.code})[{len(codes)}]", self.kind) if codes else self

    def code_as(self, kind: Kind) -> str:
        """Return the value's code for a place that holds this kind.

        A whole number becomes a fraction if the place may hold fractions.
        """
        is_whole = self.kind.what in WHOLE
        return f"as_fraction({self.stored})" if kind.what == Is.FRACTION and is_whole else self.code

    @property
    def stored(self) -> str:
        """Return the code for the value as it is stored in a list or a field."""
        if self.kind.what in (Is.FRACTION, Is.OUTSIDE):
            raise Untranslatable(cannot_hold(self.kind))
        return f"int({self.code})" if self.kind.what == Is.FLAG else self.lasting.code

    @property
    def whole(self) -> str:
        return f"given({self.code})" if self.needs(*WHOLE).kind.maybe else self.stored

    @property
    def whole_or_none(self) -> str:
        return self.needs(*WHOLE, Is.NONE).stored

    @property
    def fraction(self) -> str:
        return self.code if self.kind.what == Is.FRACTION else f"as_fraction({self.whole})"

    @property
    def card(self) -> str:
        return self.needs(Is.CARD).code

    @property
    def pile(self) -> str:
        return self.needs(Is.PILE).present.code

    @property
    def item(self) -> Kind:
        assert self.kind.item
        if self.kind.item.what == Is.MIXED:
            raise Untranslatable(_MIXED)
        return self.kind.item

    @property
    def key(self) -> Kind:
        assert self.kind.key
        return self.kind.key

    @property
    def field(self) -> Field:
        assert self.kind.field
        return self.kind.field

    @property
    def truth(self) -> str:
        what = self.lasting.kind.what
        if what in (Is.CARD, Is.DESIGN, Is.NONE, Is.RECORD, Is.MEMBER, Is.FUNCTION):
            return f"({self.code} != NONE)"
        if what in _SIZES:
            return f"({_SIZES[what]}{'_or_zero' if self.kind.maybe else ''}(core, {self.code}) != 0)"
        self.needs(Is.FLAG, Is.FRACTION, *SINGLE)
        return f"is_true({self.code})" if self.kind.maybe else f"bool({self.code})"
