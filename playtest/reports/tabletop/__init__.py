"""The studies that a designer's own game gets, beyond the shared ones or in their place."""

from playtest.reports.studies.catalogue import GameStudies, Study
from playtest.reports.tabletop import cards, payouts, sides, table_wins
from playtest.reports.tabletop.swaps import CARD_TRIAL
from playtest.simulator.model.declaration import Game

_TABLE_WINS = Study("win-rate", "how often does the table win?", table_wins.study, 14)
_PAYOUTS = Study("first-player", "is going first unfair?", payouts.study, 14)
_CARDS = Study("cards", "what is each card worth?", cards.study, 40)
_TABLE_SKILL = Study("skill", "how much does skill matter?", table_wins.skill_study, 8)
_SIDE_SKILL = Study("skill", "how much does skill matter?", sides.study, 13)


def studies(game: Game) -> GameStudies:
    skill = (
        [_TABLE_SKILL]
        if game.objective.is_cooperative
        else [_SIDE_SKILL] * bool(game.objective.teams or game.objective.unit)
    )
    return GameStudies(
        own=(_CARDS,) if game.deck else (),
        first=_TABLE_WINS if game.objective.is_cooperative else _PAYOUTS if game.objective.unit else None,
        replacements=tuple(skill),
        card_trial=CARD_TRIAL,
    )


STUDIES = studies
