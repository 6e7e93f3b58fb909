"""The training that a learned bot runs by itself when it meets new rules.

It goes in stages, tells the user how long the wait will be, and resumes after Ctrl-C.
"""

import dataclasses
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtest.simulator.engine.player import Player
from playtest.simulator.jit import cache
from playtest.strategies.learning.evaluation import Evaluation, evaluate
from playtest.strategies.learning.trained import Trained
from playtest.strategies.learning.trainers import Trainer, tell
from playtest.strategies.learning.training import WARM_UP, Course, Training

STAGES = (80, 160, 320)
"""Each stage has this many rounds. A further stage follows only while a hand-written bot is still ahead."""
EVALUATION_SECONDS = 3
_TIMED_ROUNDS = 3


@dataclass(frozen=True)
class AutoTraining:
    """The network does not depend on the clock or on the number of threads, so every machine ends with the same one."""

    course: Course
    """The course has a single set of rules."""
    rivals: Sequence[Player]
    """The network is evaluated against each of these after every stage."""
    subject: str
    """Messages describe the rules in these words."""
    basis_key: str
    """This identifies the rules in the network's file, and seeds the training."""
    threads: int
    playing: Callable[[Trained], Player]
    """This returns the agent as a player that plays from a network."""

    @property
    def _seed(self) -> int:
        return int(self.basis_key[:12], 16)

    def run(self, start: Trained, checkpoint_key: str) -> Trained:
        """Train from the network `start`, and return the result with a record of its training.

        After Ctrl-C, the cache holds the training so far under `checkpoint_key`, and the next run resumes from there.
        """
        with Training(self.course, start, self._seed, self.threads) as training:
            if checkpoint := cache.load(checkpoint_key):
                training.resume(checkpoint)
            else:
                training.play_round(0)  # which may compile
            started = time.monotonic()
            try:
                hardest = self._train_stages(training)
            except KeyboardInterrupt:
                if cache.save(checkpoint_key, training.saved()):
                    tell("The training so far is kept: repeat the command to go on.")
                raise
        cache.drop(checkpoint_key)
        about = {
            "game": self.course.rule_sets[0][0].game.name,
            "against": self.course.only_rival.name if self.course.only_rival else None,
            "bases": [self.basis_key],
            "games": training.games,
            "trial": dataclasses.asdict(hardest),
            "seconds": round(time.monotonic() - started),
        }
        return dataclasses.replace(training.network, about=about)

    def _train_stages(self, training: Training) -> Evaluation:
        """Train until no further stage is needed or left, and return the last evaluation against the hardest rival."""
        name, end = self.course.agent.name, 1
        opening = f"{name} is new to {self.subject}"
        if self.course.rival and self.course.with_self_play:
            opening = f"{name} is beaten by {self.course.rival.name} at {self.subject}"
        for rounds in STAGES:
            end += rounds
            if training.rounds > end:  # it was interrupted in a later stage
                continue
            self._train_stage(training, rounds, end, opening)
            hardest = self._evaluate(training.network)
            if self._is_enough(hardest):
                break
            opening = f"{name} is still behind {hardest.strategy}"
        return hardest

    def _train_stage(self, training: Training, rounds: int, end: int, opening: str) -> None:
        """Train until there have been `end` rounds in all. Announce the wait once some full rounds have been timed."""
        times: list[float] = []
        while training.rounds < end:
            is_timed, started = training.rounds >= WARM_UP or end <= WARM_UP, time.monotonic()
            training.play_round(1 - (end - training.rounds) / rounds)
            Trainer.on_progress(1 - (end - training.rounds) / rounds, f"Training {self.course.agent.name}")
            if is_timed and len(times) < _TIMED_ROUNDS:
                times.append(time.monotonic() - started)
                if len(times) == _TIMED_ROUNDS or training.rounds == end:
                    self._announce_wait(opening, (end - training.rounds) * statistics.median(times))

    def _announce_wait(self, opening: str, training_seconds: float) -> None:
        """Tell the user how long the rest of the stage and its evaluation will take, to two significant digits."""
        seconds = training_seconds + len(self.rivals) * EVALUATION_SECONDS / self.threads
        rounded = float(f"{seconds:.2g}")
        tell(f"{opening}, so it is training on for about {rounded:.0f} more seconds. The result is kept for next time.")

    def _evaluate(self, network: Trained) -> Evaluation:
        """Play the network against each rival, and return the evaluation in which it did worst."""
        learned, rules = self.playing(network), self.course.rule_sets[0][0]
        evaluations = [
            evaluate(learned, rival, rules, self._seed, EVALUATION_SECONDS, self.threads) for rival in self.rivals
        ]
        return min(evaluations, key=lambda each: each.estimate - each.fair_share)

    def _is_enough(self, hardest: Evaluation) -> bool:
        """Say whether the training can stop. A course with a rival always stops after one stage."""
        if self.course.rival:
            return True
        return hardest.estimate >= hardest.fair_share
