"""The bots that a designer's own game gets: `search`, and a master that teaches itself the game.

`features` turns a seat's observation into the inputs of a `network`, from which `master` plays and `critic` measures
luck. `gradients` and `optimiser` are the compiled parts of a `learner`. `stages` strings learners into a whole
training, and `trainer` decides which of those are needed. `weights` holds the result.
"""

import dataclasses

from playtest.simulator.engine.player import ControlVariate
from playtest.simulator.tabletop.assembly import TabletopGame
from playtest.simulator.tabletop.work import Work, usual_work
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight, with_counter
from playtest.strategies.tabletop import costs
from playtest.strategies.tabletop.critic import CRITIC, OUTLOOK
from playtest.strategies.tabletop.master import master
from playtest.strategies.tabletop.plans.following import PLAN, follow_plan
from playtest.strategies.tabletop.plans.planner import with_planner
from playtest.strategies.tabletop.search import search, search_space
from playtest.strategies.tabletop.trainer import TwinTrainer

_BUDGET, _BUDGET_IN_PYTHON = 100, 6
_LEAST_WORTH_OF_A_MEASURED_GAME = 1.5


def _learners(game: TabletopGame, work: Work) -> list[Strategy]:
    slowing, worth = costs.critic_slowing(work), (_LEAST_WORTH_OF_A_MEASURED_GAME,)
    best = Strategy(
        "master",
        "has learned the game by playing itself",
        {"choose": master},
        speed=1 / costs.master_seconds(work),
        stand_in={},
        trainer=TwinTrainer,
        control_variate=ControlVariate(CRITIC, OUTLOOK, slowing, worth, forks=True),
    )
    casual = dataclasses.replace(
        best,
        name="casual",
        description="master, with one choice in four at random",
        preset={"mistakes": 0.25},
        borrows=best.name,
    )
    plan = Strategy(
        PLAN,
        "follows the best simple plan that was found by watching and playing master",
        {"choose": follow_plan},
        speed=1 / costs.plan_seconds(work),
        borrows=best.name,
        derived=with_planner,
    )
    return [casual, plan, *([best] if game.objective.is_cooperative else with_counter(best))]


def roster(game: TabletopGame) -> Roster:
    """Return the game's roster. It has no learned bots if the rules run as Python, which is too slow to learn from."""
    work, budget = usual_work(game), _BUDGET if game.compiles else _BUDGET_IN_PYTHON
    searcher = Strategy(
        "search",
        "plays each choice out at random, in deals that fit what it has seen",
        {"choose": search},
        ("budget",),
        speed=1 / costs.search_seconds(work, budget),
        workspace=search_space,
        stand_in={},
        effort="budget",
    )
    learners = _learners(game, work) if game.compiles else []
    return Roster(
        (dataclasses.replace(RANDOM, speed=1 / work.seconds), searcher, *learners),
        default=searcher.name if learners else RANDOM.name,
        ladder=("random", "search", "master") if learners else ("random", "search"),
        levels=("casual", "search", "master") if learners else ("random",),
        weights={"budget": Weight(budget, "games played out for each choice that it makes", 0, 1, 100_000)},
        titles={"master": "best", "search": "look-ahead", "counter": "specialist", PLAN: "simple-plan"},
    )


ROSTER = roster
