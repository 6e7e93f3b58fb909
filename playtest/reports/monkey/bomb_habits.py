"""Does it matter when a bomb is played?"""

import dataclasses
import itertools
import math

from playtest.reports.findings.claims import CASUAL, EFFECT, Band, Claim, Side, Title, Wording
from playtest.reports.findings.prose import in_100, listed
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, one_among
from playtest.reports.measure.fairness import standing
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import extreme
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import adjusted
from playtest.strategies.monkey.planner import Bombs

_HABITS = {
    Bombs.AT_ONCE: "at once",
    Bombs.FINISH: "saved for the finish",
    Bombs.BLOCK: "only to stop a near-winner",
    Bombs.JUDGED: "case by case",
}
_SIMPLE = [habit for habit in _HABITS if habit != Bombs.JUDGED]
_LEVELS = {"casual": "casual", "planner": "planner", "expert": "expert:budget=50", "master": "master"}
_TIMING = Wording("is a real decision", "", "matters little", "may matter")

Edges = dict[tuple[Bombs, Bombs], Estimate]
"""How many more wins each habit gets than each other."""


class _Habits(Experiment):
    def __init__(self, request: Request, rules: Rules, level: str, spec: str) -> None:
        judging = request.bots.load(spec)
        super().__init__(request.bots.weight(judging))
        self.level, self._players = level, rules.players
        following = {habit: adjusted(request.game, judging, bombs=habit.name.lower()) for habit in _HABITS}
        jobs = {habit: one_among(rules, player, judging, request.seed) for habit, player in following.items()}
        self._wins = {habit: self.wins_of(job, following[habit].name) for habit, job in jobs.items()}
        self._decided = {habit: self.read(job, readings.somebody_won) for habit, job in jobs.items()}

    def rows(self, sample: Sample) -> list[Row]:
        return [
            {
                "strategy": self.level,
                "habit": habit.name.lower(),
                "label": _HABITS[habit],
                **standing(sample, won, self._decided[habit], self._players).row(),
            }
            for habit, won in self._wins.items()
        ]

    def also_printed(self, sample: Sample) -> list[Estimate]:
        return list(self.edges(sample).values())

    def edges(self, sample: Sample) -> Edges:
        return {
            (one, other): sample.mean(self._wins[one] - self._wins[other], CHANGE_OF_SHARE, math.comb(len(_HABITS), 2))
            for one, other in itertools.permutations(_HABITS, 2)
        }


def _findings(edges: dict[str, Edges], quoted: str, tolerance: float, title: Title) -> tuple[str, list[Finding]]:
    """With what to do."""
    own, band = edges[quoted], Band.around(tolerance)
    best, worst = max(own, key=lambda pair: own[pair].value)
    evidence = f": no habit beats another by more than {100 * extreme(max, own.values()).high:.1f} wins in 100."
    if own[best, worst].sign:
        evidence = f": '{_HABITS[best]}' beats '{_HABITS[worst]}' by {in_100(own[best, worst], 'wins')}."
    widest = {level: extreme(max, each.values()) for level, each in edges.items()}
    timing = Claim("When to play a bomb", _TIMING, widest, quoted, Band(0, tolerance), evidence, quantity="The gap")
    simple = max(_SIMPLE, key=lambda habit: own[habit, Bombs.JUDGED].value)
    tied = [f"'{_HABITS[other]}'" for other in _SIMPLE if other != simple and not own[simple, other].sign]
    ranking = (
        f"The best simple habit is '{_HABITS[simple]}'"
        + f", or {listed(tied)}, which is too close to tell" * bool(tied)
    )
    ranking = "No simple habit is shown to be better than another" if len(tied) == len(_SIMPLE) - 1 else ranking
    beyond = {level: each[Bombs.JUDGED, simple] for level, each in edges.items()}
    judging = Claim(f"Against '{_HABITS[simple]}', judging each bomb case by case", EFFECT, beyond, quoted, band)
    advice = f"Tell new players a good simple habit: {_HABITS[simple]}." if timing.side == Side.ABOVE else ""
    advice = advice or "Give no advice on bombs in the rule sheet until a habit is shown to be better."
    return advice, [timing.finding(title), Finding(f"{ranking}."), judging.finding(title)]


def study(request: Request, size: Size, play: Play) -> list[Section]:
    question, rules = "When should a bomb be played?", request.rule_sets(usual_players(request.game))[0]
    if not rules["bombs"]:
        return []
    named = {player.name: player.name for player in request.strategies if player.name in _LEVELS}
    if not named:
        size = dataclasses.replace(size, usual_speed=request.bots.load(request.bots.roster.default).speed)
    bots = request.bots
    levels = named or {level: spec for level, spec in _LEVELS.items() if bots.is_at_hand(bots.load(spec), rules)}
    experiments = [_Habits(request, rules, level, spec) for level, spec in levels.items()]
    results = play(experiments, size)
    edges = {each.level: each.edges(results[each]) for each in experiments}
    quoted = next(iter(named), list(levels)[-1])
    advice, findings = _findings(edges, quoted, request.tolerance, request.bots.title)
    title, shown = "How often each habit wins", {"strategy": list(named) or [quoted, CASUAL]}
    return [
        Section(
            "bomb-habits",
            question,
            findings,
            request.bots.titled(results.rows()),
            Chart("rows", title, "wins in 100 games", "$label", "$level", reference="fair share", only=shown),
            method=(
                f"In games of {rules.players}, one player follows the habit and the others judge case by case."
                " Everyone always plays a bomb that wins the game."
            ),
            advice=advice,
            joins="bombs",
        )
    ]
