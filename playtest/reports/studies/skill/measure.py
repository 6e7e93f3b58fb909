"""Each skill level against copies of each other, at the fewest and the most players that are usual."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import SLIPS, handicapped
from playtest.reports.measure.contests import Contests, Matchup, one_against
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.line_ups import contestants
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_NEIGHBOUR_WEIGHT = 5  # neighbours are the closest, so they need the most games
_COUNTER_WEIGHT, _HANDICAP_WEIGHT = 10, 2


@dataclass(frozen=True)
class Ladder:
    """These are the contests at one player count."""

    matchups: list[Matchup]
    steps: list[Matchup]
    """Among those, these set each rung against the one below it."""
    casual: Matchup | None = None
    """The main strategy fared like this against casual play."""
    counter: Matchup | None = None
    """A bot that was trained only to beat the main one fared like this."""
    handicaps: Sequence[Matchup] = ()
    """A learned bot fared like this against itself with each of the `SLIPS`, unless several bots were named."""

    @property
    def told(self) -> Matchup:
        return self.handicaps[len(self.handicaps) // 2] if self.handicaps else self.casual or self.steps[-1]


def _ladder_contests(request: Request, rules: Rules, ladder: Sequence[Player]) -> Contests:
    weights = {
        one_against(upper, lower, contestants(rules)): _NEIGHBOUR_WEIGHT if upper == lower + 1 else 1
        for lower, upper in itertools.combinations(range(len(ladder)), 2)
    }
    return Contests.between(rules, ladder, weights, request)


def _rule_sets(request: Request) -> list[Rules]:
    counts = usual_players(request.game)
    rule_sets = request.rule_sets(sorted({counts[0], counts[-1]}))
    return [rules for rules in rule_sets if len(request.bots.rungs(rules)) > 1]


def trained_counter(request: Request, rules: Rules) -> list[Player]:
    """List the counter if this study will have one trained for these rules, since it can then check the master too."""
    counter = request.bots.counter
    if counter and counter.must_train and counter.must_train(rules) and rules in _rule_sets(request):
        return [counter]
    return []


def measure(request: Request, size: Size, play: Play) -> list[Ladder]:
    """Return nothing if there is only one strategy to be had."""
    bots, rule_sets = request.bots, _rule_sets(request)
    if not rule_sets:
        return []
    ladders = {rules.players: _ladder_contests(request, rules, bots.rungs(rules)) for rules in rule_sets}
    casuals, counters, handicaps = {}, {}, {rules.players: list[Contests]() for rules in rule_sets}
    slipping = (
        [handicapped(bots.main, 1 / each) for each in SLIPS] if bots.main.is_learned and len(bots.chosen) == 1 else []
    )
    for rules in rule_sets:
        handicaps[rules.players] = [
            Contests.of_one(rules, bots.main, each, _HANDICAP_WEIGHT, request) for each in slipping
        ]
        # Casual play may be one of those handicaps under another name.
        if bots.beside and not bots.roster.by_name[bots.beside[0].name].borrows:
            casuals[rules.players] = Contests.of_one(rules, bots.main, bots.beside[0], 1, request)
        if bots.counter:
            counters[rules.players] = Contests.of_one(rules, bots.counter, bots.main, _COUNTER_WEIGHT, request)
    contests = (*ladders.values(), *casuals.values(), *counters.values(), *itertools.chain(*handicaps.values()))
    results, found = play([one for each in contests for one in each.experiments.values()], size), []
    for count, ladder in ladders.items():
        matrix = ladder.matrix(results)
        steps = [row for (one, others), row in matrix.items() if one == others + 1]
        casual, counter = (kind[count].matrix(results)[0, 1] if kind else None for kind in (casuals, counters))
        against_slips = [each.matrix(results)[0, 1] for each in handicaps[count]]
        found.append(Ladder(list(matrix.values()), steps, casual, counter, against_slips))
    return found
