"""Which cards are worth more together than apart, and how wild can a turn get?"""

import dataclasses

from playtest.reports.decks.combos import judge, measure, words
from playtest.reports.decks.roles import needs_cards, trial_of, with_deck_roles
from playtest.reports.findings.sections import Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

SECONDS = 190


def study(request: Request, size: Size, play: Play) -> list[Section]:
    tolerance, request = request.tolerance, with_deck_roles(request, size, play)
    request = dataclasses.replace(request, tolerance=tolerance)  # pairs are measured in wins or payouts, not payoffs
    found = measure.measure(request, size, play)
    return words.pages(request, found, judge.judge(found.rows, request.bots.main.name, request.tolerance))


def check(rules: Rules) -> None:
    needs_cards(rules)
    if len(rules.deck) > (most := trial_of(rules.game).hands.most_kinds):
        raise InputError(f"Pairs can be tried only among {most:,} different cards or fewer: take some out.")
