"""Questions and options that are made of parts, in the form of `running/parts.py`."""

import ast

from playtest.simulator.tabletop.running.codes import Sort, word
from playtest.simulator.tabletop.translating import classes, records
from playtest.simulator.tabletop.translating.kinds import NUMBER, WHOLE, Is, Kind, Untranslatable, Value
from playtest.simulator.tabletop.translating.parts import column
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import NEW_LIST, part_of
from playtest.simulator.tabletop.writing.wordings import BLANK


def _with_part(parts: str, sort: int, code: str) -> str:
    return f"lists.append(core, lists.append(core, {parts}, {int(sort)}), {code})"


def _as_printed(scope: Scope, value: Value) -> tuple[Sort, str]:
    """Return the sort and the code of a value in an f-string."""
    if value.kind.what in (Is.CARD, Is.DESIGN):
        return Sort.WORD, column(scope, value, "name").code
    if value.kind.what in (Is.WORD, Is.MEMBER):
        return Sort.WORD, value.code
    if value.kind.what in WHOLE and value.kind.what != Is.FLAG:
        return Sort.NUMBER, value.code
    raise Untranslatable(
        f"an f-string compiles with numbers, words and cards in it, but not with {value.kind}: leave it out"
    )


def wording(scope: Scope, node: ast.JoinedStr) -> Value:
    texts = [str(each.value) if isinstance(each, ast.Constant) else BLANK for each in node.values]
    blanks = [each for each in node.values if isinstance(each, ast.FormattedValue)]
    template = "".join(texts)
    if not blanks:
        return scope.program.fixed(template)
    if template.count(BLANK) != len(blanks) or any(each.format_spec or each.conversion != -1 for each in blanks):
        raise Untranslatable("an f-string compiles only with plain {values}: leave out any format")
    scope.program.traits.templates[template] = None
    code = _with_part(NEW_LIST, Sort.WORD, str(word(template)))
    for each in blanks:
        code = _with_part(code, *_as_printed(scope, scope.value(each.value)))
    return Value(code, Kind(Is.WORDING))


def _with_parts_of(scope: Scope, option: Value, parts: str) -> str:
    """Return code that adds each part of an option to a list, and gives that list."""
    kind = option.kind
    if kind.what in (Is.LIST, Is.RECORD) and kind.maybe:
        raise Untranslatable("an option with parts cannot be None: use may_pass=True")
    if kind.what == Is.RECORD:
        for name in classes.field_names(kind.cls):
            parts = _with_parts_of(scope, records.attribute_of(scope, option, name), parts)
    elif kind.parts is not None:
        for index, each in enumerate(kind.parts):
            parts = _with_parts_of(scope, part_of(option.code, index, each), parts)
    elif kind.what == Is.LIST:
        adding = _with_parts_of(scope, Value("lists.item(core, items, index)", option.item), "parts")
        body = ["for index in range(lists.length(core, items)):", f"    {adding}", "return parts"]
        parts = f"{scope.program.define(['parts', 'items'], body)}(core, {parts}, {option.code})"
    elif classes.is_enum(kind.cls):
        parts = _with_part(parts, Sort.WORD, records.attribute_of(scope, option, "name").code)
    else:
        parts = _with_part(parts, Sort.NUMBER if kind.what == Is.NONE else kind.sort, option.stored)
    return parts


def as_an_option(scope: Scope, option: Value) -> Value:
    """Return the list that offers a tuple or a record."""
    return Value(f"lists.append(core, {_with_parts_of(scope, option, NEW_LIST)}, {option.code})", NUMBER)
