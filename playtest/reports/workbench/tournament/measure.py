"""Every mix of the entrants, at each player count."""

import dataclasses
from collections import Counter

from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Contests, every_mix
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.batch.line_ups import contestants
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

MAX_ENTRANTS = 12


def _entrants(bots: Bots, rules: Rules) -> list[Player]:
    """One strategy alone meets the ladder. A strategy named twice plays as two."""
    named = list(bots.named)
    if len(named) < 2:
        named = list(
            {player.name: player for player in (*named, *bots.able(bots.roster.ladder, rules), *bots.chosen)}.values()
        )
    if not 2 <= len(named) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} strategies, not {len(named)}: name each with -s.")
    seen: Counter[str] = Counter()
    entrants = []
    for player in named:
        seen[player.name] += 1
        entrants.append(
            dataclasses.replace(player, name=f"{player.name} #{seen[player.name]}") if seen[player.name] > 1 else player
        )
    return entrants


def measure(request: Request, size: Size, play: Play) -> tuple[list[Contests], Results]:
    contests = []
    for rules in request.rule_sets():
        entrants = _entrants(request.bots, rules)
        weights = dict.fromkeys(every_mix(len(entrants), contestants(rules)), 1.0)
        contests.append(Contests.between(rules, entrants, weights, request))
    results = play([experiment for each in contests for experiment in each.experiments.values()], size)
    return contests, results
