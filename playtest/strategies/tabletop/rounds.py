"""Training twins for as long as `train` is asked to, a round at a time."""

import dataclasses
from typing import Self

from playtest.simulator.engine.job import fresh_seed
from playtest.simulator.engine.player import Player
from playtest.strategies.learning.trainers import Lessons
from playtest.strategies.tabletop.learner import Course, Fixture, Learner, learn_side_by_side
from playtest.strategies.tabletop.stages import RACE, Stages, has_secrets
from playtest.strategies.tabletop.weights import Twins

_LONGEST_ROUND, _FEWEST_ROUNDS = 0.5, 30
_SHARE_FOR_THE_RACE, _FIXTURES = 0.05, 24
_HEAT_OF_A_TRAINED_START = 0.3


class TwinRounds:
    def __init__(self, agent: Player, lessons: Lessons, start: Twins, seed: int, threads: int) -> None:
        rules, whole = lessons.rule_sets[0][0], sum(share for _, share in lessons.rule_sets)
        self._about, self._threads = start.about, threads
        self._seconds = min(lessons.seconds / _FEWEST_ROUNDS, _LONGEST_ROUND)
        if not start.about.get("games") and lessons.is_from_scratch:
            stages = Stages(agent, rules, seed, threads, "Trying a look-ahead")
            start = stages.start_afresh(min(_SHARE_FOR_THE_RACE * lessons.seconds, RACE))
            stages.forget_parts()
        fixtures = [
            Fixture(each, lessons.rival)
            for each, share in lessons.rule_sets
            for _ in range(max(round(_FIXTURES * share / whole), 1) if lessons.rule_sets[1:] else 1)
        ]
        heat = 0 if lessons.is_from_scratch else _HEAT_OF_A_TRAINED_START
        course = Course(agent, fixtures, heat, starts_far_sighted=lessons.is_from_scratch)
        # No counter is trained here to show which way is harder to beat, and drawing is never far behind.
        takes_best = bool(lessons.rival) or not has_secrets(rules)
        self._learners = [
            Learner(
                course,
                dataclasses.replace(weights, takes_best=takes_best),
                fresh_seed(seed, f"twin {twin}"),
                lessons.seconds,
            )
            for twin, weights in enumerate((start.weights[0], start.weights[-1]))
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    @property
    def network(self) -> Twins:
        return Twins(tuple(each.weights for each in self._learners), self._about)

    @property
    def games(self) -> int:
        return sum(each.games for each in self._learners)

    def play_round(self, progress: float) -> None:
        learn_side_by_side(self._learners, self._seconds, (progress, progress), self._threads, lambda share: None)
