"""Reading and setting the parts of things: fields, columns, options, and the items of lists, piles and grids."""

import ast
import dataclasses
import difflib
import types
from collections import OrderedDict

from playtest.simulator.model.options import BySeat, Word
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    NUMBER,
    SEAT,
    UNKNOWN,
    WHOLE,
    Is,
    Kind,
    ListForm,
    RulesMistake,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope, not_compiled
from playtest.simulator.tabletop.writing.layout import BUILT_IN, Field, sort_of
from playtest.simulator.tabletop.writing.objects import lacks, whose

PLAYERS = "core.session.players"
_FAR_END = 1 << 40


def _held_by(field: Field) -> Kind:
    return Kind.holding(field.shape.holds, field.shape.may_be_none)


def _part(scope: Scope, field: Field, seat: str) -> Value:
    """Return one seat's part of a field, or its only part if the seats share it."""
    if field.shape.is_pile:
        return Value(f"({field.place} + {seat})", Kind(Is.PILE))
    if not field.shape.is_single:
        return Value(seat, Kind(Is.ROW, field=field))
    if field.shape.sight == Sight.PUBLIC:  # with its place spelt out, since these are the hottest reads
        return Value(f"slot(core, {scope.program.layout.start_of(field)}, {seat}).value", _held_by(field))
    return Value(f"numbers.read(core, {field.place}, {seat}, 0)", _held_by(field))


def as_list(value: Value) -> Value:
    """Return the value as a list, which must only be read."""
    what = value.kind.what
    if what == Is.PILE:
        return Value(f"piles.cards_in(core, {value.code})", list_of(CARD))
    if what == Is.ROW:
        return Value(f"numbers.contents(core, {value.field.place}, {value.code})", list_of(_held_by(value.field)))
    if what == Is.BY_SEAT and value.field.shape.is_single:
        return Value(f"numbers.by_seat(core, {value.field.place})", list_of(_held_by(value.field)))
    if what == Is.BY_SEAT:
        field = value.field
        first, item = (field.place, Kind(Is.PILE)) if field.shape.is_pile else (0, Kind(Is.ROW, field=field))
        return Value(f"lists.counting(core, {first}, {first} + {PLAYERS}, 1)", list_of(item))
    return Value(value.needs(Is.LIST).lasting.bare or value.code, value.kind, value.constant)


def all_items(value: Value) -> Value:
    """Return the value as a list, for code that reads every item at once and keeps none.

    Unlike `as_list`, this accepts a generator too.
    """
    return Value(value.code, list_of(value.item)) if value.kind.is_iterator else as_list(value)


def check_comparable(one: Value, other: Value) -> None:
    whats = {one.kind.what, other.kind.what} - {Is.NONE}
    if Is.CARD in whats and whats & {Is.WORD, *WHOLE}:
        raise RulesMistake("a card is never equal to a word or a number: compare one of its columns, such as card.name")
    if not (whats <= {*WHOLE, Is.FRACTION} or whats in ({Is.WORD}, {Is.CARD}, {Is.PILE})):
        raise Untranslatable(f"comparing {one.kind} with {other.kind} cannot be compiled")
    for column, text in ((one.kind, other.constant), (other.kind, one.constant)):
        if column.words and isinstance(text, str) and text and text not in column.words:
            by_case = {each.casefold(): each for each in column.words}
            close = difflib.get_close_matches(text.casefold(), by_case, 1, 0 if column.is_closed else 0.9)
            if close:
                raise RulesMistake(f"this is never '{text}': did you mean '{by_case[close[0]]}'?")


def _of_state(scope: Scope, name: str) -> Value:
    program = scope.program
    program.traits.reads_turn |= name == "turn"
    built_in = {
        "rules": Value("0", Kind(Is.RULES)),
        "players": Value(PLAYERS, NUMBER),
        "seats": Value(f"lists.counting(core, 0, {PLAYERS}, 1)", list_of(SEAT)),
        "turn": Value("core.visible.turn", NUMBER),
    }
    if name in built_in:
        return built_in[name]
    if not (field := program.layout.by_name.get(name)):
        raise RulesMistake(lacks("the State", name, [*program.layout.by_name, *BUILT_IN]))
    return Value("0", Kind(Is.BY_SEAT, field=field)) if field.shape.per_seat else _part(scope, field, "0")


def _option(scope: Scope, name: str) -> Value:
    layout = scope.program.layout
    options = {option.name: option for option in layout.options}
    if name not in options:
        raise RulesMistake(lacks("s.rules", name, options))
    start, option = layout.offset("visible", "rules", name), options[name]
    if isinstance(option, BySeat):
        return Value(f"numbers.option_by_seat(core, {start})", list_of(NUMBER))
    kind = Kind(Is.WORD, words=option.words, is_closed=True) if isinstance(option, Word) else None
    return Value(f"slot(core, {start}, 0).value", kind or Kind.holding(sort_of(option)))


def _column(scope: Scope, card: Value, name: str) -> Value:
    layout = scope.program.layout
    if not (column := layout.card_columns.get(name)):
        raise RulesMistake(lacks("a card", name, layout.card_columns))
    kind, row = Kind.holding(column.holds), f"piles.face_of(core, {card.code}) * {len(layout.card_columns)}"
    if column.holds == Sort.WORD:
        used = tuple(dict.fromkeys(each[name] for each in layout.columns.rows(scope.program.deck)))
        kind = dataclasses.replace(kind, words=column.words or used, is_closed=bool(column.words))
    return Value(f"slot(core, {layout.offset('visible', 'cards', name)}, {row}).value", kind)


def attribute(scope: Scope, node: ast.Attribute) -> Value:
    owner = scope.value(node.value)
    what = owner.kind.what
    if what in (Is.STATE, Is.RULES):
        return (_of_state if what == Is.STATE else _option)(scope, node.attr)
    if what == Is.CARD:
        return _column(scope, owner, node.attr)
    if what == Is.PILE and node.attr == "top":
        return Value(f"piles.top(core, {owner.code})", CARD.or_none())
    if what == Is.BY_SEAT:
        raise RulesMistake(whose(owner.field))
    if isinstance(owner.constant, types.ModuleType | type) and hasattr(owner.constant, node.attr):
        return scope.program.fixed(getattr(owner.constant, node.attr))
    raise not_compiled(node)


def _seat_index(scope: Scope, node: ast.expr) -> str:
    return f"position_in({scope.value(node).whole}, {PLAYERS})"


def _cell_index(scope: Scope, field: Field, node: ast.expr) -> str:
    if field.shape.columns and isinstance(node, ast.Tuple) and len(node.elts) == 2:
        return f"numbers.cell_at(core, {field.place}, {', '.join(scope.value(each).whole for each in node.elts)})"
    return scope.value(node).whole


def as_table(value: Value) -> dict[object, object] | None:
    """Return the dictionary from the top of the author's file that this value is, or None if it is not one.

    Another type of dictionary, such as a Counter, is refused, since it has its own answer for a missing key.
    """
    if isinstance(value.constant, dict) and type(value.constant) not in (dict, OrderedDict):
        raise Untranslatable(f"a {type(value.constant).__name__} cannot be compiled: put dict(...) round it")
    return value.constant if isinstance(value.constant, dict) else None


def _looked_up(scope: Scope, table: dict[object, object], key: Value) -> Value:
    keys, values = scope.program.fixed(list(table)), scope.program.fixed(list(table.values()))
    check_comparable(Value("", keys.item), key)
    return Value(f"lists.item(core, {values.code}, lists.index_of(core, {keys.code}, {key.stored}))", values.item)


def _slice_end(end: Value, if_none: int) -> str:
    return f"or_else({end.whole_or_none}, {if_none})"


def _sliced(scope: Scope, node: ast.Subscript, owner: Value, ends: ast.Slice) -> Value:
    if ends.step:
        raise not_compiled(node)
    bounds = [scope.value(end) if end else scope.program.fixed(None) for end in (ends.lower, ends.upper)]
    first, (owner, start, stop) = scope.in_turn(node, [owner, *bounds])
    items = as_list(owner)
    code = f"lists.sliced(core, {items.code}, {_slice_end(start, 0)}, {_slice_end(stop, _FAR_END)})"
    return Value(code, items.kind).after(first)


def subscript(scope: Scope, node: ast.Subscript) -> Value:
    owner, index = scope.value(node.value), node.slice
    if isinstance(index, ast.Slice):
        return _sliced(scope, node, owner, index)
    if (table := as_table(owner)) is not None:
        return _looked_up(scope, table, scope.value(index))
    if owner.kind.what == Is.BY_SEAT:
        return _part(scope, owner.field, _seat_index(scope, index))
    if owner.kind.what == Is.ROW:
        cell = _cell_index(scope, owner.field, index)
        return Value(f"numbers.read(core, {owner.field.place}, {owner.code}, {cell})", _held_by(owner.field))
    if owner.kind.what == Is.PILE:
        return Value(f"piles.card_at(core, {owner.code}, {scope.value(index).whole})", CARD)
    return Value(f"lists.item(core, {as_list(owner).code}, {scope.value(index).whole})", owner.item)


def for_field(field: Field, value: Value) -> str:
    shape = field.shape
    if value.kind.what == Is.FRACTION:
        raise Untranslatable(f"{field.name} cannot hold a fraction: divide with //, or give a rounded one its own name")
    if shape.holds == Sort.WORD or (shape.may_be_none and value.kind.what == Is.NONE):
        return value.needs(Is.WORD, Is.NONE).code
    if shape.holds == Sort.SEAT:
        return f"seat_or_none(core, {value.whole_or_none})"
    if shape.holds == Sort.FLAG:
        return f"flag_or_none({value.whole_or_none})" if shape.may_be_none else f"int({value.whole} != 0)"
    return value.whole_or_none if shape.may_be_none else value.whole


def _write(scope: Scope, field: Field, seat: str, value: Value) -> str:
    if not field.shape.is_single:
        raise RulesMistake(f"{field.name} cannot be replaced as a whole: move its cards, or set its parts one by one")
    cell = f"slot(core, {scope.program.layout.start_of(field)}, {seat})"
    return f"numbers.store(core, {cell}, {field.place}, {seat}, 0, {for_field(field, value)})"


def widen(scope: Scope, node: ast.expr, owner: Value, item: Kind) -> None:
    """Check that a list can take an item of this kind, and widen its variable's kind if that is safe."""
    if owner.constant is not None:
        raise RulesMistake("a list from outside the rules cannot change: keep what changes in the State")
    if owner.kind.form != ListForm.LIST:
        raise Untranslatable(f"only a list can be changed, but this is {owner.kind}")
    scope.program.actions += 1
    if isinstance(node, ast.Name) and node.id not in scope.borrowed:
        scope.bind(node.id, list_of(item))
    elif item == UNKNOWN or joined(owner.item, item) != owner.item:
        raise Untranslatable(f"this list holds {owner.item}, and cannot also take {item}")


def assign(scope: Scope, target: ast.Attribute | ast.Subscript, value: Value) -> list[str]:
    owner, layout = scope.value(target.value), scope.program.layout
    scope.program.actions += 1
    if owner.kind.what == Is.OUTSIDE or (isinstance(target, ast.Attribute) and owner.kind.what in (Is.CARD, Is.RULES)):
        raise RulesMistake(f"{owner.kind} cannot be changed: keep what changes in a field of the State")
    if isinstance(target, ast.Attribute):
        owner.needs(Is.STATE)
        if not (field := layout.by_name.get(target.attr)):
            fixed = f"s.{target.attr} cannot be changed" if target.attr in BUILT_IN else ""
            raise RulesMistake(fixed or lacks("the State", target.attr, layout.by_name))
        if field.shape.per_seat:
            raise RulesMistake(whose(field))
        return [_write(scope, field, "0", value)]
    if owner.kind.what == Is.BY_SEAT:
        return [f"seat = {_seat_index(scope, target.slice)}", _write(scope, owner.field, "seat", value)]
    if owner.kind.what == Is.ROW:
        field, cell = owner.field, _cell_index(scope, owner.field, target.slice)
        return [f"numbers.write(core, {field.place}, {owner.code}, {cell}, {for_field(field, value)})"]
    widen(scope, target.value, owner.needs(Is.LIST), value.kind)
    return [f"lists.set_item(core, {owner.code}, {scope.value(target.slice).whole}, {value.stored})"]
