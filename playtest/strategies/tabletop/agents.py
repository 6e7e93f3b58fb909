"""The master as a player, for the games that it plays while it trains."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.tabletop.weights import Twins
from playtest.strategies.tabletop.workspace import new_space


def space_with(twins: Twins, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    return new_space(twins.addresses, rules)


def playing(agent: Player, twins: Twins, name: str) -> Player:
    """Return the agent as a player that plays from these networks. Unless one looks ahead, its games need no forks."""
    stand_in = agent.stand_in if any(each.look_ahead for each in twins.weights) else ()
    workspace = functools.partial(space_with, twins)
    return dataclasses.replace(agent, name=name, workspace=workspace, parts=twins.digest, stand_in=stand_in)
