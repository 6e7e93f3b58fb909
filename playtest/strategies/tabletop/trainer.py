"""The trainer of a designer's game: what its master does by default when it meets new rules."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner, nominal_seconds
from playtest.simulator.batch.threads import available_cores
from playtest.simulator.engine.job import Job, digest
from playtest.simulator.engine.player import DEFAULT_TOLERANCE, Player, Preparation
from playtest.simulator.jit import cache
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.options import EXTRA_POINTS
from playtest.strategies.learning.trainers import (
    COUNTER,
    SECOND_MASTER,
    Lessons,
    Trainer,
    file_of,
    key_of_contest,
    may_have_changed,
    rules_key,
    tell,
    training_lock,
)
from playtest.strategies.tabletop import agents, ancestors, stages
from playtest.strategies.tabletop.plans.following import following, follows_a_plan
from playtest.strategies.tabletop.plans.planner import best_plan
from playtest.strategies.tabletop.rounds import TwinRounds
from playtest.strategies.tabletop.stages import Stages, has_secrets, with_settings
from playtest.strategies.tabletop.weights import Twins, read, untrained

# A stage's gain over the one before is in standard deviations of a game's payoff, of which a win in 100 is about 0.02.
_SLIGHT_GAIN, _CLEAR_GAIN = 0.015, 0.04
_STAGES_FOR_NEW_THINGS = 3
_TRIALS = 40  # seconds, at most, for the race and all the games that only measure
_ROUGH_SECONDS, _MOST_ROUGH_GAMES = 0.3, 20_000


def _subject(rules: Rules) -> str:
    return f"{rules.game.title} with {rules.players} {'players' if rules.players > 1 else 'player'}"


def _each_alone(twins: Twins) -> list[Twins]:
    return [Twins((each,), {}) for each in twins.weights]


@dataclass(eq=False)
class TwinTrainer(Trainer[Twins]):
    _practised: dict[str, list[tuple[set[str], Twins]]] = field(default_factory=dict)  # by the network's digest

    def unpack(self, content: bytes, game: Game) -> Twins:
        return read(content, game)

    def space_with(self, network: Twins, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
        return agents.space_with(network, rules, weights)

    def playing(self, network: Twins, name: str = "the network") -> Player:
        return agents.playing(self.agent, network, name)

    def basis_key(self, rules: Rules) -> str:
        assert rules.game.generated
        return digest([rules.game.name + rules.game.generated.version, rules.values, rules.deck])[:16]

    def must_train(self, rules: Rules) -> bool:
        return not self.given

    @property
    def has_twins(self) -> bool:
        return len(self.given.weights) > 1 if self.given else not self.adversary

    def player_shares(self, game: Game) -> dict[int, float]:
        return dict.fromkeys(game.player_counts, 1 / len(game.player_counts))

    def untrained(self, seed: int) -> Twins:
        return Twins((untrained(seed), untrained(seed + 1)), {})

    def shipped(self, game: Game) -> None:
        return None

    def rounds(self, lessons: Lessons, start: Twins, seed: int, threads: int) -> TwinRounds:
        return TwinRounds(self.agent, lessons, start, seed, threads)

    def _key(self, kind: str, rules: Rules, *parts: object) -> str:
        return f"{kind}-{digest([self.basis_key(rules), parts, stages.SCALE, code_version()])[:32]}"

    def _made(self, key: str, rules: Rules, threads: int, label: str, make: Callable[[Stages], Twins]) -> Twins:
        """Return some networks from the cache, or else make them in stages, which outlast Ctrl-C."""

        def made() -> Twins:
            # The rules' version is left out of the seed, as it differs from one Python to another. So is a head
            # start that the author never wrote and nobody has.
            values = {name: value for name, value in rules.values.items() if value or name != EXTRA_POINTS.name}
            seed = int(digest([rules.game.name, values, rules.deck])[:12], 16)
            parts = Stages(self.agent, rules, seed, threads, label)
            try:
                twins = make(parts)
            except KeyboardInterrupt:
                if parts.has_parts:
                    tell("The training so far is kept: repeat the command to go on.")
                raise
            parts.forget_parts()
            return Twins(twins.weights, {**twins.about, "game": rules.game.name, "bases": [self.basis_key(rules)]})

        with training_lock:
            return self._cached(key, rules.game, made)

    def _found(self, rules: Rules, threads: int) -> tuple[Twins, Preparation]:
        if self.adversary:
            counter = self._counter(self.adversary.network_for(rules, threads), rules, threads)
            return counter, Preparation("", file_of(counter))
        master = self._trained_on(rules, threads)
        about = master.about
        start = "trained on from its network for the nearest rules" if about["has_ancestor"] else "trained"
        note = f"For {_subject(rules)}, {self.agent.name} {start}:"
        note += f" {about['games']:,} games, in {about['seconds']} seconds."
        return master, Preparation(note, file_of(master))

    def _trained_on(self, rules: Rules, threads: int) -> Twins:
        key = self._key("network", rules)
        is_new = key not in self._trained and not cache.has(key)
        master = self._made(key, rules, threads, f"Training for {_subject(rules)}", self._train)
        if is_new:
            ancestors.remember(rules, key)
        return master

    def _train(self, parts: Stages) -> Twins:
        """Train in stages while that helps, and then against any rival that is still ahead."""
        rules, started, ancestor = parts.rules, time.monotonic(), ancestors.nearest(parts.rules)
        lengths = stages.STAGES_AFTER_AN_EDIT if ancestor else stages.STAGES
        extras = stages.AGAINST_A_RIVAL + 3 * stages.COUNTER + _TRIALS
        longest = stages.SCALE * (sum(each.seconds for each in lengths) + extras) * 2 / min(parts.threads, 2)
        opening = "is following an edit to" if ancestor else "is new to"
        tell(
            f"{self.agent.name} {opening} {_subject(rules)}, so it is training until it stops improving, for about"
            f" {longest:.0f} seconds at most. The result is kept for next time."
        )
        twins = self._follow_an_edit(parts, *ancestor) if ancestor else self._settled(self._learn_afresh(parts), parts)
        if winner := self._check(twins, rules, (), DEFAULT_TOLERANCE, parts.threads)[1]:
            twins = self._harder_to_beat(twins, parts.against(twins, winner), parts)
        about = {"games": parts.games, "seconds": round(time.monotonic() - started), "has_ancestor": bool(ancestor)}
        return Twins(twins.weights, {**twins.about, **about})

    def _learn_afresh(self, parts: Stages) -> Twins:
        first, second, last = stages.STAGES
        young = parts.self_play(parts.start_afresh(), first)
        self._tell_rough_figure(young, parts)
        twins = parts.self_play(young, second)
        gain = parts.gain(twins, young)
        if gain.value < _SLIGHT_GAIN and gain.high < _CLEAR_GAIN and self._is_sound(twins, parts):
            return twins
        # Three or more sides can settle into a custom that pays only at a table where all keep to it.
        may_form_customs = len(parts.rules.game.objective.sides(parts.rules.players)) > 2
        return parts.self_play(twins, last, young if may_form_customs else None)

    def _follow_an_edit(self, parts: Stages, ancestor: Twins, distance: int) -> Twins:
        """Go on only while a stage clearly helps. But a new card or rule takes time to discover, so it gets more.

        If only a number or two have changed, the master keeps to its way of choosing, unless it then fails its check.
        In that case it was too soon to stop, and it gets the longest stage too.
        """
        has_new_things = distance >= ancestors.NEW_THINGS
        twins = with_settings(ancestor, takes_best=not has_secrets(parts.rules))
        for done, stage in enumerate(stages.STAGES_AFTER_AN_EDIT, 1):
            before, twins = twins, parts.self_play(twins, stage)
            if done == 1:
                self._tell_rough_figure(twins, parts)
            may_stop = done >= _STAGES_FOR_NEW_THINGS or not has_new_things
            if may_stop and parts.gain(twins, before).value < _CLEAR_GAIN:
                break
        if not has_new_things:
            as_before = with_settings(twins, takes_best=ancestor.weights[0].takes_best)
            if not self._check(as_before, parts.rules, (), DEFAULT_TOLERANCE, parts.threads)[1]:
                return as_before
            if done < len(stages.STAGES_AFTER_AN_EDIT):
                twins = parts.self_play(twins, stages.STAGES_AFTER_AN_EDIT[-1])
        return self._settled(twins, parts)

    def _is_sound(self, twins: Twins, parts: Stages) -> bool:
        """Say whether a counter gains little. Bluffs can go on improving when play against earlier selves does not."""
        rules = parts.rules
        if rules.game.objective.is_cooperative:
            return False  # there is no counter to vouch for it
        counter = self._counter(twins, rules, parts.threads)
        gain = self.gain_against(twins, self.playing(counter, COUNTER), rules, DEFAULT_TOLERANCE, parts.threads)
        # The tolerance is a share of the largest payout, which may be far above the usual one.
        return gain.estimate <= DEFAULT_TOLERANCE / 2 and parts.gain(counter, twins).value < _SLIGHT_GAIN

    def _settled(self, twins: Twins, parts: Stages) -> Twins:
        """Settle whether to draw each choice or to take the best. With secrets, that is whichever is harder to beat."""
        if not has_secrets(parts.rules) or parts.rules.game.objective.is_cooperative:
            return with_settings(twins, takes_best=True)
        ways = [with_settings(twins, takes_best=each) for each in (True, False)]
        keys = [self._key("counter", parts.rules, each.digest) for each in ways]
        if not any(map(cache.has, keys)):  # on two cores, both counters take no longer than one
            for key, counter in zip(keys, parts.counters(ways), strict=True):
                self._cached(key, parts.rules.game, lambda: counter)  # noqa: B023 - it is called at once
        best, drawing = ways
        # A counter may miss what a fixed choice gives away, so that is preferred only if it clearly gains by it.
        if parts.gain(best, drawing).value > _SLIGHT_GAIN:
            return self._harder_to_beat(best, drawing, parts)
        return self._harder_to_beat(drawing, best, parts)

    def _harder_to_beat(self, one: Twins, other: Twins, parts: Stages) -> Twins:
        """Return whichever gives less away to its best rival, or the first if neither is shown to give any."""

        def most_gained(twins: Twins) -> float:
            found = self._check(twins, parts.rules, (), DEFAULT_TOLERANCE, parts.threads)[0]
            return max((rival.estimate for rival in found.rivals if rival.low > 0), default=0)

        return other if most_gained(other) < most_gained(one) else one

    def _tell_rough_figure(self, twins: Twins, parts: Stages) -> None:
        rules, objective = parts.rules, parts.rules.game.objective
        job = Job(rules, (self.playing(twins),) * rules.players, parts.seed)
        with Runner(parts.threads) as runner:
            games = min(max(int(stages.SCALE * _ROUGH_SECONDS / nominal_seconds(job)), 2), _MOST_ROUGH_GAMES)
            rows = play_rows(job, games, runner)
        who = "the table" if objective.is_cooperative else f"the first {objective.side_noun}"
        figure = f"wins about {100 * (rows['seat_payoffs'][:, 0] * rows['won'][:, 0]).mean():.0f} games in 100"
        if objective.is_for_payouts:
            figure = f"gets about {100 * rows['score'][:, 0].mean():+.0f} {objective.unit} in 100 games"
        tell(f"A rough first figure, which may still move a long way: {who} {figure}.")

    def _counter(self, twins: Twins, rules: Rules, threads: int) -> Twins:
        key = self._key("counter", rules, twins.digest)
        return self._made(key, rules, threads, "Training a counter", lambda parts: parts.counters([twins])[0])

    def _contests(self, network: Twins, rules: Rules, threads: int) -> list[tuple[Twins, Player]]:
        alone = _each_alone(network)
        contests = [(one, self.playing(other, SECOND_MASTER)) for one in alone for other in alone if one is not other]
        if not rules.game.objective.is_cooperative:
            contests.append((network, self.playing(self._counter(network, rules, threads), COUNTER)))
        return contests

    def _searched_rivals(self, network: Twins, rules: Rules, threads: int) -> list[Player]:
        return [following(best_plan(self, network, rules, threads), rules)]

    def _defenders(self, network: Twins, rival: Player) -> list[Twins]:
        """A plan may play as neither twin ever did. One twin can then be lost, and an average would hide that."""
        return _each_alone(network) if follows_a_plan(rival) else [network]

    def _trained_against(self, network: Twins, rival: Player, rules: Rules, threads: int) -> Twins | None:
        if rival.name in (COUNTER, SECOND_MASTER, *(each.name for each in self.rivals(rules))):
            return None  # its first training has met these
        key = self._key("network", rules, key_of_contest(network, rival, rules))
        if may_have_changed(rival):
            cache.drop(key)
        return self._made(
            key, rules, threads, f"Training against {rival.name}", lambda parts: parts.against(network, rival)
        )

    def practised(self, rule_sets: Sequence[Rules], threads: int | None) -> Twins | None:
        """A study often looks again at a few of its variations, and the network that practised them all then serves."""
        home, wanted = rule_sets[0].at_home, set(map(rules_key, rule_sets))
        if self.given or self.adversary or wanted == {rules_key(home)}:
            return None
        network = self.network_for(home, threads)
        earlier = self._practised.setdefault(network.digest, [])
        if found := [twins for known, twins in earlier if wanted <= known]:
            return found[0]
        everything = list({rules_key(rules): rules for rules in (home, *rule_sets)}.values())
        key = self._key("practised", home, network.digest, list(map(rules_key, everything)))
        label = "Practising the variations"
        twins = self._made(
            key, home, threads or available_cores(), label, lambda parts: parts.practise(network, everything)
        )
        earlier.append((wanted | {rules_key(home)}, twins))
        return twins
