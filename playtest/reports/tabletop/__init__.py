"""The studies that a designer's own game gets, beyond those of every game."""

import dataclasses
from functools import partial

from playtest.reports.decks import cards, combos
from playtest.reports.studies.catalogue import GameStudies, Study
from playtest.reports.tabletop import plans
from playtest.reports.tabletop.card_trial import CARD_TRIAL
from playtest.reports.tabletop.choices import CHOOSING
from playtest.simulator.model.declaration import Game

_OF_CARDS = (
    Study("cards", "what is each card worth?", cards.study, 60),
    Study(
        "combos", "which cards are worth more together?", combos.study, combos.SECONDS, combos.check, in_report=False
    ),
)
_OF_PLANS = (
    Study(
        "plans",
        "is there one simple way to win?",
        plans.study,
        10,
        plans.check,
        rivals=plans.measure.other_plans,
        needs_the_master=lambda request: True,
    ),
    Study(
        "tips",
        "the same, for a player aid",
        partial(plans.study, name="tips"),
        10,
        plans.check,
        in_report=False,
        rivals=plans.measure.other_plans,
    ),
)
_PATIENCE = {"reprice": 0.25, "combos": 0.6}  # each round of prices also takes practice
_OF_ANY_GAME = GameStudies(own=_OF_PLANS, choosing=CHOOSING, fixing_seconds=36)


def studies(game: Game) -> GameStudies:
    if not game.deck:
        return _OF_ANY_GAME
    return dataclasses.replace(_OF_ANY_GAME, own=(*_OF_CARDS, *_OF_PLANS), card_trial=CARD_TRIAL, patience=_PATIENCE)


STUDIES = studies
