"""Each level's games, in the people's seats."""

from collections.abc import Sequence

from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.playing.likeness import Outcomes, Tallies
from playtest.reports.playing.logs import LoggedGame
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.strategies.loading.recipes import can_play


def measure(request: Request, size: Size, play: Play, log: Sequence[LoggedGame]) -> dict[str, Tallies]:
    """Return each level's counts."""
    bots, line_ups = request.bots, list(dict.fromkeys(entry.seats for entry in log))
    rule_sets = {len(seats): request.rules.changed({"players": len(seats)}) for seats in line_ups}
    levels = bots.levels(rule_sets[min(rule_sets)])
    levels = [each for each in levels if bots.named or all(can_play(each, rules) for rules in rule_sets.values())]
    experiments = {}
    for level in levels:
        for seats in line_ups:
            players = tuple(bots.load(name) if name else level for name in seats)
            job = Job(rule_sets[len(seats)], players, fresh_seed(request.seed, str(seats)), fixed_seats=True)
            experiments[level.name, seats] = Outcomes(job, max(map(bots.weight, players)) ** 0.5)
    results = play(list(experiments.values()), size)
    return {each.name: {seats: results[experiments[each.name, seats]].tally for seats in line_ups} for each in levels}
