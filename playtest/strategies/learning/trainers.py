"""What every learned bot needs, whatever its kind of network: finding that network, keeping it, and checking it."""

import dataclasses
import functools
import json
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np

from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import Job, digest, fresh_seed
from playtest.simulator.engine.player import BotCheck, Player, Preparation, RivalGain, Workspace
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.files.text_files import located
from playtest.simulator.jit import cache
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.strategies.learning import checking

COUNTER, SECOND_MASTER = "counter", "a second master"
"""These are the names of two rivals in a master's check."""

training_lock = threading.RLock()


class Stored(Protocol):
    """A network of any kind is a frozen dataclass with these."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def about(self) -> Mapping[str, Any]: ...
    @property
    def digest(self) -> str: ...
    @property
    def content(self) -> bytes: ...


Network = TypeVar("Network", bound=Stored)
_Learned = TypeVar("_Learned", bound=Stored, covariant=True)


class Rounds(Protocol[_Learned]):
    """This is a training that goes on for as many rounds as it is asked to."""

    @property
    def network(self) -> _Learned: ...
    @property
    def games(self) -> int: ...
    def play_round(self, progress: float) -> None: ...


@dataclass(frozen=True)
class Lessons:
    """This is what `train` was asked to teach."""

    rule_sets: Sequence[tuple[Rules, float]]
    """Each set of rules comes with its share of the games."""
    rival: Player | None
    widely: bool
    is_from_scratch: bool
    seconds: float


_successors: ContextVar[dict[tuple[str, str], tuple[Any, Preparation]] | None] = ContextVar("successors", default=None)
"""For some rules and a network that was beaten under them, this has the network that it became by training on."""


@contextmanager
def sharing_successors() -> Iterator[None]:
    """Within this, once a master has trained on, every bot that plays from its network takes up the new one.

    A command loads the master many times over, and each has a trainer of its own, but only one of them is checked.
    """
    token = _successors.set({})
    try:
        yield
    finally:
        _successors.reset(token)


def tell(text: str) -> None:
    warnings.warn(text, PlaytestWarning, stacklevel=1)


def rules_key(rules: Rules) -> str:
    return digest([rules.values, rules.deck_is_edited and rules.deck])


def key_of_contest(network: Stored, rival: Player, rules: Rules) -> str:
    """Return a key for all that decides the games between a network and a rival, and how many there are of them."""
    version = rules.game.generated.version if rules.game.generated else ""
    about_rival = [rival.identity(), rival.speed, rival.counted_speed]
    return digest([Job(rules, (), 0).identity(), version, network.digest, about_rival, code_version()])[:32]


def file_of(network: Stored) -> dict[str, bytes]:
    return {f"network-{network.digest[:12]}.net": network.content}


def may_have_changed(rival: Player) -> bool:
    """Say whether the rival may read a file as it plays, so that nothing which came of its games can be kept."""
    return any(behaviour.reach.may_read_files for behaviour in rival.behaviours)


@dataclass(eq=False)
class Trainer(Generic[Network]):
    """A trainer finds the network that its agent plays from, and has one trained if the rules are new.

    It travels with its player, and so do the networks that it has been given or has trained.
    """

    on_progress: ClassVar[Callable[[float, str], None]] = staticmethod(lambda share, label: None)
    """This is called with the share of a training that is done, and a label. A front end sets it to show a bar."""

    agent: Player
    """The agent is the bot before it has a network."""
    rivals: Callable[[Rules], Sequence[Player]]
    """This returns the best hand-written bots for some rules."""
    adversary: "Trainer[Network] | None" = None
    """If this is set, the agent learns only to beat that trainer's bot, and starts from that bot's network."""
    given: Network | None = None
    _ready: dict[str, tuple[Network, Preparation]] = field(default_factory=dict)  # by rules
    _trained: dict[str, Network] = field(default_factory=dict)  # by their keys in the cache
    _beaten: set[str] = field(default_factory=set)  # the rules for which it has trained on after failing its check

    # Each kind of network has its own form of the methods from here to `_trained_against`.

    def unpack(self, content: bytes, game: Game) -> Network:
        raise NotImplementedError

    def space_with(self, network: Network, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        """Return a new workspace for the agent, with the network installed in it."""
        raise NotImplementedError

    def basis_key(self, rules: Rules) -> str:
        """Return a key that is equal for all the rules that one network serves."""
        raise NotImplementedError

    def must_train(self, rules: Rules) -> bool:
        raise NotImplementedError

    def player_shares(self, game: Game) -> dict[int, float]:
        """Return each player count's share of a training that covers them all."""
        raise NotImplementedError

    def untrained(self, seed: int) -> Network:
        raise NotImplementedError

    def shipped(self, game: Game) -> Network | None:
        raise NotImplementedError

    def rounds(
        self, lessons: Lessons, start: Network, seed: int, threads: int
    ) -> AbstractContextManager[Rounds[Network]]:
        raise NotImplementedError

    def _found(self, rules: Rules, threads: int) -> tuple[Network, Preparation]:
        """Return the network for rules for which none was given, with what a result should say and keep of it."""
        raise NotImplementedError

    def _contests(self, network: Network, rules: Rules, threads: int) -> list[tuple[Network, Player]]:
        """List the learned rivals of the network's check, each after the network that it is to play against."""
        raise NotImplementedError

    def _trained_against(self, network: Network, rival: Player, rules: Rules, threads: int) -> Network | None:
        """Return the network after it has also practised against a rival, or None if that has been tried already."""
        raise NotImplementedError

    def _searched_rivals(self, network: Network, rules: Rules, threads: int) -> list[Player]:
        """List any rivals that take a search of their own. Only the finished network is checked against them."""
        return []

    def _defenders(self, network: Network, rival: Player) -> list[Network]:
        """List the networks that a further rival is to play. Its gain is the most that it takes from any."""
        return [network]

    def _suits(self, network: Network, rules: Rules) -> bool:
        return self.basis_key(rules) in network.about.get("bases", ())

    def practised(self, rule_sets: Sequence[Rules], threads: int | None) -> Network | None:
        """Return a network that has practised a study's variations, or None if the usual one serves for them."""
        return None

    @property
    def has_twins(self) -> bool:
        return False

    def read(self, path: Path, game: Game) -> Network:
        with located(str(path)):
            return self.unpack(path.read_bytes(), game)

    def playing(self, network: Network, name: str = "the network") -> Player:
        """Return the agent as a player that plays from this network."""
        workspace = functools.partial(self.space_with, network)
        return dataclasses.replace(self.agent, name=name, workspace=workspace, parts=network.digest)

    def workspace(self, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return self.space_with(self.network_for(rules), rules, weights)

    def workspace_after_practice(self, rule_sets: Sequence[Rules], threads: int | None) -> Workspace | None:
        network = self.practised(rule_sets, threads)
        return functools.partial(self.space_with, network) if network else None

    def network_for(self, rules: Rules, threads: int | None = None) -> Network:
        return self._prepared(rules, threads)[0]

    def prepare(self, rules: Rules, threads: int | None) -> Preparation:
        return self._prepared(rules, threads)[1]

    def _prepared(self, rules: Rules, threads: int | None) -> tuple[Network, Preparation]:
        """Return the network for these rules, with the note and files that a report keeps of it. Each is found once."""
        rules = rules.at_home
        key = rules_key(rules)
        if key not in self._ready:
            with training_lock:
                if key not in self._ready:
                    self._ready[key] = self._given_for(rules) or self._found(rules, threads or available_cores())
        if not self.given and (successors := _successors.get()):
            self._ready[key] = successors.get((key, self._ready[key][0].digest), self._ready[key])
        return self._ready[key]

    def _given_for(self, rules: Rules) -> tuple[Network, Preparation] | None:
        """Return the network that the user gave, if any, with a warning if it was not trained for these rules."""
        if not self.given:
            return None
        warning = ""
        if not self._suits(self.given, rules):
            problem = f"The network in {self.agent.name} was not trained for these rules with {rules.players} players"
            warning = f"{problem}, and may play them badly. Train another, or use -s master, which follows edits."
            tell(warning)
        return self.given, Preparation(warning, file_of(self.given))

    def _cached(self, key: str, game: Game, train: Callable[[], Network]) -> Network:
        """Return a network from memory, from the cache, or else by training it."""
        if key not in self._trained:
            if stored := cache.load(key):
                self._trained[key] = self.unpack(stored, game)
            else:
                self._trained[key] = train()
                cache.save(key, self._trained[key].content)
        return self._trained[key]

    def examine(self, rules: Rules, further: Sequence[Player], tolerance: float, threads: int | None) -> BotCheck:
        """Check the network for these rules, against further rivals too. A master that is beaten trains on once."""
        rules, threads = rules.at_home, threads or available_cores()
        network, before = self._prepared(rules, threads)
        further = [*further, *self._searched_rivals(network, rules, threads)]
        found, winner = self._check(network, rules, further, tolerance, threads)
        if not winner or self.given or self.adversary or rules_key(rules) in self._beaten:
            return found
        with training_lock:
            trained = self._trained_against(network, winner, rules, threads)
        if not trained:
            return found
        note = f"With {rules.players} players, the rival \u201c{winner.name}\u201d beat {self.agent.name}."
        note += f" So {self.agent.name} trained on, with some of its games against that rival."
        note = f"{before.note}\n{note}".strip()
        self._ready[rules_key(rules)] = trained, Preparation(note, file_of(trained))
        self._beaten.add(rules_key(rules))
        if (successors := _successors.get()) is not None:
            successors[rules_key(rules), network.digest] = self._ready[rules_key(rules)]
        return self._check(trained, rules, further, tolerance, threads)[0]

    def _check(
        self, network: Network, rules: Rules, further: Sequence[Player], tolerance: float, threads: int
    ) -> tuple[BotCheck, Player | None]:
        """Check a network. Return the result, and the rival that beat it by most, if any did.

        A further rival takes the place of any of the check's own that has the same name.
        """
        own = [*((network, rival) for rival in self.rivals(rules)), *self._contests(network, rules, threads)]
        contests = [each for each in own if not self._gives_way(each[1], further)]
        for rival in further:
            if all(rival.name != each.name for _, each in contests):
                contests += [(defender, rival) for defender in self._defenders(network, rival)]
        best: dict[str, tuple[RivalGain, Player]] = {}
        for defender, rival in contests:
            gain = self.gain_against(defender, rival, rules, tolerance, threads)
            if rival.name not in best or gain.estimate > best[rival.name][0].estimate:
                best[rival.name] = gain, rival
        found = BotCheck(rules.players, tolerance, tuple(gain for gain, _ in best.values()))
        return found, best[found.winners[0].name][1] if found.winners else None

    def _gives_way(self, rival: Player, further: Sequence[Player]) -> bool:
        return any(rival.name == each.name for each in further)

    def gain_against(self, network: Network, rival: Player, rules: Rules, tolerance: float, threads: int) -> RivalGain:
        """Return what a rival gains against a network: from the cache, or else by playing."""
        key = f"check-{digest([key_of_contest(network, rival, rules), tolerance, checking.LOOK_SECONDS])[:32]}"
        if not may_have_changed(rival) and (stored := cache.load(key)):
            return RivalGain(**json.loads(stored))
        seed = fresh_seed(0, network.digest)  # so a network that has trained on meets fresh deals
        (gain,) = checking.check(self.playing(network), [rival], rules, seed, tolerance, threads).rivals
        cache.save(key, json.dumps(dataclasses.asdict(gain)).encode())
        return gain
