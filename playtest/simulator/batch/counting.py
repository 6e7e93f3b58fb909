"""The speed of a user's bot, from counting the lines that it runs in a game or two.

A clock would be simpler, but a run that is sized by one would not repeat from its seed.
"""

import dataclasses
import math
import sys
import types
from collections.abc import Sequence
from typing import Any

from playtest.simulator.batch.runner import cost_of
from playtest.simulator.engine.engine import Engine
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.links import Link, link
from playtest.simulator.engine.player import Behaviour, Player
from playtest.simulator.engine.streams import random_below
from playtest.simulator.errors import PlaytestError
from playtest.simulator.files.user_code import is_library_file, is_users
from playtest.simulator.jit import Record
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.native import address_of, call
from playtest.simulator.model.rules import Rules

_GAMES, _RANDOM_GAMES = 3, 30
_ENOUGH_LINES, _MOST_LINES = 50_000, 2_000_000
# Seconds. In Python, reading a field of the view takes a call of playtest's, and each question some twenty.
_LINE, _QUESTION = 1e-9, 5e-8
_PYTHONS_LINE, _PYTHONS_CALL, _PYTHONS_QUESTION = 3e-8, 3e-7, 1.2e-5


class _TooLong(BaseException):
    """A bot has run too many lines. This is no `Exception`, so that the bot's own `except` does not catch it."""


class _Counter:
    """A counter stands in for a user's function. It traces the first answers line by line, and only counts the rest."""

    def __init__(self, linked: Link) -> None:
        self._link = linked
        self._questions = self._followed = self._lines = self._calls = 0

    def behaviour(self) -> Behaviour:
        return Behaviour(lambda *question: self._answer(*question), self._link.behaviour.weight_names)

    def _on_call(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        self._calls += not is_library_file(frame.f_code.co_filename)  # a library's calls change with its releases
        return self._on_line if is_users(frame.f_code.co_filename) else None

    def _on_line(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        self._lines += event == "line"
        if self._lines + self._calls > _MOST_LINES:
            raise _TooLong
        return self._on_line

    def _answer(self, view: Record, choices: Any, bot: Record) -> Any:
        self._questions += 1
        if self._lines + self._calls > _MOST_LINES:
            return random_below(bot, len(choices))
        if self._lines + self._calls > _ENOUGH_LINES:
            return call(self._link.address, (address_of(view), address_of(choices), len(choices), address_of(bot)))
        self._followed, earlier = self._followed + 1, sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return self._link.behaviour.function(view, choices, bot)
        except _TooLong:
            return random_below(bot, len(choices))
        finally:
            sys.settrace(earlier)

    @property
    def seconds(self) -> float:
        """Estimate the seconds that all of the function's answers would take in a real run."""
        lines, calls = (count / max(self._followed, 1) for count in (self._lines, self._calls))
        if self._link.entry:
            return self._questions * (_QUESTION + lines * _LINE)
        return self._questions * (_PYTHONS_QUESTION + lines * _PYTHONS_LINE + calls * _PYTHONS_CALL)


def _mean_length(player: Player, rules: Rules, games: int) -> float:
    engine = Engine(Job(rules, (player,) * rules.players, seed=0), seated=False)
    engine.seat_players(users_code_as_python=True)
    return 1 + float(engine.play(0, engine.new_rows(games))["length"].mean())


def _counted(player: Player, rules: Rules) -> Player:
    own = {at: link(each, rules.game, at) for at, each in enumerate(player.behaviours) if not is_trusted(each.function)}
    counters = {at: _Counter(linked) for at, linked in own.items()}
    behaviours = (counters[at].behaviour() if at in own else each for at, each in enumerate(player.behaviours))
    try:
        length = _mean_length(dataclasses.replace(player, behaviours=tuple(behaviours)), rules, _GAMES)
        if len(own) == len(player.behaviours):  # its declared speed is that of random games, which may be far longer
            length /= _mean_length(dataclasses.replace(player, mistakes=1), rules, _RANDOM_GAMES)
        else:
            length = 1
    except PlaytestError:  # the real games will meet it too, and say where
        return player
    seconds = length / player.speed + sum(each.seconds for each in counters.values()) / _GAMES / cost_of(rules)
    # Rounded, since releases of Python count a few lines differently.
    return dataclasses.replace(player, counted_speed=2.0 ** -round(math.log2(seconds)))


def with_counted_speeds(players: Sequence[Player], rules: Rules) -> tuple[Player, ...]:
    """Return the players, with a counted speed for each one that has a user's code.

    Rules that run as Python take far longer than any bot, so under such rules nothing is counted.
    """
    to_count = {player.name: player for player in players if player.has_users_code and rules.game.compiles}
    counted = {name: _counted(player, rules) for name, player in to_count.items()}
    return tuple(counted.get(player.name, player) for player in players)
