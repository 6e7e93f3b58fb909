"""The headline figures under each other reading of the rules."""

import contextlib
import dataclasses
from collections.abc import Sequence

from playtest.reports.findings.prose import changes_text
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import games_topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, Shift, Shifts, measure_shifts, surest_first
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import with_second_look
from playtest.reports.statistics.rows import grouped
from playtest.reports.studies.catalogue import studies_of, usual_players
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play

_SECOND_LOOK = 3  # times the first


def _other_readings(request: Request, rules: Rules) -> Change:
    rulings = [option for option in request.game.options if option.readings]
    changes = [{option.name: value} for option in rulings for value in (option.default, *option.readings)]
    variants = {}
    for change in (*changes, *studies_of(request.game).ruling_sets.values()):
        with contextlib.suppress(InputError):  # it does not fit the designer's other options
            changed = rules.nudged(change)
            if changed.values != rules.values and all(can_play(player, changed) for player in request.bots.chosen):
                variants[changes_text(changed, rules)] = changed
    return Change(rules, variants)


def measure(request: Request, size: Size, play: Play) -> tuple[list[Change], Shifts]:
    """Return the readings that can be played at each player count, and what they move.

    A learned bot is slow, so it skips the figures that take further games, and plays more of whatever is not settled.
    """
    declared, main = studies_of(request.game), request.bots.main
    rule_sets = request.rule_sets(declared.ruling_players or usual_players(request.game))
    changes = [change for rules in rule_sets if (change := _other_readings(request, rules)).variants]
    if not changes:
        return [], Shifts([], {}, 0)
    size = dataclasses.replace(size, second_look=size.second_look and main.is_learned)
    topics = [games_topic(declared.figures, for_learned_bots=False)]

    def cells(shifts: Sequence[Shift]) -> dict[tuple[str, int, str], list[Shift]]:
        return grouped(shifts, lambda each: (each.strategy, each.players, each.change))

    def look_again(
        unclear: Sequence[tuple[str, int, str]], seed: int, size: Size
    ) -> dict[tuple[str, int, str], list[Shift]]:
        again = []
        for change in changes:
            names = [name for _, players, name in unclear if players == change.base.players]
            if names:
                again.append(Change(change.base, {name: change.variants[name] for name in names}))
        alone = dataclasses.replace(request, seed=seed, strategies=(main,))
        return cells(measure_shifts(alone, size.scaled(_SECOND_LOOK), play, again, topics, size.looks).rows)

    first = measure_shifts(request, size, play, changes, topics, size.looks)
    mattering = {each.change for each in first.rows if each.strategy == main.name and each.matters}
    unclear = [
        (strategy, players, change)
        for (strategy, players, change), own in cells(first.rows).items()
        if strategy == main.name and change not in mattering and not all(each.is_small for each in own)
    ]
    found = with_second_look(cells(first.rows), unclear, look_again, request.seed, size)
    return changes, dataclasses.replace(first, rows=surest_first(each for own in found.values() for each in own))
