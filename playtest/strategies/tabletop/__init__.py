"""The bots that a designer's own game gets."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.engine.player import Judge
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.simulator.tabletop.work import Work, usual_work
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight, with_counter
from playtest.strategies.tabletop.facts import Sensed, sensed
from playtest.strategies.tabletop.master import JUDGE, SPACE, master
from playtest.strategies.tabletop.search import search, search_space

_BUDGET, _BUDGET_IN_PYTHON = 100, 6
# Seconds, as in `tabletop/work.py`. A fork copies the state, and a probe also tells the network what it sees.
_FORK, _CELL_COPIED, _CARD_DEALT = 5e-8, 3e-10, 5e-9
_PROBE, _CELL_SEEN, _CARD_SEEN = 2.5e-7, 1e-9, 6e-9
_LESSONS_A_ROUND, _STEPS_A_ROUND, _SECONDS_A_ROUND = 120_000, 160, 1.5
# In a short game it can afford to explore often, and to learn each position from the very next one.
_DETOURS, _LEAST_EXPLORING, _MOST_EXPLORING = 4, 0.04, 0.6
_HOPS, _LEAST_TRUST, _MOST_TRUST = 6, 0.2, 0.75
_CHOICES_AT_ONCE = 1000
_FEWEST_LESSONS, _FEWEST_STEPS = 12, 8


def _master_space(facts: Sensed, asks: float, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = np.zeros(1, SPACE)
    space["rows"], space["trust"] = facts.rows, min(max(_HOPS / asks, _LEAST_TRUST), _MOST_TRUST)
    space["exploring"] = min(max(_DETOURS / asks, _LEAST_EXPLORING), _MOST_EXPLORING)
    return space


def _search_seconds(work: Work, budget: int) -> float:
    """For a game. Each play-out is the rest of it, and there is at least one for each option in each stage."""
    play_out = 0.5 * work.seconds + _FORK + work.cells * _CELL_COPIED + work.cards * _CARD_DEALT
    return work.seconds + max(work.asks * budget, 2 * work.options) * play_out


def _master_seconds(work: Work) -> float:
    """For a game. Each option is played from the start of its turn."""
    probe = 0.6 * work.seconds / (1 + work.turns) + _PROBE + work.cells * _CELL_SEEN + work.cards * _CARD_SEEN
    return work.seconds + work.options * probe


def _learners(game: TabletopGame, work: Work) -> list[Strategy]:
    """A game that is slow to learn from gets shorter rounds, so that its training takes about as long as any other."""
    facts, asks, seconds = sensed(game), max(game.surveys[game.default_players].asks, 1), _master_seconds(work)
    share = min(_SECONDS_A_ROUND / (_LESSONS_A_ROUND * seconds / max(work.asks, 1)), 1)
    curriculum = Curriculum(
        facts.senses,
        Judge(JUDGE, None, slowing=1.05, worth=(1,)),
        None,
        players=dict.fromkeys(game.player_counts, 1 / len(game.player_counts)),
        varieties={},
        fixed={},
        lessons_a_round=max(int(share * _LESSONS_A_ROUND), _FEWEST_LESSONS),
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
