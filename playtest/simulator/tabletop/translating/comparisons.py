"""Equality, order and membership, for values of every kind."""

import ast
import difflib
from collections import Counter
from collections.abc import Sequence

from playtest.simulator.tabletop.translating import classes, library
from playtest.simulator.tabletop.translating.kinds import (
    COMPOUND,
    FRACTION,
    NUMBER,
    SINGLE,
    UNKNOWN,
    WHOLE,
    Is,
    Kind,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import as_list, in_any_order, part_of
from playtest.simulator.tabletop.translating.text import asked, text_contains
from playtest.simulator.tabletop.writing.vocabulary import RANK, Query

_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SEQUENCES = {Is.LIST, Is.PILE, Is.ROW, Is.BY_SEAT}
_NUMBERS = {*WHOLE, Is.FRACTION}


def check_comparable(one: Value, other: Value) -> None:
    whats = {one.kind.what, other.kind.what} - {Is.NONE, Is.UNKNOWN}
    if Is.CARD in whats and whats & {Is.WORD, *WHOLE}:
        raise RulesMistake("a card is never equal to a word or a number: compare one of its columns, such as card.name")
    if len(whats) > 1 and not (whats <= _NUMBERS or whats <= _SEQUENCES):
        raise Untranslatable(f"comparing {one.kind} with {other.kind} cannot be compiled: compare like with like")
    for column, text in ((one.kind, other.constant), (other.kind, one.constant)):
        if column.words and isinstance(text, str) and text and text not in column.words:
            by_case = {each.casefold(): each for each in column.words}
            close = difflib.get_close_matches(text.casefold(), by_case, 1, 0 if column.is_closed else 0.9)
            if close:
                raise RulesMistake(f"this is never '{text}': did you mean '{by_case[close[0]]}'?")


def _field_kinds(scope: Scope, record: Kind) -> Sequence[Kind]:
    return [scope.program.inference.part(record.cls, name) for name in classes.field_names(record.cls)]


def _known_parts(scope: Scope, one: Kind, other: Kind) -> list[tuple[Value, Value]] | None:
    """Pair the parts of two records, or of two tuples of one known length. The wholes are named `one` and `other`."""
    if one.what == Is.RECORD:
        if one.cls is not other.cls:
            raise Untranslatable(f"comparing {one} with {other} cannot be compiled: compare their fields")
        mine = _field_kinds(scope, one)
        theirs = mine
    elif one.parts is not None and other.parts is not None and len(one.parts) == len(other.parts):
        mine, theirs = one.parts, other.parts
    else:
        return None
    return [(part_of("one", at, mine[at]), part_of("other", at, theirs[at])) for at in range(len(mine))]


def _of_both(scope: Scope, left: Value, right: Value, body: Sequence[str]) -> str:
    """Return a call of a new function with this body, in which the two values are named `one` and `other`."""
    return f"{scope.program.define(['one', 'other'], body)}(core, {left.code}, {right.code})"


def _same_contents(scope: Scope, left: Value, right: Value) -> str:
    """Return code that tests whether two values with parts are equal. Neither is None.

    Dice, a grid, a pile or a field for each seat equals any list or tuple with the same items.
    """
    if left.kind.what == Is.SET:
        covers = scope.call_library(library.FrozenSets.issuperset, left, right).code
        return f"(lists.length(core, one) == lists.length(core, other) and {covers})"
    if left.kind.what == Is.DICT:
        are_counters = left.kind.cls is right.kind.cls is Counter
        return scope.call_library(library.same_counts if are_counters else library.same_entries, left, right).code
    if (pairs := _known_parts(scope, left.kind, right.kind)) is not None:
        return " and ".join(_equality(scope, *each) for each in pairs) or "True"
    forms = {each.kind.form for each in (left, right) if each.kind.what == Is.LIST}
    if len(forms) > 1 or ListForm.OTHER in forms:
        raise Untranslatable(f"comparing {left.kind} with {right.kind} cannot be compiled: make both of them lists")
    return scope.call_library(library.same_items, as_list(left), as_list(right)).code


def _equality(scope: Scope, left: Value, right: Value) -> str:
    check_comparable(left.lasting, right.lasting)
    whats = {left.kind.what, right.kind.what}
    if whats & {Is.OUTSIDE, Is.STATE, Is.RULES, Is.MIXED, Is.WORDING} or (
        whats == {Is.MEMBER} and left.kind.cls != right.kind.cls
    ):
        raise Untranslatable(f"comparing {left.kind} with {right.kind} cannot be compiled: compare like with like")
    if whats <= {*COMPOUND, *_SEQUENCES} and whats != {Is.PILE}:
        one, other = Value("one", left.present.kind), Value("other", right.present.kind)
        body = ["if one == NONE or other == NONE: return one == other"] if left.kind.maybe or right.kind.maybe else []
        return _of_both(scope, left, right, [*body, f"return bool({_same_contents(scope, one, other)})"])
    kind = FRACTION if Is.FRACTION in whats else NUMBER
    return f"({left.code_as(kind)} == {right.code_as(kind)})"


def _ordering_by_parts(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    """Order two tuples, lists or records by the first parts in which they differ."""
    kind, may_be_equal = left.kind, isinstance(operator, ast.LtE | ast.GtE)
    is_ordered = kind.cls.__dataclass_params__.order if kind.what == Is.RECORD else kind.form != ListForm.OTHER
    if not is_ordered or kind.form != right.kind.form:
        raise Untranslatable(f"{kind} and {right.kind} have no order: compare their parts, or give a key")
    if (pairs := _known_parts(scope, kind, right.kind)) is not None:
        body = []
        for pair in pairs:
            has_order = pair[0].kind.what not in (Is.CARD, Is.MEMBER, Is.NONE)  # Python minds only if it gets this far
            outcome = f"return bool({_ordering(scope, operator, *pair)})" if has_order else "raise ValueError"
            body.append(f"if not {_equality(scope, *pair)}: {outcome}")
        return _of_both(scope, left, right, [*body, f"return {may_be_equal}"])
    sides = [Value("one", kind), Value("other", right.kind)]
    if isinstance(operator, ast.Gt | ast.LtE):
        sides.reverse()
    is_before = scope.call_library(library.comes_before, *sides).code
    return _of_both(scope, left, right, [f"return {'not ' if may_be_equal else ''}{is_before}"])


def _ordering(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    whats, sign = {left.lasting.kind.what, right.lasting.kind.what}, _ORDERINGS[type(operator)]
    if whats in ({Is.LIST}, {Is.RECORD}):
        return _ordering_by_parts(scope, operator, left.present, right.present)
    if whats == {Is.SET}:
        sides = [Value("one", left.present.kind), Value("other", right.present.kind)]
        covers = scope.call_library(library.FrozenSets.issuperset, *(sides if ">" in sign else reversed(sides))).code
        body = [f"return lists.length(core, one) {sign} lists.length(core, other) and {covers}"]
        return _of_both(scope, left.present, right.present, body)
    if left.kind.cls is right.kind.cls is Counter:
        sides = [Value("one", left.present.kind), Value("other", right.present.kind)]
        within = scope.call_library(library.has_no_more, *(sides if "<" in sign else reversed(sides))).code
        same = "False" if "=" in sign else scope.call_library(library.same_counts, *sides).code
        return _of_both(scope, left.present, right.present, [f"return bool({within} and not {same})"])
    if whats == {Is.WORD}:
        left, right = (asked(scope, each, Query(RANK), NUMBER) for each in (left, right))
    elif not whats <= _NUMBERS and Is.BY_SEAT not in whats:
        cure = "compare one of their columns, or give a key" if whats == {Is.CARD} else "compare numbers"
        raise Untranslatable(f"{left.kind} and {right.kind} have no order: {cure}")
    one, other = (each.fraction if Is.FRACTION in whats else each.whole for each in (left, right))
    return f"({one} {sign} {other})"


def check_hashable(scope: Scope, kind: Kind) -> None:
    """Refuse what Python would not take as a key, or as an item of a set."""
    if kind.what == Is.RECORD and kind.cls.__dataclass_params__.frozen:
        parts = _field_kinds(scope, kind)
    elif (kind.what == Is.LIST and kind.form == ListForm.TUPLE) or kind.cls is frozenset:
        parts = list(kind.parts or [kind.item or UNKNOWN])
    elif kind.what in (*COMPOUND, Is.ROW, Is.BY_SEAT):
        cure = "write @dataclass(frozen=True)" if kind.what == Is.RECORD else "use a tuple or a frozenset"
        raise Untranslatable(f"{kind} cannot be a key, or be in a set: {cure}")
    else:
        parts = []
    for each in parts:
        check_hashable(scope, each)


def _is_flat(scope: Scope, kind: Kind) -> bool:
    """Say whether a key is a tuple or a record none of whose parts has parts."""
    parts = _field_kinds(scope, kind) if kind.what == Is.RECORD else (kind.parts or [kind.item or kind])
    return kind.what in (Is.RECORD, Is.LIST) and all(each.what in (*SINGLE, Is.NONE) for each in parts)


def position(scope: Scope, among: Value, value: Value, *, any_will_do: bool = False) -> str:
    """Return code for where a value is in a list or a set, or among a dictionary's keys. It gives -1 if it is not.

    In a list that is its first position, unless `any_will_do`.
    """
    items, is_hashed = in_any_order(among.lasting), among.kind.what in (Is.SET, Is.DICT)
    if is_hashed:
        check_hashable(scope, value.kind)
    check_comparable(value, Value("", items.item))
    kinds = value.kind, items.item
    if any(each.what == Is.WORDING for each in kinds):
        raise Untranslatable(f"this is {Is.WORDING.value}")
    if UNKNOWN in kinds or not any(each.what in (*COMPOUND, Is.ROW, Is.BY_SEAT) for each in kinds):
        if among.kind.what == Is.DICT:
            return f"indexes.find_key(core, {among.lasting.present.code}, {value.stored})"
        if is_hashed:
            return f"indexes.find(core, {items.code}, {value.stored}, False)"
        if any_will_do:
            return f"indexes.search_from_the_end(core, {items.code}, {value.stored}, False)"
        return f"lists.find(core, {items.code}, {value.stored})"
    if is_hashed and all(_is_flat(scope, each) for each in kinds):
        _equality(scope, value, Value("", items.item))  # which refuses parts that cannot be compared
        return f"indexes.find(core, {items.code}, {value.stored}, True)"
    return scope.call_library(library.position, Value(items.code, list_of(items.item)), value).code


def _membership(scope: Scope, value: Value, among: Value) -> str:
    if among.kind.what == Is.PILE:
        return f"piles.holds(core, {among.pile}, {value.needs(Is.CARD, Is.NONE).code})"
    if among.kind.what == Is.WORD:
        return text_contains(scope, among, value).code
    found = position(scope, among, value, any_will_do=True)
    for each in among.constant if among.constant and value.kind.words else ():
        check_comparable(value, scope.program.fixed(each))  # which finds a misspelt word
    return f"({found} >= 0)"


def _is_equality(left: Kind, right: Kind) -> bool:
    """Say whether `is` means the same as `==` for these kinds."""
    are_members = classes.is_enum(left.cls) and left.cls is right.cls
    return are_members or right.what == Is.NONE or left.what == right.what == Is.FLAG


def compared(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    if type(operator) in _ORDERINGS:
        return _ordering(scope, operator, left, right)
    if isinstance(operator, ast.Is | ast.IsNot) and not _is_equality(left.kind, right.kind):
        raise Untranslatable("'is' compiles only with None, True and False, or an Enum's members: use ==")
    test = (_membership if isinstance(operator, ast.In | ast.NotIn) else _equality)(scope, left, right)
    return f"(not {test})" if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot) else test
