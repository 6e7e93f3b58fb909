"""How long a game's parts take to simulate, from counts of what its rules do in random games.

No clock is read, so the runs that are sized by this are the same on every machine. `benchmarks/work.py` shows how near
the seconds for each kind of work come to real ones.
"""

import functools
from dataclasses import dataclass

from playtest.simulator.engine.job import digest
from playtest.simulator.jit.interrupts import interruptibly
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.auditing.compiled_play import CompiledPlay, TurnFailed
from playtest.simulator.tabletop.auditing.survey import Survey, survey_of
from playtest.simulator.tabletop.configuring import Configurer
from playtest.simulator.tabletop.writing.layout import Layout

_MOVE, _MOVE_IN_PYTHON = 3e-8, 1e-3  # a turn or a choice
_STEP, _LIST_WORD, _CARD, _CELL = 3e-9, 1e-9, 1e-8, 2e-10
_SHARE_OF_AN_AUDIT = 0.25


@dataclass(frozen=True)
class Work:
    """These figures say how much work one random game takes, on average."""

    turns: float
    asks: float
    options: float
    seconds: float
    """This is the estimated time to play the game, apart from its bots."""
    cards: int
    cells: int
    """This counts the numbers in the game's State."""


def _work(layout: Layout, rules: Rules, survey: Survey, play: CompiledPlay | None) -> Work:
    cards = layout.card_count(rules.deck, rules.players)
    cells = sum(each.shape.width * (rules.players if each.shape.per_seat else 1) for each in layout.numbers)
    seconds = (2 + survey.turns + survey.asks) * (_MOVE if play else _MOVE_IN_PYTHON) + cards * _CARD + cells * _CELL
    if play:
        seconds += (play.steps * _STEP + play.list_words * _LIST_WORD) / survey.games
    return Work(survey.turns, survey.asks, survey.options, seconds, cards, cells)


def _counted(game: Game, configurer: Configurer, rules: Rules) -> Work:
    """Count the work in random games under these rules, or else fall back on the audit's survey.

    Rules that run as Python are too slow to survey again, and those that fail will say so in the real games.
    """
    layout, audited = configurer.settings.layout, configurer.surveys[rules.players]
    if not game.compiles:
        return _work(layout, rules, audited, None)
    write = functools.partial(configurer.settings.write, values=rules.values, deck=rules.deck)
    with CompiledPlay(game, configurer.as_python, write, rules.players) as play:
        try:
            survey = interruptibly(functools.partial(survey_of, play, _SHARE_OF_AN_AUDIT))
        except TurnFailed:
            survey = audited
    return _work(layout, rules, survey, play)


_known: dict[tuple[Game, str], Work] = {}


def work_of(rules: Rules) -> Work:
    """Return the work of a game under these rules. A study's small variation counts as the rules that it came from."""
    rules, game = rules.at_home, rules.game
    assert isinstance(game.configure, Configurer)
    key = game, digest([rules.values, rules.deck_is_edited and rules.deck])
    if key not in _known:
        _known[key] = _counted(game, game.configure, rules)
    return _known[key]


def usual_work(game: Game) -> Work:
    """Return the work with the default rules and the fewest players, for which bots' speeds are declared."""
    values = {name: option.default for name, option in game.option_by_name.items()}
    return work_of(Rules(game, {**values, "players": game.player_counts[0]}, game.deck.default if game.deck else ()))


def cost(rules: Rules) -> float:
    """Return how many times longer than usual a game takes under these rules.

    A bot's time grows with the game's, and with the options that it has to weigh.
    """
    work, usual = work_of(rules), usual_work(rules.game)
    return max(work.seconds / usual.seconds, (1 + work.options) / (1 + usual.options))
