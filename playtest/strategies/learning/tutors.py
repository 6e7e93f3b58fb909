"""Giving a learned bot its network: the one in a user's file, or the shipped one, trained on if the rules are new."""

import dataclasses
import functools
import threading
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playtest.simulator.batch.provenance import code_version
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import digest
from playtest.simulator.engine.player import Player, Preparation
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import cache
from playtest.simulator.model.options import spell
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.learning.trained import Trained, unpacked
from playtest.strategies.learning.training import FURTHER_RATE, Course, Training
from playtest.strategies.learning.trials import Trial, trial

STAGES = (80, 160, 320)
"""Rounds of training. A further stage follows only while a hand-written bot is still ahead."""
TRIAL_SECONDS = 3

_shipped: dict[str, Trained] = {}
_training = threading.RLock()


def shipped(curriculum: Curriculum, game: str) -> Trained:
    if game not in _shipped:
        _shipped.setdefault(game, unpacked(curriculum.shipped.read_bytes(), game, curriculum.senses))
    return _shipped[game]


def basis_key(curriculum: Curriculum, rules: Rules) -> str:
    """Equal for rules that one network serves."""
    basis = curriculum.basis(rules)
    return digest([basis.game.name, basis.values, basis.deck])[:16]


def _space_with(network: Trained, pupil: Player, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    assert pupil.workspace
    space = pupil.workspace(rules, weights)
    network.install(space[0]["brain"]["network"])
    return space


def playing(pupil: Player, network: Trained) -> Player:
    workspace = functools.partial(_space_with, network, pupil)
    return dataclasses.replace(pupil, name="the network", workspace=workspace, parts=network.digest)


def _tell(text: str) -> None:
    warnings.warn(text, PlaytestWarning, stacklevel=1)


@dataclass(eq=False)
class Tutor:
    """It travels with its player, and so do the networks that it has been given or has trained."""

    curriculum: Curriculum
    pupil: Player
    """The bot with no network yet."""
    rivals: Callable[[Rules], Sequence[Player]]
    """The best hand-written bots for some rules."""
    given: Trained | None = None
    trained: dict[str, Trained] = field(default_factory=dict)

    def workspace(self, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return _space_with(self.network(rules), self.pupil, rules, weights)

    def network(self, rules: Rules, threads: int | None = None) -> Trained:
        if self.given or not self.curriculum.novelties(rules):
            return self.given or shipped(self.curriculum, rules.game.name)
        key = f"network-{digest([basis_key(self.curriculum, rules), STAGES, code_version()])[:32]}"
        with _training:
            if key not in self.trained:
                if stored := cache.load(key):
                    self.trained[key] = unpacked(stored, rules.game.name, self.curriculum.senses)
                else:
                    self.trained[key] = self._train_on(rules, threads or available_cores())
                    cache.save(key, self.trained[key].content)
            return self.trained[key]

    def prepare(self, rules: Rules, threads: int | None) -> Preparation:
        network = self.network(rules, threads)
        if not self.given and not self.curriculum.novelties(rules):
            return Preparation()
        files = {f"network-{network.digest[:12]}.net": network.content}
        return Preparation(self._misfit(rules) if self.given else self._account(rules, network), files)

    def _misfit(self, rules: Rules) -> str:
        about = self.given.about if self.given else {}
        if basis_key(self.curriculum, rules) in about.get("bases", ()):
            return ""
        if about.get("widely") and not self.curriculum.novelties(rules):
            return ""
        problem = f"The network in {self.pupil.name} was not trained for these rules with {rules.players} players"
        _tell(text := f"{problem}, and may play them badly. Train another, or use -s master, which follows edits.")
        return text

    def _subject(self, rules: Rules) -> str:
        novelties = self.curriculum.novelties(rules)
        words = [f"{name} = {spell(rules.values[name])}" if name in rules.values else name for name in novelties]
        return f"{', '.join(words)} with {rules.players} players"

    def _account(self, rules: Rules, network: Trained) -> str:
        about, hardest = network.about, Trial(**network.about["trial"])
        text = f"master trained on for {self._subject(rules)}: {about['games']:,} games, in {about['seconds']} seconds."
        text += f" It then won {hardest.text}."
        if hardest.estimate < hardest.fair_share:
            verdict = "is" if hardest.high < hardest.fair_share else "may be"
            _tell(text := f"{text} So it {verdict} weaker than {hardest.strategy} here: `train` can go on for longer.")
        return text

    def _train_on(self, rules: Rules, threads: int) -> Trained:
        """Nothing here depends on the clock or the threads, so every machine ends with the same network."""
        basis, key = self.curriculum.basis(rules), basis_key(self.curriculum, rules)
        course, seed = Course(self.curriculum, self.pupil, [(basis, 1)], FURTHER_RATE), int(key[:12], 16)
        with Training(course, shipped(self.curriculum, rules.game.name), seed, threads) as training:
            training.play_round(0)  # which may compile
            started = time.monotonic()
            for rounds in STAGES:
                self._train_stage(training, rounds, rules)
                learned = playing(self.pupil, training.network)
                trials = [trial(learned, rival, basis, seed, TRIAL_SECONDS, threads) for rival in self.rivals(basis)]
                hardest = min(trials, key=lambda each: each.estimate - each.fair_share)
                if hardest.estimate >= hardest.fair_share:
                    break
        about = {"game": rules.game.name, "bases": [key], "games": training.games, "trial": dataclasses.asdict(hardest)}
        return dataclasses.replace(training.network, about={**about, "seconds": round(time.monotonic() - started)})

    def _train_stage(self, training: Training, rounds: int, rules: Rules) -> None:
        started, timed = time.monotonic(), min(rounds, 4)
        for done in range(rounds):
            training.play_round(done / rounds)
            if done + 1 == timed:
                seconds = 5 * round((time.monotonic() - started) * rounds / timed / 5 + 1)
                _tell(
                    f"master is new to {self._subject(rules)}, so it is training on for about {seconds} seconds."
                    " The result is kept for next time."
                )
