"""Giving a learned bot its network: the one in a user's file, or the shipped one, trained on if the rules are new."""

import dataclasses
import functools
import statistics
import threading
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import digest
from playtest.simulator.engine.player import Player, Preparation
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.jit import cache
from playtest.simulator.model.options import spell
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.learning.evaluation import Evaluation, evaluate
from playtest.strategies.learning.trained import Trained, read_network, unpacked, untrained
from playtest.strategies.learning.training import FURTHER_PACE, WARM_UP, Course, Training, space_with

STAGES = (80, 160, 320)
"""Rounds of training. A further stage follows only while a hand-written bot is still ahead."""
EVALUATION_SECONDS = 3
_TIMED_ROUNDS = 3

_shipped = functools.cache(read_network)
_training = threading.RLock()


def basis_key(curriculum: Curriculum, rules: Rules) -> str:
    """Equal for rules that one network serves."""
    basis = curriculum.basis(rules)
    version = basis.game.generated.version if basis.game.generated else ""
    return digest([basis.game.name + version, basis.values, basis.deck])[:16]


def playing(agent: Player, network: Trained) -> Player:
    workspace = functools.partial(space_with, network, agent)
    return dataclasses.replace(agent, name="the network", workspace=workspace, parts=network.digest)


def _tell(text: str) -> None:
    warnings.warn(text, PlaytestWarning, stacklevel=1)


@dataclass(eq=False)
class Trainer:
    """It travels with its player, and so do the networks that it has been given or has trained."""

    curriculum: Curriculum
    agent: Player
    """The bot with no network yet."""
    rivals: Callable[[Rules], Sequence[Player]]
    """The best hand-written bots for some rules."""
    adversary: "Trainer | None" = None
    """The learned bot that this one learns only to beat, from that one's own network."""
    given: Trained | None = None
    _ready: dict[str, tuple[Trained, Preparation]] = field(default_factory=dict)  # by rules
    _trained: dict[str, Trained] = field(default_factory=dict)  # by basis

    def workspace(self, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return space_with(self._prepared(rules, None)[0], self.agent, rules, weights)

    def prepare(self, rules: Rules, threads: int | None) -> Preparation:
        return self._prepared(rules, threads)[1]

    def must_train(self, rules: Rules) -> bool:
        return not self.given and (not self.curriculum.folder or bool(self.curriculum.novelties(rules.at_home)))

    @property
    def pace(self) -> float:
        """For training on from the shipped network."""
        return FURTHER_PACE if self.curriculum.folder else 1.0

    @property
    def _further(self) -> str:
        return " on" * bool(self.curriculum.folder)

    def shipped(self, game: str) -> Trained:
        """One that knows nothing, if none is shipped."""
        if not self.curriculum.folder:
            return untrained(self.curriculum.feature_set, 0, {})
        return _shipped(self.curriculum.folder / f"{self.agent.name}.net", game, self.curriculum.feature_set)

    def _prepared(self, rules: Rules, threads: int | None) -> tuple[Trained, Preparation]:
        rules = rules.at_home
        key = digest([rules.values, rules.deck_is_edited and rules.deck])
        if key not in self._ready:
            with _training:
                self._ready[key] = self._ready.get(key) or self._get_ready(rules, threads or available_cores())
        return self._ready[key]

    def _get_ready(self, rules: Rules, threads: int) -> tuple[Trained, Preparation]:
        novelties = self.curriculum.novelties(rules)
        if not self.given and not novelties and self.curriculum.folder:
            return self.shipped(rules.game.name), Preparation()
        words = [f"{name} = {spell(rules.values[name])}" if name in rules.values else name for name in novelties]
        subject = f"{', '.join(words) or rules.game.title} with {rules.players} player{'s' * (rules.players > 1)}"
        network = self.given or self._trained_on(rules, subject, threads)
        note = self._misfit(rules, bool(novelties)) if self.given else self._account(subject, network)
        return network, Preparation(note, {f"network-{network.digest[:12]}.net": network.content})

    def _trained_on(self, rules: Rules, subject: str, threads: int) -> Trained:
        key = f"network-{digest([self.agent.name, basis_key(self.curriculum, rules), STAGES, code_version()])[:32]}"
        if key not in self._trained:
            if stored := cache.load(key):
                self._trained[key] = unpacked(stored, rules.game.name, self.curriculum.feature_set)
            else:
                self._trained[key] = self._train_on(rules, subject, threads, f"{key}-interrupted")
                cache.save(key, self._trained[key].content)
        return self._trained[key]

    def _misfit(self, rules: Rules, is_novel: bool) -> str:
        about = self.given.about if self.given else {}
        if basis_key(self.curriculum, rules) in about.get("bases", ()):
            return ""
        if about.get("widely") and not is_novel:
            return ""
        problem = f"The network in {self.agent.name} was not trained for these rules with {rules.players} players"
        _tell(text := f"{problem}, and may play them badly. Train another, or use -s master, which follows edits.")
        return text

    def _account(self, subject: str, network: Trained) -> str:
        about, hardest = network.about, Evaluation(**network.about["trial"])
        text = f"{self.agent.name} trained{self._further} for {subject}: {about['games']:,} games,"
        text += f" in {about['seconds']} seconds. It then won {hardest.text}."
        if hardest.estimate < hardest.fair_share and not self.adversary:
            verdict = "is" if hardest.high < hardest.fair_share else "may be"
            _tell(text := f"{text} So it {verdict} weaker than {hardest.strategy} here: `train` can go on for longer.")
        return text

    def _beginning(self, rules: Rules, threads: int) -> tuple[Trained, Player | None]:
        """The network to start from, and the only rival, if there is one."""
        if not self.adversary:
            return self.shipped(rules.game.name), None
        network, name = self.adversary._prepared(rules, threads)[0], self.adversary.agent.name
        rival = dataclasses.replace(playing(self.adversary.agent, network), name=name)
        return dataclasses.replace(network, about={"against": name}), rival

    def _train_on(self, rules: Rules, subject: str, threads: int, draft: str) -> Trained:
        """Nothing here depends on the clock or the threads, so every machine ends with the same network.

        After Ctrl-C, the cache holds the training so far under the key `draft`.
        """
        basis, key = self.curriculum.basis(rules), basis_key(self.curriculum, rules)
        (start, adversary), seed = self._beginning(rules, threads), int(key[:12], 16)
        pace, rivals = (FURTHER_PACE, [adversary]) if adversary else (self.pace, self.rivals(basis))
        course = Course(self.curriculum, self.agent, [(basis, 1)], pace, rival=adversary)
        with Training(course, start, seed, threads) as training:
            if saved := cache.load(draft):
                training.resume(saved)
            else:
                training.play_round(0)  # which may compile
            started = time.monotonic()
            try:
                hardest = self._train_stages(training, f"{self.agent.name} is new to {subject}", rivals, seed, threads)
            except KeyboardInterrupt:
                if cache.save(draft, training.saved()):
                    _tell("The training so far is kept: repeat the command to go on.")
                raise
        cache.drop(draft)
        about: dict[str, object] = {"game": rules.game.name, "against": adversary and adversary.name, "bases": [key]}
        about |= {"games": training.games, "trial": dataclasses.asdict(hardest)}
        return dataclasses.replace(training.network, about={**about, "seconds": round(time.monotonic() - started)})

    def _train_stages(
        self, training: Training, opening: str, rivals: Sequence[Player], seed: int, threads: int
    ) -> Evaluation:
        """Returns the last trial against the hardest rival."""
        rules, end = training.course.rule_sets[0][0], 1
        for rounds in STAGES:
            end += rounds
            if training.rounds > end:  # it was interrupted in a later stage
                continue
            self._train_stage(training, rounds, end, opening, len(rivals) * EVALUATION_SECONDS / threads)
            learned = playing(self.agent, training.network)
            evaluations = [evaluate(learned, rival, rules, seed, EVALUATION_SECONDS, threads) for rival in rivals]
            hardest = min(evaluations, key=lambda each: each.estimate - each.fair_share)
            # A trial against a designer's slow search is too rough to act on, unless it is clear.
            if self.adversary or (hardest.estimate if self.curriculum.folder else hardest.high) >= hardest.fair_share:
                break
            opening = f"{self.agent.name} is still behind {hardest.strategy}"
        return hardest

    def _train_stage(self, training: Training, rounds: int, end: int, opening: str, evaluation_seconds: float) -> None:
        """Until the training has had `end` rounds in all. The wait is told once some full rounds have been timed."""
        times: list[float] = []
        while training.rounds < end:
            is_timed, started = training.rounds >= WARM_UP or end <= WARM_UP, time.monotonic()
            training.play_round(1 - (end - training.rounds) / rounds)
            times += [time.monotonic() - started] if is_timed else []
            if is_timed and len(times) <= _TIMED_ROUNDS and (len(times) == _TIMED_ROUNDS or training.rounds == end):
                seconds = (end - training.rounds) * statistics.median(times) + evaluation_seconds
                _tell(
                    f"{opening}, so it is training{self._further} for about {float(f'{seconds:.2g}'):.0f} more seconds."
                    " The result is kept for next time."
                )
