"""An author's options, and those that every game gets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playtest.simulator.errors import InputError
from playtest.simulator.model.declaration import Lever, ordinal
from playtest.simulator.model.options import BySeat, Option, Switch, Whole, Word, by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.writing.layout import Field

_LARGEST = 1_000_000
_LARGEST_HEAD_START = 1000
_MAX_TURNS = Whole("max_turns", 1000, "turns after which a game is cut short", 1, 100_000)
EXTRA_POINTS = BySeat("extra_points", 0, "points added to each player's final score", 0, _LARGEST_HEAD_START)
"""A game that ends on its scores gets this head start, if it can have no other."""


@dataclass(frozen=True)
class option:
    """An author declares an option with this if it needs more than a default, such as a meaning or limits."""

    default: Any
    meaning: str = ""
    least: int | None = None
    most: int = _LARGEST
    words: Sequence[str] = ()
    readings: Sequence[Any] = ()


def _declared(name: str, given: Any) -> Option:
    spec = given if isinstance(given, option) else option(given)
    if any(isinstance(each, str) or not isinstance(each, Iterable) for each in (spec.words, spec.readings)):
        raise InputError(f"the option {name} needs its words and its readings as lists, even if there is only one.")
    default, meaning, readings = spec.default, spec.meaning or name.replace("_", " "), tuple(spec.readings)
    if name == _MAX_TURNS.name:
        return Whole(name, _MAX_TURNS.parse(default), _MAX_TURNS.meaning, _MAX_TURNS.least, _MAX_TURNS.most)
    if isinstance(default, bool):
        return Switch(name, default, meaning, readings=readings)
    if isinstance(default, str):
        return Word(name, default, meaning, tuple(dict.fromkeys((default, *spec.words, *readings))), readings=readings)
    numbers = default if isinstance(default, list | tuple) else [default]
    if not numbers or not all(isinstance(each, int) for each in numbers):
        raise InputError(
            f"the option {name} must be a whole number, True or False, a word, or a list of numbers by seat."
        )
    usual_least = -_LARGEST if min(numbers) < 0 else 0
    least = usual_least if spec.least is None else spec.least
    if numbers is not default:
        return Whole(name, default, meaning, least, spec.most, readings=readings)
    parse = BySeat(name, 0, meaning, least, spec.most).parse
    return BySeat(name, parse(default), meaning, least, spec.most, readings=tuple(map(parse, readings)))


def declared_options(given: Mapping[str, Any]) -> tuple[Option, ...]:
    if not isinstance(given, Mapping):
        raise InputError('options must be a dictionary, such as {"hand": 5}.')
    cap = {_MAX_TURNS.name: given.get(_MAX_TURNS.name, _MAX_TURNS.default)}
    return tuple(_declared(name, each) for name, each in {**given, **cap}.items())


def head_starts(fields: Sequence[Field], options: Sequence[Option]) -> dict[str, BySeat]:
    """Return an option for each field that can take a head start, by the field's name.

    With these, `balance` can add to each seat's public numbers. There are none if the author has an option by seat.
    """
    if any(isinstance(each, BySeat) for each in options):
        return {}
    return {
        field.name: BySeat(
            f"extra_{field.name.lower()}",
            0,
            f"added to each seat's {field.label} after the set-up",
            0,
            _LARGEST_HEAD_START,
        )
        for field in fields
        if (shape := field.shape).per_seat
        and shape.is_single
        and (shape.sight, shape.holds) == (Sight.PUBLIC, Sort.NUMBER)
        if f"extra_{field.name.lower()}" not in (each.name for each in options)
    }


def needs_extra_points(options: Sequence[Option], sources: Mapping[str, str]) -> bool:
    if any(isinstance(each, BySeat) or each.name == EXTRA_POINTS.name for each in options):
        return False
    return any(re.search(r"\bfinish\(", text) for text in sources.values())


def _by_seat_text(rules: Rules, name: str) -> str:
    """Put an option by seat into words, such as "0 for the first player and 2 for every other"."""
    amounts = by_seat(rules[name], rules.game.player_counts[-1])
    while amounts[1:] and amounts[-1] == amounts[-2]:
        amounts.pop()
    *firsts, last = amounts
    parts = [f"{amount} for the {ordinal(seat)} player" for seat, amount in enumerate(firsts)]
    rest = f"the {ordinal(len(firsts))}" if len(amounts) == rules.game.player_counts[-1] else "every other"
    return f"{', '.join(parts)} and {last} for {rest}" if firsts else f"{last} for every player"


def _for_all_but_the_first(rules: Rules, name: str) -> tuple[str, int] | None:
    """If an option by seat gives the first player nothing and all others the same, say who those are and how much."""
    first, *others = by_seat(rules[name], rules.game.player_counts[-1])
    if first or len(set(others)) != 1:
        return None
    return "every player but the first" if others[1:] else "the second player", others[0]


def _extra_points_sentence(rules: Rules) -> str:
    if not (shared := _for_all_but_the_first(rules, EXTRA_POINTS.name)):
        return f"At the end, add to each player's score: {_by_seat_text(rules, EXTRA_POINTS.name)}."
    who, amount = shared
    if not amount:
        return "Nobody gets extra points for their seat."
    return f"At the end, {who} scores {amount} extra point{'' if amount == 1 else 's'}."


def _head_start_sentence(rules: Rules, name: str, field: Field) -> str:
    if not (shared := _for_all_but_the_first(rules, name)) or shared[1] < 0:
        return f"At the start, add to each player's {field.label}: {_by_seat_text(rules, name)}."
    who, amount = shared
    if not amount:
        return f"Nobody starts with extra {field.label} for their seat."
    return f"At the start, {who} adds {amount} to their {field.label}."


def lever_of(by_seat_option: Option, field: Field | None) -> Lever:
    name, meaning = by_seat_option.name, by_seat_option.meaning
    if by_seat_option is EXTRA_POINTS:
        return Lever(name, _extra_points_sentence, is_a_head_start=True)
    if field:
        return Lever(name, lambda rules: _head_start_sentence(rules, name, field), is_a_head_start=True)
    return Lever(name, lambda rules: f"{meaning[:1].upper()}{meaning[1:]}: {_by_seat_text(rules, name)}.")
