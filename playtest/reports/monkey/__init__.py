"""The studies that only Versatile Monkey has."""

from playtest.reports.catalogue import GameStudies, Study
from playtest.reports.lab import on_bench
from playtest.reports.monkey import bomb_habits, bomb_supply, bombs, lead, matches

STUDIES = GameStudies(
    own=(Study("bombs", "what is a bomb worth, and when should it be played?", on_bench(bombs.study), 18),),
    additions=(
        Study("first-player", "", on_bench(lead.study), 6),
        Study("bombs", "", on_bench(bomb_supply.study), 6),
        Study("bombs", "", on_bench(bomb_habits.study), 6),
        Study("skill", "", on_bench(matches.study), 5),
    ),
    usual_players=(2, 3, 4),
    ruling_players=(2, 3),
    figures=bombs.bomb_figure,
    topics=(matches.MATCHES,),
)
