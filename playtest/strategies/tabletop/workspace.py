"""The master's workspace, and the record of a game that it keeps while it learns."""

from collections.abc import Sequence

import numpy as np

from playtest.simulator.engine.session import twin_of
from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import MAX_CHOICES
from playtest.simulator.tabletop.writing.deck import MAX_COLUMNS
from playtest.strategies.tabletop import format_one
from playtest.strategies.tabletop.features import OBSERVER
from playtest.strategies.tabletop.names import names_of
from playtest.strategies.tabletop.network import ENTRY, LAYERS, LISTING, MAX_ROWS, NETWORK, NEW_KEYS, WIDE

FEATURES_A_STEP = 3 * MAX_ROWS  # the observation, the secrets and one afterstate
OUTPUTS_A_STEP = MAX_CHOICES * (MAX_COLUMNS + 6) + 2 * MAX_PLAYERS
_MOST_STEPS, _MOST_ENTRIES, _MOST_OPTIONS = 1 << 13, 1 << 21, 1 << 18

OUTPUT = record_type(first="i4", last="i4", value="f8")
"""This holds the ends of a list of the network's output rows, and what they came to."""
OPTION = record_type(
    output=OUTPUT,  # its value is the option's score
    choice="i8",  # the first of the choices that this option stands for
    identity="i8",
    afterstate="f8",  # the value of where it leads, if the master looks ahead
    chance="f8",
    excess="f8",  # while it learns, how far the score is above where it is being pulled
)
STEP = record_type(
    observed=LAYERS,  # from what the seat knows, which the policy reads
    complete=LAYERS,  # with the secrets too, if there are any, which only the critic reads
    afterstate=LAYERS,  # where the option that was taken leads
    afterstate_value=OUTPUT,  # it has no rows if the game ended there, or the master does not look ahead
    values=(OUTPUT, MAX_PLAYERS),  # the critic's expected payoff for each seat
    **dict.fromkeys(("seat", "first_option", "option_count", "taken"), "i8"),
    is_exploring="?",
)
"""A step is one decision of the master's."""
EXPERIENCE = record_type(
    steps=(STEP, _MOST_STEPS + 1),
    options=(OPTION, _MOST_OPTIONS + MAX_CHOICES),
    features=(ENTRY, _MOST_ENTRIES + FEATURES_A_STEP),
    outputs=(ENTRY, _MOST_ENTRIES + OUTPUTS_A_STEP),
    new_inputs=NEW_KEYS,
    new_outputs=NEW_KEYS,
)
"""This has room for a game's steps. Of a game that is longer still, the master learns only the first part."""
SPACE = on_cache_lines(
    record_type(
        scratch=STEP,
        sums=("f4", WIDE),
        units=("i8", WIDE),
        networks=("i8", 2),  # the addresses of the twins
        observer=OBSERVER,
        outputs=LISTING,
        format_one=format_one.ROWS,
        experience="i8",  # address, or 0 when it is not learning
        exploration="f8",  # while it learns, the share of its choices that are made at random
        **dict.fromkeys(("step_count", "option_count"), "i8"),  # in this game's experience
        **dict.fromkeys(("forks", "positions", "features_read"), "i8"),  # work done so far
        has_drawn="?",  # the master has just drawn its answer by the chances in `options`
        luck=STREAM,  # these three are the critic's
        payoffs=("f4", MAX_PLAYERS),
        expected=("f4", MAX_PLAYERS),
        options=(OPTION, MAX_CHOICES),
        own_features=(ENTRY, FEATURES_A_STEP),
        own_outputs=(ENTRY, OUTPUTS_A_STEP),
    )
)


def new_space(networks: Sequence[int], rules: Rules, experience: np.ndarray | None = None) -> np.ndarray:
    """Return a workspace that plays from the networks at these addresses, and keeps any experience there."""
    space = roomy_zeros(1, SPACE)
    features, outputs = space["observer"]["features"], space["outputs"]
    space["networks"] = networks[0], networks[-1]
    space["observer"]["names"], space["format_one"] = names_of(rules), format_one.encoding_of(rules.game).rows
    features["entries"], outputs["entries"] = address_of(space["own_features"]), address_of(space["own_outputs"])
    if experience is not None:
        space["experience"] = address_of(experience)
        features["entries"], outputs["entries"] = (address_of(experience[name]) for name in ("features", "outputs"))
        features["new_keys"], outputs["new_keys"] = (
            address_of(experience[name]) for name in ("new_inputs", "new_outputs")
        )
    return space


@inlined
def network_for(game: Record, space: Record) -> Record:
    """Return the twin that plays this game, and make the workspace's lists read its tables."""
    network = record_at(space.networks[twin_of(game.session.game // game.session.games_per_deal)], NETWORK)
    space.observer.features.table, space.outputs.table = address_of(network.inputs), address_of(network.outputs)
    return network


@inlined
def has_room_for_a_step(space: Record) -> bool:
    return bool(
        space.step_count < _MOST_STEPS
        and space.option_count < _MOST_OPTIONS
        and max(space.observer.features.used, space.outputs.used) < _MOST_ENTRIES
    )
