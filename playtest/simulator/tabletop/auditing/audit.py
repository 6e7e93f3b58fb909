"""The audit, and the survey of a game that comes of it. Both are the same on every machine, and are cached."""

import contextlib
import dataclasses
import io
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from playtest.simulator.errors import InputError, PastALimit, PlaytestError, together
from playtest.simulator.files.stored import structured
from playtest.simulator.files.user_code import describe_exception, origin_of, own_fault, where_raised
from playtest.simulator.jit import Record, cache
from playtest.simulator.tabletop.auditing.leaks import faults_in_a_turn
from playtest.simulator.tabletop.auditing.random_play import RandomPlay
from playtest.simulator.tabletop.auditing.whole_games import leak_in_a_whole_game
from playtest.simulator.tabletop.running.choices import MOST_ASKS
from playtest.simulator.tabletop.running.codes import Ending, Sight, text_of
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.writing.as_python import AsPython

_STEPS, _MOST_STEPS = 3000, 20_000  # turns and choices, over all the player counts
_FEWEST_GAMES, _MOST_GAMES = 3, 100
_CHECKED_TURNS, _TRIES_FOR_FURTHER_FAULTS = 120, 12
_OPENINGS, _OPENING_TURNS, _SHARE_FOR_A_WHOLE_GAME = 4, 3, 0.5
_SAMPLES, _SAMPLING_SHARE = 128, 0.25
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


@dataclass(frozen=True)
class Audit:
    surveys: list[Survey]
    """There is one survey for each number of players, from the fewest up."""
    remarks: list[str]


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
    while games < _FEWEST_GAMES or (games < _MOST_GAMES * share and turns + play.asks < _STEPS * share):
        play.new_game()
        while turns + play.asks < _MOST_STEPS * share and play.take_turn():
            seen.append(_secrets(play))
            turns += 1
        games, ended = games + 1, ended + (play.core.ending not in (0, Ending.UNFINISHED))
        if not play.core.ending:
            break
        reasons.add(text_of(play.core.because))
    has_secrets = bool(seen) and any(seen[0][:-1])
    room = min(_SAMPLES, _SAMPLES_ROOM // max(sum(map(len, each)) for each in seen)) if has_secrets else 0
    kept = sorted(random.Random(0).sample(seen, min(room, len(seen))), key=lambda each: each[-1])
    samples = [[value for each in lists for value in each] for lists in zip(*kept, strict=True)]
    averages = turns / games, play.asks / games, play.options / games
    return Survey(games, ended, *averages, samples, play.checksum, sorted(reasons - {""}))


def _check_endings(play: RandomPlay, survey: Survey) -> list[str]:
    place, limit = origin_of(play.rules.turn), int(play.core.settings.max_turns)
    count = f"{survey.games - survey.ended} of {survey.games} random games of {play.players}"
    if not survey.ended and play.core.ending:
        raise InputError(
            f"{place}: the game does not end. {count} reached {limit:,} turns, or {MOST_ASKS:,} choices in one turn."
            " End it with finish, win, lose or tie; or if games really are that long, raise the option max_turns."
        )
    if 2 * survey.ended < survey.games:
        return [f"{place}: {count} did not end. Bots that begin at random learn such a game slowly."]
    return []


def _leaks_in_turns(play: RandomPlay, count: int) -> list[str]:
    """Check so many turns, and describe the first leak at each place in the rules."""
    play.core.session.reads_observation, leaks = True, dict[str, str]()
    play.new_game()
    for turn in range(count):
        if play.core.ending:
            play.new_game()
        mover = play.core.visible.mover
        for leak in faults_in_a_turn(play, sorted({mover, (mover + 1 + turn // 2) % play.players})):
            leaks.setdefault(leak.partition(": ")[0], leak)
    return list(leaks.values())


def _with_further_faults(first: InputError, rules: AsPython, counts: Sequence[int], configure: Configure) -> InputError:
    """Return an error that also tells of the other places at which random games fail."""
    faults = {str(first).partition(": ")[0]: str(first)}
    for attempt in range(_TRIES_FOR_FURTHER_FAULTS):
        players = counts[attempt % len(counts)]
        play = RandomPlay(rules, partial(configure, players, []), players)
        play.luck.seed(f"another {attempt}")
        try:
            with in_authors_terms(play):
                survey_of(play, 1 / _TRIES_FOR_FURTHER_FAULTS)
        except InputError as error:
            faults.setdefault(str(error).partition(": ")[0], str(error))
    return InputError(together(faults.values()))


def _leaks_in_whole_games(play: RandomPlay, turns: float) -> list[str]:
    """Look for leaks in the first turns of several games, when most is still secret, and then in one whole game.

    These are only remarked on. Players can see a public field, so the bots play the game fairly as it is written.
    """
    if not any(field.shape.sight != Sight.PUBLIC for field in play.rules.layout.fields):
        return []
    lengths = [*[_OPENING_TURNS] * _OPENINGS, max(int(turns * _SHARE_FOR_A_WHOLE_GAME), _OPENING_TURNS)]
    leaks = [leak_in_a_whole_game(play, number % play.players, length) for number, length in enumerate(lengths)]
    return list(filter(None, leaks))


def _audited(rules: AsPython, counts: Sequence[int], configure: Configure) -> Audit:
    surveys, remarks, leaks, share = [], [], [], 1 / len(counts)
    for players in counts:
        try:
            with in_authors_terms(play := RandomPlay(rules, partial(configure, players, []), players)):
                surveys.append(survey := survey_of(play, share))
        except InputError as error:
            is_slow_to_meet = isinstance(error.__context__, PastALimit)
            raise (error if is_slow_to_meet else _with_further_faults(error, rules, counts, configure)) from None
        remarks += _check_endings(play, survey)
        turns = min(_CHECKED_TURNS, _STEPS * (1 + survey.turns) / (1 + survey.asks)) * share
        with in_authors_terms(play := RandomPlay(rules, partial(configure, players, survey.samples), players)):
            if faults := _leaks_in_turns(play, int(turns)):
                raise InputError(together(faults))
            leaks += _leaks_in_whole_games(play, turns)
    return Audit(surveys, [*remarks[:1], *leaks[:1]])


def sample_secrets(rules: AsPython, players: int, configure: Callable[[Record], None]) -> Samples:
    """Return samples of the secret fields, from random games under other rules than the audit's."""
    with in_authors_terms(play := RandomPlay(rules, configure, players)):
        return survey_of(play, _SAMPLING_SHARE).samples


def audit(rules: AsPython, counts: Sequence[int], configure: Configure, version: str) -> Audit:
    """Audit the rules, or return the cached audit. `version` changes with anything that could change the outcome."""
    key = f"audit-{version[:32]}"
    if stored := cache.load(key):
        return structured(json.loads(stored), Audit, "The audit")
    found = _audited(rules, counts, configure)
    cache.save(key, json.dumps(dataclasses.asdict(found)).encode())
    return found
