"""The studies that a designer's own game gets, beyond those of every game."""

from playtest.reports.decks import cards
from playtest.reports.studies.catalogue import GameStudies, Study
from playtest.reports.tabletop.choices import CHOOSING
from playtest.reports.tabletop.swaps import CARD_TRIAL
from playtest.simulator.model.declaration import Game

_CARDS = Study("cards", "what is each card worth?", cards.study, 40)


def studies(game: Game) -> GameStudies:
    return GameStudies(own=(_CARDS,) if game.deck else (), choosing=CHOOSING, card_trial=CARD_TRIAL)


STUDIES = studies
