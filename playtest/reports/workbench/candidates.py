"""The rule changes that `balance` tries, and the race between them."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.fairness import fair_share, fairest_first, largest_gap
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import worst_gap
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules

_STEPS = (-2, -1, 0, 1, 2)
_FREE_SEATS = 3
_KEPT_BY_STAGE = (24, 8, 0)
_UNMEASURED = Estimate(0, 0, 1, 0)


@dataclass(frozen=True)
class Candidate:
    rule_sets: list[Rules]
    """The same change at each player count."""
    size: int
    """How large a change it is, from the designer's rules."""
    gap: Estimate = _UNMEASURED


def _steps(seats: int) -> Iterator[tuple[int, ...]]:
    """The first few seats move freely and the rest follow the last of them; or all move in one steady direction."""
    free = min(seats, _FREE_SEATS)
    patterns = {(*steps, *steps[-1:] * (seats - free)) for steps in itertools.product(_STEPS, repeat=free)}
    slopes = [slope for slope in itertools.combinations_with_replacement(_STEPS, seats) if slope[-1] - slope[0] <= 2]
    patterns |= {*slopes, *(slope[::-1] for slope in slopes)}
    return iter(sorted(steps for steps in patterns if 0 in steps))


def _distance(rules: Rules, original: Rules) -> int:
    size = int(rules.deck != original.deck)
    for name, value in rules.differences(original).items():
        if any(lever.option == name for lever in rules.game.levers):
            pairs = zip(by_seat(value, rules.players), by_seat(original[name], rules.players), strict=True)
            steps = [abs(new - old) for new, old in pairs]
            size += sum(step for step, _ in itertools.groupby(steps))  # "every later seat" is one clause
        else:
            size += abs(value - original[name]) if isinstance(value, int) and isinstance(original[name], int) else 1
    return size


def candidate(rules: Rules, originals: Sequence[Rules]) -> Candidate:
    rule_sets = [rules.changed({"players": original.players}) for original in originals]
    return Candidate(rule_sets, _distance(rule_sets[-1], originals[-1]))


def neighbours(centre: Rules, originals: Sequence[Rules]) -> list[Candidate]:
    found = []
    for lever in (lever for lever in centre.game.levers if not lever.needs or centre[lever.needs]):
        now = by_seat(centre[lever.option], centre.players)
        for steps in _steps(centre.players):
            with contextlib.suppress(InputError):  # out of range
                values = [value + step for value, step in zip(now, steps, strict=True)]
                found.append(candidate(centre.nudged({lever.option: values}), originals))
    return list({repr(each.rule_sets[0].values): each for each in found}.values())


def exact_gap(bots: Bots, rules: Rules, strategy: str) -> Estimate | None:
    """Perfect play is calculated, where it can be."""
    chances = bots.exact(rules) if strategy == bots.roster.perfect else None
    if not chances or not sum(chances):
        return None
    gap = max(abs(chance - fair_share(sum(chances), rules.players)) for chance in chances) / sum(chances)
    return Estimate(gap, gap, gap, 0)


def _measured(
    request: Request, size: Size, play: Play, field: Sequence[Candidate], levels: Sequence[Player]
) -> list[Candidate]:
    """With each one's worst seat gap over all counts and levels, fairest first."""
    cells = [
        [
            exact_gap(request.bots, rules, player.name) or Seats(alike(rules, player, request.seed), request)
            for rules in each.rule_sets
            for player in levels
        ]
        for each in field
    ]
    results = play([cell for own in cells for cell in own if isinstance(cell, Seats)], size.to_explore())
    gaps = [
        worst_gap([largest_gap(cell.standings(results[cell])) if isinstance(cell, Seats) else cell for cell in own])
        for own in cells
    ]
    measured = [dataclasses.replace(each, gap=gap) for each, gap in zip(field, gaps, strict=True)]
    return sorted(measured, key=lambda each: fairest_first(each.gap))


def race(request: Request, size: Size, play: Play, field: list[Candidate], levels: Sequence[Player]) -> list[Candidate]:
    """Each stage spends the same time on fewer candidates. Returns the survivors, fairest first."""
    tolerance = request.tolerance
    for kept in _KEPT_BY_STAGE:
        field = _measured(request, size.part(1 / len(_KEPT_BY_STAGE)), play, field, levels)
        if kept:
            hopeful = [each for each in field if each.gap.low <= max(field[0].gap.high, tolerance)]
            smallest = sorted((each for each in hopeful if each.gap.value <= tolerance), key=lambda each: each.size)
            field = list({id(each): each for each in [*hopeful[:kept], *smallest[: kept // 2], *field[:5]]}.values())
    return field
