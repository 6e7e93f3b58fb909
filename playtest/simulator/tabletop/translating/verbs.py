"""Calls of the kit's own functions and methods. Each handler takes the arguments of its twin in `writing`."""

from collections.abc import Callable
from typing import Any

from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    FLAG,
    NOTHING,
    NUMBER,
    SEAT,
    SINGLE,
    WHOLE,
    Is,
    Kind,
    RulesMistake,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.loops import mapped
from playtest.simulator.tabletop.translating.parts import for_field
from playtest.simulator.tabletop.translating.questions import with_parts_of
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import PLAYERS, all_items, as_list
from playtest.simulator.tabletop.writing import verbs
from playtest.simulator.tabletop.writing.objects import Board, DicePool, Pile

_CHOOSE_PARAMETERS = ("seat", "question", "menu", "may_pass", "secret")


def _call(function: str, *arguments: object, gives: Kind = NOTHING) -> Value:
    return Value.of_a_call(f"{function}({', '.join(map(str, ['core', *arguments]))})", gives)


def _alone(value: Value) -> Value:
    return Value(f"lists.append(core, lists.new_list(core, 1), {value.stored})", list_of(value.kind))


def _question(question: Value) -> str:
    if question.kind.what in (Is.LIST, Is.PILE):
        raise RulesMistake(
            'a few words for the question must come before the options, as in choose(s, me, "play", ...)'
        )
    if question.kind.what == Is.WORDING:
        return f"choices.pose(core, {question.code})"
    return question.needs(Is.WORD).code


def _answer(item: Kind, may_pass: Value) -> Kind:
    return item if may_pass.constant is False else item.or_none()


def _is_secret(options: Value, secret: Value) -> str:
    is_unseen = class_of(options) is DicePool and options.field.shape.sight != Sight.PUBLIC
    return f"({secret.truth} or {is_unseen})"


def _choose(scope: Scope, seat: Value, question: Value, options: Value, may_pass: Value, secret: Value) -> Value:
    menu = all_items(options)
    if menu.item.what in (Is.LIST, Is.RECORD):
        parts = mapped(scope, Value("menu", menu.kind), lambda each: Value(with_parts_of(scope, each), NUMBER))
        pick = f"choices.choose_by_parts(core, seat, question, {parts.code}, may_pass, secret)"
        asking = scope.program.define(_CHOOSE_PARAMETERS, [f"return lists.item_or_none(core, menu, {pick})"])
        given = seat.whole, _question(question), menu.code, may_pass.truth, secret.truth
        return _call(asking, *given, gives=_answer(menu.item, may_pass))
    arguments = seat.whole, _question(question), menu.code, menu.item.sort, may_pass.truth, _is_secret(options, secret)
    return _call("choices.choose", *arguments, gives=_answer(menu.item, may_pass))


def _choose_some(scope: Scope, seat: Value, question: Value, options: Value, most: Value, secret: Value) -> Value:
    menu = all_items(options)
    arguments = (
        seat.whole,
        _question(question),
        menu.code,
        menu.item.sort,
        most.whole_or_none,
        _is_secret(options, secret),
    )
    return _call("choices.choose_some", *arguments, gives=list_of(menu.item))


def _choose_together(scope: Scope, question: Value, options: Value, may_pass: Value) -> Value:
    given = all_items(options)
    if given.item.what in SINGLE:
        menus = _call(
            "lists.extended", "lists.new_list(core, 0)", _alone(given).code, PLAYERS, gives=list_of(given.kind)
        )
    else:
        menus = mapped(scope, given, as_list)
    item = Value("", menus.item).item
    arguments = _question(question), menus.code, item.sort, may_pass.truth
    return _call("choices.choose_together", *arguments, gives=list_of(item.or_none()))


def _deal(scope: Scope, pile: Value, hands: Value, count: Value) -> Value:
    if hands.kind.what != Is.BY_SEAT or not hands.field.shape.is_pile:
        raise RulesMistake("deal needs a pile for each seat, as in deal(s.deck, s.hand, 5)")
    counts = _alone(Value(count.whole, NUMBER)) if count.kind.what in SINGLE else all_items(count)
    Value("", counts.item).needs(Is.NUMBER)
    return _call("turns.deal", pile.pile, hands.field.place, counts.code)


def _reveal(scope: Scope, cards: Value, to: Value) -> Value:
    shown = _alone(cards) if cards.kind.what == Is.CARD else all_items(cards)
    Value("", shown.item).needs(Is.CARD)
    return _call("turns.reveal_all", shown.code, to.whole_or_none)


def _reason(because: Value) -> str:
    return because.needs(Is.WORD).present.code


def _finish(scope: Scope, scores: Value, because: Value) -> Value:
    each = Value("", all_items(scores).item)
    has_tie_breaks = each.kind.what == Is.LIST
    (Value("", each.item) if has_tie_breaks else each).needs(*WHOLE)
    return _call("endings.finish", all_items(scores).code, has_tie_breaks, _reason(because))


def _on_row(function: str, row: Value, *arguments: object, gives: Kind = NOTHING) -> Value:
    return _call(f"numbers.{function}", row.field.place, row.code, *arguments, gives=gives)


def _reroll(scope: Scope, dice: Value, faces: Value) -> Value:
    Value("", all_items(faces).item).needs(*WHOLE)
    return _on_row("reroll", dice, all_items(faces).code)


def _cell(grid: Value) -> Kind:
    return Kind(Is.CELL, field=grid.field)


def _cells_with(scope: Scope, grid: Value, value: Value) -> Value:
    return _on_row("cells_with", grid, for_field(grid.field, value), gives=list_of(_cell(grid)))


VERBS: dict[Callable[..., Any], Callable[..., Value]] = {
    verbs.choose: _choose,
    verbs.choose_some: _choose_some,
    verbs.choose_together: _choose_together,
    verbs.roll: lambda _, sides: _call("choices.roll", sides.whole, gives=NUMBER),
    verbs.deal: _deal,
    verbs.move: lambda _, card, pile: _call("piles.move", card.card, pile.pile),
    verbs.reveal: _reveal,
    verbs.rivals: lambda _, seat: _call("turns.seats_from", seat.whole, True, gives=list_of(SEAT)),
    verbs.starting_with: lambda _, seat: _call("turns.seats_from", seat.whole, False, gives=list_of(SEAT)),
    verbs.team_of: lambda _, seat: _call("turns.team_number", seat.whole, gives=NUMBER),
    verbs.goes_next: lambda _, seat: _call("turns.goes_next", seat.whole),
    verbs.knock_out: lambda _, seat: _call("endings.knock_out", seat.whole),
    verbs.finish: _finish,
    verbs.win: lambda _, seat, because: _call("endings.win", seat.whole_or_none, _reason(because)),
    verbs.lose: lambda _, because: _call("endings.lose", _reason(because)),
    verbs.tie: lambda _, because: _call("endings.tie", _reason(because)),
    Pile.add: lambda _, pile, card: _call("piles.add", pile.code, card.card),
    Pile.put_under: lambda _, pile, card: _call("piles.put_under", pile.code, card.card),
    Pile.remove: lambda _, pile, card: _call("piles.remove", pile.code, card.card),
    Pile.draw: lambda _, pile: _call("piles.draw", pile.code, gives=CARD.or_none()),
    Pile.draw_to: lambda _, pile, to, count: _call("piles.draw_to", pile.code, to.pile, count.whole, gives=NUMBER),
    Pile.move_all_to: lambda _, pile, to: _call("piles.move_all", pile.code, to.pile),
    Pile.shuffle: lambda _, pile: _call("piles.shuffle", pile.code),
    Pile.random_card: lambda _, pile: _call("piles.random_card", pile.code, gives=CARD.or_none()),
    DicePool.roll: lambda _, dice: _on_row("roll_all", dice),
    DicePool.reroll: _reroll,
    Board.cell: lambda _, grid, row, column: _call(
        "numbers.cell_at", grid.field.place, row.whole, column.whole, gives=_cell(grid)
    ),
    Board.cells_with: _cells_with,
    Board.empty: lambda scope, grid: _cells_with(scope, grid, scope.program.fixed(None)),
    Board.neighbours: lambda _, grid, cell, diagonally: _call(
        "numbers.neighbours", grid.field.place, cell.whole, diagonally.truth, gives=list_of(_cell(grid))
    ),
    Board.has_line: lambda _, grid, value, length: _on_row(
        "has_line", grid, for_field(grid.field, value), length.whole, gives=FLAG
    ),
}
"""A function's handler gets the scope in place of `s`, or before its own arguments."""
ONLY_READING = (
    *(verbs.rivals, verbs.starting_with, verbs.team_of),
    *(Board.cell, Board.cells_with, Board.empty, Board.neighbours, Board.has_line),
)


def class_of(value: Value) -> type[Pile | DicePool | Board] | None:
    """Return the class of a pile, grid or dice when the rules run as Python, or None for any other value."""
    if value.kind.what == Is.ROW:
        return Board if value.field.shape.columns else DicePool
    return Pile if value.kind.what == Is.PILE else None
