"""The rules that Monkey's shipped network practises."""

from pathlib import Path

from playtest.simulator.engine.player import ControlVariate
from playtest.strategies.learning.curriculum import Curriculum, Variety
from playtest.strategies.monkey.master.critic import CRITIC, OUTLOOK
from playtest.strategies.monkey.master.features import FEATURE_SET

CURRICULUM = Curriculum(
    FEATURE_SET,
    ControlVariate(CRITIC, OUTLOOK, slowing=2.3, worth=(4, 2.2)),
    Path(__file__).parent,
    players={2: 0.24, 3: 0.34, 4: 0.24, 5: 0.06, 6: 0.04, 7: 0.04, 8: 0.04},
    varieties={
        "hand": Variety((3, 4, 6, 7, 8), 0.05, minor=True),
        "first_hand": Variety((3, 4, 5, 5, 7, 8), 0.1, minor=True),
        "extra_tiles": Variety((-3, -2, -1, 0, 0, 1, 2, 3, 4), 0.1, minor=True),
        "bombs": Variety((0, 1, 2, 3, 5, 6, 7, 8), 0.15),
        "monkeys": Variety((0, 1, 3, 4), 0.06),
        "passing": Variety(("forced",), 0.04),
        "reenter": Variety((False,), 0.04),
        "lead_bombs": Variety((False,), 0.04),
        "beats_bombs": Variety(("meld", "bombs"), 0.06),
        "monkeys_alone": Variety((True,), 0.04),
        "wrap": Variety((True,), 0.04),
        "empty_pile": Variety(("reshuffle",), 0.04),
    },
    fixed={"max_turns": 1000, "chips": 60, "next_starter": "dice"},
    samples_a_round=120_000,
    steps_a_round=160,
    rate=7e-4,
    revival=1.5e-5,
)
