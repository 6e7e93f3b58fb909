"""The studies that only Versatile Monkey has."""

from playtest.reports.catalogue import GameStudies, Study
from playtest.reports.lab import on_bench
from playtest.reports.monkey import bomb_supply, bombs, lead, matches

STUDIES = GameStudies(
    own=(Study("bombs", "what is a bomb worth, and when should it be played?", bombs.study, 18),),
    additions=(
        Study("first-player", "", lead.study, 6),
        Study("bombs", "", bomb_supply.study, 12),
        Study("skill", "", on_bench(matches.study), 5),
    ),
    usual_players=(2, 3, 4),
    ruling_players=(2, 3),
    topics=(matches.MATCHES,),
    effects={"bomb": ("wins that a bomb adds", bombs.bomb_effect)},
)
