"""What a rule change moves."""

import dataclasses
from collections.abc import Sequence

from playtest.reports.decks.comparison import deck_pages
from playtest.reports.findings.prose import changes_text
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.shifts import Change, measure_shifts
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import where
from playtest.reports.studies.catalogue import studies_of, topics_of
from playtest.reports.studies.headlines.page import shifts_section
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

SECONDS = 9
_DECK_TIME = 1.2  # on top of the usual


def changes_between(pairs: Sequence[tuple[Rules, Rules]]) -> list[Change]:
    return [Change(before, {changes_text(after, before) or "none": after}) for before, after in pairs]


def _without_prices(rules: Rules) -> object:
    return rules.differences(), [{**row, "cost": None} for row in rules.deck_rows()]


def compare(request: Request, size: Size, play: Play, changed: Rules) -> list[Section]:
    """Measure the change from the request's rules to `changed`."""
    if not request.players and changed.players != request.rules.players:
        raise InputError("The two files have different player counts: choose with --players.")
    # A shipped network has practised many prices, so one learned bot can play both sides.
    if request.bots.roster.ships_a_network and _without_prices(changed) == _without_prices(request.rules):
        changed = dataclasses.replace(changed, home=request.rules)
    pairs = [(rules, changed.changed({"players": rules.players})) for rules in request.rule_sets()]
    change = changes_text(*pairs[0][::-1])
    has_deck_pages = changed.deck != request.rules.deck and bool(studies_of(request.game).market)
    figures_size = dataclasses.replace(size, progress=size.progress / (1 + _DECK_TIME)) if has_deck_pages else size
    shifts = measure_shifts(request, figures_size, play, changes_between(pairs), topics_of(request.game))
    opening = f"The change: {change}." if change else "The two rule sets are the same."
    section = shifts_section("compare", "What does the change move?", shifts, request.bots, opening)
    if not has_deck_pages:
        return [section]
    figures = where(shifts.rows, strategy=request.bots.main.name)
    return [section, *deck_pages(request, figures_size.part(_DECK_TIME), play, pairs, figures)]
