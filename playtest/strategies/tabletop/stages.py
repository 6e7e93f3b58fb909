"""A master's whole training, in stages. Each stage is longer than the last, and starts by exploring again.

Every length is in seconds of counted work for one network, so the result is the same on any machine. The twins train
side by side, so on two cores that is also about the wait.
"""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.job import Job, digest, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.jit import cache
from playtest.simulator.model.provenance import code_version
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.work import work_of
from playtest.strategies.learning.evaluation import OneAgainstCopies
from playtest.strategies.learning.trainers import Trainer
from playtest.strategies.tabletop import costs
from playtest.strategies.tabletop.agents import playing
from playtest.strategies.tabletop.learner import Course, Fixture, Learner, learn_side_by_side
from playtest.strategies.tabletop.weights import Twins, read, untrained

SCALE = 1.0
"""Every length of training is multiplied by this."""


@dataclass(frozen=True)
class Stage:
    seconds: float
    heat: float = 0
    pace: float = 1
    """These two are as in a `Course`."""


RACE = 1.5
STAGES = (Stage(4), Stage(14, 0, 0.75), Stage(50, 0.15, 0.55))
STAGES_AFTER_AN_EDIT = (Stage(8, 0.2, 0.75), Stage(8, 0.15, 0.55), Stage(16, 0.15, 0.55), Stage(32, 0.15, 0.55))
AGAINST_A_RIVAL, COUNTER, PRACTICE = 10.0, 8.0, 6.0
_LONGEST_LEG, _COMPARISON = 20.0, 1.5
_SHARE_OF_THE_MASTERS_WORK, _SHORTEST_EXTRA = 0.3, 1.5
_SLIPS = 0.1
_LEAD_WORTH_WORSE_BLUFFS = 0.1  # about 5 wins in 100


def has_secrets(rules: Rules) -> bool:
    return bool(rules.game.telling and rules.game.telling.has_secrets)


def with_settings(twins: Twins, **settings: object) -> Twins:
    return Twins(tuple(dataclasses.replace(each, **settings) for each in twins.weights), twins.about)  # type: ignore[arg-type]


def length_beside(twins: Twins, longest: float) -> float:
    """Return the length of some further training. It is shorter for a game that was quickly learned."""
    return min(max(_SHARE_OF_THE_MASTERS_WORK * twins.about.get("work", math.inf) / SCALE, _SHORTEST_EXTRA), longest)


@dataclass
class Stages:
    """This runs the parts of one training, and keeps each in the cache until the whole is done.

    So after Ctrl-C the same training takes up from the last part that was finished.
    """

    agent: Player
    rules: Rules
    seed: int
    threads: int
    label: str
    games: int = 0
    _kept: list[str] = field(default_factory=list)

    def forget_parts(self) -> None:
        for key in self._kept:
            cache.drop(key)

    @property
    def has_parts(self) -> bool:
        return any(map(cache.has, self._kept))

    def _leg(self, starts: Twins, courses: Sequence[Course], seconds: float, span: tuple[float, float]) -> Twins:
        rivals = [
            [(each.rules.values, each.rules.deck, each.rival and each.rival.identity()) for each in course.fixtures]
            for course in courses
        ]
        assert self.rules.game.generated
        game = self.rules.game.name, self.rules.game.generated.version
        parts = [game, starts.digest, rivals, courses[0].heat, seconds, span, self.seed]
        key = f"leg-{digest([parts, code_version()])[:32]}"
        self._kept.append(key)
        if stored := cache.load(key):
            ended = read(stored, self.rules.game)
        else:
            seeds = [fresh_seed(self.seed, f"{starts.digest} {twin}") for twin in range(len(courses))]
            learners = [
                Learner(*each, seconds / (span[1] - span[0]))
                for each in zip(courses, starts.weights, seeds, strict=True)
            ]

            def show(share: float) -> None:
                Trainer.on_progress(min(span[0] + share * (span[1] - span[0]), 0.999), self.label)

            learn_side_by_side(learners, seconds, span, self.threads, show)
            about = {"game": self.rules.game.name, "games": sum(each.games for each in learners)}
            ended = Twins(tuple(each.weights for each in learners), about)
            cache.save(key, ended.content)
        self.games += ended.about["games"]
        return ended

    def train(self, starts: Twins, courses: Sequence[Course], seconds: float) -> Twins:
        """Train each network through its course, in short legs, so that Ctrl-C loses little."""
        legs, twins = math.ceil(seconds / _LONGEST_LEG), starts
        try:
            for leg in range(legs):
                twins = self._leg(twins, courses, SCALE * seconds / legs, (leg / legs, (leg + 1) / legs))
        finally:
            Trainer.on_progress(1, self.label)
        return Twins(twins.weights, {**starts.about, "work": starts.about.get("work", 0) + SCALE * seconds})

    def self_play(self, starts: Twins, stage: Stage, younger: Twins | None = None) -> Twins:
        """Train each twin against itself, and in a third of its games against any `younger` networks."""
        fixtures = [Fixture(self.rules)]
        if younger:
            fixtures += [Fixture(self.rules), Fixture(self.rules, playing(self.agent, younger, "younger"))]
        course = Course(self.agent, fixtures, stage.heat, stage.pace)
        return self.train(starts, [course] * len(starts.weights), stage.seconds)

    def gain(self, one: Twins, other: Twins) -> Estimate:
        """Estimate what some networks gain against others, in standard deviations of a game's payoff.

        Where both look ahead the game may have no luck, and be the same every time. Some slips then vary it.
        """
        slips = _SLIPS if any(each.look_ahead for each in one.weights) and not has_secrets(self.rules) else 0
        players = [
            dataclasses.replace(playing(self.agent, twins, name), mistakes=slips, control_variate=None)
            for name, twins in (("one", one), ("other", other))
        ]
        contest = OneAgainstCopies(self.rules, players[0], players[1], players[1], fresh_seed(self.seed, one.digest))
        payoffs = contest.play(max(contest.deals_in(SCALE * _COMPARISON), 2), self.threads)
        return payoffs.mean(payoffs.own - payoffs.even) * (1 / payoffs.spread)

    def start_afresh(self, race: float = RACE) -> Twins:
        """Return twins that have hardly begun. A short race against the policy alone settles whether they look ahead.

        A look-ahead starts slowly and ends well where all is in view, so there it need only keep up. Against rivals
        with secrets it mixes its choices less well, which a race cannot show.
        """
        plain = [
            dataclasses.replace(untrained(fresh_seed(self.seed, f"twin {n}")), takes_best=not has_secrets(self.rules))
            for n in range(2)
        ]
        if not costs.can_afford_look_ahead(work_of(self.rules)):
            return Twins(tuple(plain), {})
        looking = [dataclasses.replace(each, look_ahead=1.0) for each in plain]
        without, with_it = self.self_play(Twins((plain[0], looking[1]), {}), Stage(race)).weights
        lead = self.gain(Twins((with_it,), {}), Twins((without,), {}))
        needed = 0 if self.rules.game.objective.is_cooperative else _LEAD_WORTH_WORSE_BLUFFS
        looks_ahead = (lead.low > needed) if has_secrets(self.rules) else (lead.high > 0)
        if looks_ahead:
            return Twins((looking[0], with_it), {})
        return Twins((without, plain[1]), {})

    def against(self, twins: Twins, rival: Player) -> Twins:
        """Train on, with one part of the games against a rival. A slow rival gets a smaller part."""
        slowing = nominal_seconds(Job(self.rules, (rival,) * self.rules.players, 0)) * self.agent.speed
        fixtures = [*[Fixture(self.rules)] * min(max(3, int(slowing)), 999), Fixture(self.rules, rival)]
        return self.train(
            twins, [Course(self.agent, fixtures, 0.3, 0.5)] * len(twins.weights), length_beside(twins, AGAINST_A_RIVAL)
        )

    def counters(self, masters: Sequence[Twins]) -> list[Twins]:
        """Train a counter to each of some masters. It begins as a copy of one twin, and learns only to beat both."""
        starts = Twins(tuple(each.weights[0] for each in masters), {})
        courses = [
            Course(self.agent, [Fixture(self.rules, playing(self.agent, each, "master"))], 0.4, 0.5) for each in masters
        ]
        trained = self.train(starts, courses, length_beside(masters[0], COUNTER))
        about = {"game": self.rules.game.name, "against": "master"}
        return [Twins((dataclasses.replace(each, takes_best=True),), about) for each in trained.weights]

    def practise(self, twins: Twins, rule_sets: Sequence[Rules]) -> Twins:
        course = Course(self.agent, [Fixture(rules) for rules in rule_sets], 0.5, 0.5)
        return self.train(twins, [course] * len(twins.weights), length_beside(twins, PRACTICE))
