"""The bots that a designer's own game gets."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.engine.player import Judge
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight, with_counter
from playtest.strategies.tabletop.facts import Sensed, sensed
from playtest.strategies.tabletop.master import JUDGE, SPACE, master
from playtest.strategies.tabletop.search import search, search_space

_BUDGET, _BUDGET_IN_PYTHON = 100, 6
# Seconds, from which the speeds are declared. A step is a turn or a choice.
_STEP, _STEP_IN_PYTHON, _CARD_DEALT, _PROBE = 5e-8, 1e-3, 1e-8, 9e-7
# In a short game it can afford to explore often, and to learn each position from the very next one.
_DETOURS, _LEAST_EXPLORING, _MOST_EXPLORING = 4, 0.04, 0.6
_HOPS, _LEAST_TRUST, _MOST_TRUST = 6, 0.2, 0.75
_CHOICES_AT_ONCE = 1000


def _master_space(facts: Sensed, asks: float, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = np.zeros(1, SPACE)
    space["rows"], space["trust"] = facts.rows, min(max(_HOPS / asks, _LEAST_TRUST), _MOST_TRUST)
    space["exploring"] = min(max(_DETOURS / asks, _LEAST_EXPLORING), _MOST_EXPLORING)
    return space


def _learners(game: TabletopGame, seconds: float) -> list[Strategy]:
    facts, asks = sensed(game), max(game.surveys[game.default_players].asks, 1)
    curriculum = Curriculum(
        facts.senses,
        Judge(JUDGE, None, slowing=1.05, worth=(1,)),
        None,
        players=dict.fromkeys(game.player_counts, 1 / len(game.player_counts)),
        varieties={},
        fixed={},
        lessons_a_round=120_000,
        steps_a_round=160,
        rate=2e-3,
        games_at_once=max(int(_CHOICES_AT_ONCE / asks), 1),
        revival=1.5e-5,
    )
    best = Strategy(
        "master",
        "has learned the game by playing itself",
        {"choose": master},
        speed=1 / seconds,
        workspace=functools.partial(_master_space, facts, asks),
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
    return [casual, *([best] if game.is_cooperative else with_counter(best))]


def roster(game: TabletopGame) -> Roster:
    """Rules that run as Python are too slow to learn from."""
    survey, budget = game.surveys[game.player_counts[0]], _BUDGET if game.compiles else _BUDGET_IN_PYTHON
    cards = sum(card.copies for card in game.deck.default) if game.deck else 0
    seconds = (2 + survey.turns + survey.asks) * (_STEP if game.compiles else _STEP_IN_PYTHON) + cards * _CARD_DEALT
    searcher = Strategy(
        "search",
        "plays each choice out at random, in deals that fit what it has seen",
        {"choose": search},
        ("budget",),
        speed=1 / (seconds * (1 + max(survey.asks * budget, survey.options) * 0.7)),
        workspace=search_space,
        stand_in={},
        effort="budget",
    )
    learners = _learners(game, seconds + survey.options * _PROBE) if game.compiles else []
    return Roster(
        (dataclasses.replace(RANDOM, speed=1 / seconds), searcher, *learners),
        default=searcher.name if learners else RANDOM.name,
        ladder=("random", "search", "master") if learners else ("random", "search"),
        levels=("casual", "search", "master") if learners else ("random",),
        weights={"budget": Weight(budget, "games played out for each choice that it makes", 0, 1, 100_000)},
        titles={"master": "best", "search": "look-ahead", "counter": "specialist"},
    )


ROSTER = roster
