"""Reading anything that the rules can loop over as a list, and making new lists."""

from collections.abc import Sequence
from functools import reduce

from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    UNKNOWN,
    Is,
    Kind,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
    list_of,
    tuple_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.writing.layout import Field

PLAYERS = "core.session.players"
NO_ORDER = "a set has no fixed order, so this cannot be compiled: put sorted(...) round it"

NEW_LIST = "lists.new_list(core, 8)"


def held_by(field: Field) -> Kind:
    return Kind.of_part(field.shape.part)


def as_list(value: Value) -> Value:
    """Return the value as a list, which must only be read."""
    value, what = value.present, value.kind.what
    if what == Is.SET:
        raise Untranslatable(NO_ORDER)
    if what == Is.DICT:
        return Value(f"dicts.keys(core, {value.code})", list_of(value.key, ListForm.OTHER))
    if what == Is.PILE:
        return Value(f"piles.cards_in(core, {value.code})", list_of(CARD))
    if what == Is.ROW:
        return Value(f"numbers.contents(core, {value.field.place}, {value.code})", list_of(held_by(value.field)))
    if what == Is.BY_SEAT and value.field.shape.is_single:
        return Value(f"numbers.by_seat(core, {value.field.place})", list_of(held_by(value.field)))
    if what == Is.BY_SEAT and value.field.shape.collection:
        return Value(f"stores.by_seat(core, {value.field.place})", list_of(value.item))
    if what == Is.BY_SEAT:
        field = value.field
        first, item = (field.place, Kind(Is.PILE)) if field.shape.is_pile else (0, Kind(Is.ROW, field=field))
        return Value(f"lists.counting(core, {first}, {first} + {PLAYERS}, 1)", list_of(item))
    if what == Is.UNKNOWN:
        return Value(value.code, list_of(UNKNOWN))
    return Value(value.needs(Is.LIST).lasting.bare or value.code, value.kind, value.constant)


def all_items(value: Value) -> Value:
    """Return the value as a list, for code that reads every item at once and keeps none.

    Unlike `as_list`, this accepts a generator too.
    """
    return Value(value.code, list_of(value.item)) if value.kind.is_iterator else as_list(value)


def in_any_order(value: Value) -> Value:
    """Return the value as `all_items` does, for code whose result does not depend on the order. So it may be a set."""
    if value.kind.what == Is.SET:
        return Value(value.present.code, list_of(value.item, ListForm.OTHER))
    return all_items(value)


def filled(values: Sequence[Value]) -> str:
    """Return the code that makes a list of these values."""
    code = f"lists.new_list(core, {len(values)})"
    for each in values:
        code = f"lists.append(core, {code}, {each.stored})"
    return code


def listed(values: Sequence[Value]) -> Value:
    return Value(filled(values), list_of(reduce(joined, (each.kind for each in values), UNKNOWN)))


def tupled(values: Sequence[Value], cls: type | None = None) -> Value:
    return Value(filled(values), tuple_of([each.kind for each in values], cls))


def copied(value: Value, form: ListForm = ListForm.LIST) -> Value:
    items = all_items(value)
    is_new = value.is_fresh or value.kind.what not in (Is.LIST, Is.DICT) or value.kind.is_iterator
    return Value(items.code if is_new else f"lists.sliced(core, {items.code}, 0, 1 << 40)", list_of(items.item, form))


def part_of(handle: str, index: int, kind: Kind) -> Value:
    return Value(f"lists.item(core, {handle}, {index})", kind)


def changed(scope: Scope, owner: Value, item: Kind = UNKNOWN, key: Kind = UNKNOWN) -> str:
    """Check that a container can be changed, and can take an item and a key of these kinds. Return its code."""
    kind = owner.kind
    if owner.constant is not None:
        raise RulesMistake(f"{kind} from outside the rules cannot change: keep what changes in the State")
    if kind.form != ListForm.LIST or (kind.what == Is.SET and kind.cls is not set):
        raise Untranslatable(f"this cannot be changed, as it may be {'a frozenset' if kind.what == Is.SET else kind}")
    scope.program.actions += 1
    scope.program.inference.put_in(kind, item, key)
    return owner.present.code
