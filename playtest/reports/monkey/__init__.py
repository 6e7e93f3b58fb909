"""The studies that only Versatile Monkey has."""

from playtest.reports.monkey import bomb_habits, bomb_supply, bombs, choices, lead, matches, rulings, tips
from playtest.reports.studies.catalogue import GameStudies, Stakes, Study

STUDIES = GameStudies(
    own=(Study("bombs", "what is a bomb worth, and when should it be played?", bombs.study, 18),),
    additions=(
        Study("first-player", "", lead.study, 6),
        Study("bombs", "", bomb_habits.study, 8),
        Study("bombs", "", bomb_supply.study, 4),
        Study("skill", "", matches.study, 5),
    ),
    choosing=choices.CHOOSING,
    coach=tips.COACH,
    usual_players=(2, 3, 4),
    leading_players=(2, 3, 4),
    stakes=Stakes("chips", "points"),
    ruling_players=(2, 3),
    rulings=rulings.RULINGS,
    patience={
        "first-player": 0.7,
        "bombs": 0.8,
        "choices": 0.4,
        "rulings": 0.45,
        "skill": 0.35,
        "compare": 2,
        "sweep": 2,
    },
    figures=bombs.measure.bomb_figure,
    topics=(matches.measure.MATCHES,),
)
