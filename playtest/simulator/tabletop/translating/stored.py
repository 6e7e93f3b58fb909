"""The State's collections. Once opened, each is an ordinary list, set or dictionary: see `running/stores.py`."""

import dataclasses
from collections import Counter

from playtest.simulator.tabletop.running.codes import Form
from playtest.simulator.tabletop.translating import classes, library
from playtest.simulator.tabletop.translating.kinds import (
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
from playtest.simulator.tabletop.translating.sequences import copied, in_any_order
from playtest.simulator.tabletop.writing.annotations import Item
from playtest.simulator.tabletop.writing.layout import Field


def _kind_of_item(scope: Scope, item: Item) -> Kind:
    parts = list(map(Kind.of_part, item.parts))
    if not item.cls:
        return parts[0]
    if item.cls is tuple:
        return tuple_of(parts)
    classes.check_plain(item.cls)
    if classes.is_named_tuple(item.cls):
        return tuple_of(parts, item.cls)
    for name, part in zip(classes.field_names(item.cls), parts, strict=True):
        scope.program.inference.set_part(item.cls, name, part)
    return Kind(Is.RECORD, cls=item.cls)


def kind_of(scope: Scope, field: Field) -> Kind:
    collection = field.collection
    key = _kind_of_item(scope, collection.key)
    if collection.form == Form.ONE:
        return key.or_none()
    if collection.value.parts:
        kind = Kind(Is.DICT, item=_kind_of_item(scope, collection.value), key=key, cls=collection.cls)
    else:
        kind = list_of(key) if collection.form == Form.LIST else Kind(Is.SET, item=key, cls=set)
    return scope.program.inference.made_at(field.name, kind)


def opened(scope: Scope, field: Field, seat: str) -> Value:
    return Value(f"stores.opened(core, {field.place} + {seat})", kind_of(scope, field))


def _converted(scope: Scope, kind: Kind, value: Value) -> Value:
    """Return a value as a collection of the field's own class, which is a copy unless it is of that class already."""
    if (value.kind.what, value.kind.form) == (kind.what, ListForm.LIST) and value.kind.cls is kind.cls:
        if value.constant is not None:
            raise RulesMistake(
                "a table from outside the rules would change from game to game: give the State a copy, with"
                " list(...), set(...) or dict(...)"
            )
        return value.present
    if kind.what == Is.LIST:
        return copied(value)
    if kind.what == Is.SET:
        return scope.call_library(library.as_set, in_any_order(value))
    convert = library.counter_from if kind.cls is Counter else library.dictionary_from
    return scope.call_library(convert, value.needs(Is.DICT).present)


def replaced(scope: Scope, field: Field, seat: str, value: Value) -> str:
    """Return the code that gives a field another collection."""
    kind, inference = kind_of(scope, field), scope.program.inference
    if field.collection.form == Form.ONE:
        try:
            joined(kind, value.kind)
        except Untranslatable:
            raise RulesMistake(
                f"{field.name} holds {dataclasses.replace(kind, maybe=False)}, not {value.kind}"
            ) from None
    else:
        value = _converted(scope, kind, value)
        # From now on, what is put in under either name is seen under the other.
        inference.put_in(kind, value.item, value.kind.key or UNKNOWN)
        inference.put_in(value.kind, Value("", kind).item, kind.key or UNKNOWN)
    return f"stores.replace(core, {field.place} + {seat}, {value.stored})"
