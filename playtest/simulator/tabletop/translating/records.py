"""The values of an author's own classes: dataclasses, named tuples and Enums."""

import dataclasses
import inspect
from collections.abc import Mapping
from typing import Any

from playtest.simulator.tabletop.translating import classes, containers
from playtest.simulator.tabletop.translating.kinds import Is, Kind, RulesMistake, Untranslatable, Value
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import filled, listed, part_of, tupled
from playtest.simulator.tabletop.writing.objects import lacks


def is_authors_class(cls: Any) -> bool:
    return classes.is_dataclass(cls) or classes.is_named_tuple(cls) or classes.is_enum(cls)


def _made_by_default(scope: Scope, node: Any, field: dataclasses.Field[Any]) -> Value:
    factory: Any = field.default_factory
    made = {list: listed([]), set: containers.new_set(), dict: containers.new_dictionary()}.get(factory)
    if not made:
        raise Untranslatable(f"the default_factory of {field.name} compiles only if it is list, set or dict")
    return Value(made.code, scope.made_at(node, made.kind, field.name))


def constructed(scope: Scope, node: Any, cls: Any, arguments: Mapping[str, Value]) -> Value:
    """Return a new dataclass or named tuple, given a value for each of the class's parameters."""
    classes.check_plain(cls)
    if classes.is_named_tuple(cls):
        return tupled(list(arguments.values()), cls)
    values = []
    for field in dataclasses.fields(cls):
        value = arguments[field.name]
        if value.kind.what == Is.OUTSIDE and field.default_factory is not dataclasses.MISSING:
            value = _made_by_default(scope, node, field)
        values.append(value)
    code = filled(values)
    for name, value in zip(classes.field_names(cls), values, strict=True):
        scope.program.inference.set_part(cls, name, value.kind)
    return Value(code, Kind(Is.RECORD, cls=cls))


def member_with(scope: Scope, cls: Any, value: Value) -> Value:
    return containers.look_up(scope, scope.program.fixed({each.value: each for each in cls}), value)


def _kind_of_part(scope: Scope, kind: Kind, name: str) -> Kind:
    if kind.parts is not None:
        return kind.parts[classes.field_names(kind.cls).index(name)]
    return scope.program.inference.part(kind.cls, name)


def attribute_of(scope: Scope, owner: Value, name: str) -> Value:
    cls, program = owner.kind.cls, scope.program
    declared = inspect.getattr_static(cls, name, None)
    if isinstance(declared, property) and classes.is_authors(declared.fget):
        return program.call_helper(program, declared.fget, [owner.present])  # type: ignore[arg-type]
    if classes.is_enum(cls):
        if not all(hasattr(each, name) for each in cls):
            raise RulesMistake(lacks(f"a {cls.__name__}", name, ["name", "value"]))
        return containers.look_up(scope, program.fixed({each: getattr(each, name) for each in cls}), owner)
    names = classes.field_names(cls)
    if name in names:
        return part_of(owner.present.code, names.index(name), _kind_of_part(scope, owner.kind, name))
    if declared is None:
        raise RulesMistake(lacks(f"a {cls.__name__}", name, names))
    if callable(declared) or hasattr(declared, "__get__"):
        raise Untranslatable(f"{cls.__name__}.{name} compiles only if it is called")
    return program.fixed(declared)


def set_attribute(scope: Scope, owner: Value, name: str, value: Value) -> str:
    cls = owner.kind.cls
    if owner.constant is not None or cls.__dataclass_params__.frozen:
        why = "is frozen" if owner.constant is None else "is from outside the rules"
        raise RulesMistake(f"this {cls.__name__} {why}, so it cannot change: keep what changes in the State")
    names = classes.field_names(cls)
    if name not in names:
        raise Untranslatable(lacks(f"a {cls.__name__}", name, names))
    code = f"lists.set_item(core, {owner.present.code}, {names.index(name)}, {value.stored})"
    scope.program.inference.set_part(cls, name, value.kind)
    return code
