"""The rule changes that `balance` tries, and the race between them."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playtest.reports.experiment import Experiment
from playtest.reports.lab import Lab
from playtest.reports.stats import Estimate, worst_gap
from playtest.reports.studies.first_player import Seats
from playtest.simulator.errors import InputError
from playtest.simulator.options import by_seat
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules

_STEPS = (-2, -1, 0, 1, 2)
_FREE_SEATS = 3
_KEPT_BY_STAGE = (24, 8, 0)
_UNMEASURED = Estimate(0, 0, 1, 0)


@dataclass
class Candidate:
    tables: list[Rules]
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
    tables = [rules.changed({"players": original.players}) for original in originals]
    return Candidate(tables, _distance(tables[-1], originals[-1]))


def neighbours(centre: Rules, originals: Sequence[Rules]) -> list[Candidate]:
    found = []
    for lever in (lever for lever in centre.game.levers if not lever.needs or centre[lever.needs]):
        now = by_seat(centre[lever.option], centre.players)
        for steps in _steps(centre.players):
            with contextlib.suppress(InputError):  # out of range
                values = [value + step for value, step in zip(now, steps, strict=True)]
                found.append(candidate(centre.changed({lever.option: values}), originals))
    return list({repr(each.tables[0].values): each for each in found}.values())


def exact_gap(lab: Lab, rules: Rules, player: Player) -> Estimate | None:
    """Perfect play is calculated, where it can be."""
    chances = lab.exact(rules) if player.name == lab.roster.perfect else None
    if not chances:
        return None
    gap = max(abs(chance - 1 / rules.players) for chance in chances)
    return Estimate(gap, gap, gap, 0)


def measure(lab: Lab, field: Sequence[Candidate], levels: Sequence[Player], seconds: float, seed: int) -> None:
    """Each candidate's worst seat gap over all counts and levels."""
    cells = [
        [
            exact_gap(lab, rules, player) or Seats(lab.alike(rules, player, seed=seed), Experiment())
            for rules in each.tables
            for player in levels
        ]
        for each in field
    ]
    lab.play([cell.experiment for own in cells for cell in own if isinstance(cell, Seats)], seconds, exploring=True)
    for each, own in zip(field, cells, strict=True):
        each.gap = worst_gap([cell.worst if isinstance(cell, Seats) else cell for cell in own])


def race(lab: Lab, field: list[Candidate], levels: Sequence[Player], seconds: float, seed: int) -> list[Candidate]:
    """Each stage spends the same time on fewer candidates. Returns the survivors, fairest first."""
    for stage, kept in enumerate(_KEPT_BY_STAGE):
        with lab.portion(stage / len(_KEPT_BY_STAGE), (stage + 1) / len(_KEPT_BY_STAGE)):
            measure(lab, field, levels, seconds / len(_KEPT_BY_STAGE), seed)
        field = sorted(field, key=lambda each: each.gap.value)
        if kept:
            hopeful = [each for each in field if each.gap.low <= max(field[0].gap.high, lab.tolerance)]
            smallest = sorted((each for each in hopeful if each.gap.value <= lab.tolerance), key=lambda each: each.size)
            field = list({id(each): each for each in [*hopeful[:kept], *smallest[: kept // 2], *field[:5]]}.values())
    return field
