"""Calling a word of the kit from the author's Python: each argument is turned into numbers as its role says."""

import dataclasses
import enum
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from playtest.simulator.errors import RuleError
from playtest.simulator.tabletop.running import choices, dicts
from playtest.simulator.tabletop.running.codes import Sight, Sort, word, word_of_member
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.writing.annotations import Seat
from playtest.simulator.tabletop.writing.objects import (
    Card,
    Cell,
    DicePool,
    ForEachSeat,
    ListLike,
    Live,
    State,
    Thing,
    as_items,
    place_of,
    token_of,
    whole,
)
from playtest.simulator.tabletop.writing.roles import (
    NO_HANDS,
    NOT_THE_STATE,
    Does,
    Gives,
    Takes,
    Verb,
    called_wrongly,
    no_words,
)

_SORTS = ((Card, Sort.CARD), (bool, Sort.FLAG), (Seat, Sort.SEAT), (numbers.Integral, Sort.NUMBER))


def _has_parts(option: Any) -> bool:
    return isinstance(option, tuple | list) or (dataclasses.is_dataclass(option) and not isinstance(option, type))


def _sort_of(options: Sequence[Any]) -> int:
    """Return the sort that the options share. Anything that compiled rules could not offer is offered by its text."""
    if options and all(map(_has_parts, options)):
        return Sort.PARTS
    present = [each for each in options if each is not None]
    if present and all(isinstance(each, Cell) and each.sort == present[0].sort for each in present):
        return int(present[0].sort)
    return next((sort for kind, sort in _SORTS if all(isinstance(each, kind) for each in present)), Sort.WORD)


def _number(option: Any, sort: int) -> int:
    if option is None or sort == Sort.CARD:
        return token_of(option)
    if sort == Sort.WORD and isinstance(option, enum.Enum):
        return word_of_member(option)
    if sort == Sort.WORD:
        return word(option if isinstance(option, str) else str(option))
    return whole(option, "an option")


def _parts(option: Any) -> list[int]:
    """Return the sort and the value of each part of an option, end to end."""
    if isinstance(option, tuple | list):
        return [number for each in option for number in _parts(each)]
    if _has_parts(option):
        return _parts([getattr(option, each.name) for each in dataclasses.fields(option)])
    part = option.name if isinstance(option, enum.Enum) else option
    sort = _sort_of([part])
    return [sort, _number(part, sort)]


@dataclass
class _Call:
    """This is one call of a word. It has a method for each role, which gets the parameter's name and its value."""

    live: Live
    subject: Any
    """This is the first argument, such as the grid whose method is being called."""
    meanings: list[dict[int, list[Any]]] = field(default_factory=list)
    """For each list of options, this leads from an answer back to its options: copies of a card may share a text."""

    def _listed(self, name: str, values: Any) -> int:
        return self.live.listed([whole(each, f"each of the {name}") for each in as_items(values)])

    def _menu(self, options: Sequence[Any], sort: int) -> int:
        if sort == Sort.PARTS:
            answers = list(range(len(options)))
            offered = [self.live.listed([*_parts(option), position]) for position, option in enumerate(options)]
        else:
            answers = offered = [_number(option, sort) for option in options]
        self.meanings.append({})
        for answer, option in zip(answers, options, strict=True):
            self.meanings[-1].setdefault(answer, []).append(option)
        return self.live.listed(offered)

    def _taken(self, menu: int, answer: int) -> Any:
        """Return an option that an answer stands for, and each only once. A pass stands for None."""
        options = self.meanings[menu].get(answer)
        return options.pop() if options else None

    def state(self, name: str, value: Any) -> Sequence[int]:
        if not isinstance(value, State):
            raise RuleError(NOT_THE_STATE)
        return []

    def whole(self, name: str, value: Any) -> Sequence[int]:
        return [whole(value, name)]

    def whole_or_none(self, name: str, value: Any) -> Sequence[int]:
        return [NONE if value is None else whole(value, name)]

    def flag(self, name: str, value: Any) -> Sequence[int]:
        return [bool(value)]

    def words(self, name: str, value: Any) -> Sequence[int]:
        if not isinstance(value, str):
            raise RuleError(no_words(name))
        template, values = self.live.wordings.split(value)
        if not values:
            return [word(value)]
        parts = [number for text in (template, *values) for number in (Sort.WORD, word(text))]
        return [choices.pose(self.live.core, self.live.listed(parts))]

    def figure(self, name: str, value: Any) -> Sequence[int]:
        return self.words(name, value)

    def card(self, name: str, value: Any) -> Sequence[int]:
        return [token_of(value)]

    def pile(self, name: str, value: Any) -> Sequence[int]:
        return [place_of(value)]

    def pile_for_each_seat(self, name: str, value: Any) -> Sequence[int]:
        if not (isinstance(value, ForEachSeat) and value._field.shape.is_pile):
            raise RuleError(NO_HANDS)
        return [value._field.place]

    def numbers(self, name: str, value: Any) -> Sequence[int]:
        return [self._listed(name, value)]

    def number_or_numbers(self, name: str, value: Any) -> Sequence[int]:
        return [self._listed(name, value) if isinstance(value, Iterable) else self.live.listed([whole(value, name)])]

    def card_or_cards(self, name: str, value: Any) -> Sequence[int]:
        cards = [value] if value is None or isinstance(value, Card) else as_items(value)
        return [self.live.listed(list(map(token_of, cards)))]

    def options(self, name: str, value: Any) -> Sequence[int]:
        options = as_items(value)
        sort = _sort_of(options)
        are_unseen = isinstance(value, DicePool) and value._field.shape.sight != Sight.PUBLIC
        return [self._menu(options, sort), sort, are_unseen]

    def options_by_seat(self, name: str, value: Any) -> Sequence[int]:
        options = as_items(value)
        is_by_seat = options and all(isinstance(each, ListLike | list | tuple | range) for each in options)
        by_seat = list(map(as_items, options)) if is_by_seat else [options] * int(self.live.core.session.players)
        sort = _sort_of([option for each in by_seat for option in each])
        return [self.live.listed([self._menu(each, sort) for each in by_seat]), sort]

    def scores(self, name: str, value: Any) -> Sequence[int]:
        scores = as_items(value)
        if any(isinstance(each, tuple | list) for each in scores):
            return [self.live.listed([self._listed(name, each) for each in scores]), True]
        return [self._listed(name, scores), False]

    def row(self, name: str, value: Any) -> Sequence[int]:
        return [value._field.place, value._seat]

    def grid_shape(self, name: str, value: Any) -> Sequence[int]:
        return [value._field.place]

    def cell_contents(self, name: str, value: Any) -> Sequence[int]:
        return [self.subject._stored(value)]

    def encoded(self, role: Takes, name: str, value: Any) -> Sequence[int]:
        encode: Callable[[str, Any], Sequence[int]] = getattr(self, role.name.lower())
        return encode(name, value)

    def decoded(self, role: Gives, result: Any) -> Any:
        live = self.live
        match role:
            case Gives.NUMBER | Gives.FLAG:
                return live.value(Sort[role.name], result)
            case Gives.CARD_OR_NONE:
                return live.value(Sort.CARD, result)
            case Gives.COUNT_BY_CARD:
                cards = live.values(Sort.CARD, dicts.keys(live.core, result))
                return dict(zip(cards, live.values(Sort.NUMBER, dicts.values(live.core, result)), strict=True))
            case Gives.SEATS:
                return live.values(Sort.SEAT, result)
            case Gives.CELL:
                return live.value(Sort.CELL + self.subject._field.place, result)
            case Gives.CELLS:
                return live.values(Sort.CELL + self.subject._field.place, result)
            case Gives.OPTION:
                return self._taken(0, result)
            case Gives.OPTIONS:
                return [self._taken(0, each) for each in live.values(Sort.NUMBER, result)]
            case Gives.OPTION_BY_SEAT:
                return [self._taken(seat, pick) for seat, pick in enumerate(live.values(Sort.NUMBER, result))]
        return None


def call(verb: Verb, by_position: Sequence[Any], by_name: Mapping[str, Any]) -> Any:
    try:
        bound = verb.signature.bind(*by_position, **by_name)
    except TypeError as error:
        raise RuleError(called_wrongly(verb.declaration, verb.signature, error)) from None
    bound.apply_defaults()
    things = [each for each in bound.args if isinstance(each, Thing)]
    if not things:
        raise RuleError(NOT_THE_STATE if "s" in verb.takes else "a card or a pile is needed here")
    this = _Call(things[0]._live, bound.args[0])
    given = [number for name, role in verb.takes.items() for number in this.encoded(role, name, bound.arguments[name])]
    if verb.does == Does.SHOWS:
        this.live.stores.put_away(is_turn_over=False)
    result = verb.function(this.live.core, *given)
    if verb.does == Does.SHOWS:
        this.live.stores.take_out_again()
    return this.decoded(verb.gives, result)
