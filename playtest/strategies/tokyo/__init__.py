"""The bots for King of Tokyo."""

import dataclasses
import functools
from pathlib import Path

from playtest.strategies.learning.shipped import ShippedTrainer
from playtest.strategies.roster import RANDOM, Habit, Roster, Strategy, with_counter
from playtest.strategies.tokyo import balanced, cardplay, expert, perfect, reference, solver, weights, workspace
from playtest.strategies.tokyo.buying import buy
from playtest.strategies.tokyo.master import cards, dice
from playtest.strategies.tokyo.master.curriculum import CURRICULUM
from playtest.strategies.tokyo.master.space import master_space
from playtest.strategies.tokyo.values import Buying

_HERE = Path(__file__).parent
_CARD_DECISIONS = (
    "dweller",
    "extra_roll",
    "probe",
    "change_die",
    "heart_die",
    "wings",
    "rapid_healing",
    "mimic",
    "metamorph",
)
_USING_CARDS = {name: getattr(cardplay, name) for name in _CARD_DECISIONS}
_SHOPPING = {"market": buy, "opportunist": buy}
_NO_SHOPPING = dict.fromkeys(_SHOPPING, reference.do_nothing)

_AGGRESSION = ("smash", "finish", "storm", "duel_smash", "duel_finish", "duel_storm", "duel_storm_finish")

_POLICIES = {
    Buying.SWEEPING: "best value, and sweeps a poor market when rich",
    Buying.BEST_VALUE: "the card worth most beyond its price, if any is",
    Buying.NEVER: "buys nothing",
    Buying.CHEAPEST: "the cheapest card, whenever it can",
    Buying.SAVE: "saves for the best card on show",
    Buying.POINTS: "only cards that give points",
    Buying.KEEP_EARLY: "keep cards in the first half, then points",
}

_BALANCED = Strategy(
    "balanced",
    "weighs points, hearts, energy and smashes by the state of the game",
    {"reroll": balanced.reroll, "leave": balanced.leave, "jets": balanced.jets, **_SHOPPING, **_USING_CARDS},
    (*weights.DICE, *weights.YIELDING, *weights.BUYING, *weights.WORTH),
    tuned=_HERE / "balanced.toml",
    speed=200_000,
    workspace=workspace.card_space,
)


def _variant(name: str, description: str, **changes: object) -> Strategy:
    return dataclasses.replace(_BALANCED, name=name, description=description, **changes)  # type: ignore[arg-type]


_MASTER = _variant(
    "master",
    "has learned the game by playing itself",
    decisions={
        **dict.fromkeys(("jets", "heart_die", "wings", "rapid_healing", "opportunist"), cards.react),
        **{name: getattr(cards, name) for name in ("market", "mimic", "metamorph")},
        **{name: getattr(dice, name) for name in ("reroll", "leave", "dweller", "extra_roll", "probe", "change_die")},
    },
    weights=(),
    speed=1300,
    workspace=master_space,
    stand_in={**_BALANCED.decisions, **_NO_SHOPPING},
    trainer=functools.partial(ShippedTrainer, curriculum=CURRICULUM),
    control_variate=CURRICULUM.control_variate,
)

ROSTER = Roster(
    strategies=(
        dataclasses.replace(RANDOM, tuned=_BALANCED.tuned, workspace=workspace.card_space),
        _variant(
            "brawler",
            "keeps smashes and the hearts it lacks, yields at 5 hearts, never buys",
            decisions={
                "reroll": reference.brawler_reroll,
                "leave": reference.brawler_leave,
                "jets": reference.brawler_jets,
                **_NO_SHOPPING,
                **_USING_CARDS,
            },
            weights=(),
            speed=400_000,
        ),
        _variant(
            "racer",
            "chases sets of numbers and cards that give points",
            preset={**dict.fromkeys(_AGGRESSION, 0), "chase": 2, "set_growth": 1, "buy": Buying.POINTS},
        ),
        _variant(
            "builder",
            "collects energy and buys keep cards early",
            preset={"appetite": 3, "buy": Buying.KEEP_EARLY},
        ),
        _variant("casual", "balanced, with one decision in five made at random", preset={"mistakes": 0.2}),
        _BALANCED,
        _variant(
            "expert",
            "looks ahead over all its rerolls, and values positions and cards",
            decisions={
                "reroll": expert.expert_reroll,
                "leave": expert.expert_leave,
                "jets": expert.expert_jets,
                **dict.fromkeys(_SHOPPING, expert.expert_buy),
                **_USING_CARDS,
            },
            weights=(*weights.OUTLOOK, "appetite", "sweep_reserve", *weights.WORTH),
            tuned=_HERE / "expert.toml",
            builds_on=_BALANCED,
            speed=7000,
            workspace=workspace.expert_space,
        ),
        *with_counter(_MASTER),
        Strategy(
            "perfect",
            "cannot be beaten, on average; only for two players without cards",
            {"reroll": perfect.perfect_reroll, "leave": perfect.perfect_leave},
            speed=8000,
            workspace=workspace.perfect_space,
            check=solver.check,
        ),
    ),
    default="balanced",
    ladder=("random", "brawler", "balanced", "expert", "master", "perfect"),
    levels=("brawler", "casual", "balanced", "expert", "master", "perfect"),
    weights={**weights.DICE, **weights.YIELDING, **weights.BUYING, **weights.OUTLOOK, **weights.WORTH},
    habits={
        "buy": Habit(
            {policy.name.lower(): _POLICIES[policy] for policy in Buying},
            _SHOPPING,
            tuple(weights.BUYING),
            _USING_CARDS,
        )
    },
    exact=solver.seat_chances,
    perfect="perfect",
    starter=_HERE / "starter.py",
    ships_a_network=True,
    titles={
        "brawler": "beginner",
        "balanced": "regular",
        "expert": "strong",
        "master": "best",
        "counter": "specialist",
    },
)
