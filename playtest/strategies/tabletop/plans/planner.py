"""The search for a game's best simple plan, whose result is kept in the cache."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.batch.runner import Runner
from playtest.simulator.engine.job import digest, fresh_seed
from playtest.simulator.engine.player import Player, Preparation
from playtest.simulator.files.stored import structured
from playtest.simulator.jit import cache
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.trainers import Trainer, rules_key, training_lock
from playtest.strategies.tabletop import stages
from playtest.strategies.tabletop.plans.examples import examples_of
from playtest.strategies.tabletop.plans.following import space_with
from playtest.strategies.tabletop.plans.imitation import imitation_of, questions_in
from playtest.strategies.tabletop.plans.lines import Plan
from playtest.strategies.tabletop.plans.racing import Track, improved
from playtest.strategies.tabletop.weights import Twins

_LONGEST = 7.0  # seconds on each of two cores, as a master's stages are counted
_WATCHING_SHARE = 0.1
_LABEL = "Searching for a simple plan"


def _searched(teacher: Player, rules: Rules, seed: int, seconds: float, without: int, threads: int | None) -> Plan:
    try:
        with Runner(threads) as runner:
            questions = questions_in(
                examples_of(teacher, rules, seed, _WATCHING_SHARE * seconds, runner), rules, without
            )
            track, racing = Track(rules, teacher, runner), (1 - _WATCHING_SHARE) * seconds
            return improved(
                imitation_of(questions, without),
                questions,
                track,
                seed,
                racing,
                lambda share: Trainer.on_progress(0.999 * share, _LABEL),
            )
    finally:
        Trainer.on_progress(1, _LABEL)


def best_plan(trainer: Trainer[Twins], network: Twins, rules: Rules, threads: int | None, without: int = 0) -> Plan:
    """Return the plan that does best against a network. It names no option that has the code `without`."""
    key = f"plan-{digest([trainer.basis_key(rules), network.digest, without, stages.SCALE, code_version()])[:32]}"
    with training_lock:
        if stored := cache.load(key):
            return structured(json.loads(stored), Plan, "A plan in the cache")
        seconds = 2 * stages.SCALE * stages.length_beside(network, _LONGEST)
        teacher = dataclasses.replace(trainer.playing(network), control_variate=None)
        plan = _searched(teacher, rules, fresh_seed(0, network.digest), seconds, without, threads)
        cache.save(key, json.dumps(dataclasses.asdict(plan)).encode())
        return plan


@dataclass(eq=False)
class Planner:
    """A planner finds the plan that its player follows, when that player first meets some rules."""

    trainer: Trainer[Any]
    without: int = 0
    _found: dict[str, Plan] = field(default_factory=dict)

    def plan_for(self, rules: Rules, threads: int | None = None) -> Plan:
        rules = rules.at_home
        if (key := rules_key(rules)) not in self._found:
            network = self.trainer.network_for(rules, threads)
            self._found[key] = best_plan(self.trainer, network, rules, threads, self.without)
        return self._found[key]

    def _prepare(self, rules: Rules, threads: int | None) -> Preparation:
        self.plan_for(rules, threads)
        return self.trainer.prepare(rules, threads)

    def _workspace(self, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return space_with(self.plan_for(rules), rules, weights)

    def seated(self, player: Player) -> Player:
        """Return a player that follows plans, made to follow this planner's."""
        parts = f"{player.parts} without {self.without}"
        return dataclasses.replace(
            player, workspace=self._workspace, prepare=self._prepare, practise=None, has_twins=False, parts=parts
        )


def with_planner(player: Player, trainer: Trainer[Any]) -> Player:
    return Planner(trainer).seated(player)
