"""The options of Versatile Monkey, the combinations that cannot be played, and how they reach compiled code."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record
from playtest.simulator.model.options import BySeat, Option, Switch, Whole, Word, as_list, by_seat, spell, whole_number
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.state import (
    BOMB,
    MAX_MOVES,
    MAX_NEW_SHAPES,
    MAX_RANKS,
    MONKEY,
    BeatsBombs,
    EmptyPile,
    NextStarter,
    Passing,
)

_MOST_OF_A_RANK_IN_A_SHAPE = 8


@dataclass(frozen=True)
class Patterns(Option):
    def parse(self, raw: Any) -> tuple[tuple[int, ...], ...]:
        listed = as_list(self.name, raw, "[[3, 3], [2, 1, 2]]")
        if listed and not any(isinstance(item, list | tuple) for item in listed):
            listed = [listed]
        patterns = tuple(dict.fromkeys(self._pattern(item) for item in listed))
        if len(patterns) > MAX_NEW_SHAPES:
            raise InputError(f"{self.name} takes at most {MAX_NEW_SHAPES} shapes.")
        return patterns

    def _pattern(self, raw: Any) -> tuple[int, ...]:
        name = f"each count in {self.name}"
        counts = [whole_number(name, count, 0, _MOST_OF_A_RANK_IN_A_SHAPE) for count in as_list(name, raw, "[3, 3]")]
        if not counts or not counts[0] or not counts[-1]:
            raise InputError(f"a new shape must start and end with a count above 0, unlike {spell(counts)}.")
        return tuple(counts)

    @property
    def allowed(self) -> str:
        return "a list such as [[3, 3], [2, 1, 2]]"


def _words(name: str, choices: type[IntEnum], meaning: str, ruling: bool = True) -> Word:
    words = tuple(choice.name.lower() for choice in choices)
    return Word(name, words[0], meaning, words, readings=words[1:] if ruling else ())


def _ruling(name: str, default: bool, meaning: str) -> Switch:
    return Switch(name, default, meaning, readings=(not default,))


OPTIONS = (
    Whole("sets", "auto", "sets of tiles; auto is 1 for 2-3 players, 2 for 4-6, 3 for 7-8", 1, 8),
    Whole("ranks", 10, "highest number on a tile", 2, MAX_RANKS),
    Whole("copies", 4, "tiles of each rank in a set", 1, 12),
    Whole("bombs", 4, "bombs in a set", 0, 12),
    Whole("monkeys", 2, "monkeys in a set", 0, 8),
    Whole("hand", 5, "tiles dealt to each player but the first", 1, 100),
    Whole("first_hand", 6, "tiles dealt to the first player", 1, 100),
    BySeat("extra_tiles", 0, "tiles added to, or taken from, each opening hand", -20, 20),
    Whole("draw", 1, "tiles that each player draws after a round", 0, 10),
    _words("passing", Passing, "whether a player who holds an answer may pass"),
    _ruling("reenter", True, "whether a player who passed may answer later in the round"),
    _ruling("lead_bombs", True, "whether bombs may be led"),
    _words("beats_bombs", BeatsBombs, "what answers bombs: nothing, a longer meld, or as many bombs"),
    _ruling("monkeys_alone", False, "whether two or more monkeys are a play by themselves"),
    _ruling("wrap", False, "whether a single, pair or meld of the top rank steps to rank 1"),
    _words("empty_pile", EmptyPile, "whether played tiles become a new pile when it runs out"),
    Switch("single", True, "whether one number tile is a play"),
    Switch("pair", True, "whether two of a rank are a play"),
    Switch("pairs", True, "whether pairs of consecutive ranks are a play"),
    Switch("run", True, "whether consecutive ranks are a play"),
    Switch("meld", True, "whether three or more of a rank are a play"),
    Whole("min_run", 3, "fewest tiles in a run", 2, MAX_RANKS),
    Whole("min_pairs", 2, "fewest consecutive pairs", 2, MAX_RANKS),
    Whole("min_meld", 3, "fewest tiles in a meld", 2, 12),
    Whole("max_step", 1, "how many ranks higher an answer may be", 1, MAX_RANKS - 1),
    Patterns("new_shapes", (), "extra shapes, as counts over consecutive ranks"),
    Whole("chips", 60, "chips in the bank; a match ends when it is empty", 1, 1000),
    _words("next_starter", NextStarter, "who starts the next game of a match", ruling=False),
    Whole("max_turns", 10_000, "plays and passes after which a game is unfinished", 1, 1_000_000),
)


def resolve(rules: Rules) -> dict[str, Any]:
    return {"sets": (rules.players + 2) // 3} if rules.values["sets"] == "auto" else {}


def box(rules: Rules) -> dict[int, int]:
    """Return how many tiles the game has of each kind."""
    per_set = dict.fromkeys(range(1, rules["ranks"] + 1), rules["copies"])
    sets = rules["sets"]
    return {kind: count * sets for kind, count in {**per_set, BOMB: rules["bombs"], MONKEY: rules["monkeys"]}.items()}


def opening_hands(rules: Rules) -> list[int]:
    extra = by_seat(rules["extra_tiles"], rules.players)
    return [rules["hand" if seat else "first_hand"] + extra[seat] for seat in range(rules.players)]


def plainest_deal(rules: Rules) -> dict[str, Any]:
    first, *others = opening_hands(rules)
    return {"first_hand": first, "hand": others[-1], "extra_tiles": [0, *(tiles - others[-1] for tiles in others)]}


def _built_in_sequences(rules: Rules) -> Iterator[tuple[int, ...]]:
    for name, width in (("run", 1), ("pairs", 2)):
        if rules[name]:
            yield from ((width,) * span for span in range(rules[f"min_{name}"], rules["ranks"] + 1))


def most_moves(rules: Rules) -> int:
    """Return a bound on the length of any list of moves, by counting those of a hand that holds every tile."""
    tiles = box(rules)
    monkeys, ranks = tiles[MONKEY], rules["ranks"]
    total = 1 + (monkeys + 1) * (ranks * (tiles[1] + 3) + tiles[BOMB] + 1)
    for pattern in (*_built_in_sequences(rules), *rules["new_shapes"]):
        ways_by_monkeys = np.ones(1)
        for count in pattern:
            ways_by_monkeys = np.convolve(ways_by_monkeys, np.ones(count + 1))[: monkeys + 1]
        total += int(ways_by_monkeys.sum()) * (ranks - len(pattern) + 1)
    return total


def check(rules: Rules) -> None:
    hands, existing = opening_hands(rules), sum(box(rules).values())
    if min(hands) < 1:
        raise InputError(f"extra_tiles leaves opening hands of {spell(hands)}, but everyone needs at least 1 tile.")
    if sum(hands) > existing:
        problem = f"{rules.players} players need {sum(hands)} tiles, but only {existing} exist"
        raise InputError(f"{problem}: add sets, or deal smaller hands.")
    for pattern in rules["new_shapes"]:
        if len(pattern) > rules["ranks"]:
            raise InputError(f"the new shape {spell(pattern)} needs more than the {rules['ranks']} ranks that exist.")
        if pattern in _built_in_sequences(rules):
            raise InputError(f"the new shape {spell(pattern)} is already a run or pairs: leave it out.")
    if most_moves(rules) >= MAX_MOVES:
        raise InputError(
            f"one hand could have {most_moves(rules):,} legal moves, over the limit of {MAX_MOVES:,}:"
            " use fewer monkeys, ranks or new shapes."
        )


def configure(state: Record, rules: Rules) -> None:
    record = state.visible.rules
    rules.fill(record)
    for kind, count in box(rules).items():
        record.box[kind] = count
    record.opening_hand[: rules.players] = opening_hands(rules)
    record.new_shape_count = len(rules["new_shapes"])
    for pattern, counts in zip(record.new_shapes, rules["new_shapes"], strict=False):
        pattern.span, pattern.tiles = len(counts), sum(counts)
        pattern.counts[: len(counts)] = counts
