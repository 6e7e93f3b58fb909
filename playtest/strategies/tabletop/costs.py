"""How long the bots take over a designer's game, from counts of their work. No clock is read.

The figures are seconds of one core, as in `simulator/tabletop/work.py`. `benchmarks/work.py` shows how near they come.
"""

from playtest.simulator.tabletop.running.chance import STRATA
from playtest.simulator.tabletop.work import Work

# A fork copies the state, and a search's fork also deals its cards afresh.
_FORK, _CELL_COPIED, _CARD_DEALT = 5e-8, 3e-10, 5e-9
_POSITION, _FEATURE, _CARD_SEEN, _OPTION = 3e-7, 7.5e-9, 7e-9, 2e-8
_FEATURE_LEARNED, _TURN_REPLAYED = 2.5e-8, 2e-7
_CARD_FOLLOWED = 1.8e-8  # in each turn, to keep the seats' observations
_FEATURES_A_CELL, _FEATURES_A_CARD, _FEATURES_BESIDES = 1.0, 0.5, 15
_DEAREST_LOOK_AHEAD = 2e-5
_LINES_READ = 2e-7


def _turn(work: Work) -> float:
    return work.seconds / (1 + work.turns) + work.cards * _CARD_FOLLOWED


def _fork(work: Work) -> float:
    """A fork plays its turn again from the start, and on average it halts a little past the middle."""
    return 0.6 * _turn(work) + _TURN_REPLAYED + _FORK + work.cells * _CELL_COPIED


def _position(work: Work) -> float:
    features = _FEATURES_BESIDES + work.cells * _FEATURES_A_CELL + work.cards * _FEATURES_A_CARD
    return _POSITION + work.cards * _CARD_SEEN + features * _FEATURE


def search_seconds(work: Work, budget: int) -> float:
    """Estimate one game of the search's. Each play-out is the rest of the game, and each option has at least two."""
    play_out = 0.5 * work.seconds + _FORK + work.cells * _CELL_COPIED + work.cards * _CARD_DEALT
    return work.seconds + max(work.asks * budget, 2 * work.options) * play_out


def _look_ahead_seconds(work: Work) -> float:
    return work.options * (_fork(work) + _position(work))


def can_afford_look_ahead(work: Work) -> bool:
    """Say whether a master that looks ahead would make enough choices in its training to learn anything."""
    return _look_ahead_seconds(work) <= _DEAREST_LOOK_AHEAD * max(work.asks, 1)


def master_seconds(work: Work) -> float:
    """Estimate one game of the master's. Until it has trained, it is as likely to look ahead as not."""
    seconds = _turn(work) * (1 + work.turns) + work.asks * _position(work) + work.options * _OPTION
    return seconds + _look_ahead_seconds(work) / 2 if can_afford_look_ahead(work) else seconds


def plan_seconds(work: Work) -> float:
    return _turn(work) * (1 + work.turns) + work.asks * _LINES_READ + work.options * _OPTION


def critic_slowing(work: Work) -> float:
    """Estimate how many times longer the master's games take with their luck measured, which is drawn in each turn."""
    forks = work.asks + STRATA * min(1 + work.turns, 1 + work.asks)
    return 1 + forks * (_fork(work) + _position(work)) / master_seconds(work)


def learning_seconds(work: Work, turns: float, steps: float, counts: tuple[int, int, int]) -> float:
    """Estimate some games of training, given also the forks, the positions and the features that the master counted."""
    forks, positions, features = counts
    playing = turns * _turn(work) + forks * _fork(work) + positions * (_POSITION + work.cards * _CARD_SEEN)
    learned = features * min(2 * steps / max(positions, 1), 1)  # only the option that was taken is learned from
    return playing + features * _FEATURE + learned * _FEATURE_LEARNED
