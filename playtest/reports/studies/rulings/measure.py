"""The headline figures under each other reading of the rules."""

import contextlib

from playtest.reports.findings.prose import changes_text
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import games_topic
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, Shifts, measure_shifts
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import studies_of, usual_players
from playtest.simulator.engine.player import SEARCH_SPEED
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import can_play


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
    """Return the readings that can be played at each player count, and what they move."""
    declared = studies_of(request.game)
    rule_sets = request.rule_sets(declared.ruling_players or usual_players(request.game))
    changes = [change for rules in rule_sets if (change := _other_readings(request, rules)).variants]
    if not changes:
        return [], Shifts([], {}, 0)
    return changes, measure_shifts(request, size, play, changes, [games_topic(declared.figures, SEARCH_SPEED)])
