"""The studies that only King of Tokyo has."""

from playtest.reports.decks import cards, combos
from playtest.reports.decks.roles import needs_cards
from playtest.reports.studies.catalogue import GameStudies, Study
from playtest.reports.tokyo import choices, energy, exchange, rulings, tips
from playtest.reports.tokyo.market import CARD_TRIAL, MARKET

STUDIES = GameStudies(
    own=(
        Study("energy", "how should energy be spent, and what is it worth?", energy.study, 40, needs_cards),
        Study("cards", "which cards are too cheap or too dear?", cards.study, 84, needs_cards),
        Study("combos", "which cards are worth more together?", combos.study, combos.SECONDS, combos.check, False),
    ),
    additions=(Study("energy", "", exchange.study, 6),),
    coach=tips.COACH,
    usual_players=(2, 4),
    ruling_players=(2, 5),
    rulings=rulings.RULINGS,
    ruling_sets=rulings.RULING_SETS,
    patience={
        "energy": 1.3,
        "cards": 0.82,
        "choices": 0.5,
        "rulings": 0.9,
        "pace": 0.8,
        "skill": 0.6,
        "compare": 5,
        "sweep": 6,
        "balance": 3,
        "check": 3,
        "tips": 4,
    },
    fixing_seconds=42,
    figures=exchange.measure.energy_figure,
    choosing=choices.CHOOSING,
    card_trial=CARD_TRIAL,
    market=MARKET,
)
