"""Calls of the kit's own words in compiled rules: each argument becomes code as its role in `writing/verbs.py` says."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.figures import UNKNOWN_NAME
from playtest.simulator.tabletop.translating.comprehensions import mapped
from playtest.simulator.tabletop.translating.kinds import (
    CARD,
    FLAG,
    NOTHING,
    NUMBER,
    SEAT,
    SINGLE,
    UNKNOWN,
    WHOLE,
    Is,
    Kind,
    RulesMistake,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.parts import for_field
from playtest.simulator.tabletop.translating.questions import as_an_option
from playtest.simulator.tabletop.translating.scope import Program, Scope
from playtest.simulator.tabletop.translating.sequences import PLAYERS, all_items, as_list
from playtest.simulator.tabletop.writing.objects import Board, DicePool, Pile
from playtest.simulator.tabletop.writing.roles import NO_HANDS, NOT_THE_STATE, Does, Gives, Takes, Verb, no_words

Codes = Sequence[object]


def class_of(value: Value) -> type[Pile | DicePool | Board] | None:
    """Return the class of a pile, grid or dice when the rules run as Python, or None for any other value."""
    if value.kind.what == Is.ROW:
        return Board if value.field.shape.columns else DicePool
    return Pile if value.kind.what == Is.PILE else None


def _alone(value: Value) -> Value:
    return Value(f"lists.append(core, lists.new_list(core, 1), {value.stored})", list_of(value.kind))


def _each_of(items: Value) -> Value:
    return Value("", items.item)


@dataclass
class _Call:
    """This is one call of a word. It has a method for each role, which returns the code for that argument."""

    scope: Scope
    subject: Value
    """This is the first argument, such as the grid whose method is being called."""
    parameter: str = ""
    option: Kind = UNKNOWN
    """This is the kind of any options that the call offers."""

    def _menu(self, options: Value) -> tuple[Value, int]:
        """Return a list of options as they are offered, and their sort."""
        self.option = options.item
        if self.option.what in (Is.LIST, Is.RECORD):
            return mapped(self.scope, options, lambda each: as_an_option(self.scope, each)), int(Sort.PARTS)
        return options, self.option.sort

    def state(self, value: Value) -> Codes:
        if value.kind.what not in (Is.STATE, Is.UNKNOWN):
            raise RulesMistake(NOT_THE_STATE)
        return []

    def whole(self, value: Value) -> Codes:
        return [value.whole]

    def whole_or_none(self, value: Value) -> Codes:
        return [value.whole_or_none]

    def flag(self, value: Value) -> Codes:
        return [value.truth]

    def figure(self, value: Value) -> Codes:
        if value.constant not in [each.name for each in self.scope.program.layout.figures.each]:
            raise RulesMistake(UNKNOWN_NAME)
        return [value.code]

    def words(self, value: Value) -> Codes:
        if value.kind.what == Is.WORDING:
            return [f"choices.pose(core, {value.code})"]
        if value.kind.what not in (Is.WORD, Is.UNKNOWN):
            raise RulesMistake(no_words(self.parameter))
        return [value.present.code]

    def card(self, value: Value) -> Codes:
        return [value.card]

    def pile(self, value: Value) -> Codes:
        return [value.pile]

    def pile_for_each_seat(self, value: Value) -> Codes:
        if value.kind.what != Is.BY_SEAT or not value.field.shape.is_pile:
            raise RulesMistake(NO_HANDS)
        return [value.field.place]

    def numbers(self, value: Value) -> Codes:
        _each_of(all_items(value)).needs(*WHOLE)
        return [all_items(value).code]

    def number_or_numbers(self, value: Value) -> Codes:
        return self.numbers(_alone(Value(value.whole, NUMBER)) if value.kind.what in SINGLE else value)

    def card_or_cards(self, value: Value) -> Codes:
        cards = _alone(value) if value.kind.what == Is.CARD else all_items(value)
        _each_of(cards).needs(Is.CARD)
        return [cards.code]

    def options(self, value: Value) -> Codes:
        menu, sort = self._menu(all_items(value))
        return [menu.code, sort, class_of(value) is DicePool and value.field.shape.sight != Sight.PUBLIC]

    def options_by_seat(self, value: Value) -> Codes:
        given = all_items(value)
        if given.item.what in (*SINGLE, Is.RECORD):
            menu, sort = self._menu(given)
            return [f"lists.extended(core, lists.new_list(core, 0), {_alone(menu).code}, {PLAYERS})", sort]
        _, sort = self._menu(as_list(_each_of(given)))
        return [mapped(self.scope, given, lambda own: self._menu(as_list(own))[0]).code, sort]

    def scores(self, value: Value) -> Codes:
        score = _each_of(all_items(value))
        has_tie_breaks = score.kind.what == Is.LIST
        (_each_of(score) if has_tie_breaks else score).needs(*WHOLE)
        return [all_items(value).code, has_tie_breaks]

    def row(self, value: Value) -> Codes:
        return [value.field.place, value.code]

    def grid_shape(self, value: Value) -> Codes:
        return [value.field.place]

    def cell_contents(self, value: Value) -> Codes:
        return [for_field(self.subject.field, value)]

    def encoded(self, role: Takes, name: str, value: Value) -> Codes:
        self.parameter = name
        encode: Callable[[Value], Codes] = getattr(self, role.name.lower())
        return encode(value)

    def result(self, role: Gives, may_pass: bool) -> Kind:
        cell = Kind(Is.CELL, field=self.subject.kind.field)
        return {
            Gives.NOTHING: NOTHING,
            Gives.NUMBER: NUMBER,
            Gives.FLAG: FLAG,
            Gives.CARD_OR_NONE: CARD.or_none(),
            Gives.COUNT_BY_CARD: Kind(Is.DICT, item=NUMBER, key=CARD, cls=dict),
            Gives.SEATS: list_of(SEAT),
            Gives.CELL: cell,
            Gives.CELLS: list_of(cell),
            Gives.OPTION: self.option.or_none() if may_pass else self.option,
            Gives.OPTIONS: list_of(self.option),
            Gives.OPTION_BY_SEAT: list_of(self.option.or_none()),
        }[role]


def _may_be_true(arguments: Mapping[str, Value], name: str) -> bool:
    return name in arguments and arguments[name].constant is not False


def _with_the_state_up_to_date(program: Program, function: str, count: int) -> str:
    """Return a function that calls another, with the State's collections put away meanwhile."""
    given = [f"given_{at}" for at in range(count)]
    call = f"result = {function}({', '.join(['core', *given])})"
    return program.define(given, ["stores.put_away(core, False)", call, "stores.take_out_again(core)", "return result"])


def translated_call(scope: Scope, verb: Verb, arguments: Mapping[str, Value]) -> Value:
    """Return the code that calls a word, given a value for each of its parameters."""
    program, this = scope.program, _Call(scope, next(iter(arguments.values())))
    codes = [str(code) for name, role in verb.takes.items() for code in this.encoded(role, name, arguments[name])]
    program.traits.asks_secretly |= verb.gives == Gives.OPTION_BY_SEAT or _may_be_true(arguments, "secret")
    program.actions += verb.does != Does.READS
    function = f"{verb.function.__module__.rpartition('.')[2]}.{verb.function.__name__}"
    if verb.does == Does.SHOWS and program.layout.stores:
        function = _with_the_state_up_to_date(program, function, len(codes))
    gives = this.result(verb.gives, _may_be_true(arguments, "may_pass"))
    return Value.of_a_call(f"{function}({', '.join(['core', *codes])})", gives)
