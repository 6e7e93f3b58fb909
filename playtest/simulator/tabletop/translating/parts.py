"""Reading and setting the parts of things: fields, columns, options, and the items of lists, piles and grids."""

import ast
import dataclasses
import enum
import types

from playtest.simulator.model.options import BySeat, Word
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.translating import containers, library, records, stored
from playtest.simulator.tabletop.translating.faults import not_compiled
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    FRACTION,
    NEVER_FILLED,
    NUMBER,
    SEAT,
    SINGLE,
    Consequence,
    Is,
    Kind,
    RulesMistake,
    Untranslatable,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import PLAYERS, as_list, changed, held_by, part_of
from playtest.simulator.tabletop.translating.text import asked
from playtest.simulator.tabletop.writing.layout import BUILT_IN, Field, sort_of
from playtest.simulator.tabletop.writing.objects import lacks, whose
from playtest.simulator.tabletop.writing.vocabulary import Query

_FAR_END = 1 << 40


def _part(scope: Scope, field: Field, seat: str) -> Value:
    """Return one seat's part of a field, or its only part if the seats share it."""
    if field.shape.is_pile:
        return Value(f"({field.place} + {seat})", Kind(Is.PILE))
    if field.shape.collection:
        return stored.opened(scope, field, seat)
    if not field.shape.is_single:
        return Value(seat, Kind(Is.ROW, field=field))
    if field.shape.sight == Sight.PUBLIC:  # with its place spelt out, since these are the hottest reads
        return Value(f"slot(core, {scope.program.layout.start_of(field)}, {seat}).value", held_by(field))
    return Value(f"numbers.read(core, {field.place}, {seat}, 0)", held_by(field))


def _of_state(scope: Scope, name: str) -> Value:
    program = scope.program
    program.traits.reads_turn |= name == "turn"
    built_in = {
        "rules": Value("0", Kind(Is.RULES)),
        "players": Value(PLAYERS, NUMBER),
        "seats": Value(f"lists.counting(core, 0, {PLAYERS}, 1)", list_of(SEAT)),
        "cards": Value("core.settings.designs", Kind(Is.DICT, item=Kind(Is.DESIGN), key=Kind(Is.WORD), cls=dict)),
        "turn": Value("core.visible.turn", NUMBER),
    }
    if name in built_in:
        return built_in[name]
    if not (field := program.layout.by_name.get(name)):
        raise program.lacking("the State", name, [*program.layout.by_name, *BUILT_IN])
    if not field.shape.per_seat:
        return _part(scope, field, "0")
    return Value(
        "0", Kind(Is.BY_SEAT, field=field, item=stored.kind_of(scope, field) if field.shape.collection else None)
    )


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


def column(scope: Scope, card: Value, name: str) -> Value:
    layout = scope.program.layout
    if not (about := layout.card_columns.get(name)):
        raise scope.program.lacking("a card", name, layout.card_columns)
    scope.program.traits.columns_read.add(name)
    design = card.present.code if card.kind.what == Is.DESIGN else f"piles.face_of(core, {card.code})"
    start, row = layout.offset("visible", "cards", name), f"{design} * {len(layout.card_columns)}"
    if about.holds == Sort.FRACTION:
        return Value(f"fraction_slot(core, {start}, {row}).value", FRACTION)
    kind = Kind.holding(about.holds)
    if about.holds == Sort.WORD:
        used = tuple(dict.fromkeys(each[name] for each in layout.columns.rows(scope.program.deck)))
        kind = dataclasses.replace(kind, words=about.words or used, is_closed=bool(about.words))
    return Value(f"slot(core, {start}, {row}).value", kind)


def attribute(scope: Scope, node: ast.Attribute) -> Value:
    owner = scope.value(node.value)
    what = owner.kind.what
    if what in (Is.STATE, Is.RULES):
        return (_of_state if what == Is.STATE else _option)(scope, node.attr)
    if what in (Is.CARD, Is.DESIGN):
        return column(scope, owner, node.attr)
    if what == Is.PILE and node.attr == "top":
        return Value(f"piles.top(core, {owner.pile})", CARD.or_none())
    if what == Is.BY_SEAT:
        raise RulesMistake(whose(owner.field))
    if isinstance(owner.constant, types.ModuleType | type) and hasattr(owner.constant, node.attr):
        return scope.program.fixed(getattr(owner.constant, node.attr))
    if records.is_authors_class(owner.kind.cls):
        return records.attribute_of(scope, owner, node.attr)
    if what == Is.UNKNOWN:
        raise Consequence(NEVER_FILLED)
    if what in (*SINGLE, Is.PILE):
        raise Untranslatable(f"{ast.unparse(node.value)[:40]} is {owner.kind}, which has no '{node.attr}'")
    raise not_compiled(node)


def named_attribute(scope: Scope, node: ast.Call) -> Value:
    """Translate `getattr`. If the name is known only during play, it must be that of a card's column of numbers."""
    first, (card, name) = scope.in_turn(node, list(map(scope.value, node.args)))
    if isinstance(name.constant, str):
        return attribute(scope, ast.copy_location(ast.Attribute(node.args[0], name.constant), node))
    if card.kind.what not in (Is.CARD, Is.DESIGN):
        raise Untranslatable("getattr() compiles only for a card's columns: choose between the fields with if")
    names = [each.name for each in scope.program.layout.columns.own if each.holds == Sort.NUMBER]
    given = Value("card", card.kind)
    body = [f"if name == {scope.program.fixed(each).code}: return {column(scope, given, each).code}" for each in names]
    reading = scope.program.define(["card", "name"], [*body, "require_a_column(False)", "return 0"])
    return Value(f"{reading}(core, {card.code}, {name.needs(Is.WORD).code})", NUMBER).after(first)


def _seat_index(scope: Scope, node: ast.expr) -> str:
    return f"position_in({scope.value(node).whole}, {PLAYERS})"


def _cell_index(scope: Scope, field: Field, node: ast.expr) -> str:
    if field.shape.columns and isinstance(node, ast.Tuple) and len(node.elts) == 2:
        return f"numbers.cell_at(core, {field.place}, {', '.join(scope.value(each).whole for each in node.elts)})"
    cell = scope.value(node)
    if field.shape.columns and cell.kind.parts and len(cell.kind.parts) == 2:
        first, again = scope.kept(node, cell.present, "cell")
        row, column = part_of(first.code, 0, cell.kind.parts[0]), part_of(again.code, 1, cell.kind.parts[1])
        return f"numbers.cell_at(core, {field.place}, {row.whole}, {column.whole})"
    return cell.whole


def _slice_end(end: Value, if_none: int) -> str:
    return f"or_else({end.whole_or_none}, {if_none})"


def _sliced(scope: Scope, node: ast.Subscript, owner: Value, ends: ast.Slice) -> Value:
    if ends.step:
        if ends.lower or ends.upper:
            raise Untranslatable("a slice with a step compiles only without ends: slice twice, as in cards[1:][::2]")
        first, (owner, step) = scope.in_turn(node, [owner, scope.value(ends.step)])
        items = as_list(owner)
        code = scope.call_library(library.every, items, Value(step.whole, NUMBER)).code
        return Value(code, list_of(items.item, items.kind.form)).after(first)
    bounds = [scope.value(end) if end else scope.program.fixed(None) for end in (ends.lower, ends.upper)]
    first, (owner, start, stop) = scope.in_turn(node, [owner, *bounds])
    items = as_list(owner)
    code = f"lists.sliced(core, {items.code}, {_slice_end(start, 0)}, {_slice_end(stop, _FAR_END)})"
    return Value(code, list_of(items.item, items.kind.form)).after(first)


def _of_text(scope: Scope, text: Value, index: ast.expr) -> Value:
    """Return a letter or a slice of a word."""
    parts = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    values = [scope.value(each) if each else scope.program.fixed(None) for each in parts]
    if not all(isinstance(each.constant, int) or each.kind.what == Is.NONE for each in values):
        raise Untranslatable("a part of a word compiles only at a fixed position: use a tuple of words")
    ends = [each.constant for each in values]
    return asked(scope, text, Query("__getitem__", (slice(*ends) if ends[1:] else ends[0],)), Kind(Is.WORD))


def _fixed_item(scope: Scope, owner: Value, index: Value) -> Value | None:
    """Return the item if its kind depends on which it is, and that is known."""
    if index.constant is None:
        return None
    if isinstance(owner.constant, dict | list):
        try:
            return scope.program.fixed(owner.constant[index.constant])
        except (LookupError, TypeError):
            return None
    parts = owner.kind.parts or ()
    if isinstance(index.constant, int) and -len(parts) <= index.constant < len(parts):
        return part_of(owner.present.code, int(index.constant), parts[index.constant])
    return None


def subscript(scope: Scope, node: ast.Subscript) -> Value:
    owner, index = scope.value(node.value), node.slice
    if owner.kind.what == Is.WORD:
        return _of_text(scope, owner, index)
    if isinstance(index, ast.Slice):
        return _sliced(scope, node, owner, index)
    if isinstance(owner.constant, type) and issubclass(owner.constant, enum.Enum):
        owner = scope.program.fixed(dict(owner.constant.__members__))
    if owner.kind.what in (Is.LIST, Is.DICT) and (item := _fixed_item(scope, owner, scope.value(index))):
        return item
    if owner.kind.what == Is.DICT:
        return containers.look_up(scope, owner, scope.value(index))
    if owner.kind.what == Is.BY_SEAT:
        return _part(scope, owner.field, _seat_index(scope, index))
    if owner.kind.what == Is.ROW:
        cell = _cell_index(scope, owner.field, index)
        return Value(f"numbers.read(core, {owner.field.place}, {owner.code}, {cell})", held_by(owner.field))
    if owner.kind.what == Is.PILE:
        return Value(f"piles.card_at(core, {owner.pile}, {scope.value(index).whole})", CARD)
    return Value(f"lists.item(core, {as_list(owner).code}, {scope.value(index).whole})", owner.item)


def for_field(field: Field, value: Value) -> str:
    shape = field.shape
    if value.kind.what == Is.FRACTION:
        raise Untranslatable(f"{field.name} cannot hold a fraction: divide with //, or give a rounded one its own name")
    if shape.part.cls:
        if value.kind.cls is not shape.part.cls and value.kind.what not in (Is.NONE, Is.UNKNOWN):
            raise Untranslatable(f"{field.name} holds a {shape.part.cls.__name__}, but this is {value.kind}")
        return value.code
    if shape.holds == Sort.WORD or (shape.may_be_none and value.kind.what == Is.NONE):
        return value.needs(Is.WORD, Is.NONE).code
    if shape.holds == Sort.SEAT:
        return f"seat_or_none(core, {value.whole_or_none})"
    if shape.holds == Sort.FLAG:
        return f"flag_or_none({value.whole_or_none})" if shape.may_be_none else f"int({value.whole} != 0)"
    return value.whole_or_none if shape.may_be_none else value.whole


def _write(scope: Scope, field: Field, seat: str, value: Value) -> str:
    if field.shape.is_pile and value.kind.what == Is.PILE:
        return f"swaps.assign(core, {field.place} + {seat}, {value.pile})"
    if field.shape.collection:
        return stored.replaced(scope, field, seat, value)
    if not field.shape.is_single:
        raise RulesMistake(f"{field.name} cannot be replaced as a whole: move its cards, or set its parts one by one")
    cell = f"slot(core, {scope.program.layout.start_of(field)}, {seat})"
    return f"numbers.store(core, {cell}, {field.place}, {seat}, 0, {for_field(field, value)})"


def assign(scope: Scope, target: ast.Attribute | ast.Subscript, value: Value) -> list[str]:
    owner, layout = scope.value(target.value), scope.program.layout
    scope.program.actions += 1
    if owner.kind.what == Is.OUTSIDE or (
        isinstance(target, ast.Attribute) and owner.kind.what in (Is.CARD, Is.DESIGN, Is.RULES)
    ):
        raise RulesMistake(f"{owner.kind} cannot be changed: keep what changes in a field of the State")
    if isinstance(target, ast.Attribute) and owner.kind.what == Is.RECORD:
        return [records.set_attribute(scope, owner, target.attr, value)]
    if isinstance(target, ast.Attribute):
        owner.needs(Is.STATE)
        if not (field := layout.by_name.get(target.attr)):
            if target.attr in BUILT_IN:
                raise RulesMistake(f"s.{target.attr} cannot be changed: add a field of your own to the State")
            raise scope.program.lacking("the State", target.attr, [*layout.by_name, *BUILT_IN])
        if field.shape.per_seat and field.shape.is_pile and value.kind.item == Kind(Is.PILE):
            return [f"swaps.assign_all(core, {field.place}, {as_list(value).code})"]
        if field.shape.per_seat:
            raise RulesMistake(whose(field))
        return [_write(scope, field, "0", value)]
    if owner.kind.what == Is.BY_SEAT:
        return [f"seat = {_seat_index(scope, target.slice)}", _write(scope, owner.field, "seat", value)]
    if owner.kind.what == Is.ROW:
        field, cell = owner.field, _cell_index(scope, owner.field, target.slice)
        return [f"numbers.write(core, {field.place}, {owner.code}, {cell}, {for_field(field, value)})"]
    if owner.kind.what == Is.DICT:
        return [containers.put(scope, owner, scope.value(target.slice), value)]
    items = changed(scope, owner.needs(Is.LIST), value.kind)
    return [f"lists.set_item(core, {items}, {scope.value(target.slice).whole}, {value.stored})"]


def delete(scope: Scope, target: ast.Subscript) -> str:
    owner, index = scope.value(target.value), scope.value(target.slice)
    if owner.kind.what == Is.DICT:
        return containers.delete_key(scope, owner, index)
    return f"lists.delete(core, {changed(scope, owner.needs(Is.LIST))}, {index.whole})"
