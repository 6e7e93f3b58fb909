"""The best simple plan against the master and any bots that were named, and other plans against both."""

import dataclasses
from dataclasses import dataclass

from playtest.reports.measure.bench import Play
from playtest.reports.measure.contests import Contests, Matchup
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import grouped
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import learned_trainer
from playtest.strategies.tabletop.plans.following import PLAN, following
from playtest.strategies.tabletop.plans.lines import Plan, Preference
from playtest.strategies.tabletop.plans.planner import Planner

_MOST_OTHERS, _LONG_LIST = 3, 3
_BESTS_SHARE = 0.4


@dataclass(frozen=True)
class TriedPlan:
    plan: Plan
    without: Preference | None
    """The search was told to do without this, which the best plan uses."""
    matchups: list[Matchup]
    """The first is against the master. For a plan that does without something, the second is against the best plan."""


def _mainstays(plan: Plan) -> list[Preference]:
    """List the first options for the commonest question that has a long order of preference.

    A short order leaves no room for others. A rare question may have the longest, but little turns on it.
    """
    named = dict.fromkeys(
        line.preference for line in plan.lines if line.preference.code and line.preference.label != "pass"
    )
    orders = grouped(named, lambda each: each.question_code).values()
    return next((order[:_MOST_OTHERS] for order in orders if len(order) >= _LONG_LIST), [])


def _name_without(mainstay: Preference) -> str:
    return f"{PLAN} without {mainstay.label}"


def other_plans(request: Request, rules: Rules) -> list[Player]:
    """List the plans that do without a mainstay. A master that loses to one can then train on before it is quoted."""
    if rules not in request.rule_sets():
        return []
    trainer = learned_trainer(request.game)
    return [
        following(Planner(trainer, mainstay.code).plan_for(rules), rules, _name_without(mainstay))
        for mainstay in _mainstays(Planner(trainer).plan_for(rules))
    ]


def _matchups(
    request: Request, size: Size, play: Play, rules: Rules, pairs: list[tuple[Player, Player]]
) -> list[Matchup]:
    contests = [Contests.of_one(rules, one, others, 1, request) for one, others in pairs]
    results = play([one for each in contests for one in each.experiments.values()], size)
    matchups = [each.matrix(results)[0, 1] for each in contests]
    # A plan that loses to each master, however unevenly, has lost to best play.
    return [dataclasses.replace(each, standing=each.standing.for_these_twins) for each in matchups]


def _plans_at(request: Request, size: Size, play: Play, rules: Rules) -> list[TriedPlan]:
    bots, trainer = request.bots, learned_trainer(request.game)
    master, planner = bots.load(bots.roster.learned), Planner(trainer)
    best = planner.seated(bots.load(PLAN))
    rivals = [master, *(each for each in bots.named if each.name not in (master.name, PLAN))]
    matchups = _matchups(request, size.part(_BESTS_SHARE), play, rules, [(best, each) for each in rivals])
    tried = [TriedPlan(planner.plan_for(rules), None, matchups)]
    mainstays = _mainstays(tried[0].plan)
    for mainstay in mainstays:
        planner = Planner(trainer, mainstay.code)
        other = dataclasses.replace(planner.seated(bots.load(PLAN)), name=_name_without(mainstay))
        own = size.part((1 - _BESTS_SHARE) / len(mainstays))
        matchups = _matchups(request, own, play, rules, [(other, master), (other, best)])
        tried.append(TriedPlan(planner.plan_for(rules), mainstay, matchups))
    return tried


def measure(request: Request, size: Size, play: Play) -> list[list[TriedPlan]]:
    """Return the plans at each player count, with the best first."""
    rule_sets = request.rule_sets()
    return [_plans_at(request, size.part(1 / len(rule_sets)), play, rules) for rules in rule_sets]
