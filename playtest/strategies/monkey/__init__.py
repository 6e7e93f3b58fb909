"""The bots for Versatile Monkey."""

import dataclasses
import functools
from pathlib import Path

from playtest.strategies.learning.shipped import ShippedTrainer
from playtest.strategies.monkey.endgame import endgame_space
from playtest.strategies.monkey.expert import expert, expert_space
from playtest.strategies.monkey.master.curriculum import CURRICULUM
from playtest.strategies.monkey.master.moves import master, master_space
from playtest.strategies.monkey.planner import Bombs, planner
from playtest.strategies.monkey.reference import greedy
from playtest.strategies.roster import RANDOM, Habit, Roster, Strategy, Weight, with_counter

_HERE = Path(__file__).parent

_PLANNING = {
    "tiles": Weight(0.5, "the cost of each tile kept", 0.2, -20, 20),
    "plays": Weight(1, "the cost of each play that the kept numbers need", 0.25, -20, 20),
    **{
        name: Weight(start, meaning, step, -20, 20)
        for name, start, step, meaning in (
            ("closing", 1, 0.6, "the worth of needing few plays"),
            ("few", 0, 0.6, "the worth of holding few tiles"),
            ("last_tile", 0, 0.4, "the worth of holding one tile"),
            ("pairs", 0.1, 0.15, "the worth of each pair kept"),
            ("neighbours", 0.2, 0.12, "the worth of kept ranks that touch"),
            ("gaps", 0.15, 0.1, "the worth of kept ranks two apart"),
            ("lowest", 0.2, 0.15, "the cost of keeping rank 1, which answers nothing"),
            ("top", 0, 0.15, "the cost of keeping the top rank"),
            ("bomb", 0.8, 0.4, "the worth of keeping a bomb"),
            ("late_bomb", 1, 0.7, "and this much more, divided by the tiles kept"),
            ("spare_bomb", 0.3, 0.3, "the worth of each further bomb"),
            ("only_bombs", 1, 0.7, "the worth of keeping nothing but bombs"),
            ("monkey", 1, 0.4, "the worth of keeping a monkey"),
            ("late_monkey", 0.5, 0.7, "and this much more, divided by the tiles kept"),
            ("lead", 0.5, 0.3, "the worth of a play that nobody answers"),
            ("late_lead", 0.5, 0.5, "and this much more, divided by the tiles kept"),
            ("single", 0, 0.2, "a liking for playing one tile"),
            ("feeding", 1, 0.6, "the cost of being answered, divided by the smallest rival hand"),
            ("danger", 6, 2, "the cost of a single on which a rival could go out"),
            ("pair_danger", 1, 1, "the same for two tiles"),
            ("rejoinder", 0.3, 0.25, "the worth of being able to answer the answer"),
            ("late_rejoinder", 0.5, 0.5, "and this much more, divided by the tiles kept"),
            ("bomb_rejoinder", 0.5, 0.3, "how much a bomb counts as such an answer"),
            ("patience", 0, 0.3, "a liking for passing"),
            ("alarm", 0.5, 0.5, "the cost of passing, divided by the tiles of whoever then leads"),
        )
    },
    "bomb_risk": Weight(0.5, "how much rivals' bombs count as answers", 0.25, 0, 5),
    "last_bomb": Weight(1.5, "how likely a rival's last tile is a bomb, against any other tile", 0.5, 0, 20),
    "pair_risk": Weight(0.5, "how much less often two tiles are answered than one", 0.25, 0, 2),
}
_SEARCH = {
    "budget": Weight(200, "games played out for each close decision", 0, 0, 100_000),
    "breadth": Weight(2, "how far behind the planner's favourite a move may be and still be tried", 0.3, 0, 100),
    "prior": Weight(2, "won play-outs that one unit of the planner's score counts as", 0.6, 0.01, 100),
    "horizon": Weight(3, "turns for each player that a play-out lasts, before its round is finished", 0.7, 0, 1000),
    "sharpness": Weight(0.4, "how much the planner's score of a hand counts when a play-out is judged", 0.08, 0, 5),
    "initiative": Weight(0.1, "and how much the lead counts", 0.1, -5, 5),
    "trust": Weight(0.9, "how surely a pass shows that a rival lacked the next rank", 0.1, 0, 1),
}
_HABITS = {
    Bombs.JUDGED: "weighs each bomb like any other play",
    Bombs.AT_ONCE: "plays a bomb as soon as it can",
    Bombs.FINISH: "saves bombs until one more play would finish",
    Bombs.BLOCK: "bombs only to stop a rival with two tiles or fewer, or to go out",
    Bombs.ANSWER: "answers with a bomb whenever it can, but leads one only if one more play would finish",
}

_PLANNER = Strategy(
    "planner",
    "splits its hand into few plays, counts the tiles seen, keeps bombs for the finish",
    {"move": planner},
    (*_PLANNING, "bombs"),
    tuned=_HERE / "planner.toml",
    speed=280_000,
    workspace=endgame_space,
)
_MASTER = Strategy(
    "master",
    "has learned the game by playing itself",
    {"move": master},
    ("bombs",),
    speed=30_000,
    workspace=master_space,
    trainer=functools.partial(ShippedTrainer, curriculum=CURRICULUM),
    control_variate=CURRICULUM.control_variate,
)

ROSTER = Roster(
    strategies=(
        RANDOM,
        Strategy(
            "greedy", "plays as many tiles as it can, and never passes by choice", {"move": greedy}, speed=400_000
        ),
        dataclasses.replace(
            _PLANNER, name="casual", description="planner, with one move in five at random", preset={"mistakes": 0.2}
        ),
        _PLANNER,
        Strategy(
            "expert",
            "plays its best few moves out in deals that fit what it has seen",
            {"move": expert},
            (*_SEARCH, "bombs"),
            tuned=_HERE / "expert.toml",
            builds_on=_PLANNER,
            speed=400,
            workspace=expert_space,
            stand_in={"move": planner},
            effort="budget",
        ),
        *with_counter(_MASTER),
    ),
    default="planner",
    ladder=("random", "greedy", "planner", "expert", "master"),
    levels=("casual", "greedy", "planner", "expert", "master"),
    weights={**_PLANNING, **_SEARCH},
    habits={"bombs": Habit({habit.name.lower(): _HABITS[habit] for habit in Bombs})},
    starter=_HERE / "starter.py",
    ships_a_network=True,
    titles={"greedy": "beginner", "planner": "regular", "expert": "strong", "master": "best", "counter": "specialist"},
)
