"""The survey: what some random games show of a game's length, its endings and its secrets."""

import contextlib
import io
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from playtest.simulator.errors import InputError, PlaytestError
from playtest.simulator.files.user_code import describe_exception, own_fault, where_raised
from playtest.simulator.jit import Record
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.running.codes import Ending, Sight, text_of
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.writing.as_python import AsPython

STEPS, _MOST_STEPS = 3000, 20_000  # turns and choices, over all the player counts
_FEWEST_GAMES, _MOST_GAMES = 3, 100
_SAMPLES, _SAMPLING_SHARE = 128, 0.25
_NEARLY_ALL = 0.75
_SAMPLES_ROOM = LIST_ROOM // 4

Samples = list[list[int]]
"""This has a list for each field of numbers. A secret field's has what it held for every seat, end to end.

Then comes a list for each store, in which each sample follows its own length. One last list has the turn after
which each sample was taken. The earliest come first.
"""
Configure = Callable[[int, Samples, Record], None]
"""Such a function writes the default rules for some number of players into a state."""


@dataclass(frozen=True)
class Survey:
    """A survey sums up some random games with one number of players."""

    games: int
    ended: int
    turns: float
    asks: float
    options: float
    """`turns`, `asks` and `options` are averages for one game."""
    samples: Samples
    checksum: int
    reasons: list[str]
    """The games ended for these reasons, in the author's words."""
    is_in_rounds: bool
    """Nearly every turn that asks anything asks all the players, so they would call it a round."""


@contextlib.contextmanager
def in_authors_terms(play: RandomPlay) -> Iterator[None]:
    try:
        with play, contextlib.redirect_stdout(io.StringIO()):
            yield
    except PlaytestError:
        raise
    except (Exception, SystemExit) as error:
        if not (place := where_raised(error, "")):
            raise own_fault(error) from error
        when = f"turn {play.core.visible.turn}" if play.core.is_set_up else "the set-up"
        raise InputError(
            f"{place}: {describe_exception(error)} (in {when} of a random game of {play.players})."
        ) from None


def _secrets(play: RandomPlay) -> Samples:
    samples: Samples = []
    for field in play.rules.layout.numbers:
        values = play.values_of(field)[: play.players] if field.shape.per_seat else play.values_of(field)
        is_sampled = field.shape.sight != Sight.PUBLIC and not field.shape.sides
        samples.append(np.ravel(values).tolist() if is_sampled else [])
    for place, (field, _) in enumerate(play.rules.layout.stores):
        numbers = play.numbers_in(place)
        samples.append([] if field.shape.sight == Sight.PUBLIC else [len(numbers), *numbers])
    return [*samples, [int(play.core.visible.turn)]]


def survey_of(play: RandomPlay, share: float) -> Survey:
    games, ended, turns, seen, reasons = 0, 0, 0, list[Samples](), set[str]()
    by_seats_asked = Counter[int]()
    while games < _FEWEST_GAMES or (games < _MOST_GAMES * share and turns + play.asks < STEPS * share):
        play.new_game()
        while turns + play.asks < _MOST_STEPS * share and play.take_turn():
            seen.append(_secrets(play))
            turns += 1
            by_seats_asked[len(play.seats_asked)] += 1
        games, ended = games + 1, ended + (play.core.ending not in (0, Ending.UNFINISHED))
        if not play.core.ending:
            break
        reasons.add(text_of(play.core.because))
    has_secrets = bool(seen) and any(seen[0][:-1])
    room = min(_SAMPLES, _SAMPLES_ROOM // max(sum(map(len, each)) for each in seen)) if has_secrets else 0
    kept = sorted(random.Random(0).sample(seen, min(room, len(seen))), key=lambda each: each[-1])
    samples = [[value for each in lists for value in each] for lists in zip(*kept, strict=True)]
    averages = turns / games, play.asks / games, play.options / games
    is_in_rounds = play.players > 1 and by_seats_asked[play.players] > _NEARLY_ALL * (turns - by_seats_asked[0])
    return Survey(games, ended, *averages, samples, play.checksum, sorted(reasons - {""}), is_in_rounds)


def sample_secrets(rules: AsPython, players: int, configure: Callable[[Record], None]) -> Samples:
    """Return samples of the secret fields, from random games under other rules than the audit's."""
    with in_authors_terms(play := RandomPlay(rules, configure, players)):
        return survey_of(play, _SAMPLING_SHARE).samples
