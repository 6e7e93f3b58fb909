"""Finding a learned bot's network for some rules: a user's file, the shipped one, or one that was trained for them."""

import dataclasses
import functools
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import Job, digest, fresh_seed
from playtest.simulator.engine.player import BotCheck, Player, Preparation, RivalGain
from playtest.simulator.jit import cache
from playtest.simulator.model.options import spell
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning import auto_training, checking
from playtest.strategies.learning.auto_training import AutoTraining, further, tell
from playtest.strategies.learning.curriculum import Curriculum
from playtest.strategies.learning.evaluation import Evaluation
from playtest.strategies.learning.trained import Trained, read_network, unpacked, untrained
from playtest.strategies.learning.training import FURTHER_PACE, Course, playing, space_with

SHIPPED_RIVALS = {"counter": "counter.net", "a second master": "second.net"}
"""These networks lie beside a shipped master, to check it."""

_shipped = functools.cache(read_network)
_training = threading.RLock()


def basis_key(curriculum: Curriculum, rules: Rules) -> str:
    """Return a key that is equal for all the rules that one network serves."""
    basis = curriculum.basis(rules)
    version = basis.game.generated.version if basis.game.generated else ""
    return digest([basis.game.name + version, basis.values, basis.deck])[:16]


def _rules_key(rules: Rules) -> str:
    return digest([rules.values, rules.deck_is_edited and rules.deck])


def _key_of_contest(network: Trained, rival: Player, rules: Rules) -> str:
    """Return a key for all that decides the games between a network and a rival, and how many there are of them."""
    version = rules.game.generated.version if rules.game.generated else ""
    about_rival = [rival.identity(), rival.speed, rival.counted_speed]
    return digest([Job(rules, (), 0).identity(), version, network.digest, about_rival, code_version()])[:32]


def _file_of(network: Trained) -> dict[str, bytes]:
    return {f"network-{network.digest[:12]}.net": network.content}


def _may_have_changed(rival: Player) -> bool:
    """Say whether the rival may read a file as it plays, so that nothing which came of its games can be kept."""
    return any(behaviour.reach.may_read_files for behaviour in rival.behaviours)


@dataclass(eq=False)
class Trainer:
    """A trainer finds the network that its agent plays from, and has one trained if the rules are new.

    It travels with its player, and so do the networks that it has been given or has trained.
    """

    curriculum: Curriculum
    agent: Player
    """The agent is the bot before it has a network."""
    rivals: Callable[[Rules], Sequence[Player]]
    """This returns the best hand-written bots for some rules."""
    adversary: "Trainer | None" = None
    """If this is set, the agent learns only to beat that trainer's bot, and starts from that bot's network."""
    given: Trained | None = None
    _ready: dict[str, tuple[Trained, Preparation]] = field(default_factory=dict)  # by rules
    _trained: dict[str, Trained] = field(default_factory=dict)  # by basis
    _beaten: set[str] = field(default_factory=set)  # the rules for which it has trained on after failing its check

    def workspace(self, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return space_with(self._prepared(rules, None)[0], self.agent, rules, weights)

    def prepare(self, rules: Rules, threads: int | None) -> Preparation:
        return self._prepared(rules, threads)[1]

    def must_train(self, rules: Rules) -> bool:
        return not self.given and (not self.curriculum.folder or bool(self.curriculum.novelties(rules.at_home)))

    def examine(
        self, rules: Rules, further_rivals: Sequence[Player], tolerance: float, threads: int | None
    ) -> BotCheck:
        """Check the network for these rules. A master that is beaten trains on once, and is checked again.

        A further rival takes the place of any of the check's own that has the same name.
        """
        rules = rules.at_home
        rivals = {rival.name: rival for rival in (*self.rivals(rules), *self._shipped_rivals(rules), *further_rivals)}
        found = self._check(rules, list(rivals.values()), tolerance, threads)
        if found.passed or self.given or self.adversary or _rules_key(rules) in self._beaten:
            return found
        with _training:
            self._train_against(rivals[found.winners[0].name], rules, threads or available_cores())
        return self._check(rules, list(rivals.values()), tolerance, threads)

    def _shipped_rivals(self, rules: Rules) -> list[Player]:
        """List the shipped rivals. They play as they are under any rules, since training each would triple the wait."""
        if not (folder := self.curriculum.folder):
            return []
        rivals = []
        for name, file in SHIPPED_RIVALS.items():
            network = _shipped(folder / file, rules.game.name, self.curriculum.feature_set)
            rivals.append(dataclasses.replace(playing(self.agent, network), name=name))
        return rivals

    def _check(self, rules: Rules, rivals: Sequence[Player], tolerance: float, threads: int | None) -> BotCheck:
        """Check the present network, playing only those rivals whose results are not in the cache."""
        network = self._prepared(rules, threads)[0]
        learned, gains = playing(self.agent, network), []
        seed = fresh_seed(0, network.digest)  # so a network that has trained on meets fresh deals
        for rival in rivals:
            key = f"check-{digest([_key_of_contest(network, rival, rules), tolerance, checking.LOOK_SECONDS])[:32]}"
            if not _may_have_changed(rival) and (stored := cache.load(key)):
                gain = RivalGain(**json.loads(stored))
            else:
                (gain,) = checking.check(learned, [rival], rules, seed, tolerance, threads).rivals
                cache.save(key, json.dumps(dataclasses.asdict(gain)).encode())
            gains.append(gain)
        return BotCheck(rules.players, tolerance, tuple(gains))

    def _train_against(self, rival: Player, rules: Rules, threads: int) -> None:
        """Replace the network for these rules with one that has also practised against the rival that beat it."""
        start, before = self._prepared(rules, threads)
        key = f"network-{digest([_key_of_contest(start, rival, rules), auto_training.STAGES])[:32]}"
        if _may_have_changed(rival):
            cache.drop(key)
        course = Course(self.curriculum, self.agent, [(rules, 1)], FURTHER_PACE, rival=rival, with_self_play=True)
        training = AutoTraining(course, [rival], self._subject(rules), basis_key(self.curriculum, rules), threads)
        network = self._cached(key, rules, functools.partial(training.run, start))
        note = f"{rival.name} beat {self.agent.name} at {self._subject(rules)}, so {self.agent.name} trained on"
        note += f" for {network.about['games']:,} games, some of them against it."
        self._ready[_rules_key(rules)] = network, Preparation(f"{before.note} {note}".strip(), _file_of(network))
        self._beaten.add(_rules_key(rules))

    @property
    def pace(self) -> float:
        """Return the factor on the learning rate, which is lower when training goes on from a shipped network."""
        return FURTHER_PACE if self.curriculum.folder else 1.0

    def shipped(self, game: str) -> Trained:
        """Return the shipped network, or an untrained one if none is shipped."""
        if not self.curriculum.folder:
            return untrained(self.curriculum.feature_set, 0, {})
        return _shipped(self.curriculum.folder / f"{self.agent.name}.net", game, self.curriculum.feature_set)

    def _prepared(self, rules: Rules, threads: int | None) -> tuple[Trained, Preparation]:
        """Return the network for these rules, with the note and files that a report keeps of it. Each is found once."""
        rules = rules.at_home
        key = _rules_key(rules)
        if key not in self._ready:
            with _training:
                self._ready[key] = self._ready.get(key) or self._get_ready(rules, threads or available_cores())
        return self._ready[key]

    def _get_ready(self, rules: Rules, threads: int) -> tuple[Trained, Preparation]:
        novelties = self.curriculum.novelties(rules)
        if not self.given and not novelties and self.curriculum.folder:
            return self.shipped(rules.game.name), Preparation()
        subject = self._subject(rules)
        network = self.given or self._trained_on(rules, subject, threads)
        note = self._misfit(rules, bool(novelties)) if self.given else self._account(subject, network)
        return network, Preparation(note, _file_of(network))

    def _subject(self, rules: Rules) -> str:
        """Describe the rules for a message, by what is new in them."""
        novelties = self.curriculum.novelties(rules)
        words = [f"{name} = {spell(rules.values[name])}" if name in rules.values else name for name in novelties]
        players = "players" if rules.players > 1 else "player"
        return f"{', '.join(words) or rules.game.title} with {rules.players} {players}"

    def _trained_on(self, rules: Rules, subject: str, threads: int) -> Trained:
        """Return the network that is trained for these rules."""
        parts = [self.agent.name, basis_key(self.curriculum, rules), auto_training.STAGES, code_version()]
        train = functools.partial(self._train_on, rules, subject, threads)
        return self._cached(f"network-{digest(parts)[:32]}", rules, train)

    def _cached(self, key: str, rules: Rules, train: Callable[[str], Trained]) -> Trained:
        """Return a network from memory, from the cache, or else from `train`, which is given a checkpoint's key."""
        if key not in self._trained:
            if stored := cache.load(key):
                self._trained[key] = unpacked(stored, rules.game.name, self.curriculum.feature_set)
            else:
                self._trained[key] = train(f"{key}-interrupted")
                cache.save(key, self._trained[key].content)
        return self._trained[key]

    def _misfit(self, rules: Rules, is_novel: bool) -> str:
        """Warn if the given network was not trained for these rules. Return the warning, or "" if there is none."""
        about = self.given.about if self.given else {}
        if basis_key(self.curriculum, rules) in about.get("bases", ()):
            return ""
        if about.get("widely") and not is_novel:
            return ""
        problem = f"The network in {self.agent.name} was not trained for these rules with {rules.players} players"
        tell(text := f"{problem}, and may play them badly. Train another, or use -s master, which follows edits.")
        return text

    def _account(self, subject: str, network: Trained) -> str:
        """Return a note on how the training went, and warn if the network ended behind a hand-written bot."""
        about, hardest = network.about, Evaluation(**network.about["trial"])
        text = f"{self.agent.name} trained{further(self.curriculum)} for {subject}: {about['games']:,} games,"
        text += f" in {about['seconds']} seconds. It then won {hardest.text}."
        if hardest.estimate < hardest.fair_share and not self.adversary:
            verdict = "is" if hardest.high < hardest.fair_share else "may be"
            tell(text := f"{text} So it {verdict} weaker than {hardest.strategy} here: `train` can go on for longer.")
        return text

    def _beginning(self, rules: Rules, threads: int) -> tuple[Trained, Player | None]:
        """Return the network to start from, and the only rival if there is one."""
        if not self.adversary:
            return self.shipped(rules.game.name), None
        network, name = self.adversary._prepared(rules, threads)[0], self.adversary.agent.name
        rival = dataclasses.replace(playing(self.adversary.agent, network), name=name)
        return dataclasses.replace(network, about={"against": name}), rival

    def _train_on(self, rules: Rules, subject: str, threads: int, checkpoint_key: str) -> Trained:
        """Choose the starting network, the pace and the rivals for these rules, and run the automatic training."""
        basis = self.curriculum.basis(rules)
        start, adversary = self._beginning(rules, threads)
        pace, rivals = (FURTHER_PACE, [adversary]) if adversary else (self.pace, self.rivals(basis))
        course = Course(self.curriculum, self.agent, [(basis, 1)], pace, rival=adversary)
        training = AutoTraining(course, rivals, subject, basis_key(self.curriculum, rules), threads)
        return training.run(start, checkpoint_key)
