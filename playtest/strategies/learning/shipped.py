"""The trainer of a bot whose network ships with its game, and trains on from there when the rules are new to it."""

import dataclasses
import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from playtest.simulator.engine.job import digest
from playtest.simulator.engine.player import Player, Preparation
from playtest.simulator.jit import cache
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import spell
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning import auto_training
from playtest.strategies.learning.auto_training import AutoTraining
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.learning.evaluation import Evaluation
from playtest.strategies.learning.trained import Trained, read_network, unpacked, untrained
from playtest.strategies.learning.trainers import (
    COUNTER,
    SECOND_MASTER,
    Lessons,
    Trainer,
    file_of,
    key_of_contest,
    may_have_changed,
    tell,
)
from playtest.strategies.learning.training import FURTHER_PACE, Course, Training, space_with

SHIPPED_RIVALS = {COUNTER: "counter.net", SECOND_MASTER: "second.net"}
"""These networks lie beside a shipped master, to check it."""

_read_once = functools.cache(read_network)


@dataclass(eq=False, kw_only=True)
class ShippedTrainer(Trainer[Trained]):
    curriculum: Curriculum

    def unpack(self, content: bytes, game: Game) -> Trained:
        return unpacked(content, game.name, self.curriculum.feature_set)

    def space_with(self, network: Trained, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return space_with(network, self.agent, rules, weights)

    def basis_key(self, rules: Rules) -> str:
        basis = self.curriculum.basis(rules)
        return digest([basis.game.name, basis.values, basis.deck])[:16]

    def must_train(self, rules: Rules) -> bool:
        return not self.given and bool(self.curriculum.novelties(rules.at_home))

    def player_shares(self, game: Game) -> dict[int, float]:
        return dict(self.curriculum.players)

    def untrained(self, seed: int) -> Trained:
        return untrained(self.curriculum.feature_set, seed, {})

    def shipped(self, game: Game, file: str = "") -> Trained:
        path = self.curriculum.folder / (file or f"{self.agent.name}.net")
        return _read_once(path, game.name, self.curriculum.feature_set)

    def rounds(self, lessons: Lessons, start: Trained, seed: int, threads: int) -> Training:
        pace = 1.0 if lessons.is_from_scratch else FURTHER_PACE
        course = Course(self.curriculum, self.agent, lessons.rule_sets, pace, lessons.widely, lessons.rival)
        return Training(course, start, seed, threads)

    def _suits(self, network: Trained, rules: Rules) -> bool:
        has_practised = network.about.get("widely") and not self.curriculum.novelties(rules)
        return bool(has_practised) or super()._suits(network, rules)

    def _found(self, rules: Rules, threads: int) -> tuple[Trained, Preparation]:
        if not self.curriculum.novelties(rules):
            return self.shipped(rules.game), Preparation()
        network = self._trained_on(rules, threads)
        return network, Preparation(self._account(rules, network), file_of(network))

    def _contests(self, network: Trained, rules: Rules, threads: int) -> list[tuple[Trained, Player]]:
        """The shipped rivals play as they are under any rules, since training each would triple the wait."""
        return [(network, self.playing(self.shipped(rules.game, file), name)) for name, file in SHIPPED_RIVALS.items()]

    def _trained_against(self, network: Trained, rival: Player, rules: Rules, threads: int) -> Trained:
        key = f"network-{digest([key_of_contest(network, rival, rules), auto_training.STAGES])[:32]}"
        if may_have_changed(rival):
            cache.drop(key)
        course = Course(self.curriculum, self.agent, [(rules, 1)], FURTHER_PACE, rival=rival, with_self_play=True)
        training = AutoTraining(course, [rival], self._subject(rules), self.basis_key(rules), threads, self.playing)
        return self._cached(key, rules.game, lambda: training.run(network, f"{key}-interrupted"))

    def _subject(self, rules: Rules) -> str:
        """Describe the rules for a message, by what is new in them."""
        novelties = self.curriculum.novelties(rules)
        words = [f"{name} = {spell(rules.values[name])}" if name in rules.values else name for name in novelties]
        return f"{', '.join(words) or rules.game.title} with {rules.players} players"

    def _trained_on(self, rules: Rules, threads: int) -> Trained:
        key = f"network-{digest([self.agent.name, self.basis_key(rules), auto_training.STAGES, code_version()])[:32]}"
        return self._cached(key, rules.game, lambda: self._train_on(rules, threads, f"{key}-interrupted"))

    def _account(self, rules: Rules, network: Trained) -> str:
        """Return a note on how the training went, and warn if the network ended behind a hand-written bot."""
        about, hardest = network.about, Evaluation(**network.about["trial"])
        text = f"{self.agent.name} trained on for {self._subject(rules)}: {about['games']:,} games,"
        text += f" in {about['seconds']} seconds. It then won {hardest.text}."
        if hardest.estimate < hardest.fair_share and not self.adversary:
            verdict = "is" if hardest.high < hardest.fair_share else "may be"
            tell(text := f"{text} So it {verdict} weaker than {hardest.strategy} here: `train` can go on for longer.")
        return text

    def _beginning(self, rules: Rules, threads: int) -> tuple[Trained, Player | None]:
        """Return the network to start from, and the only rival if there is one."""
        if not self.adversary:
            return self.shipped(rules.game), None
        network, name = self.adversary.network_for(rules, threads), self.adversary.agent.name
        return dataclasses.replace(network, about={"against": name}), self.adversary.playing(network, name)

    def _train_on(self, rules: Rules, threads: int, checkpoint_key: str) -> Trained:
        basis = self.curriculum.basis(rules)
        start, adversary = self._beginning(rules, threads)
        course = Course(self.curriculum, self.agent, [(basis, 1)], FURTHER_PACE, rival=adversary)
        rivals = [adversary] if adversary else self.rivals(basis)
        training = AutoTraining(course, rivals, self._subject(rules), self.basis_key(rules), threads, self.playing)
        return training.run(start, checkpoint_key)
