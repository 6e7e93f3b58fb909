"""Each side's result between identical bots, at every player count and skill level."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating, Seats, by_count_and_level, undecided
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import with_second_look
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_TOO_SLOW_FOR_EVERY_COUNT = 2000
# Each is a multiple of half of the study's time. The second is for each of up to two player counts.
_FIRST_LOOK, _SECOND_LOOK = 1.3, 2.0


@dataclass(frozen=True)
class SeatResults:
    seatings: list[Seating]
    exact: Mapping[int, Sequence[float] | None] = field(default_factory=dict)
    """For each player count, this has each seat's chance under perfect play, if that can be calculated."""


def _levels(request: Request, rules: Rules) -> list[Player]:
    """A very slow level that nobody asked for plays only at the usual player counts."""
    bots = request.bots
    if request.players or request.strategies or rules.players in usual_players(request.game):
        return bots.levels(rules)
    return [each for each in bots.levels(rules) if each.speed > _TOO_SLOW_FOR_EVERY_COUNT or each is bots.main]


def measure(request: Request, size: Size, play: Play) -> SeatResults:
    """A learned bot is slow, so it plays few games, and then more at any count that has no verdict yet."""
    bots, rule_sets = request.bots, request.rule_sets(request.game.player_counts)
    is_one_side = request.game.objective.is_cooperative
    size = dataclasses.replace(size, second_look=size.second_look and bots.main.is_learned and not is_one_side)

    def seats(rules: Rules, player: Player, seed: int) -> Seats:
        among = size.looks if player is bots.main else 1
        # A co-operative game's counts are set against each other, so their intervals must hold together.
        return Seats(alike(rules, player, seed), request, bots.weight(player), len(rule_sets) if is_one_side else among)

    def look_again(unclear: Sequence[tuple[int, str]], seed: int, size: Size) -> dict[tuple[int, str], Seating]:
        again = [seats(rules, bots.main, seed) for rules in rule_sets if (rules.players, bots.main.name) in unclear]
        return by_count_and_level(measure_all(play, again, size.scaled(_SECOND_LOOK * min(len(again), 2))))

    experiments = [seats(rules, player, request.seed) for rules in rule_sets for player in _levels(request, rules)]
    one_look = size.part(1 / size.looks)
    first = by_count_and_level(measure_all(play, experiments, one_look.scaled(_FIRST_LOOK) if size.looks > 1 else size))
    unclear = [key for key in undecided(first, request.tolerance) if key[1] == bots.main.name]
    return SeatResults(
        list(with_second_look(first, unclear, look_again, request.seed, one_look).values()),
        {rules.players: bots.exact(rules) for rules in rule_sets},
    )
