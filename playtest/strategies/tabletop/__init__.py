"""The bots that a designer's own game gets."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.engine.player import ControlVariate
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.simulator.tabletop.work import Work, usual_work
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight, with_counter
from playtest.strategies.tabletop.features import Encoding, encoding_of
from playtest.strategies.tabletop.master import CRITIC, SPACE, master
from playtest.strategies.tabletop.search import search, search_space

_BUDGET, _BUDGET_IN_PYTHON = 100, 6
# Seconds, as in `tabletop/work.py`. A fork copies the state, and a look-ahead also lists its afterstate's features.
_FORK, _CELL_COPIED, _CARD_DEALT = 5e-8, 3e-10, 5e-9
_AFTERSTATE, _CELL_SEEN, _CARD_SEEN = 2.5e-7, 1e-9, 6e-9
_SAMPLES_A_ROUND, _STEPS_A_ROUND, _SECONDS_A_ROUND = 120_000, 160, 1.5
# In a short game it can afford to explore often, and to learn each position from the very next one.
_EXPLORATIONS, _LEAST_EXPLORING, _MOST_EXPLORING = 4, 0.04, 0.6
_HOPS, _LEAST_BOOTSTRAPPING, _MOST_BOOTSTRAPPING = 6, 0.2, 0.75
_CHOICES_AT_ONCE = 1000
_FEWEST_SAMPLES, _FEWEST_STEPS = 12, 8


def _master_space(features: Encoding, asks: float, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = np.zeros(1, SPACE)
    space["rows"], space["bootstrapping"] = (
        features.rows,
        min(max(_HOPS / asks, _LEAST_BOOTSTRAPPING), _MOST_BOOTSTRAPPING),
    )
    space["exploring"] = min(max(_EXPLORATIONS / asks, _LEAST_EXPLORING), _MOST_EXPLORING)
    return space


def _search_seconds(work: Work, budget: int) -> float:
    """Estimate the seconds that the search takes for one game.

    Each play-out is the rest of the game, and there is at least one for each option in each stage.
    """
    play_out = 0.5 * work.seconds + _FORK + work.cells * _CELL_COPIED + work.cards * _CARD_DEALT
    return work.seconds + max(work.asks * budget, 2 * work.options) * play_out


def _master_seconds(work: Work) -> float:
    """Estimate the seconds that the master takes for one game. Each option is played from the start of its turn."""
    afterstate = 0.6 * work.seconds / (1 + work.turns) + _AFTERSTATE + work.cells * _CELL_SEEN + work.cards * _CARD_SEEN
    return work.seconds + work.options * afterstate


def _learners(game: TabletopGame, work: Work) -> list[Strategy]:
    """List the strategies that play from a network.

    A game that is slow to learn from gets shorter rounds, so that its training takes about as long as any other.
    """
    features, asks, seconds = encoding_of(game), max(game.surveys[game.default_players].asks, 1), _master_seconds(work)
    share = min(_SECONDS_A_ROUND / (_SAMPLES_A_ROUND * seconds / max(work.asks, 1)), 1)
    curriculum = Curriculum(
        features.feature_set,
        ControlVariate(CRITIC, None, slowing=1.05, worth=(1,)),
        None,
        players=dict.fromkeys(game.player_counts, 1 / len(game.player_counts)),
        varieties={},
        fixed={},
        samples_a_round=max(int(share * _SAMPLES_A_ROUND), _FEWEST_SAMPLES),
        steps_a_round=max(int(share * _STEPS_A_ROUND), _FEWEST_STEPS),
        rate=2e-3,
        games_at_once=max(int(share * _CHOICES_AT_ONCE / asks), 1),
        revival=1.5e-5,
    )
    best = Strategy(
        "master",
        "has learned the game by playing itself",
        {"choose": master},
        speed=1 / seconds,
        workspace=functools.partial(_master_space, features, asks),
        stand_in={},
        curriculum=curriculum,
    )
    casual = dataclasses.replace(
        best,
        name="casual",
        description="master, with one choice in four at random",
        preset={"mistakes": 0.25},
        borrows=best.name,
    )
    return [casual, *([best] if game.objective.is_cooperative else with_counter(best))]


def roster(game: TabletopGame) -> Roster:
    """Return the game's roster. It has no learned bots if the rules run as Python, which is too slow to learn from."""
    work, budget = usual_work(game), _BUDGET if game.compiles else _BUDGET_IN_PYTHON
    searcher = Strategy(
        "search",
        "plays each choice out at random, in deals that fit what it has seen",
        {"choose": search},
        ("budget",),
        speed=1 / _search_seconds(work, budget),
        workspace=search_space,
        stand_in={},
        effort="budget",
    )
    learners = _learners(game, work) if game.compiles else []
    return Roster(
        (dataclasses.replace(RANDOM, speed=1 / work.seconds), searcher, *learners),
        default=searcher.name if learners else RANDOM.name,
        ladder=("random", "search", "master") if learners else ("random", "search"),
        levels=("casual", "search", "master") if learners else ("random",),
        weights={"budget": Weight(budget, "games played out for each choice that it makes", 0, 1, 100_000)},
        titles={"master": "best", "search": "look-ahead", "counter": "specialist"},
    )


ROSTER = roster
